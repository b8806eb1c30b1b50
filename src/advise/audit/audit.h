/* audit.h: what a suite's rules and tolerances hide, judged from its standards alone.
 *
 * Give it each test and then that test's standards.  It copies what it keeps, and
 * prints nothing. */
#ifndef ADVISE_AUDIT_AUDIT_H
#define ADVISE_AUDIT_AUDIT_H

#include "base/map.h"
#include "compare/compare.h"

struct audited_rule {
	struct rule_text rule;
	const char *accident; /* the part of it that is a regex by accident, or NULL */
	bool is_tolerance; /* such a rule fires if it decides on a number */
	bool has_fired;
	size_t files; /* that it applies to */
	size_t files_mostly_hidden;
	const char *worst_file; /* of those, the one with the largest share hidden */
	size_t worst_hidden, worst_lines;
};

struct audited_test {
	const char *id;
	size_t lines; /* of all its standards */
	/* Each standard's lines times the share of its changes that passed. */
	double unnoticed_lines;
	size_t numbers_tried, numbers_unnoticed;
	bool has_text_left; /* after filtering */
};

/* The empty standards of one stem. */
struct empty_standards {
	const char *stem;
	struct strings paths;
};

/* Start with `arena` and `comparer` set. */
struct audit {
	struct arena *arena;
	struct comparer *comparer;
	struct {
		VEC_OF(struct audited_rule *);
	} rules;
	struct {
		VEC_OF(struct audited_test);
	} tests;
	struct {
		VEC_OF(struct empty_standards *);
	} empty;
	struct strings strays; /* standards, or folders of them, that the caller finds in no test */
	size_t standards, changes;
	struct map rules_by_place, empty_by_stem;
	bool is_standard_refused; /* the one at hand holds a regex by accident */
};

/* Rules that are set, whether or not a standard turns up for them. */
void audit_add_rules(struct audit *audit, const struct compare_spec *spec);

void audit_add_test(struct audit *audit, const char *id);

struct audited_standard {
	const char *stem, *path;
	struct slice text;
	const struct compare_spec *spec;
	bool is_stored_filtered; /* so its rules have nothing left to fire on */
};

int audit_add_standard(struct audit *audit, const struct audited_standard *standard,
		       struct arena *scratch, struct error *err);

#endif
