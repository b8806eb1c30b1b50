#include "cmd/ttdiff/request.h"

#include <unistd.h>

#include "base/file.h"

enum { DEFAULT_WIDTH = 130, MAX_PAGE_WIDTH = 10000, MAX_STATUS = 255 };

/* The options that are not stored in the request as they are typed. */
struct typed {
	const char *filter;
	struct strings labels;
	unsigned context, width;
	bool side_by_side;
};

static const char *const sides_names[] = {
	[FILTER_BOTH] = "both",
	[FILTER_STANDARD] = "standard",
	[FILTER_NONE] = "none",
	NULL,
};

const char *filtered_sides_name(enum filtered_sides sides)
{
	return sides_names[sides];
}

static struct command_line read_options(struct request *request, struct typed *typed, int argc,
					char **argv, struct arena *arena)
{
	const struct option_row sides[] = {
		{ "filter", 0, "SIDES", "apply the rules to both, standard or none",
		  .text = &typed->filter, .choices = sides_names },
		{ 0 },
	};
	const struct option_row own[] = {
		{ .help = "Running and approving" },
		{ "run", 0, "COMMAND...", "take the actual text from the rest of the line",
		  .rest = &request->command },
		{ "status", 0, "N", "the command must exit with N, not 0",
		  .count = &request->command_status },
		{ "approve", 0, NULL, "make STANDARD match, editing as little as can be",
		  .flag = &request->approve },
		{ "whole", 0, NULL, "approve by storing the output as it is",
		  .flag = &request->whole },
		{ "force", 0, NULL, "approve what a pipe gave even if it looks cut short",
		  .flag = &request->force, .is_rare = true },
		{ .help = "Output" },
		{ "unified", 'U', "N", "show N lines of context, not 3", .count = &typed->context },
		{ "brief", 'q', NULL, "say only whether the sides differ",
		  .flag = &request->quiet },
		{ "side-by-side", 'y', NULL, "show two columns", .flag = &typed->side_by_side },
		{ "width", 'W', "N", "with -y, fill N columns, not 130", .count = &typed->width,
		  .is_rare = true },
		{ "label", 0, "NAME", "the name of STANDARD and, given again, of ACTUAL",
		  .list = &typed->labels, .is_rare = true },
		{ "tolerance-used", 0, NULL, "if the sides agree, show how near the limit they are",
		  .flag = &request->shows_tolerance },
		{ "json", 0, "FILE", "write the differences as JSON", .text = &request->json,
		  .replaces = ONLY_REPORTS },
		{ "report", 0, "FILE", "write a Markdown report on two directories",
		  .text = &request->report, .replaces = ONLY_REPORTS },
		{ 0 },
	};
	const struct program program = {
		.name = "ttdiff",
		.usage = "[OPTIONS] STANDARD [ACTUAL | --run COMMAND...]",
		.purpose =
			"Compare an output with its standard, under filter rules and tolerances.",
		.tables =
			(const struct option_row *[]){
				rule_options_table(&request->rules, SETTINGS_OF_FILTER, arena),
				sides,
				rule_options_table(&request->rules, SETTINGS_OF_SECTIONS, arena),
				rule_options_table(&request->rules, SETTINGS_OF_FORMAT, arena), own,
				NULL },
		.epilogue =
			"With no ACTUAL, or '-', the actual text is standard input, and is taken "
			"to be\nfiltered already.  The exit status is 0 if the sides agree, 1 if "
			"they differ,\nand 2 for trouble.",
	};

	return options_parse(&program, argc, argv, arena);
}

/* Whether diff(1) would have read `value`, which a short option took, as something else: as more
 * of its options, as in -ur, or as the first of two files. */
static bool was_meant_for_diff(const struct request *request, const char *value, size_t operands)
{
	const struct strings *words = &request->words;

	for (size_t i = 1; value && i < words->len; i++) {
		const char *const word = words->items[i];

		if (word == value)
			return operands == 1 && request->command.len == 0 && file_exists(value) &&
			       words->items[i - 1][1] != '-';
		if (strchr(word, '\0') == strchr(value, '\0'))
			return word[1] != '-' && value[strspn(value, "Nabpqruw")] == '\0';
	}
	return false;
}

