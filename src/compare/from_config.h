/* from_config.h: how a file is to be compared, as TextTest config files say. */
#ifndef COMPARE_FROM_CONFIG_H
#define COMPARE_FROM_CONFIG_H

#include "compare/settings.h"
#include "filter/from_config.h"

/* The keys that compare_spec_from_config() reads besides `filter_config_keys`.  To load files
 * outside a suite, give them to filter_config_load(). */
extern const struct config_key compare_config_keys[];

/* The spec of `stem`, filter rules included, as filter_spec_from_config() gives them.  Tolerances
 * are passed on as written; only a bad switch or [compare_format] is an error here. */
int compare_spec_from_config(struct compare_spec *out, const struct config *config,
			     const char *stem, const struct strings *env, struct arena *arena,
			     struct error *err);

#endif
