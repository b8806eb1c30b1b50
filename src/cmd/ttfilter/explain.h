/* explain.h: show what the rules do to each line of a text. */
#ifndef CMD_TTFILTER_EXPLAIN_H
#define CMD_TTFILTER_EXPLAIN_H

#include "base/color.h"
#include "filter/trace.h"

/* Print each input line with the rules that acted on it, and then the rules that acted on none. */
void explain(FILE *out, const struct filter_trace *trace, const struct filter_spec *spec,
	     const struct palette *palette, struct arena *arena);

#endif
