#include "filter/ordered_work.h"

#include <pthread.h>

#include "base/machine.h"

struct queue {
	struct ordered_work work;
	struct sink sink;
	pthread_mutex_t lock;
	pthread_cond_t turn_ended;
	size_t tasks_taken, turn;
	bool has_failed;
	struct error *err;
};

/* The lock is held but while a piece is made or put. */
static void run_thread(void *context, size_t thread)
{
	struct queue *queue = context;
	struct error err;

	pthread_mutex_lock(&queue->lock);
	while (!queue->has_failed && queue->work.take(queue->work.context, thread)) {
		const size_t task = queue->tasks_taken++;
		struct slice piece;

		pthread_mutex_unlock(&queue->lock);
		int status = queue->work.make(queue->work.context, thread, &piece, &err);

		pthread_mutex_lock(&queue->lock);
		while (queue->turn != task && !queue->has_failed)
			pthread_cond_wait(&queue->turn_ended, &queue->lock);
		if (queue->has_failed)
			break;
		pthread_mutex_unlock(&queue->lock);
		if (status == 0 && piece.len > 0)
			status = queue->sink.put(queue->sink.context, piece, &err);
		pthread_mutex_lock(&queue->lock);
		if (status < 0) {
			queue->has_failed = true;
			*queue->err = err;
		}
		queue->turn++;
		pthread_cond_broadcast(&queue->turn_ended);
	}
	pthread_mutex_unlock(&queue->lock);
}

int ordered_work_run(struct ordered_work work, unsigned threads, struct sink sink,
		     struct error *err)
{
	struct queue queue = { work, sink, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
			       .err = err };

	run_in_parallel(run_thread, &queue, threads);
	return queue.has_failed ? -1 : 0;
}
