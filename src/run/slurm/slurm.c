/* slurm.c: the submitting side: submit, collect results until the array ends, submit the rest. */
#include "run/slurm/slurm.h"

#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"
#include "base/path.h"
#include "model/history.h"
#include "process/supervise.h"
#include "run/collector.h"
#include "run/slurm/round.h"

enum { ROUNDS = 2 };

/* Seconds.  Both kinds of poll slow down by `back_off` each time that nothing has happened. */
static const double least_pause = 0.1, longest_pause = 2;
static const double least_between_looks = 2, longest_between_looks = 30;
static const double back_off = 1.3;

/* Seconds for the last files to be published and to cross the file system. */
static const double settling_time = 3;

struct engine {
	struct collector collector;
	struct slurm_options slurm;
	struct arena *arena;
	const char *results;
	size_t ended_cases;

	/* Of the current round. */
	struct round round;
	struct array_state state;
	size_t ended_tasks;
	double answered_at;
	struct strings told_wait_reasons;
};

static int take_file(struct engine *self, const char *path, struct arena *arena, struct error *err)
{
	struct slice text;

	if (file_read(&text, path, arena, err) < 0)
		return -1;
	for (struct slice line; slice_next_line(&text, &line);) {
		struct result *result;
		size_t index;

		if (record_decode(&result, &self->collector.record, line, arena, err) < 0)
			return -1;
		if (!collector_find(&self->collector, result->id, &index) ||
		    collector_has_result(&self->collector, index))
			continue;
		if (collector_add(&self->collector, index, line, err) < 0)
			return -1;
		self->ended_cases++;
	}
	return tree_remove(path, err);
}

/* Returns how many files there were, or -1. */
static int collect(struct engine *self, struct error *err)
{
	struct arena *arena = arena_new();
	const char *this_round = arena_printf(arena, "task-%u-", self->round.number);
	struct entries files = { 0 };
	int count = folder_list(&files, self->results, arena, err);

	for (size_t i = 0; count >= 0 && i < files.len; i++) {
		const struct slice name = slice_of(files.items[i].name);

		if (slice_starts_with(name, ".")) /* still being written */
			continue;
		count = take_file(self, path_join(arena, self->results, name.ptr), arena, err) < 0 ?
				-1 :
				count + 1;
		self->ended_tasks +=
			slice_starts_with(name, this_round) && slice_ends_with(name, SLURM_LAST);
	}
	arena_free(arena);
	return count;
}

static void tell_new_wait_reasons(struct engine *self)
{
	for (size_t i = 0; i < self->state.wait_reasons.len; i++) {
		const char *wait_reason = self->state.wait_reasons.items[i];

		if (strings_contain(&self->told_wait_reasons, wait_reason))
			continue;
		strings_add(self->arena, &self->told_wait_reasons, wait_reason);
		message(NOWHERE, "Slurm holds the job %s back: %s", self->round.array.id,
			wait_reason);
	}
}

static int look(struct engine *self, struct error *err)
{
	if (slurm_look(&self->state, &self->round.array, self->arena, err) < 0) {
		if (clock_seconds() - self->answered_at <= self->slurm.patience)
			return 0;
		return error_set(err, NOWHERE, "Slurm has not answered for %.0f s: %s",
				 clock_seconds() - self->answered_at, err->message);
	}
	self->answered_at = clock_seconds();
	if (self->state.too_long > 0 && self->state.too_long == self->state.unended)
		return error_set(
			err, NOWHERE,
			"the job would never start: its --time is over the partition's limit");
	tell_new_wait_reasons(self);
	return 0;
}

static bool is_all_in(const struct engine *self)
{
	return self->ended_cases == self->collector.cases->len;
}

static bool must_stop(const struct engine *self)
{
	return stop_requests() > 0 || collector_is_stopping(&self->collector);
}

