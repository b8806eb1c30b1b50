/* failures.h: the failures of a run, grouped by change as the results come in. */
#ifndef REPORT_FAILURES_H
#define REPORT_FAILURES_H

#include "base/map.h"
#include "model/result.h"

/* A family of changes; or the failures with one message that change no standard. */
struct failure_group {
	uint64_t family;
	uint64_t id; /* that ttapprove shows for it, or 0 */
	bool has_forms; /* its changes are not all the same */
	const char *name; /* of the output, or NULL */
	const char *gist; /* of its worst change */
	double gravity;
	bool is_noise;
	size_t places, test_count;
	struct strings tests; /* the first few */
	size_t latest_test; /* that has it, counted from 1 */
	size_t order;
};

/* Start with all but `arena` zero.  It copies what it keeps. */
struct failure_groups {
	struct arena *arena;
	VEC_OF(struct failure_group *);
	struct map by_family;
	size_t test_count;
};

/* The first test that had such a change, or NULL. */
const char *failures_first_with(const struct failure_groups *groups,
				const struct finding_change *change);

/* Results that did not fail are passed over. */
void failures_add(struct failure_groups *groups, const struct result *result);

/* Put the real changes before noise, and the widespread ones first. */
void failures_sort(const struct failure_groups *groups);

/* "stdout: energy at line 3: 1.5 -> 1.6, the worst of 30 alike", and "a, b, c and 27 more". */
const char *failure_group_text(const struct failure_group *group, struct arena *arena);
const char *failure_group_tests(const struct failure_group *group, struct arena *arena);

#endif
