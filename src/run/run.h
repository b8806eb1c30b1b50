/* run.h: run cases, record their results and report them. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "model/record.h"
#include "model/totals.h"
#include "model/trial.h"
#include "report/reporter.h"
#include "run/commands.h"

enum { DEFAULT_OUTPUT_LIMIT_MB = 2048 };

enum after_failure { CARRY_ON, SKIP_THE_REST, FAIL_THE_REST };

struct run_options {
	/* With a NULL `directory` there is no record, and no case may have a sandbox.  A NULL
	 * `program_root` is the root. */
	struct run_context context;
	struct command_changes changes;
	unsigned jobs; /* at least 1 */
	unsigned retries;
	unsigned output_limit_mb; /* 0 for none */
	unsigned shard, shard_count; /* these four lines are only noted in the record */
	uint64_t selection;
	struct strings problems, request;
	struct notices notices;
	enum after_failure after_failure;
	bool keep_sandboxes;
	bool is_shared; /* other users may read the run directory, as far as the umask lets them */
	bool stream; /* copy the programs' output to ours as it comes */
	struct reporters reporters;
};

/* Run `cases` on this machine.  Fails only if the run itself cannot go on or be recorded. */
int run_cases(struct run_totals *out, const struct cases *cases, const struct run_options *options,
	      struct error *err);

#endif
