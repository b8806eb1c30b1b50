#include "compare/content/content.h"

#include "number/tolerance.h"
#include "table/read.h"
#include "table/yaml.h"
#include "unit.h"

#define ECSV(x, y, meta)                                                                       \
	"# %ECSV 1.0\n# datatype:\n# - {name: x, " x "}\n# - {name: y, " y "}\n# meta: {" meta \
	"}\nx y\n"
#define FLOATS ECSV("datatype: float64", "datatype: float64", "")

static const struct tolerance sum = { TOLERANCE_SUM, .absolute = { 1e-8 }, .relative = { 1e-5 } };

static struct strings words(struct arena *arena, const char *text)
{
	return strings_split(arena, text, " ");
}

/* "WHERE: STANDARD > ACTUAL; ...", or the error. */
static const char *summary(int result, const struct difference *found, const struct error *err,
			   struct arena *arena)
{
	struct strings lines = { 0 };

	if (result < 0)
		return arena_strdup(arena, err->message);
	assert_int_equal(found->same, found->values.total == 0);
	for (size_t i = 0; i < found->values.len; i++) {
		const struct discrepancy value = found->values.items[i];

		strings_add(arena, &lines,
			    arena_printf(arena, "%s: %s > %s", value.where,
					 value.standard ? value.standard : "none",
					 value.actual ? value.actual : "none"));
	}
	return strings_join(arena, &lines, "; ");
}

static const struct table *table_of(struct arena *arena, const char *text)
{
	struct content content;
	struct error err;

	assert_succeeds(content_read(&content, FORMAT_NONE, "t.csv", slice_of(text), arena, &err),
			&err);
	return content.table;
}

static const struct tree *tree_of(struct arena *arena, const char *text)
{
	const struct tree *tree;
	struct error err;

	assert_succeeds(yaml_read(&tree, slice_of(text), NOWHERE, arena, &err), &err);
	return tree;
}

static const char *tables(struct arena *arena, const struct content_options *options,
			  const char *standard, const char *actual)
{
	struct difference found;
	struct error err;
	const int result = compare_tables(&found, table_of(arena, standard),
					  table_of(arena, actual), options, arena, &err);

	return summary(result, &found, &err, arena);
}

static const char *trees(struct arena *arena, const struct content_options *options,
			 const char *standard, const char *actual)
{
	struct difference found;
	struct error err;
	const int result = compare_trees(&found, tree_of(arena, standard), tree_of(arena, actual),
					 options, arena, &err);

	return summary(result, &found, &err, arena);
}

static void the_constant_is_capped_in_each_column(void **state)
{
	struct content_options options = { &sum };
	const char *const standard = FLOATS "1 1e-12\n0 0\n", *const actual =
								      FLOATS "1 2e-12\n5e-9 0\n";

	assert_string_equal(tables(*state, &options, standard, actual), "");
	options.cap_absolute = true;
	assert_string_equal(tables(*state, &options, standard, actual),
			    "row 1 (line 7), column y: 1e-12 > 2e-12");
	assert_string_equal(tables(*state, &options, FLOATS "0 nan\n", FLOATS "5e-9 nan\n"), "");
	assert_string_equal(tables(*state, &options, FLOATS "0 1\n", FLOATS "0 nan\n"),
			    "row 1 (line 7), column y: 1 > nan");
}

static void the_constant_is_capped_in_each_list(void **state)
{
	const struct content_options options = { &sum, .cap_absolute = true };

	assert_string_equal(trees(*state, &options, "{a: [1, [0], {b: 1e-12}], c: 1e-12, d: 0}",
				  "{a: [1, [5e-9], {b: 2e-12}], c: 2e-12, d: 5e-9}"),
			    "a[2].b: 1e-12 > 2e-12; c: 1e-12 > 2e-12");
}

