/* settings.h: what configuration files give to the .check files of a folder. */
#ifndef FORMAT_CHECK_SETTINGS_H
#define FORMAT_CHECK_SETTINGS_H

#include "format/check/tokens.h"

/* A zeroed one is empty.  A copy made by check_settings_inherit() can be added to. */
struct check_settings {
	struct strings components;
	struct definitions substitutions;
	struct definitions variables;
	struct strings files; /* the real paths of those that were read */
};

struct check_settings check_settings_inherit(const struct check_settings *parent,
					     struct arena *arena);

/* Add a configuration file, unless it was read before.  `name` is for messages. */
int check_settings_read(struct check_settings *settings, const char *path, const char *name,
			struct arena *arena, struct error *err);

/* Add a substitution, given as "@name@=text". */
int check_settings_define(struct check_settings *settings, const char *assignment,
			  struct arena *arena, struct error *err);

/* The substitutions with the defaults that they leave, in the order in which they are made. */
struct definitions check_settings_substitutions(const struct check_settings *settings,
						struct arena *arena);

#endif
