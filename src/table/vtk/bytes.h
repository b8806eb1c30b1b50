/* bytes.h: the bytes of one binary array of a VTK XML file, in order and in pieces.
 *
 * An array starts with its size.  If it is compressed, it starts with the number of its blocks, the
 * size of a block, that of the last one, and the stored size of each.  Errors name no place. */
#ifndef TABLE_VTK_BYTES_H
#define TABLE_VTK_BYTES_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

/* Whether `stored` is a block of just `size` bytes, which are then in `out`. */
typedef bool vtk_decompressor(char *out, size_t size, struct slice stored);

/* How a file stores all its arrays. */
struct vtk_storage {
	size_t size_width; /* of each number at the start of an array: 4 or 8 */
	bool is_big_endian;
	vtk_decompressor *decompress; /* NULL for none */
};

/* By the name in the file, such as "vtkZLibDataCompressor". */
int vtk_find_decompressor(vtk_decompressor **out, const char *name, struct error *err);

/* A place in bytes that are raw or in base64. */
struct vtk_input {
	struct slice rest;
	bool is_base64;
	unsigned bits, bit_count; /* decoded, but not yet a byte */
};

struct vtk_bytes {
	uint64_t size; /* of the whole array */
	struct vtk_input data; /* what is still to be read */

	/* Private. */
	struct vtk_storage storage;
	struct vtk_input stored_sizes;
	uint64_t block_size, unread; /* in the blocks to come */
	struct slice ready; /* of `block` */
	struct buffer stored, block;
};

/* Read the sizes, and check that `input` can hold as much. */
int vtk_bytes_open(struct vtk_bytes *out, struct vtk_input input, struct vtk_storage storage,
		   struct error *err);
int vtk_bytes_read(struct vtk_bytes *bytes, char *into, size_t count, struct error *err);
void vtk_bytes_release(struct vtk_bytes *bytes);

#endif
