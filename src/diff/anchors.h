/* anchors.h: points that a good alignment of two long runs passes through, however far apart the
 * runs have drifted.  Private to this folder. */
#ifndef DIFF_ANCHORS_H
#define DIFF_ANCHORS_H

#include "diff/myers.h"

/* The places of two equal tokens. */
struct anchor {
	uint32_t a, b;
};

/* Rising in both runs.  The caller frees `items`. */
struct anchors {
	VEC_OF(struct anchor);
	bool is_convincing; /* they outweigh all that could not be used as an anchor */
};

struct anchors anchors_find(struct run a, struct run b);

#endif
