/* accident.h: patterns that are regexes, but were written as plain text, such as [INFO]. */
#ifndef FILTER_ACCIDENT_H
#define FILTER_ACCIDENT_H

#include "base/slice.h"
#include "filter/spec.h"

/* The part of `rule` that is one: it stands in `standard` as it is written, and does not match
 * itself.  NULL if there is none. */
const char *accident_in(const struct rule_text *rule, struct slice standard, struct arena *arena);

/* The part of `rule` that is one whatever the standard, as `g++` is, or NULL. */
const char *evident_accident(const struct rule_text *rule, struct arena *arena);

/* What to tell the author of a rule with a class such as [[:digit:]], or NULL.  Python reads that
 * as one of the characters "[:digt" and then a "]". */
const char *posix_class_advice(const struct rule_text *rule, struct arena *arena);

/* An error if any of `rules` has such a class, or an accident_in() the standard.  `name` is that of
 * the standard. */
int refuse_accidents(const struct rule_texts *rules, struct slice standard, const char *name,
		     struct arena *arena, struct error *err);

#endif