static void refuse_habits_from_diff(const struct request *request, size_t operands)
{
	const struct rule_texts *unordered = &request->typed.filter.unordered;
	const char *const relative = request->typed.relative.text;

	for (size_t i = 0; i < unordered->len; i++)
		if (was_meant_for_diff(request, unordered->items[i].text, operands))
			usage_error(
				"-u took '%s' as a rule for unordered lines; the diff is always "
				"unified, so leave -u out, or write --unordered for that rule",
				unordered->items[i].text);
	if (was_meant_for_diff(request, relative, operands) && !is_digit(*relative))
		usage_error("-r took '%s' as a relative tolerance; directories are always compared "
			    "recursively, so leave -r out",
			    relative);
}

static void take_operands(struct request *request, const struct strings *operands)
{
	const size_t most = request->command.len ? 1 : 2;

	if (operands->len == 0)
		usage_error("STANDARD is missing%s", most == 1 ? "; it comes before --run" : "");
	if (operands->len > most)
		usage_error("'%s' is one file too many%s", operands->items[most],
			    most == 1 ? ": --run gives the actual text" : "");
	if (operands->len < most && isatty(STDIN_FILENO))
		usage_error("nothing to compare '%s' with: give ACTUAL, --run or a pipe",
			    operands->items[0]);
	request->standard = operands->items[0];
	if (most == 2)
		request->actual = operands->len == 2 ? operands->items[1] : "-";
	if (is_standard_input(request->standard) &&
	    (!request->actual || is_standard_input(request->actual) || request->approve))
		usage_error("STANDARD can be standard input only if ACTUAL is a file, and "
			    "without --approve");
	request->are_folders =
		request->actual && is_folder(request->standard) && is_folder(request->actual);
}

static enum filtered_sides sides_for(const struct request *request, const char *name)
{
	if (!name)
		return is_standard_input(request->actual) ? FILTER_STANDARD : FILTER_BOTH;
	return name == sides_names[FILTER_BOTH] ? FILTER_BOTH :
	       name == sides_names[FILTER_NONE] ? FILTER_NONE :
						  FILTER_STANDARD;
}

static void check_combinations(const struct request *request, const struct typed *typed,
			       const struct command_line *line)
{
	if ((request->whole || request->force) && !request->approve)
		usage_error("%s needs --approve", request->whole ? "--whole" : "--force");
	if (option_is_given(line, "status") && request->command.len == 0)
		usage_error("--status needs --run");
	if (request->command_status > MAX_STATUS)
		usage_error("--status needs a number from 0 to %d", MAX_STATUS);
	if (typed->width < MIN_PAGE_WIDTH || typed->width > MAX_PAGE_WIDTH)
		usage_error("--width needs a number from %d to %d", MIN_PAGE_WIDTH, MAX_PAGE_WIDTH);
	if (typed->labels.len > 2)
		usage_error("--label can be given only twice");
	if (request->report && !request->are_folders)
		usage_error("--report needs two directories");
	if (request->approve && request->are_folders)
		usage_error("--approve takes one file at a time, not a directory");
}

static struct difference_style style_for(const struct request *request, const struct typed *typed,
					 const struct command_line *line)
{
	const struct palette *palette = palette_for(stdout, line->color);
	const char *actual = request->actual ? request->actual : "-";
	const unsigned usual_context = typed->side_by_side ? WHOLE_CONTEXT : DEFAULT_CONTEXT;

	return (struct difference_style){
		.standard_label =
			typed->labels.len > 0 ? typed->labels.items[0] : request->standard,
		.actual_label = typed->labels.len > 1 ? typed->labels.items[1] : actual,
		.labels_are_paths = typed->labels.len == 0,
		.context = option_is_given(line, "unified") ? typed->context : usual_context,
		.palette = palette,
		.harmless = palette->is_colored || isatty(STDOUT_FILENO),
		.side_by_side = typed->side_by_side ? typed->width : 0,
	};
}

void request_parse(struct request *request, int argc, char **argv, struct arena *arena)
{
	struct typed typed = { .width = DEFAULT_WIDTH };

	*request = (struct request){ 0 };
	for (int i = 0; i < argc; i++)
		strings_add(arena, &request->words, argv[i]);
	const struct command_line line = read_options(request, &typed, argc, argv, arena);

	request->rules.line = line;
	rule_options_apply(&request->typed, &request->rules, arena);
	refuse_habits_from_diff(request, line.operands.len);
	take_operands(request, &line.operands);
	check_combinations(request, &typed, &line);
	request->filtered = sides_for(request, typed.filter);
	request->style = style_for(request, &typed, &line);
}
