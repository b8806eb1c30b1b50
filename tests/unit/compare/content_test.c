#include "compare/compare.h"

#include "base/buffer.h"
#include "unit.h"

#define ECSV(x, y, meta)                                                                       \
	"# %ECSV 1.0\n# datatype:\n# - {name: x, " x "}\n# - {name: y, " y "}\n# meta: {" meta \
	"}\nx y\n"
#define FLOATS ECSV("datatype: float64", "datatype: float64", "")

#define SUM .formula = TOLERANCE_SUM, .absolute = { "1e-8" }, .relative = { "1e-5" }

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

static int compare_as(struct difference *out, const char *format, struct compare_spec spec,
		      const char *standard, const char *actual, struct arena *arena,
		      struct error *err)
{
	const struct comparison request = { &spec,
					    { "t.csv", slice_of(standard) },
					    { "t.csv", slice_of(actual) } };

	spec.format = format;
	return compare(out, comparer_new_in(arena), &request, arena, err);
}

static const char *tables(struct arena *arena, const struct compare_spec *spec,
			  const char *standard, const char *actual)
{
	struct difference found;
	struct error err;
	const int result = compare_as(&found, *standard == '#' ? "ecsv" : "csv", *spec, standard,
				      actual, arena, &err);

	return summary(result, &found, &err, arena);
}

static const char *trees(struct arena *arena, const struct compare_spec *spec, const char *standard,
			 const char *actual)
{
	struct difference found;
	struct error err;

	return summary(compare_as(&found, "yaml", *spec, standard, actual, arena, &err), &found,
		       &err, arena);
}

static void the_constant_is_capped_in_each_column(void **state)
{
	struct compare_spec spec = { SUM };
	const char *const standard = FLOATS "1 1e-12\n0 0\n", *const actual =
								      FLOATS "1 2e-12\n5e-9 0\n";

	assert_string_equal(tables(*state, &spec, standard, actual), "");
	spec.cap_absolute = true;
	assert_string_equal(tables(*state, &spec, standard, actual),
			    "row 1 (line 7), column y: 1e-12 > 2e-12");
	assert_string_equal(tables(*state, &spec, FLOATS "0 nan\n", FLOATS "5e-9 nan\n"), "");
	assert_string_equal(tables(*state, &spec, FLOATS "0 1\n", FLOATS "0 nan\n"),
			    "row 1 (line 7), column y: 1 > nan");
}

static void the_constant_is_capped_in_each_list(void **state)
{
	const struct compare_spec spec = { SUM, .cap_absolute = true };

	assert_string_equal(trees(*state, &spec, "{a: [1, [0], {b: 1e-12}], c: 1e-12, d: 0}",
				  "{a: [1, [5e-9], {b: 2e-12}], c: 2e-12, d: 5e-9}"),
			    "a[2].b: 1e-12 > 2e-12; c: 1e-12 > 2e-12");
}

static void doubles_do_not_hide_a_change_in_a_large_integer(void **state)
{
	const struct compare_spec half = { .formula = TOLERANCE_SUM, .absolute = { "0.5" } };

	assert_string_equal(trees(*state, &half, "[9007199254740992]", "[9007199254740993]"),
			    "[0]: 9007199254740992 > 9007199254740993");
	assert_string_equal(trees(*state, &(struct compare_spec){ SUM }, "[9007199254740992]",
				  "[9007199254740993]"),
			    "");
}

static void metadata_may_be_left_out(void **state)
{
	const char *const standard =
		ECSV("datatype: int32, unit: cm2", "datatype: float64, unit: m, description: a",
		     "n: 1") "1 2\n";
	const char *const actual =
		ECSV("datatype: int64, unit: cm**2", "datatype: float64, unit: km", "n: 2") "1 2\n";

	assert_string_equal(
		tables(*state, &(struct compare_spec){ .ignore_metadata = true }, standard, actual),
		"datatype of column x: int32 > int64; unit of column y: m > km");
	assert_string_equal(
		tables(*state, &(struct compare_spec){ 0 }, standard, actual),
		"datatype of column x: int32 > int64; unit of column y: m > km; column y, description: \"a\" > none; metadata n: 1 > 2");
}

