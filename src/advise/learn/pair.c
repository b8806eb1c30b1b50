#include "advise/learn/pair.h"

#include <math.h>

enum { LEAST_RANDOM_LEN = 6, LEAST_PID_LEN = 3 };

static const double most_relative_noise = 1e-5;
static const double nearly_zero = 1e-10;

struct examiner {
	struct examined_pair *pair;
	const struct tolerance *tolerance;
	bool needs_cues;
	bool holds_result;
};

void add_outline(struct buffer *out, struct slice line)
{
	for (size_t i = 0; i < line.len; i++) {
		const char byte = line.ptr[i];

		if (!is_digit(byte) && byte != ' ' && byte != '-')
			buffer_add_char(out, byte);
		else if (is_digit(byte) && (i == 0 || !is_digit(line.ptr[i - 1])))
			buffer_add_char(out, '0');
	}
}

static bool have_one_outline(struct slice a, struct slice b)
{
	struct buffer first = { 0 }, other = { 0 };

	add_outline(&first, a);
	add_outline(&other, b);
	const bool are_alike = slice_equal(buffer_slice(&first), buffer_slice(&other));

	buffer_release(&first);
	buffer_release(&other);
	return are_alike;
}

/* The last part of a name such as `wall_time`. */
static struct slice last_part(struct slice word)
{
	const char *bar = memrchr(word.ptr, '_', word.len);

	return bar ? slice_between(bar + 1, slice_end(word)) : word;
}

static const struct pattern *named_by(const struct examiner *examiner, struct slice word,
				      bool is_qualified)
{
	for (const struct pattern *pattern = labelled_numbers; pattern->regex; pattern++)
		if (word_is_among(last_part(word), pattern->labels) ||
		    ((!examiner->needs_cues || is_qualified) &&
		     word_is_among(last_part(word), pattern->weak_labels)))
			return pattern;
	return NULL;
}

/* The word before a number names it, as in "CPU time (s): 0.3"; or one that touches it, or that
 * ends a phrase, as in "0.3user" and "(0.3 wall clock)". */
static const struct pattern *label_of(const struct examiner *examiner, size_t index)
{
	const struct line_token *tokens = examiner->pair->first.items;
	const struct line_token *next = &tokens[index + 1];

	if (next->type == TOKEN_WORD &&
	    (next->padding.len == 0 || (index > 0 && slice_is(tokens[index - 1].text, "(")))) {
		const struct pattern *pattern = named_by(examiner, next->text, false);

		if (pattern)
			return pattern;
	}
	for (size_t i = index; i-- > 0;) {
		if (tokens[i].type == TOKEN_MARK)
			continue;
		if (tokens[i].type != TOKEN_WORD)
			break;
		const struct slice phrase =
			slice_between(tokens[i ? i - 1 : 0].text.ptr, slice_end(tokens[i].text));
		const struct pattern *pattern = named_by(
			examiner, tokens[i].text, has_word_among(phrase, "elapsed wall cpu"));

		if (pattern || !word_is_among(tokens[i].text, filler_words))
			return pattern;
	}
	return NULL;
}

static bool fits(const struct pattern *pattern, const struct decimal *number)
{
	const bool is_id = pattern->kind == LEARNED_PROCESS_ID || pattern->kind == LEARNED_ADDRESS;

	if (!is_digit(number->text.ptr[0]))
		return false;
	return !is_id || (decimal_is_integer(number) && number->text.len >= LEAST_PID_LEN);
}

static bool is_noise(struct noise *noise, const struct decimal *a, const struct decimal *b)
{
	const double first = decimal_to_double(a), other = decimal_to_double(b);
	const double error = fabs(first - other);

	if (decimal_is_integer(a) && decimal_is_integer(b))
		return false;
	if (error > 0 && error <= most_relative_noise * fabs(first))
		noise->relative = fmax(noise->relative, error / fabs(first));
	else if (fmax(fabs(first), fabs(other)) <= nearly_zero)
		noise->absolute = fmax(noise->absolute, fmax(error, 1e-16 * (error == 0)));
	else
		return false;
	return true;
}

static bool explain_number(const struct examiner *examiner, size_t index)
{
	struct line_token *token = &examiner->pair->first.items[index];
	const struct pattern *label = examiner->holds_result ? NULL : label_of(examiner, index);
	struct decimal a, b;

	if (!decimal_parse(&a, token->text) ||
	    !decimal_parse(&b, examiner->pair->other.items[index].text))
		return false;
	if (tolerance_is_on(examiner->tolerance) &&
	    tolerance_admits_decimals(examiner->tolerance, &a, &b, NULL))
		return true;
	/* Seconds since 1970 differ only in their last digits too. */
	const bool is_moment =
		label && (label->kind == LEARNED_TIME || decimal_to_double(&a) > 1e9);

	if (!is_moment && is_noise(&examiner->pair->noise, &a, &b))
		return !examiner->needs_cues;
	token->is_hidden = label && fits(label, &a) && fits(label, &b);
	token->pattern = token->is_hidden ? label : NULL;
	return token->is_hidden;
}

