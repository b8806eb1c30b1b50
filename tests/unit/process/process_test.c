#include "process/environment.h"
#include "process/process.h"
#include "process/words.h"
#include "unit.h"

static struct error err;

static struct strings words_of(struct arena *arena, const char *text)
{
	struct strings words = { 0 };

	assert_succeeds(words_split(&words, text, NOWHERE, arena, &err), &err);
	return words;
}

static void words_are_split_without_a_shell(void **state)
{
	struct strings words = words_of(*state, " a\\ b '\\' \"\\\"\\n\" '' $x;*\t");

	assert_string_equal(strings_join(*state, &words, "|"), "a b|\\|\"\\n||$x;*");
	assert_int_equal(words_split(&words, "a 'b", AT_LINE("options", 2), *state, &err), -1);
	assert_string_equal(err.message, "options:2: unclosed quote or final backslash in: a 'b");
}

static void only_variables_that_are_set_expand(void **state)
{
	struct strings env = { 0 };

	environment_set(*state, &env, "A", "$B");
	environment_set(*state, &env, "B", "b");
	environment_set(*state, &env, "AB", "gone");
	environment_set(*state, &env, "AB", NULL);
	assert_string_equal(environment_expand(*state, &env, "$A ${B}1 $AB $$B ${B $1 $"),
			    "$B b1 $AB $B ${B $1 $");
}

static void endings_are_told_apart(void **state)
{
	static const struct {
		const char *command, *ending, *output;
	} cases[] = {
		{ "sh -c 'echo out; exit 3'", "exited with status 3", "out\n" },
		{ "sh -c 'kill -KILL $$'", "was killed by SIGKILL (Killed)", "" },
		{ "sh -c 'exit 139'", "exited with status 139 (a shell's way to report SIGSEGV)",
		  "" },
		{ "sh -c 'kill -USR1 $$; cat; pwd'", "exited with status 0", "/\n" },
		{ "no-such-program", "could not start: No such file or directory", "" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct command command = { words_of(*state, cases[i].command), .folder = "/",
						 .ignore_job_signals = true };
		struct buffer output = { 0 };
		struct outcome outcome;

		process_capture(&outcome, &command, &output, NULL, &err);
		assert_string_equal(outcome_text(*state, &outcome), cases[i].ending);
		assert_slice_is(buffer_finish(&output, *state), cases[i].output);
	}
}

static void a_program_is_sought_in_its_own_path(void **state)
{
	struct strings env = { 0 };
	const struct command command = { words_of(*state, "true"), &env };
	struct outcome outcome;

	environment_set(*state, &env, "PATH", "/nowhere");
	assert_int_equal(process_run(&outcome, &command, &err), -1);
	assert_string_equal(err.message, "cannot start 'true': No such file or directory");
}

static void a_timeout_ends_the_program(void **state)
{
	const struct command command = { words_of(*state, "sleep 60"), .timeout = 0.05 };
	struct outcome outcome;

	assert_succeeds(process_run(&outcome, &command, &err), &err);
	assert_int_equal(outcome.how, ENDED_BY_TIMEOUT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(words_are_split_without_a_shell),
		UNIT_TEST(only_variables_that_are_set_expand),
		UNIT_TEST(endings_are_told_apart),
		UNIT_TEST(a_program_is_sought_in_its_own_path),
		UNIT_TEST(a_timeout_ends_the_program),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
