#include "table/read.h"

#include <stdlib.h>

#include "base/string_list.h"
#include "table/json.h"
#include "unit.h"

#define ECSV(columns) "# %ECSV 1.0\n# ---\n# datatype:\n" columns
#define COLUMN(name, type) "# - {name: " name ", datatype: " type "}\n"

struct example {
	const char *text, *expected;
};

static const char *cell_with_kind(struct arena *arena, struct cell cell)
{
	if (cell.kind == CELL_NUMBER)
		return arena_printf(arena, "%.9g", cell.number);
	if (cell.kind == CELL_BOOL)
		return cell.number != 0 ? "yes" : "no";
	return cell.kind == CELL_MASKED ?
		       "-" :
		       arena_printf(arena, cell.kind == CELL_JSON ? "<%.*s>" : "'%.*s'",
				    SLICE_ARG(cell.text));
}

/* "x y / 1 'a' / 2 -", after any metadata; or the error. */
static const char *read_as(struct arena *arena, enum format format, const char *text)
{
	struct strings words = { 0 };
	struct content content;
	struct error err;
	struct row row;

	if (content_read(&content, format, "t", slice_of(text), arena, &err) < 0)
		return arena_strdup(arena, err.message);
	const struct table *const table = content.table;

	if (table->meta->len > 0)
		strings_add(arena, &words, json_text(arena, table->meta));
	for (size_t i = 0; i < table->column_count; i++)
		strings_add(arena, &words, table->columns[i].name);
	row_init(&row, table);
	for (size_t index = 0; index < table->row_count; index++) {
		row_load(&row, index);
		strings_add(arena, &words, "/");
		for (size_t i = 0; i < table->column_count; i++)
			strings_add(arena, &words,
				    cell_with_kind(arena, row_cell(&row, &table->columns[i])));
	}
	row_release(&row);
	return strings_join(arena, &words, " ");
}

static void check(struct arena *arena, enum format format, const struct example *cases,
		  size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_string_equal(read_as(arena, format, cases[i].text), cases[i].expected);
}

static void csv_is_the_same_however_it_was_saved(void **state)
{
	static const char *const texts[] = {
		"x,y\n1.5,a\n2,b\n",
		"\xef\xbb\xbfx,y\r\n1.5,a\r\n2,b",
		"x,y\r1.5,a\r2,b\r",
		"x;y\n1.5;a\n2;b\n",
		"x;y\n1,5;a\n2;b\n",
		"x\ty\n1.5\ta\n2\tb\n",
		"sep=|\nx|y\n1.5|a\n2|b\n",
		"\"x\",\"y\"\n\"1.5\",\"a\"\n\"2\",\"b\"\n",
		"\n,\nx, y\n\n1.5, a\n,,,\n2, b\n \n\n",
		"x,y,,\n1.5,a,,\n2,b,,\n",
	};

	for (size_t i = 0; i < ARRAY_LEN(texts); i++)
		assert_string_equal(read_as(*state, FORMAT_CSV, texts[i]), "x y / 1.5 'a' / 2 'b'");
}

static void csv_keeps_titles_and_finds_names(void **state)
{
	static const struct example cases[] = {
		{ "Run 7\n\nx,y\n1,2\n", "{\"title\": \"Run 7\"} x y / 1 2" },
		{ "Run 7;;\n;;\nMay, 2020;;\nx;y;z\n1;2;3\n",
		  "{\"title\": \"Run 7\\nMay, 2020\"} x y z / 1 2 3" },
		{ "# made today\n1,2\n3,4\n", "{\"title\": \"# made today\"} 1 2 / 1 2 / 3 4" },
		{ "1,2\n3,4\n", "1 2 / 1 2 / 3 4" },
		{ "x,y\n,\n1,2\n , \r\n", "x y / - - / 1 2 / - -" },
		{ ",\n1,2\n,", "1 2 / - - / 1 2 / - -" },
		{ "1,5;2\n3;4\n", "1 2 / 1.5 2 / 3 4" },
		{ ",x,x\n0,1,2\n", "1 x x (3) / 0 1 2" },
		{ "x\n1\n\"\"\n#2\n", "x / 1 / - / '#2'" },
		{ "a,b,c,d\n007,TRUE,nan,\"1,5\"\n", "a b c d / '007' yes nan '1,5'" },
	};

	check(*state, FORMAT_CSV, cases, ARRAY_LEN(cases));
}

