/* npy_header.h: the header of a NumPy .npy file, in versions 1 to 3. */
#ifndef TABLE_BINARY_NPY_HEADER_H
#define TABLE_BINARY_NPY_HEADER_H

#include "table/binary/records.h"

enum { NPY_PREFIX_SIZE = 12 };

struct npy_header {
	const struct value_type *type;
	bool is_complex; /* the type is a compound of the two parts */
	bool is_fortran_order;
	const uint64_t *shape;
	size_t rank, count;
	size_t size, data_size; /* in bytes: all before the values, and those */
};

bool is_npy(struct slice content);

/* The bytes before the values, going by the first NPY_PREFIX_SIZE, in a file of `file_size`. */
int npy_header_size(size_t *out, struct slice start, size_t file_size, struct error *err);

/* `start` has at least that many.  It is an error if the file is too short for the values. */
int npy_header_read(struct npy_header *out, struct slice start, size_t file_size,
		    struct arena *arena, struct error *err);

#endif
