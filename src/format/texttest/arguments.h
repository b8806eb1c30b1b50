/* arguments.h: merge an options file into the arguments that more general ones gave. */
#ifndef FORMAT_TEXTTEST_ARGUMENTS_H
#define FORMAT_TEXTTEST_ARGUMENTS_H

#include "base/error.h"
#include "base/string_list.h"

/* `text` is the file's lines, joined and expanded.  A flag that is there already gets the new
 * value, other flags go after the last one, and {CLEAR} and {CLEAR WORDS} remove earlier words. */
int arguments_merge(struct strings *arguments, const char *text, struct location at,
		    struct arena *arena, struct error *err);

#endif
