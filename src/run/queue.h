/* queue.h: which case may start next.
 *
 * Of those whose predecessors have all ended, it is the one that took longest the last time, so
 * that no core idles at the end of the run.  With one job, it is the earliest. */
#ifndef RUN_QUEUE_H
#define RUN_QUEUE_H

#include "run/collector.h"

struct indexes {
	VEC_OF(size_t);
};

struct queue {
	struct queue_entry *entries; /* one for each case */
	struct indexes ready; /* a heap */
};

void queue_init(struct queue *out, const struct collector *collector, struct arena *arena);

/* False if no case is ready.  If none is running either, the rest wait for each other. */
bool queue_peek(const struct queue *queue, size_t *index);
void queue_pop(struct queue *queue);

/* A case has ended: those that waited only for it become ready.  True if any waited for it. */
bool queue_release(struct queue *queue, size_t index);

#endif
