#include "table/binary/npy_header.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "table/binary/values.h"

#define MAGIC "\x93NUMPY"

enum {
	MAX_HEADER_BYTES = 1 << 20,
	MAX_ELEMENT_BYTES = INT32_MAX, /* as in NumPy */
	MAX_EMPTY_ELEMENTS = 1 << 20, /* of no bytes, so that the file's size sets no limit */
};

/* The header is a Python literal, which is parsed into a tree and never evaluated. */
struct parser {
	struct slice rest;
	struct arena *arena;
};

static bool take_word(struct parser *parser, const char *word)
{
	parser->rest = trim_left(parser->rest);
	if (!slice_starts_with(parser->rest, word))
		return false;
	parser->rest = slice_skip(parser->rest, strlen(word));
	return true;
}

/* Escapes stay as they are written. */
static const struct tree *take_string(struct parser *parser, char quote)
{
	const struct slice rest = parser->rest;
	size_t len = 0;

	while (len < rest.len && rest.ptr[len] != quote)
		len += rest.ptr[len] == '\\' ? 2 : 1;
	if (len >= rest.len)
		return NULL;
	parser->rest = slice_skip(rest, len + 1);
	return string_tree(parser->arena, (struct slice){ rest.ptr, len });
}

/* Python 2 wrote an L after some integers. */
static const struct tree *take_integer(struct parser *parser)
{
	struct slice digits = { parser->rest.ptr, 0 };

	while (digits.len < parser->rest.len && is_digit(digits.ptr[digits.len]))
		digits.len++;
	parser->rest = slice_skip(parser->rest, digits.len);
	take_word(parser, "L");
	return digits.len > 0 ? tree_new_scalar(parser->arena, TREE_INTEGER, digits) : NULL;
}

static const struct tree *take_literal(struct parser *parser, unsigned depth);

static const struct tree *take_items(struct parser *parser, enum tree_kind kind, const char *closer,
				     unsigned depth)
{
	struct tree *const items = tree_new(parser->arena, kind);

	while (!take_word(parser, closer)) {
		const struct tree *const first = take_literal(parser, depth + 1), *value = first;

		if (first && kind == TREE_MAP)
			value = first->kind == TREE_STRING && take_word(parser, ":") ?
					take_literal(parser, depth + 1) :
					NULL;
		if (!value)
			return NULL;
		if (kind == TREE_MAP)
			tree_put(parser->arena, items, first, value);
		else
			tree_append(parser->arena, items, value);
		if (!take_word(parser, ","))
			return take_word(parser, closer) ? items : NULL;
	}
	return items;
}

/* NULL if it is malformed. */
static const struct tree *take_literal(struct parser *parser, unsigned depth)
{
	if (depth > 2 * MAX_TYPE_NESTING)
		return NULL;
	if (take_word(parser, "{"))
		return take_items(parser, TREE_MAP, "}", depth);
	if (take_word(parser, "["))
		return take_items(parser, TREE_LIST, "]", depth);
	if (take_word(parser, "("))
		return take_items(parser, TREE_LIST, ")", depth);
	if (take_word(parser, "True"))
		return tree_new_scalar(parser->arena, TREE_BOOL, slice_of("true"));
	if (take_word(parser, "False"))
		return tree_new_scalar(parser->arena, TREE_BOOL, slice_of("false"));
	if (take_word(parser, "'") || take_word(parser, "u'"))
		return take_string(parser, '\'');
	return take_word(parser, "\"") ? take_string(parser, '"') : take_integer(parser);
}

static int malformed(struct error *err)
{
	return error_set(err, NOWHERE, "the header is malformed");
}

static bool read_shape(const uint64_t **shape, size_t *rank, const struct tree *list,
		       struct arena *arena)
{
	if (!list || list->kind != TREE_LIST || list->len > MAX_RANK)
		return false;
	uint64_t *const sizes = ARENA_ARRAY(arena, uint64_t, list->len);

	for (size_t axis = 0; axis < list->len; axis++) {
		int64_t size;

		if (!tree_int64(list->items[axis].value, &size))
			return false;
		sizes[axis] = (uint64_t)size;
	}
	*shape = sizes;
	*rank = list->len;
	return true;
}

