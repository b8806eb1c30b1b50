#include "compare/text/difference.h"

#include "compare/text/line_match.h"
#include "diff/scan.h"
#include "filter/trace.h"

/* How many lines on a better partner is sought, where a hunk's sides differ in length. */
enum { LOOK_AHEAD = 8 };

/* The lines that are left of one side. */
struct cursor {
	struct slice rest;
	size_t index;
};

enum likeness text_compare_lines(const struct text_difference *text, const struct line_pair *lines,
				 number_visitor *visit, void *context)
{
	return compare_lines(text->matcher,
			     text->coverages ? text->coverages[lines->standard_index] : NULL,
			     lines->standard, lines->actual, visit, context);
}

const char *text_line_name(const struct text_difference *text, size_t index, struct arena *arena)
{
	if (text->standard_origins && text->standard_origins[index] != NO_ORIGIN)
		return arena_printf(arena, "line %zu", text->standard_origins[index] + 1);
	return arena_printf(arena, "%sline %zu", text->is_standard_changed ? "filtered " : "",
			    index + 1);
}

static struct slice take_line(struct cursor *cursor)
{
	struct slice line = cursor->rest;

	slice_next_line(&cursor->rest, &line);
	cursor->index++;
	return line;
}

static struct line_pair take_pair(struct cursor *standard, struct cursor *actual)
{
	struct line_pair pair = { .standard_index = standard->index,
				  .actual_index = actual->index };

	pair.standard = take_line(standard);
	pair.actual = take_line(actual);
	return pair;
}

/* How many bytes agree, counted from the start; or at the start and the end, if that is more. */
static size_t resemblance(struct slice a, struct slice b)
{
	const size_t len = MIN(a.len, b.len), ends = common_prefix(a, b) + common_suffix(a, b);
	size_t equal = 0;

	for (size_t i = 0; i < len; i++)
		equal += a.ptr[i] == b.ptr[i];
	return MAX(equal, MIN(ends, len));
}

/* Pass over up to `surplus` lines of the longer side, if a later one is clearly more like the next
 * line of the shorter.  Returns how many. */
static size_t skip_to_likeliest(struct cursor *longer, struct cursor shorter, size_t surplus)
{
	const struct slice line = take_line(&shorter);
	const size_t start = longer->index;
	struct cursor ahead = *longer;
	size_t best = resemblance(line, take_line(&ahead)) + line.len / 4;

	for (size_t i = 0; i < MIN(surplus, LOOK_AHEAD) && best < line.len; i++) {
		const struct cursor candidate = ahead;
		const size_t score = resemblance(line, take_line(&ahead));

		if (score > best) {
			best = score;
			*longer = candidate;
		}
	}
	return longer->index - start;
}

void text_each_changed_pair(const struct text_difference *text, const struct hunk *hunk,
			    line_visitor *visit, void *context)
{
	struct cursor standard = { line_range_text(text->standard, hunk->standard),
				   hunk->standard.first };
	struct cursor actual = { line_range_text(text->actual, hunk->actual), hunk->actual.first };
	const size_t pairs = MIN(hunk->standard.count, hunk->actual.count);
	size_t surplus = MAX(hunk->standard.count, hunk->actual.count) - pairs;

	for (size_t i = 0; i < pairs; i++) {
		if (surplus > 0)
			surplus -= hunk->standard.count > pairs ?
					   skip_to_likeliest(&standard, actual, surplus) :
					   skip_to_likeliest(&actual, standard, surplus);
		const struct line_pair pair = take_pair(&standard, &actual);

		visit(context, &pair);
	}
}

struct row_walk {
	struct cursor standard, actual; /* what is left of the hunk */
	row_visitor *visit;
	void *context;
	size_t pairs;
};

static void visit_lone_line(struct row_walk *walk, bool is_standard)
{
	struct diff_row row = { { { walk->standard.rest.ptr, 0 },
				  { walk->actual.rest.ptr, 0 },
				  walk->standard.index,
				  walk->actual.index },
				walk->pairs };

	if (is_standard)
		row.lines.standard = take_line(&walk->standard);
	else
		row.lines.actual = take_line(&walk->actual);
	walk->visit(walk->context, &row);
}

static void visit_lone_lines(struct row_walk *walk, const char *standard_end,
			     const char *actual_end)
{
	while (walk->standard.rest.ptr < standard_end)
		visit_lone_line(walk, true);
	while (walk->actual.rest.ptr < actual_end)
		visit_lone_line(walk, false);
}

static void visit_up_to_pair(void *context, const struct line_pair *pair)
{
	struct row_walk *walk = context;

	visit_lone_lines(walk, pair->standard.ptr, pair->actual.ptr);
	walk->visit(walk->context, &(struct diff_row){ *pair, walk->pairs++ });
	walk->standard = (struct cursor){ slice_skip(walk->standard.rest, pair->standard.len),
					  pair->standard_index + 1 };
	walk->actual = (struct cursor){ slice_skip(walk->actual.rest, pair->actual.len),
					pair->actual_index + 1 };
}

void hunk_each_row(const struct text_difference *text, const struct hunk *hunk, row_visitor *visit,
		   void *context)
{
	struct row_walk walk = {
		{ line_range_text(text->standard, hunk->standard), hunk->standard.first },
		{ line_range_text(text->actual, hunk->actual), hunk->actual.first },
		visit,
		context,
	};

	text_each_changed_pair(text, hunk, visit_up_to_pair, &walk);
	visit_lone_lines(&walk, slice_end(walk.standard.rest), slice_end(walk.actual.rest));
}

static void each_unequal_match(struct cursor standard, struct cursor actual, size_t end,
			       line_visitor *visit, void *context)
{
	while (standard.index < end && standard.rest.len > 0) {
		const struct line_pair pair = take_pair(&standard, &actual);

		if (!slice_equal(pair.standard, pair.actual))
			visit(context, &pair);
	}
}

static struct cursor cursor_after(struct slice text, struct line_range range)
{
	return (struct cursor){ slice_skip(text, range.end), range.first + range.count };
}

void text_each_unequal_pair(const struct text_difference *text, line_visitor *visit, void *context)
{
	struct hunk last = { 0 };

	for (size_t i = 0;; i++) {
		const struct hunk *next = i < text->hunks.len ? &text->hunks.items[i] : NULL;

		if (text->matcher->is_tolerant)
			each_unequal_match(cursor_after(text->standard, last.standard),
					   cursor_after(text->actual, last.actual),
					   next ? next->standard.first : SIZE_MAX, visit, context);
		if (!next)
			return;
		text_each_changed_pair(text, next, visit, context);
		last = *next;
	}
}
