/* suggest.h: find the known word that a misspelt one was meant to be. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/arena.h"

/* Start as `{ .typed = word }`, and offer each known word. */
struct suggestion {
	const char *typed;
	const char *best; /* within two edits, letter case apart, or NULL */
	size_t edits;
};

void suggestion_offer(struct suggestion *suggestion, const char *known);

/* "; did you mean 'BEST'?", or "". */
const char *suggestion_text(struct arena *arena, const struct suggestion *suggestion);

/* Both steps, for a list of known words that ends in NULL. */
const char *did_you_mean(struct arena *arena, const char *typed, const char *const *known);

/* Whether two names are the same, but for letter case and for _ in place of -. */
bool names_agree(struct slice typed, const char *known);

/* The one of `known` that agrees with `typed` in that way, or NULL. */
const char *choice_named(const char *const *known, const char *typed);

/* "a, b or c". */
const char *choices_text(struct arena *arena, const char *const *known);

#endif
