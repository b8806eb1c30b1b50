/* trouble_words.h: the words by which programs report trouble.  They only choose what is shown
 * first, and decide no verdict. */
#ifndef COMPARE_TROUBLE_WORDS_H
#define COMPARE_TROUBLE_WORDS_H

#include "base/slice.h"

/* Whether a word near the start of `text` begins with "error", "fail" or the like, in any case. */
bool tells_of_trouble(struct slice text);

#endif
