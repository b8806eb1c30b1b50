#include "cmd/options.h"

#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/write.h"

/* getopt_long() gives OPERAND for one, FIRST_ROW + i for the long name of row i, and that with the
 * bit OFF for its --no- form. */
enum { OPERAND = 1, FIRST_ROW = 256, OFF = 1 << 16, HELP_COLUMN = 28, LETTERS_PER_EDIT = 3 };

static struct {
	void (*action)(void *context);
	void *context;
} before_exit;

void on_usage_error(void (*action)(void *context), void *context)
{
	before_exit.action = action;
	before_exit.context = context;
}

void exit_unstarted(void)
{
	if (before_exit.action)
		before_exit.action(before_exit.context);
	exit(STATUS_TROUBLE);
}

void usage_error(const char *format, ...)
{
	struct error text;
	va_list args;

	va_start(args, format);
	vsnprintf(text.message, sizeof(text.message), format, args);
	va_end(args);
	error_report(&text);
	fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
	exit_unstarted();
}

int program_finish(int status)
{
	struct error err;

	return stream_close(stdout, "-", &err) < 0 ? error_report(&err) : status;
}

static size_t count_rows(const struct option_row *table)
{
	size_t count = 0;

	for (; table->name || table->letter || table->help || table->key; table++)
		count++;
	return count;
}

static void add_rows(struct arena *arena, struct option_rows *rows, const struct option_row *table)
{
	for (size_t i = 0, count = count_rows(table); i < count; i++)
		VEC_PUSH(arena, rows, table[i]);
}

const struct option_row *options_keep(struct arena *arena, const struct option_row *table)
{
	const size_t count = count_rows(table) + 1;

	return memcpy(ARENA_ARRAY(arena, struct option_row, count), table, count * sizeof(*table));
}

static void print_row(const struct option_row *row)
{
	int width = row->letter ? printf("  -%c%s", row->letter, row->name ? ", " : "") :
				  printf("      ");

	if (row->name)
		width += printf("--%s", row->name);
	if (row->argument)
		width += row->bare ? printf("[=%s]", row->argument) : printf(" %s", row->argument);
	if (width >= HELP_COLUMN - 1) {
		putchar('\n');
		width = 0;
	}
	printf("%*s%s\n", HELP_COLUMN - width, "", row->help);
}

static void print_help(const struct program *program, const struct option_rows *rows,
		       bool shows_all)
{
	const struct option_row *heading = &(struct option_row){ 0 };
	bool is_new_section = false, has_more = !shows_all && program->rare_epilogue;

	printf("Usage: %s %s\n%s\n", program->name, program->usage, program->purpose);
	for (const struct option_row *row = rows->items; row < rows->items + rows->len; row++) {
		if (!row->help)
			continue;
		if (!row->name && !row->letter) {
			heading = row;
			is_new_section = true;
		} else if (!shows_all && (row->is_rare || heading->is_rare)) {
			has_more = true;
		} else {
			if (is_new_section)
				printf("\n%s:\n", heading->help);
			is_new_section = false;
			print_row(row);
		}
	}
	if (program->epilogue)
		printf("\n%s\n", program->epilogue);
	if (shows_all && program->rare_epilogue)
		printf("\n%s", program->rare_epilogue);
	printf("\n%sSee 'man %s' for more.\n",
	       has_more ? "--help-all shows the other options.  " : "", program->name);
}

static int argument_kind(const struct option_row *row)
{
	if (row->flag || row->rest)
		return no_argument;
	return row->bare ? optional_argument : required_argument;
}

static const struct option *long_options(struct arena *arena, const struct option_rows *rows)
{
	struct option *options = ARENA_ARRAY(arena, struct option, 2 * rows->len + 1);
	struct option *next = options;

	for (size_t i = 0; i < rows->len; i++) {
		const struct option_row *row = &rows->items[i];
		const int code = FIRST_ROW + (int)i;

		if (row->name)
			*next++ = (struct option){ row->name, argument_kind(row), NULL, code };
		if (row->name && (row->flag || (row->text && row->key)))
			*next++ = (struct option){ arena_printf(arena, "no-%s", row->name),
						   no_argument, NULL, code | OFF };
	}
	return options;
}

