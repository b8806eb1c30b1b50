/* Walk both texts in step.  Where they part, look for a few later lines of one in the other, and
 * diff only what lies before the place where they meet again.
 *
 * That is greedy, and repeated text can lead it astray.  But a shorter diff can only come from
 * pairing a line that this one removes with an equal line that it adds somewhere, so counting such
 * pairs bounds the loss.  In a text of few distinct lines there are many by chance; then only those
 * count that also have equal lines around them, as they do when the walk is out of step. */
#include "diff/sparse.h"

#include "base/map.h"
#include "diff/scan.h"

enum {
	PROBE_BYTES = 128,
	PROBE_LINES = 3,
	NEAREST_PROBE = 256,
	FURTHEST_PROBE = 1 << 20,
	LONGEST_LAST_GAP = 1 << 18,
	SPARE_PAIRS = 16, /* lines both removed and added that any diff may have */
	LINES_PER_PAIR = 200, /* and one more for so many changed lines */
	BYTES_PER_CHANGE = 128, /* with less text for each changed line, counting costs too much */
	SPARE_CHANGES = 16384,
	SURROUNDINGS = 2, /* lines on each side */
	MANY_LINES = 1 << 20,
};

struct line_counts {
	struct slice standard, actual;
	struct arena *arena;
	size_t surroundings; /* how many lines on each side are entered with a line */
	struct map surplus; /* for each entry, a ptrdiff_t: times added less times removed */
	size_t hunks, changed, pairs;
};

static void enter_lines(struct line_counts *counts, struct slice text, struct line_range range,
			int sign)
{
	struct slice rest = line_range_text(text, range), line;

	while (slice_next_line(&rest, &line)) {
		const struct slice entry = slice_between(
			last_lines(slice_between(text.ptr, line.ptr), counts->surroundings).ptr,
			slice_end(first_lines(slice_between(rest.ptr, slice_end(text)),
					      counts->surroundings)));
		ptrdiff_t *surplus = map_get(&counts->surplus, entry);

		if (!surplus) {
			surplus = ARENA_NEW(counts->arena, ptrdiff_t);
			map_put(counts->arena, &counts->surplus, entry, surplus);
		}
		counts->pairs += *surplus * sign < 0;
		*surplus += sign;
	}
}

/* Enter the hunks that are new, and tell whether the walk may go on. */
static bool enter_hunks(struct line_counts *counts, const struct hunks *hunks)
{
	while (counts->hunks < hunks->len) {
		const struct hunk *hunk = &hunks->items[counts->hunks++];

		counts->changed += hunk->standard.count + hunk->actual.count;
		if (counts->changed >
		    SPARE_CHANGES + (hunk->standard.end + hunk->actual.end) / BYTES_PER_CHANGE)
			return false;
		enter_lines(counts, counts->standard, hunk->standard, -1);
		enter_lines(counts, counts->actual, hunk->actual, 1);
		if (counts->pairs <= SPARE_PAIRS + counts->changed / LINES_PER_PAIR)
			continue;
		if (counts->surroundings > 0)
			return false;
		*counts = (struct line_counts){ counts->standard, counts->actual, counts->arena,
						SURROUNDINGS };
	}
	return true;
}

/* The first LF from `distance` on, and a few whole lines after it.
 * Empty if the text ends first. */
static struct slice probe_at(struct slice text, size_t distance)
{
	const char *start = memchr(text.ptr + distance, '\n', text.len - distance);
	const char *last = start;

	for (size_t lines = 0; last && (lines < PROBE_LINES || last - start < PROBE_BYTES); lines++)
		last = memchr(last + 1, '\n', (size_t)(slice_end(text) - last - 1));
	return last ? slice_between(start, last + 1) : (struct slice){ text.ptr, 0 };
}

/* Cut two texts that start unlike to what comes before they meet again, or end. */
static bool cut_at_meeting(struct slice *a, struct slice *b)
{
	for (size_t distance = NEAREST_PROBE; distance < a->len;) {
		const struct slice probe = probe_at(*a, distance);

		if (probe.len == 0)
			break;
		const size_t end = (size_t)(slice_end(probe) - a->ptr);
		const char *found =
			slice_find((struct slice){ b->ptr, MIN(b->len, 2 * end) }, probe);

		if (found) {
			*a = slice_between(a->ptr, probe.ptr + 1);
			*b = slice_between(b->ptr, found + 1);
			return true;
		}
		if (distance > FURTHEST_PROBE)
			return false;
		distance = end + end / 2;
	}
	return a->len + b->len <= LONGEST_LAST_GAP;
}

/* Diff up to the next meeting, and move past it and all that is equal after it. */
static bool step(struct hunks *out, struct region *a, struct region *b)
{
	struct slice a_gap = a->text, b_gap = b->text;

	if (!cut_at_meeting(&a_gap, &b_gap))
		return false;
	const size_t equal = common_last_lines(a_gap, b_gap);

	regions_diff(out, a, a_gap.len - equal, b, b_gap.len - equal, MANY_LINES);
	regions_skip_equal(a, b);
	return true;
}

bool sparse_diff(struct hunks *out, struct region a, struct region b)
{
	struct line_counts counts = {
		.standard = slice_between(a.text.ptr - a.offset, slice_end(a.text)),
		.actual = slice_between(b.text.ptr - b.offset, slice_end(b.text)),
		.arena = arena_new(),
	};
	bool is_sound = true;

	while (is_sound && a.text.len + b.text.len > 0)
		is_sound = step(out, &a, &b) && enter_hunks(&counts, out);
	arena_free(counts.arena);
	return is_sound;
}
