/* words.h: split a command line into words, without a shell. */
#ifndef PROCESS_WORDS_H
#define PROCESS_WORDS_H

#include "base/error.h"
#include "base/string_list.h"

/* Append the words of `text`.  Blanks separate them; '...', "..." (where only \" and \\ are
 * escapes) and a backslash protect.  Nothing else is special.  An unclosed quote is an error. */
int words_split(struct strings *out, const char *text, struct location at, struct arena *arena,
		struct error *err);

#endif
