/* plan.h: what running a case takes.
 *
 * The runner makes the sandbox and fills it with the placements, runs the setup steps, lets each
 * check prepare, runs the other steps, and then runs every check in order.  The first bad step ends
 * the steps, and leaves out the checks that do not ask to follow one. */
#ifndef MODEL_PLAN_H
#define MODEL_PLAN_H

#include "model/result.h"
#include "process/process.h"

struct check;
struct trial;

/* Something that the sandbox holds at the start.  Missing parent folders are made. */
struct placement {
	enum {
		PLACE_FOLDER,
		PLACE_TEXT,
		PLACE_COPY, /* of a file; or of a folder, laid over what is there */
		PLACE_APPEND, /* a file's content, after what is there */
		PLACE_LINK,
	} how;
	const char *target; /* relative to the sandbox */
	const char *source; /* absolute */
	struct slice text;
};

enum { STATUS_SKIP = 77, ANY_SIGNAL = -1 };

/* Which endings of a step let the plan go on.  A timeout, too much output or an interrupt never
 * does. Whatever the checks say, a case fails if a step cannot start, or dies by another signal
 * than its `signal`. */
enum expectation {
	EXPECT_STATUS, /* an exit with `status`, or death by `signal` */
	EXPECT_START, /* any exit or signal */
	EXPECT_NOTHING, /* even a failure to start: a check words the outcome */
};

struct step {
	const char *name;
	struct location at;
	struct command command; /* with absolute paths; the run's --timeout replaces its own */
	enum expectation expect;
	int status;
	int signal; /* that the test expects the program to die by: 0 for none, or ANY_SIGNAL */
	bool is_setup;
	bool is_preparation; /* it makes input for the tested program, so --wrap leaves it alone */
	size_t program_word; /* in `command.argv`: 0, unless an interpreter comes first */
	int skip_status; /* by which it skips the case; 0 for none */
	const struct check *check; /* runs as soon as the step has ended well; may be NULL */
};

/* One kind of check, which is one file of a format's checks/.  It adds findings to the trial, and
 * may revise earlier ones.  Returning -1 adds a broken finding; the later checks still run. */
struct check_type {
	int (*run)(const struct check *check, struct trial *trial, struct error *err);
	/* Optional: look at the sandbox before the program does. */
	int (*prepare)(const struct check *check, struct trial *trial, struct error *err);
	bool follows_bad_step;
	/* It starts no program, writes nothing and needs no `prepare`, so a recheck runs it again.
	 */
	bool only_reads;
};

struct check {
	const struct check_type *type;
	const char *name; /* given, like `at` and `reason`, to its findings */
	struct location at;
	const char *reason; /* why the user wants this to hold; may be NULL */
	void *data; /* the type's own: what to check, and what it saw when preparing */
	uint64_t settings_hash; /* of what it asks for besides a spec and a standard; or 0 */
};

struct plan {
	struct {
		VEC_OF(struct placement);
	} placements;
	struct {
		VEC_OF(struct step);
	} steps;
	struct {
		VEC_OF(struct check);
	} checks;
	/* The files that say what is right, whether or not they exist yet.  The case is broken if
	 * one changes while it runs. */
	struct strings standards;
	/* For a case that works outside a sandbox: the files or folders that it locks, in order, so
	 * that another run waits for it and does not overwrite its results. */
	struct strings locks;
	struct limits limits; /* the tolerances that no spec has; a wider one is no stricter */
	const char *expected_failure; /* the reason why a failure is only `known`; or NULL */
	const char *reason; /* shown with any failure; may be NULL */
	const char *error_log; /* a file whose end is shown with a wrong output; may be NULL */
	bool keeps_sandbox; /* even after a pass, since another case starts from it */
};

#endif