/* "1.0000001 s" against "1.0000002 s" is a computed time, and no clock's. */
static bool is_noisy_quantity(const struct examiner *examiner, struct slice first,
			      struct slice other)
{
	struct decimal a, b;
	const size_t first_len = decimal_read(&a, first), other_len = decimal_read(&b, other);

	return first_len && other_len &&
	       slice_equal(slice_skip(first, first_len), slice_skip(other, other_len)) &&
	       is_noise(&examiner->pair->noise, &a, &b);
}

static bool looks_random(struct slice name)
{
	bool is_mixed = slice_starts_with(name, "tmp");

	for (size_t i = 1; i < name.len; i++)
		is_mixed |= name.ptr[i] < 'a';
	return is_mixed && name.len >= LEAST_RANDOM_LEN;
}

static bool explain(const struct examiner *examiner, size_t index)
{
	struct line_token *token = &examiner->pair->first.items[index];
	const struct line_token *other = &examiner->pair->other.items[index];

	if (token->type != other->type || token->pattern != other->pattern)
		return false;
	if (token->type == TOKEN_NUMBER)
		return explain_number(examiner, index);
	if (token->type == TOKEN_VALUE) {
		if (token->pattern->kind == LEARNED_DURATION &&
		    is_noisy_quantity(examiner, token->text, other->text))
			return !examiner->needs_cues;
		/* Without a cue, two values such as "5m" may be lengths. */
		if (slice_ends_with(token->text, "m") && slice_ends_with(other->text, "m") &&
		    token->pattern->kind == LEARNED_DURATION && !label_of(examiner, index))
			return false;
		token->is_hidden = !token->pattern->cues || !examiner->holds_result;
	} else if (token->type == TOKEN_WORD && token->is_in_temporary_path) {
		token->pattern = &temporary_name;
		token->is_hidden =
			looks_random(token->text) || looks_random(other->text) ||
			(!examiner->needs_cues && (have_one_outline(token->text, other->text) ||
						   (token->text.len == other->text.len &&
						    token->text.len >= LEAST_RANDOM_LEN)));
	}
	return token->is_hidden;
}

/* Only the words that lead up to a value say what it is. */
static bool follows_result_word(const struct line_tokens *line, size_t index)
{
	size_t start = index;

	while (start > 0 && line->items[start - 1].type != TOKEN_NUMBER &&
	       line->items[start - 1].type != TOKEN_VALUE)
		start--;
	return has_word_among(
		slice_between(line->items[start].text.ptr, line->items[index].text.ptr),
		result_words);
}

static void walk(struct examiner *examiner)
{
	struct examined_pair *pair = examiner->pair;

	for (size_t i = 0; i < MIN(pair->first.len, pair->other.len); i++) {
		struct line_token *token = &pair->first.items[i];
		const struct line_token *other = &pair->other.items[i];

		token->padding_differs = !slice_equal(token->padding, other->padding);
		token->differs = !slice_equal(token->text, other->text);
		if (!token->differs)
			continue;
		examiner->holds_result = follows_result_word(&pair->first, i);
		if (explain(examiner, i))
			continue;
		if (pair->is_explained)
			pair->unexplained = i;
		pair->is_explained = false;
		/* After other words, the lines are about different things. */
		if (token->type != other->type ||
		    (token->type != TOKEN_NUMBER && !have_one_outline(token->text, other->text)))
			return;
	}
}

int pair_examine(struct examined_pair *out, struct tokenizer *tokenizer, struct slice first,
		 struct slice other, const struct tolerance *tolerance, struct arena *arena,
		 struct error *err)
{
	*out = (struct examined_pair){ 0 };
	first.len -= slice_ends_with(first, "\r");
	other.len -= slice_ends_with(other, "\r");
	if (MAX(first.len, other.len) > LONGEST_LINE)
		return 0;
	if (tokenize(&out->first, tokenizer, first, arena, err) < 0 ||
	    tokenize(&out->other, tokenizer, other, arena, err) < 0)
		return -1;
	out->is_explained = true;
	walk(&(struct examiner){ out, tolerance, tokenizer->needs_cues });
	return 0;
}
