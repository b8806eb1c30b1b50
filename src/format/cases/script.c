/* script.c: the script that a target is given: options, files, the solve, and the questions. */
#include "base/path.h"
#include "format/cases/builder.h"
#include "format/cases/options.h"

/* Between quotes in a template, a value has that quote doubled, and so stays one string. */
static const char *quoted_for(struct arena *arena, const char *template, struct placeholder place)
{
	const char *at = strstr(template, place.name);
	struct buffer text = { 0 };

	if (!at || at == template || (at[-1] != '\'' && at[-1] != '"') ||
	    at[strlen(place.name)] != at[-1])
		return place.value;
	for (const char *letter = place.value; *letter; letter++) {
		if (*letter == at[-1])
			buffer_add_char(&text, *letter);
		buffer_add_char(&text, *letter);
	}
	return buffer_finish(&text, arena).ptr;
}

/* Add a line from the template of that key, if the target has one. */
static void add_line(struct case_builder *builder, const char *key, struct placeholder first,
		     struct placeholder second)
{
	const char *template = target_text(builder->target, key);
	struct placeholder places[MAX_PLACES];

	if (!template)
		return;
	memcpy(places, builder->places, sizeof(places));
	places[builder->place_count] = first;
	places[builder->place_count + 1] = second;
	for (struct placeholder *place = places; place->name; place++)
		place->value = quoted_for(builder->arena, template, *place);
	buffer_printf(&builder->script, "%s\n",
		      placeholders_fill(builder->arena, template, places));
}

#define NO_PLACE ((struct placeholder){ 0 })

static void add_option(struct case_builder *builder, const char *name, const char *value)
{
	add_line(builder, "script_option", (struct placeholder){ "{name}", name },
		 (struct placeholder){ "{value}", value });
}

static void write_setup(struct case_builder *builder, const char *solver_options)
{
	const struct tree *options = builder->listed->options;

	add_line(builder, "script_begin", NO_PLACE, NO_PLACE);
	if (*solver_options && !target_command_has(builder->target, "{options}"))
		add_option(builder, builder->target->options_key, solver_options);
	for (size_t i = 0; options && i < options->len; i++)
		if (is_system_option(builder->target, options->items[i].key->text))
			add_option(builder, options->items[i].key->text.ptr,
				   options->items[i].value->text.ptr);
	for (size_t i = 0; i < builder->files.len; i++) {
		const char *key = arena_printf(builder->arena, "script_file%s",
					       path_suffix(builder->files.items[i]));

		add_line(builder, target_text(builder->target, key) ? key : "script_file",
			 (struct placeholder){ "{file}", builder->files.items[i] }, NO_PLACE);
	}
	if (!builder->listed->is_script)
		add_line(builder, "script_solve", NO_PLACE, NO_PLACE);
}

static void ask(struct case_builder *builder, struct question question)
{
	struct answers *answers = builder->answers;
	const char *expression = question.source.expression;

	question.label = expression;
	if (expression && target_text(builder->target, "script_value")) {
		const char *number =
			arena_printf(builder->arena, "%zu", answers->questions.len + 1);

		question.label = arena_printf(builder->arena, "@%s", number);
		add_line(builder, "script_value", (struct placeholder){ "{n}", number },
			 (struct placeholder){ "{expr}", expression });
	}
	VEC_PUSH(builder->arena, &answers->questions, question);
}

/* What is expected comes first, so that a measure that cannot be evaluated hides none of it. */
static void ask_questions(struct case_builder *builder)
{
	const struct listed *listed = builder->listed;

	for (size_t i = 0; listed->values && i < listed->values->len; i++) {
		const struct tree_item *item = &listed->values->items[i];

		ask(builder,
		    (struct question){ item->key->text.ptr, { item->key->text.ptr }, item->value });
	}
	for (size_t i = 0; i < MEASURE_COUNT; i++) {
		struct question question = { measure_names[i], builder->target->measures[i],
					     i == MEASURE_OBJECTIVE ? listed->objective : NULL };

		if (question.expected && !question.source.expression && !question.source.pattern)
			question.source.expression = question.name;
		if (question.source.expression || question.source.pattern)
			ask(builder, question);
	}
}

void builder_write_script(struct case_builder *builder, const char *solver_options)
{
	write_setup(builder, solver_options);
	ask_questions(builder);
}
