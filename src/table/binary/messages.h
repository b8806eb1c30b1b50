/* messages.h: what a program and its helper ttkit-read say to each other over a socket.
 *
 * The helper first sends the names of the file's parts, and then answers one request at a time.
 * A reply is its length and a series of blocks, each a uint64_t length, the bytes, a NUL and
 * padding to a multiple of eight.  Its first block is an `enum reply_kind`. */
#ifndef TABLE_BINARY_MESSAGES_H
#define TABLE_BINARY_MESSAGES_H

#include "table/binary/parts.h"
#include "table/binary/source.h"

struct request {
	enum { REQUEST_PART, REQUEST_BOX } kind;
	size_t index; /* of the part to open */
	struct box box; /* in the open part */
};

enum reply_kind {
	REPLY_ERROR, /* the message */
	REPLY_NAMES,
	REPLY_PART, /* the description, then the values if they are few */
	REPLY_VALUES,
	REPLY_CHUNKS, /* for each chunk that touches the box, a `struct chunk_place` and its bytes
		       */
};

/* How a part is stored.  Where it is an array of plain numbers, the program reads those from the
 * file itself, on all its threads, and the helper only says where they are. */
struct storage {
	bool is_contiguous, is_chunked; /* the first holds only for plain numbers */
	bool is_swapped;
	uint64_t offset; /* in the file, if it is contiguous */
	uint64_t chunk[MAX_RANK];
	size_t row_size;
	bool takes_any_box;
};

struct chunk_place {
	uint64_t offset, size; /* in the file; 0 and 0 if the bytes are in the reply */
	bool is_shuffled, is_deflated;
};

/* Writing.  A reply is begun in an empty buffer. */
void reply_begin(struct buffer *reply, enum reply_kind kind);
void reply_add_text(struct buffer *reply, const char *text);
void reply_add_part(struct buffer *reply, const struct part *part, const struct storage *storage,
		    struct arena *arena);
void reply_add_values(struct buffer *reply, const struct table *table);

/* Add a block for the caller to fill. */
char *reply_add_room(struct buffer *reply, size_t size);

/* Set its length, and give what is to be sent. */
struct slice reply_end(struct buffer *reply);

/* Reading, from the aligned bytes after the length.  What is taken points into them.  All give
 * false if the reply is not what it should be. */
bool reply_take(struct slice *out, struct slice *reply);
bool reply_take_into(void *out, size_t size, struct slice *reply);
bool reply_take_part(struct part *out, struct storage *storage, struct slice *reply,
		     struct arena *arena);
bool reply_take_values(struct table *table, struct slice *reply);

#endif
