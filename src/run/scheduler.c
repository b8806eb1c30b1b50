/* scheduler.c: the one loop that hands cases to workers and takes their results. */
#include <poll.h>

#include "base/machine.h"
#include "process/supervise.h"
#include "run/queue.h"
#include "run/worker.h"

enum { TICK_MILLISECONDS = 100, MAX_SWEEPS = 100 };

/* Seconds after which an interrupted worker is taken to be in a long comparison, and is killed. */
static const double stop_seconds = 3;

struct slot {
	struct worker worker;
	size_t index; /* of the case that it runs */
	unsigned cores; /* that the case has; 0 while the slot is idle */
};

struct scheduler {
	struct collector collector;
	struct queue queue;
	struct arena *arena;
	struct slot *slots;
	struct pollfd *polls;
	size_t slot_count;
	unsigned jobs, busy_cores;
	double stopped_at, ticked_at;
};

static unsigned cores_for(const struct scheduler *self, size_t index)
{
	const struct needs *needs = self->collector.cases->items[index]->needs;

	if (needs && (needs->alone || needs->cores > self->jobs))
		return self->jobs;
	return needs && needs->cores ? needs->cores : 1;
}

/* A case that needs many cores holds up those after it, or it might never get them. */
static int start_cases(struct scheduler *self, struct error *err)
{
	struct slot *slot = self->slots;
	size_t index;

	while (stop_requests() == 0 && !collector_is_stopping(&self->collector) &&
	       queue_peek(&self->queue, &index) &&
	       self->busy_cores + cores_for(self, index) <= self->jobs) {
		while (slot->cores > 0)
			slot++;
		/* Short of processes or descriptors, we go on with the workers that we have. */
		if (!slot->worker.pid && worker_start(&slot->worker, &self->collector, err) < 0)
			return self->busy_cores > 0 ? 0 : -1;
		queue_pop(&self->queue);
		slot->index = index;
		slot->cores = cores_for(self, index);
		self->busy_cores += slot->cores;
		collector_note_start(&self->collector, index);
		worker_send(&slot->worker, &self->collector, index);
	}
	return 0;
}

/* What a dead worker's test started is ours now. */
static void end_orphans(const struct scheduler *self)
{
	pid_t *workers = ARENA_ARRAY(self->arena, pid_t, self->slot_count);
	size_t before = 0;

	for (size_t i = 0; i < self->slot_count; i++)
		workers[i] = self->slots[i].worker.pid;
	for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
		const size_t found = signal_descendants(SIGKILL, workers, self->slot_count);

		if (found == before)
			break;
		before = found;
	}
}

static int record_dead_worker(struct scheduler *self, struct slot *slot, struct error *err)
{
	const struct outcome outcome = worker_stop(&slot->worker);
	const char *reason = stop_requests() > 0 ?
				     "interrupted" :
				     arena_printf(self->arena, "the worker that ran this test %s",
						  outcome_text(self->arena, &outcome));

	end_orphans(self);
	return collector_add_verdict(&self->collector, slot->index, VERDICT_BROKEN, reason, err);
}

static int take_answer(struct scheduler *self, struct slot *slot, struct error *err)
{
	const int received = worker_receive(&slot->worker);
	const size_t index = slot->index;
	struct result_header header;

	if (received == 0)
		return 0;
	self->busy_cores -= slot->cores;
	slot->cores = 0;
	const bool is_awaited = queue_release(&self->queue, index);

	if (received < 0)
		return record_dead_worker(self, slot, err);
	const struct slice line = buffer_slice(&slot->worker.answer);
	const enum verdict verdict = record_peek(&header, line) ? header.verdict : VERDICT_FAIL;
	/* A pass that no case waits for can be recorded while the next one runs. */
	const int started = verdict == VERDICT_PASS && !is_awaited ? start_cases(self, err) : 0;

	if (collector_add(&self->collector, index, line, err) < 0 || started < 0)
		return -1;
	/* Its test may have signalled it, and it would then take each later case as interrupted. */
	if (verdict == VERDICT_BROKEN)
		worker_stop(&slot->worker);
	return 0;
}

static void signal_workers(const struct scheduler *self, int number)
{
	for (size_t i = 0; i < self->slot_count; i++)
		if (self->slots[i].cores > 0)
			kill(self->slots[i].worker.pid, number);
}

static void pass_on_interrupt(struct scheduler *self)
{
	if (self->stopped_at == 0) {
		self->stopped_at = clock_seconds();
		signal_workers(self, SIGTERM);
	} else if (stop_requests() > 1 || clock_seconds() - self->stopped_at > stop_seconds) {
		signal_workers(self, SIGKILL);
	}
}

static int wait_for_answers(struct scheduler *self, struct error *err)
{
	for (size_t i = 0; i < self->slot_count; i++)
		self->polls[i] =
			(struct pollfd){ self->slots[i].cores ? self->slots[i].worker.socket : -1,
					 POLLIN };
	if (poll(self->polls, self->slot_count, TICK_MILLISECONDS) < 0 && errno != EINTR)
		return error_errno(err, NOWHERE, "cannot wait for the workers");
	if (stop_requests() > 0)
		pass_on_interrupt(self);
	for (size_t i = 0; i < self->slot_count; i++)
		if (self->polls[i].revents && take_answer(self, &self->slots[i], err) < 0)
			return -1;
	if (clock_seconds() - self->ticked_at >= TICK_MILLISECONDS / 1e3) {
		self->ticked_at = clock_seconds();
		collector_tick(&self->collector);
	}
	return 0;
}

static int schedule(struct scheduler *self, struct error *err)
{
	for (;;) {
		if (start_cases(self, err) < 0)
			return -1;
		if (self->busy_cores == 0)
			break;
		if (wait_for_answers(self, err) < 0)
			return -1;
	}
	if (stop_requests() > 0)
		return 0;
	return collector_add_remaining(
		&self->collector, "the tests that it is to run after wait for each other", err);
}

int run_cases(struct run_totals *out, const struct cases *cases, const struct run_options *options,
	      struct error *err)
{
	struct scheduler self = { .jobs = options->jobs,
				  .slot_count = MIN(options->jobs, cases->len) };

	if (collector_open(&self.collector, cases, options, err) < 0)
		return -1;
	self.arena = arena_new();
	self.slots = ARENA_ARRAY(self.arena, struct slot, self.slot_count);
	self.polls = ARENA_ARRAY(self.arena, struct pollfd, self.slot_count);
	queue_init(&self.queue, &self.collector, self.arena);
	allow_waiting();
	catch_stop_signals();
	adopt_orphans();
	const int status = schedule(&self, err);

	signal_workers(&self, SIGTERM);
	for (size_t i = 0; i < self.slot_count; i++)
		if (self.slots[i].worker.pid)
			worker_stop(&self.slots[i].worker);
	*out = collector_close(&self.collector);
	out->was_interrupted = stop_requests() > 0;
	arena_free(self.arena);
	return status;
}
