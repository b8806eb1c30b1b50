#include "advise/learn/anchor.h"

#include "advise/learn/brief.h"
#include "base/utf8.h"

enum { MAX_TOKENS_BEFORE = 32, MAX_TOKENS_AFTER = 6, SHORTEST_RULER = 4 };

static void add_with_any_digits(struct buffer *out, struct slice text)
{
	while (text.len > 0) {
		const bool is_digits = is_digit(text.ptr[0]);
		size_t len = 1;

		while (len < text.len && is_digit(text.ptr[len]) == is_digits)
			len++;
		if (is_digits)
			buffer_add_string(out, "\\d+");
		else
			add_as_regex(out, (struct slice){ text.ptr, len });
		text = slice_skip(text, len);
	}
}

static bool is_all_digits(struct slice text)
{
	return slice_leading(text, is_digit).len == text.len;
}

static const char *regex_of(const struct line_token *token)
{
	return token->regex ? token->regex : token->pattern->regex;
}

static void add_token(struct buffer *out, const struct line_token *token)
{
	if (token->is_hidden)
		buffer_add_string(out, token->pattern->placeholder);
	else if (token->pattern && token->differs)
		buffer_add_string(out, regex_of(token));
	else if (token->pattern && token->pattern->kind == LEARNED_DATE)
		add_moment_format(out, token->text);
	else if (token->type == TOKEN_NUMBER)
		buffer_add_string(out, is_all_digits(token->text) && !token->differs ? "\\d+" :
										       NUMBER_BYTE
					       "+");
	else if (token->type == TOKEN_VALUE || token->differs)
		add_with_any_digits(out, token->text);
	else
		add_as_regex(out, token->text);
}

/* Numbers are often aligned on the right, so the blanks before one come and go. */
static void add_padding(struct buffer *out, const struct line_token *token, bool is_first)
{
	const bool is_number = token->type == TOKEN_NUMBER || token->type == TOKEN_VALUE;

	if (token->padding_differs || (is_first && is_number))
		buffer_add_string(out, "\\s*");
	else if (slice_is(token->padding, " ") && !is_number)
		buffer_add_char(out, ' ');
	else if (token->padding.len > 0)
		buffer_add_string(out, "\\s+");
}

static bool is_plain_word(const struct line_token *token)
{
	return token->type == TOKEN_WORD && !token->is_in_temporary_path && !token->is_hidden;
}

/* The end of a row of dots that leads from a name to a column. */
static bool ends_leader(const struct line_tokens *line, size_t index)
{
	return index >= 2 && slice_is(line->items[index].text, ".") &&
	       slice_is(line->items[index - 1].text, ".");
}

static size_t context_start(const struct line_tokens *line, size_t index, unsigned most_words)
{
	unsigned words = 0;
	size_t start = index;

	/* A path counts from the name of its temporary folder. */
	if (line->items[index].is_in_temporary_path) {
		while (line->items[start].is_in_temporary_path)
			start--;
		start--;
	}
	for (; start > 0 && index - start < MAX_TOKENS_BEFORE; start--) {
		const struct line_token *token = &line->items[start - 1];

		if (words == most_words && (words > 0 || token->type != TOKEN_MARK))
			break;
		if (words > 0 && ends_leader(line, start - 1))
			break;
		if (words > 0 && token->is_hidden)
			return start - 1;
		words += is_plain_word(token);
	}
	return start;
}

/* How many tokens from `index` on are one mark, as in "=====". */
static size_t ruler_len(const struct line_tokens *line, size_t index, size_t end)
{
	const struct line_token *first = &line->items[index];
	size_t len = 1;

	while (first->type == TOKEN_MARK && index + len < end && first[len].padding.len == 0 &&
	       slice_equal(first[len].text, first->text))
		len++;
	return len;
}

/* Gives what the replacement starts with. */
static const char *add_before(struct buffer *out, const struct line_tokens *line, size_t index,
			      unsigned words)
{
	const struct line_token *value = &line->items[index];
	const size_t start = context_start(line, index, words);

	if (start == 0)
		buffer_add_char(out, '^');
	if (index == 0) {
		buffer_add_string(out, "\\s*");
		return "";
	}
	buffer_add_char(out, '(');
	if (start == index)
		buffer_add_string(out, "\\S");
	else if (start > 0 && is_plain_word(&line->items[start]) &&
		 line->items[start].padding.len > 0 && is_letter(line->items[start].text.ptr[0]))
		buffer_add_string(out, "\\b");
	for (size_t i = start; i < index; i++) {
		if (i > start || i == 0)
			add_padding(out, &line->items[i], i == 0);
		add_token(out, &line->items[i]);
		const size_t ruler = ruler_len(line, i, index);

		if (ruler >= SHORTEST_RULER) {
			buffer_add_char(out, '+');
			i += ruler - 1;
		}
	}
	const bool is_spaced = value->padding.len > 0;

	if (value->is_in_temporary_path || (!is_spaced && value[-1].type != TOKEN_MARK))
		buffer_add_string(out, value->padding_differs ? ")\\s*" : ")");
	else
		buffer_add_string(out, start < index && value[-1].type == TOKEN_MARK ? ")\\s*" :
										       ")\\s+");
	return is_spaced ? "\\1 " : "\\1";
}

static size_t context_end(const struct line_tokens *line, size_t index, unsigned most_words)
{
	unsigned words = 0;
	size_t end = index + 1;

	for (; end - index <= MAX_TOKENS_AFTER; end++) {
		const struct line_token *token = &line->items[end];

		if (token->differs || (token->type != TOKEN_MARK && token->type != TOKEN_WORD) ||
		    (words == most_words && (token->type == TOKEN_WORD || token->padding.len > 0)))
			break;
		words += token->type == TOKEN_WORD;
	}
	return end;
}

/* Gives what the replacement ends with. */
static const char *add_after(struct buffer *out, const struct line_tokens *line, size_t index,
			     unsigned words)
{
	const struct line_token *next = &line->items[index + 1];
	const size_t end = context_end(line, index, words);
	const bool is_padded = next->padding_differs || next->padding.len > 1;

	if (is_padded)
		buffer_add_string(out, "\\s*");
	if (end > index + 1) {
		buffer_add_string(out, "(?=");
		for (size_t i = index + 1; i < end; i++) {
			if (i > index + 1 || !is_padded)
				add_padding(out, &line->items[i], false);
			add_token(out, &line->items[i]);
		}
		buffer_add_char(out, ')');
	}
	return is_padded ? " " : "";
}

const char *value_rule(const struct line_tokens *line, size_t index, struct anchor_reach reach,
		       struct arena *arena)
{
	const struct pattern *pattern = line->items[index].pattern;
	struct buffer rule = { 0 };
	const char *start = add_before(&rule, line, index, reach.before);

	buffer_add_string(&rule, regex_of(&line->items[index]));
	const char *end = add_after(&rule, line, index, reach.after);

	buffer_printf(&rule, "{REPLACE %s%s%s}", start, pattern->placeholder, end);
	return buffer_finish(&rule, arena).ptr;
}
