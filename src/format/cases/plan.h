/* plan.h: one listed case on one target: whether it can run there, and its script and command. */
#ifndef FORMAT_CASES_PLAN_H
#define FORMAT_CASES_PLAN_H

#include "format/cases/listing.h"
#include "format/cases/target.h"

/* The `source` of such a case. */
struct pairing {
	const struct listed *listed;
	const struct target *target;
	const char *skip_reason; /* or NULL */
};

/* Why the target cannot take the case, or NULL. */
const char *pairing_skip_reason(const struct pairing *pairing, struct arena *arena);

int pairing_plan(struct trial *trial, struct error *err);

#endif
