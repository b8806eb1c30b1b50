/* template.h: replacing every match of a regex, as Python's re.sub() does. */
#ifndef REGEX_TEMPLATE_H
#define REGEX_TEMPLATE_H

#include "base/buffer.h"
#include "regex/regex.h"

struct regex_template;

/* `text` may use \1, \g<name> and C escapes, unless `regex` is a literal: then it stands as it is.
 * A fault in it is reported when it is used. */
const struct regex_template *template_compile(const struct regex *regex, const char *text,
					      struct location at, struct arena *arena);

bool template_is_sound(const struct regex_template *template);

/* Append `text` to `out` with every match replaced.  Returns 1 if there was one, 0, or -1. */
int template_replace(const struct regex_template *template, struct slice text, struct buffer *out,
		     struct error *err);

#endif
