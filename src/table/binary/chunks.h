/* chunks.h: an array of numbers that is stored as HDF5 does it, in boxes of one shape, each perhaps
 * shuffled and then deflated.  libhdf5 would decode them on one thread, and with a slower zlib. */
#ifndef TABLE_BINARY_CHUNKS_H
#define TABLE_BINARY_CHUNKS_H

#include "table/binary/source.h"

struct stored_chunk {
	uint64_t start[MAX_RANK]; /* the indices of its first element */
	struct slice bytes;
	bool is_shuffled, is_deflated;
};

/* The chunks that hold part of `box`, as a box in the array of all chunks. */
struct box chunks_touching(const struct box *box, const uint64_t *chunk_shape);

/* The start of chunk `index` among those. */
void chunk_start(uint64_t *out, const struct box *chunks, const uint64_t *chunk_shape,
		 size_t index);

/* Put what the chunk has of `box` where it belongs among the box's elements.  Gives where those
 * are, or NULL if the chunk is damaged. */
const char *chunk_decode(struct piece *piece, const struct box *box,
			 const struct stored_chunk *chunk, const uint64_t *chunk_shape,
			 size_t element_size);

#endif
