/* values.h: what the readers of binary formats share. */
#ifndef TABLE_BINARY_VALUES_H
#define TABLE_BINARY_VALUES_H

#include "table/stored.h"

/* A name or a string for a tree, where bytes that are not UTF-8, and NULs, become \xHH. */
const char *valid_text(struct arena *arena, struct slice text);
const struct tree *string_tree(struct arena *arena, struct slice text);

/* Append the value at `index` of a column of numbers or bools, as JSON. */
void add_json_value(struct buffer *json, const struct column *column, size_t index);

/* Append `count` values from `first` on, as a JSON list. */
void add_json_list(struct buffer *json, const struct column *column, size_t first, size_t count);

/* Append a JSON string. */
void add_json_string(struct buffer *json, struct slice text);

/* The most bytes of values that a file of that size may claim to hold. */
size_t max_value_bytes(size_t file_size);

/* The elements of an array of that shape.  At `element_size` each, their bytes are taken from
 * `*allowance`, and it is an error if that is too little. */
int count_elements(size_t *out, const uint64_t *shape, size_t rank, size_t element_size,
		   size_t *allowance, struct error *err);

/* The integer type of that many bytes.  False if there is none. */
bool integer_datatype(enum datatype *out, size_t size, bool is_signed);

#endif
