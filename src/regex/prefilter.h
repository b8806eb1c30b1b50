/* prefilter.h: find, in one pass over a block, the lines that any of many regexes could match.
 *
 * It never misses a line in which a regex matches, with or without the line's LF. */
#ifndef REGEX_PREFILTER_H
#define REGEX_PREFILTER_H

#include <stdint.h>

#include "regex/regex.h"

/* A regex, and the bit that stands for it in the results.  Several may share a bit. */
struct sought {
	const struct regex *regex;
	size_t bit;
};

struct prefilter;

/* It lives in `arena`, and threads may share it.  A regex that requires nothing worth seeking could
 * match any line: its bit is set in `unsought` here, and never by a scan. */
const struct prefilter *prefilter_new(const struct sought *sought, size_t count, uint64_t *unsought,
				      struct arena *arena);

/* One thread's way through one text after another. */
struct prefilter_scan;
struct prefilter_scan *prefilter_scan_new(const struct prefilter *prefilter, struct arena *arena);
void prefilter_start(struct prefilter_scan *scan, struct slice text);

/* The next such line, with its LF.  The bits of its regexes are set in `bits`, and
 * none is cleared. */
bool prefilter_next(struct prefilter_scan *scan, struct slice *line, uint64_t *bits);

static inline void bit_set(uint64_t *bits, size_t index)
{
	bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline void bit_clear(uint64_t *bits, size_t index)
{
	bits[index / 64] &= ~((uint64_t)1 << index % 64);
}

#endif
