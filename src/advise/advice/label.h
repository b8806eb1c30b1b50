/* label.h: knowing a line, or a number in it, by the words that stand near. */
#ifndef ADVISE_ADVICE_LABEL_H
#define ADVISE_ADVICE_LABEL_H

#include "base/arena.h"

/* What `line` starts with, up to its first digit; empty unless that has a letter. */
struct slice label_of(struct slice line);

/* A rule's pattern for the lines that start with `label`. */
const char *pattern_of_label(struct slice label, struct arena *arena);

/* The name that the first line of `text` gives to the column of `line` that holds `at`; empty if
 * that line does not look like its header. */
struct slice column_name(struct slice text, struct slice line, const char *at);

/* Which word of `line` holds `at`, as {WORD n} counts; 0 if the line has only one. */
size_t word_number(struct slice line, const char *at);

#endif
