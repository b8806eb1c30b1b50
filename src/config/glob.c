#include "config/glob.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/utf8.h"

/* Step over one character, or one byte that is not UTF-8. */
static uint32_t take_character(const char **text)
{
	uint32_t code;
	const size_t len =
		utf8_decode((struct slice){ *text, strnlen(*text, UTF8_MAX_BYTES) }, &code);

	if (len == 0)
		return (unsigned char)*(*text)++;
	*text += len;
	return code;
}

/* The `]` that closes the class at `open`, or NULL.  One that comes first is a member. */
static const char *class_end(const char *open)
{
	const char *first = open + 1 + (open[1] == '!');

	return *first ? strchr(first + 1, ']') : NULL;
}

static bool class_holds(const char *open, const char *end, uint32_t code)
{
	const bool is_negated = open[1] == '!';

	for (const char *member = open + 1 + is_negated; member < end;) {
		const uint32_t low = take_character(&member);
		uint32_t high = low;

		if (*member == '-' && member + 1 < end) {
			member++;
			high = take_character(&member);
		}
		if (low <= code && code <= high)
			return !is_negated;
	}
	return is_negated;
}

/* Step over one item of the pattern and one character of the text, and tell if they agree. */
static bool take_item(const char **pattern, const char **text, bool folds_case)
{
	const char *item = *pattern;
	const char *end = *item == '[' ? class_end(item) : NULL;

	if (end) {
		*pattern = end + 1;
		return class_holds(item, end, take_character(text));
	}
	if (*item != '?' && folds_case)
		return tolower((unsigned char)*(*pattern)++) == tolower((unsigned char)*(*text)++);
	if (*item != '?')
		return *(*pattern)++ == *(*text)++;
	++*pattern;
	take_character(text);
	return true;
}

static bool matches(const char *pattern, const char *text, bool folds_case)
{
	const char *after_star = NULL;
	const char *star_end = text;

	while (*text) {
		if (*pattern == '*') {
			after_star = ++pattern;
			star_end = text;
		} else if (!*pattern || !take_item(&pattern, &text, folds_case)) {
			/* Only the latest star ever needs to take more. */
			if (!after_star)
				return false;
			take_character(&star_end);
			pattern = after_star;
			text = star_end;
		}
	}
	return pattern[strspn(pattern, "*")] == '\0';
}

bool glob_matches(const char *pattern, const char *text)
{
	return matches(pattern, text, false);
}

bool glob_matches_any_case(const char *pattern, const char *text)
{
	return matches(pattern, text, true);
}

bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[") != NULL;
}

bool glob_any_matches(const struct strings *globs, const char *name)
{
	for (size_t i = 0; i < globs->len; i++)
		if (glob_matches(globs->items[i], name))
			return true;
	return false;
}

const char *glob_literal(struct arena *arena, const char *text)
{
	struct buffer glob = { 0 };

	for (; *text; text++)
		buffer_printf(&glob, strchr("*?[", *text) ? "[%c]" : "%c", *text);
	return buffer_finish(&glob, arena).ptr;
}
