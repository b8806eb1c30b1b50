#include "diff/slide.h"

#include "diff/scan.h"

/* How far back from its latest place a hunk looks for a blank line to end on. */
enum { BLANK_SEARCH_BYTES = 8192 };

/* The side of a hunk that has lines, and the stretch of its text between the hunks beside it. */
struct track {
	const char *low, *start, *end, *high;
};

static struct track track_of(struct slice text, const struct line_range *previous,
			     const struct line_range *range, const struct line_range *next)
{
	return (struct track){ text.ptr + previous->end, text.ptr + range->start,
			       text.ptr + range->end, text.ptr + next->start };
}

/* Move `hunk` so that the side on `track` ends at `end`. */
static void move_to(struct hunk *hunk, struct track track, const char *end)
{
	const size_t bytes = (size_t)(end - track.end); /* these wrap around for a move back */
	const size_t lines = end < track.end ? -count_newlines(slice_between(end, track.end)) :
					       count_newlines(slice_between(track.end, end));
	struct line_range *sides[] = { &hunk->standard, &hunk->actual };

	for (size_t i = 0; i < ARRAY_LEN(sides); i++) {
		sides[i]->first += lines;
		sides[i]->start += bytes;
		sides[i]->end += bytes;
	}
}

static const char *best_end(const char *earliest, const char *latest, const char *text_start)
{
	for (const char *end = latest; end >= earliest && latest - end < BLANK_SEARCH_BYTES;
	     end--) {
		const struct slice before = slice_between(text_start, end);

		if (slice_ends_with(before, "\n\n") || slice_ends_with(before, "\n\r\n"))
			return end;
	}
	return latest;
}

static void slide(struct hunk *hunk, struct track track, bool has_previous, bool has_next)
{
	size_t lines;
	const size_t back = common_last_lines(slice_between(track.low, track.start),
					      slice_between(track.low, track.end));
	const size_t on = common_first_lines(slice_between(track.start, track.high),
					     slice_between(track.end, track.high), &lines);

	if (back == 0 && on == 0)
		return;
	if (has_previous && track.start - back == track.low)
		move_to(hunk, track, track.end - back);
	else if (has_next && track.end + on == track.high)
		move_to(hunk, track, track.high);
	else
		move_to(hunk, track, best_end(track.end - back, track.end + on, track.low));
}

static void extend(struct line_range *range, struct line_range more)
{
	range->count += more.count;
	range->end = more.end;
}

void slide_hunks(struct hunks *hunks, struct slice standard, struct slice actual)
{
	const struct hunk start = { 0 };
	const struct hunk end = { .standard.start = standard.len, .actual.start = actual.len };
	size_t kept = 0;

	for (size_t i = 0; i < hunks->len; i++) {
		struct hunk hunk = hunks->items[i];
		const struct hunk *previous = kept > 0 ? &hunks->items[kept - 1] : &start;
		const struct hunk *next = i + 1 < hunks->len ? &hunks->items[i + 1] : &end;

		if (hunk.actual.count == 0)
			slide(&hunk,
			      track_of(standard, &previous->standard, &hunk.standard,
				       &next->standard),
			      previous != &start, next != &end);
		else if (hunk.standard.count == 0)
			slide(&hunk,
			      track_of(actual, &previous->actual, &hunk.actual, &next->actual),
			      previous != &start, next != &end);
		if (kept > 0 && previous->standard.end == hunk.standard.start) {
			extend(&hunks->items[kept - 1].standard, hunk.standard);
			extend(&hunks->items[kept - 1].actual, hunk.actual);
		} else {
			hunks->items[kept++] = hunk;
		}
	}
	hunks->len = kept;
}
