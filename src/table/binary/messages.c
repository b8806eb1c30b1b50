#include "table/binary/messages.h"

#include "table/json.h"
#include "table/stored.h"

enum { WORD = sizeof(uint64_t) };

struct part_header {
	enum part_kind kind;
	size_t rank, row_count, column_count;
	uint64_t shape[MAX_RANK];
};

static size_t padded(size_t size)
{
	return (size + WORD) / WORD * WORD;
}

char *reply_add_room(struct buffer *reply, size_t size)
{
	char *const block = buffer_reserve(reply, WORD + padded(size));

	memcpy(block, &(uint64_t){ size }, WORD);
	memset(block + WORD + size, 0, padded(size) - size);
	reply->len += WORD + padded(size);
	return block + WORD;
}

static void reply_add(struct buffer *reply, const void *bytes, size_t size)
{
	char *const room = reply_add_room(reply, size);

	if (size > 0)
		memcpy(room, bytes, size);
}

void reply_add_text(struct buffer *reply, const char *text)
{
	reply_add(reply, text, text ? strlen(text) : 0);
}

void reply_begin(struct buffer *reply, enum reply_kind kind)
{
	reply->len = 0;
	buffer_reserve(reply, WORD);
	reply->len = WORD;
	reply_add(reply, &kind, sizeof(kind));
}

struct slice reply_end(struct buffer *reply)
{
	memcpy(reply->data, &(uint64_t){ reply->len - WORD }, WORD);
	return buffer_slice(reply);
}

void reply_add_part(struct buffer *reply, const struct part *part, const struct storage *storage,
		    struct arena *arena)
{
	const struct table *const table = &part->table;
	struct part_header header = { part->kind, part->rank, table->row_count,
				      table->column_count };

	for (size_t axis = 0; axis < part->rank; axis++)
		header.shape[axis] = part->shape[axis];
	reply_add(reply, &header, sizeof(header));
	reply_add(reply, storage, sizeof(*storage));
	reply_add_text(reply, table->meta ? json_text(arena, table->meta) : NULL);
	reply_add_text(reply, part->dimensions ? json_text(arena, part->dimensions) : NULL);
	for (size_t i = 0; i < table->column_count; i++) {
		const struct column *const column = &table->columns[i];

		reply_add(reply, &column->datatype, sizeof(column->datatype));
		reply_add_text(reply, column->name);
		reply_add_text(reply, column->unit);
		reply_add_text(reply, column->subtype);
	}
}

static size_t values_size(const struct column *column, size_t rows)
{
	const size_t size = datatype_size(stored_datatype(column));

	return size ? rows * size : (rows + 1) * WORD;
}

static size_t strings_size(const struct column *column, size_t rows)
{
	return datatype_size(column->datatype) ? 0 :
						 (size_t)((const uint64_t *)column->values)[rows];
}

void reply_add_values(struct buffer *reply, const struct table *table)
{
	const size_t rows = table->row_count;

	for (size_t i = 0; i < table->column_count; i++) {
		const struct column *const column = &table->columns[i];

		reply_add(reply, column->values, values_size(column, rows));
		reply_add(reply, column->strings, strings_size(column, rows));
		reply_add(reply, column->masked, column->masked ? rows : 0);
	}
}

bool reply_take(struct slice *out, struct slice *reply)
{
	uint64_t size;

	if (reply->len < WORD)
		return false;
	memcpy(&size, reply->ptr, WORD);
	if (size >= reply->len || padded(size) > reply->len - WORD)
		return false;
	*out = (struct slice){ reply->ptr + WORD, size };
	*reply = slice_skip(*reply, WORD + padded(size));
	return true;
}

bool reply_take_into(void *out, size_t size, struct slice *reply)
{
	struct slice block;

	if (!reply_take(&block, reply) || block.len != size)
		return false;
	memcpy(out, block.ptr, size);
	return true;
}

static bool take_tree(const struct tree **out, struct slice *reply, struct arena *arena)
{
	struct slice text;
	struct error malformed;

	return reply_take(&text, reply) &&
	       (text.len == 0 || json_read(out, text, NOWHERE, arena, &malformed) == 0);
}

static bool take_column(struct column *out, struct slice *reply)
{
	struct slice name, unit, subtype;

	if (!reply_take_into(&out->datatype, sizeof(out->datatype), reply) ||
	    !reply_take(&name, reply) || !reply_take(&unit, reply) || !reply_take(&subtype, reply))
		return false;
	out->name = name.ptr;
	out->unit = unit.ptr;
	out->subtype = subtype.len > 0 ? subtype.ptr : NULL;
	return true;
}

bool reply_take_part(struct part *out, struct storage *storage, struct slice *reply,
		     struct arena *arena)
{
	struct part_header *const header = ARENA_NEW(arena, struct part_header);
	struct table *const table = &out->table;

	if (!reply_take_into(header, sizeof(*header), reply) ||
	    !reply_take_into(storage, sizeof(*storage), reply) ||
	    !take_tree(&table->meta, reply, arena) || !take_tree(&out->dimensions, reply, arena))
		return false;
	out->kind = header->kind;
	out->shape = header->shape;
	out->rank = header->rank;
	table->row_count = header->row_count;
	table->column_count = header->column_count;
	table->columns = ARENA_ARRAY(arena, struct column, table->column_count);
	for (size_t i = 0; i < table->column_count; i++)
		if (!take_column(&table->columns[i], reply))
			return false;
	return true;
}

bool reply_take_values(struct table *table, struct slice *reply)
{
	const size_t rows = table->row_count;

	for (size_t i = 0; i < table->column_count; i++) {
		struct column *const column = &table->columns[i];
		struct slice values, strings, masked;

		if (!reply_take(&values, reply) || !reply_take(&strings, reply) ||
		    !reply_take(&masked, reply))
			return false;
		column->values = values.ptr;
		column->strings = strings.ptr;
		column->masked = masked.len > 0 ? (const uint8_t *)masked.ptr : NULL;
		if (values.len != values_size(column, rows) ||
		    strings.len != strings_size(column, rows))
			return false;
	}
	return true;
}
