/* The precheck and the linear and bounded searches, against the same pattern in a form that gets
 * none. */
#include "unit.h"

#include "base/buffer.h"
#include "regex/regex.h"

static const char *random_pattern(uint64_t *seed, struct arena *arena)
{
	static const char *const pieces[] = {
		".*",	     ".*",	".*?",	  ".+",	     "(.*)", ".*+",	 "ab",
		"b",	     "c",	"(a|bc)", "\\d+",    "\\s*", "\\s",	 "$",
		"\\Z",	     "\\b",	"(?!a)",  "(?<=b)",  "k",    "\xc3\xa9", "\\w{6}",
		"[a-k]{7,}", "[^b]{6}", "z?",	  "(?s:.*)", "\\n",
	};
	struct buffer pattern = { 0 };

	buffer_add_string(&pattern, random_below(seed, 3) ? "" : "^");
	for (size_t left = 1 + random_below(seed, 5); left > 0; left--)
		buffer_add_string(&pattern, PICK(seed, pieces));
	return buffer_finish(&pattern, arena).ptr;
}

static struct slice random_line(uint64_t *seed, struct arena *arena)
{
	static const char *const pieces[] = { "a",	  "b",	 "ab",	     "c",    "1",
					      " ",	  "K",	 "\xc3\xa9", "\xe9", "\xe2\x84\xaa",
					      "\xc2\xa0", "cccc" };
	struct buffer text = { 0 };
	const size_t count = random_below(seed, 9), padded = random_below(seed, 12);

	for (size_t i = 0; i < count; i++) {
		buffer_add_string(&text, PICK(seed, pieces));
		if (i == padded)
			buffer_printf(&text, "%0*d", random_below(seed, 8) ? 260 : 2100, 0);
	}
	buffer_add_string(&text, random_below(seed, 2) ? "\n" : "");
	return buffer_finish(&text, arena);
}

static bool add_to_digest(void *digest, const struct slice *groups)
{
	*(size_t *)digest = (*(size_t *)digest * 31 + (size_t)groups->ptr) * 31 + groups->len;
	return true;
}

static void shortcuts_change_no_result(void **state)
{
	static const char *const flags[] = { "", "", "(?i)", "(?a)", "(?s)", "(?m)" };
	uint64_t seed = 1;

	for (int round = 0; round < 1500; round++) {
		const char *flag = PICK(&seed, flags), *body = random_pattern(&seed, *state);
		const struct regex *quick, *plain;
		struct error err;

		assert_succeeds(regex_compile(&quick, arena_printf(*state, "%s%s", flag, body),
					      NOWHERE, *state, &err),
				&err);
		assert_succeeds(regex_compile(&plain, arena_printf(*state, "%s%s|(?!)", flag, body),
					      NOWHERE, *state, &err),
				&err);
		for (int i = 0; i < 20; i++) {
			const struct slice line = random_line(&seed, *state);
			size_t plain_matches = 0, quick_matches = 0;
			const int expected =
				regex_each(plain, line, add_to_digest, &plain_matches, &err);

			if (expected >= 0 && (regex_test(quick, line, &err) != expected ||
					      regex_each(quick, line, add_to_digest, &quick_matches,
							 &err) != expected ||
					      quick_matches != plain_matches))
				fail_msg("wrong about %s%s on \"%s\"", flag, body, line.ptr);
		}
		arena_reset(*state);
	}
}

/* Were the rest of the line searched after each "took", this would take minutes. */
static void parts_between_gaps_are_sought_once(void **state)
{
	static const char *const patterns[] = { ".*took.*ms\\.", "took.*ms\\.",
						"(.*)took \\d+(.*)ms\\." };
	struct buffer text = { 0 };
	struct error err;

	buffer_add_string(&text, "5 ms. ");
	while (text.len < 4000000)
		buffer_add_string(&text, "took 5 ms, ");
	const struct slice line = buffer_finish(&text, *state);

	for (size_t i = 0; i < ARRAY_LEN(patterns); i++) {
		const struct regex *regex;

		assert_succeeds(regex_compile(&regex, patterns[i], NOWHERE, *state, &err), &err);
		assert_int_equal(regex_test(regex, line, &err), 0);
	}
}

static void a_match_is_not_sought_beyond_its_last_part(void **state)
{
	static const struct {
		const char *pattern, *match;
	} cases[] = {
		{ ".*took.*ms\\.", "it took 5 ms." },
		{ "took.*?ms\\.", "took 5 ms." },
		{ "(.*)took (.*)s\\.\\s*", "it took 5 ms. " },
	};
	struct buffer text = { 0 };
	struct error err;

	buffer_add_string(&text, "it took 5 ms. ");
	while (text.len < 4000000)
		buffer_add_string(&text, "took 5 ms, ");
	const struct slice line = buffer_finish(&text, *state);

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct slice match = { strstr(line.ptr, cases[i].match),
					     strlen(cases[i].match) };
		const struct regex *regex;
		size_t expected = 0, found = 0;

		add_to_digest(&expected, &match);
		assert_succeeds(regex_compile(&regex, cases[i].pattern, NOWHERE, *state, &err),
				&err);
		assert_int_equal(regex_each(regex, line, add_to_digest, &found, &err), 1);
		assert_int_equal(found, expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(shortcuts_change_no_result),
		UNIT_TEST(parts_between_gaps_are_sought_once),
		UNIT_TEST(a_match_is_not_sought_beyond_its_last_part),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
