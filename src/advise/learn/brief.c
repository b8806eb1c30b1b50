#include "advise/learn/brief.h"

/* Beside a year or a time of day, any word will do for a name; "Jan 3" alone is
 * too like "Job 3". */
static const char *name_regex(struct slice name, struct slice moment)
{
	bool is_distinct = slice_find(moment, slice_of(":"));

	for (size_t i = 0; i < moment.len; i++)
		is_distinct |= slice_leading(slice_skip(moment, i), is_digit).len == strlen("2000");
	if (name.len == 1)
		return name.ptr[0] == 'T' ? "T" : name.ptr[0] == 'h' ? "h" : "Z";
	if (is_distinct ||
	    word_is_among((struct slice){ name.ptr, 3 }, "mon tue wed thu fri sat sun"))
		return "\\w+";
	return "(Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*";
}

/* How much of `rest` is the seconds of a time of day, with their fraction if they have one. */
static size_t seconds_len(struct slice rest, struct slice before)
{
	const size_t whole = slice_leading(rest, is_digit).len;

	if (before.len < strlen("0:00:") || slice_end(before)[-1] != ':' ||
	    slice_end(before)[-4] != ':')
		return 0;
	rest = slice_skip(rest, whole);
	return whole + (slice_starts_with(rest, ".") ?
				1 + slice_leading(slice_skip(rest, 1), is_digit).len :
				0);
}

static size_t add_moment_part(struct buffer *out, struct slice moment, size_t at)
{
	const struct slice rest = slice_skip(moment, at), before = { moment.ptr, at };
	const char byte = rest.ptr[0];
	size_t len;

	if ((len = seconds_len(rest, before)) > 0)
		buffer_add_string(out, "[\\d.]+");
	else if ((len = slice_leading(rest, is_digit).len) > 0)
		buffer_add_string(out, "\\d+");
	else if ((len = slice_leading(rest, is_letter).len) > 0)
		buffer_add_string(out, name_regex((struct slice){ rest.ptr, len }, moment));
	else if ((len = slice_leading(rest, is_blank).len) > 0)
		buffer_add_string(out, is_digit(rest.ptr[len]) ? " +" : " ");
	else if (is_sign(byte) && slice_find(before, slice_of(":")))
		buffer_add_string(out, "[-+]");
	else
		buffer_printf(out, "%s%c", byte == '.' ? "\\" : "", byte);
	return MAX(len, 1);
}

void add_moment_format(struct buffer *out, struct slice moment)
{
	for (size_t at = 0; at < moment.len;)
		at += add_moment_part(out, moment, at);
}

static const char *format_of(struct slice moment, struct arena *arena)
{
	struct buffer format = { 0 };

	add_moment_format(&format, moment);
	return buffer_finish(&format, arena).ptr;
}

/* The longer goes first, since the other may be its start. */
static const char *moment_regex(struct slice first, struct slice other, struct arena *arena)
{
	const char *a = format_of(first, arena), *b = format_of(other, arena);
	const bool is_longer = strlen(a) > strlen(b);

	if (strcmp(a, b) == 0)
		return a;
	return arena_printf(arena, "(%s|%s)", is_longer ? a : b, is_longer ? b : a);
}

/* A program that prints every digit it has turns to an exponent for a small value. */
static bool may_gain_exponent(struct slice value)
{
	enum { LEAST_DECIMALS = 7 };
	struct decimal number;

	return decimal_read(&number, value) > 0 && number.decimals >= LEAST_DECIMALS;
}

int choose_brief(struct line_token *token, struct slice other, struct tokenizer *tokenizer,
		 struct arena *arena, struct error *err)
{
	const struct pattern *shape = token->pattern;
	const struct regex **compiled = tokenizer->briefs[shape - shapes];

	if (shape->kind == LEARNED_DATE || shape->kind == LEARNED_TIME)
		token->regex = moment_regex(token->text, other, arena);
	for (size_t i = 0; !token->regex && i < MAX_BRIEFS && shape->briefs[i]; i++) {
		if (may_gain_exponent(token->text) && !strstr(shape->briefs[i], EXPONENT))
			continue;
		if (!compiled[i] && comparer_regex(&compiled[i], tokenizer->comparer,
						   shape->briefs[i], REGEX_WHOLE, err) < 0)
			return -1;
		int fits = regex_test(compiled[i], token->text, err);

		if (fits > 0)
			fits = regex_test(compiled[i], other, err);
		if (fits < 0)
			return -1;
		if (fits)
			token->regex = shape->briefs[i];
	}
	return 0;
}
