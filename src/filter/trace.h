/* trace.h: filter a text, and tell what became of each line and why.
 *
 * Lines are indexed from 0.  A trace lives in the arena, and points into the input
 * and the filter. */
#ifndef FILTER_TRACE_H
#define FILTER_TRACE_H

#include <stdint.h>

#include "filter/filter.h"

enum line_fate { LINE_KEPT, LINE_REWRITTEN, LINE_DROPPED, LINE_COLLECTED };

/* One rule acting on one input line.  A rewrite may leave the text as it was. */
struct filter_act {
	size_t line;
	enum line_fate fate; /* in a trace, never LINE_KEPT */
	bool is_unordered; /* which list the rule is in */
	size_t rule_index; /* in that list */
	const struct rule_text *rule;
	struct slice text; /* what the line was rewritten to, or collected as */
};

struct traced_line {
	struct slice text; /* in the input, with its own line end: LF, CRLF, CR or none */
	const struct filter_act *acts; /* in the order in which they happened */
	unsigned act_count;
	enum line_fate fate; /* that of its last act; dropped with none if keep rules left it out */
	const struct rule_text *kept_by; /* the first keep rule that chose it, or NULL */
};

/* The origin of a group's header and of the empty line after it. */
#define NO_ORIGIN SIZE_MAX

struct filter_trace {
	struct filtered filtered;

	/* The input, less a byte-order mark that the filter drops.  A lone CR ends a line here
	 * unless filter_is_empty(). */
	struct traced_line *lines;
	size_t line_count;

	/* For each line of `filtered.text`, the one input line that it came from.  Several have the
	 * same origin where a replacement put in an LF. */
	size_t *origins;
	size_t origin_count;

	bool *has_kept; /* for each keep rule that is not empty, whether it chose a line */
};

int filter_trace(struct filter_trace *out, const struct filter *filter, struct slice input,
		 struct arena *arena, struct error *err);

/* Only a trace's `origins` and their count, in much less memory. */
int filter_origins(const size_t **out, size_t *count, const struct filter *filter,
		   struct slice input, struct arena *arena, struct error *err);

#endif
