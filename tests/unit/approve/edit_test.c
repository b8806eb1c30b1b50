#include "editing.h"

struct example {
	const char *what;
	const char *rules, *unordered, *absolute;
	enum filtered_sides filtered;
	bool store_filtered;
	const char *standard, *actual;
	const char *choice; /* 'y' or 'n' for each change; NULL for all */
	const char *expected; /* the new standard, or the message */
	int effect; /* 0 stands for APPROVAL_EDITED */
};

static const struct example examples[] = {
	{ "hidden lines and noise stay", .rules = "^pid", .absolute = "0.1",
	  .standard = "pid 1\nx 1.00\ny 2\npid 2\n", .actual = "pid 7\nx 1.01\ny 3\npid 8\n",
	  .expected = "pid 1\nx 1.00\ny 3\npid 2\n" },
	{ "hidden lines keep their places inside a hunk", .rules = "^t",
	  .standard = "t1\na\nt2\nb\n", .actual = "t8\nA\nt9\nB\n", .expected = "t1\nA\nt2\nB\n" },
	{ "new hidden lines are not added", .rules = "^t", .standard = "a\n",
	  .actual = "t1\na\nt2\nb\n", .expected = "a\nb\n" },
	{ "a rewritten line is stored raw, and only if it changed", .rules = "^at{WORD 2}",
	  .standard = "at 1 a\nat 2 b\n", .actual = "at 8 a\nat 9 c\n",
	  .expected = "at 1 a\nat 9 c\n" },
	{ "a line that shows as two goes whole", .rules = ";+{REPLACE \\n}\n^t",
	  .standard = "t1\na;b\nc\n", .actual = "t2\na;B\nc\n", .expected = "t1\na;B\nc\n" },
	{ "a range keeps its content when its start changes", .rules = "^begin{->}^end",
	  .standard = "begin 1\nx\nend\n", .actual = "begin 2\ny\nz\nend\n",
	  .expected = "begin 2\nx\nend\n" },
	{ "a range that is gone takes its content along", .rules = "^begin{->}^end\n^t",
	  .standard = "t1\na\nk\nbegin\nx\nend\nk\n", .actual = "t2\nA\nk\nk\n",
	  .expected = "t1\nA\nk\nk\n" },
	{ "a numbered line moves", .rules = "{LINE 3}\n^t", .standard = "a\nb\nnoise\nc\nt1\n",
	  .actual = "new\na\nother\nb\nc\nt2\n", .expected = "new\na\nother\nb\nc\nt1\n" },
	{ "an unordered line is swapped where it stands", .unordered = "^job",
	  .standard = "job c\nx\njob a\njob b\n", .actual = "job b\njob z\nx\njob c\n",
	  .expected = "job c\nx\njob z\njob b\n" },
	{ "unordered lines keep their noise", .unordered = "^job", .absolute = "0.1",
	  .standard = "job 2.00\njob 1.00\nend\n", .actual = "job 1.01\njob 1.99\njob 5\nend\n",
	  .expected = "job 2.00\njob 1.00\njob 5\nend\n" },
	{ "a new group has no stored header", .unordered = "^job", .standard = "a\nb\n",
	  .actual = "a\njob 1\nb\n", .expected = "a\njob 1\nb\n" },
	{ "CRLF is kept under rules", .rules = "^t", .standard = "a\r\nt1\r\nb\r\n",
	  .actual = "A\nt2\nb\nc\n", .expected = "A\r\nt1\r\nb\r\nc\r\n" },
	{ "CRLF is kept under a tolerance", .absolute = "0.1", .standard = "1.0\r\n2\r\n",
	  .actual = "1.01\n3\n", .expected = "1.0\r\n3\r\n" },
	{ "line ends count without either", .standard = "a\r\nb\r\n", .actual = "a\nb",
	  .expected = "a\nb" },
	{ "an unended hidden line is ended", .rules = "^t", .standard = "a\nt1",
	  .actual = "a\nt2\nb\n", .expected = "a\nt1\nb\n" },
	{ "one change of two", .rules = "^t", .standard = "a\nk\nt1\nb\n",
	  .actual = "A\nk\nt2\nB\n", .choice = "ny", .expected = "a\nk\nt1\nB\n" },
	{ "filtered input into a raw standard", .rules = "^t", .unordered = "^job",
	  .filtered = FILTER_STANDARD, .standard = "job b\nt1\njob a\nx\n",
	  .actual = "y\n-- Unordered text as found by filter '^job' --\njob a\njob c\n\n",
	  .expected = "job c\nt1\njob a\ny\n" },
	{ "a standard that is stored filtered", .rules = "pid \\d+{REPLACE PID}",
	  .store_filtered = true, .standard = "PID a\n", .actual = "pid 7 b\n",
	  .expected = "PID b\n" },
	{ "a new standard that is stored filtered but unsorted", .rules = "^t", .unordered = "^job",
	  .store_filtered = true, .actual = "job b\nt1\njob a\n", .expected = "job b\njob a\n",
	  .effect = APPROVAL_CREATED },
	{ "a filtered standard that could never pass", .rules = "{LINE 1}", .store_filtered = true,
	  .actual = "a\nb\n", .effect = -1,
	  .expected = "standard: not approved: the filtered output would not pass as the standard, "
		      "since the rules would change it again" },
	{ "no splice will do", .rules = "^x{MATCH 2}{WORD 2}", .standard = "k\nx 1\nl\nx 2\n",
	  .actual = "x 0\nk\nx 5\nl\nx\n", .expected = "x 0\nk\nx 5\nl\nx\n",
	  .effect = APPROVAL_FELL_BACK },
	{ "half of a range", .rules = "^begin{->}^end", .standard = "a\nk\nb\n",
	  .actual = "begin\nk\nb\n", .expected = "begin\nk\nb\n" },
	{ "a part that would hide the rest", .rules = "^begin{->}^end", .standard = "a\nk\nend\n",
	  .actual = "begin\nk\nb\n", .choice = "yn", .effect = -1,
	  .expected =
		  "standard: not approved: under its rules no edit makes just the chosen changes; "
		  "approve all of this file's changes together" },
};

