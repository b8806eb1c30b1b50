/* searcher.h: find the places in a text where one of many needles may be.
 *
 * A searcher looks at a few bytes of each needle, its window, and sorts the needles into eight
 * buckets. It reports every place where a window starts, and some where none does. */
#ifndef REGEX_SEARCHER_H
#define REGEX_SEARCHER_H

#include "regex/needle.h"

/* A searcher takes text in multiples of SEARCHER_STEP, and reads up to SEARCHER_REACH bytes
 * further. */
enum { BUCKET_COUNT = 8, SEARCHER_STEP = 32, SEARCHER_REACH = 16, MAX_WINDOW = 8 };

struct window {
	const struct byte_set *sets; /* from its start to the end of the needle */
	size_t len;
	unsigned bucket;
};

struct searcher_hit {
	uint16_t offset;
	uint8_t buckets; /* a bit for each */
};

struct searcher_kind {
	size_t width; /* of a window */

	/* Choose each window's bucket, and make the tables. */
	const void *(*build)(struct window *windows, size_t count, struct arena *arena);

	/* Write the candidates in order, and return their number, which is at most `len`. */
	size_t (*search)(const void *tables, const unsigned char *text, size_t len,
			 struct searcher_hit *out);
};

/* The faster one while needles are few or rare.  It needs AVX2, and is NULL without. */
const struct searcher_kind *nibble_searcher(void);

/* The portable one, which copes with thousands of needles. */
const struct searcher_kind *pair_searcher(void);

#endif
