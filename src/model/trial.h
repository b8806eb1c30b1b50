/* trial.h: one attempt at a case, as its plan and its checks see it. */
#ifndef MODEL_TRIAL_H
#define MODEL_TRIAL_H

#include "compare/compare.h"
#include "model/case.h"
#include "model/notice.h"
#include "model/plan.h"
#include "model/result.h"

/* What all the cases of a run share.  Paths are absolute. */
struct run_context {
	const char *root;
	const char *directory;
	const char *program_root; /* what {root} means in commands: `root`, or another revision's */
	/* When revisions are compared: the top of the tree that `program_root` is in, and the root
	 * in the user's own files.  Otherwise NULL. */
	const char *program_top, *working_root;
	double timeout; /* --timeout, which replaces any that a test sets; or 0 */
	double default_timeout; /* for steps that set none; or 0 */
	bool keeps_all; /* keep every sandbox, and list every output in the results */
	bool measures_tolerance;
	bool writes_nothing; /* not even into `directory`, which is that of a finished run */
	bool has_no_standards; /* only list the outputs: they are compared with another run's */
	bool lists_references; /* even so, run a workflow's validations: they list its outputs */
};

struct trial {
	struct arena *arena; /* lasts until the result has been handed on */
	const struct run_context *run;
	const struct test_case *test;
	const char *sandbox; /* absolute */
	unsigned attempt; /* from 1 */
	struct results members; /* the results of the case's `needs->members`, in that order */
	struct comparer *comparer;

	const struct result *earlier; /* in a recheck, which starts no program; else NULL */

	struct plan plan;
	struct outcome *outcomes; /* one for each step, of which the first `steps_run` ran */
	size_t steps_run;
	const struct check *check; /* the one that is running */
	struct finding *crash; /* the runner's finding about a program that died; or NULL */
	bool is_crash_excused;
	const struct finding *killed; /* the runner's note on a process left running; or NULL */

	/* Checks add to this.  The verdict, and a summary if none is set, come
	 * from the findings. */
	struct result result;
	struct {
		VEC_OF(struct output *);
	} compared; /* all outputs, also those that the result leaves out */
	bool wants_rerun; /* a check sets this to have the case run afresh */
};

/* Add a finding of the running check.  The caller may fill in more of it. */
struct finding *trial_find(struct trial *trial, enum verdict verdict, const char *format, ...)
	PRINTF_LIKE(3, 4) NEVER_NULL;

/* Add a note, as trial_find() does, and have the summary of the run count this test. */
struct finding *trial_notice(struct trial *trial, enum notice_kind kind, const char *format, ...)
	PRINTF_LIKE(3, 4) NEVER_NULL;

/* The worst verdict so far. */
enum verdict trial_verdict(const struct trial *trial);

/* Turn the failures so far into known ones, for this reason.  A crash still fails the case, and
 * so does a status by which a script says that it could not start its program. */
void trial_excuse(struct trial *trial, const char *reason);

/* The same, for a reason that names the crash itself. */
void trial_excuse_crash(struct trial *trial, const char *reason);

#endif
