#include "table/binary/parts.h"

#include "table/binary/source.h"

int parts_list(struct parts *parts, struct error *err)
{
	struct part_reader *const reader = parts->reader;

	if (reader && reader->list && reader->list(reader, parts, err) < 0)
		return error_set(err, IN_FILE(parts->path), "%s", err->message);
	return 0;
}

int part_open(struct part **out, const struct parts *parts, size_t index, struct arena *arena,
	      struct error *err)
{
	const char *const name = parts->items[index].name;
	struct part *const part = *out = ARENA_NEW(arena, struct part);

	*part = parts->items[index];
	if (!parts->reader)
		return 0;
	part->table.path = arena_printf(arena, "%s[%s]", parts->path, name);
	if (parts->reader->open(parts->reader, part, index, arena, err) < 0)
		return error_set(err, IN_FILE(parts->path), "%s: %s", name, err->message);
	if (!part->table.meta)
		part->table.meta = tree_new(arena, TREE_MAP);
	return table_index_names(&part->table, IN_FILE(part->table.path), arena, err);
}

int parts_load(struct parts *parts, struct arena *arena, struct error *err)
{
	int result = 0;

	for (size_t i = 0; i < parts->len && result == 0; i++) {
		struct part *part;

		if (part_open(&part, parts, i, arena, err) < 0 ||
		    table_load(&part->table, arena, err) < 0)
			result = -1;
		parts->items[i] = *part;
	}
	if (parts->reader && parts->reader->close)
		parts->reader->close(parts->reader);
	parts->reader = NULL;
	return result;
}