static const char *short_options(struct arena *arena, const struct option_rows *rows)
{
	struct buffer letters = { 0 };

	/* Operands come back in their place, and a missing argument as ':'. */
	buffer_add_string(&letters, "-:");
	for (size_t i = 0; i < rows->len; i++)
		if (rows->items[i].letter)
			buffer_printf(&letters, "%c%.*s", rows->items[i].letter,
				      argument_kind(&rows->items[i]), "::");
	return buffer_finish(&letters, arena).ptr;
}

static const struct option_row *row_for(const struct option_rows *rows, int code)
{
	for (size_t i = 0; i < rows->len; i++)
		if ((code & ~OFF) == FIRST_ROW + (int)i || (code && code == rows->items[i].letter))
			return &rows->items[i];
	return NULL;
}

static const char *spelling(struct arena *arena, const struct option_row *row)
{
	return row->name ? arena_printf(arena, "--%s", row->name) :
			   arena_printf(arena, "-%c", row->letter);
}

/* What other tools call our options. */
static const struct {
	const char *name;
	const char *const *others;
} other_names[] = {
	{ "debug", (const char *const[]){ "gdb", "lldb", "pdb", "debugger", NULL } },
	{ "wrap", (const char *const[]){ "valgrind", "wrapper", "memcheck", NULL } },
	{ "approve", (const char *const[]){ "update", "bless", "overwrite", "save", NULL } },
	{ "jobs",
	  (const char *const[]){ "parallel", "threads", "workers", "num-processes", NULL } },
	{ "junit", (const char *const[]){ "xml", "junitxml", "junit-xml", "output-junit", NULL } },
	{ "list",
	  (const char *const[]){ "collect-only", "show-only", "list-tests", "dry-run", NULL } },
	{ "failed", (const char *const[]){ "lf", "last-failed", "rerun-failed", NULL } },
	{ "fail-fast", (const char *const[]){ "exitfirst", "maxfail", "stop-on-failure", NULL } },
	{ "annotations", (const char *const[]){ "github", NULL } },
	{ "color", (const char *const[]){ "colour", NULL } },
	{ "rel", (const char *const[]){ "rtol", "relative", NULL } },
	{ "abs", (const char *const[]){ "atol", "absolute", NULL } },
};

static bool is_other_name(const char *typed, const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(other_names); i++)
		if (strcmp(other_names[i].name, name) == 0)
			return choice_named(other_names[i].others, typed) != NULL;
	return false;
}

static _Noreturn void refuse_name(struct arena *arena, const struct option *names,
				  const char *typed)
{
	struct suggestion suggestion = { .typed = typed };
	struct strings longer = { 0 };

	for (; names->name; names++) {
		if (is_other_name(typed, names->name))
			usage_error("unknown option '--%s'; did you mean '--%s'?", typed,
				    names->name);
		if (*typed && slice_starts_with(slice_of(names->name), typed))
			strings_add(arena, &longer, arena_printf(arena, "--%s", names->name));
		suggestion_offer(&suggestion, names->name);
	}
	if (longer.len > 1) {
		strings_add(arena, &longer, NULL);
		usage_error("'--%s' could be %s", typed, choices_text(arena, longer.items));
	}
	/* Two edits turn almost any short word into another. */
	if (suggestion.best && suggestion.edits * LETTERS_PER_EDIT <= strlen(typed))
		usage_error("unknown option '--%s'; did you mean '--%s'?", typed, suggestion.best);
	usage_error("unknown option '--%s'", typed);
}

static _Noreturn void refuse(struct arena *arena, const struct option_rows *rows, const char *word)
{
	const struct option_row *row = row_for(rows, optopt);

	if (row)
		usage_error("%s %s", spelling(arena, row),
			    optopt & OFF || argument_kind(row) == no_argument ? "takes no value" :
										"needs a value");
	if (optopt)
		usage_error("unknown option '-%c'", optopt);
	refuse_name(arena, long_options(arena, rows),
		    arena_string(arena, (struct slice){ word + 2, strcspn(word + 2, "=") }));
}

static double number_for(struct arena *arena, const struct option_row *row, const char *text)
{
	char *end;
	const double number = strtod(text, &end);

	if (end == text || *end || !(number >= 0 && number <= INT_MAX) ||
	    (row->count && !is_whole_number(text)))
		usage_error("%s needs a %snumber from 0, not '%s'", spelling(arena, row),
			    row->count ? "whole " : "", text);
	return number;
}

