/* rules_file.h: ttkit.rules, which holds a suite's rules and tolerances in the config syntax.
 *
 * A key with a dot in it matches a result's whole name; any other matches its stem. */
#ifndef FORMAT_RULES_FILE_H
#define FORMAT_RULES_FILE_H

#include "advise/wording.h"
#include "config/config.h"
#include "model/result.h"

#define RULES_FILE_NAME "ttkit.rules"

/* Read the file at `root`, once for each suite.  Without one, `*out` is an empty config.  Whatever
 * the file holds that is not a rule or a tolerance is an error. */
int rules_file_load(const struct config **out, const char *root, struct arena *arena,
		    struct error *err);

/* Fill in the `spec`, `config` and `env` of an output that has its `name`.  Variables come from
 * `env`, or from our own if it is NULL.  The format may then lay its own settings over the spec. */
int rules_file_describe(struct output *output, const struct config *rules,
			const struct strings *env, struct arena *arena, struct error *err);

struct setting_place rules_file_place(const struct output *output, struct arena *arena);

/* `key`, narrowed to the test with that id. */
const char *rules_file_key_in_test(const char *key, const char *test, struct arena *arena);

#endif
