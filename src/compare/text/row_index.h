/* row_index.h: find the actual lines that match a standard line, without trying them all.
 *
 * Matching under a tolerance is not transitive, so it cannot be hashed.  Instead each actual line
 * is a point: the hash of its text without the numbers, and then those numbers.  A standard line is
 * a box that holds all that could match it.  A k-d tree gives the points in the box, and each is
 * put to the real test. */
#ifndef COMPARE_TEXT_ROW_INDEX_H
#define COMPARE_TEXT_ROW_INDEX_H

#include "compare/text/texts.h"

/* It lives in `arena`, and borrows `texts`. */
struct row_index;
struct row_index *row_index_new(const struct texts *texts, struct item_range actual,
				struct arena *arena);

/* Some of an index's lines: at first, and after a refill, all. */
struct row_set;
struct row_set *row_set_new(const struct row_index *index, struct arena *arena);
void row_set_refill(struct row_set *set, const struct row_index *index);

/* Deal the standard lines out among the leaves of the tree by rank, so that each leaf gets about as
 * many as it has rows.  Returns the home of each, for row_index_take_at_home(). */
const uint32_t *row_index_deal(const struct row_index *index, struct item_range standard,
			       struct arena *arena);

/* Take a line that matches the target out of `set`, from that leaf alone.  NO_LINE if none does. */
line_index row_index_take_at_home(struct row_index *index, struct row_set *set, uint32_t home);

/* Choose the standard line that searches are for. */
void row_index_set_target(struct row_index *index, size_t standard);

struct row_search {
	struct row_set *set; /* where to look, and what is found leaves it; NULL for everywhere */
	line_index *found;
	size_t wanted; /* the room in `found` */
	size_t max_misses; /* give up after so many lines in the box have failed the real test */
	bool skips_test; /* leave that test out, so that some lines found may not match */
};

/* Returns how many lines were found.  The nearest tend to come first. */
size_t row_index_search(struct row_index *index, struct row_search search);

/* How many lines have failed the real test in all searches so far. */
size_t row_index_misses(const struct row_index *index);

#endif
