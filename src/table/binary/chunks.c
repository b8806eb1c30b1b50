#include "table/binary/chunks.h"

#include <libdeflate.h>

#include "base/alloc.h"

struct box chunks_touching(const struct box *box, const uint64_t *chunk_shape)
{
	struct box chunks = { box->rank };

	for (size_t axis = 0; axis < box->rank; axis++) {
		const uint64_t last = (box->start[axis] + box->size[axis] - 1) / chunk_shape[axis];

		chunks.start[axis] = box->start[axis] / chunk_shape[axis];
		chunks.size[axis] = last + 1 - chunks.start[axis];
	}
	return chunks;
}

void chunk_start(uint64_t *out, const struct box *chunks, const uint64_t *chunk_shape, size_t index)
{
	for (size_t axis = chunks->rank; axis-- > 0; index /= chunks->size[axis])
		out[axis] = (chunks->start[axis] + index % chunks->size[axis]) * chunk_shape[axis];
}

static bool inflate_exactly(char *to, size_t size, struct slice deflated)
{
	struct libdeflate_decompressor *const inflater = must_have(libdeflate_alloc_decompressor());
	const enum libdeflate_result result =
		libdeflate_zlib_decompress(inflater, deflated.ptr, deflated.len, to, size, NULL);

	libdeflate_free_decompressor(inflater);
	return result == LIBDEFLATE_SUCCESS;
}

enum { LANES = 16 };

/* Compilers make a few vector instructions of this. */
static inline void interleave(char *restrict to, const char *restrict even,
			      const char *restrict odd)
{
	for (size_t i = 0; i < LANES; i++) {
		to[2 * i] = even[i];
		to[2 * i + 1] = odd[i];
	}
}

/* Each round interleaves the first half of the bytes with the second. */
static inline __attribute__((always_inline)) void unshuffle_lanes(char *to, const char *from,
								  size_t plane, size_t size)
{
	char now[sizeof(uint64_t) * LANES], next[sizeof(now)];

#pragma GCC unroll 8
	for (size_t byte = 0; byte < size; byte++)
		memcpy(now + byte * LANES, from + byte * plane, LANES);
#pragma GCC unroll 3
	for (size_t round = 1; round < size; round *= 2) {
#pragma GCC unroll 4
		for (size_t i = 0; i < size / 2; i++)
			interleave(next + 2 * i * LANES, now + i * LANES,
				   now + (size / 2 + i) * LANES);
		memcpy(now, next, size * LANES);
	}
	memcpy(to, now, size * LANES);
}

/* A shuffled chunk has the first byte of each element, then the second of each, and so on.  Those
 * planes are `plane` bytes apart. */
static void unshuffle(char *to, const char *from, size_t plane, size_t count, size_t size)
{
	size_t done = 0;

	for (; size > 1 && done + LANES <= count; done += LANES) {
		if (size == sizeof(uint64_t))
			unshuffle_lanes(to + done * size, from + done, plane, sizeof(uint64_t));
		else if (size == sizeof(uint32_t))
			unshuffle_lanes(to + done * size, from + done, plane, sizeof(uint32_t));
		else
			unshuffle_lanes(to + done * size, from + done, plane, sizeof(uint16_t));
	}
	for (; done < count; done++)
		for (size_t byte = 0; byte < size; byte++)
			to[done * size + byte] = from[byte * plane + done];
}

/* The elements that a chunk and a box share, by their indices in each. */
struct overlap {
	struct box in_chunk, in_box;
	size_t run; /* so many in a row are consecutive in both */
};

static struct overlap overlap_of(const struct box *box, const uint64_t *start,
				 const uint64_t *shape)
{
	struct overlap overlap = { { box->rank }, { box->rank }, 1 };
	bool is_consecutive = true;

	for (size_t axis = box->rank; axis-- > 0;) {
		const uint64_t first = MAX(start[axis], box->start[axis]);
		const uint64_t size =
			MIN(start[axis] + shape[axis], box->start[axis] + box->size[axis]) - first;

		overlap.in_chunk.start[axis] = first - start[axis];
		overlap.in_box.start[axis] = first - box->start[axis];
		overlap.in_chunk.size[axis] = overlap.in_box.size[axis] = size;
		if (is_consecutive)
			overlap.run *= size;
		is_consecutive &= size == shape[axis] && size == box->size[axis];
	}
	return overlap;
}

const char *chunk_decode(struct piece *piece, const struct box *box,
			 const struct stored_chunk *chunk, const uint64_t *chunk_shape,
			 size_t element_size)
{
	const struct box whole = whole_box(chunk_shape, box->rank);
	const struct overlap overlap = overlap_of(box, chunk->start, chunk_shape);
	const size_t count = box_count(&whole), shared = box_count(&overlap.in_box);
	const char *from = chunk->bytes.ptr;

	if (chunk->is_deflated) {
		from = buffer_reserve(&piece->decoded, count * element_size);
		if (!inflate_exactly(piece->decoded.data, count * element_size, chunk->bytes))
			return NULL;
	} else if (chunk->bytes.len != count * element_size) {
		return NULL;
	}
	if (!chunk->is_shuffled && shared == count && shared == box_count(box))
		return from;
	char *const elements = buffer_reserve(&piece->gathered, box_count(box) * element_size);

	for (size_t done = 0; done < shared; done += overlap.run) {
		char *const to =
			elements + box_row(&overlap.in_box, box->size, done) * element_size;
		const size_t first = box_row(&overlap.in_chunk, chunk_shape, done);

		if (chunk->is_shuffled)
			unshuffle(to, from + first, count, overlap.run, element_size);
		else
			memcpy(to, from + first * element_size, overlap.run * element_size);
	}
	return elements;
}
