/* forgiveness.h: let the comparisons of a .check file speak for a command that failed. */
#ifndef FORMAT_CHECK_CHECKS_FORGIVENESS_H
#define FORMAT_CHECK_CHECKS_FORGIVENESS_H

#include "format/check/checks/command.h"
#include "format/check/checks/comparison.h"

enum forgiving {
	FORGIVE_IF_FRESH, /* each comparison reads a file that this run wrote */
	FORGIVE_ALWAYS,
	FORGIVE_NEVER,
};

/* The check's data.  It follows those of the commands and of at least one comparison. */
struct forgiveness {
	enum forgiving when;
	const struct command_check *commands;
	size_t command_count;
	const struct column_comparisons *comparisons;
	struct file_state *before; /* its own */
};

extern const struct check_type forgiveness_check;

#endif
