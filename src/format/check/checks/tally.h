/* tally.h: judge pairs of values by a criterion other than Area, and say what came of it. */
#ifndef FORMAT_CHECK_CHECKS_TALLY_H
#define FORMAT_CHECK_CHECKS_TALLY_H

#include "base/buffer.h"
#include "compare/movement.h"
#include "format/check/checks/advice.h"
#include "number/tolerance.h"

struct value_pair {
	double result, reference;
	unsigned long line; /* in the results */
	size_t column; /* from 1, if several are compared; else 0 */
};

struct pair_watcher {
	void (*see)(void *context, const struct value_pair *pair, struct deviation deviation,
		    bool is_close); /* or NULL */
	void *context;
};

struct pair_tally {
	struct criterion criterion;
	struct tolerance tolerance;
	size_t count, failed;
	size_t failed_as_sum; /* of those that failed */
	size_t nan_count;
	struct value_pair first_failure;
	struct value_pair worst; /* among those that failed, if any did */
	double worst_error;
	double scale; /* the largest finite magnitude of the reference */
	struct failure_noise noise;
	struct {
		VEC_OF(struct movement *);
	} movements; /* by column, NULL where none failed; they are worded at the end */
	unsigned long first_line;
	struct pair_watcher watcher; /* the caller may set it */
};

struct pair_tally pair_tally_for(struct criterion criterion, struct arena *arena);
void pair_tally_add(struct pair_tally *tally, const struct value_pair *pair);

/* Append a few lines, of which the first stands alone.  `file` names the results. */
void pair_tally_describe(struct buffer *out, const struct pair_tally *tally, const char *file);

/* The same record that compare() gives.  `name` is that of the column, if there is only one. */
void pair_tally_difference(struct difference *out, const struct pair_tally *tally, const char *name,
			   struct arena *arena);

#endif
