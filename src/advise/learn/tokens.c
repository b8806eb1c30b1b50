#include "advise/learn/tokens.h"

/* For each byte of a line, the value that it is part of. */
struct claims {
	struct slice line;
	struct claim {
		const struct pattern *pattern;
		size_t end;
	} * bytes;
	const struct pattern *sought;
};

static bool claim_match(void *context, const struct slice *groups)
{
	const struct claims *claims = context;
	const size_t start = (size_t)(groups[0].ptr - claims->line.ptr);
	const size_t end = start + groups[0].len;

	for (size_t i = start; i < end; i++)
		if (claims->bytes[i].pattern)
			return true;
	for (size_t i = start; i < end; i++)
		claims->bytes[i] = (struct claim){ claims->sought, end };
	return true;
}

static bool has_any_byte(struct slice line, const char *bytes)
{
	for (; *bytes; bytes++)
		if (memchr(line.ptr, *bytes, line.len))
			return true;
	return false;
}

static bool could_hold(const struct tokenizer *tokenizer, const struct pattern *shape,
		       struct slice line)
{
	if (shape->bytes && !has_any_byte(line, shape->bytes))
		return false;
	return !shape->cues || (shape->varies_without_cue && !tokenizer->needs_cues) ||
	       has_word_among(line, shape->cues);
}

static int claim_values(struct claims *claims, struct tokenizer *tokenizer, struct arena *arena,
			struct error *err)
{
	for (size_t i = 0; tokenizer->comparer && i < SHAPE_COUNT; i++) {
		const struct pattern *shape = claims->sought = &shapes[i];

		if (!could_hold(tokenizer, shape, claims->line))
			continue;
		if (!tokenizer->shapes[i] &&
		    comparer_regex(&tokenizer->shapes[i], tokenizer->comparer,
				   arena_printf(arena, "%s%s", shape->after, shape->regex),
				   REGEX_ANYWHERE, err) < 0)
			return -1;
		if (regex_each(tokenizer->shapes[i], claims->line, claim_match, claims, err) < 0)
			return -1;
	}
	return 0;
}

static bool is_word_byte(char byte)
{
	return is_name_character(byte) || (unsigned char)byte >= 0x80;
}

/* A full stop after it is no part of it, nor is a hyphen that joins it to a word. */
static size_t number_len(struct slice text, bool follows_word)
{
	struct decimal number;

	if (follows_word && !is_digit(text.ptr[0]))
		return 0;
	const size_t len = decimal_read(&number, text);

	if (len == 0 || number.kind != DECIMAL_FINITE)
		return 0;
	return len - (text.ptr[len - 1] == '.');
}

static bool stays_in_temporary_path(const struct line_tokens *before,
				    const struct line_token *token)
{
	if (before->len == 0 || token->padding.len > 0)
		return false;
	const struct line_token *last = &before->items[before->len - 1];

	if (last->is_in_temporary_path)
		return is_word_byte(token->text.ptr[0]) ||
		       has_any_byte((struct slice){ token->text.ptr, 1 }, "/.-+");
	return token->text.ptr[0] == '/' && before->len > 1 && slice_is(last[-1].text, "/") &&
	       word_is_among(last->text, "tmp temp shm folders scratch");
}

/* `token->text` starts as all that lies before the next value. */
static void cut_plain(struct line_token *token, const struct line_tokens *before)
{
	const bool follows_word =
		before->len > 0 && token->padding.len == 0 && is_word_byte(token->text.ptr[-1]);
	const size_t number =
		token->is_in_temporary_path ? 0 : number_len(token->text, follows_word);
	const size_t word = number ? 0 : slice_leading(token->text, is_word_byte).len;

	token->type = number ? TOKEN_NUMBER : word ? TOKEN_WORD : TOKEN_MARK;
	token->text.len = MAX(number + word, 1);
}

int tokenize(struct line_tokens *out, struct tokenizer *tokenizer, struct slice line,
	     struct arena *arena, struct error *err)
{
	struct claims claims = { line, ARENA_ARRAY(arena, struct claim, line.len + 1) };
	size_t at = 0, next_value = 0;

	*out = (struct line_tokens){ 0 };
	if (claim_values(&claims, tokenizer, arena, err) < 0)
		return -1;
	for (;;) {
		struct line_token token = { TOKEN_END, .padding.ptr = line.ptr + at };

		for (; at < line.len && (line.ptr[at] == ' ' || line.ptr[at] == '\t'); at++)
			token.padding.len++;
		next_value = MAX(next_value, at);
		while (next_value < line.len && !claims.bytes[next_value].pattern)
			next_value++;
		token.text = (struct slice){ line.ptr + at, next_value - at };
		if (at == line.len) {
			VEC_PUSH(arena, out, token);
			return 0;
		}
		token.is_in_temporary_path = stays_in_temporary_path(out, &token);
		token.pattern = claims.bytes[at].pattern;
		if (token.pattern) {
			token.type = TOKEN_VALUE;
			token.text.len = claims.bytes[at].end - at;
		} else {
			cut_plain(&token, out);
		}
		at += token.text.len;
		VEC_PUSH(arena, out, token);
	}
}
