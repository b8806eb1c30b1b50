/* machine.h: the clock, and what the processors offer. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

struct arena;

/* Seconds since some fixed moment; they never go back. */
double clock_seconds(void);

/* The cores that this process may really use, by its affinity and its cgroup's quota. */
unsigned usable_cores(void);

/* The cores that the quotas of both cgroup versions allow, or LONG_MAX.  `memberships` is the text
 * of /proc/PID/cgroup, and `mounts` the folder in which the hierarchies are mounted. */
long cgroup_cores(const char *memberships, const char *mounts, struct arena *arena);

/* How many threads a pass over that many rows is worth. */
size_t workers_for_rows(size_t count);

/* Whether AVX2 and BMI2 code may run.  Setting TTKIT_PORTABLE in the environment says no. */
bool has_avx2(void);

/* Call `work(context, i)` for each i below `count`, each on a thread of its own where one can be
 * had, and wait for them all. */
void run_in_parallel(void (*work)(void *context, size_t index), void *context, size_t count);

#endif