static struct value_type *float_type(size_t size, bool is_swapped, struct arena *arena)
{
	if (size == 2 || size == sizeof(float) || size == sizeof(double))
		return number_type(size == 2		 ? DATATYPE_FLOAT16 :
				   size == sizeof(float) ? DATATYPE_FLOAT32 :
							   DATATYPE_FLOAT64,
				   is_swapped, arena);
	if (size != sizeof(long double) || is_swapped)
		return NULL;
	struct value_type *const type = number_type(DATATYPE_FLOAT128, false, arena);

	type->class = VALUE_LONG_DOUBLE;
	type->size = size;
	return type;
}

static struct value_type *complex_type(size_t size, bool is_swapped, struct arena *arena)
{
	const struct value_type *const part = float_type(size / 2, is_swapped, arena);
	struct value_type *const type = fixed_string_type(size, arena);

	if (!part || size % 2 != 0)
		return NULL;
	type->class = VALUE_COMPOUND;
	type->member_count = 2;
	type->members = ARENA_ARRAY(arena, struct member, type->member_count);
	type->members[0] = (struct member){ "real", 0, part };
	type->members[1] = (struct member){ "imag", part->size, part };
	name_nested_type(type, arena);
	return type;
}

/* A code such as "<f8", "|S5" or "<M8[ns]".  NULL if it is unknown. */
static struct value_type *scalar_type(const char *code, struct arena *arena)
{
	if (strlen(code) < 3 || !strchr("<>|=", code[0]) || !is_digit(code[2]))
		return NULL;
	const bool is_swapped = code[0] == (IS_LITTLE_ENDIAN ? '>' : '<');
	char *unit;
	const size_t size = strtoul(code + 2, &unit, 10);
	struct value_type *const type = fixed_string_type(size, arena);
	enum datatype integer;

	if (size > MAX_ELEMENT_BYTES || (*unit && !strchr("Mm", code[1])))
		return NULL;
	switch (code[1]) {
	case 'b':
		return size == 1 ? number_type(DATATYPE_BOOL, false, arena) : NULL;
	case 'i':
	case 'u':
		return integer_datatype(&integer, size, code[1] == 'i') ?
			       number_type(integer, is_swapped, arena) :
			       NULL;
	case 'f':
		return float_type(size, is_swapped, arena);
	case 'c':
		return complex_type(size, is_swapped, arena);
	case 'M':
	case 'm':
		type->class = VALUE_TIME;
		type->element = number_type(DATATYPE_INT64, is_swapped, arena);
		type->tag = arena_printf(arena, "%s64%s", code[1] == 'M' ? "datetime" : "timedelta",
					 unit);
		return size == sizeof(int64_t) ? type : NULL;
	case 'U':
		type->class = VALUE_UTF32_STRING;
		type->size *= sizeof(uint32_t);
		type->is_swapped = is_swapped;
		return type;
	case 'V':
		type->class = VALUE_BYTES;
		return type;
	default:
		return code[1] == 'S' ? type : NULL;
	}
}

static int read_type(const struct value_type **out, const struct tree *description,
		     struct arena *arena, struct error *err);

/* Make `*type` an array of that shape.  Only a flat one may be empty, lest it be written out as
 * countless empty lists. */
static int repeat_type(const struct value_type **type, const struct tree *shape,
		       struct arena *arena, struct error *err)
{
	struct value_type *const array = fixed_string_type(0, arena);
	size_t count, allowance = MAX_ELEMENT_BYTES;

	array->class = VALUE_ARRAY;
	array->element = *type;
	if (!read_shape(&array->shape, &array->rank, shape, arena) ||
	    count_elements(&count, array->shape, array->rank, (*type)->size, &allowance, err) < 0)
		return malformed(err);
	array->size = count * (*type)->size;
	if (array->size == 0 && (array->rank != 1 || count > 0))
		return error_set(err, NOWHERE, "fields of nested empty arrays are not supported");
	name_nested_type(array, arena);
	*type = array;
	return 0;
}

/* A field is (name, type) or (name, type, shape), and its name may be (title, name). */
static int read_member(struct member *out, const struct tree *field, struct arena *arena,
		       struct error *err)
{
	if (field->kind != TREE_LIST || field->len < 2 || field->len > 3)
		return malformed(err);
	const struct tree *name = field->items[0].value;

	if (name->kind == TREE_LIST && name->len == 2)
		name = name->items[1].value;
	if (name->kind != TREE_STRING)
		return malformed(err);
	out->name = name->text.ptr;
	if (read_type(&out->type, field->items[1].value, arena, err) < 0)
		return -1;
	return field->len == 3 ? repeat_type(&out->type, field->items[2].value, arena, err) : 0;
}

