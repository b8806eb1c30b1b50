#include "advise/learn/leftovers.h"

#include "advise/learn/anchor.h"
#include "advise/learn/pair.h"

enum { LEFTOVERS_LISTED = 10 };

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
		struct leftover leftover = { index, learner_keep(learner, change->first),
					     learner_keep(learner, change->other) };

		if (guess_rule(&leftover, learner, change, err) < 0)
			return -1;
		VEC_PUSH(learner->arena, &lesson->leftovers, leftover);
	}
	return 0;
}

int check_lesson(struct learner *learner, struct error *err)
{
	learner->lesson->is_complete = true;
	for (size_t i = 1; i < learner->request->count; i++) {
		if (learner_compare(learner, learner->lesson, i, err) < 0 ||
		    (learner_has_changes(learner) && note_leftovers(learner, i, err) < 0))
			return -1;
		learner->lesson->is_complete &= learner->difference.same;
	}
	return 0;
}