static void only_the_chosen_columns_and_rows_count(void **state)
{
	struct row_test test = { "id", "less", "3" };
	const struct compare_spec spec = { .columns = words(*state, "x"),
					   .row_tests = { &test, 1, 1 },
					   .keys = words(*state, "id") };
	const char *const standard = "id,x,y\n1,a,0\n2,b,0\n3,c,0\n";

	assert_string_equal(tables(*state, &spec, standard, "x,id\nz,9\nb,2\na,1\n"), "");
	assert_string_equal(tables(*state, &spec, standard, "x,id\nB,2\na,1\n"),
			    "row id=2, column x: b > B");
	assert_string_equal(tables(*state, &spec, standard, "id\n1\n2\n"),
			    "column x: a column > none");
	assert_string_equal(tables(*state, &spec, standard, "x\na\nb\n"),
			    "column id: a column > none");
	assert_string_equal(tables(*state, &spec, "id\n1\n", standard),
			    "t.csv: there is no column 'x'");
	assert_string_equal(
		tables(*state, &spec, "id,x\n3,a\n", "id,x\n4,a\n"),
		"t.csv: nothing to compare: neither table has a row that passes the filters");
}

static void a_tolerance_may_hold_only_under_some_keys(void **state)
{
	const struct compare_spec spec = { SUM, .tolerance_keys = words(*state, "val*") };

	assert_string_equal(
		trees(*state, &spec, "{value: [1, {n: 2}], values: 1 2.5, size: 1}",
		      "{size: 1.000001, values: [1.000001, 2.5], value: [1.000001, {n: 2.000001}]}"),
		"size: 1 > 1.000001");
	assert_string_equal(
		trees(*state, &spec, "{value: 1 2, text: 1 2}", "{value: 1 3, text: 1 2.0}"),
		"value[1]: 2 > 3; text: \"1 2\" > \"1 2.0\"");
}

static void paths_may_be_ignored(void **state)
{
	const struct compare_spec spec = { .ignored_paths = words(*state, "version runs[*].id") };

	assert_string_equal(trees(*state, &spec,
				  "{version: 1, runs: [{id: 1, in: {id: 1, version: 1}}]}",
				  "{runs: [{id: 2, in: {id: 2, version: 2}}]}"),
			    "runs[0].in.id: 1 > 2; runs[0].in.version: 1 > 2");
}

static void paths_are_equal_from_an_anchor_on(void **state)
{
	const struct compare_spec spec = { .path_anchors = words(*state, "static") };

	assert_string_equal(
		trees(*state, &spec, "[/a/static/f, /a/static/f, /a/ecstatic/f, no /static/f]",
		      "[static/f, /a/static/g, /b/ecstatic/f, yes /static/f]"),
		"[1]: \"/a/static/f\" > \"/a/static/g\"; [2]: \"/a/ecstatic/f\" > \"/b/ecstatic/f\"; [3]: \"no /static/f\" > \"yes /static/f\"");
}

static void strings_may_hold_json(void **state)
{
	const struct compare_spec spec = { SUM, .json_in_strings = true,
					   .ignored_paths = words(*state, "id") };

	assert_string_equal(
		trees(*state, &spec, "s: '{\"a\": 1, \"b\": 2}'", "s: '{\"b\":3,\"a\":1.000001}'"),
		"s.b: 2 > 3");
	assert_string_equal(tables(*state, &spec, "s\n\"{\"\"id\"\":1,\"\"n\"\":1}\"\n",
				   "s\n\"{\"\"id\"\":2,\"\"n\"\":2}\"\n"),
			    "row 1 (line 2), column s n: 1 > 2");
}

