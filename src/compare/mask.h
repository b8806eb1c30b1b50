/* mask.h: a text as it may be kept or stored, without what rules that name a variable match.
 *
 * A masked text compares alike whatever those variables hold later, or if they are not set. */
#ifndef COMPARE_MASK_H
#define COMPARE_MASK_H

#include "base/secrets.h"
#include "compare/compare.h"

struct masked {
	struct slice text; /* the very text that was given, if nothing had to go */
	/* A secret that the rules would still compare or that is in a binary file, or NULL.  It is
	 * gone from `text` all the same, which so cannot serve as a standard. */
	const char *unmasked_name;
};

size_t spec_count_masks(const struct compare_spec *spec);

/* Apply the spec's masking rules to `file`, whose text is read, and take out `secrets`.
 * One that `standard` compares in the clear is no secret in this file.  That may be empty. */
int mask_text(struct masked *out, struct comparer *comparer, const struct compare_spec *spec,
	      const struct secrets *secrets, struct side file, struct slice standard,
	      struct arena *arena, struct error *err);

/* Why an output with such a secret is not approved, to follow the output's name. */
const char *unmasked_refusal(const char *secret_name, struct arena *arena);
bool is_unmasked_refusal(const char *refusal); /* which may be NULL */

#endif