static void doubles_do_not_hide_a_change_in_a_large_integer(void **state)
{
	const struct tolerance half = { TOLERANCE_SUM, .absolute = { 0.5 } };

	assert_string_equal(trees(*state, &(struct content_options){ &half }, "[9007199254740992]",
				  "[9007199254740993]"),
			    "[0]: 9007199254740992 > 9007199254740993");
	assert_string_equal(trees(*state, &(struct content_options){ &sum }, "[9007199254740992]",
				  "[9007199254740993]"),
			    "");
}

static void datatypes_and_metadata_count_when_asked_for(void **state)
{
	const char *const standard =
		ECSV("datatype: int32, unit: cm2", "datatype: float64, unit: m, description: a",
		     "n: 1") "1 2\n";
	const char *const actual =
		ECSV("datatype: int64, unit: cm**2", "datatype: float64, unit: km", "n: 2") "1 2\n";

	assert_string_equal(tables(*state, &(struct content_options){ 0 }, standard, actual),
			    "unit of column y: m > km");
	assert_string_equal(
		tables(*state, &(struct content_options){ .datatypes = true, .metadata = true },
		       standard, actual),
		"datatype of column x: int32 > int64; unit of column y: m > km; column y, description: \"a\" > none; metadata n: 1 > 2");
}

static void only_the_chosen_columns_and_rows_count(void **state)
{
	struct row_filter filter = { "id", ROW_LESS, tree_of(*state, "3") };
	const struct content_options options = { .columns = words(*state, "x"),
						 .filters = { &filter, 1, 1 },
						 .keys = words(*state, "id") };
	const char *const standard = "id,x,y\n1,a,0\n2,b,0\n3,c,0\n";

	assert_string_equal(tables(*state, &options, standard, "x,id\nz,9\nb,2\na,1.0\n"), "");
	assert_string_equal(tables(*state, &options, standard, "x,id\nB,2\na,1\n"),
			    "row id=2, column x: b > B");
	assert_string_equal(tables(*state, &options, standard, "id\n1\n2\n"),
			    "column x: a column > none");
	assert_string_equal(tables(*state, &options, standard, "x\na\nb\n"),
			    "column id: a column > none");
	assert_string_equal(tables(*state, &options, "id\n1\n", standard),
			    "t.csv: there is no column 'x'");
	assert_string_equal(
		tables(*state, &options, "id,x\n3,a\n", "id,x\n4,a\n"),
		"t.csv: nothing to compare: neither table has a row that passes the filters");
}

static void a_tolerance_may_hold_only_under_some_keys(void **state)
{
	const struct content_options options = { &sum, .tolerance_keys = words(*state, "val*") };

	assert_string_equal(
		trees(*state, &options, "{value: [1, {n: 2}], values: 1 2.5, size: 1}",
		      "{size: 1.000001, values: [1.000001, 2.5], value: [1.000001, {n: 2.000001}]}"),
		"size: 1 > 1.000001");
	assert_string_equal(
		trees(*state, &options, "{value: 1 2, text: 1 2}", "{value: 1 3, text: 1 2.0}"),
		"value[1]: 2 > 3; text: \"1 2\" > \"1 2.0\"");
}

static void paths_may_be_ignored(void **state)
{
	const struct content_options options = { .ignored_paths =
							 words(*state, "version runs[*].id") };

	assert_string_equal(trees(*state, &options,
				  "{version: 1, runs: [{id: 1, in: {id: 1, version: 1}}]}",
				  "{runs: [{id: 2, in: {id: 2, version: 2}}]}"),
			    "runs[0].in.id: 1 > 2; runs[0].in.version: 1 > 2");
}

static void paths_are_equal_from_an_anchor_on(void **state)
{
	const struct content_options options = { .path_anchors = words(*state, "static") };

	assert_string_equal(
		trees(*state, &options, "[/a/static/f, /a/static/f, /a/ecstatic/f, no /static/f]",
		      "[static/f, /a/static/g, /b/ecstatic/f, yes /static/f]"),
		"[1]: \"/a/static/f\" > \"/a/static/g\"; [2]: \"/a/ecstatic/f\" > \"/b/ecstatic/f\"; [3]: \"no /static/f\" > \"yes /static/f\"");
}

