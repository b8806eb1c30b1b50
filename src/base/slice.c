#include "base/slice.h"

#include <strings.h>

#include "base/macros.h"

int slice_compare(struct slice a, struct slice b)
{
	const size_t shared = MIN(a.len, b.len);
	const int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;

	return order ? order : (a.len > b.len) - (a.len < b.len);
}

const char *slice_find(struct slice text, struct slice needle)
{
	if (needle.len == 0)
		return text.ptr;
	return text.len < needle.len ? NULL : memmem(text.ptr, text.len, needle.ptr, needle.len);
}

bool slice_cut(struct slice text, char separator, struct slice *before, struct slice *after)
{
	const char *at = text.len ? memchr(text.ptr, separator, text.len) : NULL;

	*before = at ? slice_between(text.ptr, at) : text;
	*after = at ? slice_between(at + 1, slice_end(text)) : (struct slice){ "", 0 };
	return at != NULL;
}

struct slice slice_chomp(struct slice line)
{
	if (slice_ends_with(line, "\n"))
		line.len -= slice_ends_with(line, "\r\n") ? 2 : 1;
	return line;
}

bool slice_is_any_case(struct slice text, const char *other)
{
	return text.len == strlen(other) && strncasecmp(text.ptr, other, text.len) == 0;
}

bool slice_is_among(struct slice text, const char *const *words)
{
	while (*words && !slice_is(text, *words))
		words++;
	return *words != NULL;
}
