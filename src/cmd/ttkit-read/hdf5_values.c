#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_HDF5

#include <float.h>
#include <math.h>

#include "cmd/ttkit-read/hdf5_values.h"
#include "table/json.h"

static bool is_attribute(hid_t object)
{
	return H5Iget_type(object) == H5I_ATTR;
}

static hid_t space_of(hid_t object, struct arena *arena)
{
	return hdf5_hold(arena, is_attribute(object) ? H5Aget_space(object) : H5Dget_space(object));
}

int hdf5_read_shape(struct hdf5_values *out, hid_t object, struct arena *arena, struct error *err)
{
	const hid_t space = space_of(object, arena);
	hsize_t shape[H5S_MAX_RANK];
	const int rank = H5Sget_simple_extent_dims(space, shape, NULL);

	if (rank < 0)
		return hdf5_error(err);
	*out = (struct hdf5_values){ .rank = (size_t)rank };
	for (int i = 0; i < rank; i++)
		out->shape[i] = shape[i];
	if (H5Sget_simple_extent_type(space) == H5S_NULL)
		out->rank = 1;
	return 0;
}

/* Strings and sequences of varying length are in memory that the library took. */
struct loan {
	hid_t type, space;
	void *data;
};

static void return_loan(void *object)
{
	const struct loan *const loan = object;

	H5Dvlen_reclaim(loan->type, loan->space, H5P_DEFAULT, loan->data);
}

static bool holds_pointers(const struct value_type *type)
{
	for (size_t i = 0; i < type->member_count; i++)
		if (holds_pointers(type->members[i].type))
			return true;
	return type->class == VALUE_STRING_POINTER || type->class == VALUE_SEQUENCE ||
	       (type->element && holds_pointers(type->element));
}

int hdf5_read_values(struct hdf5_values *out, hid_t object, struct arena *arena, struct error *err)
{
	const hid_t stored =
		hdf5_hold(arena, is_attribute(object) ? H5Aget_type(object) : H5Dget_type(object));
	struct loan *const loan = ARENA_NEW(arena, struct loan);

	if (hdf5_read_shape(out, object, arena, err) < 0 ||
	    hdf5_type_describe(&out->type, &loan->type, stored, arena, err) < 0 ||
	    count_elements(&out->count, out->shape, out->rank, out->type->size, err) < 0)
		return -1;
	loan->space = space_of(object, arena);
	out->data = loan->data = arena_alloc(arena, out->count, out->type->size);
	if (out->count == 0)
		return 0;
	if ((is_attribute(object) ?
		     H5Aread(object, loan->type, loan->data) :
		     H5Dread(object, loan->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, loan->data)) < 0)
		return hdf5_error(err);
	if (holds_pointers(out->type))
		arena_defer(arena, return_loan, loan);
	return 0;
}

static void add_number(struct buffer *json, const struct value_type *type, const char *at)
{
	uint64_t aligned;

	memcpy(&aligned, at, type->size);
	add_json_value(json, &(struct column){ .datatype = type->datatype, .values = &aligned }, 0);
}

static void add_long_double(struct buffer *text, const char *at)
{
	long double value;

	memcpy(&value, at, sizeof(value));
	if (isfinite(value))
		buffer_printf(text, "%.*Lg", LDBL_DECIMAL_DIG, value);
	else
		buffer_add_string(text, isnan(value) ? "NaN" :
					value < 0    ? "-Infinity" :
						       "Infinity");
}

static struct slice fixed_string(const struct value_type *type, const char *at)
{
	const char padding = type->padding == H5T_STR_SPACEPAD ? ' ' : '\0';
	struct slice text = { at, type->padding == H5T_STR_NULLTERM ? strnlen(at, type->size) :
								      type->size };

	while (text.len > 0 && text.ptr[text.len - 1] == padding)
		text.len--;
	return text;
}

/* The path of the object, since its address says nothing; nothing for a null reference. */
static const char *referred_name(const char *at, const struct map *names)
{
	const char *const name = map_get(names, (struct slice){ at, sizeof(hobj_ref_t) });
	hobj_ref_t reference;

	memcpy(&reference, at, sizeof(reference));
	return name || !reference ? name : "(an object with no name)";
}

/* For a type that is neither a number nor made of others. */
static void add_text(struct buffer *text, const struct value_type *type, const char *at,
		     const struct map *names)
{
	const char *string = NULL;

	switch (type->class) {
	case VALUE_LONG_DOUBLE:
		add_long_double(text, at);
		break;
	case VALUE_FIXED_STRING:
		buffer_add(text, fixed_string(type, at));
		break;
	case VALUE_STRING_POINTER:
		memcpy(&string, at, sizeof(string));
		break;
	case VALUE_ENUM:
		string = map_get(&type->enum_names, (struct slice){ at, type->size });
		if (!string)
			add_number(text, type->element, at);
		break;
	case VALUE_REFERENCE:
		string = referred_name(at, names);
		break;
	default:
		for (size_t i = 0; i < type->size; i++)
			buffer_printf(text, "%02x", (unsigned char)at[i]);
	}
	if (string)
		buffer_add_string(text, string);
}

