/* scalars.h: whether two cells, or two scalars of trees, agree. */
#ifndef COMPARE_VALUE_SCALARS_H
#define COMPARE_VALUE_SCALARS_H

#include "compare/value/findings.h"

/* `tolerance` is NULL for none.  Fails only if a filter rule does. */
int compare_cells(struct scalar_verdict *out, struct cell standard, struct cell actual,
		  const struct tolerance *tolerance, struct content_findings *findings);

/* The two steps of that for strings.  What is filtered is in the scratch arena. */
int filter_strings(struct slice *standard, struct slice *actual, struct content_findings *findings);
bool strings_agree(struct slice standard, struct slice actual, const struct compare_spec *spec);

enum { NEGATED_TEXT_SIZE = 512 };

/* A number with the other sign, whose text is in `room`; any other cell as it is. */
struct cell negated_cell(struct cell cell, char room[NEGATED_TEXT_SIZE]);

/* The scale of a block of numbers, once `cell` of the standard has joined it. */
double scale_with(double scale, struct cell cell);

/* Show two cells that have been compared to the request's watcher, if there is one and both are
 * numbers.  `place` has the name, the column and the row. */
void watch_cells(struct compared_cell place, struct cell standard, struct cell actual,
		 const struct scalar_verdict *verdict, const struct tolerance *tolerance,
		 const struct content_findings *findings);

/* The quick way for the texts of two cells of one datatype, under a tolerance.  False if it cannot
 * tell. */
bool compare_number_texts(struct scalar_verdict *out, struct slice standard, struct slice actual,
			  enum datatype type, const struct tolerance *tolerance,
			  struct content_findings *findings);

/* The magnitude from which on `cap_absolute` changes nothing: 0 if it never does. */
double uncapped_magnitude(const struct content_findings *findings);

/* The file's tolerance for values whose largest magnitude in the standard is `largest`. */
struct tolerance capped_tolerance(const struct content_findings *findings, double largest);

#endif
