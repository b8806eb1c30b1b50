#include "run/commands.h"

#include <math.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/secrets.h"
#include "process/environment.h"
#include "run/rounding.h"

bool step_is_tested(const struct step *step)
{
	return !step->is_setup && !step->is_preparation;
}

/* As the second word of "mpirun build/solver" does. */
static bool names_a_program(const struct command *command, size_t index, struct arena *arena)
{
	struct command probe = *command;

	probe.argv = (struct strings){ command->argv.items + index, 1, 1 };
	const char *found = process_find(arena, &probe);
	const char *path =
		found ? path_join(arena, command->folder ? command->folder : "", found) : NULL;

	return path && is_regular_file(path) && access(path, X_OK) == 0;
}

static void replace_word(struct command *command, size_t index, const char *program,
			 struct arena *arena)
{
	struct strings words = { 0 };

	/* The words may belong to the format, which keeps them for other cases. */
	strings_extend(arena, &words, &command->argv);
	words.items[index] = program;
	command->argv = words;
}

static bool replace_by_name(struct step *step, const char *program, struct arena *arena)
{
	const struct strings *words = &step->command.argv;
	bool is_replaced = false;

	for (size_t i = 0; i < words->len; i++) {
		if (strcmp(path_base(words->items[i]), path_base(program)) != 0 ||
		    (i != step->program_word && !names_a_program(&step->command, i, arena)))
			continue;
		replace_word(&step->command, i, program, arena);
		is_replaced = true;
	}
	return is_replaced;
}

/* Each different program that the tested steps start. */
static struct strings tested_programs(const struct plan *plan, struct arena *arena)
{
	struct strings programs = { 0 };

	for (size_t i = 0; i < plan->steps.len; i++) {
		const struct step *step = &plan->steps.items[i];
		const struct strings *words = &step->command.argv;

		if (step_is_tested(step) && step->program_word < words->len &&
		    !strings_contain(&programs, words->items[step->program_word]))
			strings_add(arena, &programs, words->items[step->program_word]);
	}
	return programs;
}

static int replace_programs(struct trial *trial, const struct strings *programs, struct error *err)
{
	const struct strings own = tested_programs(&trial->plan, trial->arena);
	struct step *steps = trial->plan.steps.items;
	bool is_replaced = false;

	for (size_t i = 0; i < trial->plan.steps.len; i++)
		for (size_t j = 0; j < programs->len; j++)
			is_replaced |=
				replace_by_name(&steps[i], programs->items[j], trial->arena) &&
				step_is_tested(&steps[i]);
	if (is_replaced || own.len == 0)
		return 0;
	if (own.len > 1 || programs->len > 1)
		return error_set(
			err, trial->test->at,
			"--program replaces nothing here: it must have the file name of %s",
			strings_join(trial->arena, &own, " or "));
	for (size_t i = 0; i < trial->plan.steps.len; i++)
		if (step_is_tested(&steps[i]) && steps[i].program_word < steps[i].command.argv.len)
			replace_word(&steps[i].command, steps[i].program_word, programs->items[0],
				     trial->arena);
	return 0;
}

static void wrap(struct step *step, const struct strings *wrapper, struct arena *arena)
{
	struct strings words = { 0 };

	strings_extend(arena, &words, wrapper);
	strings_extend(arena, &words, &step->command.argv);
	step->command.argv = words;
	step->program_word += wrapper->len;
}

/* Under another rounding mode, a loop that waits for convergence may never end. */
static void limit_time(struct command *command, const struct result *usual,
		       const struct trial *trial)
{
	enum { SLOWDOWN = 5, SPARE_SECONDS = 10 };
	const double limit = ceil(usual->seconds * SLOWDOWN) + SPARE_SECONDS;
	const double own = command->timeout > 0 ? command->timeout : trial->run->default_timeout;

	command->timeout = own > 0 ? MIN(own, limit) : limit;
}

static int disturb(struct command *command, const struct command_changes *changes,
		   const struct trial *trial, struct error *err)
{
	struct arena *arena = trial->arena;
	struct strings *env = ARENA_NEW(arena, struct strings);

	if (command->env)
		strings_extend(arena, env, command->env);
	else
		*env = environment_inherit(arena);
	command->env = env;
	for (size_t i = 0; i < changes->variables.len; i++) {
		struct slice name, value;

		slice_cut(slice_of(changes->variables.items[i]), '=', &name, &value);
		environment_set(arena, env, arena_string(arena, name), arena_string(arena, value));
	}
	return changes->rounding_mode ?
		       rounding_impose(env, changes->rounding_mode, command, trial, err) :
		       0;
}

int commands_adjust(struct trial *trial, const struct command_changes *changes, struct error *err)
{
	const struct result *usual = changes->usual_results ? map_get(changes->usual_results,
								      slice_of(trial->test->id)) :
							      NULL;

	if (changes->programs.len > 0 && replace_programs(trial, &changes->programs, err) < 0)
		return -1;
	for (size_t i = 0; i < trial->plan.steps.len; i++) {
		struct step *step = &trial->plan.steps.items[i];

		if (!step_is_tested(step))
			continue;
		if (usual)
			limit_time(&step->command, usual, trial);
		if (changes->wrapper.len > 0)
			wrap(step, &changes->wrapper, trial->arena);
		if ((changes->variables.len > 0 || changes->rounding_mode) &&
		    disturb(&step->command, changes, trial, err) < 0)
			return -1;
	}
	return 0;
}

/* A secret is masked first, since quoting could change it beyond recognition. */
static const char *shown(struct arena *arena, const char *word)
{
	struct buffer scratch = { 0 };
	const char *masked =
		arena_string(arena, secrets_mask(known_secrets(), slice_of(word), &scratch));

	buffer_release(&scratch);
	return shown_word(arena, masked);
}

const char *command_text(struct arena *arena, const struct command *command)
{
	struct strings words = { 0 };

	for (size_t i = 0; i < command->argv.len; i++)
		strings_add(arena, &words, shown(arena, command->argv.items[i]));
	if (command->input.kind == STREAM_FILE) {
		strings_add(arena, &words, "<");
		strings_add(arena, &words, shown(arena, command->input.path));
	}
	return strings_join(arena, &words, " ");
}

void commands_record(struct trial *trial)
{
	for (size_t i = 0; i < trial->steps_run; i++)
		strings_add(trial->arena, &trial->result.commands,
			    command_text(trial->arena, &trial->plan.steps.items[i].command));
}
