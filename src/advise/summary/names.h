/* names.h: what a person would call a number in a text.  This is a guess, and decides no verdict.
 *
 * The name is that of its column in a header above; else the last words before it in its line;
 * else the start of the nearest line with words above, which is the title of its block. */
#ifndef ADVISE_SUMMARY_NAMES_H
#define ADVISE_SUMMARY_NAMES_H

#include "base/arena.h"
#include "number/scan.h"
#include "table/header.h"

/* Start with all but `text` zero.  Numbers in the order of the text cost least. */
struct namer {
	struct slice text;
	struct slice line; /* in hand */
	struct slice title, header; /* above it; each may be empty */
	const char *separator; /* of the header */
	size_t width;
	bool is_under_header;
	struct header_names names; /* along the header */
	struct fields cells; /* and, in step, along the line */
	const char *cell_end;
	struct number_scanner scanner; /* along a line that is under no header */
	struct slice label;
	size_t numbers_read;
	const char *latest; /* the number that was named last */
	char column[32];
};

/* The name of the number at `at` in `line`, or nothing.  It lasts until the next call. */
struct slice name_of_number(struct namer *namer, struct slice line, const char *at);

/* "Step 250": the first name of `header` and the first cell of `row`.  NULL if the row does not fit
 * under the header, or if `other` starts with another cell. */
const char *row_label(struct slice header, struct slice row, struct slice other,
		      struct arena *arena);

#endif
