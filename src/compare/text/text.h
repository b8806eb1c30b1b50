/* text.h: compare two files as text. */
#ifndef COMPARE_TEXT_TEXT_H
#define COMPARE_TEXT_TEXT_H

#include "compare/compare.h"

/* compare(), for a spec without a format. */
int compare_text(struct difference *out, struct comparer *comparer,
		 const struct comparison *request, struct arena *arena, struct error *err);

#endif