static void add_json(struct buffer *json, const struct value_type *type, const char *at,
		     const struct map *names);

/* Nested lists, moving `*at` past their elements. */
static void add_lists(struct buffer *json, const struct value_type *element, const uint64_t *shape,
		      size_t rank, const char **at, const struct map *names)
{
	if (rank == 0) {
		add_json(json, element, *at, names);
		*at += element->size;
		return;
	}
	buffer_add_char(json, '[');
	for (uint64_t i = 0; i < *shape; i++) {
		if (i > 0)
			buffer_add_char(json, ',');
		add_lists(json, element, shape + 1, rank - 1, at, names);
	}
	buffer_add_char(json, ']');
}

static void add_members(struct buffer *json, const struct value_type *type, const char *at,
			const struct map *names)
{
	buffer_add_char(json, '{');
	for (size_t i = 0; i < type->member_count; i++) {
		if (i > 0)
			buffer_add_char(json, ',');
		add_json_string(json, slice_of(type->members[i].name));
		buffer_add_char(json, ':');
		add_json(json, type->members[i].type, at + type->members[i].offset, names);
	}
	buffer_add_char(json, '}');
}

static void add_json(struct buffer *json, const struct value_type *type, const char *at,
		     const struct map *names)
{
	struct buffer text = { 0 };
	hvl_t sequence;

	switch (type->class) {
	case VALUE_NUMBER:
		add_number(json, type, at);
		break;
	case VALUE_LONG_DOUBLE:
		add_long_double(json, at);
		break;
	case VALUE_COMPOUND:
		add_members(json, type, at, names);
		break;
	case VALUE_ARRAY:
		add_lists(json, type->element, type->shape, type->rank, &at, names);
		break;
	case VALUE_SEQUENCE:
		memcpy(&sequence, at, sizeof(sequence));
		at = sequence.p;
		add_lists(json, type->element, &(uint64_t){ sequence.len }, 1, &at, names);
		break;
	default:
		add_text(&text, type, at, names);
		add_json_string(json, buffer_slice(&text));
		buffer_release(&text);
	}
}

int hdf5_values_tree(const struct tree **out, const struct hdf5_values *values,
		     const struct map *names, struct arena *arena, struct error *err)
{
	struct buffer json = { 0 };
	const char *at = values->data;

	add_lists(&json, values->type, values->shape, values->rank, &at, names);
	return json_read(out, buffer_finish(&json, arena), NOWHERE, arena, err);
}

static const void *gather_numbers(const struct member *member, const struct hdf5_values *values,
				  struct arena *arena)
{
	const size_t size = member->type->size, stride = values->type->size;

	if (size == stride)
		return values->data;
	char *const numbers = arena_alloc(arena, values->count, size);

	for (size_t i = 0; i < values->count; i++)
		memcpy(numbers + i * size, values->data + i * stride + member->offset, size);
	return numbers;
}

static struct column column_of(const struct member *member, const struct hdf5_values *values,
			       const struct map *names, struct arena *arena)
{
	const struct value_type *const type = member->type;
	const bool is_nested = type->class >= VALUE_COMPOUND;
	struct column column = { member->name, type->datatype, is_nested ? type->name : NULL, "" };
	struct string_cells cells = { 0 };

	if (type->class == VALUE_NUMBER) {
		column.values = gather_numbers(member, values, arena);
		return column;
	}
	for (size_t i = 0; i < values->count; i++) {
		const char *const at = values->data + i * values->type->size + member->offset;

		(is_nested ? add_json : add_text)(&cells.strings, type, at, names);
		string_cells_end_cell(&cells);
	}
	string_cells_finish(&cells, &column, arena);
	return column;
}

void hdf5_values_table(struct table *out, const struct hdf5_values *values, const struct map *names,
		       struct arena *arena)
{
	const struct member whole = { "value", 0, values->type };
	const bool is_compound = values->type->class == VALUE_COMPOUND;

	out->row_count = values->count;
	out->column_count = is_compound ? values->type->member_count : 1;
	out->columns = ARENA_ARRAY(arena, struct column, out->column_count);
	for (size_t i = 0; i < out->column_count; i++)
		out->columns[i] = column_of(is_compound ? &values->type->members[i] : &whole,
					    values, names, arena);
}

#endif
