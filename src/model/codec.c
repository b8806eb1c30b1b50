#include "model/codec.h"

#include <inttypes.h>
#include <json.h>
#include <limits.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "base/json_writer.h"
#include "base/path.h"
#include "base/secrets.h"
#include "base/write.h"

static const char run_prefix[] = "$RUN/", root_prefix[] = "$ROOT/";

struct any_list {
	VEC_OF(char);
};

struct coder {
	struct path_bases bases;
	struct arena *arena;
	const char *outermost;
	struct json *json; /* when writing */
};

/* Fields are reached as bytes, since their real types are not known here. */
static const void *pointer_at(const char *place)
{
	const void *pointer;

	memcpy(&pointer, place, sizeof(pointer));
	return pointer;
}

static void set_pointer(char *place, const void *pointer)
{
	memcpy(place, &pointer, sizeof(pointer));
}

static struct any_list list_at(const char *place)
{
	struct any_list list;

	memcpy(&list, place, sizeof(list));
	return list;
}

static const char *stored_path(const struct coder *coder, const char *path)
{
	if (*path != '/')
		return path;
	const char *in_run =
		*coder->bases.directory ? path_below(coder->bases.directory, path) : NULL;

	if (in_run)
		return arena_printf(coder->arena, "%s%s", run_prefix, in_run);
	const char *in_root = path_below(coder->bases.root, path);

	return in_root ? arena_printf(coder->arena, "%s%s", root_prefix, in_root) : path;
}

static const char *restored_path(const struct coder *coder, const char *path)
{
	if (slice_starts_with(slice_of(path), run_prefix))
		return path_join(coder->arena, coder->bases.directory, path + strlen(run_prefix));
	if (slice_starts_with(slice_of(path), root_prefix))
		return path_join(coder->arena, coder->bases.root, path + strlen(root_prefix));
	return path;
}

static const char *masked(const struct coder *coder, const char *text)
{
	struct buffer scratch = { 0 };

	if (!text || known_secrets()->len == 0 ||
	    secrets_mask(known_secrets(), slice_of(text), &scratch).ptr == text)
		return text;
	return buffer_finish(&scratch, coder->arena).ptr;
}

static void write_whole(struct json *json, const char *key, uint64_t number)
{
	if (number || !key)
		json_literal(json, key, "%" PRIu64, number);
}

/* Its place in the list, from 1. */
static size_t shared_place(struct any_list list, const void *pointer)
{
	for (size_t i = 0; i < list.len; i++)
		if (pointer_at(list.items + i * sizeof(pointer)) == pointer)
			return i + 1;
	return 0;
}

static void write_field(const struct coder *coder, const char *key,
			const struct stored_field *field, const char *base);

static void write_struct(const struct coder *coder, const char *key,
			 const struct stored_field *fields, const char *base)
{
	struct json *json = coder->json;
	const struct json before = *json;
	const long start = ftell(json->out);

	json_open(json, key, '{');
	for (; fields->name; fields++)
		write_field(coder, fields->name, fields, base);
	/* An empty member is taken back. */
	if (key && !json->needs_comma && fseek(json->out, start, SEEK_SET) == 0)
		*json = before;
	else
		json_close(json, '}');
}

static void write_field(const struct coder *coder, const char *key,
			const struct stored_field *field, const char *base)
{
	const void *place = base + field->offset;
	const enum stored_kind kind = field->kind;
	struct json *json = coder->json;

	if (kind == FIELD_TEXT) {
		json_string(json, key, masked(coder, pointer_at(place)));
	} else if (kind == FIELD_NAME) {
		json_string(json, key, pointer_at(place));
	} else if (kind == FIELD_PATH && pointer_at(place)) {
		json_string(json, key, stored_path(coder, pointer_at(place)));
	} else if (kind == FIELD_BOOL) {
		json_flag(json, key, *(const bool *)place);
	} else if (kind == FIELD_UNSIGNED) {
		write_whole(json, key, *(const unsigned *)place);
	} else if (kind == FIELD_SIZE) {
		write_whole(json, key, *(const size_t *)place);
	} else if (kind == FIELD_HASH) {
		write_whole(json, key, *(const uint64_t *)place);
	} else if (kind == FIELD_SHARED) {
		write_whole(
			json, key,
			shared_place(list_at(coder->outermost + field->size), pointer_at(place)));
	} else if (kind == FIELD_DOUBLE && (*(const double *)place != 0 || !key)) {
		json_number(json, key, *(const double *)place, JSON_EXACT);
	} else if (kind == FIELD_ENUM || (kind == FIELD_CHOICE && *(const unsigned *)place)) {
		json_string(json, key, field->names[*(const unsigned *)place]);
	} else if (kind == FIELD_POINTER && pointer_at(place)) {
		write_field(coder, key, field->inner, pointer_at(place));
	} else if (kind == FIELD_STRUCT) {
		write_struct(coder, key, field->inner, place);
	} else if (kind == FIELD_LIST && list_at(place).len > 0) {
		json_open(json, key, '[');
		for (size_t i = 0; i < list_at(place).len; i++)
			write_field(coder, NULL, field->inner,
				    list_at(place).items + i * field->size);
		json_close(json, ']');
	}
}

