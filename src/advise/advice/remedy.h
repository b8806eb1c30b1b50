/* remedy.h: settings to lay over those in force, and the two ways to write them.  It borrows its
 * text. */
#ifndef ADVISE_ADVICE_REMEDY_H
#define ADVISE_ADVICE_REMEDY_H

#include "advise/advice/advice.h"

/* What is NULL stays as it is. */
struct amounts {
	const char *absolute, *relative, *digits;
};

struct remedy {
	struct strings kinds; /* of the noise that it hides */
	struct strings run_dependent, unordered;
	bool normalize_eol;
	struct amounts tolerance; /* of the whole file */
	struct strings tolerance_rules;
	bool overrules; /* its tolerance rules must come before those in force */
};

/* Append `text` to a list unless it is there, and tell whether it was new. */
bool add_once(struct strings *list, const char *text, struct arena *arena);

/* The filter of the remedy alone, or laid over `filter`. */
struct filter_spec remedy_filter(const struct remedy *remedy, const struct filter_spec *filter,
				 struct arena *arena);

/* The options, and the comparison that `base` becomes with them. */
struct strings remedy_options(const struct remedy *remedy, const struct comparison *base,
			      struct arena *arena);
struct comparison remedy_as_options(const struct remedy *remedy, const struct comparison *base,
				    const struct spec_origin *origin, struct arena *arena);

/* The config lines, and the spec that comes of reading such lines after the origin's config. */
struct strings remedy_config(const struct remedy *remedy, const struct spec_origin *origin,
			     struct arena *arena);
int spec_with_lines(struct compare_spec *out, const struct strings *lines,
		    const struct spec_origin *origin, struct arena *arena, struct error *err);

#endif
