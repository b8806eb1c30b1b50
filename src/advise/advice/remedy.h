/* remedy.h: proposals as ttdiff's options and as lines of a file, and what each form comes to. */
#ifndef ADVISE_ADVICE_REMEDY_H
#define ADVISE_ADVICE_REMEDY_H

#include "advise/advice/advice.h"

/* Any rule evens out line ends, and no key does that for one stem.  This one does nothing else. */
#define LINE_ENDS_RULE "\\r{REPLACE }"
#define EMPTY_LINES_RULE "^\\s*$"

/* The options, and the comparison that `base` becomes with them. */
struct strings remedy_options(const struct proposals *proposals, const struct comparison *base,
			      struct arena *arena);
struct comparison with_options(const struct proposals *proposals, const struct comparison *base,
			       const struct spec_origin *origin, struct arena *arena);

/* The lines in the origin's syntax; none if that cannot say them all. */
struct strings remedy_lines(const struct proposals *proposals, const struct spec_origin *origin,
			    struct arena *arena);

/* The spec that comes of reading config lines after the origin's config. */
int spec_with_lines(struct compare_spec *out, const struct strings *lines,
		    const struct spec_origin *origin, struct arena *arena, struct error *err);

#endif