void codec_write(struct buffer *out, const struct stored_field *fields, const void *object,
		 struct path_bases bases)
{
	struct memory_stream line;
	struct json json = { memory_stream_open(&line), .keeps_bytes = true, .nan = "NaN",
			     .infinity = "Infinity", .minus_infinity = "-Infinity" };
	const struct coder coder = { bases, arena_new(), object, &json };

	write_struct(&coder, NULL, fields, object);
	buffer_add(out, memory_stream_finish(&line, coder.arena));
	buffer_add_char(out, '\n');
	arena_free(coder.arena);
}

static bool read_field(const struct coder *coder, const struct stored_field *field,
		       json_object *json, char *base);

static bool read_struct(const struct coder *coder, const struct stored_field *fields,
			json_object *json, char *base)
{
	for (; fields->name; fields++)
		if (!read_field(coder, fields, json_object_object_get(json, fields->name), base))
			return false;
	return true;
}

static bool read_list(const struct coder *coder, const struct stored_field *field,
		      json_object *json, char *place)
{
	const size_t len = json_object_array_length(json);
	const struct any_list list = { arena_alloc(coder->arena, len, field->size), len, len };
	const bool needs_items = field->inner->kind != FIELD_STRUCT;

	memcpy(place, &list, sizeof(list));
	for (size_t i = 0; i < len; i++) {
		json_object *item = json_object_array_get_idx(json, i);

		if ((needs_items && !item) ||
		    !read_field(coder, field->inner, item, list.items + i * field->size))
			return false;
	}
	return true;
}

static bool read_enum(const struct stored_field *field, const char *name, unsigned *place)
{
	for (*place = 0; field->names[*place]; ++*place)
		if (strcmp(field->names[*place], name) == 0)
			return true;
	return false;
}

static bool read_shared(struct any_list list, uint64_t number, char *place)
{
	if (number == 0 || number > list.len)
		return false;
	set_pointer(place, pointer_at(list.items + (number - 1) * sizeof(void *)));
	return true;
}

static bool fits(const struct stored_field *field, const json_object *json)
{
	static const json_type types[] = {
		[FIELD_TEXT] = json_type_string,   [FIELD_PATH] = json_type_string,
		[FIELD_BOOL] = json_type_boolean,  [FIELD_UNSIGNED] = json_type_int,
		[FIELD_SIZE] = json_type_int,	   [FIELD_HASH] = json_type_int,
		[FIELD_DOUBLE] = json_type_double, [FIELD_ENUM] = json_type_string,
		[FIELD_STRUCT] = json_type_object, [FIELD_POINTER] = json_type_object,
		[FIELD_LIST] = json_type_array,	   [FIELD_SHARED] = json_type_int,
		[FIELD_CHOICE] = json_type_string, [FIELD_NAME] = json_type_string,
	};

	return json_object_is_type(json, types[field->kind]) ||
	       (field->kind == FIELD_DOUBLE && json_object_is_type(json, json_type_int));
}

