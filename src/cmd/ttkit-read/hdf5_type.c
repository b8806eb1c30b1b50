#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_HDF5

#include "cmd/ttkit-read/hdf5_file.h"

_Static_assert(sizeof(struct sequence) == sizeof(hvl_t) &&
		       offsetof(struct sequence, items) == offsetof(hvl_t, p),
	       "a sequence is laid out as the library does it");

static herr_t word_innermost(unsigned depth, const H5E_error2_t *entry, void *err)
{
	if (depth == 0)
		(void)error_set(err, NOWHERE, "cannot be read as HDF5: %s", entry->desc);
	return 0;
}

int hdf5_error(struct error *err)
{
	(void)error_set(err, NOWHERE, "cannot be read as HDF5");
	H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, word_innermost, err);
	return -1;
}

static void close_id(void *id)
{
	H5Idec_ref(*(const hid_t *)id);
}

hid_t hdf5_hold(struct arena *arena, hid_t id)
{
	if (id >= 0) {
		hid_t *const held = ARENA_NEW(arena, hid_t);

		*held = id;
		arena_defer(arena, close_id, held);
	}
	return id;
}

struct describer {
	const struct hdf5_file *file;
	struct arena *arena;
	struct error *err;
	unsigned depth;
};

static int describe(const struct value_type **out, hid_t native, hid_t stored, struct describer by);

static int unsupported(const char *what, struct describer by)
{
	return error_set(by.err, NOWHERE, "%s are not supported", what);
}

/* Takes over a string that the library made, or NULL. */
static const char *library_text(char *text, struct arena *arena)
{
	const char *const copy = valid_text(arena, slice_of(text ? text : ""));

	H5free_memory(text);
	return copy;
}

static const char *member_name(hid_t type, unsigned index, struct arena *arena)
{
	return library_text(H5Tget_member_name(type, index), arena);
}

static int describe_element(struct value_type *type, hid_t native, hid_t stored,
			    struct describer by)
{
	return describe(&type->element, hdf5_hold(by.arena, H5Tget_super(native)),
			hdf5_hold(by.arena, H5Tget_super(stored)), by);
}

static int describe_integer(struct value_type *type, hid_t native, hid_t stored,
			    struct describer by)
{
	if (H5Tget_precision(stored) > 64 ||
	    !integer_datatype(&type->datatype, type->size, H5Tget_sign(native) == H5T_SGN_2))
		return unsupported("integers of more than 64 bits", by);
	type->class = VALUE_NUMBER;
	return 0;
}

static size_t mantissa_bits(hid_t type)
{
	size_t bits = 0;

	H5Tget_fields(type, NULL, NULL, NULL, NULL, &bits);
	return bits;
}

static int describe_float(struct value_type *type, hid_t native, hid_t stored, struct describer by)
{
	if (mantissa_bits(stored) > mantissa_bits(native) || type->size < sizeof(float))
		return unsupported("floats of this precision", by);
	type->class = type->size > sizeof(double) ? VALUE_LONG_DOUBLE : VALUE_NUMBER;
	if (type->size == sizeof(float))
		type->datatype = mantissa_bits(stored) == 10 ? DATATYPE_FLOAT16 : DATATYPE_FLOAT32;
	else
		type->datatype =
			type->size == sizeof(double) ? DATATYPE_FLOAT64 : DATATYPE_FLOAT128;
	return 0;
}

static bool is_named(const struct value_type *type, char value, const char *name)
{
	const char *const found = map_get(type->names, (struct slice){ &value, 1 });

	return found && strcmp(found, name) == 0;
}

static int describe_enum(struct value_type *type, hid_t native, hid_t stored, struct describer by)
{
	const int count = H5Tget_nmembers(native);
	struct map *const names = ARENA_NEW(by.arena, struct map);

	type->names = names;
	for (int i = 0; i < count; i++) {
		char *const value = arena_alloc(by.arena, type->size, 1);

		if (H5Tget_member_value(native, (unsigned)i, value) < 0)
			return hdf5_error(by.err);
		map_put(by.arena, names, (struct slice){ value, type->size },
			arena_strdup(by.arena, member_name(native, (unsigned)i, by.arena)));
	}
	/* This is how h5py stores bools. */
	if (count == 2 && is_named(type, 0, "FALSE") && is_named(type, 1, "TRUE")) {
		type->class = VALUE_NUMBER;
		type->datatype = DATATYPE_BOOL;
		return 0;
	}
	type->class = VALUE_ENUM;
	return describe_element(type, native, stored, by);
}

static int describe_compound(struct value_type *type, hid_t native, hid_t stored,
			     struct describer by)
{
	type->class = VALUE_COMPOUND;
	type->member_count = (size_t)MAX(H5Tget_nmembers(native), 0);
	type->members = ARENA_ARRAY(by.arena, struct member, type->member_count);
	for (unsigned i = 0; i < type->member_count; i++) {
		struct member *const member = &type->members[i];

		member->name = member_name(native, i, by.arena);
		member->offset = H5Tget_member_offset(native, i);
		if (describe(&member->type, hdf5_hold(by.arena, H5Tget_member_type(native, i)),
			     hdf5_hold(by.arena, H5Tget_member_type(stored, i)), by) < 0)
			return -1;
	}
	name_nested_type(type, by.arena);
	return 0;
}