/* Collect results until no more can come, or no more are wanted. */
static int follow(struct engine *self, struct error *err)
{
	double pause = least_pause;
	double between_looks = least_between_looks;
	double looked_at = clock_seconds();
	double over_at = 0;

	while (!must_stop(self) &&
	       !(is_all_in(self) && self->ended_tasks >= self->round.array.tasks) &&
	       (over_at == 0 || clock_seconds() - over_at < settling_time)) {
		usleep((useconds_t)(pause * 1e6));
		const int files = collect(self, err);

		if (files < 0)
			return -1;
		pause = files > 0 || over_at > 0 ? least_pause :
						   MIN(pause * back_off, longest_pause);
		collector_tick(&self->collector);
		if (over_at == 0 && clock_seconds() - looked_at >= between_looks) {
			if (look(self, err) < 0)
				return -1;
			looked_at = clock_seconds();
			between_looks = MIN(between_looks * back_off, longest_between_looks);
		}
		if (over_at == 0 && (self->state.unended == 0 || is_all_in(self)))
			over_at = clock_seconds();
	}
	return 0;
}

static int run_round(struct engine *self, unsigned number, struct shares shares, struct error *err)
{
	struct round *round = &self->round;

	*round = (struct round){ number, shares };
	self->state = (struct array_state){ shares.len,
					    ARENA_ARRAY(self->arena, const char *, shares.len) };
	self->ended_tasks = 0;
	self->told_wait_reasons.len = 0;
	if (round_write(round, self->collector.record.directory, &self->slurm.ttrun_arguments,
			self->arena, err) < 0)
		return -1;
	int status = slurm_submit(&round->array, &self->slurm, self->arena, err);

	self->answered_at = clock_seconds();
	if (status == 0)
		status = follow(self, err);
	else if (stop_requests() > 0)
		status = 0;
	/* Even a submission that failed may have reached the queue. */
	if (self->ended_tasks < round->array.tasks)
		slurm_cancel(&round->array, self->arena);
	return status < 0 || collect(self, err) < 0 ? -1 : 0;
}

static int break_unfinished(struct engine *self, struct error *err)
{
	for (size_t task = 0; task < self->round.shares.len; task++) {
		const struct cases *share = &self->round.shares.items[task];
		const char *reason = round_task_failure(&self->round, task,
							self->state.endings[task], self->arena);

		for (size_t i = 0, index; i < share->len; i++)
			if (collector_find(&self->collector, share->items[i]->id, &index) &&
			    collector_add_verdict(&self->collector, index, VERDICT_BROKEN, reason,
						  err) < 0)
				return -1;
	}
	return 0;
}

static struct cases cases_left(const struct engine *self)
{
	struct cases left = { 0 };

	for (size_t i = 0; i < self->collector.cases->len; i++)
		if (!collector_has_result(&self->collector, i))
			VEC_PUSH(self->arena, &left, self->collector.cases->items[i]);
	return left;
}

static int run_rounds(struct engine *self, struct error *err)
{
	struct results earlier;
	size_t tasks;

	if (is_all_in(self))
		return 0;
	if (slurm_task_limit(&tasks, &self->slurm, self->arena, err) < 0 ||
	    history_latest(&earlier, self->collector.record.root, self->arena, err) < 0)
		return -1;
	for (unsigned number = 1; number <= ROUNDS && !is_all_in(self) && !must_stop(self);
	     number++) {
		const struct cases left = cases_left(self);

		if (number > 1)
			message(NOWHERE, "submitting once more the %zu tests that have no result",
				left.len);
		if (run_round(self, number, cases_balance(&left, tasks, &earlier, self->arena),
			      err) < 0)
			return -1;
	}
	if (stop_requests() > 0 || is_all_in(self))
		return 0;
	return must_stop(self) ? collector_add_remaining(&self->collector, "not run", err) :
				 break_unfinished(self, err);
}

int slurm_run(struct run_totals *out, const struct cases *cases, const struct run_options *options,
	      const struct slurm_options *slurm, struct error *err)
{
	struct engine self = { .slurm = *slurm };

	if (slurm_check_options(slurm, err) < 0 ||
	    collector_open(&self.collector, cases, options, err) < 0)
		return -1;
	self.arena = arena_new();
	self.results = path_join(self.arena, options->context.directory, SLURM_RESULTS);
	for (size_t i = 0; i < cases->len; i++)
		if (cases->items[i]->needs)
			self.slurm.cpus = MAX(self.slurm.cpus, cases->items[i]->needs->cores);
	catch_stop_signals();
	const int status = run_rounds(&self, err);

	*out = collector_close(&self.collector);
	out->was_interrupted = stop_requests() > 0;
	arena_free(self.arena);
	return status;
}