static bool read_field(const struct coder *coder, const struct stored_field *field,
		       json_object *json, char *base)
{
	void *place = base + field->offset;
	char *target;

	if (!json)
		return field->kind != FIELD_ENUM;
	if (!fits(field, json))
		return false;
	switch (field->kind) {
	case FIELD_TEXT:
	case FIELD_NAME:
	case FIELD_PATH:
		target = arena_strdup(coder->arena, json_object_get_string(json));
		set_pointer(place,
			    field->kind == FIELD_PATH ? restored_path(coder, target) : target);
		return true;
	case FIELD_BOOL:
		*(bool *)place = json_object_get_boolean(json);
		return true;
	case FIELD_UNSIGNED:
		*(unsigned *)place = (unsigned)json_object_get_uint64(json);
		return true;
	case FIELD_SIZE:
		*(size_t *)place = (size_t)json_object_get_uint64(json);
		return true;
	case FIELD_HASH:
		*(uint64_t *)place = json_object_get_uint64(json);
		return true;
	case FIELD_DOUBLE:
		*(double *)place = json_object_get_double(json);
		return true;
	case FIELD_ENUM:
	case FIELD_CHOICE:
		return read_enum(field, json_object_get_string(json), place);
	case FIELD_STRUCT:
		return read_struct(coder, field->inner, json, place);
	case FIELD_POINTER:
		target = arena_alloc(coder->arena, 1, field->size);
		set_pointer(place, target);
		return read_field(coder, field->inner, json, target);
	case FIELD_LIST:
		return read_list(coder, field, json, place);
	default:
		return read_shared(list_at(coder->outermost + field->size),
				   json_object_get_uint64(json), place);
	}
}

bool codec_read(void *object, const struct stored_field *fields, struct slice line,
		struct path_bases bases, struct arena *arena)
{
	const struct coder coder = { bases, arena, object };
	json_tokener *tokener = must_have(json_tokener_new());
	json_object *json =
		line.len < INT_MAX ? json_tokener_parse_ex(tokener, line.ptr, (int)line.len) : NULL;
	const bool is_read = json_object_is_type(json, json_type_object) &&
			     read_struct(&coder, fields, json, object);

	json_object_put(json);
	json_tokener_free(tokener);
	return is_read;
}

static bool is_text(enum stored_kind kind)
{
	return kind == FIELD_TEXT || kind == FIELD_NAME || kind == FIELD_PATH;
}

static char *copy_of(const void *items, size_t count, size_t size, struct arena *arena)
{
	return count ? memcpy(arena_alloc(arena, count, size), items, count * size) : NULL;
}

static void detach_field(const struct stored_field *field, char *base, struct arena *arena)
{
	char *place = base + field->offset;

	if (is_text(field->kind) && pointer_at(place)) {
		set_pointer(place, arena_strdup(arena, pointer_at(place)));
	} else if (field->kind == FIELD_STRUCT) {
		codec_detach(place, field->inner, arena);
	} else if (field->kind == FIELD_POINTER && pointer_at(place)) {
		char *target = copy_of(pointer_at(place), 1, field->size, arena);

		set_pointer(place, target);
		detach_field(field->inner, target, arena);
	} else if (field->kind == FIELD_LIST) {
		struct any_list list = list_at(place);

		list.items = copy_of(list.items, list.len, field->size, arena);
		list.capacity = list.len;
		memcpy(place, &list, sizeof(list));
		for (size_t i = 0; i < list.len; i++)
			detach_field(field->inner, list.items + i * field->size, arena);
	}
}

void codec_detach(void *object, const struct stored_field *fields, struct arena *arena)
{
	for (; fields->name; fields++)
		detach_field(fields, object, arena);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
	return (hash ^ (hash >> 29) ^ more) * UINT64_C(0x9e3779b97f4a7c15) + 1;
}

static uint64_t hash_field(const struct stored_field *field, const char *base)
{
	static const size_t sizes[FIELD_SHARED + 1] = {
		[FIELD_BOOL] = sizeof(bool),	   [FIELD_UNSIGNED] = sizeof(unsigned),
		[FIELD_SIZE] = sizeof(size_t),	   [FIELD_HASH] = sizeof(uint64_t),
		[FIELD_DOUBLE] = sizeof(double),   [FIELD_ENUM] = sizeof(unsigned),
		[FIELD_CHOICE] = sizeof(unsigned),
	};
	const char *place = base + field->offset;
	uint64_t hash = 0;

	if (field->kind == FIELD_TEXT || field->kind == FIELD_NAME)
		return pointer_at(place) ? hash_bytes(slice_of(pointer_at(place))) : 0;
	if (field->kind == FIELD_STRUCT)
		return codec_hash(place, field->inner);
	if (field->kind == FIELD_POINTER)
		return pointer_at(place) ? hash_field(field->inner, pointer_at(place)) : 0;
	for (size_t i = 0; field->kind == FIELD_LIST && i < list_at(place).len; i++)
		hash = mix(hash, hash_field(field->inner, list_at(place).items + i * field->size));
	memcpy(&hash, place, sizes[field->kind]);
	return hash;
}

uint64_t codec_hash(const void *object, const struct stored_field *fields)
{
	uint64_t hash = 0;

	for (; fields->name; fields++)
		hash = mix(hash, hash_field(fields, object));
	return hash;
}
