/* write.h: a lesson as the lines of a config file.  All but the settings are comments. */
#ifndef ADVISE_LEARN_WRITE_H
#define ADVISE_LEARN_WRITE_H

#include <stdio.h>

#include "advise/learn/learn.h"

/* The rules and tolerances, for the files of `stem`. */
void lesson_write(FILE *out, const struct lesson *lesson, const char *stem);

/* What is not explained. */
void lesson_write_leftovers(FILE *out, const struct lesson *lesson, const char *stem);

#endif
