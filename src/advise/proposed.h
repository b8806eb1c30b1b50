/* proposed.h: proposals with the places where they belong, and how they are printed. */
#ifndef ADVISE_PROPOSED_H
#define ADVISE_PROPOSED_H

#include <stdio.h>

#include "advise/tolerances.h"

struct placed_proposals {
	struct setting_place place; /* with a NULL syntax, they are only worded in a comment */
	struct proposals proposals;
};

struct proposed_settings {
	VEC_OF(struct placed_proposals);
};

/* Lines to paste, file by file and section by section, each with its evidence in a comment.  A
 * place whose `where` is "" is not named. */
void proposed_settings_write(FILE *out, const struct proposed_settings *settings,
			     struct arena *arena);

/* One line of comment that stays one, and is harmless on a terminal. */
void write_comment(FILE *out, const struct syntax *syntax, const char *text);

#endif
