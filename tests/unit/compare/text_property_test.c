/* Each fast path of compare/text against its plain twin, on seeded random input. */
#include <stdlib.h>

#include "base/buffer.h"
#include "compare/text/key_search.h"
#include "compare/text/numbers.h"
#include "compare/text/row_index.h"
#include "compare/text/row_point.h"
#include "texts.h"

static const struct settings tolerances[] = {
	{ .absolute = "1e-3" },
	{ .absolute = "0.09" },
	{ .absolute = "20" },
	{ .relative = "1e-2" },
	{ .relative = "9e-4" },
	{ .relative = "2" },
	{ .digits = "2" },
	{ .absolute = "0.01", .relative = "1e-5", .split = "," },
	{ .relative = "1e-3", .split = "None" },
	{ .relative = "1e-3", .split = "0" },
	{ .relative = "1e-2", .tolerance_rules = "{WORD 1}{REL 1e-4}" },
	{ .relative = "1e-2", .tolerance_rules = "{WORD 2}{EXACT}\n,{ABS 5}" },
	{ .relative = "1e-4", .tolerance_rules = "{WORD 2}{EXACT}\n9{REL 1e-2}\n0{ABS 1}" },
	{ .relative = "1e-3", .split = "0", .tolerance_rules = "1{REL 1e-2}" },
	{ .absolute = "1e-3", .relative = "0.3", .formula = TOLERANCE_SUM },
	{ .relative = "9e-4", .formula = TOLERANCE_SUM },
	{ .scaled = "1e-3" },
	{ .scaled = "1e-5", .digits = "1", .tolerance_rules = "{WORD 2}{SCALED 0.01}" },
	{ .relative = "0.5", .exact_integers = true, .tolerance_rules = "{WORD -1}{IGNORE}" },
	{ .ignore_space_change = true },
	{ .absolute = "0.09", .ignore_space_change = true },
	{ .relative = "1e-3", .tolerance_rules = "x{[->}nan{ABS 20}\n1{MATCH -2}{IGNORE}" },
};

/* Pieces that join into numbers, and into things that only look like them. */
static const char *random_line(uint64_t *seed, struct arena *arena)
{
	static const char *const pieces[] = {
		"1.0000000", "0.0001000", "99.99999", "1.5",  "10",   "0.00000000000000000010",
		" ",	     " ",	  " ",	      " ",    "  ",   ",",
		"-",	     "+",	  ".",	      "e+02", "e-03", "e+300",
		"D+02",	     "-117",	  "x",	      "_",    "0x",   "nan",
		"inf",	     "(",	  "=",	      "\t",   "[",    "]",
		"i",	     "version ",
	};
	struct buffer line = { 0 };

	for (size_t count = random_below(seed, 40) ? 0 : MAX_DIMENSIONS; count > 0; count--)
		buffer_add_string(&line, count > 3 ? "-inf " : "1.0 ");
	for (size_t count = random_below(seed, 7); count > 0; count--)
		buffer_add_string(&line, PICK(seed, pieces));
	buffer_add_char(&line, '\n');
	return buffer_finish(&line, arena).ptr;
}

static const char *disturbed(const char *line, uint64_t *seed, struct arena *arena)
{
	struct buffer copy = { 0 };

	for (; *line; line++)
		if (is_digit(*line) && random_below(seed, 12) == 0)
			buffer_printf(&copy, "%zu", random_below(seed, 10));
		else if (*line != '\n' && random_below(seed, 100) == 0)
			buffer_add_string(&copy, random_below(seed, 2) ? " " : "");
		else
			buffer_add_char(&copy, *line);
	return buffer_finish(&copy, arena).ptr;
}

struct sample {
	struct settings settings;
	const char *standard, *actual;
	struct texts texts;
};

static void number_sample(struct sample *sample, struct arena *arena)
{
	const struct difference any = difference_of(sample->settings, "a", "b", arena);
	struct error err;

	assert_succeeds(texts_init(&sample->texts, any.text->matcher, slice_of(sample->standard),
				   slice_of(sample->actual), NULL, arena, &err),
			&err);
}

/* Lines drawn from `kinds` different ones.  Without `edits`, both sides draw the same. */
static struct sample random_sample(uint64_t *seed, size_t lines, size_t kinds, bool edits,
				   struct arena *arena)
{
	struct sample sample = { .settings = PICK(seed, tolerances) };
	struct strings pool = { 0 }, standard = { 0 }, actual = { 0 };

