/* write.h: a lesson as the lines of a config file.  All but the settings are comments. */
#ifndef ADVISE_LEARN_WRITE_H
#define ADVISE_LEARN_WRITE_H

#include <stdio.h>

#include "advise/learn/learn.h"

/* The rules and tolerances, for the files of `stem`. */
void lesson_write(FILE *out, const struct lesson *lesson, const char *stem);

/* The same as keys of a workflow's reference.  The lesson must have kept the order. */
void lesson_write_keys(FILE *out, const struct lesson *lesson);

/* What is not explained.  Without a `stem`, guesses are items of a workflow's `rules`. */
void lesson_write_leftovers(FILE *out, const struct lesson *lesson, const char *stem);

#endif
