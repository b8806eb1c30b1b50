/* arguments.h: ttcheck's command line, which is tfel-check's. */
#ifndef CMD_TTCHECK_ARGUMENTS_H
#define CMD_TTCHECK_ARGUMENTS_H

#include "base/color.h"
#include "format/check/check.h"

struct arguments {
	struct strings files;
	struct check_options options;
	unsigned jobs;
	const char *json; /* or NULL */
	enum color_mode color;
	bool is_synchronized;
	bool lists_components, lists_substitutions;
};

/* After --help or --version, bad usage or a bad configuration file, it exits. */
struct arguments arguments_parse(int argc, char **argv, struct arena *arena);

#endif