	arena_reset(arena);
	while (pool.len < kinds)
		strings_add(arena, &pool, random_line(seed, arena));
	for (size_t i = 0; i < lines; i++) {
		const char *line = pool.items[random_below(seed, kinds)];

		if (!edits || random_below(seed, 8))
			strings_add(arena, &standard, edits ? disturbed(line, seed, arena) : line);
		if (!edits || random_below(seed, 8))
			strings_add(arena, &actual, disturbed(line, seed, arena));
	}
	sample.standard = strings_join(arena, &standard, "");
	sample.actual = strings_join(arena, &actual, "");
	number_sample(&sample, arena);
	return sample;
}

static bool plainly_match(const struct texts *texts, size_t standard, size_t actual)
{
	return compare_lines(texts->matcher, coverage_at(texts, standard),
			     line_at(&texts->standard, standard), line_at(&texts->actual, actual),
			     NULL, NULL) == LINES_MATCH;
}

static bool all_plainly_match(const struct texts *texts)
{
	for (size_t i = 0; i < texts->standard.count; i++)
		if (i == texts->actual.count || !plainly_match(texts, i, i))
			return false;
	return texts->standard.count == texts->actual.count;
}

static void streaming_agrees_with_line_by_line(void **state)
{
	uint64_t seed = 1;
	size_t passes = 0;

	for (size_t round = 0; round < 40000; round++) {
		struct sample sample = random_sample(&seed, 1 + round % 4, 4, false, *state);
		const bool expected = all_plainly_match(&sample.texts);

		sample.settings.verdict_only = true;
		if (difference_of(sample.settings, sample.standard, sample.actual, *state).same !=
		    expected)
			fail_msg("round %zu:\n%s---\n%s", round, sample.standard, sample.actual);
		passes += expected && strcmp(sample.standard, sample.actual) != 0;
	}
	assert_in_range(passes, 2000, 38000);
}

static void the_index_finds_just_the_lines_that_match(void **state)
{
	uint64_t seed = 2;

	for (size_t round = 0; round < 60; round++) {
		const struct sample sample = random_sample(&seed, 150, 1 + round, true, *state);
		const struct texts *texts = &sample.texts;
		struct row_index *index =
			row_index_new(texts, (struct item_range){ 0, texts->actual.count }, *state);
		line_index found[150];

		for (size_t s = 0; s < texts->standard.count; s++) {
			const struct interval box =
				row_box_projection(texts->matcher, coverage_at(texts, s),
						   line_at(&texts->standard, s));
			size_t expected = 0;

			for (size_t a = 0; a < texts->actual.count; a++) {
				const double point = row_point_projection(
					texts->matcher, line_at(&texts->actual, a));

				if (!plainly_match(texts, s, a))
					continue;
				assert_true(point >= box.low && point <= box.high);
				expected++;
			}
			row_index_set_target(index, s);
			assert_int_equal(
				row_index_search(index,
						 (struct row_search){ NULL, found, ARRAY_LEN(found),
								      SIZE_MAX }),
				expected);
		}
	}
}

static void the_search_by_key_finds_the_same_partners(void **state)
{
	uint64_t seed = 7;

	for (size_t round = 0; round < 100; round++) {
		const struct sample sample = random_sample(&seed, 100, 1 + 2 * round, true, *state);
		const struct texts *texts = &sample.texts;
		const size_t count = texts->actual.count;
		const struct found_partners found = { no_lines(texts->standard.count, *state),
						      ARENA_ARRAY(*state, bool, count) };
		bool *is_wanted = ARENA_ARRAY(*state, bool, count);

		assert_true(search_by_key(
			found, texts, (struct edit){ { 0, texts->standard.count }, { 0, count } }));
		for (size_t s = 0; s < texts->standard.count; s++) {
			line_index expected = NO_LINE;

			for (line_index a = 0; a < count; a++)
				if (plainly_match(texts, s, a)) {
					expected = expected == NO_LINE ? a : SEVERAL_LINES;
					is_wanted[a] = true;
				}
			assert_int_equal(found.of_standard[s], expected);
		}
		assert_memory_equal(found.is_wanted, is_wanted, count);
	}
}

