/* tokens.h: a line as its words, numbers, marks and well-known values. */
#ifndef ADVISE_LEARN_TOKENS_H
#define ADVISE_LEARN_TOKENS_H

#include "advise/learn/patterns.h"
#include "base/vec.h"
#include "compare/comparer.h"
#include "number/decimal.h"

enum { LONGEST_LINE = 16384 }; /* that is worth taking apart */

struct line_token {
	enum { TOKEN_WORD, TOKEN_NUMBER, TOKEN_MARK, TOKEN_VALUE, TOKEN_END } type;
	struct slice padding; /* the blanks before it */
	struct slice text;
	const struct pattern *pattern; /* of a value, and of whatever is hidden */
	const char *regex; /* shorter than the pattern's; or NULL */
	bool is_in_temporary_path;

	/* What the other line shows. */
	bool differs, padding_differs;
	bool is_hidden; /* a rule will put the pattern's placeholder here */
};

/* The last is a TOKEN_END. */
struct line_tokens {
	VEC_OF(struct line_token);
};

/* It compiles a shape when a line first could hold it.  Start with the first two members set. */
struct tokenizer {
	struct comparer *comparer; /* keeps what is compiled */
	bool needs_cues; /* the texts may really differ */
	const struct regex *shapes[SHAPE_COUNT], *briefs[SHAPE_COUNT][MAX_BRIEFS];
};

/* `line` has no line end, and the tokens point into it.  A tokenizer without a comparer knows no
 * values. */
int tokenize(struct line_tokens *out, struct tokenizer *tokenizer, struct slice line,
	     struct arena *arena, struct error *err);

#endif
