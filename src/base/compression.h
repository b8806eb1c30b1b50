/* compression.h: the kinds of compressed file, and the libraries that read and write them.
 * To read a file, use unpack.h. */
#ifndef BASE_COMPRESSION_H
#define BASE_COMPRESSION_H

#include "base/buffer.h"

/* A decoder moves both of these on by what it has used. */
struct decoding {
	struct slice in;
	char *out;
	size_t room;
};

enum decoded { DECODED_SOME, DECODED_STREAM, DECODED_DAMAGE, DECODED_TOO_WIDE };

enum { MAX_WINDOW_BITS = 30 }; /* a stream may refer so far back; else it is too wide */

/* `start` gives the state for one stream, or for the next one if it is given a state. */
struct decoder {
	void *(*start)(void *state);
	enum decoded (*step)(void *state, struct decoding *data);
	void (*release)(void *state);
};

struct compression {
	const char *name, *suffix, *magic;

	/* Both are NULL if the library was left out of the build. */
	const struct decoder *decoder;

	/* Append one stream.  It has no name or time stamp, so equal texts give equal bytes. */
	void (*pack)(struct buffer *out, struct slice text);
};

/* A row with no name ends it. */
extern const struct compression compressions[];

/* By the first bytes, or by the last suffix; NULL if it is none of them. */
const struct compression *compression_of(struct slice stored);
const struct compression *compression_of_suffix(const char *path);

/* Whether a further stream of this kind may begin with `byte`. */
bool may_start_stream(const struct compression *compression, char byte);

/* The decoder for a file that is all in memory.  For a large gzip file that is ISA-L's, if it is
 * installed and TTKIT_PORTABLE is not set. */
const struct decoder *fastest_decoder(const struct compression *compression, size_t stored_len);

/* "a.csv" for "a.csv.gz" and for "a.csv". */
const char *without_compression_suffix(const char *path, struct arena *arena);

/* `path`; or, if that is absent, the first of "PATH.gz", "PATH.xz" and so on that is there. */
const char *path_or_compressed(const char *path, struct arena *arena);

#endif
