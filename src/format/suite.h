/* suite.h: find the tests under a root, in every format, and give them as cases. */
#ifndef FORMAT_SUITE_H
#define FORMAT_SUITE_H

#include "base/map.h"
#include "model/case.h"

/* What the command line says about which tests there are, and how they are to be read. */
struct suite_request {
	const char *root; /* absolute and clean */
	struct strings paths; /* likewise; only tests at or below one of them, if there are any */
	const struct ini *settings; /* the root's ttkit.ini; empty if there is none */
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
struct run_wishes {
	const char *label; /* starts the name of the run directory; "console" if NULL */
	const char *history_folder; /* may be NULL */
	bool keep_sandboxes;
	bool keep_outputs; /* list even the outputs that pass in the results */
	bool one_at_a_time;
	bool stop_at_failure; /* and fail the rest */
};

struct suite {
	struct arena *arena; /* owns everything here */
	struct cases cases; /* in running order */
	struct strings problems; /* what could not be loaded at all: the rest runs, then exit 2 */
	struct map claimed; /* the set of absolute folders in which no other format is sought */
	struct run_wishes wishes;
	void *texttest; /* that reader's own, for what it does after a run */
};

/* The reader of one format.  A file that is wrong becomes a broken case or a problem; -1 is for
 * what makes the whole request wrong. */
struct suite_format {
	const char *name;
	/* Whether a file, named relative to the root, is this format's.  NULL: it finds its own. */
	bool (*owns)(const struct suite_request *request, const char *path);
	/* `files` are those that it owns: a folder's before its subfolders', each in byte order. */
	int (*load)(struct suite *suite, const struct suite_request *request,
		    const struct strings *files, struct error *err);
};

extern const struct suite_format texttest_format, check_format, workflow_format, case_list_format;
extern const struct suite_format *const suite_formats[]; /* all of those, and NULL */

int suite_load(struct suite *out, const struct suite_request *request, struct arena *arena,
	       struct error *err);

/* Whether `folder` has ttkit.ini or an application's main config file. */
bool suite_is_root(struct arena *arena, const char *folder);

/* The nearest such folder at or above `path`; else `path` itself, or the folder that holds it if it
 * is a file.  An application that is meant to be run from the folder above has that as its root. */
const char *suite_find_root(struct arena *arena, const char *path);

#endif
