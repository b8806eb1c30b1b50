/* line.h: one line of a text as it is shown: marked, and cut to a width. */
#ifndef REPORT_DIFFERENCE_LINE_H
#define REPORT_DIFFERENCE_LINE_H

#include "report/difference/marks.h"
#include "report/difference/passage.h"

struct shown_line {
	struct slice text; /* without its LF */
	size_t focus; /* the first byte of the change, which a cut must keep in sight */
	struct marks marks;
};

/* Make ready the two lines of a changed row of `text`. */
void lines_prepare(struct shown_line *standard, struct shown_line *actual,
		   const struct diff_row *row, const struct text_difference *text,
		   const struct printer *printer);

/* The same for a line that stands alone. */
void line_prepare(struct shown_line *shown, struct slice line, const struct printer *printer);

/* The first byte to show so that the focus is in sight, if there is room for `width`. */
size_t line_first_shown(const struct shown_line *line, size_t width);

/* The parts that have room, in order: one, or one round each of the marks' foci.  Returns how many
 * there are.  A `width` of 0 is no limit. */
size_t line_parts(struct slice out[MAX_FOCI], const struct shown_line *line, size_t width);

/* Print `part` of the line's text, with its marks.  `print` is given each piece. */
void line_print_part(const struct printer *printer, const struct shown_line *line,
		     struct slice part, void (*print)(void *context, struct slice piece),
		     void *context);

/* Bytes `start` to `end` of `text`, as far as it goes, with each end moved back to the start of its
 * character. */
struct slice characters_between(struct slice text, size_t start, size_t end);

#endif