static void bad_csv_says_where_and_why(void **state)
{
	static const struct example cases[] = {
		{ "", "t: the file has no header and no rows" },
		{ "\xff\xfe"
		  "x",
		  "t: the file is UTF-16; save it as UTF-8" },
		{ "x,y\n\"a\nb\",2\n3\n4,5\n",
		  "t:4: the row has 1 cell, but the table has 2 columns" },
		{ "x\n1,5\n2,5\n",
		  "t:2: the row has 2 cells, but the table has 1 column; a comma in a cell, such as a decimal comma, needs quotes" },
		{ "x,y\n1,2\n3,\"4\n", "t:3: a quote is never closed" },
		{ "x;y\n1,5;2\n1.234;3\n",
		  "t:2: '1,5' seems to have a decimal comma, but '1.234' on line 3 has a point; save the file with one decimal mark and no thousands separator" },
		{ "x;y\n1,234;2\n",
		  "t:2: '1,234' may have a decimal comma or a thousands separator; save the file with decimal points and no thousands separator" },
	};

	check(*state, FORMAT_CSV, cases, ARRAY_LEN(cases));
}

static void ecsv_cells_have_their_column_types(void **state)
{
	static const struct example cases[] = {
		{ ECSV(COLUMN("a b", "string") COLUMN("f", "float32") COLUMN("h", "float16") COLUMN(
			  "t",
			  "bool")) "\"a b\"  f h t\n 7   0.1 0.1 True\n\n# note\n\" x\ny \" \"\" 1e9 0\n",
		  "a b f h t / '7' 0.100000001 0.0999755859 yes / 'x\ny' - inf no" },
		{ ECSV(COLUMN("i", "int8") COLUMN(
			  "j",
			  "string, subtype: 'int8[2]'")) "# delimiter: ','\n# meta: !!omap\n# - {n: 1}\ni,j\n-128,\"[1,null]\"\n,\n",
		  "{\"n\": 1} i j / -128 <[1,null]> / - -" },
	};

	check(*state, FORMAT_NONE, cases, ARRAY_LEN(cases));
}

static void bad_ecsv_says_where_and_why(void **state)
{
	static const struct example cases[] = {
		{ "x\n1\n", "t:1: an ECSV file starts with '# %ECSV 1.0'" },
		{ "# %ECSV 2.0\n", "t:1: ECSV version '2.0' is not 0.9 or 1" },
		{ "# %ECSV 1.0\nx\n", "t: the header has no 'datatype' list of columns" },
		{ ECSV(COLUMN("x", "flaot64")),
		  "t:4: column 'x' has the unknown datatype 'flaot64'" },
		{ ECSV(COLUMN("x", "int8") COLUMN("x", "int8")), "t:4: two columns are named 'x'" },
		{ ECSV(COLUMN("x", "int8")), "t: no row of column names follows the header" },
		{ ECSV(COLUMN("x", "int8")) "y\n",
		  "t:5: column 1 is 'y' here, but 'x' in the header" },
		{ ECSV(COLUMN("x", "int8")) "x\n1\n128\n", "t:7: '128' in column 'x' is no int8" },
		{ ECSV(COLUMN("x", "uint64")) "x\n18446744073709551616\n",
		  "t:6: '18446744073709551616' in column 'x' is no uint64" },
		{ ECSV(COLUMN("x", "uint8")) "x\n-1\n", "t:6: '-1' in column 'x' is no uint8" },
		{ ECSV(COLUMN("x", "bool")) "x\nyes\n", "t:6: 'yes' in column 'x' is no bool" },
		{ ECSV(COLUMN("x", "float64")) "x\n1,5\n",
		  "t:6: '1,5' in column 'x' is no float64; ECSV has no decimal comma" },
		{ ECSV(COLUMN("x", "string, subtype: 'int8[2]'")) "x\n[1]\n",
		  "t:6: '[1]' in column 'x' is no int8[2]" },
		{ ECSV(COLUMN("x", "string, subtype: json")) "x\n{\n",
		  "t:6: '{' in column 'x' is no json" },
	};

	check(*state, FORMAT_ECSV, cases, ARRAY_LEN(cases));
}

