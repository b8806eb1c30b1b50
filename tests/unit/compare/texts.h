/* texts.h: compare two texts in memory, for the tests of compare/text. */
#ifndef TESTS_COMPARE_TEXTS_H
#define TESTS_COMPARE_TEXTS_H

#include "compare/compare.h"
#include "compare/text/difference.h"
#include "unit.h"

/* What is NULL is not set.  LFs separate rules. */
struct settings {
	const char *absolute, *relative, *digits, *scaled, *split;
	const char *rules, *unordered, *tolerance_rules;
	enum filtered_sides filtered;
	bool verdict_only, measure_tolerance;
	bool exact_integers, ignore_space_change;
	enum tolerance_formula formula;
	struct rule_reach *reach;
};

static inline struct rule_texts rules_of(const char *text, struct arena *arena)
{
	const struct strings lines = strings_split(arena, text ? text : "", "\n");
	struct rule_texts rules = { 0 };

	for (size_t i = 0; i < lines.len; i++)
		VEC_PUSH(arena, &rules, (struct rule_text){ lines.items[i], AT_LINE("c", i + 1) });
	return rules;
}

static inline int try_texts(struct difference *out, struct settings settings, struct slice standard,
			    struct slice actual, struct arena *arena, struct error *err)
{
	const struct compare_spec spec = {
		.filter.run_dependent = rules_of(settings.rules, arena),
		.filter.unordered = rules_of(settings.unordered, arena),
		.absolute.text = settings.absolute,
		.relative.text = settings.relative,
		.digits.text = settings.digits,
		.tolerance_rules = rules_of(settings.tolerance_rules, arena),
		.split = settings.split,
		.scaled.text = settings.scaled,
		.exact_integers = settings.exact_integers,
		.ignore_space_change = settings.ignore_space_change,
		.formula = settings.formula,
	};
	const struct comparison request = {
		.spec = &spec,
		.standard = { "standard", standard },
		.actual = { "actual", actual },
		.filtered = settings.filtered,
		.verdict_only = settings.verdict_only,
		.measure_tolerance = settings.measure_tolerance,
		.reach = settings.reach,
	};
	struct comparer *comparer = comparer_new();
	const int status = compare(out, comparer, &request, arena, err);

	comparer_free(comparer);
	return status;
}

static inline struct difference difference_of(struct settings settings, const char *standard,
					      const char *actual, struct arena *arena)
{
	struct difference difference;
	struct error err;

	assert_succeeds(
		try_texts(&difference, settings, slice_of(standard), slice_of(actual), arena, &err),
		&err);
	return difference;
}

struct verdict {
	struct settings settings;
	const char *standard, *actual;
	bool same;
};

/* By the streaming path, the aligned one, and both. */
static inline void assert_verdicts(const struct verdict *cases, size_t count, struct arena *arena)
{
	for (size_t i = 0; i < count; i++)
		for (int way = 0; way < 3; way++) {
			struct settings settings = cases[i].settings;

			settings.verdict_only = way == 0;
			settings.measure_tolerance = way == 1;
			if (difference_of(settings, cases[i].standard, cases[i].actual, arena)
				    .same != cases[i].same)
				fail_msg("way %d is wrong about case %zu:\n%s---\n%s", way, i,
					 cases[i].standard, cases[i].actual);
		}
}

static inline size_t changed_lines(const struct difference *difference)
{
	size_t count = 0;

	for (size_t i = 0; difference->text && i < difference->text->hunks.len; i++)
		count += difference->text->hunks.items[i].standard.count +
			 difference->text->hunks.items[i].actual.count;
	return count;
}

#endif
