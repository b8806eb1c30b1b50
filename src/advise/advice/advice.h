/* advice.h: whether a difference is noise, and the settings that would pass what is.
 *
 * Settings are offered only after compare() has been seen to do with them what the advice says.
 * Whatever is not known to be noise is real.  Prints nothing. */
#ifndef ADVISE_ADVICE_ADVICE_H
#define ADVISE_ADVICE_ADVICE_H

#include "advise/tolerances.h"
#include "compare/compare.h"
#include "config/config.h"

/* Some noise, and what passes it.  A zeroed one is none. */
struct remedy {
	struct strings kinds; /* "last digit", "a duration" */
	struct proposals proposals;
	struct strings options; /* words to add to ttdiff's command line */
	bool options_go_first; /* they must stand before the -t options that are there */
	struct strings config; /* lines to add to the user's file; none if no such lines would do */
	const char *where; /* where those go: "at the end of the config" */
	const char *comment; /* starts a comment among them */
};

struct advice {
	struct remedy whole; /* if all of the difference is noise */

	/* If it is noise but for a few changes, which still fail with `partial`. */
	struct remedy partial;
	size_t noise_count, change_count;
	bool is_count_a_minimum; /* not all of the noise was counted */
	struct strings changes; /* the first few, in words */

	struct strings
		order_guess; /* if lines have only moved: commented config lines that allow it */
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

/* With more changes than this, nobody wants to hear of the noise beside them. */
enum { MAX_CHANGES_AMONG_NOISE = 20 };

/* `difference` is what compare() gave for `comparison`, whose sides are read again.  NULL unless
 * two texts, tables or trees differ.  The advice lives in `arena`. */
const struct advice *advise(const struct difference *difference,
			    const struct comparison *comparison, const struct spec_origin *origin,
			    struct comparer *comparer, struct arena *arena);

/* The advice for a caller that has judged the numbers and found the remedy itself. */
struct advice advice_of(const struct judgement *judgement, struct remedy remedy,
			struct arena *arena);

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