/* A cell takes the fast way only if enough text follows it. */
static void ecsv_cells_are_judged_alike_wherever_they_are(void **state)
{
	static const char bytes[] = "0112378999--+..e/:";
	uint64_t seed = 1;

	for (int round = 0; round < 20000; round++) {
		const size_t type =
			DATATYPE_BOOL + random_below(&seed, DATATYPE_FLOAT128 - DATATYPE_BOOL + 1);
		const size_t len = 1 + random_below(&seed, round % 2 ? 5 : 36);
		char *const cell = arena_text(*state, len);

		for (size_t i = 0; i < len; i++)
			cell[i] = bytes[random_below(
				&seed, random_below(&seed, len) < 2 ? sizeof(bytes) - 1 : 10)];
		const char *const text =
			arena_printf(*state, "%s" COLUMN("x", "%s") "x\n%s\n", ECSV(""),
				     datatype_name((enum datatype)type), cell);

		assert_string_equal(
			read_as(*state, FORMAT_ECSV, arena_printf(*state, "%s#%99s", text, "")),
			read_as(*state, FORMAT_ECSV, text));
		arena_reset(*state);
	}
}

static void column_text_is_a_table(void **state)
{
	static const struct example cases[] = {
		{ "# note\nt sig\n0 1.0-100\n1 \"a b\"\n", "t sig / 0 1e-100 / 1 '\"a b\"'" },
		{ "1 2\n3 4\n", "1 2 / 1 2 / 3 4" },
		{ "my last run\n1 2\n", "{\"title\": \"my last run\"} 1 2 / 1 2" },
		{ "1 2\n\n3\n", "t:3: the row has 1 cell, but the table has 2 columns" },
		{ "x y\n1,5 2,5\n",
		  "t:2: '1,5' may have a decimal comma; write a point, or use the csv format" },
	};

	check(*state, FORMAT_COLUMNS, cases, ARRAY_LEN(cases));
}

static void first_bytes_come_before_the_suffix(void **state)
{
	(void)state;
	assert_int_equal(format_of("a.csv", slice_of("# %ECSV 1.0\n")), FORMAT_ECSV);
	assert_int_equal(format_of("a.dat", slice_of("\x89HDF\r\n\x1a\n")), FORMAT_HDF5);
	assert_int_equal(format_of("v1.2/a.b.CSV", slice_of("x")), FORMAT_CSV);
	assert_int_equal(format_of("a.fits.gz", slice_of("")), FORMAT_FITS);
	assert_int_equal(format_of("a.json/b", slice_of("{}")), FORMAT_NONE);
}

/* Large enough to be cut into pieces, with quoted line ends for the cuts to fall into. */
static void large_files_keep_their_rows_and_lines(void **state)
{
	enum { ROWS = 50000 };
	unsigned long *const lines = ARENA_ARRAY(*state, unsigned long, ROWS);

	for (uint64_t round = 0; round < 8; round++) {
		struct buffer text = { 0 };
		unsigned long line = 2;
		uint64_t seed = round;
		struct content content;
		struct error err;
		struct row row;

		buffer_add_string(&text, "id,text\n");
		for (size_t i = 0; i < ROWS; i++) {
			const size_t inner = random_below(&seed, 4),
				     blank = random_below(&seed, 9) == 0;

			lines[i] = line;
			buffer_printf(&text, "%zu,\"some words that fill the line", i);
			for (size_t j = 0; j < inner; j++)
				buffer_add_string(&text, "\n7,looks like a row");
			buffer_add_string(&text, blank ? "\"\n\n" : "\"\n");
			line += 1 + inner + blank;
		}
		assert_succeeds(
			content_read(&content, FORMAT_CSV, "t", buffer_slice(&text), *state, &err),
			&err);
		assert_int_equal(content.table->row_count, ROWS);
		row_init(&row, content.table);
		for (size_t i = 0; i < ROWS; i++) {
			row_load(&row, i);
			assert_true(row_cell(&row, content.table->columns).number == (double)i);
			assert_int_equal(table_row_location(content.table, i).line, lines[i]);
		}
		row_release(&row);
		buffer_add_string(&text, "short\n");
		assert_string_equal(
			read_as(*state, FORMAT_CSV, buffer_string(&text)),
			arena_printf(*state,
				     "t:%lu: the row has 1 cell, but the table has 2 columns",
				     line));
		buffer_release(&text);
	}
}

