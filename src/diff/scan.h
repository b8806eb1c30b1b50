/* scan.h: fast passes over bytes that are expected to be long. */
#ifndef DIFF_SCAN_H
#define DIFF_SCAN_H

#include "base/slice.h"

/* How many bytes two texts share at their start, and at their end. */
size_t common_prefix(struct slice a, struct slice b);
size_t common_suffix(struct slice a, struct slice b);

/* The same in whole lines, for texts that start at the start of a line.  The first also counts
 * them. */
size_t common_first_lines(struct slice a, struct slice b, size_t *lines);
size_t common_last_lines(struct slice a, struct slice b);

size_t count_newlines(struct slice text);

/* Lines, of which the last may lack its LF. */
size_t count_lines(struct slice text);

/* The first or last `count` lines of `text`, or all that it has. */
struct slice first_lines(struct slice text, size_t count);
struct slice last_lines(struct slice text, size_t count);

#endif
