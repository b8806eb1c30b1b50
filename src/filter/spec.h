/* spec.h: which rules apply to a file, as the user wrote them.  Plain data; it borrows its text. */
#ifndef FILTER_SPEC_H
#define FILTER_SPEC_H

#include "base/error.h"
#include "base/vec.h"

struct rule_text {
	const char *text; /* with the environment expanded */
	struct location at;
	/* For a mask, which is a run-dependent rule whose pattern names a variable: the rule as it
	 * was written.  Otherwise NULL. */
	const char *mask;
};

struct rule_texts {
	VEC_OF(struct rule_text);
};

struct filter_spec {
	struct rule_texts run_dependent;
	struct rule_texts unordered;
	struct rule_texts keep; /* if there are any, only lines that one chooses remain */
	bool normalize_eol; /* even without rules */
	const char *test_path; /* for {INTERNAL writedir}; may be NULL */
};

#endif
