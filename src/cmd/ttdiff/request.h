/* request.h: ttdiff's command line, checked. */
#ifndef CMD_TTDIFF_REQUEST_H
#define CMD_TTDIFF_REQUEST_H

#include "cmd/rule_options.h"
#include "compare/compare.h"
#include "report/difference/write.h"

struct request {
	struct strings words; /* as typed, the program's name first */

	/* What is compared.  "-" is standard input, and `actual` is NULL if there is a command. */
	const char *standard, *actual;
	bool are_folders;
	struct strings command;
	unsigned command_status;

	/* How. */
	struct rule_options rules;
	enum filtered_sides filtered;
	struct compare_spec typed; /* what the options alone say */

	/* What is done with the result. */
	bool approve, whole, force;
	bool quiet, shows_tolerance;
	struct difference_style style;
	const char *json, *report;
};

/* After --help or bad usage, it exits. */
void request_parse(struct request *request, int argc, char **argv, struct arena *arena);

static inline bool is_standard_input(const char *path)
{
	return path && strcmp(path, "-") == 0;
}

/* "both", "standard" or "none". */
const char *filtered_sides_name(enum filtered_sides sides);

#endif
