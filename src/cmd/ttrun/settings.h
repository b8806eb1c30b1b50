/* settings.h: all that ttrun is asked, from its command line and the root's ttkit.ini. */
#ifndef CMD_TTRUN_SETTINGS_H
#define CMD_TTRUN_SETTINGS_H

#include "base/color.h"
#include "run/run.h"
#include "suite/choose.h"
#include "suite/suite.h"
#include "suite/texttest/flags.h"

struct settings {
	struct arena *arena; /* lasts as long as the program */
	struct strings arguments; /* as typed, less the program's name */
	const struct palette *palette;

	const char *new_application, *new_test;
	struct strings command;

	struct texttest_flags texttest;
	struct suite_request request;
	struct choice choice;
	bool only_list, only_failed;

	struct run_options run; /* but for its directory, its reporters and a suite's wishes */
	const char *run_folder;
	bool is_verbose;

	const char *json, *junit;
};

/* Bad usage exits. */
int settings_gather(struct settings *out, int argc, char **argv, struct arena *arena,
		  struct error *err);

/* Take `root` as the root, with its ttkit.ini. */
int request_set_root(struct suite_request *request, const char *root, struct arena *arena,
		     struct error *err);

#endif
