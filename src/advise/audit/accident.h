/* accident.h: patterns that are regexes, but were written as plain text. */
#ifndef ADVISE_AUDIT_ACCIDENT_H
#define ADVISE_AUDIT_ACCIDENT_H

#include "base/arena.h"

struct suspect {
	const char *pattern; /* NULL if the rule has none */
	bool is_evident; /* as `g++` is; others need a text that holds them as they are written */
};

/* A pattern of `rule` that shows no sign of being meant as a regex, is one, and does not match its
 * own text. */
struct suspect rule_suspect(const char *rule, struct arena *arena);

#endif
