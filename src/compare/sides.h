/* sides.h: from a file as it is stored to what is compared of it.
 *
 * compare() does this by itself.  It is for code that also looks at the text, or changes it. */
#ifndef COMPARE_SIDES_H
#define COMPARE_SIDES_H

#include "compare/compare.h"

/* Give `side` its stored bytes, unless it has a text. */
int side_view(struct side *side, struct arena *arena, struct error *err);

/* Set `*start` to the first of what a viewed side holds.  If that is all of it, the side gets it as
 * its text; a larger one stays compressed, to be unpacked piece by piece. */
int side_unpack_if_small(struct side *side, struct slice *start, struct arena *arena,
			 struct error *err);

/* Give it the text that `spec` compares: unpacked, and then through the spec's command. */
int side_convert(struct side *side, const struct compare_spec *spec, struct arena *arena,
		 struct error *err);

/* The spec for texts that have been converted so.  It is `spec` itself if that has no command. */
const struct compare_spec *spec_after_conversion(const struct compare_spec *spec,
						 struct arena *arena);

/* Do that to both sides of a request for two files, and to its spec. */
int comparison_convert(struct comparison *request, struct arena *arena, struct error *err);

#endif
