#include "advise/advice/well_known.h"

#include "advise/learn/learn.h"

enum { LONGEST_LINE = 4096 };

static struct learned_rules rules_between(const struct well_known *known, struct slice standard,
					  struct slice actual, bool among_noise)
{
	static const struct compare_spec exact;
	static const struct compare_spec lenient = { .absolute.text = "1e-8",
						     .relative.text = "1e-3" };
	const struct slice texts[] = { standard, actual };
	const struct learn_request request = { .spec = among_noise ? &lenient : &exact,
					       .texts = texts,
					       .count = ARRAY_LEN(texts),
					       .only_well_known = true };
	struct lesson lesson;
	struct error ignored;

	if (learn(&lesson, known->comparer, &request, known->arena, &ignored) < 0 ||
	    !lesson.is_complete)
		return (struct learned_rules){ 0 };
	return lesson.rules;
}

bool hide_well_known(struct remedy *remedy, struct well_known *known, struct slice standard,
		     struct slice actual, bool among_noise)
{
	struct arena *arena = known->arena;
	const size_t rules_before = known->rules.len;

	standard = slice_chomp(standard);
	actual = slice_chomp(actual);
	if (MAX(standard.len, actual.len) > LONGEST_LINE)
		return false;
	const struct learned_rules rules = rules_between(known, standard, actual, among_noise);

	for (size_t i = 0; i < rules.len; i++) {
		add_once(&remedy->kinds, learned_kind_name(rules.items[i].kind), arena);
		if (add_once(&remedy->run_dependent, rules.items[i].text, arena))
			strings_add(arena, &known->rules, rules.items[i].text);
	}
	if (known->rules.len == rules_before)
		return false;
	strings_add(arena, &known->standard, arena_string(arena, standard));
	strings_add(arena, &known->actual, arena_string(arena, actual));
	return true;
}

void merge_well_known(struct remedy *remedy, const struct well_known *known)
{
	struct arena *arena = known->arena;
	struct strings merged = { 0 };

	if (known->standard.len < 3)
		return;
	const struct slice standard = slice_of(strings_join(arena, &known->standard, "\n"));
	const struct slice actual = slice_of(strings_join(arena, &known->actual, "\n"));
	struct learned_rules rules = rules_between(known, standard, actual, false);

	if (rules.len == 0)
		rules = rules_between(known, standard, actual, true);
	if (rules.len == 0 || rules.len >= known->rules.len)
		return;
	for (size_t i = 0; i < remedy->run_dependent.len; i++)
		if (!strings_contain(&known->rules, remedy->run_dependent.items[i]))
			strings_add(arena, &merged, remedy->run_dependent.items[i]);
	for (size_t i = 0; i < rules.len; i++)
		add_once(&merged, rules.items[i].text, arena);
	remedy->run_dependent = merged;
}
