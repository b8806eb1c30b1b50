/* options.h: a program's command line, from one table that also gives its --help.
 *
 * Every program takes --help, --version and --color. */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include "base/color.h"
#include "base/error.h"
#include "base/string_list.h"

/* A row of the table.  The one destination that is set says what kind of option it is; a row with
 * only `help` is a heading.  An empty row ends the table. */
struct option_row {
	const char *name; /* the long name, or NULL */
	char letter; /* or 0 */
	const char *argument; /* its name in --help */
	const char *help; /* NULL keeps it out of --help */

	bool *flag;
	const char **text;
	struct strings *list; /* repeats */
	unsigned *count; /* a whole number from 0 */
	double *seconds; /* a number from 0 */
	struct strings *rest; /* all the words that follow, at least one */
	const char *bare; /* for `text`: the argument is optional, and this if left out */
};

struct program {
	const char *name;
	const char *usage; /* what follows the name */
	const char *purpose; /* a sentence */
	const struct option_row *const *tables; /* ends in NULL */
	const char *epilogue; /* more for --help, or NULL */
};

struct command_line {
	struct strings operands;
	enum color_mode color;
};

/* Fill in the destinations.  After --help or --version, or bad usage, it exits. */
struct command_line options_parse(const struct program *program, int argc, char **argv,
				  struct arena *arena);

/* Say what is wrong with the command line, and exit with status 2. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* The last step of `main`: gives `status`, or STATUS_TROUBLE if output was lost. */
int program_finish(int status);

#endif
