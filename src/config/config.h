/* config.h: the settings that TextTest config files gave; config/read.h fills them in.
 *
 * Every setting is a dictionary of entries, each with a list of values.  What is set outside a
 * section goes to the entry "default", and a scalar is a list of at most one value.  Values are
 * kept as written: expand them on use.  Settings are named here by their own name, not an alias. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "base/error.h"
#include "base/string_list.h"

struct config;

struct config_value {
	const char *text;
	struct location at;
};

struct config_values {
	VEC_OF(struct config_value);
};

struct config_entry {
	const char *name; /* a glob */
	struct config_values values; /* may be empty */
};

struct config_entries {
	VEC_OF(const struct config_entry *);
};

/* An empty config, which lives in `arena` with all that is read into it. */
struct config *config_new(struct arena *arena) NEVER_NULL;

/* The same, but the names that are looked up are paths of files.  An entry with a dot in it matches
 * the whole name, with or without its folders, and any other matches the name up to its first dot.
 */
struct config *config_new_for_files(struct arena *arena) NEVER_NULL;

/* A copy to which more can be read.  It shares each setting with `parent` until it changes it, so
 * `parent` must outlive it and change no more. */
struct config *config_copy(const struct config *parent, struct arena *arena) NEVER_NULL;

/* A copy in which an entry matches a name only in the same letter case, as others do not. */
const struct config *config_keeping_case(const struct config *parent, struct arena *arena)
	NEVER_NULL;

/* A copy in which an entry such as "stdout@slow*" applies too, if its glob matches the id `test`.
 */
#define TEST_SIGN '@'
const struct config *config_for_test(const struct config *parent, const char *test,
				     struct arena *arena) NEVER_NULL;

struct arena *config_arena(const struct config *config);

/* Set a scalar; or append to a list unless it is there, or apply a {CLEAR ...}.  A NULL `entry` is
 * "default".  All text is borrowed. */
void config_set(struct config *config, const char *key, const char *entry,
		struct config_value value);
void config_append(struct config *config, const char *key, const char *entry,
		   struct config_value value);

/* The names of the settings that were given, in order of first use. */
struct strings config_keys(const struct config *config, struct arena *arena);

/* A scalar, or NULL if it is not set; and a list, which is never NULL. */
const struct config_value *config_scalar(const struct config *config, const char *key);
const struct config_values *config_list(const struct config *config, const char *key) NEVER_NULL;

/* A dictionary's entries in order of first use, "default" first.  Empty if it was never given. */
const struct config_entries *config_entries(const struct config *config, const char *key)
	NEVER_NULL;

bool config_entry_applies(const struct config *config, const char *entry, const char *name);

/* The value of an entry that matches `name`, else that of "default", else NULL.  Of several, one
 * that a copy set wins over its parent's, then a plain name over a glob, and then the first. */
const struct config_value *config_scalar_for(const struct config *config, const char *key,
					     const char *name);

/* The values of all the entries that match `name`, then those of "default". */
struct config_values config_list_for(const struct config *config, const char *key, const char *name,
				     struct arena *arena);

/* Expansion in `env`, which is our own if NULL.  A NULL `value` gives `fallback`. */
const char *config_expand(struct arena *arena, const struct strings *env,
			  const struct config_value *value, const char *fallback);
struct strings config_expand_all(struct arena *arena, const struct strings *env,
				 const struct config_values *values);

#endif
