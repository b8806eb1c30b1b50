/* suite.h: find the tests under a root, in every format, and give them as cases. */
#ifndef FORMAT_SUITE_H
#define FORMAT_SUITE_H

#include "advise/wording.h"
#include "base/color.h"
#include "base/map.h"
#include "format/idle.h"
#include "model/trial.h"

/* What the command line says about which tests there are, and how they are to be read. */
struct suite_request {
	const char *root; /* absolute and clean */
	struct strings paths; /* likewise; only tests at or below one of them, if there are any */
	const struct ini *settings; /* the root's ttkit.ini; empty if there is none */
	bool runs_nothing; /* so the programs need not be there */
	bool has_engine; /* --engine was given */
	const struct texttest_flags *texttest;

	/* Workflows. */
	struct strings variants;
	struct strings assignments; /* KEY=VALUE */
	const char *resources;

	/* Case lists. */
	struct strings targets;
	bool has_list_folder; /* --dir gave the paths, so only case lists are wanted */
	bool is_nonrecursive;
	bool runs_unlisted; /* models that no entry names */
	const char *solver_options;
	const char *program_folder; /* to put first in PATH, or NULL */
	unsigned threads;
};

/* What a format's own settings ask of the run. */
struct run_preferences {
	const char *label; /* starts the name of the run directory; "console" if NULL */
	const char *history_folder; /* may be NULL */
	bool keep_sandboxes;
	bool keep_outputs; /* list even the outputs that pass in the results */
	bool one_at_a_time;
	bool stop_at_failure; /* and fail the rest */
};

struct suite {
	struct arena *arena; /* owns everything here */
	struct suite_request request; /* what it was loaded for */
	struct cases cases; /* in running order */
	struct strings problems; /* what could not be loaded at all: the rest runs, then exit 2 */
	struct notices notices;
	struct watched_configs watched;
	struct map claimed; /* the set of absolute folders in which no other format is sought */
	struct run_preferences preferences;
	struct map own_data; /* by a format's name: what its `load` keeps for its other hooks */
};

/* What a suite holds besides the standards of its tests, for the audit. */
struct unattached {
	struct {
		VEC_OF(struct compare_spec);
	} specs; /* with the rules that are set, whether or not a standard turns up for them */
	struct strings standards; /* files, or folders of them, that belong to no test */
};

/* A run that has ended.  record_read() gives its results from `directory`. */
struct finished_run {
	const struct suite *suite;
	const struct suite_request *request;
	const char *directory;
	const struct palette *palette;
};

/* What is in the sandbox of a format whose tests --against compares by all that they wrote. */
struct sandbox_layout {
	const char *stdout_name;
	const char *private_folder; /* which is left out */
	const char *private_content; /* what that holds, for people */
};

/* All that the rest of the program knows of a test format.  Any hook but `load` may be NULL. */
struct suite_format {
	const char *name;

	/* Whether a file, named relative to the root, is this format's.  NULL: it finds its own. */
	bool (*owns)(const struct suite_request *request, const char *path);

	/* Refuse unknown keys in its sections of ttkit.ini.  This is asked even if it has no tests,
	 * since such a key may have been meant to find them, or for another section. */
	int (*check_keys)(const struct ini *settings, struct arena *arena, struct error *err);

	/* `files` are those that it owns: a folder's before its subfolders', each in byte order.
	 * A file that is wrong becomes a broken case or a problem; -1 is for what makes the whole
	 * request wrong. */
	int (*load)(struct suite *suite, const struct suite_request *request,
		    const struct strings *files, struct error *err);

	/* Whether the request has options that choose among this format's tests alone. */
	bool (*excludes_others)(const struct suite_request *request);

	/* The root of a suite whose main file is in `folder`, or NULL if there is no such file. */
	const char *(*root_of)(struct arena *arena, const char *folder);

	/* Add the standards of `trial->test`, each with its `name`, `standard`, `spec` and
	 * `store_filtered`.  Nothing runs, and the trial's sandbox does not exist. */
	int (*list_standards)(struct outputs *out, struct trial *trial, struct error *err);