static void the_quick_search_for_rows_agrees_with_the_plain_one(void **state)
{
	static const char *const odd_lines[] = {
		"\n",	    ",,\n",	      " , ,\r\n",    ",b,c\n", "#,b,c\n",
		" 1,2,3\n", "1,\"2,\n\",3\n", "1,2\",3\r\n", "1,2\n"
	};
	uint64_t seed = 1;

	for (int round = 0; round < 2000; round++) {
		struct buffer text = { 0 };

		buffer_add_string(&text, "x,y,z\n");
		for (size_t rows = random_below(&seed, 80); rows > 0; rows--) {
			if (random_below(&seed, 12) == 0)
				buffer_add_string(
					&text,
					odd_lines[random_below(&seed, ARRAY_LEN(odd_lines))]);
			else
				buffer_printf(&text, "%zu,%*s,\n", rows,
					      (int)random_below(&seed, 90), "a");
		}
		const char *const quick = read_as(*state, FORMAT_CSV, buffer_string(&text));

		setenv("TTKIT_PORTABLE", "1", 1);
		assert_string_equal(quick, read_as(*state, FORMAT_CSV, buffer_string(&text)));
		unsetenv("TTKIT_PORTABLE");
		buffer_release(&text);
		arena_reset(*state);
	}
}

static void damaged_files_are_read_or_refused(void **state)
{
	static const struct {
		enum format format;
		const char *text;
	} samples[] = {
		{ FORMAT_CSV, "Title;;\nx;y;z\n1,5;\"a\"\"b\";\n2;c;TRUE\n" },
		{ FORMAT_COLUMNS, "t x\n0 1.5\n1 'a'\n" },
		{ FORMAT_ECSV, ECSV(COLUMN("x", "int8") COLUMN(
				       "y", "string, subtype: 'int8[1]'")) "x y\n1 [2]\n" },
	};
	static const char bytes[] = "\"\n\r,; \t#1.x[]{}:-";
	uint64_t seed = 1;

	for (int round = 0; round < 20000; round++) {
		const size_t sample = random_below(&seed, ARRAY_LEN(samples));
		char *const text = arena_strdup(*state, samples[sample].text);

		for (size_t edits = 1 + random_below(&seed, 4); edits-- > 0 && *text;) {
			const size_t at = random_below(&seed, strlen(text));

			text[at] = bytes[random_below(&seed, sizeof(bytes))];
		}
		assert_non_null(read_as(*state, samples[sample].format, text));
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(csv_is_the_same_however_it_was_saved),
		UNIT_TEST(csv_keeps_titles_and_finds_names),
		UNIT_TEST(bad_csv_says_where_and_why),
		UNIT_TEST(ecsv_cells_have_their_column_types),
		UNIT_TEST(bad_ecsv_says_where_and_why),
		UNIT_TEST(ecsv_cells_are_judged_alike_wherever_they_are),
		UNIT_TEST(column_text_is_a_table),
		UNIT_TEST(first_bytes_come_before_the_suffix),
		UNIT_TEST(large_files_keep_their_rows_and_lines),
		UNIT_TEST(the_quick_search_for_rows_agrees_with_the_plain_one),
		UNIT_TEST(damaged_files_are_read_or_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
