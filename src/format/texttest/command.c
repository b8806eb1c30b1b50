#include "format/texttest/command.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "format/texttest/arguments.h"
#include "format/texttest/checks/exit_code.h"
#include "format/texttest/checks/sandbox.h"
#include "format/texttest/variables.h"
#include "process/environment.h"
#include "process/words.h"

/* Append the words of an interpreter or the executable: one word, if it names a file. */
static int add_program(struct strings *words, const struct scope *scope,
		       const struct config_value *value, struct error *err)
{
	const char *text = config_expand(scope->arena, &scope->env, value, "");

	if (strcmp(text, "ttpython") == 0 || slice_starts_with(slice_of(text), "ttpython "))
		text = arena_printf(scope->arena, "python3 -u%s", text + strlen("ttpython"));
	if (strpbrk(text, " \t'\"\\") && is_regular_file(text)) {
		strings_add(scope->arena, words, text);
		return 0;
	}
	return words_split(words, text, value->at, scope->arena, err);
}

/* Sets `*is_java` if one of them is Java's, for which the executable may be the name of a class. */
static int verify_interpreters(bool *is_java, const struct scope *scope, struct error *err)
{
	const struct config_entries *interpreters = config_entries(scope->config, "interpreters");

	for (size_t i = 0; i < interpreters->len; i++) {
		const struct config_values *values = &interpreters->items[i]->values;
		struct strings words = { 0 };

		if (values->len > 0 && add_program(&words, scope, values->items, err) < 0)
			return -1;
		if (words.len > 0 && words.items[0][0] == '/' && !file_exists(words.items[0]))
			return error_set(err, values->items->at,
					 "the interpreter '%s' does not exist", words.items[0]);
		for (size_t j = 0; j < words.len; j++)
			*is_java |=
				strstr(words.items[j], "java") || strstr(words.items[j], "jython");
	}
	return 0;
}

static const char *hint_for(const char *written, const char *expanded)
{
	if (strchr(expanded, '$'))
		return " (is the variable set?)";
	if (strstr(written, "TEXTTEST_HOME"))
		return " (is it built, and is the root right? -d sets it)";
	return strchr(expanded, '/') ? "" : " (PATH is not searched)";
}

int command_verify(const struct application *application, struct error *err)
{
	struct arena *arena = application->site->arena;
	const struct config_value *value = config_scalar(application->top.config, "executable");
	struct scope scope;
	bool is_java = false;

	if (scope_open(&scope, &application->top, arena, err) < 0 ||
	    variables_apply(&scope, NULL, NULL, err) < 0 ||
	    verify_interpreters(&is_java, &scope, err) < 0)
		return -1;
	const char *executable = config_expand(arena, &scope.env, value, "");
	const struct strings data = scope_data_names(&scope);

	if (!*executable)
		return error_set(err,
				 IN_FILE(arena_printf(arena, "%s/config.%s", application->folder,
						      application->name)),
				 "no line 'executable:PATH' says which program to test");
	if (executable[0] != '/' && (is_java || strcmp(path_suffix(executable), ".jar") == 0 ||
				     strings_contain(&data, executable)))
		return 0;
	if (is_regular_file(executable) || application->site->flags.replaces_program ||
	    strstr(executable, "TEXTTEST_SANDBOX"))
		return 0;
	return error_set(err, value->at, "the executable '%s' does not exist%s", executable,
			 hint_for(value->text, executable));
}

struct strings command_stems(const struct scope *scope)
{
	const struct config_entries *interpreters = config_entries(scope->config, "interpreters");
	struct strings stems = { 0 };

	strings_add(scope->arena, &stems, "options");
	strings_add(scope->arena, &stems, scope->application->input_stem);
	for (size_t i = 0; i < interpreters->len; i++)
		strings_add(scope->arena, &stems,
			    arena_printf(scope->arena, "%s_options", interpreters->items[i]->name));
	return stems;
}

static const char *with_postfix(const struct scope *scope, const char *stem, const char *postfix)
{
	return *postfix ? arena_printf(scope->arena, "%s%s", stem, postfix) : stem;
}

static int add_merged(struct strings *words, struct scope *scope, const char *stem,
		      struct error *err)
{
	struct arena *arena = scope->arena;
	struct strings arguments = { 0 };
	struct candidates files;

	if (scope_find(&files, scope, stem, err) < 0)
		return -1;
	for (size_t i = 0; i < files.len; i++) {
		const char *path = files.items[i].path;
		const struct definition_lines *lines;

		if (files.items[i].kind == ENTRY_FOLDER)
			continue;
		if (cache_definition(&lines, scope_cache(scope, path), path, err) < 0 ||
		    arguments_merge(&arguments,
				    environment_expand(arena, &scope->env,
						       definition_join(arena, lines, " ")),
				    IN_FILE(path), arena, err) < 0)
			return -1;
	}
	strings_extend(arena, words, &arguments);
	return 0;
}

