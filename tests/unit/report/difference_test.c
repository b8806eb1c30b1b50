#include "unit.h"

#include "base/write.h"
#include "compare/compare.h"
#include "report/difference/write.h"

static struct difference compared(struct arena *arena, const char *standard, const char *actual,
				  const char *tolerance)
{
	struct comparer *comparer = comparer_new_in(arena);
	struct compare_spec *spec = ARENA_NEW(arena, struct compare_spec);
	const struct comparison request = { .spec = spec,
					    .standard = { "standard", slice_of(standard) },
					    .actual = { "actual", slice_of(actual) } };
	struct difference difference;
	struct error err;

	spec->absolute.text = tolerance;
	assert_succeeds(compare(&difference, comparer, &request, arena, &err), &err);
	return difference;
}

static struct slice brief(struct arena *arena, struct difference difference, size_t lines,
			  size_t width)
{
	struct memory_stream stream;

	difference_write_brief(memory_stream_open(&stream), &difference, lines, width);
	return memory_stream_finish(&stream, arena);
}

static void a_brief_diff_says_how_much_it_left_out(void **state)
{
	const struct difference difference = compared(*state, "a\nb\nc\n", "x\ny\033\nc\n", NULL);

	assert_slice_is(brief(*state, difference, 0, 0),
			"@@ -1,3 +1,3 @@\n-a\n-b\n+x\n+y\\x1b\n c\n");
	assert_slice_is(brief(*state, difference, 3, 0), "@@ -1,2 +1,2 @@\n-a\n-b\n+x\n+y\\x1b\n");
	assert_slice_is(
		brief(*state, compared(*state, "a\n", "b\nb\nb\nb\nb\nb\nb\n", NULL), 3, 0),
		"@@ -1 +1,4 @@\n-a\n+b\n+b\n+b\n+b\n@@ -1,0 +7 @@\n+b\n[2 more changed lines not shown]\n");
}

static void a_long_line_is_cut_around_its_change_and_between_characters(void **state)
{
	assert_slice_is(brief(*state,
			      compared(*state, "éééééééééé old éééééééééé\n",
				       "éééééééééé new éééééééééé\n", NULL),
			      0, 12),
			"@@ -1 +1 @@\n-...ééé old é...\n+...ééé new é...\n");
}

static void a_cut_shows_the_offending_number_and_not_the_first_that_differs(void **state)
{
	const struct slice text = brief(*state,
					compared(*state, "1.00 1.00 1.00 1.00 1.00 1.00\n",
						 "1.01 1.01 1.01 1.01 1.01 7.00\n", "0.1"),
					0, 20);

	assert_true(slice_ends_with(text, "\n-...1.00 1.00 1.00\n+...1.01 1.01 7.00\n"));
}

static void values_take_one_line_each(void **state)
{
	struct discrepancy values[] = {
		{ "row 1, column e", "1.0", "1.5", true, 0.5, 0.125 },
		{ "name", "two\nlines", "" },
		{ "a.b", "1", NULL },
		{ "a.c", NULL, "2" },
	};
	struct difference table = {
		.shape = SHAPE_TABLE,
		.values = { .items = values, .len = 4, .total = 9, .worst = values[0] },
	};

	strings_add(*state, &table.notes, "a note");
	assert_slice_is(brief(*state, table, 0, 0),
			"a note\n"
			"row 1, column e: standard 1.0, actual 1.5 (error 0.5, limit 0.125)\n"
			"name: standard two\\nlines, actual \"\"\n"
			"a.b: only in the standard: 1\n"
			"a.c: only in the actual: 2\n"
			"and 5 more, 9 in all; the furthest past its limit is at "
			"row 1, column e: standard 1.0, actual 1.5 (error 0.5, limit 0.125)\n");
}

static void the_context_of_one_hunk_stops_at_its_neighbours(void **state)
{
	const struct difference difference =
		compared(*state, "a\n1\nb\n2\n3\nc\n", "x\nx\n1\n2\n3\nz\n", NULL);
	struct memory_stream stream;

	difference_write_hunk(memory_stream_open(&stream), difference.text, 1,
			      &(struct summary){ 0 },
			      &(struct difference_style){ .context = DEFAULT_CONTEXT });
	assert_slice_is(memory_stream_finish(&stream, *state), "@@ -2,4 +3,3 @@\n 1\n-b\n 2\n 3\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_brief_diff_says_how_much_it_left_out),
		UNIT_TEST(a_long_line_is_cut_around_its_change_and_between_characters),
		UNIT_TEST(a_cut_shows_the_offending_number_and_not_the_first_that_differs),
		UNIT_TEST(values_take_one_line_each),
		UNIT_TEST(the_context_of_one_hunk_stops_at_its_neighbours),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
