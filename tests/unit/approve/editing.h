/* editing.h: approving a text in memory. */
#ifndef TESTS_UNIT_APPROVE_EDITING_H
#define TESTS_UNIT_APPROVE_EDITING_H

#include "approve/edit.h"
#include "unit.h"

/* Rules, one a line; NULL for none. */
static inline struct rule_texts rules_of(const char *lines, struct arena *arena)
{
	const struct strings texts = strings_split(arena, lines ? lines : "", "\n");
	struct rule_texts rules = { 0 };

	for (size_t i = 0; i < texts.len; i++)
		VEC_PUSH(arena, &rules, (struct rule_text){ .text = texts.items[i] });
	return rules;
}

static inline struct review review_of(const struct compare_spec *spec, struct slice standard,
				      struct slice actual, enum filtered_sides filtered,
				      struct comparer *comparer, struct arena *arena)
{
	struct review review = {
		.request = { spec, { "standard", standard }, { "actual", actual }, filtered },
		.name = "out"
	};
	struct error err;

	assert_succeeds(review_compare(&review, comparer, arena, &err), &err);
	return review;
}

#endif
