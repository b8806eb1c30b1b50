/* write.h: a difference, for a person or a program to read.  The caller checks the stream. */
#ifndef REPORT_DIFFERENCE_WRITE_H
#define REPORT_DIFFERENCE_WRITE_H

#include <limits.h>
#include <stdio.h>

#include "advise/summary/summary.h"
#include "base/color.h"
#include "base/json_writer.h"
#include "compare/difference.h"
#include "diff/diff.h"

enum { DEFAULT_CONTEXT = 3, WHOLE_CONTEXT = INT_MAX, MIN_PAGE_WIDTH = 40 };

/* A zeroed style gives a unified diff with no header, context or colour, and bytes as they are. */
struct difference_style {
	const char *standard_label, *actual_label; /* both, or neither for no header */
	bool labels_are_paths; /* and are written so that patch(1) reads them whole */
	unsigned context; /* unchanged lines around each hunk */
	const struct palette *palette; /* NULL for no colour */
	bool harmless; /* control characters and stray bytes are escaped, as a terminal needs */
	size_t max_width; /* longer lines are cut to the part that differs; 0 for no limit */
	size_t max_lines; /* of a diff that follows a summary, about; 0 for no limit */
	size_t side_by_side; /* the width of two columns, or 0 for a unified diff */
};

/* What differs: the diff of two texts, or a line for each value or file. */
void difference_write(FILE *out, const struct difference *difference,
		      const struct difference_style *style);

/* What that leaves unsaid: the notes and the summary.  Each line starts with `prefix`, and is
 * harmless. */
void difference_explain(FILE *out, const struct difference *difference, const char *prefix);

/* The lines of a summary, made harmless. */
void summary_write(FILE *out, const struct summary *summary);

/* The notes, the summary and then the difference.  If that is cut, the rows that the summary points
 * to stay, and a line counts the others. */
void difference_write_summed(FILE *out, const struct difference *difference,
			     const struct summary *summary, const struct difference_style *style);

/* The same as harmless plain text, in lines of about `max_width` characters.  0 is no limit. */
void difference_write_brief(FILE *out, const struct difference *difference, size_t max_lines,
			    size_t max_width);

/* The same for one hunk of a text, with context up to the hunks beside it. */
void difference_write_hunk(FILE *out, const struct text_difference *text, size_t index,
			   const struct summary *summary, const struct difference_style *style);

/* A file that is new ('+') or gone ('-').  If it is cut, its last line and a line with a NaN or an
 * infinity stay.  A binary file is only measured. */
void difference_write_file(FILE *out, struct slice text, char sign,
			   const struct difference_style *style);

/* One JSON object, on one line. */
void difference_write_json(FILE *out, const struct difference *difference);

/* A part of that JSON: the members "values", "total_values" and "worst". */
void discrepancies_write_json(struct json *json, const struct discrepancies *values, size_t max);

#endif
