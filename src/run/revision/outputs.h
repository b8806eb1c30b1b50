/* outputs.h: compare all that the same cases wrote in two trees. */
#ifndef RUN_REVISION_OUTPUTS_H
#define RUN_REVISION_OUTPUTS_H

#include "compare/compare.h"
#include "model/result.h"
#include "run/revision/written.h"

/* How the outputs are compared, from [differential] of ttkit.ini. */
struct differential {
	const struct tree_pair *trees;
	struct timespec start; /* of the tests */
	struct rule_texts path_rules; /* hide where each side ran */
	struct strings paths; /* those that they hide */
	struct compare_spec spec; /* for cases that have no rules of their own */
	size_t time_rule; /* its index in `spec`, where it is empty until the runs have ended */
	struct strings excluded;
};

int differential_read(struct differential *out, const struct suite_request *request,
		      const struct tree_pair *trees, struct arena *arena, struct error *err);

/* Have times from `start` until now evened out, in UTC and in local time.  Others are results. */
void differential_hide_times(struct differential *how, time_t start, struct arena *arena);

/* The finding of `new` about an exit status that the test does not expect, if `old` ended with the
 * same; or NULL. */
const struct finding *shared_failure(const struct result *old, const struct result *new);

/* `out->files` gets every output, named "ID/NAME".  One that is left out is a SHAPE_BYTES that is
 * `same`, with the reason as its note.  A case that failed on a side, or that the old
 * side lacks, is there as a file with `trouble`, and then `out->trouble` is set too. */
void outputs_compare(struct difference *out, const struct differential *how,
		     const struct results *old, const struct results *new, struct arena *arena);

/* Refuse unknown keys in [differential]. */
int differential_check_keys(const struct ini *settings, struct error *err);

#endif