/* With enough rows for threads, and the changes known beforehand. */
static void every_changed_cell_is_counted_and_the_worst_named(void **state)
{
	enum { ROWS = 30000 };
	struct buffer standard = { 0 }, actual = { 0 };
	size_t changed = 0, worst = 0;
	uint64_t seed = 1;
	struct error err;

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
	const char *const a = buffer_finish(&standard, *state).ptr;
	const char *const b = buffer_finish(&actual, *state).ptr;

	for (int is_keyed = 0; is_keyed < 2; is_keyed++) {
		const struct compare_spec spec = { .absolute = { "0.25" },
						   .keys = words(*state, is_keyed ? "id" : "") };
		struct difference found;

		assert_succeeds(compare_as(&found, "csv", spec, a, b, *state, &err), &err);
		assert_int_equal(found.values.total, changed);
		assert_int_equal(found.values.len, MAX_LISTED_VALUES);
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
			tables(*state, &(struct compare_spec){ 0 }, standard, actual),
			arena_printf(*state, "row %zu (line %zu), column x: a > b", row, row + 1));
	}
}

static const char *random_fraction(uint64_t *seed, const char *whole, struct arena *arena)
{
	static const char *const ends[] = { "", "", "", "0", "e1", ".5" };

	return arena_printf(arena, "%s.%03u%s\n", whole, (unsigned)random_below(seed, 40),
			    ends[random_below(seed, ARRAY_LEN(ends))]);
}

/* To measure the tolerance used turns the quick ways off. */
static void the_quick_ways_give_the_verdicts_of_the_plain_one(void **state)
{
	static const char *const wholes[] = { "0", "-0", "-7", "12345678", "", "007", "v1", "1-" };
	static const char *const amounts[] = { "0.001", "0.01", "0.0105", "0.02" };
	uint64_t seed = 1;

	for (int round = 0; round < 48; round++) {
		const struct compare_spec spec = { .absolute = { amounts[round % 4] },
						   .formula = (enum tolerance_formula)(
							   round / 4 % (TOLERANCE_REMAINDER + 1)),
						   .format = "csv" };
		struct buffer sides[2] = { { 0 } };
		struct difference quick, plain;
		struct error err;

		for (int row = 0; row < 300; row++) {
			const char *const whole = wholes[random_below(&seed, ARRAY_LEN(wholes))];

			for (size_t i = 0; i < 2; i++)
				buffer_add_string(&sides[i],
						  row ? random_fraction(&seed, whole, *state) :
							"x\n");
		}
		struct comparison request = { &spec,
					      { "a", buffer_finish(&sides[0], *state) },
					      { "b", buffer_finish(&sides[1], *state) } };

		assert_succeeds(compare(&quick, comparer_new_in(*state), &request, *state, &err),
				&err);
		request.measure_tolerance = true;
		assert_succeeds(compare(&plain, comparer_new_in(*state), &request, *state, &err),
				&err);
		assert_int_equal(quick.values.total, plain.values.total);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_constant_is_capped_in_each_column),
		UNIT_TEST(the_constant_is_capped_in_each_list),
		UNIT_TEST(doubles_do_not_hide_a_change_in_a_large_integer),
		UNIT_TEST(metadata_may_be_left_out),
		UNIT_TEST(only_the_chosen_columns_and_rows_count),
		UNIT_TEST(a_tolerance_may_hold_only_under_some_keys),
		UNIT_TEST(paths_may_be_ignored),
		UNIT_TEST(paths_are_equal_from_an_anchor_on),
		UNIT_TEST(strings_may_hold_json),
		UNIT_TEST(the_quick_ways_give_the_verdicts_of_the_plain_one),
		UNIT_TEST(one_change_is_found_among_identical_rows),
		UNIT_TEST(every_changed_cell_is_counted_and_the_worst_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