static int describe_array(struct value_type *type, hid_t native, hid_t stored, struct describer by)
{
	hsize_t shape[H5S_MAX_RANK];
	const int rank = H5Tget_array_dims2(native, shape);
	uint64_t *const sizes = ARENA_ARRAY(by.arena, uint64_t, H5S_MAX_RANK);

	if (rank < 0)
		return hdf5_error(by.err);
	if (describe_element(type, native, stored, by) < 0)
		return -1;
	type->class = VALUE_ARRAY;
	for (; type->rank < (size_t)rank; type->rank++)
		sizes[type->rank] = shape[type->rank];
	type->shape = sizes;
	name_nested_type(type, by.arena);
	return 0;
}

static int describe_class(struct value_type *type, hid_t native, hid_t stored, struct describer by)
{
	switch (H5Tget_class(native)) {
	case H5T_INTEGER:
		return describe_integer(type, native, stored, by);
	case H5T_FLOAT:
		return describe_float(type, native, stored, by);
	case H5T_STRING:
		type->class =
			H5Tis_variable_str(native) > 0 ? VALUE_STRING_POINTER : VALUE_FIXED_STRING;
		if (H5Tget_strpad(native) == H5T_STR_SPACEPAD)
			type->padding = PADDED_BY_BLANKS;
		else if (H5Tget_strpad(native) == H5T_STR_NULLTERM && !by.file->is_netcdf)
			type->padding = ENDED_BY_NUL;
		return 0;
	case H5T_BITFIELD:
		type->class = VALUE_BYTES;
		return 0;
	case H5T_OPAQUE:
		type->class = VALUE_BYTES;
		type->tag = library_text(H5Tget_tag(stored), by.arena);
		if (!*type->tag)
			type->tag = NULL;
		return 0;
	case H5T_ENUM:
		return describe_enum(type, native, stored, by);
	case H5T_REFERENCE:
		type->class = VALUE_REFERENCE;
		type->names = &by.file->names;
		return H5Tequal(native, H5T_STD_REF_OBJ) > 0 ? 0 :
							       unsupported("region references", by);
	case H5T_COMPOUND:
		return describe_compound(type, native, stored, by);
	case H5T_ARRAY:
		return describe_array(type, native, stored, by);
	case H5T_VLEN:
		type->class = VALUE_SEQUENCE;
		if (describe_element(type, native, stored, by) < 0)
			return -1;
		type->name = arena_printf(by.arena, "%s[null]", type->element->name);
		return 0;
	default:
		return unsupported("values of this datatype", by);
	}
}

static int describe(const struct value_type **out, hid_t native, hid_t stored, struct describer by)
{
	struct value_type *const type = ARENA_NEW(by.arena, struct value_type);

	if (native < 0 || stored < 0)
		return hdf5_error(by.err);
	if (++by.depth > MAX_TYPE_NESTING)
		return error_set(by.err, NOWHERE, "datatypes nest more than %d deep",
				 MAX_TYPE_NESTING);
	type->size = H5Tget_size(native);
	type->datatype = DATATYPE_STRING;
	if (describe_class(type, native, stored, by) < 0)
		return -1;
	if (!type->name)
		type->name = datatype_name(type->datatype);
	*out = type;
	return 0;
}

int hdf5_type_describe(struct hdf5_type *out, hid_t stored, const struct hdf5_file *file,
		       struct arena *arena, struct error *err)
{
	if (stored < 0)
		return hdf5_error(err);
	out->stored = stored;
	out->native = hdf5_hold(arena, H5Tget_native_type(stored, H5T_DIR_ASCEND));
	return describe(&out->layout, out->native, stored, (struct describer){ file, arena, err });
}

struct held_values {
	hid_t type, space;
	void *data;
};

static void reclaim(void *object)
{
	const struct held_values *const held = object;

	H5Dvlen_reclaim(held->type, held->space, H5P_DEFAULT, held->data);
}

static bool holds_pointers(const struct value_type *type)
{
	for (size_t i = 0; i < type->member_count; i++)
		if (holds_pointers(type->members[i].type))
			return true;
	return type->class == VALUE_STRING_POINTER || type->class == VALUE_SEQUENCE ||
	       (type->element && holds_pointers(type->element));
}

void hdf5_hold_values(struct arena *arena, const struct hdf5_type *type, hid_t space, void *data)
{
	if (!holds_pointers(type->layout))
		return;
	struct held_values *const held = ARENA_NEW(arena, struct held_values);

	*held = (struct held_values){ type->native, space, data };
	arena_defer(arena, reclaim, held);
}

#endif
