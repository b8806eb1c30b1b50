/* string_list.h: a list of C strings in an arena.  It borrows the strings that are added. */
#ifndef BASE_STRING_LIST_H
#define BASE_STRING_LIST_H

#include <stdbool.h>

#include "base/vec.h"

struct strings {
	VEC_OF(const char *);
};

void strings_add(struct arena *arena, struct strings *list, const char *text);
void strings_extend(struct arena *arena, struct strings *list, const struct strings *more);
bool strings_contain(const struct strings *list, const char *text);

/* Sort as unsigned bytes. */
void strings_sort(struct strings *list);

char *strings_join(struct arena *arena, const struct strings *list, const char *separator);

/* The non-empty pieces of `text` between any of the `separators`. */
struct strings strings_split(struct arena *arena, const char *text, const char *separators);

#endif
