/* learn.h: from texts that should be equal, the narrow rules that make them so.
 *
 * A rule replaces one value, where it stands between the same words, and means the same to
 * TextTest.  What no sound rule explains is reported and left visible.  Prints nothing. */
#ifndef ADVISE_LEARN_LEARN_H
#define ADVISE_LEARN_LEARN_H

#include "compare/compare.h"

enum learned_kind {
	LEARNED_DURATION,
	LEARNED_DATE, /* with or without a time of day */
	LEARNED_TIME,
	LEARNED_ADDRESS, /* in memory, or a port */
	LEARNED_PROCESS_ID,
	LEARNED_UUID,
	LEARNED_PATH,
	LEARNED_ID, /* of a session or a request */
	LEARNED_USAGE, /* memory, a rate, or a row of a profile */
	LEARNED_ORDER, /* the only kind that belongs in [unordered_text] */
};

/* "a duration", "a process id", "the order of lines". */
const char *learned_kind_name(enum learned_kind kind);

struct learned_rule {
	enum learned_kind kind;
	const char
		*text; /* the same in a config file and after -e or -u: it has no `$` to expand */
	struct slice example, other_example; /* two values that it was seen to hide, or a line */
	bool is_foreseen; /* it did not vary, but its words say that it will */
};

struct learned_rules {
	VEC_OF(struct learned_rule);
};

/* Filtered lines that still differ, without their line ends. */
struct leftover {
	size_t text; /* the index of the text that differs from the first */
	struct slice first, other; /* a NULL `ptr` on the side that lacks the line */
	const char *guess; /* a rule that hides the first word or number that differs; or NULL */
	bool is_overruled; /* a tolerance rule refuses what looks like rounding noise */
};

struct lesson {
	struct learned_rules rules; /* to follow those in force, in this order */
	const char *absolute, *relative; /* tolerances to set for rounding noise; or NULL */
	bool is_complete; /* compare() was seen to find the texts equal with all that */
	struct {
		VEC_OF(struct leftover);
	} leftovers; /* the first few */
	size_t leftover_count;
};

struct learn_request {
	const struct compare_spec *spec; /* what is in force */
	const struct slice *texts; /* unfiltered; the first is the standard of the others */
	size_t count;

	/* For texts that may really differ: only rules of the kinds before LEARNED_ORDER, and no
	 * tolerance.  It stops at the first difference that these do not explain, and the lesson is
	 * then empty. */
	bool only_well_known;

	bool keeps_order; /* the caller has no place for [unordered_text] */

	/* How the first two texts differ under `spec`, if the caller has compared them; or NULL. */
	const struct difference *difference;
};

/* The lesson lives in `arena`. */
int learn(struct lesson *out, struct comparer *comparer, const struct learn_request *request,
	  struct arena *arena, struct error *err);

/* `spec` with the lesson applied.  It borrows from both. */
struct compare_spec lesson_apply(const struct lesson *lesson, const struct compare_spec *spec,
				 struct arena *arena);

/* Add the proposals of a lesson that was learned with `into` applied.  They are borrowed. */
void lesson_merge(struct lesson *into, const struct lesson *later, struct arena *arena);

bool lesson_has_rule(const struct lesson *lesson, const char *text);

/* Whether it proposes a rule or a tolerance. */
bool lesson_has_proposal(const struct lesson *lesson);

#endif
