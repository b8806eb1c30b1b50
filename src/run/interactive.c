#include "run/interactive.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/folder.h"
#include "base/path.h"
#include "process/supervise.h"
#include "run/commands.h"
#include "run/sandbox.h"
#include "run/steps.h"

static void say(const char *label, const char *text)
{
	printf("%s: ", label);
	escape_terminal(stdout, slice_of(text));
	putchar('\n');
}

static bool has_tested_step(const struct plan *plan)
{
	for (size_t i = 0; i < plan->steps.len; i++)
		if (step_is_tested(&plan->steps.items[i]))
			return true;
	return false;
}

static int make_plan(struct trial *trial, const struct command_changes *changes, struct error *err)
{
	const struct test_case *test = trial->test;

	if (test->broken_reason)
		return error_set(err, NOWHERE, "%s is broken: %s", test->id, test->broken_reason);
	if (test->skip_reason)
		return error_set(err, NOWHERE, "%s is skipped: %s", test->id, test->skip_reason);
	if (test->make_plan(trial, err) < 0 || commands_adjust(trial, changes, err) < 0)
		return -1;
	if (!has_tested_step(&trial->plan))
		return error_set(err, NOWHERE, "%s would run no program", test->id);
	return 0;
}

/* The person redirects the input by its path, which must not be that of the suite's own file. */
static int copy_inputs(struct trial *trial, struct error *err)
{
	for (size_t i = 0; i < trial->plan.steps.len; i++) {
		struct step *step = &trial->plan.steps.items[i];
		struct stream *input = &step->command.input;

		if (input->kind != STREAM_FILE || !step_is_tested(step))
			continue;
		const char *copy =
			arena_printf(trial->arena, "%s/stdin-%zu", trial->run->directory, i + 1);

		if (tree_copy(input->path, copy, err) < 0)
			return -1;
		input->path = copy;
	}
	return 0;
}

/* Run the steps that come before the next tested one. */
static int prepare(struct trial *trial, struct error *err)
{
	const struct findings *findings = &trial->result.findings;

	while (trial->steps_run < trial->plan.steps.len &&
	       !step_is_tested(&trial->plan.steps.items[trial->steps_run])) {
		trial->plan.steps.items[trial->steps_run].command.timeout = 0;
		if (step_run(trial, NULL))
			continue;
		const struct finding *failure = findings->items[findings->len - 1];

		return error_set(err, NOWHERE, "%s%s%s", failure->message,
				 failure->detail ? "\n" : "",
				 failure->detail ? failure->detail : "");
	}
	return 0;
}

static int run_on_terminal(const struct command *model, struct strings words, struct error *err)
{
	const struct stream terminal = { .kind = STREAM_INHERIT };
	const struct command command = { words,	   model->env, model->folder,
					 terminal, terminal,   terminal };
	struct outcome outcome;

	fflush(stdout);
	/* Ctrl-C is meant for the debugger or the shell, which reaches us too. */
	catch_stop_signals();
	return process_run(&outcome, &command, err);
}

static int open_shell(const struct trial *trial, struct error *err)
{
	const struct command *first = &trial->plan.steps.items[trial->steps_run].command;
	const char *shell = getenv("SHELL");
	struct strings words = { 0 };

	for (size_t i = trial->steps_run; i < trial->plan.steps.len; i++)
		say("command", command_text(trial->arena, &trial->plan.steps.items[i].command));
	strings_add(trial->arena, &words, shell && *shell ? shell : "/bin/sh");
	return run_on_terminal(first, words, err);
}

/* gdb hands its program's arguments to a shell, so they can hold the redirection of the input. */
static const char *gdb_arguments(struct arena *arena, const struct command *command)
{
	const struct strings arguments = { command->argv.items + 1, command->argv.len - 1 };

	return arena_printf(arena, "set args %s < %s", shell_command(arena, &arguments),
			    shell_word(arena, command->input.path));
}

static int debug_step(const struct command *command, const struct strings *debugger,
		      struct arena *arena, struct error *err)
{
	const bool is_gdb = strcmp(debugger->items[debugger->len - 1], "--args") == 0;
	struct strings words = { 0 };

	say("command", command_text(arena, command));
	strings_extend(arena, &words, debugger);
	if (is_gdb && command->input.kind == STREAM_FILE) {
		words.items[words.len - 1] = "-ex";
		strings_add(arena, &words, gdb_arguments(arena, command));
		strings_add(arena, &words, "--args");
	}
	strings_extend(arena, &words, &command->argv);
	return run_on_terminal(command, words, err);
}

static int debug_steps(struct trial *trial, const struct strings *debugger, struct error *err)
{
	while (trial->steps_run < trial->plan.steps.len)
		if (debug_step(&trial->plan.steps.items[trial->steps_run++].command, debugger,
			       trial->arena, err) < 0 ||
		    prepare(trial, err) < 0)
			return -1;
	return 0;
}

int interactive_run(const struct test_case *test, const struct run_options *options,
		    const struct strings *debugger, struct arena *arena, struct error *err)
{
	const struct run_context *context = &options->context;
	struct run_context untimed = *context;
	struct spare no_spare = { 0 };
	struct trial trial = {
		.arena = arena,
		.run = &untimed,
		.test = test,
		.sandbox =
			test->sandbox ? path_join(arena, context->directory, test->sandbox) : NULL,
		.attempt = 1,
	};

	untimed.program_root = context->root;
	untimed.timeout = untimed.default_timeout = 0;
	if (make_plan(&trial, &options->changes, err) < 0 ||
	    (trial.sandbox && sandbox_make(&trial, &no_spare, err) < 0) ||
	    copy_inputs(&trial, err) < 0)
		return -1;
	trial.outcomes = ARENA_ARRAY(arena, struct outcome, trial.plan.steps.len);
	if (trial.sandbox)
		say("sandbox", trial.sandbox);
	if (prepare(&trial, err) < 0)
		return -1;
	return debugger->len > 0 ? debug_steps(&trial, debugger, err) : open_shell(&trial, err);
}
