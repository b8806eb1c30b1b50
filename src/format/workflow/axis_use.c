#include "format/workflow/axis_use.h"

#include "base/ascii.h"

/* How a text may name an axis: what stands before and after the name. */
struct spelling {
	const char *before, *after;
};

static const struct spelling reference = { "${", "}" }, bare_name = { "", "" };
static const struct spelling mistakes[] = {
	{ "$", "" }, { "{", "}" }, { "$(", ")" }, { "@", "@" }
};

/* The keys of an entry that decide what its programs are given. */
static const char *const program_keys[] = { "application", "command", "configuration",
					    "preparation", "env",     NULL };

static bool holds_word(const char *text, const char *word)
{
	const size_t len = strlen(word);

	for (const char *at = text; (at = strstr(at, word)); at++)
		if ((at == text || !is_name_character(at[-1]) || !is_name_character(*word)) &&
		    (!is_name_character(at[len]) || !is_name_character(word[len - 1])))
			return true;
	return false;
}

/* The first scalar at or below `node`, which may be NULL, that holds `word`; or NULL. */
static const struct tree *find_word(const struct tree *node, const char *word)
{
	const struct tree *found = NULL;

	if (!node)
		return NULL;
	if (tree_is_scalar(node))
		return holds_word(node->text.ptr, word) ? node : NULL;
	for (size_t i = 0; !found && i < node->len; i++)
		found = find_word(node->items[i].value, word);
	return found;
}

static const struct tree *find_in_programs(const struct tree *entry, const char *word)
{
	const struct tree *found = NULL;

	for (const char *const *key = program_keys; *key && !found; key++)
		found = find_word(field_node(entry, *key), word);
	return found;
}

static const char *spell(struct spelling spelling, const char *name, struct arena *arena)
{
	return arena_printf(arena, "%s%s%s", spelling.before, name, spelling.after);
}

static bool reaches_values(const struct tree *values, const char *name, struct arena *arena)
{
	for (size_t i = 0; values && values->kind == TREE_MAP && i < values->len; i++) {
		const struct tree *value = values->items[i].value;

		if (find_word(value,
			      spell(tree_is_scalar(value) ? bare_name : reference, name, arena)))
			return true;
	}
	return false;
}

static int check_axis(const struct workflow_entry *entry, const char *name,
		      const struct reading *reading)
{
	struct arena *arena = reading->arena;
	const char *right = spell(reference, name, arena);

	if (find_in_programs(entry->node, right))
		return 0;
	for (size_t i = 0; i < ARRAY_LEN(mistakes); i++) {
		const char *wrong = spell(mistakes[i], name, arena);
		const struct tree *node = find_in_programs(entry->node, wrong);

		if (node)
			return node_error(
				reading, node,
				"'%s' is not filled in, so the axis '%s' reaches no program; did you mean '%s'?",
				wrong, name, right);
	}
	for (size_t i = 0; i < item_count(entry->across); i++) {
		const struct tree *over = field_node(entry->across->items[i].value, "over");

		if (over && tree_is_scalar(over) && slice_is(over->text, name) &&
		    !reaches_values(field_node(entry->node, "values"), name, arena))
			return node_error(
				reading, over,
				"no program or value depends on the axis '%s', so this would compare identical runs; write '%s' in the command, or in 'env' to repeat a run on purpose",
				name, right);
	}
	return 0;
}

int axes_check_use(const struct workflow_entry *entry, struct arena *arena, struct error *err)
{
	const struct reading reading = { entry->file, arena, err };

	for (size_t i = 0; i < entry->matrix.len; i++)
		if (check_axis(entry, entry->matrix.items[i].name->text.ptr, &reading) < 0)
			return -1;
	return 0;
}
