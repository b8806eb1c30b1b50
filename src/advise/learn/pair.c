#include "advise/learn/pair.h"

#include <math.h>

#include "advise/learn/brief.h"
#include "advise/learn/cues.h"
#include "compare/text/line_match.h"

enum { LEAST_RANDOM_LEN = 6, LEAST_PID_LEN = 3, PHRASE_TOKENS = 5 };

static const double least_clock_scatter = 1e-5;
static const double least_epoch_seconds = 1e9;

struct examiner {
	struct examined_pair *pair;
	struct line_tolerances *tolerances;
	bool needs_cues;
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

/* The last part of a name such as `wall_time`, but for a unit, as in `elapsed_ms`. */
static struct slice last_part(struct slice word)
{
	const char *bar = memrchr(word.ptr, '_', word.len);
	const struct slice last = bar ? slice_between(bar + 1, slice_end(word)) : word;

	return bar && word_is_among(last, "s ms us ns kb mb") ?
		       last_part(slice_between(word.ptr, bar)) :
		       last;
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
		const struct pattern *pattern =
			named_by(examiner, tokens[i].text,
				 has_word_among(phrase, "elapsed wall cpu " WORK_WORDS));

		if (pattern || !word_is_among(tokens[i].text, filler_words))
			return pattern;
	}
	return NULL;
}

/* As in "took 12 steps" and "wall 300.5 K"; but a word that leads to a number is
 * that one's name. */
static bool has_other_unit(const struct line_token *number, const struct pattern *pattern)
{
	const struct line_token *word = number + 1, *next = word + 1;

	if (word->type != TOKEN_WORD || word_is_among(word->text, filler_words) ||
	    word_is_among(word->text, pattern->labels) ||
	    word_is_among(word->text, pattern->weak_labels))
		return false;
	next += slice_is(next->text, ":") || slice_is(next->text, "=");
	return next->type != TOKEN_NUMBER && next->type != TOKEN_VALUE;
}

static bool fits(const struct pattern *pattern, const struct decimal *number)
{
	if (number->text.ptr != number->body.ptr)
		return false;
	if (pattern->kind == LEARNED_PROCESS_ID || pattern->kind == LEARNED_ADDRESS)
		return decimal_is_integer(number) && number->text.len >= LEAST_PID_LEN;
	return pattern->kind != LEARNED_TIME || decimal_to_double(number) > least_epoch_seconds;
}

/* "CPU 1" and "user 1001" are no times; "elapsed_ms 12" is. */
static bool counts_time(const struct line_tokens *line, size_t index)
{
	const struct slice phrase =
		slice_between(line->items[index - MIN(index, PHRASE_TOKENS)].text.ptr,
			      line->items[index].text.ptr);

	return has_word_among(phrase,
			      "elapsed time duration runtime walltime cputime seconds secs ms");
}

static bool is_named_value(const struct examiner *examiner, size_t index,
			   const struct pattern *label, const struct decimal *a,
			   const struct decimal *b)
{
	const struct line_tokens *line = &examiner->pair->first;
	const bool is_duration = label->kind == LEARNED_DURATION;

	if (!fits(label, a) || !fits(label, b) || cue_for(line, index, label) == CUE_RESULT)
		return false;
	if ((is_duration || label->kind == LEARNED_USAGE) &&
	    has_other_unit(&line->items[index], label))
		return false;
	return !is_duration || !decimal_is_integer(a) || !decimal_is_integer(b) ||
	       counts_time(line, index);
}

/* "1.0000001 s" against "1.0000002 s" is a computed time, since no clock repeats itself so well. */
static bool is_computed(const struct decimal *a, const struct decimal *b)
{
	const double first = decimal_to_double(a);

	return first < least_epoch_seconds && !decimal_is_integer(a) &&
	       fabs(first - decimal_to_double(b)) <= least_clock_scatter * fabs(first);
}

static bool is_admitted(const struct examiner *examiner, const struct decimal *a,
			const struct decimal *b)
{
	return examiner->tolerances &&
	       requirement_admits(requirement_for(examiner->tolerances, a), a, b, NULL);
}

static bool explain_number(const struct examiner *examiner, size_t index)
{
	struct line_token *token = &examiner->pair->first.items[index];
	const struct pattern *label = label_of(examiner, index);
	struct decimal a, b;

	if (!decimal_parse(&a, token->text) ||
	    !decimal_parse(&b, examiner->pair->other.items[index].text))
		return false;
	if (is_admitted(examiner, &a, &b))
		return true;
	token->is_hidden =
		label && is_named_value(examiner, index, label, &a, &b) && !is_computed(&a, &b);
	token->pattern = token->is_hidden ? label : NULL;
	return token->is_hidden;
}

/* Whether two values differ only in the numbers that they start with. */
static bool read_amounts(struct decimal *a, struct decimal *b, struct slice first,
			 struct slice other)
{
	const size_t first_len = decimal_read(a, first), other_len = decimal_read(b, other);

