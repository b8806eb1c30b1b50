#include "unit.h"

#include "base/buffer.h"
#include "diff/diff.h"
#include "diff/scan.h"
#include "diff/sparse.h"
#include "diff/tokens.h"

#include <stdlib.h>

struct numbers {
	VEC_OF(uint32_t);
};

/* Two sequences whose items are equal if they differ by at most `slack`. */
struct pair {
	struct numbers a, b;
	uint32_t slack;
};

static bool within_slack(void *context, size_t x, size_t y)
{
	const struct pair *pair = context;
	const uint32_t a = pair->a.items[x], b = pair->b.items[y];

	return MAX(a, b) - MIN(a, b) <= pair->slack;
}

static struct numbers random_numbers(struct arena *arena, uint64_t *seed, size_t len, size_t kinds)
{
	struct numbers numbers = { 0 };

	VEC_RESERVE(arena, &numbers, len + 1);
	while (numbers.len < len)
		numbers.items[numbers.len++] = (uint32_t)random_below(seed, kinds);
	return numbers;
}

/* `from` with about `edits` items dropped, replaced or added. */
static struct numbers edited(struct arena *arena, uint64_t *seed, struct numbers from, size_t edits,
			     size_t kinds)
{
	struct numbers numbers = random_numbers(arena, seed, 0, kinds);

	for (size_t i = 0; i < from.len; i++) {
		const size_t choice =
			random_below(seed, from.len) < edits ? random_below(seed, 3) : 3;

		if (choice >= 2)
			VEC_PUSH(arena, &numbers, from.items[i]);
		if (choice == 1 || choice == 2)
			VEC_PUSH(arena, &numbers, (uint32_t)random_below(seed, kinds));
	}
	return numbers;
}

static struct pair random_pair(struct arena *arena, uint64_t *seed, size_t longest, size_t kinds)
{
	struct pair pair = { .a = random_numbers(arena, seed, random_below(seed, longest), kinds) };

	pair.b = random_below(seed, 2) ?
			 random_numbers(arena, seed, random_below(seed, longest), kinds) :
			 edited(arena, seed, pair.a, random_below(seed, longest / 4), kinds);
	return pair;
}

/* The fewest changes there can be, by dynamic programming. */
static size_t fewest_changes(struct arena *arena, struct pair *pair)
{
	size_t *row = ARENA_ARRAY(arena, size_t, pair->b.len + 1);

	for (size_t x = 0; x < pair->a.len; x++) {
		for (size_t y = 0, diagonal = 0; y < pair->b.len; y++) {
			const size_t above = row[y + 1];

			row[y + 1] = within_slack(pair, x, y) ? diagonal + 1 : MAX(above, row[y]);
			diagonal = above;
		}
	}
	return pair->a.len + pair->b.len - 2 * row[pair->b.len];
}

/* Check that `edits` is a right diff, and return how many items it changes. */
static size_t checked_edits(struct pair *pair, struct edits edits)
{
	size_t x = 0, y = 0, changes = 0;

	for (size_t i = 0; i <= edits.len; i++) {
		const struct edit edit =
			i < edits.len ? edits.items[i] :
					(struct edit){ { pair->a.len, 0 }, { pair->b.len, 0 } };

		assert_true(i == 0 || i == edits.len || edit.standard.first > x);
		assert_true(i == edits.len || edit.standard.count + edit.actual.count > 0);
		for (; x < edit.standard.first; x++, y++)
			assert_true(y < pair->b.len && within_slack(pair, x, y));
		assert_int_equal(x, edit.standard.first);
		assert_int_equal(y, edit.actual.first);
		x += edit.standard.count;
		y += edit.actual.count;
		changes += edit.standard.count + edit.actual.count;
	}
	return changes;
}

static struct slice text_of(struct arena *arena, struct numbers numbers, int width)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < numbers.len; i++)
		buffer_printf(&text, "%*.0u\n", width, numbers.items[i]);
	return buffer_finish(&text, arena);
}

static void check_range(struct slice text, struct line_range *last, struct line_range range)
{
	assert_in_range(range.start, last->end, range.end);
	assert_true(range.end <= text.len);
	assert_int_equal(
		first_lines(slice_skip(text, last->end), range.first - last->first - last->count)
			.len,
		range.start - last->end);
	assert_int_equal(first_lines(slice_skip(text, range.start), range.count).len,
			 range.end - range.start);
	assert_int_equal(count_lines(line_range_text(text, range)), range.count);
	*last = range;
}

/* Check that `hunks` is a right diff, and return how many lines it changes. */
static size_t checked_hunks(struct slice a, struct slice b, struct hunks hunks)
{
	struct hunk last = { 0 };
	size_t changes = 0;

	for (size_t i = 0; i < hunks.len; i++) {
		const struct hunk hunk = hunks.items[i];

		assert_true(i == 0 || hunk.standard.start > last.standard.end);
		assert_true(hunk.standard.count + hunk.actual.count > 0);
		assert_true(slice_equal(
			slice_between(a.ptr + last.standard.end, a.ptr + hunk.standard.start),
			slice_between(b.ptr + last.actual.end, b.ptr + hunk.actual.start)));
		check_range(a, &last.standard, hunk.standard);
		check_range(b, &last.actual, hunk.actual);
		changes += hunk.standard.count + hunk.actual.count;
	}
	assert_true(slice_equal(slice_skip(a, last.standard.end), slice_skip(b, last.actual.end)));
	return changes;
}

