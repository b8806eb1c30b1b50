/* catalog.h: the changes in a run's results, each listed once with the outputs that have it.
 *
 * Everything is in order of first appearance, and lives in the arena.  The text of a change is not
 * kept: pending_review() of its first output gives it again. */
#ifndef APPROVE_CATALOG_H
#define APPROVE_CATALOG_H

#include "approve/pending.h"

struct listed_change {
	struct change change;
	size_t index; /* among the changes of its first output */
	struct test_outputs outputs;
};

/* Changes that differ only in their numbers; most often just one. */
struct change_family {
	uint64_t id;
	VEC_OF(struct listed_change *);
	const struct listed_change *worst; /* the one with the worst number */
	size_t test_count;
	const struct result *last_result;
};

/* An output that cannot be approved. */
struct refused_output {
	struct test_output subject;
	const char *message;
};

struct catalog {
	struct {
		VEC_OF(struct change_family *);
	} families;
	size_t change_count, test_count;
	struct test_outputs outputs; /* all that have changes */
	struct {
		VEC_OF(struct refused_output);
	} refused;
};

/* Results that are never approved are left out. */
struct catalog catalog_of(const struct results *results, enum review_basis basis,
			  struct arena *arena);

#endif
