/* rule_options.h: the options that choose filter rules, which ttfilter and ttdiff share. */
#ifndef CMD_RULE_OPTIONS_H
#define CMD_RULE_OPTIONS_H

#include "cmd/options.h"
#include "filter/spec.h"

/* As typed.  Start with it zeroed. */
struct rule_options {
	struct strings configs, run_dependent, unordered;
	const char *stem, *test_path;
	bool normalize_eol;
};

/* The table, for a `struct program`, that fills in `options`. */
const struct option_row *rule_options_table(struct rule_options *options, struct arena *arena);

struct chosen_rules {
	const struct config *config; /* all the -c files; empty, but not NULL, if there is none */
	const char *stem;
	struct filter_spec spec; /* the config's rules for the stem, then -e and -u */
};

/* Read the config files and print their warnings.  `path` gives the default stem, and is NULL or
 * "-" for standard input; if that stem matches no key of the config, that is a warning too. */
int rule_options_load(struct chosen_rules *out, const struct rule_options *options,
		      const char *path, struct arena *arena, struct error *err);

#endif
