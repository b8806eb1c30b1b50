/* keys.h: single keys from the terminal, without Enter. */
#ifndef CMD_TTAPPROVE_KEYS_H
#define CMD_TTAPPROVE_KEYS_H

#include "base/slice.h"

enum { KEY_END = -1, KEY_BACK = -2, KEY_OTHER = -3 };

/* Start with it zeroed.  It holds what was typed ahead. */
struct keyboard {
	char typed[64], word[64];
	size_t len;
};

/* Print `question`, and wait for a key other than Enter or a blank.  Backspace and the left and up
 * arrows give KEY_BACK, and Ctrl-D gives KEY_END.  Ctrl-C and Ctrl-Z do what they always do.  The
 * terminal is as it was when this returns. */
int key_read(struct keyboard *keyboard, const char *question);

/* The letters that came together with the last key, as when a whole word is sent.  They are taken
 * away, and the result lasts until the next call. */
struct slice key_rest_of_word(struct keyboard *keyboard);

#endif
