/* advice.h: what kind of difference two texts have and, if it is noise, what would make them pass.
 *
 * Settings are offered only after compare() has passed the texts under them, and never for a real
 * change.  Whatever is not known to be noise is real.  Prints nothing. */
#ifndef ADVISE_ADVICE_ADVICE_H
#define ADVISE_ADVICE_ADVICE_H

#include "advise/wording.h"
#include "compare/compare.h"
#include "config/config.h"

struct advice {
	struct strings kinds; /* of noise: "last digit", "a duration"; none for a real change */
	bool is_only_order; /* a real change that only moves lines */
	struct strings options; /* words to add to ttdiff's command line */
	bool options_go_first; /* they must stand before the -t options that are there */
	struct strings
		config; /* lines to add to the user's file; none if no such lines would pass */
	const char *where; /* where those go: "at the end of the config" */
};

/* Where the spec of a comparison came from, so that lines can be tried as a user would add them. */
struct spec_origin {
	const struct config *config; /* NULL if it takes no config lines */
	const char *stem;
	const struct strings *env; /* NULL for our own */

	/* Optional: the spec under another config, if more than the config decides it. */
	int (*spec_under)(struct compare_spec *out, const struct spec_origin *origin,
			  const struct config *config, struct arena *arena, struct error *err);
	const void *context;
	size_t typed_tolerance_rules; /* how many of the spec's came from -t */
	struct setting_place place; /* if the spec is a test's */
};

/* `difference` is what compare() gave for `comparison`, whose sides are read again.  NULL unless it
 * is the diff of two texts.  The advice lives in `arena`. */
const struct advice *advise(const struct difference *difference,
			    const struct comparison *comparison, const struct spec_origin *origin,
			    struct comparer *comparer, struct arena *arena);

/* What the reader can use.  Options stand in for config lines where there are none.  The last two
 * give both while they are short, and then only the one that they name first. */
enum advice_extent {
	ADVICE_KIND,
	ADVICE_CONFIG,
	ADVICE_CONFIG_AND_OPTIONS,
	ADVICE_OPTIONS_AND_CONFIG
};

/* The advice in words.  Config lines are indented. */
struct strings advice_lines(const struct advice *advice, enum advice_extent extent,
			    struct arena *arena);

#endif