/* Gaps round each power of ten, and so round each limit, with carries through any digit. */
static void the_shortcut_never_passes_a_gap_that_is_too_wide(void **state)
{
	static const long steps[] = { 1, 2, 3, 9, 10, 11, 90, 100, 101, 900, 1000, 1001, 10000 };
	static const char *const exponents[] = { "", "", "e+02", "e-03" };
	uint64_t seed = 8;
	size_t passes = 0;

	for (size_t round = 0; round < 30000; round++) {
		struct sample sample = { .settings = PICK(&seed, tolerances) };
		const char *const exponent = PICK(&seed, exponents);
		const long step = PICK(&seed, steps);
		const long value =
			PICK(&seed, steps) * 1000 - (long)random_below(&seed, 3) * step / 20;
		const long values[] = { value, labs(value + (round % 2 ? step : -step)) };
		const char *lines[2];

		arena_reset(*state);
		for (size_t i = 0; i < 2; i++)
			lines[i] = arena_printf(*state, "residual %ld.%05ld%s\n",
						values[i] / 100000, values[i] % 100000, exponent);
		sample.standard = lines[0];
		sample.actual = lines[1];
		number_sample(&sample, *state);
		const bool expected = plainly_match(&sample.texts, 0, 0);

		if (texts_match_at(&sample.texts, 0, 0) != expected)
			fail_msg("round %zu:\n%s%s", round, lines[0], lines[1]);
		passes += expected;
	}
	assert_in_range(passes, 5000, 25000);
}

/* Large enough for threads, with lines that differ in length between the sides. */
static void one_bad_line_anywhere_in_a_large_text_fails(void **state)
{
	enum { LINES = 20000, WIDTH = 900 };
	static const struct {
		const char *rules;
		bool passes;
	} by_rule[] = {
		{ "x{ABS 0.01}", true },
		{ "=15001{EXACT}\nx{ABS 0.01}", false },
		{ "{LINE 15002}{EXACT}\nx{ABS 0.01}", false },
	};
	const struct settings settings = { .absolute = "0.01", .verdict_only = true };
	struct buffer standard = { 0 }, actual = { 0 };
	uint64_t seed = 9;

	for (size_t line = 0; line < LINES; line++) {
		buffer_printf(&standard, "%*s=%zu.5\n", WIDTH, "x", line);
		buffer_printf(&actual, "%*s=%zu.%s\n", WIDTH, "x", line, line % 3 ? "501" : "5\r");
	}
	assert_true(
		difference_of(settings, buffer_string(&standard), buffer_string(&actual), *state)
			.same);
	for (size_t i = 0; i < ARRAY_LEN(by_rule); i++)
		assert_int_equal(
			difference_of((struct settings){ .tolerance_rules = by_rule[i].rules,
							 .verdict_only = true },
				      standard.data, actual.data, *state)
				.same,
			by_rule[i].passes);
	for (size_t round = 0; round < 8; round++) {
		const size_t at = round < 2 ? round * (actual.len - WIDTH / 2) :
					      random_below(&seed, actual.len - WIDTH);
		char *const mark = strchr(actual.data + at, 'x');

		*mark = 'y';
		assert_false(difference_of(settings, standard.data, actual.data, *state).same);
		*mark = 'x';
	}
	actual.data[actual.len / 2] = '\0';
	strrchr(actual.data, '\n')[1] = '\0';
	assert_false(difference_of(settings, standard.data, actual.data, *state).same);
	buffer_release(&standard);
	buffer_release(&actual);
}

struct count {
	size_t total;
	double worst_ratio;
};

static void count_number(void *context, const struct number_pair *numbers)
{
	struct count *count = context;

	if (numbers->is_close)
		return;
	count->total++;
	count->worst_ratio = MAX(count->worst_ratio, deviation_ratio(numbers->deviation));
}

