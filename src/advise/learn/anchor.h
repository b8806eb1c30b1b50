/* anchor.h: the text of a rule, from the tokens of a line. */
#ifndef ADVISE_LEARN_ANCHOR_H
#define ADVISE_LEARN_ANCHOR_H

#include "advise/learn/tokens.h"
#include "base/buffer.h"
#include "filter/syntax.h"

/* How many words on each side of a value a rule asks for. */
struct anchor_reach {
	unsigned before, after;
};

enum { MAX_WORDS_BEFORE = 4, MAX_WORDS_AFTER = 2 };

/* The rule that replaces token `index` by its pattern's placeholder.  It follows the rules of the
 * hidden tokens before it. */
const char *value_rule(const struct line_tokens *line, size_t index, struct anchor_reach reach,
		       struct arena *arena);

#endif