static const char *text_for(struct arena *arena, const struct option_row *row, const char *text)
{
	const char *choice = row->choices ? choice_named(row->choices, text) : text;

	if (!choice)
		usage_error("%s is %s, not '%s'", spelling(arena, row),
			    choices_text(arena, row->choices), text);
	return choice;
}

/* Carry out what getopt_long() has just read. */
static void take(struct command_line *line, int code, char **argv, struct arena *arena)
{
	const struct option_row *row = row_for(&line->rows, code);
	const char *value = optarg == argv[optind - 1] ? optarg : NULL;
	const struct given_option given = { row, argv[optind - (value ? 2 : 1)], value,
					    code & OFF };

	for (size_t i = 0; (row->is_mode || row->is_single) && !given.is_off && i < line->given.len;
	     i++) {
		const struct given_option *other = &line->given.items[i];

		if (row->is_single && other->row == row)
			usage_error("%s can be given only once", spelling(arena, row));
		if (row->is_mode && other->row->is_mode && other->row != row && !other->is_off)
			usage_error("%s and %s exclude each other", spelling(arena, other->row),
				    spelling(arena, row));
	}
	VEC_PUSH(arena, &line->given, given);
	if (row->flag)
		*row->flag = !given.is_off;
	else if (row->text)
		*row->text =
			given.is_off ? NULL : text_for(arena, row, optarg ? optarg : row->bare);
	else if (row->list)
		strings_add(arena, row->list, optarg);
	else if (row->count)
		*row->count = (unsigned)number_for(arena, row, optarg);
	else if (row->seconds)
		*row->seconds = number_for(arena, row, optarg);
}

/* Respell a long option in place, if it is a known one but for letter case or _ and -. */
static bool respell(const struct option *names, char *word)
{
	if (optopt || !slice_starts_with(slice_of(word), "--"))
		return false;
	char *name = word + 2;
	const size_t len = strcspn(name, "=");

	for (; names->name; names++) {
		if (names_agree((struct slice){ name, len }, names->name)) {
			memcpy(name, names->name, len);
			return true;
		}
	}
	return false;
}

/* getopt_long(), with a second try for such an option. */
static int next_option(int argc, char **argv, const char *letters, const struct option *names)
{
	const int code = getopt_long(argc, argv, letters, names, NULL);

	if (code != '?' || !respell(names, argv[optind - 1]))
		return code;
	optind--;
	return getopt_long(argc, argv, letters, names, NULL);
}

static void read_words(struct command_line *line, int argc, char **argv, struct arena *arena)
{
	const struct option_rows *rows = &line->rows;
	const struct option *names = long_options(arena, rows);
	const char *letters = short_options(arena, rows);
	struct strings *rest = &line->operands;

	optind = 0;
	for (int code; (code = next_option(argc, argv, letters, names)) != -1;) {
		const struct option_row *row = row_for(rows, code);

		if (code == OPERAND) {
			strings_add(arena, &line->operands, optarg);
		} else if (!row) {
			refuse(arena, rows, argv[optind - 1]);
		} else if (!row->rest) {
			take(line, code, argv, arena);
		} else if (optind == argc) {
			usage_error("%s needs %s", spelling(arena, row), row->argument);
		} else {
			rest = row->rest;
			break;
		}
	}
	while (optind < argc)
		strings_add(arena, rest, argv[optind++]);
}

/* Else the first files that we open would become the closed streams.  Each is opened the wrong way
 * round, so that using it still fails. */
static void hold_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* What the options that every program takes have set. */
struct general {
	const char *color;
	bool wants_help, wants_all_help, wants_version;
};

static struct option_rows rows_of(const struct program *program, struct general *general,
				  struct arena *arena)
{
	static const char *const colors[] = { "auto", "always", "never", NULL };
	const struct option_row common[] = {
		{ .help = "General" },
		{ "color", 0, "WHEN", "auto, always or never", .text = &general->color,
		  .bare = "always", .choices = colors },
		{ "help", 'h', NULL, "show this help", .flag = &general->wants_help,
		  .keeps_reports = true },
		{ "help-all", 0, NULL, "show every option", .flag = &general->wants_all_help,
		  .keeps_reports = true },
		{ "version", 0, NULL, "show the version", .flag = &general->wants_version,
		  .keeps_reports = true },
		{ 0 },
	};
	struct option_rows rows = { 0 };
	size_t count = count_rows(common);