static void strings_may_hold_json(void **state)
{
	const struct content_options options = { &sum, .json_in_strings = true,
						 .ignored_paths = words(*state, "id") };

	assert_string_equal(trees(*state, &options, "s: '{\"a\": 1, \"b\": 2}'",
				  "s: '{\"b\":3,\"a\":1.000001}'"),
			    "s.b: 2 > 3");
	assert_string_equal(tables(*state, &options, "s\n\"{\"\"id\"\":1,\"\"n\"\":1}\"\n",
				   "s\n\"{\"\"id\"\":2,\"\"n\"\":2}\"\n"),
			    "row 1 (line 2), column s n: 1 > 2");
}

/* With enough rows for threads, and the changes known beforehand. */
static void every_changed_cell_is_counted_and_the_worst_named(void **state)
{
	enum { ROWS = 30000 };
	struct tolerance tolerance = { 0 };
	struct buffer standard = { 0 }, actual = { 0 };
	size_t changed = 0, worst = 0;
	uint64_t seed = 1;
	struct error err;

	assert_succeeds(bound_parse(&tolerance.absolute, slice_of("0.25"), "", NOWHERE, &err),
			&err);
	buffer_add_string(&standard, "id,x\n");
	buffer_add_string(&actual, "id,x\n");
	for (size_t i = 1; i <= ROWS; i++) {
		static const char *const within[] = { "0.1", "0.10", "0.35", "\"0.1\"" };

		buffer_printf(&standard, "%zu,0.1\n", i);
		if (random_below(&seed, 50) > 0) {
			buffer_printf(&actual, "%zu,%s\n", i,
				      within[random_below(&seed, ARRAY_LEN(within))]);
		} else {
			buffer_printf(&actual, "%zu,%zu\n", i, i);
			changed++;
			worst = i;
		}
	}
	const struct table *const a = table_of(*state, buffer_finish(&standard, *state).ptr);
	const struct table *const b = table_of(*state, buffer_finish(&actual, *state).ptr);

	for (int is_keyed = 0; is_keyed < 2; is_keyed++) {
		const struct content_options options = {
			&tolerance, .keys = words(*state, is_keyed ? "id" : "")
		};
		struct difference found;

		assert_succeeds(compare_tables(&found, a, b, &options, *state, &err), &err);
		assert_int_equal(found.values.total, changed);
		assert_int_equal(found.values.len, CONTENT_MAX_LISTED);
		assert_string_equal(found.values.worst.actual, arena_printf(*state, "%zu", worst));
	}
}

static void one_change_is_found_among_identical_rows(void **state)
{
	enum { ROWS = 400 };
	struct buffer text = { 0 };

	buffer_add_string(&text, "x\n");
	for (size_t i = 0; i < ROWS; i++)
		buffer_add_string(&text, "a\n");
	const char *const standard = buffer_finish(&text, *state).ptr;

	for (size_t row = 1; row <= ROWS; row++) {
		char *const actual = arena_strdup(*state, standard);

		actual[2 * row] = 'b';
		assert_string_equal(
			tables(*state, &(struct content_options){ 0 }, standard, actual),
			arena_printf(*state, "row %zu (line %zu), column x: a > b", row, row + 1));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_constant_is_capped_in_each_column),
		UNIT_TEST(the_constant_is_capped_in_each_list),
		UNIT_TEST(doubles_do_not_hide_a_change_in_a_large_integer),
		UNIT_TEST(datatypes_and_metadata_count_when_asked_for),
		UNIT_TEST(only_the_chosen_columns_and_rows_count),
		UNIT_TEST(a_tolerance_may_hold_only_under_some_keys),
		UNIT_TEST(paths_may_be_ignored),
		UNIT_TEST(paths_are_equal_from_an_anchor_on),
		UNIT_TEST(strings_may_hold_json),
		UNIT_TEST(one_change_is_found_among_identical_rows),
		UNIT_TEST(every_changed_cell_is_counted_and_the_worst_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
