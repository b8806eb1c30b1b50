/* machine.h: the clock, and what the processors offer. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

/* Seconds since some fixed moment; they never go back. */
double clock_seconds(void);

/* The cores that this process may really use, by its affinity and its cgroup's quota. */
unsigned usable_cores(void);

/* How many threads a pass over that many rows is worth. */
size_t workers_for_rows(size_t count);

/* Whether AVX2 and BMI2 code may run.  Setting TTKIT_PORTABLE in the environment says no. */
bool has_avx2(void);

/* Call `work(context, i)` for each i below `count`, each on a thread of its own where one can be
 * had, and wait for them all. */
void run_in_parallel(void (*work)(void *context, size_t index), void *context, size_t count);

#endif