static void the_quick_count_agrees_with_number_by_number(void **state)
{
	uint64_t seed = 10;

	for (size_t round = 0; round < 600; round++) {
		struct sample sample = { .settings = PICK(&seed, tolerances) };
		struct buffer sides[2] = { 0 };
		struct count count = { 0 };

		arena_reset(*state);
		for (size_t i = 0; i < 300; i++) {
			static const char *const ends[] = { "", "", "e+02", "e-03", "x" };
			const size_t whole = random_below(&seed, 12),
				     fraction = random_below(&seed, 500);
			const char *const end = PICK(&seed, ends);

			for (size_t side = 0; side < 2; side++)
				buffer_printf(&sides[side], "%zu.%03zu%s%c", whole,
					      fraction +
						      side * random_below(&seed, 1 + round % 100),
					      end, i % 3 == 2 ? '\n' : ' ');
		}
		sample.standard = buffer_finish(&sides[0], *state).ptr;
		sample.actual = buffer_finish(&sides[1], *state).ptr;
		number_sample(&sample, *state);
		const struct texts *texts = &sample.texts;
		const struct text_difference text = { .standard = texts->standard.text,
						      .actual = texts->actual.text,
						      .matcher = texts->matcher,
						      .coverages = texts->coverages };
		const struct line_range all = { 0, 100, 0, text.standard.len };
		const struct discrepancies found =
			numbers_out_of_tolerance(&text, &(struct hunk){ all, all }, 1, *state);

		for (size_t i = 0; i < all.count; i++)
			compare_lines(texts->matcher, coverage_at(texts, i),
				      line_at(&texts->standard, i), line_at(&texts->actual, i),
				      count_number, &count);
		assert_int_equal(found.total, count.total);
		assert_true(deviation_ratio((struct deviation){
				    found.worst.error, found.worst.limit }) == count.worst_ratio);
	}
}

static void numbers_are_counted_across_threads(void **state)
{
	const struct settings settings = { .absolute = "0.01" };
	struct buffer standard = { 0 }, actual = { 0 };

	for (size_t row = 1; row <= 40000; row++) {
		buffer_printf(&standard, "%zu 1.0 2.0\n", row);
		buffer_printf(&actual, "%zu 1.0 %s\n", row,
			      row == 30000 || row == 35000 ? "9.0" : "3.0");
	}
	const struct discrepancies found =
		difference_of(settings, buffer_finish(&standard, *state).ptr,
			      buffer_finish(&actual, *state).ptr, *state)
			.values;

	assert_int_equal(found.total, 40000);
	assert_string_equal(found.items[found.len - 1].where, "line 10, word 3");
	assert_string_equal(found.worst.where, "line 30000, word 3");
}

static size_t longest_common(const struct texts *texts, struct arena *arena)
{
	size_t *row = ARENA_ARRAY(arena, size_t, texts->actual.count + 1);

	for (size_t s = 0; s < texts->standard.count; s++)
		for (size_t a = 0, diagonal = 0; a < texts->actual.count; a++) {
			const size_t above = row[a + 1];

			row[a + 1] = plainly_match(texts, s, a) ? diagonal + 1 : MAX(above, row[a]);
			diagonal = above;
		}
	return row[texts->actual.count];
}

/* Apply the hunks to the filtered standard, and compare that with the actual text. */
static void assert_patch_passes(struct settings settings, const struct difference *difference,
				const char *actual, struct arena *arena)
{
	const struct text_difference *text = difference->text;
	struct buffer patched = { 0 };
	size_t done = 0;

	assert_int_equal(difference->same, changed_lines(difference) == 0);
	/* A patch changes what these rules make of the other lines. */
	if (difference->same || settings.scaled ||
	    (settings.tolerance_rules && strstr(settings.tolerance_rules, "MATCH")))
		return;
	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct hunk hunk = text->hunks.items[i];

		buffer_add(&patched, slice_between(text->standard.ptr + done,
						   text->standard.ptr + hunk.standard.start));
		buffer_add(&patched, line_range_text(text->actual, hunk.actual));
		done = hunk.standard.end;
	}
	buffer_add(&patched, slice_skip(text->standard, done));
	settings.filtered = FILTER_NONE;
	if (settings.unordered) {
		const struct settings sorting = { .unordered = settings.unordered };

		actual =
			arena_string(arena, difference_of(sorting, "", actual, arena).text->actual);
	}
	assert_true(
		difference_of(settings, buffer_finish(&patched, arena).ptr, actual, arena).same);
}

