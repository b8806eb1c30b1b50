/* words.h: the words of a diff, so that a search finds them in rows that the page leaves out.
 * Private to this folder. */
#ifndef REPORT_HTML_WORDS_H
#define REPORT_HTML_WORDS_H

#include "compare/text/difference.h"

/* Each word of the changed lines once, with blanks between them, in about `max_bytes` at most.
 * Numbers are not words. */
const char *changed_words(const struct text_difference *text, size_t max_bytes,
			  struct arena *arena);

#endif
