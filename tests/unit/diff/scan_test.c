#include "unit.h"

#include "diff/scan.h"

/* Exactly `len` bytes, so that the sanitizer sees a step past either end. */
static char *random_text(struct arena *arena, uint64_t *seed, size_t len)
{
	char *text = arena_alloc(arena, len, 1);
	const size_t line_len = 1 + random_below(seed, 50);

	for (size_t i = 0; i < len; i++)
		text[i] = random_below(seed, line_len) ? 'a' : '\n';
	return text;
}

static size_t random_len(uint64_t *seed)
{
	return 1 + random_below(seed, (size_t)1 << random_below(seed, 17));
}

static size_t plain_count(struct slice text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.len; i++)
		count += text.ptr[i] == '\n';
	return count;
}

static void a_difference_is_found_from_either_end(void **state)
{
	for (uint64_t seed = 1, round = 0; round < 3000; round++, arena_reset(*state)) {
		const size_t len = random_len(&seed), at = random_below(&seed, len);
		const struct slice a = { random_text(*state, &seed, len), len };
		char *copy = arena_string(*state, a);
		const struct slice b = { copy, len };
		size_t lines;

		assert_int_equal(common_prefix(a, (struct slice){ copy, at }), at);
		assert_int_equal(common_suffix(slice_skip(a, at), b), len - at);
		copy[at] = (char)(copy[at] ^ 1 << round % 8);
		assert_int_equal(common_prefix(a, b), at);
		assert_int_equal(common_suffix(a, b), len - at - 1);
		const size_t bytes = common_first_lines(a, b, &lines);

		assert_int_equal(lines, plain_count((struct slice){ copy, at }));
		assert_int_equal(bytes, first_lines(a, lines).len);
	}
}

static void lines_are_counted_and_cut_as_one_by_one(void **state)
{
	for (uint64_t seed = 2, round = 0; round < 3000; round++, arena_reset(*state)) {
		const size_t len = random_len(&seed);
		const struct slice text = { random_text(*state, &seed, len), len };
		const size_t lines = plain_count(text) + (text.ptr[len - 1] != '\n');
		const size_t head = random_below(&seed, lines + 1);
		struct slice rest = text, line;

		for (size_t i = 0; i < head; i++)
			slice_next_line(&rest, &line);
		assert_int_equal(count_newlines(text), plain_count(text));
		assert_int_equal(count_lines(text), lines);
		assert_int_equal(first_lines(text, head).len, len - rest.len);
		assert_int_equal(last_lines(text, lines - head).len, rest.len);
		assert_int_equal(first_lines(text, lines + 1).len, len);
		assert_int_equal(last_lines(text, lines + 1).len, len);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_difference_is_found_from_either_end),
		UNIT_TEST(lines_are_counted_and_cut_as_one_by_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
