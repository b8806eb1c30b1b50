#include "base/ascii.h"

#include <ctype.h>

bool is_whole_number(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

static const char *converted(struct arena *arena, const char *text, int (*convert)(int))
{
	char *copy = arena_strdup(arena, text);

	for (char *byte = copy; *byte; byte++)
		if (is_letter(*byte))
			*byte = (char)convert(*byte);
	return copy;
}

const char *lower_case(struct arena *arena, const char *text)
{
	return converted(arena, text, tolower);
}

const char *upper_case(struct arena *arena, const char *text)
{
	return converted(arena, text, toupper);
}
