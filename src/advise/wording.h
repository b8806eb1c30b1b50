/* wording.h: where a proposed setting belongs, and how it is written there.
 *
 * A test format supplies this for each of its outputs; advice and learning only use it. */
#ifndef ADVISE_WORDING_H
#define ADVISE_WORDING_H

#include "base/arena.h"

enum proposal_kind {
	PROPOSE_RUN_DEPENDENT, /* these three take a rule */
	PROPOSE_UNORDERED,
	PROPOSE_TOLERANCE_RULE,
	PROPOSE_ABSOLUTE, /* these take a number */
	PROPOSE_RELATIVE,
	PROPOSE_DIGITS,
	PROPOSE_SCALED,
	PROPOSE_EXACT_INTEGERS, /* these two take "true" */
	PROPOSE_ANY_BLANKS,
};

struct syntax {
	const char *comment; /* starts a comment line */
	const char *end; /* the line after the last setting, or NULL */

	/* The line that goes before the settings of one kind, or NULL.  The hook may be NULL. */
	const char *(*heading)(enum proposal_kind kind);

	/* The setting for the output called `key`, or NULL if this syntax cannot say it. */
	const char *(*setting)(enum proposal_kind kind, const char *key, const char *value,
			       struct arena *arena);
};

/* That of TextTest's config files and of ttkit.rules. */
extern const struct syntax config_syntax;

struct setting_place {
	const struct syntax *syntax;
	const char *key; /* the output's name in that syntax */
	/* For the user, with a path from the root: "config.app", "the reference for x in a.yml". */
	const char *where;
	const char *prelude; /* a line that learned settings must follow, or NULL */
	const char *own_where; /* a file like `where` that holds for this test alone, or NULL */
};

const char *syntax_heading(const struct syntax *syntax, enum proposal_kind kind);
bool syntax_can_say(const struct syntax *syntax, enum proposal_kind kind, struct arena *arena);

#endif