/* Bytes with no name are padding. */
static int read_compound(const struct value_type **out, const struct tree *fields,
			 struct arena *arena, struct error *err)
{
	struct value_type *const type = fixed_string_type(0, arena);
	struct map names = { 0 };

	type->class = VALUE_COMPOUND;
	type->members = ARENA_ARRAY(arena, struct member, fields->len);
	for (size_t i = 0; i < fields->len; i++) {
		struct member member = { .offset = type->size };

		if (read_member(&member, fields->items[i].value, arena, err) < 0)
			return -1;
		type->size += member.type->size;
		if (!*member.name && member.type->class == VALUE_BYTES)
			continue;
		if (!map_add(arena, &names, slice_of(member.name)))
			return error_set(err, NOWHERE, "two fields are named '%s'", member.name);
		type->members[type->member_count++] = member;
	}
	name_nested_type(type, arena);
	*out = type;
	return type->size > MAX_ELEMENT_BYTES ? malformed(err) : 0;
}

static int read_type(const struct value_type **out, const struct tree *description,
		     struct arena *arena, struct error *err)
{
	if (description->kind == TREE_LIST)
		return read_compound(out, description, arena, err);
	if (description->kind != TREE_STRING)
		return malformed(err);
	if (slice_starts_with(description->text, "|O"))
		return error_set(err, NOWHERE,
				 "it holds pickled Python objects, which are never loaded");
	*out = scalar_type(description->text.ptr, arena);
	return *out ? 0 :
		      error_set(err, NOWHERE, "the datatype '%s' is not supported",
				description->text.ptr);
}

bool is_npy(struct slice content)
{
	return slice_starts_with(content, MAGIC);
}

static size_t prefix_size(struct slice start)
{
	return start.ptr[strlen(MAGIC)] == 1 ? NPY_PREFIX_SIZE - 2 : NPY_PREFIX_SIZE;
}

static int cut_short(struct error *err)
{
	return error_set(err, NOWHERE, "it is cut short");
}

int npy_header_size(size_t *out, struct slice start, size_t file_size, struct error *err)
{
	const size_t version_at = strlen(MAGIC), length_at = version_at + 2;
	size_t length = 0;

	if (!is_npy(start))
		return error_set(err, NOWHERE, "it does not start as a .npy file does");
	if (start.len < NPY_PREFIX_SIZE)
		return cut_short(err);
	if (start.ptr[version_at] < 1 || start.ptr[version_at] > 3 || start.ptr[version_at + 1])
		return error_set(err, NOWHERE, "only versions 1.0 to 3.0 are supported");
	for (size_t i = prefix_size(start); i-- > length_at;)
		length = length << CHAR_BIT | (unsigned char)start.ptr[i];
	if (length > MAX_HEADER_BYTES)
		return error_set(err, NOWHERE, "the header is larger than the limit of 1 MiB");
	*out = MAX(prefix_size(start) + length, NPY_PREFIX_SIZE);
	return *out > file_size ? cut_short(err) : 0;
}

int npy_header_read(struct npy_header *out, struct slice start, size_t file_size,
		    struct arena *arena, struct error *err)
{
	*out = (struct npy_header){ 0 };
	if (npy_header_size(&out->size, start, file_size, err) < 0)
		return -1;
	struct parser parser = {
		slice_between(start.ptr + prefix_size(start), start.ptr + out->size), arena
	};
	const struct tree *const header = take_literal(&parser, 0);
	const struct tree *const description = tree_get(header, "descr");
	const struct tree *const order = tree_get(header, "fortran_order");

	if (!description || !order || order->kind != TREE_BOOL || header->len != 3 ||
	    tree_repeated_key(header) || trim(parser.rest).len > 0 ||
	    !read_shape(&out->shape, &out->rank, tree_get(header, "shape"), arena))
		return malformed(err);
	if (read_type(&out->type, description, arena, err) < 0)
		return -1;
	size_t allowance = out->type->size > 0 ? file_size - out->size : MAX_EMPTY_ELEMENTS;

	if (count_elements(&out->count, out->shape, out->rank, out->type->size, &allowance, err) <
	    0)
		return cut_short(err);
	out->data_size = out->count * out->type->size;
	out->is_fortran_order = order->number != 0 && out->rank > 1;
	out->is_complex = description->kind == TREE_STRING && out->type->class == VALUE_COMPOUND;
	return 0;
}
