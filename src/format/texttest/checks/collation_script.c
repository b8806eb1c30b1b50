#include "format/texttest/checks/collation_script.h"

#include <stdio.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "regex/regex.h"

/* The stages run in turn, with files between them, so that each is supervised like any program. */
static const char *stage_file(const struct trial *trial, const char *stem, const char *role)
{
	return arena_printf(trial->arena, "%s/" FRAMEWORK_FOLDER "/%s.%s", trial->sandbox, stem,
			    role);
}

/* Other statuses are ordinary: grep, for one, gives 1 when it finds nothing. */
static bool shell_could_not_start(const struct outcome *outcome)
{
	enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

	return outcome->code == NOT_EXECUTABLE || outcome->code == NOT_FOUND;
}

static int run_stage(struct trial *trial, const struct command *command, struct location at,
		     struct error *err)
{
	struct outcome outcome;

	if (command->argv.len == 0)
		return error_set(err, at, "the collate_script is empty");
	if (process_run(&outcome, command, err) < 0)
		return error_set(err, at, "the collate_script cannot start: %s", err->message);
	if (outcome.how != ENDED_BY_EXIT || outcome_signal(&outcome) ||
	    shell_could_not_start(&outcome))
		return error_set(err, at, "the collate_script %s",
				 outcome_text(trial->arena, &outcome));
	return 0;
}

static int is_suppressed(const struct trial *trial, const struct result_rules *rules,
			 struct slice line, struct error *err)
{
	const struct config_values *patterns = config_list(rules->config, "suppress_stderr_text");
	int found = 0;

	for (size_t i = 0; found == 0 && i < patterns->len; i++) {
		const struct config_value *value = &patterns->items[i];
		const struct regex *pattern;

		if (regex_compile_rule(&pattern, config_expand(trial->arena, rules->env, value, ""),
				       value->at, trial->arena, err) < 0)
			return -1;
		found = regex_test(pattern, line, err);
	}
	return found;
}

static int warn_of_errors(struct trial *trial, const struct result_rules *rules, const char *stem,
			  struct slice errors, struct error *err)
{
	enum { MAX_SHOWN = 10 };
	struct strings shown = { 0 };

	for (struct slice line; shown.len < MAX_SHOWN && slice_next_line(&errors, &line);) {
		const int suppressed = is_suppressed(trial, rules, line, err);

		if (suppressed < 0)
			return -1;
		if (!suppressed)
			strings_add(trial->arena, &shown,
				    arena_string(trial->arena, slice_chomp(line)));
	}
	if (shown.len > 0)
		trial_find(trial, VERDICT_PASS,
			   "warning: the collate_script of %s wrote to standard error", stem)
			->detail = strings_join(trial->arena, &shown, "\n");
	return 0;
}

static bool has_content(const char *path)
{
	struct stat about;

	return stat(path, &about) == 0 && about.st_size > 0;
}

static int store(const char *output, const char *target, bool has_errors,
		 const struct strings *sources, struct error *err)
{
	const bool is_silent = !has_errors && !has_content(output);

	if (tree_remove(target, err) < 0)
		return -1;
	for (size_t i = 0; is_silent && i < sources->len; i++)
		if (has_content(sources->items[i]))
			return 0;
	return rename(output, target) < 0 ? error_errno(err, IN_FILE(target), "cannot write") : 0;
}

int collation_script_run(struct trial *trial, const struct result_rules *rules, const char *stem,
			 const struct config_values *scripts, const struct strings *sources,
			 struct error *err)
{
	struct arena *arena = trial->arena;
	const double limit = trial->plan.steps.items[trial->steps_run - 1].command.timeout;
	const char *errors_path = stage_file(trial, stem, "collate_errs");
	struct command command = { .env = rules->env,
				   .folder = trial->sandbox,
				   .timeout =
					   trial->run->timeout > 0 ? trial->run->timeout : limit };
	const char *output = stage_file(trial, stem, "collated");
	struct slice errors;

	if (folder_make(path_folder(arena, errors_path), err) < 0)
		return -1;
	for (size_t i = 0; i < scripts->len; i++) {
		const bool is_last = i + 1 == scripts->len;

		command.argv = strings_split(
			arena, config_expand(arena, rules->env, &scripts->items[i], ""), " \t");
		if (i == 0 && command.argv.len > 0)
			strings_extend(arena, &command.argv, sources);
		command.input = command.output;
		command.output = STREAM_PATH(
			is_last ? output :
				  stage_file(trial, stem, arena_printf(arena, "stage%zu", i + 1)));
		command.errors = is_last ? STREAM_PATH(errors_path) :
					   (struct stream){ .kind = STREAM_STDOUT };
		if (run_stage(trial, &command, scripts->items[i].at, err) < 0)
			return -1;
	}
	if (file_view(&errors, errors_path, arena, err) < 0 ||
	    warn_of_errors(trial, rules, stem, errors, err) < 0)
		return -1;
	return store(output, result_path(trial, stem, rules->application), errors.len > 0, sources,
		     err);
}