static void diffs_are_shortest_and_their_patches_pass(void **state)
{
	uint64_t seed = 3;

	for (size_t round = 0; round < 1500; round++) {
		const size_t lines = round % 100 ? round % 20 : 400;
		const struct sample sample =
			random_sample(&seed, lines, 1 + round % 7, true, *state);
		const struct difference difference =
			difference_of(sample.settings, sample.standard, sample.actual, *state);

		assert_int_equal(changed_lines(&difference),
				 sample.texts.standard.count + sample.texts.actual.count -
					 2 * longest_common(&sample.texts, *state));
		assert_patch_passes(sample.settings, &difference, sample.actual, *state);
	}
}

/* A noisy table of distinct rows, with a line of text after every ninth. */
static void add_rows(struct buffer *table, size_t first, size_t end, uint64_t *seed)
{
	for (size_t row = first; row < end; row++)
		buffer_printf(table, "%zu %zu.00%zu\n%s", row % 7, row * 7919 % 100003,
			      random_below(seed, 10), row % 9 ? "" : "step\n");
}

static void large_tables_show_only_the_rows_that_changed(void **state)
{
	static const struct {
		size_t blocks[3][2], changed_rows;
	} cases[] = {
		{ { { 0, 9 }, { 18, 17991 }, { 18000, 27000 } }, 18 },
		{ { { 0, 900 }, { 9900, 18000 }, { 19800, 27000 } }, 10800 },
		{ { { 0, 900 }, { 4500, 27000 }, { 900, 4500 } }, 7200 },
	};
	const struct settings settings = { .absolute = "0.01" };
	uint64_t seed = 4;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct buffer standard = { 0 }, table = { 0 };

		add_rows(&standard, 0, 27000, &seed);
		for (size_t block = 0; block < 3; block++)
			add_rows(&table, cases[i].blocks[block][0], cases[i].blocks[block][1],
				 &seed);
		const char *actual = buffer_finish(&table, *state).ptr;
		const struct difference difference = difference_of(
			settings, buffer_finish(&standard, *state).ptr, actual, *state);

		assert_int_equal(changed_lines(&difference), cases[i].changed_rows / 9 * 10);
		assert_patch_passes(settings, &difference, actual, *state);
	}
}

/* The search by key gives up on these, since the first column says nothing. */
static void rows_that_only_a_later_column_tells_apart_are_aligned(void **state)
{
	enum { ROWS = 6000, DELETED = 2000 };
	const struct settings settings = { .absolute = "0.01" };
	struct buffer before = { 0 }, after = { 0 };

	for (size_t i = 0; i < ROWS; i++) {
		const size_t value = i % 100 ? i : 0;

		buffer_printf(&before, "1.000 1.000 1.000 1.000 %zu.000\n", value);
		if (i % 3 != 1)
			buffer_printf(&after, "1.001 1.001 1.001 1.001 %zu.001\n", value);
	}
	const char *actual = buffer_finish(&after, *state).ptr;
	const struct difference difference =
		difference_of(settings, buffer_finish(&before, *state).ptr, actual, *state);

	assert_int_equal(changed_lines(&difference), DELETED);
	assert_patch_passes(settings, &difference, actual, *state);
}

static void many_small_changes_show_as_just_those(void **state)
{
	const struct settings settings = { .absolute = "0.01" };
	struct buffer standard = { 0 }, table = { 0 };
	uint64_t seed = 6;
	size_t changed = 0;

	for (size_t row = 1; row < 27000; row++) {
		const size_t fate = row % 9 ? random_below(&seed, 40) : SIZE_MAX;

		if (fate != 0)
			add_rows(&standard, row, row + 1, &seed);
		if (fate == 2)
			buffer_add_string(&table, "changed ");
		if (fate != 1)
			add_rows(&table, row, row + 1, &seed);
		changed += fate == 2 ? 2 : fate < 2;
	}
	const char *actual = buffer_finish(&table, *state).ptr;
	const struct difference difference =
		difference_of(settings, buffer_finish(&standard, *state).ptr, actual, *state);

	assert_int_equal(changed_lines(&difference), changed);
	assert_patch_passes(settings, &difference, actual, *state);
}

/* Kuhn's algorithm, over every pair. */
static bool augment(const struct texts *texts, size_t standard, line_index *owners, bool *is_seen)
{
	for (size_t a = 0; a < texts->actual.count; a++) {
		if (is_seen[a] || !plainly_match(texts, standard, a))
			continue;
		is_seen[a] = true;
		if (owners[a] == NO_LINE || augment(texts, owners[a], owners, is_seen)) {
			owners[a] = (line_index)standard;
			return true;
		}
	}
	return false;
}

