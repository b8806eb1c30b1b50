/* records.h: arrays of values of one binary layout, as columns or as a tree. */
#ifndef TABLE_BINARY_RECORDS_H
#define TABLE_BINARY_RECORDS_H

#include "table/binary/source.h"

enum { MAX_TYPE_NESTING = 32 };

enum value_class {
	VALUE_NUMBER, /* bools too */
	VALUE_LONG_DOUBLE,
	VALUE_FIXED_STRING,
	VALUE_UTF32_STRING,
	VALUE_STRING_POINTER,
	VALUE_BYTES,
	VALUE_ENUM,
	VALUE_REFERENCE,
	VALUE_TIME, /* an int64 that counts the unit in its tag, and is shown with it */
	VALUE_COMPOUND,
	VALUE_ARRAY,
	VALUE_SEQUENCE, /* a `struct sequence` */
};

struct sequence {
	size_t len;
	const void *items;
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
	bool is_swapped; /* its bytes are not in this machine's order */
	enum datatype datatype; /* of a column of these */
	const char *name; /* "float32", "int8[3]", "{x: int8, y: string}" */
	const char *tag; /* what opaque bytes or a time stand for, or NULL */
	enum { PADDED_BY_NULS, PADDED_BY_BLANKS, ENDED_BY_NUL } padding; /* of a fixed string */
	const struct map *names; /* of an enum's values or of objects, by the bytes of a value */
	struct member *members;
	size_t member_count;
	const struct value_type *element; /* of an array or a sequence; the integer of an enum */
	const uint64_t *shape; /* of an array */
	size_t rank;
};

#define IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

struct value_type *number_type(enum datatype datatype, bool is_swapped, struct arena *arena);
struct value_type *fixed_string_type(size_t size, struct arena *arena);

/* Set the name of a compound or an array whose members or element have theirs. */
void name_nested_type(struct value_type *type, struct arena *arena);

/* Give `table` a column for each member of a compound type, else one; but no values. */
void records_describe(struct table *table, const struct value_type *type, struct arena *arena);

/* Give those columns the values of the piece's records.  These are at `data`, which is outside the
 * piece or at the start of one of its buffers. */
void records_to_columns(struct piece *piece, const struct value_type *type, const char *data);

/* As a lone value or nested lists. */
int records_to_tree(const struct tree **out, const struct value_type *type, const char *data,
		    const uint64_t *shape, size_t rank, struct arena *arena, struct error *err);

/* A source for records in memory, such as a mapped file.  `steps` are as for copy_box(), or NULL
 * if there are no gaps.  The caller has checked that they lead nowhere outside. */
struct source *records_source(const struct value_type *type, const char *data,
			      const uint64_t *shape, const size_t *steps, size_t rank,
			      struct arena *arena);

#endif
