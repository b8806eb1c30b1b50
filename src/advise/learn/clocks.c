#include "advise/learn/clocks.h"

#include "advise/learn/anchor.h"
#include "advise/learn/brief.h"

enum { MOST_FOUND = 100 };

/* Not "elapsed" or "took", which simulations say of their own time too. */
static const char clock_phrase[] =
	"(?i)\\b(?:wall[- ]?(?:clock )?time|cpu time|time used|time \\(real\\)|"
	"(?:passed|failed|tests?) in)[:=\\t ]+(?=\\d)";

struct phrase_ends {
	VEC_OF(const char *);
	struct arena *arena;
};

static bool note_end(void *context, const struct slice *groups)
{
	struct phrase_ends *ends = context;

	VEC_PUSH(ends->arena, ends, slice_end(groups[0]));
	return ends->len < MOST_FOUND;
}

int clocks_find(struct learned_rules *out, struct tokenizer *tokenizer, struct slice filtered,
		struct arena *arena, struct error *err)
{
	const struct anchor_reach reach = { MOST_WORDS_BEFORE, MOST_WORDS_AFTER };
	struct phrase_ends ends = { .arena = arena };
	const struct regex *phrase;

	*out = (struct learned_rules){ 0 };
	if (regex_compile(&phrase, clock_phrase, NOWHERE, arena, err) < 0 ||
	    regex_each(phrase, filtered, note_end, &ends, err) < 0)
		return -1;
	for (size_t i = 0; i < ends.len; i++) {
		const struct slice line = slice_chomp(
			slice_line_at(filtered, (size_t)(ends.items[i] - filtered.ptr)));
		struct line_tokens tokens = { 0 };

		if (line.len <= LONGEST_LINE && tokenize(&tokens, tokenizer, line, arena, err) < 0)
			return -1;
		for (size_t j = 0; j < tokens.len; j++) {
			struct line_token *token = &tokens.items[j];

			if (token->text.ptr != ends.items[i] || token->type != TOKEN_VALUE ||
			    token->pattern->kind != LEARNED_DURATION)
				continue;
			if (choose_brief(token, token->text, tokenizer, arena, err) < 0)
				return -1;
			VEC_PUSH(arena, out,
				 (struct learned_rule){ LEARNED_DURATION,
							value_rule(&tokens, j, reach, arena),
							token->text, .is_foreseen = true });
		}
	}
	return 0;
}
