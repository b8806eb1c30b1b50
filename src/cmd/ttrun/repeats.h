/* repeats.h: run the chosen tests several times, to compare the runs with each other.
 *
 * No standard is consulted, every output is kept, and the history does not count the results. */
#ifndef CMD_TTRUN_REPEATS_H
#define CMD_TTRUN_REPEATS_H

#include "cmd/ttrun/session.h"

struct repeat {
	struct run_context context;
	struct map results; /* by id */
};

/* Call it once, on a loaded session.  The runs are removed with the session's arena. */
int repeats_prepare(struct session *session, struct error *err);

/* Run the cases of `session`, which may be an amended copy.  `number` tells the runs apart.  An
 * interrupt is an error. */
int repeat_run(struct repeat *out, const struct session *session, size_t number, struct error *err);

static inline const struct result *repeat_result(const struct repeat *repeat, const char *id)
{
	return map_get(&repeat->results, slice_of(id));
}

/* NULL if the programs of a test ran to their end, and else why not.  `result` may be NULL. */
const char *why_incomplete(const struct result *result);

#endif
