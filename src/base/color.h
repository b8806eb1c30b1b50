/* color.h: whether and how output is coloured. */
#ifndef BASE_COLOR_H
#define BASE_COLOR_H

#include <stdbool.h>
#include <stdio.h>

enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Escape sequences by meaning, all "" without colour. */
struct palette {
	bool is_colored;
	const char *good, *bad, *notice, *heading, *faint, *strong;
	const char *mark, *unmark; /* around a changed word, inside another colour */
	const char *reset;
};

/* COLOR_AUTO colours a terminal, unless NO_COLOR is set or TERM is "dumb". */
const struct palette *palette_for(FILE *stream, enum color_mode mode);

#endif
