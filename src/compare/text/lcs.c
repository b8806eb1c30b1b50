#include "compare/text/lcs.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "compare/text/key_search.h"
#include "compare/text/row_index.h"
#include "compare/text/row_point.h"

enum {
	/* Recalling an answer costs 1. */
	COST_OF_TEST = 16,
	BUDGET_PER_LINE = COST_OF_TEST + 8,
	FREE_TESTS = 1024,
	FIRST_BUDGET = COST_OF_TEST << 16,
	SECOND_BUDGET = COST_OF_TEST << 20,
	BUDGET_PER_DOUBT = COST_OF_TEST << 8, /* for a line with several candidates */
	/* How many of the index's suggestions may fail: for all lines together, and for each. */
	SHARED_PATIENCE = 1 << 20,
	LEAST_PATIENCE = 16,
	SEARCH_BATCH = 256,
	BUDGET_PER_GAP_LINE = COST_OF_TEST * 64, /* for a line between anchors, once it matches */
	MAX_SKIPPED = 32, /* lines of both sides, in the search for the next pair */
};

/* Lines in rising order. */
struct line_list {
	line_index *lines;
	size_t count;
};

struct alignment {
	const struct texts *texts;
	line_index *partners;
	struct edit part;
	struct arena *scratch;
	/* For each standard line in the part: */
	line_index *last_matched; /* Myers in linear space goes over the same ground many times */
	line_index *candidates; /* NO_LINE, its one partner or SEVERAL_LINES; NULL until known */
};

struct attempt {
	const struct alignment *alignment;
	struct line_list standard, actual;
	size_t budget, cost;

	/* For each line of the lists, or NULL: they spare most tests that would fail. */
	struct interval *standard_projections;
	double *actual_projections;

	size_t budget_per_line; /* gained when a standard line first matches */
	bool is_over_budget;
};

static line_index *candidate_of(const struct alignment *alignment, line_index standard)
{
	return &alignment->candidates[standard - alignment->part.standard.first];
}

static bool are_equal(void *context, size_t standard_index, size_t actual_index)
{
	struct attempt *attempt = context;
	const struct alignment *alignment = attempt->alignment;
	const line_index standard = attempt->standard.lines[standard_index];
	const line_index actual = attempt->actual.lines[actual_index];

	if (attempt->actual_projections && ((attempt->actual_projections[actual_index] <
					     attempt->standard_projections[standard_index].low) |
					    (attempt->actual_projections[actual_index] >
					     attempt->standard_projections[standard_index].high)))
		return false;
	attempt->is_over_budget |= attempt->cost > attempt->budget;
	if (attempt->is_over_budget)
		return false;
	attempt->cost++;
	if (alignment->candidates && *candidate_of(alignment, standard) != SEVERAL_LINES)
		return *candidate_of(alignment, standard) == actual;
	line_index *last = &alignment->last_matched[standard - alignment->part.standard.first];

	if (*last == actual)
		return true;
	attempt->cost += COST_OF_TEST;
	if (!texts_match_at(alignment->texts, standard, actual))
		return false;
	/* A walk through lines that match is no waste. */
	if (*last == NO_LINE)
		attempt->budget += attempt->budget_per_line;
	*last = actual;
	return true;
}

/* False, with nothing paired, if it goes over its budget. */
static bool pair_by_myers(struct attempt attempt)
{
	const struct alignment *alignment = attempt.alignment;
	const struct line_list standard = attempt.standard, actual = attempt.actual;
	const size_t all = alignment->part.standard.count + alignment->part.actual.count;
	const struct sequences sequences = { .standard_len = standard.count,
					     .actual_len = actual.count,
					     .equal = are_equal,
					     .context = &attempt,
					     .more_items = all - standard.count - actual.count,
					     .is_abandoned = &attempt.is_over_budget };
	struct edits edits = { 0 };
	size_t s = 0, a = 0;

	diff_sequences(&edits, &sequences, alignment->scratch);
	if (attempt.is_over_budget)
		return false;
	for (size_t i = 0; i <= edits.len; i++) {
		while (s < (i < edits.len ? edits.items[i].standard.first : standard.count))
			alignment->partners[standard.lines[s++]] = actual.lines[a++];
		if (i < edits.len) {
			s += edits.items[i].standard.count;
			a += edits.items[i].actual.count;
		}
	}
	return true;
}

static bool pair_if_cheap(const struct alignment *alignment, struct line_list standard,
			  struct line_list actual, size_t budget)
{
	return pair_by_myers(
		(struct attempt){ .alignment = alignment,
				  .standard = standard,
				  .actual = actual,
				  .budget = budget,
				  .budget_per_line = alignment->candidates ? 0 : BUDGET_PER_LINE });
}

