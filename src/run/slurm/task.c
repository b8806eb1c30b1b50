/* task.c: one task of the job array: run a list of cases here, and publish their results. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "base/write.h"
#include "process/supervise.h"
#include "run/slurm/slurm.h"

/* Slurm ends a task by signalling all of its processes, so a program may end of it a moment before
 * we hear.  A result is therefore held back for some seconds, and dropped if we are ended.  Few
 * programs take the signal and still pass, so passes wait less. */
static const double pass_delay = 0.1, failure_delay = 1;

/* Seconds between files, which spares the shared file system. */
static const double publishing_interval = 0.25;

struct held_results {
	double seconds;
	struct buffer older, newer; /* from before and after `rotated_at` */
	double rotated_at;
};

struct publisher {
	struct reporter reporter;
	struct record run; /* the whole run's, to which stored paths are relative */
	const char *prefix; /* of our files' paths */
	unsigned files;
	struct buffer ready;
	struct held_results passes, failures;
	double published_at;
	struct error err;
	bool has_failed;
};

int slurm_task_ids(struct strings *out, const char *list, struct arena *arena, struct error *err)
{
	struct slice text;

	*out = (struct strings){ 0 };
	if (file_read(&text, list, arena, err) < 0)
		return -1;
	for (struct slice id; slice_cut(text, '\0', &id, &text);)
		strings_add(arena, out, id.ptr);
	return out->len ? 0 : error_set(err, IN_FILE(list), "lists no test");
}

static void publish(struct publisher *self, const char *suffix)
{
	struct buffer path = { 0 };

	buffer_printf(&path, "%s.%u%s", self->prefix, self->files++, suffix);
	self->has_failed =
		file_replace(buffer_string(&path), buffer_slice(&self->ready), &self->err) < 0;
	if (!self->has_failed)
		self->ready.len = 0;
	self->published_at = clock_seconds();
	buffer_release(&path);
}

static void rotate(struct held_results *held, struct buffer *ready)
{
	if (stop_requests() == 0)
		buffer_add(ready, buffer_slice(&held->older));
	buffer_release(&held->older);
	*held = (struct held_results){ held->seconds, held->newer, .rotated_at = clock_seconds() };
}

static void rotate_if_due(struct held_results *held, struct buffer *ready)
{
	if (clock_seconds() - held->rotated_at >= held->seconds)
		rotate(held, ready);
}

static void wait_out(struct held_results *held, struct buffer *ready)
{
	if (held->older.len + held->newer.len > 0 && stop_requests() == 0)
		usleep((useconds_t)(held->seconds * 1e6));
	rotate(held, ready);
	rotate(held, ready);
}

static void on_tick(struct reporter *reporter)
{
	struct publisher *self = (struct publisher *)reporter;

	rotate_if_due(&self->passes, &self->ready);
	rotate_if_due(&self->failures, &self->ready);
	if (self->ready.len > 0 && clock_seconds() - self->published_at >= publishing_interval)
		publish(self, "");
}

static void on_result(struct reporter *reporter, const struct test_case *test,
		      const struct result *result)
{
	struct publisher *self = (struct publisher *)reporter;
	struct held_results *held =
		result->verdict <= VERDICT_SKIP ? &self->passes : &self->failures;

	(void)test;
	record_encode(&held->newer, &self->run, result);
}

static void publish_the_rest(struct publisher *self)
{
	wait_out(&self->passes, &self->ready);
	wait_out(&self->failures, &self->ready);
	publish(self, stop_requests() == 0 ? SLURM_LAST : "");
	buffer_release(&self->ready);
}

static unsigned cores_given(void)
{
	const char *text = getenv("SLURM_CPUS_PER_TASK");
	const long cores = text ? strtol(text, NULL, 10) : 1;

	return cores > 1 ? (unsigned)cores : 1;
}

static int run_list(const char *list, const struct cases *cases, struct run_options options,
		    struct arena *arena, struct error *err)
{
	const char *directory = path_folder(arena, path_folder(arena, list));
	struct publisher self = { { .on_result = on_result, .on_tick = on_tick },
				  { .directory = directory, .root = options.context.root } };
	/* A task that is requeued, or only thought dead, must not touch another's sandboxes. */
	char *own = arena_printf(arena, "%s/%s.XXXXXX", directory, path_base(list));
	struct run_totals totals;

	/* The mode that mkdtemp() gives would keep colleagues from looking at a failure. */
	if (!mkdtemp(own) || rmdir(own) < 0 || mkdir(own, 0777) < 0)
		return error_errno(err, IN_FILE(directory), "cannot create a folder");
	self.prefix = arena_printf(arena, "%s/" SLURM_RESULTS "/%s", directory, path_base(own));
	self.passes.seconds = pass_delay;
	self.failures.seconds = failure_delay;
	options.context.directory = own;
	options.jobs = cores_given();
	options.after_failure = CARRY_ON;
	options.reporters = (struct reporters){ 0 };
	VEC_PUSH(arena, &options.reporters, &self.reporter);
	const int status = run_cases(&totals, cases, &options, err);

	publish_the_rest(&self);
	return self.has_failed ? error_set(err, NOWHERE, "%s", self.err.message) : status;
}

int slurm_task_run(const char *list, const struct cases *cases, const struct run_options *options,
		   struct error *err)
{
	struct arena *arena = arena_new();
	const int status = run_list(path_absolute(arena, list), cases, *options, arena, err);

	arena_free(arena);
	return status;
}
