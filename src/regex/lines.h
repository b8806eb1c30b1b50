/* lines.h: find the lines of a large text that a regex matches, without visiting the others. */
#ifndef REGEX_LINES_H
#define REGEX_LINES_H

#include "regex/regex.h"

/* What the regex sees of a line. */
enum line_view {
	LINE_WITH_END, /* all, up to and with its LF */
	LINE_CHOMPED, /* that, less its LF or CRLF */
	LINE_AS_SHOWN, /* each part of that between lone CRs, less a byte-order mark */
};

struct line_search;

/* It lives in `arena`, and borrows `regex` and `text`. */
struct line_search *line_search_new(const struct regex *regex, struct slice text,
				    enum line_view view, struct arena *arena);

/* The next line that matches, as the regex saw it, and its groups as regex_search() gives them.
 * Returns 1, 0 at the end, or -1. */
int line_search_next(struct line_search *search, struct slice *line, struct slice *groups,
		     size_t count, struct error *err);

#endif
