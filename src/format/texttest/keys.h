/* keys.h: every key of a config file: those that work, those that are accepted, and those that are
 * refused because ignoring them would change verdicts. */
#ifndef FORMAT_TEXTTEST_KEYS_H
#define FORMAT_TEXTTEST_KEYS_H

#include "config/read.h"

enum key_tag {
	KEY_EARLY = 1, /* known in the first reading, so it survives a forgotten [end] */
	KEY_WHOLE_APPLICATION = 2, /* means nothing in a test's or nested suite's own file */
	KEY_PATTERN = 4, /* takes a regex */
};

extern const struct config_key *const key_tables[];

/* The keys that name test data, in the order in which it arrives.  An empty row ends them. */
extern const struct data_key {
	const char *name;
	enum { DATA_COPY, DATA_MERGE, DATA_LINK } how;
} data_keys[];

/* The settings that hold before any file is read, as a config file. */
extern const char default_settings[];

/* Set in a config that imports TextTest's settings for CaptureMock, by the name of that file. */
#define CAPTUREMOCK_KEY "capturemock_config"

/* Whether a blank after the colon is part of the value, as it is of a rule or a pattern. */
bool keeps_blanks(const struct config_key *key);

/* Whether `name` is a key that a forgotten [end] would lose. */
bool is_late_key(const char *name);

/* Whether losing the key `name` could let a wrong result pass. */
bool is_checking_key(const char *name);

/* Add the names and aliases of all keys.  Some are globs. */
void add_key_names(struct strings *names, struct arena *arena);

/* Fail, naming the feature, if `config` asks for what is not supported.  `session` may be NULL. */
int refuse_unsupported(const struct config *config, const char *session, bool has_engine,
		       struct arena *arena, struct error *err);

#endif