static const char *random_points(size_t count, size_t side, uint64_t *seed, struct arena *arena)
{
	struct buffer points = { 0 };

	while (count-- > 0) {
		buffer_printf(&points, "p %zu", 8 + random_below(seed, side));
		buffer_printf(&points, " %zu\n", 8 + random_below(seed, side));
	}
	return buffer_finish(&points, arena).ptr;
}

static void unordered_pairing_is_the_largest(void **state)
{
	uint64_t seed = 5;
	size_t passes = 0;

	for (size_t round = 0; round < 600; round++) {
		const size_t count = 1 + random_below(&seed, 70), side = 2 + round % 7;
		struct sample sample = { .settings = { .absolute = "1", .unordered = "p" } };
		size_t pairs = 0;

		arena_reset(*state);
		sample.standard = random_points(count, side, &seed, *state);
		sample.actual = random_points(count + (round % 5 == 0), side, &seed, *state);
		number_sample(&sample, *state);
		const size_t actual_count = sample.texts.actual.count;
		line_index *owners = no_lines(actual_count, *state);
		const struct difference difference =
			difference_of(sample.settings, sample.standard, sample.actual, *state);

		for (size_t s = 0; s < count; s++)
			pairs += augment(&sample.texts, s, owners,
					 ARENA_ARRAY(*state, bool, actual_count));
		assert_int_equal(changed_lines(&difference), count + actual_count - 2 * pairs);
		assert_patch_passes(sample.settings, &difference, sample.actual, *state);
		sample.settings.verdict_only = true;
		assert_int_equal(
			difference_of(sample.settings, sample.standard, sample.actual, *state).same,
			difference.same);
		passes += difference.same;
	}
	assert_in_range(passes, 100, 500);
}

/* The longest paths go through lines with few edges and through lines with many. */
static void crowded_points_all_find_partners(void **state)
{
	const struct settings settings = { .absolute = "10",
					   .unordered = "p",
					   .verdict_only = true };
	uint64_t seed = 11;

	for (size_t side = 100; side <= 400; side += 50) {
		struct buffer standard = { 0 }, actual = { 0 };

		for (size_t i = 0; i < 4000; i++) {
			const size_t x = 100 + random_below(&seed, side),
				     y = 100 + random_below(&seed, side);
			const size_t moved_x = x - 10 + random_below(&seed, 21);

			buffer_printf(&standard, "p %zu %zu\n", x, y);
			buffer_printf(&actual, "p %zu %zu\n", moved_x,
				      y - 10 + random_below(&seed, 21));
		}
		assert_true(difference_of(settings, buffer_finish(&standard, *state).ptr,
					  buffer_finish(&actual, *state).ptr, *state)
				    .same);
	}
}

/* Padding is no part of a line's point, so the index alone would pair the last lines. */
static void a_path_through_lines_that_only_look_alike_is_not_taken(void **state)
{
	const struct settings settings = { .absolute = "1", .unordered = "p" };

	assert_false(difference_of(settings, "p 1\np 2\np 3\n", "p 2\np 3\np    4\n", *state).same);
	assert_true(difference_of(settings, "p 1\np 2\np 3\n", "p 2\np 3\np 4\n", *state).same);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(streaming_agrees_with_line_by_line),
		UNIT_TEST(the_index_finds_just_the_lines_that_match),
		UNIT_TEST(the_search_by_key_finds_the_same_partners),
		UNIT_TEST(the_shortcut_never_passes_a_gap_that_is_too_wide),
		UNIT_TEST(one_bad_line_anywhere_in_a_large_text_fails),
		UNIT_TEST(the_quick_count_agrees_with_number_by_number),
		UNIT_TEST(numbers_are_counted_across_threads),
		UNIT_TEST(diffs_are_shortest_and_their_patches_pass),
		UNIT_TEST(large_tables_show_only_the_rows_that_changed),
		UNIT_TEST(rows_that_only_a_later_column_tells_apart_are_aligned),
		UNIT_TEST(many_small_changes_show_as_just_those),
		UNIT_TEST(unordered_pairing_is_the_largest),
		UNIT_TEST(crowded_points_all_find_partners),
		UNIT_TEST(a_path_through_lines_that_only_look_alike_is_not_taken),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
