/* codec.h: structs to JSON and back, from one description of their fields.
 *
 * A field that is zero is left out, and one that is absent or unknown is passed over, so fields can
 * be added without a new format version.  Bytes that are not UTF-8 are stored as they are. */
#ifndef MODEL_CODEC_H
#define MODEL_CODEC_H

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum stored_kind {
	FIELD_TEXT, /* stored without the known secrets */
	FIELD_NAME, /* text by which something is found again, so it is stored as it is */
	FIELD_PATH, /* text that is stored relative to the run directory or the root */
	FIELD_BOOL,
	FIELD_UNSIGNED,
	FIELD_SIZE,
	FIELD_HASH, /* uint64_t */
	FIELD_DOUBLE,
	FIELD_ENUM, /* by one of `names`, and never left out */
	FIELD_CHOICE, /* likewise, but the first is left out */
	FIELD_STRUCT, /* whose fields are `inner` */
	FIELD_POINTER, /* to `size` bytes, which `inner` describes as one field at offset 0 */
	FIELD_LIST, /* a VEC_OF items, described likewise */
	FIELD_SHARED, /* a pointer that is also in the list at `size` in the outermost struct */
};

struct stored_field {
	const char *name; /* NULL ends the fields of a struct */
	enum stored_kind kind;
	size_t offset;
	const struct stored_field *inner;
	size_t size;
	const char *const *names; /* ends in NULL */
};

/* What stored paths are relative to. */
struct path_bases {
	const char *directory;
	const char *root;
};

/* Append `object` as one line. */
void codec_write(struct buffer *out, const struct stored_field *fields, const void *object,
		 struct path_bases bases);

/* Fill in a zeroed `object`.  False if `line` is not JSON, or does not fit the fields. */
bool codec_read(void *object, const struct stored_field *fields, struct slice line,
		struct path_bases bases, struct arena *arena);

/* Give `object` copies, in `arena`, of all that its stored fields point to. */
void codec_detach(void *object, const struct stored_field *fields, struct arena *arena);

/* A hash of the stored fields, at a small part of the cost of writing them.  It leaves out paths.
 */
uint64_t codec_hash(const void *object, const struct stored_field *fields);

#endif
