/* blanks.h: differences in line ends and blanks, and the filter rules that hide them.
 *
 * Each function adds to `remedy` a rule for something in which two lines differ, and returns false
 * if it has none to add. */
#ifndef ADVISE_ADVICE_BLANKS_H
#define ADVISE_ADVICE_BLANKS_H

#include "advise/advice/remedy.h"

/* A byte-order mark, line ends, the final newline and trailing blanks.  `heeds_cr` is false if
 * CRLF matches LF as it is. */
bool hide_line_edges(struct remedy *remedy, struct slice standard, struct slice actual,
		     bool heeds_cr, struct arena *arena);

/* Indentation, and the gaps between words. */
bool hide_gaps(struct remedy *remedy, struct slice standard, struct slice actual,
	       struct arena *arena);

/* The rulers of a table, which grow with its widest number. */
bool hide_rulers(struct remedy *remedy, struct slice standard, struct slice actual,
		 struct arena *arena);

/* For a text that has an empty line where the other has none. */
bool hide_empty_lines(struct remedy *remedy, struct arena *arena);

#endif
