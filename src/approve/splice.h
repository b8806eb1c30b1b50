/* splice.h: carry hunks of a filtered diff over to the stored text of the standard.
 *
 * Body lines that agree stay as they are, and only the gaps between them are rebuilt.  Rules with
 * state (ranges, LINES, LINE) can make any splice wrong, so there are several ways to treat the
 * hidden lines of a gap, and the caller checks the result of each. */
#ifndef APPROVE_SPLICE_H
#define APPROVE_SPLICE_H

#include "approve/source.h"

/* From the smallest edit to the largest. */
enum splice_way {
	SPLICE_KEEP_HIDDEN, /* the standard's hidden lines all stay, and none is added */
	SPLICE_FOLLOW_NEARBY, /* by a change, they come and go as in the output; the rest stay */
	SPLICE_FOLLOW_EVERYWHERE,
	SPLICE_COPY_NEARBY, /* by a change, they are the output's */
	SPLICE_WAY_COUNT,
};

struct splice;

/* The sources must show as many lines as `text` has, and are marked.  `approved` has a flag for
 * each hunk.  If `eol_is_free`, new lines end as the standard's do. */
struct splice *splice_new(const struct text_difference *text, struct source standard,
			  struct source actual, const bool *approved, bool eol_is_free,
			  struct arena *arena) NEVER_NULL;

/* Replace the content of `out` with the edited standard. */
void splice_write(struct buffer *out, const struct splice *splice, enum splice_way way);

#endif