static int add_options(struct strings *words, struct scope *scope, const char *stem,
		       const char *postfix, struct error *err)
{
	if (add_merged(words, scope, stem, err) < 0)
		return -1;
	return *postfix ? add_merged(words, scope, with_postfix(scope, stem, postfix), err) : 0;
}

/* What is to `path` as the revision's root is to `root`; NULL if that is outside its tree. */
static const char *counterpart(struct arena *arena, const struct run_context *run, const char *root,
			       const char *path)
{
	const char *there = path_clean(
		arena, path_join(arena, run->program_root, path_relative(arena, root, path)));

	return path_below(run->program_top, there) ? there : NULL;
}

/* A config may lead to a program from the suite's folder, or by its absolute path. */
static const char *in_revision(struct arena *arena, const struct run_context *run, const char *path)
{
	const char *there = counterpart(arena, run, run->root, path);

	if (there)
		return there;
	there = counterpart(arena, run, run->working_root, path);
	return there && file_exists(there) ? there : path;
}

/* Like add_program(), but a program of the tree is taken from the revision that is being run. */
static int add_tested_program(struct strings *words, const struct scope *scope,
			      const struct run_context *run, const struct config_value *value,
			      struct error *err)
{
	const size_t first = words->len;

	if (add_program(words, scope, value, err) < 0)
		return -1;
	for (size_t i = first; run->program_top && i < words->len; i++)
		if (*words->items[i] == '/')
			words->items[i] = in_revision(scope->arena, run,
						      path_clean(scope->arena, words->items[i]));
	return 0;
}

static int command_words(struct step *step, struct scope *scope, const struct run_context *run,
			 const char *postfix, struct error *err)
{
	const struct config_entries *interpreters = config_entries(scope->config, "interpreters");
	const struct config_value *executable = config_scalar(scope->config, "executable");
	struct strings *words = &step->command.argv;

	for (size_t i = 0; i < interpreters->len; i++) {
		const struct config_entry *entry = interpreters->items[i];

		if (entry->values.len > 0 &&
		    (add_tested_program(words, scope, run, entry->values.items, err) < 0 ||
		     add_options(words, scope,
				 arena_printf(scope->arena, "%s_options", entry->name), postfix,
				 err) < 0))
			return -1;
	}
	step->program_word = words->len;
	if (add_tested_program(words, scope, run, executable, err) < 0)
		return -1;
	if (words->len == 0)
		return error_set(err, executable->at, "the executable is empty");
	return add_options(words, scope, "options", postfix, err);
}

static int read_timeout(double *out, const struct scope *scope, struct error *err)
{
	const char *text = scope_setting(scope, "kill_timeout", "0");
	char *end;

	*out = strtod(text, &end);
	if (end == text || *end || !isfinite(*out) || *out < 0)
		return error_set(err, config_scalar(scope->config, "kill_timeout")->at,
				 "kill_timeout needs a number of seconds, not '%s'", text);
	return 0;
}

static int add_run(struct trial *trial, struct scope *scope, const struct strings *env,
		   const char *postfix, struct error *err)
{
	const struct application *application = scope->application;
	const char *name = application->name;
	const struct candidates input =
		scope_find_own(scope, with_postfix(scope, application->input_stem, postfix));
	struct step step = {
		.name = with_postfix(scope, name, postfix),
		.at = config_scalar(scope->config, "executable")->at,
		.expect = EXPECT_START,
		.command = {
			.env = env,
			.folder = trial->sandbox,
			.output = STREAM_PATH(result_path(trial, with_postfix(scope, application->output_stem, postfix), name)),
			.errors = STREAM_PATH(result_path(trial, with_postfix(scope, application->errors_stem, postfix), name)),
			.ignore_job_signals = true,
		},
	};

	if (input.len > 0)
		step.command.input = STREAM_PATH(candidates_winner(&input));
	if (read_timeout(&step.command.timeout, scope, err) < 0 ||
	    command_words(&step, scope, trial->run, postfix, err) < 0)
		return -1;
	const char *exit_stem = with_postfix(scope, EXIT_CODE_STEM, postfix);
	const struct candidates exit_standards = scope_find_standards(scope, exit_stem);

	exit_code_plan(trial, &step, exit_stem, name, candidates_winner(&exit_standards));
	VEC_PUSH(trial->arena, &trial->plan.steps, step);
	return 0;
}

static bool has_run(const struct scope *scope, const char *postfix)
{
	const struct strings stems = command_stems(scope);

	for (size_t i = 0; *postfix && i < stems.len; i++)
		if (scope_find_own(scope, with_postfix(scope, stems.items[i], postfix)).len > 0)
			return true;
	return false;
}

int command_plan(struct trial *trial, struct scope *scope, const struct strings *env,
		 struct error *err)
{
	const struct strings postfixes = scope_list(scope, "extra_test_process_postfix");

	if (add_run(trial, scope, env, "", err) < 0)
		return -1;
	for (size_t i = 0; i < postfixes.len; i++)
		if (has_run(scope, postfixes.items[i]) &&
		    add_run(trial, scope, env, postfixes.items[i], err) < 0)
			return -1;
	return 0;
}
