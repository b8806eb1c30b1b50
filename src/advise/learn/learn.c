#include "advise/learn/learn.h"

#include "advise/learn/leftovers.h"
#include "advise/learn/lines.h"
#include "advise/learn/rounding.h"
#include "advise/learn/values.h"
#include "compare/sides.h"

enum { MAX_ROUNDS = 12 };

static int learn_all_values(struct learner *learner, struct error *err)
{
	for (size_t round = 0; round < MAX_ROUNDS; round++) {
		if (learn_values(learner, err) < 0)
			return -1;
		if (!learner->is_stale)
			break;
	}
	return 0;
}

static int take_known_rules(struct learner *learner, const struct proposals *known,
			    struct error *err)
{
	for (size_t i = 0; i < known->len; i++) {
		const struct proposal *rule = &known->items[i];
		struct slices lines = { 0 };

		if (rule->kind != PROPOSE_RUN_DEPENDENT)
			continue;
		if (learner_compare(learner, err) < 0)
			return -1;
		for (size_t j = 0; j < learner->pairs->len; j++) {
			const struct sample *sample = &learner->samples[j];

			if (sample->changes.len > 0 && sample->difference.text &&
			    (lines_hit(&lines, rule->value, sample->text, learner, err) < 0 ||
			     lines_hit(&lines, rule->value, sample->difference.text->actual,
				       learner, err) < 0))
				return -1;
		}
		if (lines.len > 0)
			learner_add(learner, *rule);
	}
	return 0;
}

/* Lines are judged under a first tolerance, so that noise is no change.  It is then taken out,
 * since it may also cover lines that have rules by now. */
static int learn_lines_under_tolerance(struct learner *learner, struct error *err)
{
	struct proposals *settings = &learner->settings;
	const size_t start = settings->len;

	if (learn_tolerances(learner, err) < 0)
		return -1;
	const size_t end = settings->len;

	if (learn_marks(learner, err) < 0 || learn_timing_tables(learner, err) < 0 ||
	    learn_all_values(learner, err) < 0 || learn_lines(learner, err) < 0 ||
	    learn_blanks(learner, err) < 0)
		return -1;
	learner_remove(learner, start, end);
	return 0;
}

static int convert_pairs(struct output_pairs *out, const struct output_pairs *stored,
			 struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < stored->len; i++) {
		struct output_pair pair = stored->items[i];

		if (side_convert(&pair.first, pair.spec, arena, err) < 0 ||
		    side_convert(&pair.other, pair.spec, arena, err) < 0)
			return -1;
		pair.spec = spec_after_conversion(pair.spec, arena);
		VEC_PUSH(arena, out, pair);
	}
	return 0;
}

static struct learner learner_for(const struct output_pairs *pairs, const struct syntax *syntax,
				  struct comparer *comparer, struct arena *arena)
{
	return (struct learner){ pairs,
				 syntax,
				 comparer,
				 arena,
				 .strict = { comparer, true },
				 .lenient = { comparer },
				 .scratch = arena_new() };
}

int learn(struct learned *out, const struct learn_request *request, struct comparer *comparer,
	  struct arena *arena, struct error *err)
{
	struct output_pairs pairs = { 0 };
	struct arena *texts = arena_new();
	struct learner learner = learner_for(&pairs, request->place.syntax, comparer, arena);

	*out = (struct learned){ 0 };
	const bool has_failed = convert_pairs(&pairs, &request->pairs, texts, err) < 0 ||
				take_known_rules(&learner, &request->known, err) < 0 ||
				learn_lines_under_tolerance(&learner, err) < 0 ||
				learn_all_values(&learner, err) < 0 ||
				learn_clocks(&learner, err) < 0 ||
				learn_tolerances(&learner, err) < 0 ||
				list_outliers(out, &learner, request->place.key, err) < 0;

	out->settings = learner.settings;
	arena_free(learner.scratch);
	arena_free(texts);
	return has_failed ? -1 : 0;
}

int learn_well_known(struct proposals *out, const struct output_pair *pair,
		     struct comparer *comparer, struct arena *arena, struct error *err)
{
	struct output_pair copy = *pair;
	const struct output_pairs pairs = { &copy, 1 };
	struct arena *own = arena_new();
	struct learner learner = learner_for(&pairs, &config_syntax, comparer, own);
	int status = -1;

	learner.lenient.needs_cues = true;
	if (learn_all_values(&learner, err) == 0 && learner_compare(&learner, err) == 0)
		status = learner.samples->difference.same;
	*out = (struct proposals){ .overrules = learner.settings.overrules };
	for (size_t i = 0; i < learner.settings.len; i++) {
		const struct proposal *rule = &learner.settings.items[i];
		const struct slice kind = { rule->evidence, strcspn(rule->evidence, ":") };

		VEC_PUSH(arena, out,
			 (struct proposal){ rule->kind, arena_strdup(arena, rule->value),
					    arena_string(arena, kind) });
	}
	arena_free(learner.scratch);
	arena_free(own);
	return status;
}
