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

static long version_1_cores(struct arena *arena, const char *folder)
{
	return quota_cores(arena_printf(arena, "%s %s",
					kernel_setting(arena, folder, "cpu.cfs_quota_us"),
					kernel_setting(arena, folder, "cpu.cfs_period_us")));
}

static long version_2_cores(struct arena *arena, const char *folder)
{
	return quota_cores(kernel_setting(arena, folder, "cpu.max"));
}

/* The least that `group` or one above it allows.  A container may see only some of them. */
static long least_cores(struct arena *arena, const char *mount, const char *group,
			long (*cores_of)(struct arena *arena, const char *folder))
{
	for (long cores = LONG_MAX;; group = path_folder(arena, group)) {
		const long allowed = cores_of(arena, arena_printf(arena, "%s%s", mount, group));

		cores = MIN(cores, allowed);
		if (strcmp(group, ".") == 0 || strcmp(group, "/") == 0)
			return cores;
	}
}

long cgroup_cores(const char *memberships, const char *mounts, struct arena *arena)
{
	struct slice line, number, controllers, group;
	long cores = LONG_MAX;

	for (struct slice rest = slice_of(memberships); slice_next_line(&rest, &line);) {
		if (!slice_cut(slice_chomp(line), ':', &number, &line) ||
		    !slice_cut(line, ':', &controllers, &group))
			continue;
		const char *path = arena_string(arena, group);
		long allowed = LONG_MAX;

		if (controllers.len == 0)
			allowed = least_cores(arena, mounts, path, version_2_cores);
		else if (strstr(arena_printf(arena, ",%.*s,", SLICE_ARG(controllers)), ",cpu,"))
			allowed = least_cores(arena, path_join(arena, mounts, "cpu"), path,
					      version_1_cores);
		cores = MIN(cores, allowed);
	}
	return cores;
}

unsigned usable_cores(void)
{
	struct arena *arena = arena_new();
	const long quota = cgroup_cores(kernel_setting(arena, "/proc/self", "cgroup"),
					"/sys/fs/cgroup", arena);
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
