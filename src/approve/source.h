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
	const char *start;
	unsigned rule; /* the one that hid it or grouped it */
	unsigned char role; /* an enum line_role, kept small as lines are many */
	bool is_taken; /* by an approved change: out of the standard, or into it */
};

struct source {
	struct source_line *lines; /* and one more, which starts at the end of the text */
	size_t len;
	size_t *origins; /* for each line that the difference shows: its line here, or NO_ORIGIN */
	size_t origin_count;
};

/* With its own line end. */
static inline struct slice source_line_text(const struct source_line *line)
{
	return slice_between(line[0].start, line[1].start);
}

/* The lines of `stored`, which the difference shows through `filter`.  `reordered` is the
 * difference if this is its actual side, else NULL. */
int source_trace(struct source *out, const struct filter *filter, struct slice stored,
		 const struct text_difference *reordered, struct arena *arena, struct error *err);

/* The lines of a text that is already filtered, with the groups of `filter`. */
struct source source_of_filtered(const struct filter *filter, struct slice text,
				 struct arena *arena);

#endif