	/* Each step of growth would touch new pages, which shows in a program's start. */
	for (const struct option_row *const *table = program->tables; *table; table++)
		count += count_rows(*table);
	VEC_RESERVE(arena, &rows, count);
	for (const struct option_row *const *table = program->tables; *table; table++)
		add_rows(arena, &rows, *table);
	add_rows(arena, &rows, common);
	return rows;
}

/* Whether `path` is one of `others`, and no device or stream that they could share. */
static bool is_among(const char *path, const struct strings *others, struct arena *arena)
{
	if (strcmp(path, "-") == 0 || slice_starts_with(slice_of(path), "/dev/std") ||
	    (file_exists(path) && !is_regular_file(path)))
		return false;
	for (size_t i = 0; i < others->len; i++)
		if (paths_meet(path, others->items[i]) ||
		    strcmp(path_absolute(arena, path), path_absolute(arena, others->items[i])) == 0)
			return true;
	return false;
}

void options_discard_reports(const struct program *program, int argc, char **argv,
			     struct arena *arena)
{
	const struct option_rows rows = rows_of(program, &(struct general){ 0 }, arena);
	const struct option *names = long_options(arena, &rows);
	const char **paths = ARENA_ARRAY(arena, const char *, rows.len);
	struct strings operands = { 0 };

	/* No letter names a report, and ttrun's may be TextTest's flags, so all are passed over. */
	optind = 0;
	for (int code; (code = next_option(argc, argv, "-:", names)) != -1;) {
		const struct option_row *row = row_for(&rows, code);

		if (row && row->keeps_reports)
			return;
		if (row && row->rest)
			break;
		if (code == OPERAND)
			strings_add(arena, &operands, optarg);
		else if (row && row->replaces)
			paths[row - rows.items] = optarg;
	}
	while (optind < argc)
		strings_add(arena, &operands, argv[optind++]);
	for (size_t i = 0; i < rows.len; i++)
		if (paths[i] && !is_among(paths[i], &operands, arena))
			report_discard(paths[i], rows.items[i].replaces);
}

int options_check_reports(const struct command_line *line, struct arena *arena, struct error *err)
{
	struct strings reports = { 0 };

	for (size_t i = 0; i < line->rows.len; i++) {
		const struct option_row *row = &line->rows.items[i];
		const char *path = row->replaces ? *row->text : NULL;

		if (!path)
			continue;
		if (is_among(path, &line->operands, arena))
			return error_set(err, NOWHERE,
					 "--%s would overwrite '%s', which is an input", row->name,
					 path);
		if (is_among(path, &reports, arena))
			return error_set(err, NOWHERE,
					 "--%s would overwrite '%s', which is another report",
					 row->name, path);
		if (report_check(path, row->replaces, err) < 0)
			return -1;
		strings_add(arena, &reports, path);
	}
	return 0;
}

static bool has_long_option(int argc, char **argv)
{
	while (--argc > 0)
		if (slice_starts_with(slice_of(argv[argc]), "--"))
			return true;
	return false;
}

struct command_line options_parse(const struct program *program, int argc, char **argv,
				  struct arena *arena)
{
	/* The rows point at it for as long as the line lasts. */
	struct general *general = ARENA_NEW(arena, struct general);
	struct command_line line = { rows_of(program, general, arena) };
	struct error err;

	hold_closed_streams();
	/* A message then reaches the terminal in one piece. */
	setvbuf(stderr, NULL, _IOLBF, 0);
	if (has_long_option(argc, argv))
		options_discard_reports(program, argc, argv, arena);
	general->color = "auto";
	read_words(&line, argc, argv, arena);
	general->wants_help |= general->wants_all_help;
	if (general->wants_help)
		print_help(program, &line.rows, general->wants_all_help);
	else if (general->wants_version)
		printf("%s (%s) %s\n", program->name, PACKAGE_NAME, PACKAGE_VERSION);
	if (general->wants_help || general->wants_version)
		exit(program_finish(STATUS_SAME));
	if (options_check_reports(&line, arena, &err) < 0)
		usage_error("%s", err.message);
	line.color = strcmp(general->color, "always") == 0 ? COLOR_ALWAYS :
		     strcmp(general->color, "never") == 0  ? COLOR_NEVER :
							     COLOR_AUTO;
	return line;
}

bool option_is_given(const struct command_line *line, const char *name)
{
	for (size_t i = 0; i < line->given.len; i++)
		if (line->given.items[i].row->name &&
		    strcmp(line->given.items[i].row->name, name) == 0)
			return true;
	return false;
}
