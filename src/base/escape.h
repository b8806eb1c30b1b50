/* escape.h: write a user's text so that it stays text where it lands.  Any bytes are allowed. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include <stdio.h>

#include "base/string_list.h"

/* Control characters, bar tab and LF, and bytes that are not UTF-8 become \xHH. */
void escape_terminal(FILE *out, struct slice text);

/* For the content or a quoted attribute of XML or HTML.  What XML forbids becomes \xHH. */
void escape_markup(FILE *out, struct slice text);

/* A JSON string with its quotes, also safe inside a <script>.  Stray bytes become U+FFFD. */
void escape_json(FILE *out, struct slice text);

/* The same for text that we read back, which keeps every byte. */
void escape_json_bytes(FILE *out, struct slice text);

/* The same for a script that names stray bytes: each becomes U+DC00 plus the byte. */
void escape_json_surrogates(FILE *out, struct slice text);

/* One word, or a whole command, as a POSIX shell would need it typed. */
const char *shell_word(struct arena *arena, const char *word);
const char *shell_command(struct arena *arena, const struct strings *words);

/* The same for a person to copy from a terminal or a page.  What escape_terminal() would change is
 * written as $'\xHH', which bash, zsh and ksh read, but not every sh. */
const char *shown_word(struct arena *arena, const char *word);
const char *shown_command(struct arena *arena, const struct strings *words);

#endif