	/* Add what the chosen tests of `suite` leave over, in the suite's arena. */
	int (*list_unattached)(struct unattached *out, const struct suite *suite,
			       const struct suite_request *request, struct error *err);

	/* Where the settings for one output of a test belong.  NULL: in ttkit.rules, if the format
	 * reads that.  Advice tries lines of the config syntax on the output's `config`. */
	struct setting_place (*place_of)(const struct test_case *test, const struct output *output,
					 const char *root, struct arena *arena);

	/* The end of an id that says on which target the test runs, after one separator. */
	const char *(*target_of)(const char *id);

	/* The names of the targets that the settings define. */
	struct strings (*target_names)(const struct ini *settings, struct arena *arena);

	/* Print the test files that no case names.  Returns 1 if that shows a fault, 0, or -1. */
	int (*print_unlisted)(FILE *out, const struct suite_request *request, struct arena *arena,
			      struct error *err);

	/* Print the format's own report, which comes before the summary. */
	int (*report)(const struct finished_run *run, struct error *err);

	/* What the format's settings and options ask for once all reports are written. */
	int (*after_run)(const struct finished_run *run, struct error *err);

	/* Have `request` keep the inputs that lie outside its tests, when its root is changed for
	 * that of another revision.  Their folders are added to `folders`. */
	void (*share_inputs)(struct suite_request *request, struct strings *folders,
			     struct arena *arena);

	const char *own_sections; /* how its sections of ttkit.ini start, if not with its name */
	const struct sandbox_layout *sandbox_layout; /* NULL: --against compares a test's outputs */
	bool reads_rules_file; /* its specs start from ttkit.rules */
	bool reads_only_commands; /* of that file, it takes [compare_through] alone */
	bool has_test_folders; /* a test is a folder, which holds its standards */
};

extern const struct suite_format texttest_format, plain_format, check_format, workflow_format,
	case_list_format;
extern const struct suite_format *const suite_formats[]; /* all of those, and NULL */

/* For a name that is none of theirs, as in a newer record, a format with no hooks. */
const struct suite_format *suite_format_named(const char *name) NEVER_NULL;

/* What the format of `trial->test` says through `list_standards`, if it has that hook.  The trial
 * needs only its arena, run, test and comparer.  A broken test is an error. */
int suite_list_standards(struct outputs *out, struct trial *trial, struct error *err);

/* What the format of `test` says through `place_of`.  The syntax is NULL if it takes no settings.
 */
struct setting_place suite_place_of(const struct test_case *test, const struct output *output,
				    const char *root, struct arena *arena);

/* The same, but ttkit.rules if only that could be edited and the test's own file sets no tolerance
 * over it. */
struct setting_place suite_editable_place_of(const struct test_case *test,
					     const struct output *output, const char *root,
					     struct arena *arena);

/* What it says through `target_of`; or NULL. */
const char *suite_target_of(const struct test_case *test);

/* Call `target_names`, and `print_unlisted`, of each format. */
struct strings suite_target_names(const struct ini *settings, struct arena *arena);
int suite_print_unlisted(FILE *out, const struct suite_request *request, struct arena *arena,
			 struct error *err);

/* Call `report`, and `after_run`, of each format. */
int suite_report(const struct finished_run *run, struct error *err);
int suite_after_run(const struct finished_run *run, struct error *err);

int suite_check_keys(const struct ini *settings, struct arena *arena, struct error *err);

/* Load what `part` would hold if no path or flag had left tests out.  Nothing of it can be run. */
int suite_load_whole(struct suite *out, const struct suite *part, struct arena *arena,
		     struct error *err);

int suite_load(struct suite *out, const struct suite_request *request, struct arena *arena,
	       struct error *err);

/* Whether `folder` has ttkit.ini, ttkit.rules or the main file of some format's suite. */
bool suite_is_root(struct arena *arena, const char *folder);

/* The nearest such folder at or above `path`; else `path` itself, or the folder that holds it if it
 * is a file.  A format may name the folder above its main file instead. */
const char *suite_find_root(struct arena *arena, const char *path);

#endif
