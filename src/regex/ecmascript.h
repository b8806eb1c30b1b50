/* ecmascript.h: patterns in the syntax of C++'s std::regex, which .check files use. */
#ifndef REGEX_ECMASCRIPT_H
#define REGEX_ECMASCRIPT_H

#include "regex/regex.h"

/* The regex reads bytes, and matches only the whole of a text.  What would mean something else to
 * PCRE2 is rewritten, and what only PCRE2 knows is refused. */
int ecmascript_compile(const struct regex **out, const char *pattern, struct location at,
		       struct arena *arena, struct error *err);

#endif
