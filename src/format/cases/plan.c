#include "format/cases/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "format/cases/builder.h"
#include "format/cases/options.h"
#include "process/environment.h"
#include "process/words.h"

enum { DEFAULT_TIMEOUT = 2400, DEFAULT_THREADS = 8 };

static const double default_tolerance = 1e-5, nl_tolerance = 1e-6;

static const char *option_skip_reason(const struct pairing *pairing, struct arena *arena)
{
	const struct target *target = pairing->target;
	const struct tree *options = pairing->listed->options;
	const char *solver_options = solver_options_of(pairing->listed, target);

	if (target_text(target, "script_option"))
		return NULL;
	if (*solver_options && !target_command_has(target, "{options}"))
		return arena_printf(arena, "%s cannot pass the solver options '%s'", target->name,
				    solver_options);
	for (size_t i = 0; options && i < options->len; i++)
		if (is_system_option(target, options->items[i].key->text))
			return arena_printf(arena, "%s cannot set the option '%s'", target->name,
					    options->items[i].key->text.ptr);
	return NULL;
}

const char *pairing_skip_reason(const struct pairing *pairing, struct arena *arena)
{
	const struct strings *tags = &pairing->listed->tags;
	const struct target *target = pairing->target;
	struct strings lacking = { 0 };

	for (size_t i = 0; i < tags->len; i++)
		if (!strings_contain(&target->tags, tags->items[i]) ||
		    strings_contain(&target->unsupported_tags, tags->items[i]))
			strings_add(arena, &lacking, tags->items[i]);
	if (lacking.len > 0)
		return arena_printf(arena, "%s does not support %s", target->name,
				    strings_join(arena, &lacking, ", "));
	return option_skip_reason(pairing, arena);
}

static int find_model(struct strings *names, const struct case_builder *builder, struct error *err)
{
	const struct listed *listed = builder->listed;
	const struct strings *suffixes = &builder->target->suffixes;
	const char *stem = listed_stem(listed, builder->arena);

	for (size_t i = 0; i < suffixes->len; i++) {
		const char *name = arena_printf(builder->arena, "%s%s", stem, suffixes->items[i]);

		if (is_regular_file(path_join(builder->arena, listed->folder, name))) {
			strings_add(builder->arena, names, name);
			return 0;
		}
	}
	return error_set(err, listed->at, "there is no model '%s' with a suffix among %s", stem,
			 strings_join(builder->arena, suffixes, " "));
}

static int find_files(struct case_builder *builder, struct error *err)
{
	const struct listed *listed = builder->listed;
	struct strings names = listed->files;

	if (names.len == 0 && find_model(&names, builder, err) < 0)
		return -1;
	for (size_t i = 0; i < names.len; i++) {
		const char *path = path_join(builder->arena, listed->folder, names.items[i]);
		const bool is_copied =
			listed->changes_folder && !path_escapes(builder->arena, names.items[i]);

		if (!is_regular_file(path))
			return error_set(err, listed->at, "there is no file '%s'", names.items[i]);
		strings_add(builder->arena, &builder->files,
			    is_copied ? path_join(builder->arena, builder->trial->sandbox,
						  names.items[i]) :
					path);
	}
	return 0;
}

static void add_place(struct case_builder *builder, const char *name, const char *value)
{
	builder->places[builder->place_count++] = (struct placeholder){ name, value };
}

/* The target's defaults, then the case's, then the command line's. */
static const char *all_solver_options(const struct case_builder *builder)
{
	const struct target *target = builder->target;
	const char *defaults = target_text(target, "default_options");
	const char *const parts[] = {
		defaults ? placeholders_fill(builder->arena, defaults, builder->places) : NULL,
		solver_options_of(builder->listed, target), target->request->solver_options
	};
	struct strings given = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(parts); i++)
		if (parts[i] && *parts[i])
			strings_add(builder->arena, &given, parts[i]);
	return strings_join(builder->arena, &given, " ");
}

