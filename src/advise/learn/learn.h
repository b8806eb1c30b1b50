/* learn.h: from pairs of outputs that should agree, the few narrow settings that make them so.
 *
 * values.h hides the values that are known to vary, lines.h the lines that the pairs show to be
 * about the run, and the noise model gives the tolerances.  A result that has moved is reported and
 * left visible, even if it has moved in every pair.  Prints nothing. */
#ifndef ADVISE_LEARN_LEARN_H
#define ADVISE_LEARN_LEARN_H

#include "advise/proposed.h"
#include "compare/compare.h"

struct output_pair {
	const char *name; /* of the test or file; pairs of one name adjoin, and count as one */
	const struct compare_spec *spec; /* what is in force */
	struct side first, other; /* as they are stored */
	bool is_one_build; /* two runs of one program, so no bug lies between them */
	bool rules_may_be_idle; /* as in a `struct comparison` */
};

struct output_pairs {
	VEC_OF(struct output_pair);
};

/* A name whose pairs still differ. */
struct outlier {
	const char *name;
	size_t count; /* of lines or values */
	struct strings lines; /* the first few of those, and for some a guess at a rule */
};

struct learned {
	struct proposals settings; /* to follow those in force, in this order */
	struct {
		VEC_OF(struct outlier);
	} outliers; /* compare() was seen to pass all the other pairs with those settings */
};

struct learn_request {
	struct output_pairs pairs;
	struct setting_place place; /* only what its syntax can say is proposed */
	struct proposals known; /* from other pairs: filter rules to take if they act on these */
};

/* The result lives in `arena`.  Its evidence may quote the outputs unescaped. */
int learn(struct learned *out, const struct learn_request *request, struct comparer *comparer,
	  struct arena *arena, struct error *err);

/* The outliers, as comments. */
void outliers_write(FILE *out, const struct learned *learned, const struct syntax *syntax,
		    struct arena *arena);

/* For one pair that may really differ: rules for the values that by their words vary from run to
 * run.  Their evidence is just "a duration" or the like.  Returns 1 if the pair then agrees, 0, or
 * -1. */
int learn_well_known(struct proposals *out, const struct output_pair *pair,
		     struct comparer *comparer, struct arena *arena, struct error *err);

#endif
