/* words.h: what else changes in two lines whose words differ.  It is for showing a difference, and
 * decides no verdict. */
#ifndef COMPARE_TEXT_WORDS_H
#define COMPARE_TEXT_WORDS_H

#include <stdint.h>

#include "compare/text/difference.h"

struct changed_words {
	struct slice standard, actual; /* the first of them; they point into the lines */
	uint64_t hash; /* of them all, without their digits */
};

/* As text_compare_lines(), but `visit` also gets the numbers after a changed word, if the rest of
 * the two lines has equally many words and most of those are the same or numbers.  `words` is set
 * if the result is LINES_DIFFER_IN_TEXT. */
enum likeness text_compare_past_words(struct changed_words *words,
				      const struct text_difference *text,
				      const struct line_pair *lines, number_visitor *visit,
				      void *context);

/* Whether the lines have several words of letters alone, and no word at the same place. */
bool lines_are_unrelated(const struct line_pair *lines);

#endif
