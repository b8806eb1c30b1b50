/* diff.h: what must change to turn one sequence, or one text, into another.
 *
 * A diff is always right: what it leaves unchanged pairs off, in order, as equal.  It is also the
 * shortest there is, unless the input is large and finding that would cost too much.  Results are
 * in order, none is empty, and something unchanged lies between any two. */
#ifndef DIFF_DIFF_H
#define DIFF_DIFF_H

#include "base/vec.h"

/* Items `first` (from 0) to `first + count - 1`.  If it is empty, it lies before item `first`. */
struct item_range {
	size_t first, count;
};

/* These items of the standard give way to those of the actual sequence. */
struct edit {
	struct item_range standard, actual;
};

struct edits {
	VEC_OF(struct edit);
};

/* Two sequences known only by their equality, which need not be transitive. */
struct sequences {
	size_t standard_len, actual_len;
	bool (*equal)(void *context, size_t standard_index, size_t actual_index);
	void *context;
	size_t more_items; /* if these are one piece of many, the items of the rest: they share a
			      budget */
	const bool *is_abandoned; /* or NULL.  Once `equal` sets it, the edits soon come, and mean
				     nothing. */
};

/* Append the edits to `out`, which grows in `arena` (NULL for the heap).  `equal` is called about
 * once for each item plus the square of the number changed, and at worst some hundreds of times for
 * each item. */
void diff_sequences(struct edits *out, const struct sequences *sequences, struct arena *arena);

/* Whole lines of a text, each with its LF: by number (from 0), and as bytes
 * `start` to `end - 1`. */
struct line_range {
	size_t first, count;
	size_t start, end;
};

/* One run of changed lines, without context.  Either side may be empty. */
struct hunk {
	struct line_range standard, actual;
};

struct hunks {
	VEC_OF(struct hunk);
};

static inline struct slice line_range_text(struct slice text, struct line_range range)
{
	return (struct slice){ text.ptr + range.start, range.end - range.start };
}

/* The hunks between two texts whose lines are equal if their bytes are, the LF included.  They live
 * as long as `arena`, and the list cannot grow. */
struct hunks diff_texts(struct slice standard, struct slice actual, struct arena *arena);

#endif
