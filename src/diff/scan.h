/* scan.h: fast passes over bytes that are expected to be long. */
#ifndef DIFF_SCAN_H
#define DIFF_SCAN_H

#include "base/slice.h"

/* How many bytes two texts share at their start, and at their end. */
size_t common_prefix(struct slice a, struct slice b);
size_t common_suffix(struct slice a, struct slice b);

size_t count_newlines(struct slice text);

/* Lines, of which the last may lack its LF. */
size_t count_lines(struct slice text);

#endif