	return first_len && other_len &&
	       slice_equal(slice_skip(first, first_len), slice_skip(other, other_len));
}

static int class_of(char byte)
{
	return is_digit(byte) ? 0 : byte >= 'a' ? 1 : 2;
}

/* Not as a person would name a file: "step_100", "Result1". */
static bool looks_random(struct slice name)
{
	enum { LEAST_TURNS = 3, LEAST_DIGITS = 6 };
	size_t turns = 0, digits = 0;
	int last = -1;

	if (name.len < LEAST_RANDOM_LEN)
		return false;
	for (size_t i = 0; i < name.len; i++) {
		if (name.ptr[i] == '_')
			continue;
		turns += last >= 0 && class_of(name.ptr[i]) != last;
		last = class_of(name.ptr[i]);
		digits += is_digit(name.ptr[i]);
	}
	return slice_starts_with(name, "tmp") || turns >= LEAST_TURNS ||
	       (digits >= LEAST_DIGITS && !slice_find(name, slice_of("00")));
}

/* A program names the files that it puts into its temporary folder by what they hold. */
static bool is_file_in_subfolder(const struct line_token *token)
{
	size_t slashes = 0;

	for (const struct line_token *next = token; next->is_in_temporary_path; next++)
		if (slice_is(next->text, "/"))
			return false;
	for (; token->is_in_temporary_path; token--)
		slashes += slice_is(token->text, "/");
	return slashes > 1;
}

static bool is_temporary_name(const struct examiner *examiner, const struct line_token *token,
			      struct slice other)
{
	if (looks_random(token->text) || looks_random(other))
		return true;
	return !examiner->needs_cues && !is_file_in_subfolder(token) &&
	       (have_one_outline(token->text, other) ||
		(token->text.len == other.len && other.len >= LEAST_RANDOM_LEN));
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
		struct decimal a, b;

		if (token->pattern->kind == LEARNED_DURATION &&
		    read_amounts(&a, &b, token->text, other->text) && is_computed(&a, &b))
			return is_admitted(examiner, &a, &b);
		/* Without a cue, two values such as "5m" may be lengths. */
		if (slice_ends_with(token->text, "m") && slice_ends_with(other->text, "m") &&
		    token->pattern->kind == LEARNED_DURATION && !label_of(examiner, index))
			return false;
		const enum cue cue = cue_for(&examiner->pair->first, index, token->pattern);

		token->is_hidden = cue == CUE_VARIES || (cue == CUE_NONE && !examiner->needs_cues);
	} else if (token->type == TOKEN_WORD && token->is_in_temporary_path) {
		token->pattern = &temporary_name;
		token->is_hidden = is_temporary_name(examiner, token, other->text);
	}
	return token->is_hidden;
}

static void walk(const struct examiner *examiner)
{
	struct examined_pair *pair = examiner->pair;

	for (size_t i = 0; i < MIN(pair->first.len, pair->other.len); i++) {
		struct line_token *token = &pair->first.items[i];
		const struct line_token *other = &pair->other.items[i];

		token->padding_differs = !slice_equal(token->padding, other->padding);
		token->differs = !slice_equal(token->text, other->text);
		if (!token->differs || explain(examiner, i))
			continue;
		pair->is_explained = false;
		/* After other words, the lines are about different things. */
		if (token->type != other->type ||
		    (token->type != TOKEN_NUMBER && !have_one_outline(token->text, other->text)))
			return;
	}
}

int pair_examine(struct examined_pair *out, struct tokenizer *tokenizer,
		 const struct changed_line *change, const struct line_matcher *matcher,
		 struct arena *arena, struct error *err)
{
	struct slice first = change->first, other = change->other;
	struct line_tolerances tolerances;

	*out = (struct examined_pair){ 0 };
	first.len -= slice_ends_with(first, "\r");
	other.len -= slice_ends_with(other, "\r");
	if (MAX(first.len, other.len) > LONGEST_LINE)
		return 0;
	if (tokenize(&out->first, tokenizer, first, arena, err) < 0 ||
	    tokenize(&out->other, tokenizer, other, arena, err) < 0)
		return -1;
	out->is_explained = true;
	if (matcher)
		line_tolerances_init(&tolerances, matcher, change->coverage, first);
	walk(&(struct examiner){ out, matcher ? &tolerances : NULL, tokenizer->needs_cues });
	for (size_t i = 0; i < MIN(out->first.len, out->other.len); i++) {
		struct line_token *token = &out->first.items[i];
		const struct line_token *its_other = &out->other.items[i];

		if (token->type == TOKEN_VALUE && token->differs &&
		    token->pattern == its_other->pattern &&
		    choose_brief(token, its_other->text, tokenizer, arena, err) < 0)
			return -1;
	}
	return 0;
}
