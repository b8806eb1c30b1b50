#include "table/keys.h"

#include "table/delimited/csv.h"
#include "table/delimited/ecsv.h"
#include "table/yaml.h"
#include "unit.h"

static const char typed[] = "# %ECSV 1.0\n# datatype:\n"
			    "# - {name: id, datatype: int64}\n"
			    "# - {name: f, datatype: float32}\n"
			    "# - {name: s, datatype: string}\n"
			    "id f s\n"
			    "1 0.1 7.10\n"
			    "9007199254740992 nan b\n"
			    "9007199254740993 \"\" c\n";

static const char *selected(struct arena *arena, const char *column, enum row_operator test,
			    const char *value)
{
	struct row_filter filter = { column, test };
	const char *rows = "";
	struct row_selection selection;
	struct table table;
	struct error err;

	assert_succeeds(ecsv_read(&table, slice_of(typed), "t", arena, &err), &err);
	assert_succeeds(yaml_read(&filter.value, slice_of(value), NOWHERE, arena, &err), &err);
	if (select_rows(&selection, &table, &(struct row_filters){ &filter, 1, 1 }, arena, &err) <
	    0)
		return arena_strdup(arena, err.message);
	for (size_t i = 0; i < selection.count; i++)
		rows = arena_printf(arena, "%s%zu", rows, selected_row(&selection, i));
	return rows;
}

static void filters_follow_the_column_type(void **state)
{
	static const struct {
		const char *column;
		enum row_operator test;
		const char *value, *rows;
	} cases[] = {
		{ "id", ROW_EQUAL, "9007199254740993", "2" },
		{ "id", ROW_NOT_EQUAL, "1.0", "12" },
		{ "id", ROW_LESS, "9007199254740993", "01" },
		{ "id", ROW_GREATER, "1", "12" },
		{ "f", ROW_LESS_EQUAL, "0.1", "0" },
		{ "f", ROW_GREATER_EQUAL, "0.1", "0" },
		{ "f", ROW_EQUAL, "null", "2" },
		{ "s", ROW_IN, "[7.10, c]", "02" },
		{ "s", ROW_NOT_IN, "[7.1, c]", "01" },
		{ "s", ROW_GREATER, "b", "2" },
		{ "s", ROW_IN, "c", "'in' needs a list of values" },
		{ "s", ROW_LESS, "[c]", "'less' cannot take a list" },
		{ "id", ROW_EQUAL, "one", "column 'id' of t holds int64, and 'one' is text" },
		{ "idd", ROW_EQUAL, "1", "t: there is no column 'idd'; did you mean 'id'?" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(
			selected(*state, cases[i].column, cases[i].test, cases[i].value),
			cases[i].rows);
}

/* Each key is a small number in disguise, so the first of its kind is known. */
static void check_equal_keys(enum datatype type, void **state)
{
	enum { ROWS = 40000, SPELLINGS = 3, KINDS = 3, VALUES = 9000 };
	uint32_t *const first_of = ARENA_ARRAY(*state, uint32_t, KINDS * VALUES * SPELLINGS);
	uint32_t *const expected = ARENA_ARRAY(*state, uint32_t, ROWS);
	struct buffer text = { 0 };
	struct table table;
	struct error err;
	uint64_t seed = 1;

	buffer_add_string(&text, "key\n");
	for (uint32_t row = 0; row < ROWS; row++) {
		static const char *const starts[KINDS] = { "", "123456789012345678901234", "name" };
		static const char *const ends[] = { "", ".00", "0e-1" };
		const size_t kind = random_below(&seed, KINDS),
			     value = 1 + random_below(&seed, VALUES - 1);
		const size_t spelling = kind < 2 ? random_below(&seed, SPELLINGS) : 0;
		uint32_t *const first = &first_of[(kind * VALUES + value) * SPELLINGS +
						  (type == DATATYPE_ANY ? spelling : 0)];

		buffer_printf(&text, "%s%zu%s\n", starts[kind], value, ends[spelling]);
		if (!*first)
			*first = row + 1;
		expected[row] = *first - 1;
	}
	assert_succeeds(csv_read(&table, buffer_finish(&text, *state), 0, "t", *state, &err), &err);
	table.columns->datatype = type;
	const struct row_selection all = select_all(&table);
	const struct column *column = table.columns;

	assert_memory_equal(keys_first_alike(&all, &(struct column_list){ &column, 1, 1 }, *state),
			    expected, ROWS * sizeof(*expected));
}

static void typed_keys_are_equal_however_they_are_spelt(void **state)
{
	check_equal_keys(DATATYPE_FLOAT128, state);
}

static void untyped_keys_are_equal_only_if_spelt_alike(void **state)
{
	check_equal_keys(DATATYPE_ANY, state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(filters_follow_the_column_type),
		UNIT_TEST(typed_keys_are_equal_however_they_are_spelt),
		UNIT_TEST(untyped_keys_are_equal_only_if_spelt_alike),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
