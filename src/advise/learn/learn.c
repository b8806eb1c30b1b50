#include "advise/learn/learn.h"

#include <math.h>

#include "advise/learn/clocks.h"
#include "advise/learn/learner.h"
#include "advise/learn/leftovers.h"
#include "advise/learn/reorder.h"
#include "advise/learn/values.h"
#include "base/utf8.h"

/* A tolerance leaves this much room for noise that was not seen. */
static const double margin = 10;

static bool raise_tolerance(struct learner *learner, const char **tolerance, struct setting now,
			    double noise)
{
	double amount = 0;

	if (now.text)
		parse_double(&amount, trim(slice_of(now.text)));
	if (noise <= amount)
		return false;
	*tolerance = arena_printf(learner->arena, "1e%d", (int)ceil(log10(margin * noise)));
	return true;
}

static int learn_values(struct learner *learner, struct error *err)
{
	const struct round_request request = { &learner->spec, learner->difference.text,
					       &learner->tokenizer };
	struct lesson *lesson = learner->lesson;
	struct learning_round round;
	bool has_learned = false;

	if (round_run(&round, &request, learner->scratch, err) < 0)
		return -1;
	if (learner->request->only_well_known && round.has_unexplained)
		return 0;
	for (size_t i = 0; i < round.rules.len; i++)
		has_learned |= learner_add_rule(learner, round.rules.items[i]);
	has_learned |= raise_tolerance(learner, &lesson->absolute, learner->spec.absolute,
				       round.noise.absolute);
	has_learned |= raise_tolerance(learner, &lesson->relative, learner->spec.relative,
				       round.noise.relative);
	return has_learned;
}

static int measure(size_t *out, struct learner *learner, const struct lesson *lesson,
		   struct error *err)
{
	*out = 0;
	for (size_t i = 1; i < learner->request->count; i++) {
		if (learner_compare(learner, lesson, i, err) < 0)
			return -1;
		if (learner_has_changes(learner))
			*out += count_unmatched(learner->difference.text);
	}
	return 0;
}

/* Lines that were wrongly taken for one another give rules that hide what never varied, and a wide
 * rule may do the work of an earlier one. */
static int drop_needless_rules(struct learner *learner, struct error *err)
{
	struct lesson *lesson = learner->lesson;
	size_t with, without;

	if (lesson->rules.len < 2)
		return 0;
	if (measure(&with, learner, lesson, err) < 0)
		return -1;
	for (size_t i = lesson->rules.len; i-- > 0;) {
		struct lesson trial = *lesson;

		trial.rules = (struct learned_rules){ 0 };
		for (size_t j = 0; j < lesson->rules.len; j++)
			if (j != i)
				VEC_PUSH(learner->arena, &trial.rules, lesson->rules.items[j]);
		if (measure(&without, learner, &trial, err) < 0)
			return -1;
		if (without <= with) {
			*lesson = trial;
			with = without;
		}
	}
	return 0;
}

static int count_changed(size_t *out, struct learner *learner, struct error *err)
{
	*out = 0;
	for (size_t i = 1; i < learner->request->count; i++) {
		if (learner_compare(learner, learner->lesson, i, err) < 0)
			return -1;
		for (size_t j = 0;
		     learner_has_changes(learner) && j < learner->difference.text->hunks.len; j++)
			*out += learner->difference.text->hunks.items[j].standard.count;
	}
	return 0;
}

/* A tolerance that settles no line, as for a number inside a word, only loosens the others. */
static int drop_needless_tolerance(struct learner *learner, const char **tolerance,
				   struct error *err)
{
	const char *const amount = *tolerance;
	size_t with, without;

	if (!amount)
		return 0;
	if (count_changed(&with, learner, err) < 0)
		return -1;
	*tolerance = NULL;
	if (count_changed(&without, learner, err) < 0)
		return -1;
	if (without > with)
		*tolerance = amount;
	return 0;
}

static int learn_clocks(struct learner *learner, struct error *err)
{
	struct learned_rules rules;
	struct slice text;

	if (learner_filter_first(&text, learner, err) < 0 ||
	    clocks_find(&rules, &learner->tokenizer, text, learner->scratch, err) < 0)
		return -1;
	for (size_t i = 0; i < rules.len; i++)
		learner_add_rule(learner, rules.items[i]);
	return 0;
}

static int learn_well_known(struct learner *learner, struct error *err)
{
	const int are_equal = learner_repeat(learner, learn_values, err);

	learner->lesson->is_complete = are_equal > 0;
	if (are_equal < 0 ||
	    (are_equal && learner->request->count > 2 && check_lesson(learner, err) < 0))
		return -1;
	if (!learner->lesson->is_complete)
		*learner->lesson = (struct lesson){ 0 };
	return 0;
}

static int learn_all(struct learner *learner, struct error *err)
{
	if (learner_repeat(learner, learn_values, err) < 0 ||
	    drop_needless_rules(learner, err) < 0 || learn_clocks(learner, err) < 0 ||
	    (!learner->request->keeps_order && learn_all_order(learner, err) < 0) ||
	    drop_needless_tolerance(learner, &learner->lesson->absolute, err) < 0 ||
	    drop_needless_tolerance(learner, &learner->lesson->relative, err) < 0)
		return -1;
	return check_lesson(learner, err);
}

/* A short rule knows the format of the first pair that it was made for, and another line or text
 * may bring a second. */
static int learn_briefly_or_fully(struct learner *learner, struct error *err)
{
	struct lesson *lesson = learner->lesson;

	if (learn_all(learner, err) < 0)
		return -1;
	if (lesson->is_complete || lesson->rules.len == 0)
		return 0;
	const struct lesson brief = *lesson;

	*lesson = (struct lesson){ 0 };
	learner->tokenizer.covers_any_format = true;
	if (learn_all(learner, err) < 0)
		return -1;
	if (lesson->leftover_count >= brief.leftover_count)
		*lesson = brief;
	return 0;
}

int learn(struct lesson *out, struct comparer *comparer, const struct learn_request *request,
	  struct arena *arena, struct error *err)
{
	struct learner learner = { request, out,	 comparer,
				   arena,   arena_new(), { arena, request->only_well_known } };

	*out = (struct lesson){ 0 };
	const int status = request->only_well_known ? learn_well_known(&learner, err) :
						      learn_briefly_or_fully(&learner, err);

	arena_free(learner.scratch);
	return status;
}
