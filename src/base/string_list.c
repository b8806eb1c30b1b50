#include "base/string_list.h"

#include <stdlib.h>

void strings_add(struct arena *arena, struct strings *list, const char *text)
{
	VEC_PUSH(arena, list, text);
}

void strings_extend(struct arena *arena, struct strings *list, const struct strings *more)
{
	VEC_RESERVE(arena, list, more->len);
	for (size_t i = 0; i < more->len; i++)
		strings_add(arena, list, more->items[i]);
}

bool strings_contain(const struct strings *list, const char *text)
{
	for (size_t i = 0; i < list->len; i++)
		if (strcmp(list->items[i], text) == 0)
			return true;
	return false;
}

static int by_bytes(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
	if (list->len > 1)
		qsort(list->items, list->len, sizeof(*list->items), by_bytes);
}

char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
	size_t len = 0;

	for (size_t i = 0; i < list->len; i++)
		len += strlen(list->items[i]) + (i ? strlen(separator) : 0);
	char *joined = arena_text(arena, len);
	char *end = joined;

	for (size_t i = 0; i < list->len; i++)
		end = stpcpy(i ? stpcpy(end, separator) : end, list->items[i]);
	return joined;
}

struct strings strings_split(struct arena *arena, const char *text, const char *separators)
{
	struct strings pieces = { 0 };

	while (*(text += strspn(text, separators))) {
		const struct slice piece = { text, strcspn(text, separators) };

		strings_add(arena, &pieces, arena_string(arena, piece));
		text = slice_end(piece);
	}
	return pieces;
}
