/* ordered_work.h: threads that each make one piece of a text at a time, and hand them over in
 * order. */
#ifndef FILTER_ORDERED_WORK_H
#define FILTER_ORDERED_WORK_H

#include "base/error.h"
#include "base/slice.h"

/* Where filtered text goes, piece by piece and in order, though not always from one thread. */
struct sink {
	int (*put)(void *context, struct slice piece, struct error *err);
	void *context;
};

struct ordered_work {
	/* Give this thread the next task, or return false.  One thread at a time calls it. */
	bool (*take)(void *context, size_t thread);

	/* Do that task.  The piece must last until the thread takes another. */
	int (*make)(void *context, size_t thread, struct slice *piece, struct error *err);
	void *context;
};

/* If tasks fail, the error is that of the first, and all the pieces before it have been put. */
int ordered_work_run(struct ordered_work work, unsigned threads, struct sink sink,
		     struct error *err);

#endif
