/* tokens.h: the tokens of .check files and of their configuration files, and the lists and maps
 * that both make of them.  Functions that return an int give -1 after setting `tokens->err`. */
#ifndef FORMAT_CHECK_TOKENS_H
#define FORMAT_CHECK_TOKENS_H

#include "base/error.h"
#include "base/string_list.h"

/* A name and its text: a substitution, or an environment variable. */
struct definition {
	const char *name; /* of a substitution: with its two @ */
	const char *text;
	struct location at;
};

struct definitions {
	VEC_OF(struct definition);
};

struct token {
	enum { TOKEN_END, TOKEN_MARK, TOKEN_STRING, TOKEN_NUMBER, TOKEN_WORD } kind;
	const char *text; /* of a string: less its quotes */
	double number;
	struct location at;
};

struct tokens {
	const struct token *next; /* the last is a TOKEN_END, which is never passed */
	struct arena *arena;
	struct error *err;
};

/* Split `text`, which has LF line ends, making the `substitutions` in their order. */
int tokens_split(struct tokens *out, const char *text, const char *file,
		 const struct definitions *substitutions, struct arena *arena, struct error *err);

/* Whether this mark or word is next; the same, passing it; the same, as a demand. */
bool tokens_at(const struct tokens *tokens, const char *text);
bool tokens_accept(struct tokens *tokens, const char *text);
int tokens_expect(struct tokens *tokens, const char *text);

/* Fail with "expected WANTED, not ...". */
int tokens_refuse(struct tokens *tokens, const char *wanted);

int tokens_string(const char **out, struct tokens *tokens);
int tokens_name(const char **out, struct tokens *tokens); /* a string, or an identifier */
int tokens_number(double *out, struct tokens *tokens);
int tokens_limit(double *out, struct tokens *tokens); /* a number from 0 */
int tokens_boolean(bool *out, struct tokens *tokens);

/* One of `choices`, which ends in NULL.  `what` names their kind in a message. */
int tokens_choice(size_t *out, struct tokens *tokens, const char *what, const char *const *choices);

/* `{item, ...}` */
int tokens_list(struct tokens *tokens, int (*read_item)(struct tokens *tokens, void *context),
		void *context);

/* Append the items of `{"a", ...}`, and of `{"name": "text", ...}`. */
int tokens_names(struct strings *out, struct tokens *tokens);
int tokens_definitions(struct definitions *out, struct tokens *tokens);

/* The same for environment variables, whose names are checked. */
int tokens_variables(struct definitions *out, struct tokens *tokens);

#endif
