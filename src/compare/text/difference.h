/* difference.h: how two texts differ, line by line and number by number.
 *
 * It lives in the arena given to compare(), and borrows from the request's spec and texts.  Lines
 * are indexed from 0.  One thread at a time may use it. */
#ifndef COMPARE_TEXT_DIFFERENCE_H
#define COMPARE_TEXT_DIFFERENCE_H

#include "diff/diff.h"
#include "number/tolerance.h"

struct text_difference {
	/* The filtered texts.  Under a tolerance, one that holds a lone CR is normalised, and the
	 * lines of the actual text's unordered groups stand in the order of their partners. */
	struct slice standard, actual;
	struct hunks hunks; /* the lines outside them pair off, in order, as matching */

	/* For each line of `actual`, its index before the reordering; NULL if there was none. */
	const size_t *actual_places;

	/* Whether filtering changed the standard; and then, if it was traced, the stored line that
	 * each of its lines came from. */
	bool is_standard_changed;
	const size_t *standard_origins;

	const struct line_matcher *matcher;
	const struct coverage *const *coverages; /* of each standard line, or NULL */
};

/* A line of each text, with its line end. */
struct line_pair {
	struct slice standard, actual;
	size_t standard_index, actual_index;
};

/* Two numbers at the same place in a pair of lines, written differently.  They point into the
 * lines. */
struct number_pair {
	struct decimal standard, actual;
	const struct tolerance *tolerance; /* NULL if none applies: they had to be written alike */
	bool is_close;
	struct deviation deviation;
};

enum likeness { LINES_MATCH, LINES_DIFFER_IN_NUMBERS, LINES_DIFFER_IN_TEXT };

typedef void number_visitor(void *context, const struct number_pair *numbers);
typedef void line_visitor(void *context, const struct line_pair *lines);

/* Compare any two lines as the verdict does.  `visit`, unless NULL, gets each pair of numbers that
 * are written differently, close or not, as far as the text between them agrees.  Without it
 * the first difference settles the answer. */
enum likeness text_compare_lines(const struct text_difference *text, const struct line_pair *lines,
				 number_visitor *visit, void *context);

/* Visit the lines of a hunk that seem to have become one another: as many as its
 * shorter side has. */
void text_each_changed_pair(const struct text_difference *text, const struct hunk *hunk,
			    line_visitor *visit, void *context);

/* The same for every hunk, and for the matching lines between them that are not the same bytes. */
void text_each_unequal_pair(const struct text_difference *text, line_visitor *visit, void *context);

/* A changed line, beside the one that it became or came from.  A side that has none has no
 * bytes, and stands where the line would go. */
struct diff_row {
	struct line_pair lines;
	size_t pairs_before; /* the earlier rows of its hunk that have both sides */
};

typedef void row_visitor(void *context, const struct diff_row *row);

/* Visit every line of a hunk, in order. */
void hunk_each_row(const struct text_difference *text, const struct hunk *hunk, row_visitor *visit,
		   void *context);

/* A line of `standard` for messages: "line 12" of the stored file, or else "filtered line 9". */
const char *text_line_name(const struct text_difference *text, size_t index, struct arena *arena);

/* The place of a line of `actual` in the filtered actual text. */
static inline size_t text_actual_place(const struct text_difference *text, size_t index)
{
	return text->actual_places ? text->actual_places[index] : index;
}

#endif
