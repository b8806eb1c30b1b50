/* rule_options.h: the options that fill in a spec, which ttfilter and ttdiff share. */
#ifndef CMD_RULE_OPTIONS_H
#define CMD_RULE_OPTIONS_H

#include "cmd/options.h"
#include "compare/settings.h"

/* As typed.  Start with it zeroed. */
struct rule_options {
	struct strings configs;
	const char *stem;
	struct command_line line; /* once it is parsed, so that --no-NAME can overrule a config */
	struct typed_setting *settings; /* private: one for each of `spec_settings` */
};

/* The table of one group of settings, for a `struct program`, that fills in `options`.  That of the
 * filter has --config and --stem too. */
const struct option_row *rule_options_table(struct rule_options *options, enum setting_group group,
					    struct arena *arena);

/* Lay what was typed over a spec that came from a config, or over a zeroed one. */
void rule_options_apply(struct compare_spec *spec, const struct rule_options *options,
			struct arena *arena);

struct chosen_rules {
	const struct config *config; /* all the -c files; empty, but not NULL, if there is none */
	const char *stem;
	struct filter_spec spec; /* the config's rules for the stem, then those that were typed */
};

/* Read the config files and print their warnings.  `path` gives the default stem, and is NULL or
 * "-" for standard input; if that stem matches no key of the config, that is a warning too. */
int rule_options_load(struct chosen_rules *out, const struct rule_options *options,
		      const char *path, struct arena *arena, struct error *err);

#endif
