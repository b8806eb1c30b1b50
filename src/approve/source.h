/* source.h: the stored lines behind a filtered text, from which a standard is spliced. */
#ifndef APPROVE_SOURCE_H
#define APPROVE_SOURCE_H

#include "compare/text/difference.h"
#include "filter/trace.h"

enum line_role {
	ROLE_HIDDEN, /* filtered away */
	ROLE_BODY,
	ROLE_GROUPED, /* among unordered lines */
};

struct source_line {
	struct slice text; /* with its own line end */
	enum line_role role;
	unsigned rule; /* the one that hid it or grouped it */
	bool is_taken; /* by an approved change: out of the standard, or into it */
};

struct source {
	struct source_line *lines;
	size_t len;
	size_t *origins; /* for each line that the difference shows: its line here, or NO_ORIGIN */
	size_t origin_count;
};

/* The lines of `stored`, which the difference shows through `filter`.  `reordered` is the
 * difference if this is its actual side, else NULL. */
int source_trace(struct source *out, const struct filter *filter, struct slice stored,
		 const struct text_difference *reordered, struct arena *arena, struct error *err);

/* The lines of a text that is already filtered, with the groups of `filter`. */
struct source source_of_filtered(const struct filter *filter, struct slice text,
				 struct arena *arena);

#endif
