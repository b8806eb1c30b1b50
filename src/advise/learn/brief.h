/* brief.h: a short regex for a value.
 *
 * A shape's own regex finds the value in any format, anywhere.  A rule has words to anchor it and
 * only one program's format to cover, and people have to read it. */
#ifndef ADVISE_LEARN_BRIEF_H
#define ADVISE_LEARN_BRIEF_H

#include "advise/learn/tokens.h"
#include "base/buffer.h"

/* Set the `regex` of `token`, a TOKEN_VALUE, to one that also matches `other`. */
int choose_brief(struct line_token *token, struct slice other, struct tokenizer *tokenizer,
		 struct arena *arena, struct error *err);

/* Append the regex for any other date or time that is written as this one is. */
void add_moment_format(struct buffer *out, struct slice moment);

#endif
