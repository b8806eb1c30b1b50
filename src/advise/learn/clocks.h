/* clocks.h: durations that did not vary, but that only a clock can have given.
 *
 * A short run takes "0.0 secs" many times over, and then once does not. */
#ifndef ADVISE_LEARN_CLOCKS_H
#define ADVISE_LEARN_CLOCKS_H

#include "advise/learn/tokens.h"

/* Rules for those in `filtered`.  One may come several times. */
int clocks_find(struct learned_rules *out, struct tokenizer *tokenizer, struct slice filtered,
		struct arena *arena, struct error *err);

#endif
