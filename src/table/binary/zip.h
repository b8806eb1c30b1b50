/* zip.h: the members of a ZIP file in memory, stored or deflated.
 *
 * libarchive is too slow to load, and could not leave a stored member where it lies. */
#ifndef TABLE_BINARY_ZIP_H
#define TABLE_BINARY_ZIP_H

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

struct zip_member {
	struct slice name, stored;
	uint64_t size;
	uint32_t crc;
	bool is_deflated;
};

struct zip_members {
	VEC_OF(struct zip_member);
};

int zip_list(struct zip_members *out, struct slice file, struct arena *arena, struct error *err);

/* Check a member that is not deflated. */
int zip_verify(const struct zip_member *member, struct error *err);

/* Reads a deflated member.  Going back costs all that lies before. */
struct zip_inflater;
struct zip_inflater *zip_inflater_new(const struct zip_member *member, struct arena *arena);

/* The bytes from `offset` on, which lie within its size.  With the last, it is checked. */
int zip_inflate(struct zip_inflater *inflater, uint64_t offset, char *into, size_t size,
		struct error *err);

#endif
