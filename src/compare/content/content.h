/* content.h: comparing by content: tables, trees, and files that hold them.  Prints nothing.
 *
 * Each function returns 0 with the verdict in `out`, or -1 if there is none.  `out->values` holds
 * the first CONTENT_MAX_LISTED discrepancies and the count of all, with text that
 * is in the arena. */
#ifndef COMPARE_CONTENT_CONTENT_H
#define COMPARE_CONTENT_CONTENT_H

#include "compare/compare.h"
#include "compare/content/options.h"
#include "table/read.h"

enum { CONTENT_MAX_LISTED = 100 };

/* The format of that name.  Unlike the rest, it gives no verdict; its error lists the formats. */
int find_format(enum format *out, const char *name, struct location at, struct arena *arena,
		struct error *err);

/* For a request whose spec has a format.  Datatypes and metadata are compared too.  A setting that
 * cannot apply to the format is an error. */
int compare_content(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, struct arena *arena, struct error *err);

/* The same, starting from `extra` for what a spec cannot say, such as ignored paths. */
int compare_content_with(struct difference *out, struct comparer *comparer,
			 const struct comparison *request, const struct content_options *extra,
			 struct arena *arena, struct error *err);

/* A named column that the standard lacks, or a key that it repeats, is an error; in the actual
 * table either is a difference. */
int compare_tables(struct difference *out, const struct table *standard, const struct table *actual,
		   const struct content_options *options, struct arena *arena, struct error *err);

/* The order of a map's keys is free, and that of a list is not. */
int compare_trees(struct difference *out, const struct tree *standard, const struct tree *actual,
		  const struct content_options *options, struct arena *arena, struct error *err);

#endif
