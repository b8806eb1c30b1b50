/* tokens.h: the diff of two runs of interned items.  Private to this folder. */
#ifndef DIFF_TOKENS_H
#define DIFF_TOKENS_H

#include "diff/myers.h"

/* The longest run that can be aligned, so that places and tokens fit in 32 bits. */
enum { MAX_TOKENS = INT32_MAX };

/* Flag what changes.  Tokens are below `distinct`, and are used up as scratch space. */
void tokens_diff(struct run a, struct run b, size_t distinct, size_t bound);

#endif
