#include "cmd/ttcheck/arguments.h"

#include <limits.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/machine.h"
#include "cmd/options.h"

#define BOOLEAN(name, place, help)                                                           \
	{                                                                                    \
		name, 0, "BOOL", help, .text = &(place), .bare = "true", .choices = booleans \
	}

static const char *const booleans[] = { "true", "false", NULL };
static const char *const mixed_ways[] = { "both", "sum", NULL };

/* The options as they were typed; NULL for those that were not. */
struct typed {
	struct strings configs;
	const char *jobs, *mixed;
	const char *forgives, *exceeds_cores, *cleans, *keeps_failures, *synchronizes, *colors;
};

/* Take out the substitutions, and respell what getopt_long() would not read as tfel-check does. */
static struct strings respell(int argc, char **argv, struct check_settings *settings,
			      struct arena *arena)
{
	struct strings words = { 0 };
	struct error err;
	bool has_options = true;

	for (int i = 0; i < argc; i++) {
		const char *word = argv[i];

		if (has_options && slice_starts_with(slice_of(word), "--@")) {
			if (check_settings_define(settings, word + 2, arena, &err) < 0)
				usage_error("%s", err.message);
			continue;
		}
		if (has_options && strcmp(word, "-v") == 0)
			word = "--version";
		else if (has_options && (strcmp(word, "-j") == 0 || strcmp(word, "--jobs") == 0) &&
			 i + 1 < argc && is_whole_number(argv[i + 1]))
			word = arena_printf(arena, "--jobs=%s", argv[++i]);
		has_options &= strcmp(word, "--") != 0;
		strings_add(arena, &words, word);
	}
	return words;
}

static bool boolean(const char *text, bool otherwise)
{
	return text ? strcmp(text, "true") == 0 : otherwise;
}

static unsigned job_count(const struct typed *typed)
{
	const bool exceeds_cores = boolean(typed->exceeds_cores, false);

	if (!typed->jobs)
		return 1;
	if (strcmp(typed->jobs, "all") == 0)
		return usable_cores();
	const unsigned long jobs = strtoul(typed->jobs, NULL, 10);

	if (!is_whole_number(typed->jobs) || jobs < 1 || jobs > INT_MAX)
		usage_error("--jobs needs a whole number from 1, not '%s'", typed->jobs);
	if (jobs > usable_cores() && !exceeds_cores)
		usage_error("%lu jobs are more than the %u cores; --discard-jobs-limit allows that",
			    jobs, usable_cores());
	return (unsigned)jobs;
}

static void interpret(struct arguments *arguments, const struct typed *typed, struct arena *arena)
{
	struct check_options *options = &arguments->options;
	struct error err;

	options->never_forgives = !boolean(typed->forgives, true);
	options->mixed_is_sum = strcmp(typed->mixed, "sum") == 0;
	options->cleans_after_pass = boolean(typed->cleans, true);
	options->cleans_after_failure =
		!boolean(typed->keeps_failures, true) && options->cleans_after_pass;
	options->inherits_input = true;
	if (typed->colors)
		arguments->color = boolean(typed->colors, true) ? COLOR_ALWAYS : COLOR_NEVER;
	arguments->is_synchronized = boolean(typed->synchronizes, false);
	arguments->jobs = job_count(typed);
	for (size_t i = 0; i < typed->configs.len; i++) {
		if (check_settings_read(&options->settings, typed->configs.items[i],
					typed->configs.items[i], arena, &err) < 0) {
			error_report(&err);
			exit_unstarted();
		}
	}
}

struct arguments arguments_parse(int argc, char **argv, struct arena *arena)
{
	struct arguments arguments = { 0 };
	struct typed typed = { .mixed = "both" };
	const struct option_row table[] = {
		{ .help = "Settings" },
		{ "config", 'c', "FILE", "read a configuration file; repeats",
		  .list = &typed.configs },
		{ "mixed", 0, "HOW", "Mixed wants 'both' precisions met, or their 'sum'",
		  .text = &typed.mixed, .choices = mixed_ways },
		BOOLEAN("discard-commands-failure", typed.forgives,
			"forgive failed commands if the comparisons pass"),
		BOOLEAN("clean-up", typed.cleans, "remove what the files list for cleaning (true)"),
		BOOLEAN("discard-clean-up-on-failure", typed.keeps_failures,
			"remove nothing after a failure (true)"),
		{ "list-default-components", 0, NULL, "list what the installed TFEL provides",
		  .flag = &arguments.lists_components },
		{ "list-default-substitutions", 0, NULL, "list the built-in substitutions",
		  .flag = &arguments.lists_substitutions },
		{ .help = "Running" },
		{ "jobs", 'j', "N", "run N files at once (1); bare, one for each core",
		  .text = &typed.jobs, .bare = "all" },
		BOOLEAN("discard-jobs-limit", typed.exceeds_cores,
			"allow more jobs than cores (false)"),
		{ .help = "Reporting" },
		{ "json", 0, "FILE", "write each file's result as a line of JSON",
		  .text = &arguments.json, .replaces = ONLY_REPORTS },
		BOOLEAN("synchronize-terminal-output", typed.synchronizes,
			"print nothing about a file until it ends (false)"),
		BOOLEAN("use-terminal-colors", typed.colors, "as --color=always or --color=never"),
		{ 0 },
	};
	const struct program program = {
		"ttcheck",
		"[OPTIONS] [--@NAME@=TEXT...] [FILE...]",
		"Run .check files: the FILEs, or all at and below the working directory.",
		(const struct option_row *const[]){ table, NULL },
		"--@NAME@=TEXT replaces @NAME@ in the files.  BOOL is true or false.",
	};

	options_discard_reports(&program, argc, argv, arena);
	struct strings words = respell(argc, argv, &arguments.options.settings, arena);

	strings_add(arena, &words, NULL);
	const struct command_line line =
		options_parse(&program, (int)words.len - 1, (char **)words.items, arena);

	arguments.files = line.operands;
	arguments.color = line.color;
	interpret(&arguments, &typed, arena);
	return arguments;
}
