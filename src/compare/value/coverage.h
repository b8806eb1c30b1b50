/* coverage.h: which rule decides each column of a table, and each path of a tree.
 *
 * The rules are in one array, where the first that covers a value decides: the spec's ignored
 * names, then its tolerance rules, and last the file's own tolerance, which covers everything.  All
 * of it lives in the arena, and only the comparison's first thread may use these functions. */
#ifndef COMPARE_VALUE_COVERAGE_H
#define COMPARE_VALUE_COVERAGE_H

#include "compare/compare.h"
#include "compare/rules.h"
#include "compare/value/path_globs.h"
#include "table/table.h"

struct value_rule {
	const char *column, *path; /* either may be NULL; with both, the column of such a part */
	const struct tolerance *tolerance; /* NULL if it admits only equal values */
	bool ignores, allows_any_sign;
	bool keeps_tolerance; /* `tolerance` is the file's */

	const struct tolerance_rule *source; /* NULL for an ignored name and for the last */
	size_t index; /* among the spec's tolerance rules or its ignored names */
	const char *part; /* the latest that `path` covered */
	bool is_found; /* its column or path is there */
	bool has_decided; /* some number; or any value, if it ignores */
};

struct value_rules {
	VEC_OF(struct value_rule);
	struct value_rule *general; /* the first with neither a column nor a path */
	bool has_exact_integers; /* some rule has */
	bool has_blocks; /* some rule is scaled or allows any sign */
	bool is_traced; /* even values that are written alike must be given their rule */
	bool has_compared, has_ignored; /* some value */
	struct path_globs globs;
};

/* Rules that choose lines are left out.  `tolerance` is the file's, and `given` may be NULL. */
struct value_rules *value_rules_new(const struct comparison *request,
				    const struct tolerance_rules *given,
				    const struct tolerance *tolerance, struct arena *arena);

/* A place in a file, and the rule that holds there unless an earlier one covers something below. */
struct covered_place {
	struct value_rule *rule;

	/* In the path as it is printed, and in that from the root of the header or attributes. */
	struct glob_state *printed, *inner;
};

/* The HDU, object or document of that name; or the whole file, for NULL. */
struct covered_place place_of_part(struct value_rules *rules, const char *part);

/* The root of a tree in that place.  `holder` is "header" and the like, or "". */
struct covered_place place_of_tree(struct value_rules *rules, const char *part, const char *holder);

/* Append text to the path, and then take up a rule that covers the path as it now is. */
void place_append(struct covered_place *place, struct value_rules *rules, struct slice text);
void place_settle(struct covered_place *place, struct value_rules *rules);

/* The rule of each column of `table`, which is in `part` or is the whole file. */
struct value_rule **rules_of_columns(struct value_rules *rules, const struct table *table,
				     const char *part, bool is_array, struct arena *arena);

/* Record that `rule` has the say on a value. */
static inline void rule_decides(struct value_rules *rules, struct value_rule *rule, bool is_number)
{
	rule->has_decided |= is_number || rule->ignores;
	rules->has_ignored |= rule->ignores;
	rules->has_compared |= !rule->ignores;
}

/* After the comparison: raise the request's reach, and see to rules that found nothing.  Those may
 * get a note in `out`, and are an error if they could be the reason that it is the same. */
int value_rules_finish(const struct value_rules *rules, const struct comparison *request,
		       struct difference *out, struct arena *arena, struct error *err);

#endif
