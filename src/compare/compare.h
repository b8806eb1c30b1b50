/* compare.h: the one way in to comparing two files.  Prints nothing. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/difference.h"
#include "compare/spec.h"

/* Keeps compiled rules between comparisons, so that each distinct set is compiled once. */
struct comparer;

struct comparer *comparer_new(void);
void comparer_free(struct comparer *comparer);

/* A new one that is freed with `arena`. */
struct comparer *comparer_new_in(struct arena *arena);

struct side {
	const char *path; /* read if `text.ptr` is NULL; else only a name for messages */
	struct slice text;
};

enum filtered_sides { FILTER_BOTH, FILTER_STANDARD, FILTER_NONE };

struct rule_reach;

struct comparison {
	const struct compare_spec *spec;
	struct side standard, actual;
	enum filtered_sides filtered;
	bool verdict_only; /* only `same` is wanted */
	bool measure_tolerance; /* fill in `tolerance_used` */
	struct rule_reach
		*reach; /* if not NULL, it is raised by what decided this standard's values */
	bool rules_may_be_idle; /* a rule that cannot apply to this file is no error, as in a folder
				 */
};

/* Returns 0 with the verdict in `out`, or -1 if there is no verdict.  `out` may point into the
 * sides' texts. */
int compare(struct difference *out, struct comparer *comparer, const struct comparison *request,
	    struct arena *arena, struct error *err);

#endif
