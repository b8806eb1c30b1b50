/* recheck.h: judge an earlier result again under today's settings, and start no program.
 *
 * Today's plan is made for the sandbox that the run left, and those of its checks that only read
 * are run again.  The findings of the steps and of the other checks carry over, so a crash, a
 * timeout or a wrong exit status stays a failure.  ttapprove and `ttrun --recheck` both work this
 * way. */
#ifndef RUN_RECHECK_H
#define RUN_RECHECK_H

#include "model/trial.h"

/* Whether the run left anything to judge. */
bool has_kept_outputs(const struct result *result);

/* Each of these takes a trial with its arena, run, test, comparer and `earlier` result set. */

/* Fill in the trial's result, but for the details that trial_explain() adds. */
void recheck_kept(struct trial *trial);

/* For a result with nothing kept: NULL if its rules and standards are unchanged or no stricter, and
 * else why it may not hold. */
const char *recheck_unkept(struct trial *trial);

/* A copy of `earlier` in `arena`, with the outputs that differ today and their specs of today. */
struct result *recheck_for_approval(struct trial *trial, struct arena *arena);

#endif
