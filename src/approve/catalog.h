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
	size_t places; /* how often it appears in them */

	/* From its summary.  A change that is noise in one file and not in another counts as none.
	 */
	uint64_t family;
	const char *gist;
	double gravity;
	bool is_noise;
};

/* See family.h.  Most often it has just one change. */
struct change_family {
	uint64_t id;
	VEC_OF(struct listed_change *);
	const struct listed_change *worst; /* by its gravity */
	size_t test_count, places;
};

/* One change as a family of its own, which borrows the pointer. */
struct change_family family_of_one(struct listed_change **listed);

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
