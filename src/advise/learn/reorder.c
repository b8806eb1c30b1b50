#include "advise/learn/reorder.h"

#include "advise/learn/anchor.h"
#include "advise/learn/moves.h"
#include "advise/learn/owner.h"
#include "advise/learn/pair.h"
#include "advise/learn/siblings.h"
#include "base/map.h"

enum { MOST_GROUPS_MATCHED = 8 };

static int add_order_rule(struct learner *learner, struct slice line, bool is_foreseen,
			  struct error *err)
{
	const char *rule;

	line.len = MIN(line.len, LONGEST_EXAMPLE);
	if (order_rule(&rule, line, learner->scratch, err) < 0)
		return -1;
	return rule &&
	       learner_add_rule(learner, (struct learned_rule){ LEARNED_ORDER, rule, line,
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

int learn_all_order(struct learner *learner, struct error *err)
{
	const struct learned_rules *rules = &learner->lesson->rules;
	const size_t first = rules->len;
	struct slice text;

	if (learner_repeat(learner, learn_order, err) < 0)
		return -1;
	const size_t end = MIN(rules->len, first + MOST_GROUPS_MATCHED);

	if (first < end && learner_filter_first(&text, learner, err) < 0)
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
