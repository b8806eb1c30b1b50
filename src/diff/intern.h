/* intern.h: turn lines into tokens.  Private to this folder. */
#ifndef DIFF_INTERN_H
#define DIFF_INTERN_H

#include "diff/myers.h"

/* Fill in the tokens of `a` and `b`, one for each line of their texts.  A line of `a` and a line of
 * `b` get the same token exactly if they are equal.  Returns a number above every token. */
size_t intern_lines(struct run a, struct slice a_text, struct run b, struct slice b_text);

#endif
