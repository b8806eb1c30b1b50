#include "advise/learn/learner.h"

#include "compare/comparer.h"

enum { MOST_ROUNDS = 12 };

int learner_compare(struct learner *learner, const struct lesson *lesson, size_t index,
		    struct error *err)
{
	const struct learn_request *request = learner->request;
	const struct comparison comparison = { &learner->spec,
					       { "the first text", request->texts[0] },
					       { "the other text", request->texts[index] } };

	arena_reset(learner->scratch);
	learner->spec = lesson_apply(lesson, request->spec, learner->scratch);
	if (request->difference && index == 1 && !lesson_has_proposal(lesson)) {
		learner->difference = *request->difference;
		return 0;
	}
	return compare(&learner->difference, learner->comparer, &comparison, learner->scratch, err);
}

bool learner_has_changes(const struct learner *learner)
{
	return !learner->difference.same && learner->difference.shape == SHAPE_TEXT;
}

struct slice learner_keep(const struct learner *learner, struct slice text)
{
	text.len = MIN(text.len, LONGEST_EXAMPLE);
	return text.ptr ? arena_slice(learner->arena, text) : text;
}

bool learner_add_rule(struct learner *learner, struct learned_rule rule)
{
	struct learned_rules *rules = &learner->lesson->rules;

	if (rules->len == MOST_RULES || lesson_has_rule(learner->lesson, rule.text))
		return false;
	rule.text = arena_strdup(learner->arena, rule.text);
	rule.example = learner_keep(learner, rule.example);
	rule.other_example = learner_keep(learner, rule.other_example);
	VEC_PUSH(learner->arena, rules, rule);
	return true;
}

int learner_repeat(struct learner *learner, int (*step)(struct learner *, struct error *),
		   struct error *err)
{
	bool are_equal = true;

	for (size_t i = 1; i < learner->request->count; i++) {
		int learned = 1;

		for (size_t round = 0; learned > 0; round++) {
			if (learner_compare(learner, learner->lesson, i, err) < 0)
				return -1;
			learned = round < MOST_ROUNDS && learner_has_changes(learner) ?
					  step(learner, err) :
					  0;
		}
		if (learned < 0)
			return -1;
		are_equal &= learner->difference.same;
	}
	return are_equal;
}

int learner_filter_first(struct slice *out, struct learner *learner, struct error *err)
{
	struct arena *scratch = learner->scratch;
	const struct compare_spec spec =
		lesson_apply(learner->lesson, learner->request->spec, scratch);
	const struct filter *filter;

	if (comparer_filter(&filter, learner->comparer, &spec.filter, err) < 0)
		return -1;
	return filter_run_dependent(out, filter, learner->request->texts[0], scratch, err);
}
