#include "base/path.h"
#include "format/workflow/builder.h"
#include "process/environment.h"
#include "process/words.h"

const char *builder_place_text(struct builder *builder, const char *name, struct slice text)
{
	struct arena *arena = builder->draft.reading.arena;
	const char *target = path_join(arena, WORKFLOW_PRIVATE, name);

	VEC_PUSH(arena, &builder->draft.plan->placements,
		 (struct placement){ .how = PLACE_TEXT, .target = target, .text = text });
	return path_join(arena, builder->draft.sandbox, target);
}

static const char *fill_folders(const struct builder *builder, const char *text)
{
	return draft_fill_folders(&builder->draft, builder->program_root, text);
}

static int refuse_operators(const struct strings *words, const struct reading *reading,
			    const struct tree *node)
{
	for (size_t i = 0; i < words->len; i++)
		if (word_is_shell_operator(words->items[i]))
			return node_error(
				reading, node,
				"no shell sees this command, so '%s' would be one of its arguments; use sh -c '...', or write the command as one string and quote it there",
				words->items[i]);
	return 0;
}

static int read_words(struct strings *out, const struct reading *reading, const struct tree *node)
{
	const struct tree *command = field_node(node, "command");
	const char *application = NULL;
	const struct field fields[] = {
		{ "application", .text = &application },
		{ "command", .texts = out },
		{ 0 },
	};

	if (fields_pick(reading, node, "a step", fields) < 0)
		return -1;
	if (application && command)
		return node_error(reading, command,
				  "'command' does not apply beside 'application'");
	if (application)
		strings_add(reading->arena, out, application);
	if (out->len == 1 && command && tree_is_scalar(command)) {
		out->len = 0;
		if (words_split_command(out, command->text.ptr, NODE_AT(reading, command),
					reading->arena, reading->err) < 0)
			return -1;
	} else if (refuse_operators(out, reading, command ? command : node) < 0) {
		return -1;
	}
	if (out->len == 0 || *out->items[0] == '\0')
		return node_error(reading, node, "'application' or 'command' is needed");
	return 0;
}

static int read_command(struct strings *out, struct builder *builder, const struct tree *node)
{
	const struct reading *reading = &builder->draft.reading;
	const struct tree *command = field_node(node, "command");

	/* It is split first, so that what is filled in stays within its word. */
	if (read_words(out, reading, node) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++) {
		if (expand_text(&out->items[i], &builder->expansion, out->items[i],
				command ? command : node) < 0)
			return -1;
		out->items[i] = fill_folders(builder, out->items[i]);
	}
	/* A scratch folder starts empty, so "./solver" can only mean the project's. */
	if (strchr(out->items[0], '/'))
		out->items[0] = path_join(reading->arena, builder->program_root, out->items[0]);
	return 0;
}

/* `base` has all but its command and folder.  `configuration` may be NULL. */
static int add_step(struct builder *builder, struct step base, const struct tree *node,
		    const struct tree *configuration)
{
	const struct reading *reading = &builder->draft.reading;

	base.at = NODE_AT(reading, node);
	base.command.folder = builder->folder;
	if (read_command(&base.command.argv, builder, node) < 0 ||
	    (configuration &&
	     builder_pass_configuration(&base.command.argv, builder, configuration, base.name) < 0))
		return -1;
	VEC_PUSH(reading->arena, &builder->draft.plan->steps, base);
	return 0;
}

int builder_expand_key(struct tree *into, struct builder *builder, const struct tree *from,
		       const char *key, bool joins_lines)
{
	const struct tree *node = field_node(from, key);

	builder->expansion.joins_lines = joins_lines;
	const int status = node ? expand_tree(&node, &builder->expansion, node) : 0;

	builder->expansion.joins_lines = false;
	if (node)
		tree_set(builder->draft.reading.arena, into, key, node);
	return status;
}

/* Leaves `*out` NULL if ours will do. */
static int make_environment(const struct strings **out, const struct builder *builder,
			    const struct tree *changes)
{
	const struct reading *reading = &builder->draft.reading;
	const struct strings *settings = &builder->entry->settings->env;
	struct arena *arena = reading->arena;

	if (item_count(changes) + settings->len == 0)
		return 0;
	struct strings *env = ARENA_NEW(arena, struct strings);

	if (!builder->draft.is_dry_run)
		*env = environment_inherit(arena);
	for (size_t i = 0; i < settings->len; i++) {
		struct slice name, value;

		slice_cut(slice_of(settings->items[i]), '=', &name, &value);
		environment_set(arena, env, arena_string(arena, name),
				fill_folders(builder, environment_expand(arena, env, value.ptr)));
	}
	for (size_t i = 0; i < item_count(changes); i++) {
		const struct tree *name = changes->items[i].key, *value = changes->items[i].value;

		if (!tree_is_scalar(value) || name->text.len == 0 || strchr(name->text.ptr, '='))
			return node_error(reading, name, "'env' must map names to text");
		environment_set(arena, env, name->text.ptr,
				value->kind == TREE_NULL ? NULL :
							   fill_folders(builder, value->text.ptr));
	}
	*out = env;
	return 0;
}

