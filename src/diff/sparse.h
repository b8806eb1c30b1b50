/* sparse.h: the diff of large texts that are mostly equal.  Private to this folder. */
#ifndef DIFF_SPARSE_H
#define DIFF_SPARSE_H

#include "diff/region.h"

/* Append the hunks to `out`, which is on the heap, hashing only the lines near a change.  Returns
 * false, with `out` to be discarded, if the texts are too unlike for that, or if the result shows
 * signs of being more than 1% and a few lines longer than it need be. */
bool sparse_diff(struct hunks *out, struct region a, struct region b);

#endif
