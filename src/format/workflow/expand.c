#include "format/workflow/expand.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/suggest.h"

static const char *const kinds[] = { "static", "generated", "downloaded", "prepared", NULL };

/* These two leave `*out` NULL for what is not ours to fill in. */

static int reference_path(const char **out, struct expansion *expansion, const char *kind,
			  const char *path, const struct tree *node)
{
	const struct reading *reading = expansion->reading;
	struct suggestion suggestion = { .typed = kind };

	for (const char *const *known = kinds; *known; known++)
		suggestion_offer(&suggestion, *known);
	if (!suggestion.best)
		return 0;
	if (strcmp(suggestion.best, kind) != 0)
		return node_error(reading, node, "unknown reference '${%s:...}'%s", kind,
				  suggestion_text(reading->arena, &suggestion));
	if (strcmp(kind, "prepared") != 0) {
		expansion->used_resources = true;
		*out = arena_printf(reading->arena, "%s/%s/%s", expansion->resources, kind, path);
		return 0;
	}
	if (!expansion->prepared)
		return node_error(reading, node, "'${prepared:%s}' needs a 'preparation'", path);
	if (path_escapes(reading->arena, path))
		return node_error(reading, node, "'%s' is outside the preparation folder", path);
	*out = path_join(reading->arena, expansion->prepared, path);
	return 0;
}

static int axis_text(const char **out, struct expansion *expansion, const char *name,
		     const struct tree *node)
{
	const struct tree *axes = expansion->axes, *value = tree_get(axes, name);
	struct suggestion suggestion = { .typed = name };

	if (value) {
		/* The value may hold references, but no axes. */
		expansion->axes = NULL;
		const int status = expand_text(out, expansion, value->text.ptr, value);

		expansion->axes = axes;
		return status;
	}
	if (item_count(axes) == 0)
		return 0;
	for (size_t i = 0; i < axes->len; i++)
		suggestion_offer(&suggestion, axes->items[i].key->text.ptr);
	return node_error(expansion->reading, node, "'${%s}' is no axis of the matrix%s", name,
			  suggestion.best ?
				  suggestion_text(expansion->reading->arena, &suggestion) :
				  "; write '$${' for a literal '${'");
}

/* Append what stands for the start of `*text`, which is "${", and pass it. */
static int expand_one(struct buffer *out, const char **text, struct expansion *expansion,
		      const struct tree *node)
{
	struct arena *arena = expansion->reading->arena;
	const char *start = *text + strlen("${"), *end = start + strcspn(start, "{}");
	const char *value = NULL;
	struct slice name, path;
	const bool has_path = slice_cut(slice_between(start, end), ':', &name, &path);
	int status = 0;

	if (*end == '}' && has_path)
		status = reference_path(&value, expansion, arena_string(arena, name),
					arena_string(arena, path), node);
	else if (*end == '}')
		status = axis_text(&value, expansion, arena_string(arena, name), node);
	buffer_add_string(out, value ? value : "${");
	*text = value ? end + 1 : start;
	return status;
}

static const char *without_newlines(struct arena *arena, const char *text)
{
	const struct strings lines = strings_split(arena, text, "\n");

	return strings_join(arena, &lines, "");
}

int expand_text(const char **out, struct expansion *expansion, const char *text,
		const struct tree *node)
{
	struct arena *arena = expansion->reading->arena;
	struct buffer expanded = { 0 };
	int status = 0;

	if (expansion->joins_lines && strchr(text, '\n'))
		text = without_newlines(arena, text);
	*out = text;
	if (!strstr(text, "${"))
		return 0;
	while (*text && status == 0) {
		if (strncmp(text, "${", 2) == 0) {
			status = expand_one(&expanded, &text, expansion, node);
		} else {
			buffer_add_char(&expanded, *text);
			text += strncmp(text, "$${", 3) == 0 ? 2 : 1;
		}
	}
	*out = buffer_finish(&expanded, arena).ptr;
	return status;
}

static int expand_string(const struct tree **out, struct expansion *expansion,
			 const struct tree *node)
{
	const struct slice whole = node->text;
	const char *text;

	if (expand_text(&text, expansion, whole.ptr, node) < 0)
		return -1;
	if (text == whole.ptr)
		return 0;
	const struct tree *axis =
		slice_starts_with(whole, "${") && slice_ends_with(whole, "}") ?
			tree_find(expansion->axes,
				  slice_between(whole.ptr + 2, slice_end(whole) - 1)) :
			NULL;
	struct tree *copy = ARENA_NEW(expansion->reading->arena, struct tree);

	*copy = axis ? *axis : *node;
	copy->text = slice_of(text);
	copy->line = node->line;
	*out = copy;
	return 0;
}

int expand_tree(const struct tree **out, struct expansion *expansion, const struct tree *node)
{
	struct arena *arena = expansion->reading->arena;
	struct tree *copy = NULL;

	*out = node;
	if (tree_is_scalar(node))
		return node->kind == TREE_STRING ? expand_string(out, expansion, node) : 0;
	for (size_t i = 0; i < node->len; i++) {
		const struct tree *value;

		if (expand_tree(&value, expansion, node->items[i].value) < 0)
			return -1;
		if (value == node->items[i].value)
			continue;
		if (!copy)
			*out = copy = tree_shallow_copy(arena, node);
		copy->items[i].value = value;
	}
	return 0;
}
