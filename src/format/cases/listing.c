#include "format/cases/listing.h"

#include <strings.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "format/yaml_fields.h"
#include "table/json.h"

static bool is_comment(struct slice key)
{
	return strncasecmp(key.ptr, "comment", strlen("comment")) == 0;
}

/* A mapping keeps only the last value of a key, so a check would be lost.  Comments may repeat. */
static int refuse_repeats(const struct reading *reading, const struct tree *map)
{
	const struct tree *repeats = map ? tree_repeated_keys(map) : NULL;

	for (size_t i = 0; i < item_count(repeats); i++) {
		const struct tree *key = repeats->items[i].value;

		if (!is_comment(key->text))
			return error_set(reading->err, NODE_AT(reading, tree_find(map, key->text)),
					 "the key '%s' is given twice", key->text.ptr);
	}
	return 0;
}

static int need_numbers_or_strings(const struct reading *reading, const struct tree *map)
{
	for (size_t i = 0; i < item_count(map); i++) {
		const struct tree *value = map->items[i].value;

		if (!tree_is_number(value) && value->kind != TREE_STRING)
			return error_set(reading->err, NODE_AT(reading, value),
					 "'%s' must be a number or a string, not %s",
					 map->items[i].key->text.ptr, tree_kind_name(value->kind));
	}
	return 0;
}

static void sort_tags(struct listed *out, const struct strings *tags, struct arena *arena)
{
	for (size_t i = 0; i < tags->len; i++) {
		if (strcasecmp(tags->items[i], "script") == 0 ||
		    strcasecmp(tags->items[i], "run") == 0)
			out->is_script = true;
		else if (strcasecmp(tags->items[i], "cd") == 0)
			out->changes_folder = true;
		else
			strings_add(arena, &out->tags, tags->items[i]);
	}
	out->changes_folder |= out->is_script;
}

/* The entry without its comments, and with its keys in lower case. */
static const struct tree *normalized_entry(struct arena *arena, const struct tree *entry)
{
	if (entry->kind != TREE_MAP)
		return entry;
	struct tree *copy = tree_new(arena, TREE_MAP);

	copy->line = entry->line;
	for (size_t i = 0; i < entry->len; i++) {
		const struct tree_item *item = &entry->items[i];
		struct tree *key = tree_new_string(arena, lower_case(arena, item->key->text.ptr));

		key->line = item->value->line;
		if (!is_comment(key->text))
			tree_put(arena, copy, key, item->value);
	}
	return copy;
}

static int read_entry(struct listed *out, const struct reading *reading, const struct tree *entry)
{
	struct strings tags = { 0 };
	const struct field fields[] = {
		{ "name", true, .text = &out->name },
		{ "files", .texts = &out->files },
		{ "tags", .texts = &tags },
		{ "objective", .number = &out->objective },
		{ "values", .any = &out->values },
		{ "options", .any = &out->options },
		{ 0 },
	};
	const struct tree **maps[] = { &out->values, &out->options };
	const struct tree *normalized = normalized_entry(reading->arena, entry);
	const struct tree *name = tree_get(normalized, "name");

	/* A broken case keeps its id. */
	if (name && name->kind == TREE_STRING)
		out->name = name->text.ptr;
	if (refuse_repeats(reading, entry) < 0 ||
	    fields_read(reading, normalized, "a case", fields) < 0)
		return -1;
	sort_tags(out, &tags, reading->arena);
	for (size_t i = 0; i < ARRAY_LEN(maps); i++) {
		const struct tree *map = *maps[i];

		if (map && map->kind != TREE_MAP)
			return error_set(reading->err, NODE_AT(reading, map),
					 "'%s' must be an object, not %s", i ? "options" : "values",
					 tree_kind_name(map->kind));
		if (refuse_repeats(reading, map) < 0 || need_numbers_or_strings(reading, map) < 0)
			return -1;
	}
	return 0;
}

int listing_read(struct case_list *out, const char *path, struct arena *arena, struct error *err)
{
	const struct reading reading = { path, arena, err };
	const char *folder = path_folder(arena, path);
	const struct tree *list;
	struct slice text;

	*out = (struct case_list){ 0 };
	if (file_read_typed(&text, path, arena, err) < 0 ||
	    json_read(&list, text, IN_FILE(path), arena, err) < 0)
		return -1;
	if (list->kind != TREE_LIST)
		return error_set(err, NODE_AT(&reading, list), "must be a list of cases, not %s",
				 tree_kind_name(list->kind));
	for (size_t i = 0; i < list->len; i++) {
		struct listed listed = { .at = NODE_AT(&reading, list->items[i].value),
					 .folder = folder };

		if (read_entry(&listed, &reading, list->items[i].value) < 0)
			listed.problem = arena_strdup(arena, err->message);
		if (!listed.name)
			listed.name = arena_printf(arena, "case %zu", i + 1);
		VEC_PUSH(arena, out, listed);
	}
	return 0;
}

const char *listed_stem(const struct listed *listed, struct arena *arena)
{
	return arena_string(arena, (struct slice){ listed->name, strcspn(listed->name, " \t") });
}
