/* refresh.h: stored results as they stand today, before any of them is offered. */
#ifndef CMD_TTAPPROVE_REFRESH_H
#define CMD_TTAPPROVE_REFRESH_H

#include "format/past_suites.h"

/* Those of `results` that may have changes, each judged again under today's settings.  A test that
 * is no longer in its suite is left out, with a warning if `warns`, and one that cannot be judged
 * is broken. */
struct results refresh_results(const struct results *results, struct past_suites *suites,
			       bool warns);

/* When it ran: "3 hours ago". */
const char *age_text(const struct result *result, struct arena *arena);

#endif