static int make_command(struct command *out, const struct case_builder *builder,
			const char *solver_options, struct error *err)
{
	const struct target *target = builder->target;
	struct arena *arena = builder->arena;

	for (size_t i = 0; i < target->command.len; i++) {
		const char *word = target->command.items[i];

		if (strcmp(word, "{files}") == 0)
			strings_extend(arena, &out->argv, &builder->files);
		else if (strcmp(word, "{options}") != 0)
			strings_add(arena, &out->argv,
				    placeholders_fill(arena, word, builder->places));
		else if (words_split(&out->argv, solver_options, builder->listed->at, arena, err) <
			 0)
			return -1;
	}
	if (target->request->program_folder) {
		struct strings *env = ARENA_NEW(arena, struct strings);
		const char *path = environment_get(NULL, slice_of("PATH"));

		*env = environment_inherit(arena);
		environment_set(arena, env, "PATH",
				arena_printf(arena, "%s:%s",
					     path_absolute(arena, target->request->program_folder),
					     path ? path : ""));
		out->env = env;
	}
	return 0;
}

static struct tolerance tolerance_for(const struct case_builder *builder)
{
	const struct target *target = builder->target;
	const bool is_nl =
		builder->files.len > 0 && strcmp(path_suffix(builder->files.items[0]), ".nl") == 0;
	struct tolerance tolerance = { TOLERANCE_OF_LARGER };

	tolerance.relative.value = target->relative >= 0 ? target->relative :
				   is_nl		 ? nl_tolerance :
							   default_tolerance;
	tolerance.absolute.value = target->absolute >= 0 ? target->absolute :
				   is_nl		 ? 0 :
							   default_tolerance;
	return tolerance;
}

static double timeout_of(const struct run_context *run)
{
	if (run->timeout > 0)
		return run->timeout;
	return run->default_timeout > 0 ? run->default_timeout : DEFAULT_TIMEOUT;
}

static int build(struct case_builder *builder, struct error *err)
{
	struct trial *trial = builder->trial;
	struct arena *arena = builder->arena;
	const struct suite_request *request = builder->target->request;
	const char *script = "ttkit/script";
	struct step step = { builder->target->name,
			     builder->listed->at,
			     { .folder = trial->sandbox, .timeout = timeout_of(trial->run) },
			     .skip_status = STATUS_SKIP };

	step.command.output = STREAM_PATH(path_join(arena, trial->sandbox, "ttkit/stdout"));
	step.command.errors = STREAM_PATH(path_join(arena, trial->sandbox, "ttkit/stderr"));
	add_place(builder, "{target}", builder->target->name);
	add_place(builder, "{root}", trial->run->program_root);
	add_place(builder, "{script}", path_join(arena, trial->sandbox, script));
	add_place(builder, "{files}", strings_join(arena, &builder->files, " "));
	add_place(builder, "{timeout}", arena_printf(arena, "%.10g", step.command.timeout));
	add_place(builder, "{threads}",
		  arena_printf(arena, "%u", request->threads ? request->threads : DEFAULT_THREADS));
	const char *solver_options = all_solver_options(builder);

	add_place(builder, "{options}", solver_options);
	*builder->answers = (struct answers){ step.command.output.path, tolerance_for(builder) };
	builder_write_script(builder, solver_options);
	if (builder->listed->changes_folder)
		VEC_PUSH(arena, &trial->plan.placements,
			 (struct placement){ PLACE_COPY, ".", builder->listed->folder });
	VEC_PUSH(arena, &trial->plan.placements,
		 (struct placement){ PLACE_TEXT, script,
				     .text = buffer_finish(&builder->script, arena) });
	if (make_command(&step.command, builder, solver_options, err) < 0)
		return -1;
	VEC_PUSH(arena, &trial->plan.steps, step);
	strings_add(arena, &trial->plan.standards, builder->listed->at.file);
	VEC_PUSH(arena, &trial->plan.checks,
		 (struct check){ &answers_check, .at = builder->listed->at,
				 .data = builder->answers });
	return 0;
}

int pairing_plan(struct trial *trial, struct error *err)
{
	const struct pairing *pairing = trial->test->source;
	const struct listed *listed = pairing->listed;
	struct case_builder builder = { trial, trial->arena, listed, pairing->target,
					.answers = ARENA_NEW(trial->arena, struct answers) };

	/* The report has this even for a case that is skipped. */
	if (listed->objective)
		VEC_PUSH(trial->arena, &trial->result.values,
			 (struct value){ VALUE_EXPECTED_OBJECTIVE,
					 .number = listed->objective->number });
	if (pairing->skip_reason) {
		trial_find(trial, VERDICT_SKIP, "%s", pairing->skip_reason);
		return 0;
	}
	if (listed->changes_folder && path_below(listed->folder, trial->sandbox))
		return error_set(
			err, listed->at,
			"runs in a copy of its folder, which must not hold the run directory");
	return find_files(&builder, err) < 0 ? -1 : build(&builder, err);
}
