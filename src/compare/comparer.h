/* comparer.h: compiled rules, kept between comparisons.  What it gives lasts until
 * comparer_free(). */
#ifndef COMPARE_COMPARER_H
#define COMPARE_COMPARER_H

#include "compare/compare.h"
#include "filter/filter.h"
#include "regex/regex.h"

struct tolerance_rules;

/* The filter for `spec`.  It has the test path of the latest call that gave it. */
int comparer_filter(const struct filter **out, struct comparer *comparer,
		    const struct filter_spec *spec, struct error *err);

/* NULL if there are no `texts`. */
int comparer_tolerance_rules(const struct tolerance_rules **out, struct comparer *comparer,
			     const struct rule_texts *texts, struct error *err);

/* As regex_compile_anchored(), for a pattern of ttkit's own. */
int comparer_regex(const struct regex **out, struct comparer *comparer, const char *pattern,
		   enum regex_anchor anchor, struct error *err);

#endif