/* Move `s` and `a` over the fewest lines after which two match.  False if none are near. */
static bool skip_to_match(struct attempt *attempt, size_t *s, size_t *a)
{
	for (size_t lines = 0; lines <= MAX_SKIPPED; lines++)
		for (size_t removed = 0; removed <= lines; removed++)
			if (*s + removed < attempt->standard.count &&
			    *a + lines - removed < attempt->actual.count &&
			    are_equal(attempt, *s + removed, *a + lines - removed)) {
				*s += removed;
				*a += lines - removed;
				return true;
			}
	return false;
}

/* Take the nearest pair each time, and never go back on it. */
static void pair_greedily(struct attempt attempt)
{
	attempt.budget = SIZE_MAX;
	attempt.budget_per_line = 0;
	for (size_t s = 0, a = 0; s < attempt.standard.count && a < attempt.actual.count;) {
		if (skip_to_match(&attempt, &s, &a)) {
			attempt.alignment->partners[attempt.standard.lines[s++]] =
				attempt.actual.lines[a++];
		} else {
			s += MAX_SKIPPED / 2;
			a += MAX_SKIPPED / 2;
		}
	}
}

/* The gaps between anchors share one budget, by their size. */
static size_t budget_of_gap(const struct alignment *alignment, size_t lines)
{
	const size_t all = alignment->part.standard.count + alignment->part.actual.count;

	return lines * (SECOND_BUDGET / all + COST_OF_TEST);
}

static void pair_gap(const struct alignment *alignment, struct line_list standard,
		     struct line_list actual)
{
	const struct texts *texts = alignment->texts;
	struct interval *boxes = xcalloc(standard.count, sizeof(*boxes));
	double *points = xcalloc(actual.count, sizeof(*points));

	for (size_t i = 0; i < standard.count; i++)
		boxes[i] = row_box_projection(texts->matcher, coverage_at(texts, standard.lines[i]),
					      line_at(&texts->standard, standard.lines[i]));
	for (size_t i = 0; i < actual.count; i++)
		points[i] = row_point_projection(texts->matcher,
						 line_at(&texts->actual, actual.lines[i]));
	const size_t budget = budget_of_gap(alignment, standard.count + actual.count);
	const struct attempt attempt = { alignment, standard, actual, budget,
					 0,	    boxes,    points, BUDGET_PER_GAP_LINE };

	for (size_t i = 0; i < standard.count; i++)
		alignment->last_matched[standard.lines[i] - alignment->part.standard.first] =
			NO_LINE;
	if (!pair_by_myers(attempt))
		pair_greedily(attempt);
	free(boxes);
	free(points);
}

static struct line_list list_lines(struct item_range range, struct arena *arena)
{
	const struct line_list list = { ARENA_ARRAY(arena, line_index, range.count), range.count };

	for (size_t i = 0; i < range.count; i++)
		list.lines[i] = (line_index)(range.first + i);
	return list;
}

static void search_index(struct found_partners out, const struct texts *texts, struct edit part)
{
	struct arena *arena = arena_new();
	struct row_index *index = row_index_new(texts, part.actual, arena);
	line_index found[SEARCH_BATCH];
	const size_t max_misses = LEAST_PATIENCE + SHARED_PATIENCE / part.standard.count;
	const struct row_search for_two = { NULL, found, 2, max_misses };
	const struct row_search for_unseen = { row_set_new(index, arena), found, SEARCH_BATCH,
					       max_misses };

	for (size_t i = 0; i < part.standard.count; i++) {
		row_index_set_target(index, part.standard.first + i);
		size_t count = row_index_search(index, for_two);

		out.of_standard[i] = count == 0 ? NO_LINE : count == 1 ? found[0] : SEVERAL_LINES;
		if (count == 1) {
			out.is_wanted[found[0] - part.actual.first] = true;
		} else if (count > 1) {
			do {
				count = row_index_search(index, for_unseen);
				for (size_t j = 0; j < count; j++)
					out.is_wanted[found[j] - part.actual.first] = true;
			} while (count == SEARCH_BATCH);
		}
	}
	arena_free(arena);
}

static void set_aside_unpaired(struct alignment *alignment, struct line_list *standard,
			       struct line_list *actual)
{
	const struct found_partners found = {
		ARENA_ARRAY(alignment->scratch, line_index, standard->count),
		ARENA_ARRAY(alignment->scratch, bool, actual->count),
	};

