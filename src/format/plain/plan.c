#include "format/plain/plan.h"

#include "base/escape.h"
#include "base/path.h"
#include "filter/from_config.h"
#include "format/plain/inputs.h"
#include "format/plain/results.h"
#include "process/environment.h"

static const char *program_root(const struct trial *trial)
{
	return trial->run->program_root ? trial->run->program_root : trial->run->root;
}

const struct strings *plain_environment(const struct trial *trial)
{
	const struct plain_test *test = trial->test->source;
	const struct strings *settings = &test->settings->env;
	struct arena *arena = trial->arena;

	if (settings->len == 0)
		return NULL;
	struct strings *env = ARENA_NEW(arena, struct strings);

	*env = environment_inherit(arena);
	for (size_t i = 0; i < settings->len; i++) {
		struct slice name, value;

		slice_cut(slice_of(settings->items[i]), '=', &name, &value);
		environment_set(arena, env, arena_string(arena, name),
				environment_expand(arena, env,
						   plain_fill(test, value.ptr, program_root(trial),
							      environment_literal, arena)));
	}
	return env;
}

/* Whether word `index` is the text after "sh -c", or after "bash -ec" and the like. */
static bool is_shell_script(const struct strings *words, size_t index)
{
	static const char *const shells[] = { "sh", "bash", "dash", "ksh", "zsh", NULL };
	const char *option = index > 0 ? words->items[index - 1] : "";

	if (option[0] != '-' || option[1] == '-' || !strchr(option, 'c'))
		return false;
	for (size_t i = 0; i + 1 < index; i++)
		if (slice_is_among(slice_of(path_base(words->items[i])), shells))
			return true;
	return false;
}

static const char *between_single_quotes(struct arena *arena, const char *value)
{
	const char *word = shell_word(arena, value);

	return word == value ? value : arena_printf(arena, "'%s'", word);
}

static const char *between_double_quotes(struct arena *arena, const char *value)
{
	const char *word = shell_word(arena, value);

	return word == value ? value : arena_printf(arena, "\"%s\"", word);
}

/* A file's name must stay one word and never become code, whichever quotes stand round it. */
static const char *fill_script(const struct trial *trial, const char *script)
{
	struct arena *arena = trial->arena;
	struct buffer filled = { 0 };

	for (const char *start = script, *end; *start; start = end) {
		const bool is_quoted = *start == '\'' || *start == '"';

		for (end = start + is_quoted;
		     *end && (is_quoted ? *end != *start : !strchr("'\"", *end)); end++)
			end += *end == '\\' && *start != '\'' && end[1];
		end += is_quoted && *end;
		buffer_add_string(&filled,
				  plain_fill(trial->test->source,
					     arena_string(arena, slice_between(start, end)),
					     program_root(trial),
					     !is_quoted	   ? shell_word :
					     *start == '"' ? between_double_quotes :
							     between_single_quotes,
					     arena));
	}
	return buffer_finish(&filled, arena).ptr;
}

static struct strings command_words(const struct trial *trial)
{
	const struct plain_test *test = trial->test->source;
	const struct strings *written = &test->settings->command;
	struct arena *arena = trial->arena;
	struct strings words = { 0 };

	for (size_t i = 0; i < written->len; i++)
		strings_add(arena, &words,
			    is_shell_script(written, i) ?
				    fill_script(trial, written->items[i]) :
				    plain_fill(test, written->items[i], program_root(trial), NULL,
					       arena));
	if (words.len > 0 && strchr(words.items[0], '/'))
		words.items[0] =
			path_clean(arena, path_join(arena, program_root(trial), words.items[0]));
	return words;
}

static const char *input_path(const struct trial *trial, const char *written)
{
	const struct plain_test *test = trial->test->source;
	const char *root = test->suite->root;

	return path_join(trial->arena,
			 slice_starts_with(slice_of(written), "{dir}") ? root : trial->sandbox,
			 plain_fill(test, written, root, NULL, trial->arena));
}

static void add_step(struct trial *trial, const struct strings *env)
{
	const struct plain_test *test = trial->test->source;
	const struct plain_settings *settings = test->settings;
	struct arena *arena = trial->arena;
	struct step step = {
		.command = { command_words(trial), env, trial->sandbox,
			     .timeout = settings->timeout },
		.expect = EXPECT_STATUS,
		.status = (int)settings->status,
		.skip_status = (int)settings->skip_status,
	};

	step.command.output = STREAM_PATH(plain_result_path(trial, "stdout"));
	step.command.errors = settings->merges_errors ?
				      (struct stream){ STREAM_STDOUT } :
				      STREAM_PATH(plain_result_path(trial, "stderr"));
	if (settings->input_file)
		step.command.input = STREAM_PATH(input_path(trial, settings->input_file));
	if (!strings_contain(&test->results, "stderr"))
		trial->plan.error_log = step.command.errors.path;
	VEC_PUSH(arena, &trial->plan.steps, step);
}

/* Its outputs may differ from their standards, so that one run shows the changes of both tests. */
static bool has_finished(const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++)
		if (result->findings.items[i]->verdict != VERDICT_PASS &&
		    !result->findings.items[i]->output)
			return false;
	return result->sandbox != NULL;
}

/* Returns 1, 0 if the test is skipped, or -1.  A plan that is only looked at has no members. */
static int start_from(const struct plain_test *predecessor, struct trial *trial, struct error *err)
{
	const struct result *result = trial->members.len ? trial->members.items[0] : NULL;
	const char *id = predecessor->test.id;

	if (result && result->verdict == VERDICT_SKIP) {
		trial_find(trial, VERDICT_SKIP, "it continues %s, which is skipped", id);
		return 0;
	}
	if (result && !has_finished(result))
		return error_set(err, NOWHERE, "it continues %s, which did not finish", id);
	VEC_PUSH(trial->arena, &trial->plan.placements,
		 (struct placement){ PLACE_COPY, ".",
				     result ? result->sandbox :
					      path_join(trial->arena, trial->run->directory,
							predecessor->test.sandbox) });
	return 1;
}

int plain_plan(struct trial *trial, struct error *err)
{
	const struct plain_test *test = trial->test->source;
	const struct strings *env = plain_environment(trial);
	const int can_start = test->predecessor ? start_from(test->predecessor, trial, err) : 1;

	if (can_start <= 0)
		return can_start;
	if (env)
		config_note_secrets(test->suite->rules, env);
	if (plain_place_inputs(trial, err) < 0)
		return -1;
	add_step(trial, env);
	trial->plan.expected_failure = test->settings->xfail;
	trial->plan.keeps_sandbox = test->is_continued;
	return plain_plan_checks(trial, env, err);
}
