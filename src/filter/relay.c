#include "filter/relay.h"

#include <pthread.h>

#include "base/machine.h"

struct relay {
	struct relay_work work;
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
	struct relay *relay = context;
	struct error err;

	pthread_mutex_lock(&relay->lock);
	while (!relay->has_failed && relay->work.take(relay->work.context, thread)) {
		const size_t task = relay->tasks_taken++;
		struct slice piece;

		pthread_mutex_unlock(&relay->lock);
		int status = relay->work.make(relay->work.context, thread, &piece, &err);

		pthread_mutex_lock(&relay->lock);
		while (relay->turn != task && !relay->has_failed)
			pthread_cond_wait(&relay->turn_ended, &relay->lock);
		if (relay->has_failed)
			break;
		pthread_mutex_unlock(&relay->lock);
		if (status == 0 && piece.len > 0)
			status = relay->sink.put(relay->sink.context, piece, &err);
		pthread_mutex_lock(&relay->lock);
		if (status < 0) {
			relay->has_failed = true;
			*relay->err = err;
		}
		relay->turn++;
		pthread_cond_broadcast(&relay->turn_ended);
	}
	pthread_mutex_unlock(&relay->lock);
}

int relay_run(struct relay_work work, unsigned threads, struct sink sink, struct error *err)
{
	struct relay relay = { work, sink, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
			       .err = err };

	run_in_parallel(run_thread, &relay, threads);
	return relay.has_failed ? -1 : 0;
}
