#include "table/delimited/typed_rows.h"

#include "table/delimited/ecsv_cells.h"
#include "table/delimited/split.h"
#include "unit.h"

enum { MAX_COLUMNS = 45 };

static struct table random_table(uint64_t *seed, struct arena *arena)
{
	static const enum datatype types[] = { DATATYPE_STRING,	 DATATYPE_INT8,	  DATATYPE_INT16,
					       DATATYPE_UINT32,	 DATATYPE_INT64,  DATATYPE_UINT8,
					       DATATYPE_FLOAT32, DATATYPE_FLOAT64 };
	struct table table = {
		.column_count = 1 + random_below(seed, random_below(seed, 4) ? 6 : MAX_COLUMNS)
	};

	table.columns = ARENA_ARRAY(arena, struct column, table.column_count);
	for (size_t i = 0; i < table.column_count; i++)
		table.columns[i] = (struct column){ "c", PICK(seed, types) };
	return table;
}

static const char *good_cell(enum datatype type, uint64_t *seed)
{
	static const char *const floats[] = { "1",	 "-2.5",   ".5",
					      "1.5e-07", "-3E+10", "0.12345678901234567" };
	static const char *const strings[] = { "a", "1.2.3", "-", "e+05", "caf\xc3\xa9" };

	if (datatype_is_integer(type))
		return datatype_is_unsigned(type) || random_below(seed, 2) ? "7" : "-99";
	return datatype_is_float(type) ? PICK(seed, floats) : PICK(seed, strings);
}

static struct slice random_row(const struct table *table, char delimiter, bool is_spoilt,
			       uint64_t *seed, struct arena *arena)
{
	static const char *const faults[] = {
		"-",  ".",  "e",    "e+05",	  "+",
		"9",  "99", "9999", "9999999999", "9999999999999999999",
		" ",  ",",  "\t",   "\r",	  "\n",
		"\"", "#",  "x"
	};
	struct buffer row = { 0 };

	for (size_t i = 0; i < table->column_count; i++) {
		const struct slice cell = slice_of(good_cell(table->columns[i].datatype, seed));
		const size_t cut = random_below(seed, cell.len + 1);
		const bool is_hit = is_spoilt && random_below(seed, table->column_count) == 0;

		if (i > 0)
			buffer_add_char(&row, delimiter);
		buffer_add(&row, (struct slice){ cell.ptr, cut });
		if (is_hit && random_below(seed, 4))
			buffer_add_string(&row, PICK(seed, faults));
		if (!is_hit || random_below(seed, 4))
			buffer_add(&row, slice_skip(cell, cut));
	}
	buffer_printf(&row, "%s%70s", random_below(seed, 4) ? "\n" : "\r\n", "");
	return buffer_finish(&row, arena);
}

static void plain_rows_are_taken_and_only_right_ones(void **state)
{
#ifdef __x86_64__
	struct buffer scratch = { 0 };
	uint64_t seed = 1;

	for (size_t round = 0; round < 200000; round++) {
		arena_reset(*state);
		const struct table table = random_table(&seed, *state);
		const struct dialect dialect = { round % 2 ? ' ' : ',', .has_comments = true };
		const bool is_spoilt = round % 10 > 1;
		const struct row_types *types = row_types_of(&table, dialect.delimiter, *state);

		if (!types)
			skip();
		const struct slice row =
			random_row(&table, dialect.delimiter, is_spoilt, &seed, *state);
		struct slice rest = row, fields[MAX_COLUMNS];
		const char *start;
		struct error err;

		if (take_typed_rows(&start, 1, &rest, slice_end(row), types) == 0) {
			assert_true(is_spoilt);
			continue;
		}
		const struct split split =
			split_row_plainly(row, dialect.delimiter, fields, MAX_COLUMNS, &scratch);

		assert_false(is_skipped_line(row, &dialect));
		assert_int_equal(split.fault, SPLIT_OK);
		assert_int_equal(split.count, table.column_count);
		assert_ptr_equal(split.next, rest.ptr);
		assert_succeeds(ecsv_check_cells(&table, fields, slice_of(""), &err), &err);
	}
	buffer_release(&scratch);
#else
	(void)state;
	skip();
#endif
}

int main(void)
{
	const struct CMUnitTest tests[] = { UNIT_TEST(plain_rows_are_taken_and_only_right_ones) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
