/* write.h: a lesson as lines to add to a user's file.  All but the settings are comments. */
#ifndef ADVISE_LEARN_WRITE_H
#define ADVISE_LEARN_WRITE_H

#include <stdio.h>

#include "advise/learn/learn.h"
#include "advise/wording.h"

/* The rules and tolerances. */
void lesson_write(FILE *out, const struct lesson *lesson, const struct setting_place *place,
		  struct arena *arena);

/* What is not explained. */
void lesson_write_leftovers(FILE *out, const struct lesson *lesson,
			    const struct setting_place *place, struct arena *arena);

#endif
