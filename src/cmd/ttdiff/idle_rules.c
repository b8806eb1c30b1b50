#include "cmd/ttdiff/job.h"
#include "compare/settings.h"
#include "config/config.h"

struct watched_rule {
	struct rule_text rule;
	enum certainty reach; /* in all the files so far */
};

static struct watched_rule *watched_for(struct rule_watch *watch, const struct rule_text *rule,
					struct arena *arena)
{
	const char *const place = location_text(arena, rule->at);
	struct watched_rule *watched = map_get(&watch->by_place, slice_of(place));

	if (watched)
		return watched;
	watched = ARENA_NEW(arena, struct watched_rule);
	watched->rule = *rule;
	map_put(arena, &watch->by_place, slice_of(place), watched);
	VEC_PUSH(arena, &watch->all, watched);
	return watched;
}

static void take_reach(struct rule_watch *watch)
{
	for (size_t i = 0; i < watch->reach.count; i++)
		watch->current.items[i]->reach = watch->reach.rules[i];
}

/* A config's rules are watched only in directories: in a single file, one that names what is not
 * there is an error. */
void watch_rules_of(struct job *job, const struct compare_spec *spec)
{
	struct rule_watch *const watch = &job->watch;
	const size_t count = job->request.are_folders ? spec->tolerance_rules.len :
							job->request.typed.tolerance_rules.len;

	take_reach(watch);
	watch->current.len = watch->certainties.len = 0;
	for (size_t i = 0; i < count; i++) {
		struct watched_rule *const watched =
			watched_for(watch, &spec->tolerance_rules.items[i], job->arena);

		VEC_PUSH(job->arena, &watch->current, watched);
		VEC_PUSH(job->arena, &watch->certainties, watched->reach);
	}
	watch->reach.rules = watch->certainties.items;
	watch->reach.count = count;
}

struct rule_reach *start_watching_rules(struct job *job)
{
	const struct compare_spec *const typed = &job->request.typed;
	struct rule_reach *const reach = &job->watch.reach;

	if (typed->tolerance_rules.len == 0 && typed->ignored.len == 0 &&
	    !(job->request.are_folders &&
	      config_entries(job->rules.config, TOLERANCE_RULES_KEY)->len > 0))
		return NULL;
	reach->ignored = ARENA_ARRAY(job->arena, bool, typed->ignored.len);
	reach->ignored_count = typed->ignored.len;
	watch_rules_of(job, &job->spec);
	return reach;
}

void warn_of_idle_rules(const struct job *job)
{
	struct rule_watch watch = job->watch;

	take_reach(&watch);
	for (size_t i = 0; i < watch.reach.ignored_count; i++)
		if (!watch.reach.ignored[i])
			warning(NOWHERE, "there is no column or path '%s' to ignore",
				job->request.typed.ignored.items[i]);
	for (size_t i = 0; i < watch.all.len; i++) {
		const struct watched_rule *const watched = watch.all.items[i];

		if (watched->reach != SURELY)
			warning(watched->rule.at, "'%s' %s", watched->rule.text,
				watched->reach == IN_DOUBT ?
					"is in doubt wherever it may apply; see ttkit-rules(5)" :
					"decides no number of the standard");
	}
}