static size_t changed_lines(struct arena *arena, struct pair *pair, int width)
{
	const struct slice a = text_of(arena, pair->a, width), b = text_of(arena, pair->b, width);

	return checked_hunks(a, b, diff_texts(a, b, arena));
}

static void sequences_get_a_shortest_diff_even_if_equality_is_not_transitive(void **state)
{
	for (uint64_t seed = 1, round = 0; round < 5000; round++, arena_reset(*state)) {
		struct pair pair = random_pair(*state, &seed, 40, 2 + round % 12);
		const struct sequences sequences = { .standard_len = pair.a.len,
						     .actual_len = pair.b.len,
						     .equal = within_slack,
						     .context = &pair };
		struct edits edits = { 0 };

		pair.slack = round % 2;
		diff_sequences(&edits, &sequences, *state);
		assert_int_equal(checked_edits(&pair, edits), fewest_changes(*state, &pair));
	}
}

static void small_texts_get_a_shortest_diff(void **state)
{
	for (uint64_t seed = 2, round = 0; round < 5000; round++, arena_reset(*state)) {
		struct pair pair =
			random_pair(*state, &seed, round % 500 ? 40 : 2000, 1 + round % 31);

		assert_int_equal(changed_lines(*state, &pair, 0), fewest_changes(*state, &pair));
	}
}

static struct slice random_bytes(struct arena *arena, uint64_t *seed)
{
	const size_t len = random_below(seed, 14);
	char *bytes = arena_text(arena, len);

	for (size_t i = 0; i < len; i++)
		bytes[i] = "\n\n\na\r"[random_below(seed, 6)];
	return (struct slice){ bytes, len };
}

static void any_bytes_and_a_missing_final_newline_are_diffed_rightly(void **state)
{
	for (uint64_t seed = 3, round = 0; round < 30000; round++, arena_reset(*state)) {
		const struct slice a = random_bytes(*state, &seed), b = random_bytes(*state, &seed);

		checked_hunks(a, b, diff_texts(a, b, *state));
	}
}

static struct run run_of(struct arena *arena, struct numbers numbers)
{
	uint32_t *tokens = ARENA_ARRAY(arena, uint32_t, numbers.len + 1);

	memcpy(tokens, numbers.items, numbers.len * sizeof(*tokens));
	return (struct run){ tokens, ARENA_ARRAY(arena, bool, numbers.len + 1), numbers.len };
}

static void no_bound_makes_a_diff_wrong(void **state)
{
	for (uint64_t seed = 4, round = 0; round < 4000; round++, arena_reset(*state)) {
		const size_t kinds = (size_t)2 << round % 9, bound = 1 + random_below(&seed, 8);
		struct pair pair = random_pair(*state, &seed, 300, kinds);
		const struct run a = run_of(*state, pair.a), b = run_of(*state, pair.b);
		struct edits edits = { 0 };

		if (round % 2)
			tokens_diff(a, b, kinds, bound);
		else
			myers_bounded(a, b, NULL, bound);
		for (struct edit edit = { 0 }; next_edit(&edit, a, b);)
			VEC_PUSH(*state, &edits, edit);
		const size_t changes = checked_edits(&pair, edits);
		const size_t fewest = fewest_changes(*state, &pair);

		assert_true(changes == fewest || fewest > 2 * bound);
	}
}

static void the_sparse_walk_is_as_good_as_hashing_every_line(void **state)
{
	size_t walked = 0;

	for (uint64_t seed = 5, round = 0; round < 300; round++, arena_reset(*state)) {
		const size_t kinds = (size_t)2 << round % 24;
		struct pair pair = { .a = random_numbers(*state, &seed, 1500, kinds) };

		pair.b = edited(*state, &seed, pair.a, random_below(&seed, 200), kinds);
		struct region a = { .text = text_of(*state, pair.a, (int)(round % 50)) };
		struct region b = { .text = text_of(*state, pair.b, (int)(round % 50)) };
		struct hunks sparse = { 0 }, plain = { 0 };

		b.text.len -= round % 7 == 0;
		const struct slice a_text = a.text, b_text = b.text;

		if (sparse_diff(&sparse, a, b)) {
			regions_diff(&plain, &a, a.text.len, &b, b.text.len, 0);
			const size_t fewest = checked_hunks(a_text, b_text, plain);

			assert_in_range(checked_hunks(a_text, b_text, sparse), fewest,
					kinds > 1000000 ? fewest : fewest + fewest / 100 + 32);
			walked++;
		}
		free(sparse.items);
		free(plain.items);
	}
	assert_true(walked > 200);
}

