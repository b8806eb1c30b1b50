#include "format/yaml_fields.h"

#include <math.h>

#include "base/suggest.h"

/* The place of the first such key from `start` on, or the map's length. */
static size_t find_key(const struct tree *map, const char *key, size_t start)
{
	while (start < map->len && strcasecmp(map->items[start].key->text.ptr, key) != 0)
		start++;
	return start;
}

const struct tree *field_node(const struct tree *map, const char *key)
{
	if (!map || map->kind != TREE_MAP)
		return NULL;
	const size_t place = find_key(map, key, 0);

	return place < map->len ? map->items[place].value : NULL;
}

const struct tree *as_list(struct arena *arena, const struct tree *node)
{
	if (node->kind == TREE_LIST)
		return node;
	struct tree *list = tree_new(arena, TREE_LIST);

	list->line = node->line;
	tree_append(arena, list, node);
	return list;
}

static int wrong_type(const struct reading *reading, const struct field *field,
		      const struct tree *node, const char *wanted)
{
	if (!tree_is_scalar(node) || node->kind == TREE_NULL)
		return node_error(reading, node, "'%s' must be %s, not %s", field->key, wanted,
				  tree_kind_name(node->kind));
	return node_error(reading, node, "'%s' must be %s, not %s'%s'", field->key, wanted,
			  node->quoting == TREE_PLAIN ? "" : "the quoted text ", node->text.ptr);
}

static int read_texts(const struct reading *reading, const struct field *field,
		      const struct tree *node)
{
	const struct tree *list = as_list(reading->arena, node);

	*field->texts = (struct strings){ 0 };
	for (size_t i = 0; i < list->len; i++) {
		const struct tree *item = list->items[i].value;

		if (!tree_is_scalar(item) || item->kind == TREE_NULL)
			return node_error(reading, item, "each item of '%s' must be text, not %s",
					  field->key, tree_kind_name(item->kind));
		strings_add(reading->arena, field->texts, item->text.ptr);
	}
	return 0;
}

static int read_scalars(const struct reading *reading, const struct field *field,
			const struct tree *node)
{
	*field->scalars = as_list(reading->arena, node);
	for (size_t i = 0; i < (*field->scalars)->len; i++) {
		const struct tree *item = (*field->scalars)->items[i].value;

		if (!tree_is_scalar(item))
			return node_error(reading, item,
					  "each item of '%s' must be text or a number, not %s",
					  field->key, tree_kind_name(item->kind));
	}
	return 0;
}

static int read_choice(const struct reading *reading, const struct field *field,
		       const struct tree *node)
{
	struct strings words = { 0 };

	for (int i = 0; field->choices[i]; i++) {
		if (tree_is_scalar(node) && strcasecmp(node->text.ptr, field->choices[i]) == 0) {
			*field->choice = i;
			return 0;
		}
		strings_add(reading->arena, &words, field->choices[i]);
	}
	return wrong_type(reading, field, node,
			  arena_printf(reading->arena, "one of %s",
				       strings_join(reading->arena, &words, ", ")));
}

/* What the field wants, if `node` is not that; else NULL. */
static const char *unmet_type(const struct field *field, const struct tree *node)
{
	int64_t count;

	if (field->text && !tree_is_scalar(node))
		return "text";
	if (field->flag && node->kind != TREE_BOOL)
		return tree_kind_name(TREE_BOOL);
	if (field->amount && !(tree_is_number(node) && isfinite(node->number) && node->number >= 0))
		return "a number from 0";
	if (field->count && !(tree_int64(node, &count) && count >= 0))
		return "a whole number from 0";
	if (field->number && (!tree_is_number(node) || isnan(node->number)))
		return tree_kind_name(TREE_FLOAT);
	if (field->list && node->kind != TREE_LIST)
		return tree_kind_name(TREE_LIST);
	return field->map && node->kind != TREE_MAP ? tree_kind_name(TREE_MAP) : NULL;
}

static int read_field(const struct reading *reading, const struct field *field,
		      const struct tree *node)
{
	const char *wanted = unmet_type(field, node);

	if (wanted)
		return wrong_type(reading, field, node, wanted);
	if (field->texts)
		return read_texts(reading, field, node);
	if (field->scalars)
		return read_scalars(reading, field, node);
	if (field->choice)
		return read_choice(reading, field, node);
	if (field->map) {
		*field->map = node;
		return fields_need_map(reading, node, field->key);
	}
	if (field->text)
		*field->text = node->text.ptr;
	else if (field->flag)
		*field->flag = node->number != 0;
	else if (field->amount)
		*field->amount = node->number;
	else if (field->count)
		*field->count = (size_t)node->number;
	else if (field->number)
		*field->number = node;
	else if (field->list)
		*field->list = node;
	return 0;
}

int fields_need_map(const struct reading *reading, const struct tree *map, const char *what)
{
	if (map->kind != TREE_MAP)
		return node_error(reading, map, "%s must be a mapping, not %s", what,
				  tree_kind_name(map->kind));
	const struct tree *repeated = tree_repeated_key(map);

	if (repeated)
		return node_error(reading, repeated, "the key '%s' is given twice",
				  repeated->text.ptr);
	return 0;
}

int fields_pick(const struct reading *reading, const struct tree *map, const char *what,
		const struct field *fields)
{
	if (fields_need_map(reading, map, what) < 0)
		return -1;
	for (const struct field *field = fields; field->key; field++) {
		const size_t place = find_key(map, field->key, 0);
		const size_t again = find_key(map, field->key, place + 1);
		const struct tree *node = place < map->len ? map->items[place].value : NULL;

		if (again < map->len)
			return node_error(reading, map->items[again].key,
					  "the key '%s' is given twice", field->key);
		if (node && field->any) {
			*field->any = node;
		} else if (node && node->kind != TREE_NULL) {
			if (read_field(reading, field, node) < 0)
				return -1;
		} else if (field->is_required) {
			return node_error(reading, map, "%s needs '%s'", what, field->key);
		}
	}
	return 0;
}

static int check_key(const struct reading *reading, const struct tree *key, const char *what,
		     const struct field *fields)
{
	struct suggestion suggestion = { .typed = key->text.ptr };

	for (const struct field *field = fields; field->key; field++)
		if (strcasecmp(key->text.ptr, field->key) == 0)
			return 0;
	for (const struct field *field = fields; field->key; field++)
		suggestion_offer(&suggestion, field->key);
	return node_error(reading, key, "unknown key '%s' in %s%s", key->text.ptr, what,
			  suggestion_text(reading->arena, &suggestion));
}

int fields_read(const struct reading *reading, const struct tree *map, const char *what,
		const struct field *fields)
{
	for (size_t i = 0; map->kind == TREE_MAP && i < map->len; i++)
		if (check_key(reading, map->items[i].key, what, fields) < 0)
			return -1;
	return fields_pick(reading, map, what, fields);
}

int fields_forbid(const struct reading *reading, const struct tree *map, const char *const *keys,
		  const char *where)
{
	for (; *keys; keys++) {
		const struct tree *node = field_node(map, *keys);

		if (node)
			return node_error(reading, node, "'%s' does not apply %s", *keys, where);
	}
	return 0;
}
