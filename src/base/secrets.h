/* secrets.h: the values of the variables that masking rules name, which ttkit never repeats.
 *
 * The process keeps one list, so that each way out can consult it: the terminal, the run record and
 * the outputs that a run keeps.  Only the main thread may change it. */
#ifndef BASE_SECRETS_H
#define BASE_SECRETS_H

#include "base/buffer.h"
#include "base/vec.h"

struct secret {
	const char *name, *value;
};

struct secrets {
	VEC_OF(struct secret); /* the longest value first */
};

const struct secrets *known_secrets(void) NEVER_NULL;

/* Each line of `value` is a secret.  One of under four bytes is not: it would match everywhere. */
void secrets_add(struct slice name, const char *value);

/* Forget the secrets, since the next test may have other rules and variables; but not those that
 * were known at the last secrets_keep(), which hold for all tests. */
void secrets_forget(void);
void secrets_keep(void);

struct secrets secrets_copy(const struct secrets *secrets, struct arena *arena);

/* The name of a secret that `text` holds, or NULL. */
const char *secrets_find(const struct secrets *secrets, struct slice text);

/* `text` with <NAME> for each value, and for a value's start that "..." cuts short.  The result is
 * `text` itself, or else is in `scratch`. */
struct slice secrets_mask(const struct secrets *secrets, struct slice text, struct buffer *scratch);

#endif
