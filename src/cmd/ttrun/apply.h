/* apply.h: --apply, which writes what --learn or --calibrate proposes and checks that it works. */
#ifndef CMD_TTRUN_APPLY_H
#define CMD_TTRUN_APPLY_H

#include "advise/proposed.h"
#include "cmd/ttrun/repeats.h"

/* Two versions of a test's output that must agree under the new settings. */
struct expected_pass {
	const char *test, *name;
	struct side standard, actual;
};

struct expected_passes {
	VEC_OF(struct expected_pass); /* those of one test adjoin */
};

/* Without --apply, print `settings`.  With it, write them, show the edit, read the suite again and
 * try `passes` with the specs that the outputs of `run` then have; if one fails, the edit is undone
 * and that is an error.  Returns how many places are left for the user to edit, or -1. */
int settings_offer(const struct session *session, const struct proposed_settings *settings,
		   const struct repeat *run, const struct expected_passes *passes,
		   struct error *err);

#endif
