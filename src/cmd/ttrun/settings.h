/* settings.h: all that ttrun is asked, from its command line and the root's ttkit.ini. */
#ifndef CMD_TTRUN_SETTINGS_H
#define CMD_TTRUN_SETTINGS_H

#include "cmd/options.h"
#include "format/plain/new_suite.h"
#include "format/suite.h"
#include "format/texttest/flags.h"
#include "run/choose.h"
#include "run/slurm/slurm.h"

enum { MAX_REPORTS = 8 };

struct settings {
	struct arena *arena; /* lasts as long as the program */
	struct strings arguments; /* as typed, less the program's name */
	struct command_line line;
	const struct palette *palette;

	const char *new_application, *new_test;
	struct typed_test typed_test;
	struct plain_keys plain_keys;

	struct texttest_flags texttest;
	struct suite_request request;
	struct strings typed_paths, typed_ids; /* the operands */
	struct choice choice;
	bool only_list, lists_needs, only_failed, lists_targets;

	struct run_options run; /* but for its directory, its reporters and a suite's preferences */
	const char *run_folder;
	bool uses_slurm;
	struct slurm_options slurm;
	const char *slurm_task; /* we are a task of a job array, and this is its list */

	bool is_verbose, is_brief, annotates;
	const char *report_files[MAX_REPORTS]; /* one for each row of the table in reports.c */
	const char *report_stub;
	struct strings merged; /* the runs that --merge joins */

	const char *against, *fails_on, *diff_report;
	bool accepts_changes;
	bool lists_unlisted, audits, learns, learns_from_standards;
	bool calibrates, applies;
	bool rechecks, approves;

	const char *wrapper, *debugger; /* as typed; or NULL */
	bool opens_shell;
};

/* Bad usage exits. */
int settings_gather(struct settings *out, int argc, char **argv, struct arena *arena,
		    struct error *err);

#endif