/* `from` with items `start` to `start + len - 1` moved to its end, or dropped. */
static struct numbers without_block(struct arena *arena, struct numbers from, size_t start,
				    size_t len, bool moved)
{
	struct numbers numbers = { 0 };

	for (size_t i = 0; i < from.len; i++)
		if (i < start || i >= start + len)
			VEC_PUSH(arena, &numbers, from.items[i]);
	for (size_t i = 0; moved && i < len; i++)
		VEC_PUSH(arena, &numbers, from.items[start + i]);
	return numbers;
}

static void a_large_moved_block_costs_only_itself(void **state)
{
	static const size_t kinds[] = { 2, 50, 1000000000 };
	uint64_t seed = 6;

	for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
		struct pair pair = { .a = random_numbers(*state, &seed, 100000, kinds[i]) };

		pair.b = without_block(*state, pair.a, 20000, 5000, true);
		assert_in_range(changed_lines(*state, &pair, 12), 9900, 10000);
	}
}

/* A table that is printed again and again under a heading that counts. */
static void a_repeated_table_does_not_lead_the_diff_astray(void **state)
{
	static const uint32_t periods[] = { 3, 10, 40, 500, 2000 };
	uint64_t seed = 7;

	for (size_t i = 0; i < ARRAY_LEN(periods); i++, arena_reset(*state)) {
		const size_t dropped = 2000 * (1 + random_below(&seed, 3));
		struct pair pair = { 0 };

		for (uint32_t line = 0; line < 100000; line++)
			VEC_PUSH(*state, &pair.a,
				 line % periods[i] ? line % periods[i] : 9000 + line);
		pair.b = without_block(*state, pair.a, random_below(&seed, 20000), dropped, false);
		pair.b.items[0] = pair.b.items[pair.b.len - 1] = 8000;
		assert_in_range(changed_lines(*state, &pair, 12), dropped,
				dropped + dropped / 100 + 32);
	}
}

static void texts_with_no_unique_window_still_find_their_way(void **state)
{
	struct pair swapped = { 0 }, copies = { 0 };
	uint64_t seed = 8;
	const struct numbers copy = random_numbers(*state, &seed, 10000, 1000000);

	for (uint32_t i = 0; i < 40000; i++) {
		VEC_PUSH(*state, &swapped.a, i < 20000);
		VEC_PUSH(*state, &copies.a, copy.items[i % copy.len]);
	}
	swapped.b = without_block(*state, swapped.a, 0, 20000, true);
	assert_int_equal(changed_lines(*state, &swapped, 0), 40000);
	copies.b = without_block(*state, without_block(*state, copies.a, 33000, 3000, false), 0,
				 2500, true);
	assert_in_range(changed_lines(*state, &copies, 0), 3000, 8000);
}

static void one_moved_unique_line_does_not_lead_the_diff_astray(void **state)
{
	struct pair pair = { 0 };

	for (uint32_t i = 0; i < 100000; i++)
		VEC_PUSH(*state, &pair.a, i == 0 ? 9 : i % 3);
	pair.b = without_block(*state, pair.a, 0, 1, true);
	for (size_t i = 50; i < 99000; i += 100)
		pair.b.items[i] = (pair.b.items[i] + 1) % 3;
	assert_in_range(changed_lines(*state, &pair, 0), 1000, (2 * 990 + 2) * 101 / 100);
}

static void hunks_slide_to_where_they_read_well(void **state)
{
	static const struct {
		const char *standard, *actual, *added;
		size_t first;
	} cases[] = {
		{ "x\nx\n", "x\nx\nx\n", "x\n", 2 },
		{ "a\n\nstep\n2\n", "a\n\nstep\n1\n\nstep\n2\n", "step\n1\n\n", 2 },
		{ "old\nx\nend\n", "new\nx\nx\nend\n", "new\nx\n", 0 },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct slice actual = slice_of(cases[i].actual);
		const struct hunks hunks = diff_texts(slice_of(cases[i].standard), actual, *state);

		assert_int_equal(hunks.len, 1);
		assert_slice_is(line_range_text(actual, hunks.items[0].actual), cases[i].added);
		assert_int_equal(hunks.items[0].actual.first, cases[i].first);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(sequences_get_a_shortest_diff_even_if_equality_is_not_transitive),
		UNIT_TEST(small_texts_get_a_shortest_diff),
		UNIT_TEST(any_bytes_and_a_missing_final_newline_are_diffed_rightly),
		UNIT_TEST(no_bound_makes_a_diff_wrong),
		UNIT_TEST(the_sparse_walk_is_as_good_as_hashing_every_line),
		UNIT_TEST(a_large_moved_block_costs_only_itself),
		UNIT_TEST(a_repeated_table_does_not_lead_the_diff_astray),
		UNIT_TEST(texts_with_no_unique_window_still_find_their_way),
		UNIT_TEST(one_moved_unique_line_does_not_lead_the_diff_astray),
		UNIT_TEST(hunks_slide_to_where_they_read_well),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