static void check_example(const struct example *example, struct arena *arena)
{
	const struct compare_spec spec = {
		.filter = { rules_of(example->rules, arena), rules_of(example->unordered, arena) },
		.absolute.text = example->absolute,
	};
	struct comparer *comparer = comparer_new_in(arena);
	struct review review = review_of(
		&spec, example->standard ? slice_of(example->standard) : (struct slice){ 0 },
		slice_of(example->actual), example->filtered, comparer, arena);
	bool *approved = ARENA_ARRAY(arena, bool, review.changes.len);
	struct slice edited;
	struct error err;

	for (size_t i = 0; i < review.changes.len; i++)
		approved[i] = !example->choice || example->choice[i] == 'y';
	review.store_filtered = example->store_filtered;
	const int effect = edit_standard(&edited, &review, approved, false, comparer, arena, &err);

	if (effect < 0)
		edited = slice_of(err.message);
	if (effect != (example->effect ? example->effect : APPROVAL_EDITED) ||
	    !slice_is(edited, example->expected))
		fail_msg("%s: effect %d, \"%.*s\"", example->what, effect, SLICE_ARG(edited));
}

static void edits_are_as_small_as_they_can_be(void **state)
{
	for (size_t i = 0; i < ARRAY_LEN(examples); i++)
		check_example(&examples[i], *state);
}

static struct change only_change(const char *standard, const char *actual, struct arena *arena)
{
	static const struct compare_spec spec = { .absolute.text = "0.1" };
	const struct review review = review_of(&spec, slice_of(standard), slice_of(actual),
					       FILTER_BOTH, comparer_new_in(arena), arena);

	assert_int_equal(review.changes.len, 1);
	return review.changes.items[0];
}

static void a_change_is_named_by_its_lines_alone(void **state)
{
	const struct change change = only_change("x 1 10.0\n", "x 1.5 12.0\n", *state);
	const struct change elsewhere = only_change("k\nx 1 10.0\n", "k\nx 1.5 12.0\n", *state);
	const struct change cousin = only_change("x -7  3\n", "x 2 3\n", *state);

	assert_true(change.id == elsewhere.id);
	assert_true(change.id != cousin.id);
	assert_true(only_change("a\n", "", *state).id != only_change("", "a\n", *state).id);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(edits_are_as_small_as_they_can_be),
		UNIT_TEST(a_change_is_named_by_its_lines_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
