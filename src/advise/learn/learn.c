#include "advise/learn/learn.h"

#include <math.h>

#include "advise/learn/anchor.h"
#include "advise/learn/clocks.h"
#include "advise/learn/moves.h"
#include "advise/learn/owner.h"
#include "advise/learn/siblings.h"
#include "advise/learn/values.h"
#include "base/map.h"
#include "base/utf8.h"
#include "compare/comparer.h"

enum { MOST_GROUPS_MATCHED = 8 };
enum { MOST_ROUNDS = 12, MOST_RULES = 100, LEFTOVERS_LISTED = 10, LONGEST_EXAMPLE = 1000 };

/* A tolerance leaves this much room for noise that was not seen. */
static const double margin = 10;

struct learner {
	const struct learn_request *request;
	struct lesson *lesson;
	struct comparer *comparer;
	struct arena *arena;
	struct arena *scratch; /* holds the latest comparison */
	struct tokenizer tokenizer;
	struct compare_spec spec; /* of that comparison */
	struct difference difference;
};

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

static bool has_rule(const struct lesson *lesson, const char *text)
{
	for (size_t i = 0; i < lesson->rules.len; i++)
		if (strcmp(lesson->rules.items[i].text, text) == 0)
			return true;
	return false;
}

void lesson_merge(struct lesson *into, const struct lesson *later, struct arena *arena)
{
	for (size_t i = 0; i < later->rules.len; i++)
		if (!has_rule(into, later->rules.items[i].text))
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

/* Compare the first text with text `index`, under `lesson`. */
static int compare_under(struct learner *learner, const struct lesson *lesson, size_t index,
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

static bool has_changed_lines(const struct learner *learner)
{
	return !learner->difference.same && learner->difference.shape == SHAPE_TEXT;
}

static struct slice keep_text(const struct learner *learner, struct slice text)
{
	text.len = MIN(text.len, LONGEST_EXAMPLE);
	return text.ptr ? arena_slice(learner->arena, text) : text;
}

static bool add_rule(struct learner *learner, struct learned_rule rule)
{
	struct learned_rules *rules = &learner->lesson->rules;

	if (rules->len == MOST_RULES || has_rule(learner->lesson, rule.text))
		return false;
	rule.text = arena_strdup(learner->arena, rule.text);
	rule.example = keep_text(learner, rule.example);
	rule.other_example = keep_text(learner, rule.other_example);
	VEC_PUSH(learner->arena, rules, rule);
	return true;
}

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

/* The steps of learning look at the latest comparison.  Each returns 1 if it has added to the
 * lesson, 0, or -1. */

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
		has_learned |= add_rule(learner, round.rules.items[i]);
	has_learned |= raise_tolerance(learner, &lesson->absolute, learner->spec.absolute,
				       round.noise.absolute);
	has_learned |= raise_tolerance(learner, &lesson->relative, learner->spec.relative,
				       round.noise.relative);
	return has_learned;
}

static int add_order_rule(struct learner *learner, struct slice line, bool is_foreseen,
			  struct error *err)
{
	struct line_tokens tokens;

	line.len = MIN(line.len, LONGEST_EXAMPLE);
	if (tokenize(&tokens, &(struct tokenizer){ 0 }, slice_chomp(line), learner->scratch, err) <
	    0)
		return -1;
	const char *rule = order_rule(&tokens, learner->scratch);

	return rule && add_rule(learner, (struct learned_rule){ LEARNED_ORDER, rule, line,
								.is_foreseen = is_foreseen });
}

/* Two lines of one owner that both differ may have been swapped, which a rule would hide. */
static bool may_hide_a_swap(const struct moves *moves, const struct text_difference *text,
			    struct arena *arena)
{
	struct map owners = { 0 };

	for (size_t i = 0; i < moves->unlike.len; i++) {
		const struct unlike_pair *pair = &moves->unlike.items[i];
		const struct slice owner = { (const char *)&pair->owner, sizeof(pair->owner) };

		if (pair->is_free &&
		    text_compare_lines(text, &pair->lines, NULL, NULL) != LINES_MATCH &&
		    !map_add(arena, &owners, owner))
			return true;
	}
	return false;
}

static int learn_order(struct learner *learner, struct error *err)
{
	const struct text_difference *text = learner->difference.text;
	struct arena *scratch = learner->scratch;
	struct buffer outline = { 0 };
	struct map seen = { 0 };
	struct moves moves;
	int added = 0;
	bool has_learned = false;

	if (!moves_are_harmless(&moves, text, scratch) || may_hide_a_swap(&moves, text, scratch))
		return 0;
	for (size_t i = 0; added >= 0 && i < moves.free_lines.len && seen.len < MOST_RULES; i++) {
		const struct slice line = moves.free_lines.items[i];

		outline.len = 0;
		add_outline(&outline, slice_between(line.ptr, slice_end(topic_of(line))));
		if (map_get(&seen, buffer_slice(&outline)))
			continue;
		map_add(scratch, &seen, arena_slice(scratch, buffer_slice(&outline)));
		added = add_order_rule(learner, slice_chomp(line), false, err);
		has_learned |= added > 0;
	}
	buffer_release(&outline);
	return added < 0 ? -1 : has_learned;
}

/* Returns 1 if each text was equal to the first when its turn ended, 0, or -1. */
static int repeat(struct learner *learner, int (*step)(struct learner *, struct error *),
		  struct error *err)
{
	bool are_equal = true;

	for (size_t i = 1; i < learner->request->count; i++) {
		int learned = 1;

		for (size_t round = 0; learned > 0; round++) {
			if (compare_under(learner, learner->lesson, i, err) < 0)
				return -1;
			learned = round < MOST_ROUNDS && has_changed_lines(learner) ?
					  step(learner, err) :
					  0;
		}
		if (learned < 0)
			return -1;
		are_equal &= learner->difference.same;
	}
	return are_equal;
}

static int measure(size_t *out, struct learner *learner, const struct lesson *lesson,
		   struct error *err)
{
	*out = 0;
	for (size_t i = 1; i < learner->request->count; i++) {
		if (compare_under(learner, lesson, i, err) < 0)
			return -1;
		if (has_changed_lines(learner))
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
		if (compare_under(learner, learner->lesson, i, err) < 0)
			return -1;
		for (size_t j = 0;
		     has_changed_lines(learner) && j < learner->difference.text->hunks.len; j++)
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

/* The first text, as the rules so far leave it for [unordered_text]. */
static int filter_first(struct slice *out, struct learner *learner, struct error *err)
{
	struct arena *scratch = learner->scratch;
	const struct compare_spec spec =
		lesson_apply(learner->lesson, learner->request->spec, scratch);
	const struct filter *filter;

	if (comparer_filter(&filter, learner->comparer, &spec.filter, err) < 0)
		return -1;
	return filter_run_dependent(out, filter, learner->request->texts[0], scratch, err);
}

static int learn_clocks(struct learner *learner, struct error *err)
{
	struct learned_rules rules;
	struct slice text;

	if (filter_first(&text, learner, err) < 0 ||
	    clocks_find(&rules, &learner->tokenizer, text, learner->scratch, err) < 0)
		return -1;
	for (size_t i = 0; i < rules.len; i++)
		add_rule(learner, rules.items[i]);
	return 0;
}

static int learn_all_order(struct learner *learner, struct error *err)
{
	const struct learned_rules *rules = &learner->lesson->rules;
	const size_t first = rules->len;
	struct slice text;

	if (repeat(learner, learn_order, err) < 0)
		return -1;
	const size_t end = MIN(rules->len, first + MOST_GROUPS_MATCHED);

	if (first < end && filter_first(&text, learner, err) < 0)
		return -1;
	for (size_t i = first; i < end; i++) {
		const struct sibling_lines siblings =
			siblings_of(rules->items[i].example, text, learner->scratch);

		for (size_t j = 0; j < siblings.len; j++)
			if (add_order_rule(learner, siblings.items[j], true, err) < 0)
				return -1;
	}
	return 0;
}

static int guess_rule(struct leftover *out, struct learner *learner,
		      const struct changed_line *change, struct error *err)
{
	struct examined_pair pair;

	if (!change->first.ptr || !change->other.ptr)
		return 0;
	if (pair_examine(&pair, &learner->tokenizer, change, learner->difference.text->matcher,
			 learner->scratch, err) < 0)
		return -1;
	out->is_overruled = pair.is_overruled;
	if (pair.is_explained || pair.is_overruled || pair.first.len == 0 ||
	    pair.first.len != pair.other.len)
		return 0;
	struct line_token *token = &pair.first.items[pair.unexplained];

	if (token->type != pair.other.items[pair.unexplained].type || token->type == TOKEN_MARK)
		return 0;
	if (token->type != TOKEN_VALUE)
		token->pattern = token->type == TOKEN_NUMBER ? &any_number : &any_word;
	out->guess = value_rule(&pair.first, pair.unexplained,
				(struct anchor_reach){ MOST_WORDS_BEFORE, MOST_WORDS_AFTER },
				learner->arena);
	return 0;
}

static int note_leftovers(struct learner *learner, size_t index, struct error *err)
{
	struct changes changes;
	struct lesson *lesson = learner->lesson;

	if (changes_paired(&changes, learner->difference.text, &learner->tokenizer,
			   learner->scratch, err) < 0)
		return -1;
	lesson->leftover_count += changes.len;
	for (size_t i = 0; i < changes.len && lesson->leftovers.len < LEFTOVERS_LISTED; i++) {
		const struct changed_line *change = &changes.items[i];
		struct leftover leftover = { index, keep_text(learner, change->first),
					     keep_text(learner, change->other) };

		if (guess_rule(&leftover, learner, change, err) < 0)
			return -1;
		VEC_PUSH(learner->arena, &lesson->leftovers, leftover);
	}
	return 0;
}

static int check_lesson(struct learner *learner, struct error *err)
{
	learner->lesson->is_complete = true;
	for (size_t i = 1; i < learner->request->count; i++) {
		if (compare_under(learner, learner->lesson, i, err) < 0 ||
		    (has_changed_lines(learner) && note_leftovers(learner, i, err) < 0))
			return -1;
		learner->lesson->is_complete &= learner->difference.same;
	}
	return 0;
}

static int learn_well_known(struct learner *learner, struct error *err)
{
	const int are_equal = repeat(learner, learn_values, err);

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
	if (repeat(learner, learn_values, err) < 0 || drop_needless_rules(learner, err) < 0 ||
	    learn_clocks(learner, err) < 0 ||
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
