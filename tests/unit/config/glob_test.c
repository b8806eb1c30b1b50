#include "config/glob.h"

#include <fnmatch.h>

#include "unit.h"

static void globs_are_pythons(void **state)
{
	static const struct {
		const char *pattern, *text;
		bool matches;
	} cases[] = {
		{ "", "", true },
		{ "*", "", true },
		{ "?", "", false },
		{ "std*", "stdout", true },
		{ "std", "stdout", false },
		{ "Std*", "stdout", false },
		{ "*", ".a/b", true },
		{ "[a-c]x", "bx", true },
		{ "[!a-c]x", "bx", false },
		{ "[^a]", "^", true },
		{ "[^a]", "b", false },
		{ "a\\*", "a\\b", true },
		{ "a[b", "a[b", true },
		{ "[]]", "]", true },
		{ "[!]", "[!]", true },
		{ "[a-]", "-", true },
		{ "[[:digit:]]", "1", false },
		{ "[[:digit:]]", "d]", true },
		{ "?", "\u00e9", true },
		{ "[\u00e0-\u00ff]", "\u00e9", true },
		{ "?", "\xff", true },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		if (glob_matches(cases[i].pattern, cases[i].text) != cases[i].matches)
			fail_msg("'%s' on '%s'", cases[i].pattern, cases[i].text);
}

static const char *random_text(struct arena *arena, uint64_t *seed, const char *const *parts,
			       size_t count)
{
	const char *text = "";

	for (size_t left = random_below(seed, 7); left > 0; left--)
		text = arena_printf(arena, "%s%s", text, parts[random_below(seed, count)]);
	return text;
}

static void common_syntax_agrees_with_fnmatch(void **state)
{
	static const char *const parts[] = {
		"a", "b", "c", "*", "*", "?", "[ab]", "[!a]", "[b-c]"
	};
	uint64_t seed = 1;

	for (int round = 0; round < 20000; round++) {
		const char *pattern = random_text(*state, &seed, parts, ARRAY_LEN(parts));
		const char *text = random_text(*state, &seed, parts, 3);

		if (glob_matches(pattern, text) != (fnmatch(pattern, text, 0) == 0))
			fail_msg("'%s' on '%s'", pattern, text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(globs_are_pythons),
		UNIT_TEST(common_syntax_agrees_with_fnmatch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
