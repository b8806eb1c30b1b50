#include "regex/ecmascript.h"
#include "unit.h"

static void patterns_mean_what_they_do_in_cpp(void **state)
{
	static const struct {
		const char *pattern, *text;
		int matches;
	} cases[] = {
		{ "a|ab", "ab", 1 },
		{ "b", "ab", 0 },
		{ "a$", "a\n", 0 },
		{ "a$\\n", "a\n", 0 },
		{ "a\\n^b", "a\nb", 0 },
		{ "a.b", "a\rb", 0 },
		{ "a[^]b", "a\nb", 1 },
		{ "a[]b", "a]b", 0 },
		{ "..", "\u00e9", 1 },
		{ "\\w+", "\u00e9", 0 },
		{ "[[:alpha:]_-]+\\b", "a-_b", 1 },
		{ "[a\\]^[]+", "]^[a", 1 },
		{ "[^\\d\\s]{2,3}?", "abc", 1 },
		{ "(a|b)\\1", "bb", 1 },
		{ "(?=a)(?!ab)(?:a|c)+", "ac", 1 },
		{ "\\x41\\u0042\\cJ\\v", "AB\n\v", 1 },
		{ "\\v", "\n", 0 },
		{ "\\A\\z\\Q\\h", "AzQh", 1 },
		{ "\\\"\\.\\/", "\"./", 1 },
		{ "a]}", "a]}", 1 },
		{ "", "", 1 },
	};
	const struct regex *regex;
	struct error err;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_succeeds(ecmascript_compile(&regex, cases[i].pattern, NOWHERE, *state, &err),
				&err);
		if (regex_test(regex, slice_of(cases[i].text), &err) != cases[i].matches)
			fail_msg("wrong about \"%s\"", cases[i].pattern);
	}
}

static void what_only_pcre2_knows_is_refused(void **state)
{
	static const struct {
		const char *pattern, *cause;
	} cases[] = {
		{ "(?i)a", "a group starts with (, (?:, (?= or (?!" },
		{ "(*ACCEPT)", "a group starts with (, (?:, (?= or (?!" },
		{ "a*+", "a repeat is repeated" },
		{ "a)|(b", "a ) closes no group" },
		{ "(a", "a ( is not closed" },
		{ "[a", "a [ is not closed" },
		{ "a\\", "it ends in a backslash" },
		{ "a{,2}", "a { starts no count; write \\{ for the character" },
		{ "\\x4", "\\x needs two hexadecimal digits, and \\u four" },
	};
	const struct regex *regex;
	struct error err;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_int_equal(ecmascript_compile(&regex, cases[i].pattern, AT_LINE("a.check", 2),
						    *state, &err),
				 -1);
		assert_string_equal(err.message,
				    arena_printf(*state,
						 "a.check:2: bad regular expression '%s': %s",
						 cases[i].pattern, cases[i].cause));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(patterns_mean_what_they_do_in_cpp),
		UNIT_TEST(what_only_pcre2_knows_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
