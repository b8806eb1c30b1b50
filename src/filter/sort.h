/* sort.h: sorting many lines as unsigned bytes. */
#ifndef FILTER_SORT_H
#define FILTER_SORT_H

#include <stdint.h>

#include "base/slice.h"

struct sorted_line {
	uint64_t key; /* eight of its bytes, so that most steps need not fetch the text */
	struct slice text;
};

/* `line` must end in an LF, and hold no other. */
struct sorted_line sorted_line_of(struct slice line);

void sort_lines(struct sorted_line *lines, size_t count, unsigned threads);

#endif
