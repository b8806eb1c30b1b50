/* content.h: comparing two files by the tables or trees that they hold.  For compare() alone. */
#ifndef COMPARE_CONTENT_H
#define COMPARE_CONTENT_H

#include "compare/compare.h"
#include "table/read.h"

/* Read both sides as `format`, whatever the spec names. */
int compare_content(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, enum format format, struct arena *arena,
		    struct error *err);

#endif
