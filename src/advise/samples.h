/* samples.h: the differing numbers of a text, a table or a tree, as the noise model takes them. */
#ifndef ADVISE_SAMPLES_H
#define ADVISE_SAMPLES_H

#include "advise/noise.h"
#include "compare/compare.h"
#include "compare/text/difference.h"

/* The lines, cells and values that differ in more than numbers.  Start with it zeroed. */
struct other_changes {
	size_t count;
	const char *first; /* where that is, or NULL */
};

/* Count lines of a text that start at `range` of its standard. */
void other_changes_add(struct other_changes *others, size_t count,
		       const struct text_difference *text, struct line_range range,
		       struct arena *arena);

/* Add to `noise` the numbers that fail in `difference`, which compare() gave for `comparison`.
 * Tables and trees are compared again, so a text needs neither that nor `comparer`.  Text goes
 * into `arena`. */
int noise_gather(struct noise *noise, struct other_changes *others,
		 const struct difference *difference, const struct comparison *comparison,
		 struct comparer *comparer, struct arena *arena, struct error *err);

/* For callers that pair lines themselves.  Lines in the order of the standard cost least. */
struct text_sampler *text_sampler_new(const struct text_difference *text, struct arena *arena);

/* Add the failing numbers of two lines, or nothing if this returns LINES_DIFFER_IN_TEXT.  The
 * standard's line must lie in the text. */
enum likeness noise_add_lines(struct noise *noise, struct text_sampler *sampler,
			      const struct line_pair *lines);

/* One pair that text_compare_lines() found in `line` of the standard, for is_noise(). */
struct noise_sample text_sample(struct text_sampler *sampler, struct slice line,
				const struct number_pair *numbers);

/* A pattern for the lines that start with the same words as `line`; NULL if it starts with none. */
const char *label_pattern(struct slice line, struct arena *arena);

/* What noise_gather() does for a text. */
void noise_gather_text(struct noise *noise, struct other_changes *others,
		       const struct text_difference *text, struct arena *arena);

#endif
