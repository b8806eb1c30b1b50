#include "base/path.h"
#include "process/placeholders.h"
#include "process/words.h"
#include "suite/workflow/builder.h"

const char *builder_place_text(struct builder *builder, const char *name, struct slice text)
{
	struct arena *arena = builder->draft.reading.arena;
	const char *target = path_join(arena, WORKFLOW_PRIVATE, name);

	VEC_PUSH(arena, &builder->draft.plan->placements,
		 (struct placement){ .how = PLACE_TEXT, .target = target, .text = text });
	return path_join(arena, builder->draft.sandbox, target);
}

const char *builder_fill_folders(const struct builder *builder, const char *text)
{
	const struct placeholder places[] = {
		{ "{root}", builder->program_root },
		{ "{scratch}", builder->draft.sandbox },
		{ 0 },
	};

	return placeholders_fill(builder->draft.reading.arena, text, places);
}

static int read_words(struct strings *out, const struct reading *reading, const struct tree *node)
{
	const struct tree *command = tree_get(node, "command");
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
		if (words_split(out, command->text.ptr, NODE_AT(reading, command), reading->arena,
				reading->err) < 0)
			return -1;
	}
	if (out->len == 0 || *out->items[0] == '\0')
		return node_error(reading, node, "'application' or 'command' is needed");
	return 0;
}

int builder_command(struct strings *out, struct builder *builder, const struct tree *node)
{
	const struct reading *reading = &builder->draft.reading;
	const struct tree *command = tree_get(node, "command");

	/* It is split first, so that what is filled in stays within its word. */
	if (read_words(out, reading, node) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++) {
		if (expand_text(&out->items[i], &builder->expansion, out->items[i],
				command ? command : node) < 0)
			return -1;
		out->items[i] = builder_fill_folders(builder, out->items[i]);
	}
	/* A scratch folder starts empty, so "./solver" can only mean the project's. */
	if (strchr(out->items[0], '/'))
		out->items[0] = path_join(reading->arena, builder->program_root, out->items[0]);
	return 0;
}

int builder_add_step(struct builder *builder, struct step base, const struct tree *node,
		     const struct tree *configuration)
{
	const struct reading *reading = &builder->draft.reading;

	base.at = NODE_AT(reading, node);
	base.command.folder = builder->folder;
	if (builder_command(&base.command.argv, builder, node) < 0 ||
	    (configuration &&
	     builder_pass_configuration(&base.command.argv, builder, configuration, base.name) < 0))
		return -1;
	VEC_PUSH(reading->arena, &builder->draft.plan->steps, base);
	return 0;
}
