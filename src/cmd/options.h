/* options.h: a program's command line, from one table that also gives its --help and its keys in
 * ttkit.ini.
 *
 * Every program takes --help, --help-all, --version and --color.  Every switch has a --no- form,
 * and so has a text that ttkit.ini can set. */
#ifndef CMD_OPTIONS_H
#define CMD_OPTIONS_H

#include "base/color.h"
#include "base/error.h"
#include "base/string_list.h"
#include "report/file.h"

/* A row of the table.  The one destination that is set says what kind of option it is; a row with
 * only `help` is a heading, and one with a `key` but no name is only in ttkit.ini.  An empty row
 * ends the table. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows are written in this order. */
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

	const char *key; /* "run.jobs": the section and key of ttkit.ini that give its default */
	const char
		*replaces; /* for `text`: it names a report, and this is report_open()'s `also` */
	const char *const *choices; /* for `text`: it is one of these, in any case; ends in NULL */
	bool is_path; /* for `text`: in ttkit.ini it starts at the root */
	bool is_rare; /* not for daily use, so only in --help-all; on a heading, all of its rows */
	bool is_mode; /* two such options exclude each other */
	bool is_single; /* giving it twice is an error, since the first would be lost */
	bool keeps_reports; /* with it no report is written, so none is discarded */
	bool not_in_rerun; /* left out of the command that runs one failed test again */
};

struct option_rows {
	VEC_OF(struct option_row);
};

/* Copy a table into the arena, so that a function can return it. */
const struct option_row *options_keep(struct arena *arena, const struct option_row *table);

struct program {
	const char *name;
	const char *usage; /* what follows the name */
	const char *purpose; /* a sentence */
	const struct option_row *const *tables; /* ends in NULL */
	const char *epilogue; /* more for --help, or NULL */
	const char *rare_epilogue; /* more for --help-all, or NULL */
};

/* An option as it was typed. */
struct given_option {
	const struct option_row *row;
	const char *word, *value; /* from argv; `value` is NULL unless it is a word of its own */
	bool is_off; /* by its --no- form */
};

struct command_line {
	struct option_rows rows;
	struct {
		VEC_OF(struct given_option);
	} given;
	struct strings operands;
	enum color_mode color;
};

/* Empty the earlier reports that the options name, however wrong the rest of the line is.
 * options_parse() starts with this. */
void options_discard_reports(const struct program *program, int argc, char **argv,
			     struct arena *arena);

/* Fail if a report would replace a file of the user's, an operand or another report. */
int options_check_reports(const struct command_line *line, struct arena *arena, struct error *err);

/* Fill in the destinations.  After --help or --version, or bad usage, it exits. */
struct command_line options_parse(const struct program *program, int argc, char **argv,
				  struct arena *arena);

/* Whether the option with this long name was typed, in either form. */
bool option_is_given(const struct command_line *line, const char *name);

struct ini;

/* Fill in the rows that have a key and were not typed; a list gets the key's words in front.  An
 * unknown key in one of their sections is an error. */
int options_read_ini(const struct command_line *line, const struct ini *ini, const char *root,
		     struct arena *arena, struct error *err);

/* Say what is wrong with the command line, and exit with status 2. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Exit with status 2, as usage_error() does, once the cause has been said. */
_Noreturn void exit_unstarted(void);

/* Have both call this before they exit. */
void on_usage_error(void (*action)(void *context), void *context);

/* The last step of `main`: gives `status`, or STATUS_TROUBLE if output was lost. */
int program_finish(int status);

#endif
