#include "format/texttest/flags.h"

#include "unit.h"

/* What is left of the command line, or the error. */
static const char *take(struct texttest_flags *flags, const char *line, struct arena *arena)
{
	struct strings words = strings_split(arena, line, " ");
	char **argv = ARENA_ARRAY(arena, char *, words.len + 1);
	int argc = (int)words.len;
	struct error err;

	for (size_t i = 0; i < words.len; i++)
		argv[i] = arena_strdup(arena, words.items[i]);
	if (texttest_flags_take(flags, &argc, argv, arena, &err) < 0)
		return arena_strdup(arena, err.message);
	words.len = 0;
	for (int i = 0; i < argc; i++)
		strings_add(arena, &words, argv[i]);
	return strings_join(arena, &words, " ");
}

static void our_options_stay_and_bad_flags_are_named(void **state)
{
	static const char *const cases[][2] = {
		{ "ttrun here -t a b --jobs 2 -con -zen", "ttrun here --jobs 2" },
		{ "ttrun -j4 -k -t -h --help", "ttrun -j4 -k -t -h --help" },
		{ "ttrun -help --json - -n here", "ttrun --help --json - here" },
		{ "ttrun --add t --run ls -t -g", "ttrun --add t --run ls -t -g" },
		{ "ttrun -- -t", "ttrun -- -t" },
		{ "ttrun -vanila", "unknown flag '-vanila'; did you mean '-vanilla'?" },
		{ "ttrun -t", "-t needs a value" },
		{ "ttrun --gx", "--gx is not supported: it is for TextTest's graphical interface" },
		{ "ttrun -c a,b", "-c with several checkouts is not supported" },
		{ "ttrun -keeptmp here", "-keeptmp takes 0 or 1, not 'here'; PATHs come first" },
		{ "ttrun -o suite/test", "-o takes a version, not 'suite/test'; PATHs come first" },
	};
	struct texttest_flags flags;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(take(&flags, cases[i][0], *state), cases[i][1]);
}

static void a_value_runs_to_the_next_option_and_the_last_wins(void **state)
{
	struct texttest_flags flags;

	take(&flags, "ttrun -ts x --ts two words -b -keeptmp 0", *state);
	assert_string_equal(flags.paths, "two words");
	assert_string_equal(flags.keep_sandboxes, "0");
	assert_string_equal(texttest_session(&flags), "default");
	assert_null(flags.names);
	assert_true(flags.selects_tests);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(our_options_stay_and_bad_flags_are_named),
		UNIT_TEST(a_value_runs_to_the_next_option_and_the_last_wins),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
