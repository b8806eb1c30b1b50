/* blocks.h: a text as a series of blocks of whole lines, each small enough to stay in the cache.
 *
 * LF, CRLF and a lone CR all end a line.  A line longer than a block is a block of its own. */
#ifndef FILTER_BLOCKS_H
#define FILTER_BLOCKS_H

#include "base/buffer.h"
#include "base/error.h"

struct block {
	struct slice text; /* empty only if it is the last */
	bool is_last;
};

/* Take the first block of `rest`. */
struct block block_take(struct slice *rest, size_t block_size);

/* The same for what a pipe gives, as soon as it does.  Start with only `fd` and `name` set. */
struct block_stream {
	int fd;
	const char *name;
	struct buffer buffer; /* the owner releases it */
	size_t taken;
};

/* The block is valid until the next call. */
int block_read(struct block *out, struct block_stream *stream, size_t block_size,
	       struct error *err);

#endif