	if (!search_by_key(found, alignment->texts, alignment->part))
		search_index(found, alignment->texts, alignment->part);
	alignment->candidates = found.of_standard;
	standard->count = actual->count = 0;
	for (size_t i = 0; i < alignment->part.standard.count; i++)
		if (alignment->candidates[i] != NO_LINE)
			standard->lines[standard->count++] = standard->lines[i];
	for (size_t i = 0; i < alignment->part.actual.count; i++)
		if (found.is_wanted[i])
			actual->lines[actual->count++] = actual->lines[i];
}

/* Of the lines with one candidate, pair the most whose candidates rise as they do. */
static void pair_anchors(const struct alignment *alignment, struct line_list standard)
{
	line_index *ends = no_lines(standard.count, alignment->scratch); /* of chains, by length */
	line_index *before = no_lines(standard.count, alignment->scratch);
	size_t longest = 0;

	for (size_t i = 0; i < standard.count; i++) {
		const line_index candidate = *candidate_of(alignment, standard.lines[i]);
		size_t low = 0, high = longest;

		if (candidate == SEVERAL_LINES)
			continue;
		while (low < high) {
			const size_t middle = low + (high - low) / 2;

			if (*candidate_of(alignment, standard.lines[ends[middle]]) < candidate)
				low = middle + 1;
			else
				high = middle;
		}
		before[i] = low > 0 ? ends[low - 1] : NO_LINE;
		ends[low] = (line_index)i;
		longest = MAX(longest, low + 1);
	}
	for (line_index i = longest > 0 ? ends[longest - 1] : NO_LINE; i != NO_LINE; i = before[i])
		alignment->partners[standard.lines[i]] =
			*candidate_of(alignment, standard.lines[i]);
}

/* Only lines with several candidates can still be paired.  This uses the lists up. */
static void pair_between_anchors(const struct alignment *alignment, struct line_list standard,
				 struct line_list actual)
{
	for (size_t s = 0, a = 0; s < standard.count && a < actual.count; s++, a++) {
		struct line_list standard_gap = { &standard.lines[s], 0 };
		struct line_list actual_gap = { &actual.lines[a], 0 };

		for (; s < standard.count && alignment->partners[standard.lines[s]] == NO_LINE; s++)
			if (*candidate_of(alignment, standard.lines[s]) == SEVERAL_LINES)
				standard_gap.lines[standard_gap.count++] = standard.lines[s];
		const line_index anchor =
			s < standard.count ? alignment->partners[standard.lines[s]] : NO_LINE;

		for (; a < actual.count && actual.lines[a] < anchor; a++)
			actual_gap.count++;
		if (standard_gap.count > 0 && actual_gap.count > 0)
			pair_gap(alignment, standard_gap, actual_gap);
	}
}

static struct alignment alignment_of(line_index *partners, const struct texts *texts,
				     struct edit part)
{
	struct arena *scratch = arena_new();

	return (struct alignment){ .texts = texts,
				   .partners = partners,
				   .part = part,
				   .scratch = scratch,
				   .last_matched = no_lines(part.standard.count, scratch) };
}

bool lcs_if_cheap(line_index *partners, const struct texts *texts, struct edit part)
{
	const struct alignment alignment = alignment_of(partners, texts, part);
	/* The index is the other way, and costs about a test for each line. */
	const size_t budget =
		MIN(COST_OF_TEST * (FREE_TESTS + part.standard.count / 2), (size_t)FIRST_BUDGET);
	const bool is_aligned =
		pair_if_cheap(&alignment, list_lines(part.standard, alignment.scratch),
			      list_lines(part.actual, alignment.scratch), budget);

	arena_free(alignment.scratch);
	return is_aligned;
}

/* Anchors alone can lose no more than the lines that have several candidates. */
static size_t worth_of_myers(const struct alignment *alignment, struct line_list standard)
{
	size_t doubts = 0;

	for (size_t i = 0; i < standard.count; i++)
		doubts += *candidate_of(alignment, standard.lines[i]) == SEVERAL_LINES;
	return doubts == 0 ? 0 :
			     MIN(FIRST_BUDGET + doubts * BUDGET_PER_DOUBT, (size_t)SECOND_BUDGET) +
				     BUDGET_PER_LINE * standard.count;
}

void lcs_by_index(line_index *partners, const struct texts *texts, struct edit part)
{
	struct alignment alignment = alignment_of(partners, texts, part);
	struct line_list standard = list_lines(part.standard, alignment.scratch);
	struct line_list actual = list_lines(part.actual, alignment.scratch);

	set_aside_unpaired(&alignment, &standard, &actual);
	const size_t budget = worth_of_myers(&alignment, standard);

	if (budget == 0 || !pair_if_cheap(&alignment, standard, actual, budget)) {
		pair_anchors(&alignment, standard);
		pair_between_anchors(&alignment, standard, actual);
	}
	arena_free(alignment.scratch);
}
