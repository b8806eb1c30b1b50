/* tolerances.h: the tightest few settings that pass some noise.
 *
 * None lets an integer change.  None counts in last digits either, since that would let 0.5 become
 * 0.6.  A rule changes the scale of the numbers that it leaves, so try the settings with compare()
 * before offering them, and ask for fewer rules if they fail. */
#ifndef ADVISE_TOLERANCES_H
#define ADVISE_TOLERANCES_H

#include "advise/noise.h"
#include "advise/wording.h"
#include "compare/spec.h"

enum { NOISE_MARGIN = 2 };

struct tolerance_request {
	double margin; /* each amount is at least this many times the largest error */
	size_t max_rules; /* the noisiest sites get a rule each, and the others share the file's */
	bool lacks_scaled; /* the syntax cannot say a scaled tolerance for the file */
	double largest_integer; /* that the file's tolerance would cover, if it cannot keep them
				   exact */
};

/* The largest magnitude among the integers of a text. */
double largest_integer_in(struct slice text);

struct proposal {
	enum proposal_kind kind;
	const char *value;
	const char *evidence; /* "12 numbers differ, by up to 3.1e-13 of their size" */
};

struct proposals {
	VEC_OF(struct proposal); /* in the order of their kinds, and rules in the order to write */
	bool overrules; /* the rules must come before those in force */
};

/* They pass all that the tolerances in force do.  False if there are no such settings, since noise
 * lies under a rule that no narrower one can come before. */
bool propose_tolerances(struct proposals *out, const struct judgement *judgement,
			struct tolerance_request request, struct arena *arena);

/* `spec` with proposals of any kind laid over it.  It borrows from both. */
struct compare_spec spec_with_proposals(const struct compare_spec *spec,
					const struct proposals *proposals, struct arena *arena);

#endif
