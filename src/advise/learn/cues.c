#include "advise/learn/cues.h"

#define STAMP_WORDS                                                                               \
	"started starting begun began finished ended completed generated created built compiled " \
	"written printed saved modified run ran executed launched submitted logged timestamp ts " \
	"now today info debug warn warning error"

static const char result_words[] = "checksum crc hash digest sha md seed version result simulated";

static const struct vocabulary {
	const char *varies, *results;
	const char *varies_alone; /* if no other word leads up to the value */
} vocabularies[LEARNED_USAGE + 1] = {
	[LEARNED_DURATION] = { CLOCK_WORDS " timing real user sys eta",
			       "simulation sim model physical travel period step timestep dt t at "
			       "final timeout limit interval" },
	[LEARNED_DATE] = { STAMP_WORDS, "simulation sim", "date time on at" },
	[LEARNED_TIME] = { STAMP_WORDS, "simulation sim", "date time on at" },
	[LEARNED_ADDRESS] = { "at address addr pointer ptr this localhost", "flags mask value" },
	[LEARNED_ID] = { "session request transaction container", "size count total" },
	[LEARNED_USAGE] = { MEMORY_WORDS, "leak leaked lost limit" },
};

/* As in "solved in 3 s". */
static const char work_done[] = "passed failed ok done finished completed solved built compiled "
				"ran tests loaded read wrote written processed parsed generated";

static bool is_placeholder(const struct line_token *tokens, size_t index)
{
	return index > 0 && slice_is(tokens[index - 1].text, "<") &&
	       tokens[index].type == TOKEN_WORD && slice_is(tokens[index + 1].text, ">");
}

/* Step back to the word before, unless another value comes first: that word would speak of it. */
static bool step_to_word(const struct line_token *tokens, size_t *index)
{
	while (*index > 0) {
		if (tokens[--*index].type != TOKEN_MARK)
			return tokens[*index].type == TOKEN_WORD && !is_placeholder(tokens, *index);
	}
	return false;
}

static const struct line_token *after_marks(const struct line_token *token)
{
	while (token->type == TOKEN_MARK)
		token++;
	return token;
}

static bool times_some_work(const struct line_token *tokens, size_t index)
{
	if (word_is_among(tokens[index + 1].text, CLOCK_WORDS) &&
	    after_marks(&tokens[index + 2])->type == TOKEN_END)
		return true;
	if (!step_to_word(tokens, &index))
		return false;
	const struct slice word = tokens[index].text;
	const struct slice before = slice_between(tokens[0].text.ptr, word.ptr);

	if (word_is_among(word, "in"))
		return has_word_among(before, work_done);
	if (word_is_among(word, "passed failed ok done"))
		return true;
	return step_to_word(tokens, &index) &&
	       ((word_is_among(word, "time") && word_is_among(tokens[index].text, WORK_WORDS)) ||
		(word_is_among(word, "used") && word_is_among(tokens[index].text, "time")));
}

/* A log's line starts with a time of day and goes on in words; a table's goes on in numbers. */
static bool is_log_stamp(const struct line_token *tokens, size_t index)
{
	const struct line_token *next = after_marks(&tokens[index + 1]);

	for (size_t i = 0; i < index; i++)
		if (tokens[i].type == TOKEN_NUMBER ||
		    (tokens[i].type == TOKEN_WORD && !is_placeholder(tokens, i)))
			return false;
	if (next->type == TOKEN_VALUE && next->pattern->kind == LEARNED_TIME)
		return after_marks(next + 1)->type != TOKEN_NUMBER;
	return slice_find(tokens[index].text, slice_of(":")) && next->type != TOKEN_NUMBER;
}

/* Such as the rate in "took 2 s (50 it/s)". */
static bool follows_a_clock(const struct line_token *tokens, size_t index)
{
	while (index-- > 0)
		if (tokens[index].is_hidden && tokens[index].pattern->kind == LEARNED_DURATION)
			return true;
	return false;
}

/* The nearest word that says anything decides. */
static enum cue cue_of_words(const struct line_token *tokens, size_t index,
			     const struct pattern *pattern)
{
	const struct vocabulary *words = &vocabularies[pattern->kind];
	size_t count = 0;
	bool would_do_alone = false;

	for (; step_to_word(tokens, &index); count++) {
		const struct slice word = tokens[index].text;

		if (has_word_among(word, result_words) || has_word_among(word, words->results))
			return CUE_RESULT;
		if (has_word_among(word, words->varies) || has_word_among(word, pattern->labels))
			return CUE_VARIES;
		would_do_alone = word_is_among(word, words->varies_alone);
	}
	return count == 1 && would_do_alone ? CUE_VARIES : CUE_NONE;
}

/* The system moves what it maps in a space of 48 bits; a word of 32 or 64 is likelier data. */
static bool is_mapped_address(struct slice text)
{
	enum { LEAST_DIGITS = 9, MAX_DIGITS = 12 };

	for (text = slice_skip(text, strlen("0x")); slice_starts_with(text, "0");)
		text = slice_skip(text, 1);
	return text.len >= LEAST_DIGITS && text.len <= MAX_DIGITS;
}

enum cue cue_for(const struct line_tokens *line, size_t index, const struct pattern *pattern)
{
	const struct line_token *tokens = line->items;
	const enum learned_kind kind = pattern->kind;

	if (kind == LEARNED_DURATION && times_some_work(tokens, index))
		return CUE_VARIES;
	const enum cue cue = cue_of_words(tokens, index, pattern);

	if (kind == LEARNED_ADDRESS && slice_starts_with(tokens[index].text, "0x"))
		return cue == CUE_VARIES && !is_mapped_address(tokens[index].text) ? CUE_NONE : cue;
	if (cue != CUE_NONE)
		return cue;
	if (kind == LEARNED_DATE || kind == LEARNED_TIME)
		return is_log_stamp(tokens, index) ? CUE_VARIES : CUE_NONE;
	if (kind == LEARNED_USAGE)
		return follows_a_clock(tokens, index) ? CUE_VARIES : CUE_NONE;
	/* The shapes of the rest leave little doubt. */
	return kind == LEARNED_DURATION || kind == LEARNED_ID ? CUE_NONE : CUE_VARIES;
}
