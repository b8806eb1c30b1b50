/* words.h: split a command line into words, without a shell. */
#ifndef PROCESS_WORDS_H
#define PROCESS_WORDS_H

#include "base/error.h"
#include "base/string_list.h"

/* Append the words of `text`.  Blanks separate them; '...', "..." (where only \" and \\ are
 * escapes) and a backslash protect.  Nothing else is special.  An unclosed quote is an error. */
int words_split(struct strings *out, const char *text, struct location at, struct arena *arena,
		struct error *err);

/* The same for a command that is run without a shell.  An unprotected operator, such as && or >, is
 * an error, since what follows it would never run. */
int words_split_command(struct strings *out, const char *text, struct location at,
			struct arena *arena, struct error *err);

/* For commands that come as separate words: whether a shell would take all of one for an operator.
 * A semicolon is not counted, since find(1) wants it as a word. */
bool word_is_shell_operator(const char *word);

#endif
