/* The diff, comparison of texts, and approval.  Parts: options, standard, actual text. */
#include "fuzz.h"

#include "approve/edit.h"
#include "compare/text/difference.h"
#include "diff/scan.h"

static void check_hunks_apply(struct slice standard, struct slice actual, struct arena *arena)
{
	const struct hunks hunks = diff_texts(standard, actual, arena);
	struct buffer patched = { 0 };
	const char *done = standard.ptr;

	for (size_t i = 0; i < hunks.len; i++) {
		const struct hunk *hunk = &hunks.items[i];

		REQUIRE(count_lines(line_range_text(actual, hunk->actual)) == hunk->actual.count);
		REQUIRE(count_lines((struct slice){ standard.ptr, hunk->standard.start }) ==
			hunk->standard.first);
		buffer_add(&patched, slice_between(done, standard.ptr + hunk->standard.start));
		buffer_add(&patched, line_range_text(actual, hunk->actual));
		done = standard.ptr + hunk->standard.end;
	}
	buffer_add(&patched, slice_between(done, slice_end(standard)));
	REQUIRE(slice_equal(buffer_finish(&patched, arena), actual));
}

/* The lines outside the hunks pair off as matching, by the test that takes no shortcut. */
static void check_unchanged_lines(const struct text_difference *text)
{
	struct slice standard = text->standard, actual = text->actual;
	struct line_pair pair = { 0 };

	for (size_t next = 0;; pair.standard_index++, pair.actual_index++) {
		if (next < text->hunks.len &&
		    text->hunks.items[next].standard.first == pair.standard_index) {
			const struct hunk *hunk = &text->hunks.items[next++];

			REQUIRE(hunk->actual.first == pair.actual_index);
			standard = slice_skip(text->standard, hunk->standard.end);
			actual = slice_skip(text->actual, hunk->actual.end);
			pair.standard_index += hunk->standard.count;
			pair.actual_index += hunk->actual.count;
		}
		if (!slice_next_line(&standard, &pair.standard))
			break;
		REQUIRE(slice_next_line(&actual, &pair.actual));
		REQUIRE(text_compare_lines(text, &pair, NULL, NULL) == LINES_MATCH);
	}
	REQUIRE(actual.len == 0);
}

/* Returns 1, 0 or -1. */
static int passes(struct comparison request, struct slice standard, struct comparer *comparer,
		  struct arena *arena)
{
	struct difference difference;
	struct error err;

	request.standard.text = standard;
	return compare(&difference, comparer, &request, arena, &err) < 0 ? -1 : difference.same;
}

/* Only asking for the verdict takes every shortcut, and measuring the tolerance takes none. */
static void check_verdicts_agree(const struct review *review, struct comparer *comparer,
				 struct arena *arena)
{
	struct comparison quick = review->request, plain = review->request;

	quick.verdict_only = plain.measure_tolerance = true;
	REQUIRE(passes(quick, quick.standard.text, comparer, arena) != !review->difference.same);
	REQUIRE(passes(plain, plain.standard.text, comparer, arena) != !review->difference.same);
}

static void check_approval(const struct review *review, struct comparer *comparer,
			   struct arena *arena)
{
	bool *only_first = ARENA_ARRAY(arena, bool, review->changes.len);
	struct slice edited;
	struct error err;

	if (edit_standard(&edited, review, NULL, false, comparer, arena, &err) >= 0)
		REQUIRE(passes(review->request, edited, comparer, arena) == 1);
	only_first[0] = true;
	if (review->changes.len > 1)
		edit_standard(&edited, review, only_first, false, comparer, arena, &err);
}

void fuzz(struct slice input, struct arena *arena)
{
	const enum filtered_sides sides = (enum filtered_sides)(input.len % 3);
	const struct compare_spec spec = next_spec(&input, arena);
	const struct slice standard = next_part(&input, arena), actual = next_part(&input, arena);
	struct comparer *comparer = comparer_new_in(arena);
	struct review review = {
		.request = { &spec, { "standard", standard }, { "actual", actual }, sides },
		.name = "stdout",
	};
	struct error err;

	check_hunks_apply(standard, actual, arena);
	if (review_compare(&review, comparer, arena, &err) < 0)
		return;
	check_verdicts_agree(&review, comparer, arena);
	REQUIRE(review.difference.same == (review.changes.len == 0));
	if (sides != FILTER_STANDARD)
		REQUIRE(passes(review.request, actual, comparer, arena) != 0);
	if (review.difference.same)
		return;
	if (review.difference.text)
		check_unchanged_lines(review.difference.text);
	show_difference(&review.difference, arena);
	check_approval(&review, comparer, arena);
}
