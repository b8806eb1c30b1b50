#include "advise/learn/learn.h"

struct compare_spec lesson_apply(const struct lesson *lesson, const struct compare_spec *spec,
				 struct arena *arena)
{
	struct compare_spec applied = *spec;

	/* With no room to spare, a list that grows is copied first. */
	applied.filter.run_dependent.capacity = applied.filter.run_dependent.len;
	applied.filter.unordered.capacity = applied.filter.unordered.len;
	for (size_t i = 0; i < lesson->rules.len; i++) {
		const struct learned_rule *rule = &lesson->rules.items[i];
		struct rule_texts *list = rule->kind == LEARNED_ORDER ?
						  &applied.filter.unordered :
						  &applied.filter.run_dependent;

		VEC_PUSH(arena, list, (struct rule_text){ rule->text });
	}
	if (lesson->absolute)
		applied.absolute = (struct setting){ lesson->absolute };
	if (lesson->relative)
		applied.relative = (struct setting){ lesson->relative };
	return applied;
}

bool lesson_has_rule(const struct lesson *lesson, const char *text)
{
	for (size_t i = 0; i < lesson->rules.len; i++)
		if (strcmp(lesson->rules.items[i].text, text) == 0)
			return true;
	return false;
}

void lesson_merge(struct lesson *into, const struct lesson *later, struct arena *arena)
{
	for (size_t i = 0; i < later->rules.len; i++)
		if (!lesson_has_rule(into, later->rules.items[i].text))
			VEC_PUSH(arena, &into->rules, later->rules.items[i]);
	if (later->absolute)
		into->absolute = later->absolute;
	if (later->relative)
		into->relative = later->relative;
}

bool lesson_has_proposal(const struct lesson *lesson)
{
	return lesson->rules.len > 0 || lesson->absolute || lesson->relative;
}
