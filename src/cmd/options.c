#include "cmd/options.h"

#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/buffer.h"
#include "base/suggest.h"
#include "base/write.h"

/* getopt_long() gives OPERAND for one, FIRST_ROW + i for the long name of row i, and that with the
 * bit OFF for its --no- form. */
enum { OPERAND = 1, FIRST_ROW = 256, OFF = 1 << 16, HELP_COLUMN = 28 };

void usage_error(const char *format, ...)
{
	struct error text;
	va_list args;

	va_start(args, format);
	vsnprintf(text.message, sizeof(text.message), format, args);
	va_end(args);
	error_report(&text);
	fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
	exit(STATUS_TROUBLE);
}

int program_finish(int status)
{
	struct error err;

	return stream_close(stdout, "-", &err) < 0 ? error_report(&err) : status;
}

static void add_rows(struct arena *arena, struct option_rows *rows, const struct option_row *table)
{
	for (; table->name || table->letter || table->help || table->key; table++)
		VEC_PUSH(arena, rows, *table);
}

const struct option_row *options_keep(struct arena *arena, const struct option_row *table)
{
	struct option_rows rows = { 0 };

	add_rows(arena, &rows, table);
	VEC_PUSH(arena, &rows, (struct option_row){ 0 });
	return rows.items;
}

static void print_row(const struct option_row *row)
{
	if (!row->name && !row->letter) {
		printf("\n%s:\n", row->help);
		return;
	}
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

static void print_help(const struct program *program, const struct option_rows *rows)
{
	printf("Usage: %s %s\n%s\n", program->name, program->usage, program->purpose);
	for (size_t i = 0; i < rows->len; i++)
		if (rows->items[i].help)
			print_row(&rows->items[i]);
	if (program->epilogue)
		printf("\n%s\n", program->epilogue);
	printf("\nSee 'man %s' for more.\n", program->name);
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

static _Noreturn void refuse(struct arena *arena, const struct option_rows *rows, const char *word)
{
	const struct option_row *row = row_for(rows, optopt);
	struct suggestion suggestion = {
		.typed = arena_string(arena, (struct slice){ word, strcspn(word, "=") })
	};

	if (row)
		usage_error("%s %s", spelling(arena, row),
			    optopt & OFF || argument_kind(row) == no_argument ? "takes no value" :
										"needs a value");
	if (optopt)
		usage_error("unknown option '-%c'", optopt);
	for (size_t i = 0; i < rows->len; i++)
		if (rows->items[i].name)
			suggestion_offer(&suggestion, spelling(arena, &rows->items[i]));
	usage_error("unknown option '%s'%s", suggestion.typed, suggestion_text(arena, &suggestion));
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

/* Carry out what getopt_long() has just read. */
static void take(struct command_line *line, int code, char **argv, struct arena *arena)
{
	const struct option_row *row = row_for(&line->rows, code);
	const char *value = optarg == argv[optind - 1] ? optarg : NULL;
	const struct given_option given = { row, argv[optind - (value ? 2 : 1)], value,
					    code & OFF };

	for (size_t i = 0; row->is_mode && !given.is_off && i < line->given.len; i++) {
		const struct given_option *other = &line->given.items[i];

		if (other->row->is_mode && other->row != row && !other->is_off)
			usage_error("%s and %s exclude each other", spelling(arena, other->row),
				    spelling(arena, row));
	}
	VEC_PUSH(arena, &line->given, given);
	if (row->flag)
		*row->flag = !given.is_off;
	else if (row->text)
		*row->text = given.is_off ? NULL : optarg ? optarg : row->bare;
	else if (row->list)
		strings_add(arena, row->list, optarg);
	else if (row->count)
		*row->count = (unsigned)number_for(arena, row, optarg);
	else if (row->seconds)
		*row->seconds = number_for(arena, row, optarg);
}

static void read_words(struct command_line *line, int argc, char **argv, struct arena *arena)
{
	const struct option_rows *rows = &line->rows;
	const struct option *names = long_options(arena, rows);
	const char *letters = short_options(arena, rows);
	struct strings *rest = &line->operands;

	optind = 0;
	for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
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

static enum color_mode color_mode(const char *when)
{
	if (strcmp(when, "always") == 0)
		return COLOR_ALWAYS;
	if (strcmp(when, "never") == 0)
		return COLOR_NEVER;
	if (strcmp(when, "auto") != 0)
		usage_error("--color is auto, always or never, not '%s'", when);
	return COLOR_AUTO;
}

/* Else the first files that we open would become the closed streams.  Each is opened the wrong way
 * round, so that using it still fails. */
static void hold_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

struct command_line options_parse(const struct program *program, int argc, char **argv,
				  struct arena *arena)
{
	struct command_line line = { 0 };
	const char *color = "auto";
	bool wants_help = false;
	bool wants_version = false;
	const struct option_row common[] = {
		{ .help = "General" },
		{ "color", 0, "WHEN", "auto, always or never", .text = &color, .bare = "always" },
		{ "help", 'h', NULL, "show this help", .flag = &wants_help },
		{ "version", 0, NULL, "show the version", .flag = &wants_version },
		{ 0 },
	};

	hold_closed_streams();
	/* A message then reaches the terminal in one piece. */
	setvbuf(stderr, NULL, _IOLBF, 0);
	for (const struct option_row *const *table = program->tables; *table; table++)
		add_rows(arena, &line.rows, *table);
	add_rows(arena, &line.rows, common);
	read_words(&line, argc, argv, arena);
	if (wants_help)
		print_help(program, &line.rows);
	else if (wants_version)
		printf("%s (%s) %s\n", program->name, PACKAGE_NAME, PACKAGE_VERSION);
	if (wants_help || wants_version)
		exit(program_finish(STATUS_SAME));
	line.color = color_mode(color);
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
