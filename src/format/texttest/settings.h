/* settings.h: which config files apply, and in what order they are read. */
#ifndef FORMAT_TEXTTEST_SETTINGS_H
#define FORMAT_TEXTTEST_SETTINGS_H

#include "format/texttest/application.h"

/* Fill in the application's config, and the versions that it makes apply. */
int settings_read(struct application *application, struct error *err);

/* The same after that has failed: pass over the lines and files that cannot be read. */
void settings_salvage(struct application *application);

/* Give `node`, which has its parent's config, a copy with the config files in `listing` applied. */
int settings_override(struct node *node, const struct listing *listing, struct error *err);

/* Whether a config file in the folder of `node` changes how results are compared. */
bool node_sets_comparison(const struct node *node);

/* A whole number as a config file gives it. */
int setting_integer(long *out, const char *key, const struct config_value *value,
		    const struct strings *env, struct arena *arena, struct error *err);

/* "true" or "false", in any letter case.  What is not set, or is empty, is false. */
int setting_switch(bool *out, const struct config *config, const char *key,
		   const struct strings *env, struct arena *arena, struct error *err);

#endif
