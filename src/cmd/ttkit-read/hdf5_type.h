/* hdf5_type.h: an HDF5 datatype as plain data, so that values are read without
 * asking the library. */
#ifndef CMD_TTKIT_READ_HDF5_TYPE_H
#define CMD_TTKIT_READ_HDF5_TYPE_H

#include <hdf5.h>

#include "cmd/ttkit-read/values.h"

enum value_class {
	VALUE_NUMBER, /* bools too */
	VALUE_LONG_DOUBLE,
	VALUE_FIXED_STRING,
	VALUE_STRING_POINTER,
	VALUE_BYTES,
	VALUE_ENUM,
	VALUE_REFERENCE,
	VALUE_COMPOUND,
	VALUE_ARRAY,
	VALUE_SEQUENCE,
};

struct member {
	const char *name;
	size_t offset;
	const struct value_type *type;
};

/* How a value lies in memory. */
struct value_type {
	enum value_class class;
	size_t size;
	enum datatype datatype; /* of a column of these */
	const char *name; /* "float32", "int8[3]", "{x: int8, y: string}" */
	H5T_str_t padding; /* of a fixed string */
	struct map enum_names; /* by the bytes of a value */
	struct member *members;
	size_t member_count;
	const struct value_type *element; /* of an array or a sequence; the integer of an enum */
	uint64_t shape[H5S_MAX_RANK]; /* of an array */
	size_t rank;
};

/* Word the library's latest error. */
int hdf5_error(struct error *err);

/* Have the arena close `id`, and return it.  It may be an error. */
hid_t hdf5_hold(struct arena *arena, hid_t id);

/* Describe the type that `stored` has in memory, which is `*native`.  A type that would lose
 * something on the way is an error. */
int hdf5_type_describe(const struct value_type **out, hid_t *native, hid_t stored,
		       struct arena *arena, struct error *err);

#endif
