#include "base/machine.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/path.h"

double clock_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static const char *kernel_setting(struct arena *arena, const char *folder, const char *name)
{
	struct slice text;
	struct error ignored;

	return file_read(&text, path_join(arena, folder, name), arena, &ignored) < 0 ? "" :
										       text.ptr;
}

/* The cores that "QUOTA PERIOD" amounts to.  "max" and -1 mean no limit. */
static long quota_cores(const char *text)
{
	char *rest;
	const long quota = strtol(text, &rest, 10);
	const long period = strtol(rest, NULL, 10);

	return quota > 0 && period > 0 ? (quota + period - 1) / period : LONG_MAX;
}

static long cgroup_cores(struct arena *arena)
{
	static const char version_1[] = "/sys/fs/cgroup/cpu";
	const char *own = strstr(kernel_setting(arena, "/proc/self", "cgroup"), "0::/");
	const char *group =
		own ? arena_string(arena, (struct slice){ own + 4, strcspn(own + 4, "\n") }) : ".";
	long cores = quota_cores(
		arena_printf(arena, "%s %s", kernel_setting(arena, version_1, "cpu.cfs_quota_us"),
			     kernel_setting(arena, version_1, "cpu.cfs_period_us")));

	for (;; group = path_folder(arena, group)) {
		const char *folder = path_join(arena, "/sys/fs/cgroup", group);
		const long allowed = quota_cores(kernel_setting(arena, folder, "cpu.max"));

		cores = MIN(cores, allowed);
		if (strcmp(group, ".") == 0 || strcmp(group, "/") == 0)
			return cores;
	}
}

unsigned usable_cores(void)
{
	struct arena *arena = arena_new();
	const long quota = cgroup_cores(arena);
	cpu_set_t allowed;
	const long cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ?
				   CPU_COUNT(&allowed) :
				   sysconf(_SC_NPROCESSORS_ONLN);

	arena_free(arena);
	return cores < 1 ? 1 : (unsigned)MIN(cores, quota);
}

size_t workers_for_rows(size_t count)
{
	enum { MIN_SHARE = 8192, MAX_WORKERS = 8 };
	const size_t most = MIN(count / MIN_SHARE, (size_t)MAX_WORKERS);

	return most > 1 ? MIN(most, usable_cores()) : 1;
}

bool has_avx2(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
	       !getenv("TTKIT_PORTABLE");
#else
	return false;
#endif
}

struct task {
	void (*work)(void *context, size_t index);
	void *context;
	size_t index;
	pthread_t thread;
	bool has_thread;
};

static void *run_task(void *object)
{
	const struct task *task = object;

	task->work(task->context, task->index);
	return NULL;
}

void run_in_parallel(void (*work)(void *context, size_t index), void *context, size_t count)
{
	struct task *tasks = xcalloc(count, sizeof(*tasks));

	for (size_t i = 0; i < count; i++) {
		struct task *task = &tasks[i];

		*task = (struct task){ .work = work, .context = context, .index = i };
		task->has_thread =
			i > 0 && pthread_create(&task->thread, NULL, run_task, task) == 0;
	}
	for (size_t i = 0; i < count; i++) {
		if (tasks[i].has_thread)
			pthread_join(tasks[i].thread, NULL);
		else
			run_task(&tasks[i]);
	}
	free(tasks);
}
