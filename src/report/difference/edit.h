/* edit.h: a change that ttkit makes to one of the user's files, as a unified diff. */
#ifndef REPORT_DIFFERENCE_EDIT_H
#define REPORT_DIFFERENCE_EDIT_H

#include "base/arena.h"
#include "base/color.h"

/* `before.ptr` is NULL for a new file. */
void edit_write(FILE *out, const char *name, struct slice before, struct slice after,
		const struct palette *palette, struct arena *arena);

#endif