/* What all the steps of the case have in common. */
static int make_base_step(struct step *out, struct builder *builder, const struct case_keys *script)
{
	const char *input = builder->entry->settings->input;

	*out = (struct step){ .command.timeout = builder->draft.timeout };
	VEC_PUSH(builder->draft.reading.arena, &builder->draft.plan->placements,
		 (struct placement){ .how = PLACE_FOLDER,
				     .target = builder->expansion.prepared ? WORKFLOW_PREPARED :
									     WORKFLOW_PRIVATE });
	if (input) {
		const char *line = arena_printf(builder->draft.reading.arena, "%s\n", input);

		out->command.input =
			STREAM_PATH(builder_place_text(builder, "stdin", slice_of(line)));
	}
	return make_environment(&out->command.env, builder, script->env);
}

static const char *private_path(const struct builder *builder, const char *name, const char *suffix)
{
	return arena_printf(builder->draft.reading.arena, "%s/" WORKFLOW_PRIVATE "/%s%s",
			    builder->draft.sandbox, name, suffix);
}

/* Whatever it says, it writes into the preparation folder. */
static int configure_preparation(const struct tree **out, struct builder *builder,
				 const struct tree *given)
{
	const struct reading *reading = &builder->draft.reading;
	struct tree *configuration = tree_new(reading->arena, TREE_MAP);
	const char *file = "";
	const struct field fields[] = { { "output_file", .text = &file }, { 0 } };

	if (given) {
		if (fields_pick(reading, given, "a configuration", fields) < 0)
			return -1;
		if (path_escapes(reading->arena, file))
			return node_error(reading, field_node(given, "output_file"),
					  "'%s' is outside the preparation folder", file);
		tree_put_all(reading->arena, configuration, given);
	}
	tree_set(reading->arena, configuration, "output_path",
		 tree_new_string(reading->arena, builder->expansion.prepared));
	return builder_configure(out, builder, configuration, &builder->entry->settings->path_keys);
}

static int add_preparation(struct builder *builder, struct step step, const struct tree *node)
{
	const struct reading *reading = &builder->draft.reading;
	struct tree *expanded = tree_new(reading->arena, TREE_MAP);
	const struct tree *configuration = NULL;
	const struct field keys[] = {
		{ .key = "application" }, { .key = "command" }, { .key = "configuration" }, { 0 }
	};
	const struct field fields[] = { { "configuration", .map = &configuration }, { 0 } };

	if (fields_read(reading, node, "a preparation step", keys) < 0 ||
	    builder_expand_key(expanded, builder, node, "configuration", true) < 0 ||
	    fields_pick(reading, expanded, "a preparation step", fields) < 0)
		return -1;
	if ((configuration || !field_node(node, "command")) &&
	    configure_preparation(&configuration, builder, configuration) < 0)
		return -1;
	step.is_preparation = true;
	step.name =
		arena_printf(reading->arena, "preparation-%zu", builder->draft.plan->steps.len + 1);
	step.command.output = STREAM_PATH(private_path(builder, step.name, ".stdout"));
	step.command.errors = STREAM_PATH(private_path(builder, step.name, ".stderr"));
	return add_step(builder, step, node, configuration);
}

/* In the root, a folder of outputs would hold those of earlier runs: so it is rebased too. */
static struct strings path_keys_of(const struct builder *builder, const struct trees *outputs)
{
	const struct workflow_settings *settings = builder->entry->settings;
	struct arena *arena = builder->draft.reading.arena;
	struct strings keys = { 0 };

	strings_extend(arena, &keys, &settings->path_keys);
	for (size_t i = 0; settings->runs_in_root && i < outputs->len; i++) {
		const struct tree *key = field_node(outputs->items[i], "path_descriptor");

		if (key && tree_is_scalar(key) && !strings_contain(&keys, key->text.ptr))
			strings_add(arena, &keys, key->text.ptr);
	}
	return keys;
}

int builder_add_steps(struct builder *builder, const struct case_keys *script,
		      const struct trees *outputs)
{
	struct draft *draft = &builder->draft;
	const struct strings path_keys = path_keys_of(builder, outputs);
	struct step step;

	if (make_base_step(&step, builder, script) < 0)
		return -1;
	for (size_t i = 0; i < item_count(script->preparation); i++)
		if (add_preparation(builder, step, script->preparation->items[i].value) < 0)
			return -1;
	/* What an application prints is a log; what a plain command prints is its output. */
	draft->stdout_path =
		builder->entry->application ?
			private_path(builder, "stdout", "") :
			path_join(draft->reading.arena, draft->sandbox, WORKFLOW_STDOUT);
	draft->stderr_path = private_path(builder, "stderr", "");
	step.name = "program";
	step.status = (int)script->exit_status;
	step.command.output = STREAM_PATH(draft->stdout_path);
	step.command.errors = STREAM_PATH(draft->stderr_path);
	if (builder_configure(&draft->configuration, builder, script->configuration, &path_keys) <
	    0)
		return -1;
	return add_step(builder, step, builder->entry->node, draft->configuration);
}
