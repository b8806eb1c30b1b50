/* line_ends.h: text in which LF, CRLF and a lone CR all end a line. */
#ifndef BASE_LINE_ENDS_H
#define BASE_LINE_ENDS_H

#include "base/buffer.h"

/* Just after the first line end in `text`, or at its end. */
const char *after_first_line(struct slice text);

/* Whether some CR in `text` is not followed by LF. */
bool has_lone_cr(struct slice text);

/* Append `text` with LF for each CRLF and lone CR. */
void add_normalized(struct buffer *out, struct slice text);

/* The same as a view: `text` itself if it has no CR. */
struct slice normalized(struct slice text, struct arena *arena);

/* `text` with LF for every line end: itself if it has no CR, or else a copy in `scratch`. */
struct slice with_plain_line_ends(struct slice text, struct buffer *scratch);

#endif
