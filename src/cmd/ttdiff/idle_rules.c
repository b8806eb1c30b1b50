#include "cmd/ttdiff/job.h"

struct rule_reach *reach_for_typed_rules(struct job *job)
{
	const struct compare_spec *typed = &job->request.typed;

	if (typed->tolerance_rules.len == 0 && typed->ignored.len == 0)
		return NULL;
	job->reach = (struct rule_reach){
		.rules = ARENA_ARRAY(job->arena, enum certainty, typed->tolerance_rules.len),
		.count = typed->tolerance_rules.len,
		.ignored = ARENA_ARRAY(job->arena, bool, typed->ignored.len),
		.ignored_count = typed->ignored.len,
	};
	return &job->reach;
}

void warn_of_idle_rules(const struct job *job)
{
	const struct rule_texts *typed = &job->request.typed.tolerance_rules;
	const struct rule_reach *reach = &job->reach;

	for (size_t i = 0; i < reach->ignored_count; i++)
		if (!reach->ignored[i])
			warning(NOWHERE, "there is no column or path '%s' to ignore",
				job->request.typed.ignored.items[i]);
	for (size_t i = 0; i < reach->count; i++)
		if (reach->rules[i] != SURELY)
			warning(typed->items[i].at, "'%s' %s", typed->items[i].text,
				reach->rules[i] == IN_DOUBT ?
					"is in doubt wherever it may apply; see ttkit-rules(5)" :
					"decides no number of the standard");
}
