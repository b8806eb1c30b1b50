#include "format/texttest/arguments.h"

#include "base/escape.h"
#include "unit.h"

static const char *merged(struct arena *arena, const char *general, const char *specific)
{
	struct strings words = { 0 };
	struct error err;

	assert_succeeds(arguments_merge(&words, general, NOWHERE, arena, &err), &err);
	assert_succeeds(arguments_merge(&words, specific, NOWHERE, arena, &err), &err);
	return strings_join(arena, &words, "|");
}

static void later_files_add_override_and_clear(void **state)
{
	static const struct {
		const char *general, *specific, *expected;
	} cases[] = {
		{ "", "in -a 1 -a 2", "in|-a|1|-a|2" },
		{ "-a 1 in", "-b 2 out", "-a|1|-b|2|in|out" },
		{ "in", "-b 2", "-b|2|in" },
		{ "-a 1 in", "out -b", "-a|1|in|out|-b" },
		{ "-a 1 -q", "-a 2", "-a|2|-q" },
		{ "-a 1 -q", "-a", "-a|-q" },
		{ "-q -a 1", "-q 2", "-q|2|-a|1" },
		{ "-s a,b", "-s b,c", "-s|a,b,c" },
		{ "-s a", "-s b,c", "-s|a,b,c" },
		{ "-a 1", "-a 2 -a 3", "-a|3" },
		{ "-a 1", "-a -1", "-a|-1" },
		{ "-a 1", "-a ''", "-a|" },
		{ "-a 1 in", "x {CLEAR}", "x" },
		{ "-a 1 -b 2", "{CLEAR -a 1}", "-b|2" },
		{ "-a 1 -a 2", "{CLEAR -a 2}", "-a|1|-a|2" },
		{ "-s a,b,c", "{CLEAR -s c,a}", "-s|b" },
		{ "-a -b -c", "{CLEAR -a} {CLEAR -c}", "-b" },
		{ "-a", "{CLEAR -z} {CLEAR }", "-a" },
		{ "-a", "{CLEARLY} {CLEAR", "-a|{CLEARLY}|{CLEAR" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(merged(*state, cases[i].general, cases[i].specific),
				    cases[i].expected);
}

static void an_unclosed_quote_names_the_file(void **state)
{
	struct strings words = { 0 };
	struct error err;

	assert_int_equal(arguments_merge(&words, "it's", IN_FILE("options.app"), *state, &err), -1);
	assert_true(slice_starts_with(slice_of(err.message), "options.app: "));
}

static struct strings random_words(uint64_t *seed, struct arena *arena)
{
	static const char *const pool[] = { "-a", "-b", "--c", "1", "x,y", "y", "", "p q" };
	struct strings words = { 0 };

	for (size_t count = random_below(seed, 7); count > 0; count--)
		strings_add(arena, &words, pool[random_below(seed, ARRAY_LEN(pool))]);
	return words;
}

static void no_flag_is_lost_and_clearing_forgets_all(void **state)
{
	struct arena *arena = *state;
	uint64_t seed = 1;

	for (int round = 0; round < 3000; round++) {
		const struct strings old = random_words(&seed, arena),
				     new = random_words(&seed, arena);
		const char *general = shell_command(arena, &old),
			   *specific = shell_command(arena, &new);
		const struct strings result =
			strings_split(arena, merged(arena, general, specific), "|");

		for (size_t i = 0; i < old.len + new.len; i++) {
			const char *word = i < old.len ? old.items[i] : new.items[i - old.len];

			assert_true(word[0] != '-' || strings_contain(&result, word));
		}
		assert_string_equal(
			merged(arena, general, arena_printf(arena, "%s {CLEAR}", specific)),
			strings_join(arena, &new, "|"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(later_files_add_override_and_clear),
		UNIT_TEST(an_unclosed_quote_names_the_file),
		UNIT_TEST(no_flag_is_lost_and_clearing_forgets_all),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
