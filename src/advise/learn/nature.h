/* nature.h: what sort of change a changed line is, and the rule that would hide it. */
#ifndef ADVISE_LEARN_NATURE_H
#define ADVISE_LEARN_NATURE_H

#include "advise/learn/changes.h"

enum change_nature {
	CHANGE_OF_RESULT, /* in a line with decimals, or in a verdict */
	CHANGE_OF_INTEGERS, /* and perhaps of words */
	CHANGE_OF_WORDS, /* that may be a result, as "solid" is */
	CHANGE_OF_RUN_COUNT, /* in the integers of a line that names a host, a file or the like */
	CHANGE_OF_USAGE, /* in the decimals of a line that speaks of clocks or memory */
	CHANGE_OF_SUFFIX, /* one name has gained or lost an ending, such as "-debug" */
	CHANGE_OF_BLANKS, /* in their width alone; it has no rule */
	CHANGE_OF_RUN, /* in the words of such a line */
};

struct judged_change {
	enum change_nature nature;
	bool is_verdict; /* a word such as "failed" comes or goes */
	const char *rule; /* NULL if the line has no words to know it by */
};

struct judged_change judge_change(const struct changed_line *change, struct arena *arena);

struct number_counts {
	size_t all, decimals;
};

struct number_counts count_numbers(struct slice line);

/* A pattern for the lines that start as this one does, up to its first number if that leaves a word
 * and else over four words.  NULL if it has no word. */
const char *start_pattern(struct slice line, struct arena *arena);

/* One for the lines that agree with it up to its first word. */
const char *first_word_pattern(struct slice line, struct arena *arena);

#endif
