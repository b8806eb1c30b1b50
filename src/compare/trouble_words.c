#include "compare/trouble_words.h"

#include <strings.h>

#include "base/ascii.h"

enum { MAX_READ = 200 };

static bool starts_with_trouble(struct slice text)
{
	static const char *const stems[] = { "abort", "diverg", "error",     "exception",
					     "fail",  "fatal",	"traceback", "warn" };

	for (size_t i = 0; i < ARRAY_LEN(stems); i++)
		if ((*text.ptr | 0x20) == *stems[i] && text.len >= strlen(stems[i]) &&
		    strncasecmp(text.ptr, stems[i], strlen(stems[i])) == 0)
			return true;
	return false;
}

bool tells_of_trouble(struct slice text)
{
	for (size_t i = 0; i < MIN(text.len, (size_t)MAX_READ); i++)
		if ((i == 0 || !is_letter(text.ptr[i - 1])) &&
		    starts_with_trouble(slice_skip(text, i)))
			return true;
	return false;
}
