#include "regex/ecmascript.h"

#include <ctype.h>

#include "base/buffer.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Each step gives the cause of a refusal, or NULL. */
struct translation {
	const char *next;
	struct buffer out;
	long open_groups;
};

static void emit(struct translation *t, const char *text, size_t consumed)
{
	buffer_add_string(&t->out, text);
	t->next += consumed;
}

static void copy(struct translation *t, size_t len)
{
	buffer_add(&t->out, (struct slice){ t->next, len });
	t->next += len;
}

static void emit_literal(struct translation *t)
{
	buffer_printf(&t->out, "\\x%02x", (unsigned char)*t->next++);
}

static const char *translate_code(struct translation *t)
{
	const int len = *t->next++ == 'u' ? 4 : 2;

	if (strspn(t->next, HEX_DIGITS) < (size_t)len)
		return "\\x needs two hexadecimal digits, and \\u four";
	buffer_printf(&t->out, "\\x{%.*s}", len, t->next);
	t->next += len;
	return NULL;
}

static const char *translate_escape(struct translation *t, bool in_class)
{
	const char letter = t->next[1];

	if (!letter)
		return "it ends in a backslash";
	if (strchr("dDsSwWbBfnrt", letter)) {
		copy(t, 2);
	} else if (letter == 'c' && isalpha((unsigned char)t->next[2])) {
		copy(t, 3);
	} else if (letter == 'v' || letter == '0') {
		emit(t, letter == 'v' ? "\\x0b" : "\\x00", 2);
	} else if (isdigit((unsigned char)letter) && !in_class) {
		emit(t, "\\g{", 1);
		copy(t, strspn(t->next, DIGITS));
		emit(t, "}", 0);
	} else {
		t->next++;
		if (letter == 'x' || letter == 'u')
			return translate_code(t);
		emit_literal(t);
	}
	return NULL;
}

static const char *translate_class_item(struct translation *t)
{
	if (*t->next == '\\')
		return translate_escape(t, true);
	if (*t->next == '-') {
		copy(t, 1);
	} else if (t->next[0] == '[' && t->next[1] == ':') {
		const char *close = strstr(t->next + 2, ":]");

		if (!close)
			return "a [: is not closed";
		copy(t, (size_t)(close + 2 - t->next));
	} else if (t->next[0] == '[' && (t->next[1] == '.' || t->next[1] == '=')) {
		return "collating elements are not supported";
	} else {
		emit_literal(t);
	}
	return NULL;
}

static const char *translate_class(struct translation *t)
{
	const bool is_negated = t->next[1] == '^';

	/* Here [] matches nothing and [^] anything. */
	if (t->next[1 + is_negated] == ']') {
		emit(t, is_negated ? "[\\s\\S]" : "[^\\s\\S]", 2 + is_negated);
		return NULL;
	}
	copy(t, 1 + is_negated);
	while (*t->next != ']') {
		const char *cause = *t->next ? translate_class_item(t) : "a [ is not closed";

		if (cause)
			return cause;
	}
	copy(t, 1);
	return NULL;
}

static const char *translate_repeat(struct translation *t)
{
	size_t len = 1;

	if (*t->next == '{') {
		len += strspn(t->next + len, DIGITS);
		if (len > 1 && t->next[len] == ',')
			len += 1 + strspn(t->next + len + 1, DIGITS);
		if (len == 1 || t->next[len++] != '}')
			return "a { starts no count; write \\{ for the character";
	}
	copy(t, len + (t->next[len] == '?'));
	/* PCRE2 would take this for a possessive repeat. */
	return *t->next == '+' ? "a repeat is repeated" : NULL;
}

static const char *translate_group(struct translation *t)
{
	t->open_groups++;
	if (t->next[1] == '*' || (t->next[1] == '?' && !(t->next[2] && strchr(":=!", t->next[2]))))
		return "a group starts with (, (?:, (?= or (?!";
	copy(t, t->next[1] == '?' ? 3 : 1);
	return NULL;
}

static const char *translate_item(struct translation *t)
{
	switch (*t->next) {
	case '\\':
		return translate_escape(t, false);
	case '[':
		return translate_class(t);
	case '(':
		return translate_group(t);
	case ')':
		copy(t, 1);
		return --t->open_groups < 0 ? "a ) closes no group" : NULL;
	case '*':
	case '+':
	case '?':
	case '{':
		return translate_repeat(t);
	case '.':
		emit(t, "[^\\n\\r]", 1);
		return NULL;
	case '$':
		emit(t, "\\z", 1);
		return NULL;
	default:
		copy(t, 1);
		return NULL;
	}
}

int ecmascript_compile(const struct regex **out, const char *pattern, struct location at,
		       struct arena *arena, struct error *err)
{
	struct translation t = { .next = pattern };
	const char *cause = NULL;

	emit(&t, "\\A(?:", 0);
	while (*t.next && !cause)
		cause = translate_item(&t);
	emit(&t, ")\\z", 0);
	const char *translated = buffer_finish(&t.out, arena).ptr;

	if (!cause && t.open_groups > 0)
		cause = "a ( is not closed";
	if (cause)
		return error_set(err, at, "bad regular expression '%s': %s", pattern, cause);
	return regex_compile_bytes(out, translated, pattern, at, arena, err);
}
