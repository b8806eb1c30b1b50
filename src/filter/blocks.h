/* blocks.h: a text as a series of blocks of whole lines, each small enough to stay in the cache.
 *
 * LF, CRLF and a lone CR all end a line.  A line longer than a block is a block of its own. */
#ifndef FILTER_BLOCKS_H
#define FILTER_BLOCKS_H

#include "base/unpack.h"

struct block {
	struct slice text; /* empty only if it is the last */
	bool is_last;
};

/* Take the first block of `rest`. */
struct block block_take(struct slice *rest, size_t block_size);

/* The same for bytes that come in pieces, as soon as they do.  It lives in an arena. */
struct block_stream;

/* One for what a pipe gives, which is unpacked if it is compressed. */
struct block_stream *block_stream_of_pipe(int fd, const char *name, struct arena *arena);

/* One for what a compressed file holds. */
struct block_stream *block_stream_of_compressed(struct slice stored, const char *name,
						struct arena *arena);

/* The block is valid until the next call. */
int block_read(struct block *out, struct block_stream *stream, size_t block_size,
	       struct error *err);

/* One pass over a text.  If it is compressed, the blocks are of what it holds, less a byte-order
 * mark, and an error lacks the file's name. */
struct text_blocks {
	struct slice rest;
	struct block_stream *stream; /* NULL for a plain text */
	bool has_started;
};

struct text_blocks text_blocks_of(struct slice text);
int text_blocks_next(struct block *out, struct text_blocks *blocks, size_t block_size,
		     struct error *err);
void text_blocks_release(struct text_blocks *blocks);

#endif
