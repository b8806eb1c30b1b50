#include "model/codec.h"

#include <json.h>
#include <limits.h>
#include <stdint.h>

#include "base/alloc.h"
#include "base/path.h"
#include "base/vec.h"

static const char run_prefix[] = "$RUN/", root_prefix[] = "$ROOT/";

struct any_list {
	VEC_OF(char);
};

struct coder {
	struct path_anchors anchors;
	struct arena *arena;
	const char *outermost;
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
		*coder->anchors.directory ? path_below(coder->anchors.directory, path) : NULL;

	if (in_run)
		return arena_printf(coder->arena, "%s%s", run_prefix, in_run);
	const char *in_root = path_below(coder->anchors.root, path);

	return in_root ? arena_printf(coder->arena, "%s%s", root_prefix, in_root) : path;
}

static const char *restored_path(const struct coder *coder, const char *path)
{
	if (slice_starts_with(slice_of(path), run_prefix))
		return path_join(coder->arena, coder->anchors.directory, path + strlen(run_prefix));
	if (slice_starts_with(slice_of(path), root_prefix))
		return path_join(coder->arena, coder->anchors.root, path + strlen(root_prefix));
	return path;
}

static json_object *write_field(const struct coder *coder, const struct stored_field *field,
				const char *base);

static json_object *write_struct(const struct coder *coder, const struct stored_field *fields,
				 const char *base)
{
	json_object *object = NULL;

	for (; fields->name; fields++) {
		json_object *value = write_field(coder, fields, base);

		if (!value)
			continue;
		if (!object)
			object = must_have(json_object_new_object());
		if (json_object_object_add_ex(object, fields->name, value,
					      JSON_C_OBJECT_ADD_KEY_IS_NEW |
						      JSON_C_OBJECT_KEY_IS_CONSTANT) < 0)
			out_of_memory();
	}
	return object;
}

static json_object *write_list(const struct coder *coder, const struct stored_field *field,
			       struct any_list list)
{
	json_object *array = list.len ? must_have(json_object_new_array()) : NULL;

	for (size_t i = 0; i < list.len; i++)
		if (json_object_array_add(array, write_field(coder, field->inner,
							     list.items + i * field->size)) < 0)
			out_of_memory();
	return array;
}

static json_object *write_whole(uint64_t number)
{
	return number ? must_have(json_object_new_uint64(number)) : NULL;
}

/* Its place in the list, from 1. */
static json_object *write_shared(struct any_list list, const void *pointer)
{
	for (size_t i = 0; i < list.len; i++)
		if (pointer_at(list.items + i * sizeof(pointer)) == pointer)
			return write_whole(i + 1);
	return NULL;
}

static json_object *write_text(const char *text)
{
	return text ? must_have(json_object_new_string(text)) : NULL;
}

static json_object *write_field(const struct coder *coder, const struct stored_field *field,
				const char *base)
{
	const void *place = base + field->offset;

	switch (field->kind) {
	case FIELD_TEXT:
		return write_text(pointer_at(place));
	case FIELD_PATH:
		return pointer_at(place) ? write_text(stored_path(coder, pointer_at(place))) : NULL;
	case FIELD_BOOL:
		return *(const bool *)place ? must_have(json_object_new_boolean(1)) : NULL;
	case FIELD_UNSIGNED:
		return write_whole(*(const unsigned *)place);
	case FIELD_SIZE:
		return write_whole(*(const size_t *)place);
	case FIELD_HASH:
		return write_whole(*(const uint64_t *)place);
	case FIELD_DOUBLE:
		return *(const double *)place != 0 ?
			       must_have(json_object_new_double(*(const double *)place)) :
			       NULL;
	case FIELD_ENUM:
		return write_text(field->names[*(const unsigned *)place]);
	case FIELD_CHOICE:
		return *(const unsigned *)place ?
			       write_text(field->names[*(const unsigned *)place]) :
			       NULL;
	case FIELD_STRUCT:
		return write_struct(coder, field->inner, place);
	case FIELD_POINTER:
		return pointer_at(place) ? write_field(coder, field->inner, pointer_at(place)) :
					   NULL;
	case FIELD_LIST:
		return write_list(coder, field, list_at(place));
	default:
		return write_shared(list_at(coder->outermost + field->size), pointer_at(place));
	}
}

void codec_write(struct buffer *out, const struct stored_field *fields, const void *object,
		 struct path_anchors anchors)
{
	const struct coder coder = { anchors, arena_new(), object };
	json_object *json = write_struct(&coder, fields, object);
	const char *text = json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE);

	if (!text)
		out_of_memory();
	buffer_add_string(out, text);
	buffer_add_char(out, '\n');
	json_object_put(json);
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
		[FIELD_CHOICE] = json_type_string,
	};

	return json_object_is_type(json, types[field->kind]);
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
		struct path_anchors anchors, struct arena *arena)
{
	const struct coder coder = { anchors, arena, object };
	json_tokener *tokener = must_have(json_tokener_new());
	json_object *json =
		line.len < INT_MAX ? json_tokener_parse_ex(tokener, line.ptr, (int)line.len) : NULL;
	const bool is_read = json_object_is_type(json, json_type_object) &&
			     read_struct(&coder, fields, json, object);

	json_object_put(json);
	json_tokener_free(tokener);
	return is_read;
}
