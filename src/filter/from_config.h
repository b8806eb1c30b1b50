/* from_config.h: a file's filter rules, as TextTest config files give them. */
#ifndef FILTER_FROM_CONFIG_H
#define FILTER_FROM_CONFIG_H

#include "config/read.h"
#include "filter/spec.h"

#define RUN_DEPENDENT_KEY "run_dependent_text"
#define UNORDERED_KEY "unordered_text"
#define KEEP_KEY "keep_text"

/* The keys that filter_spec_from_config() reads. */
extern const struct config_key filter_config_keys[];

/* Read config files in order, outside any suite.  Keys other than ours and those of `more_keys`
 * (which may be NULL) are passed over.  Warnings are printed. */
int filter_config_load(struct config **out, const struct strings *paths,
		       const struct config_key *more_keys, struct arena *arena, struct error *err);

/* The rules of `stem`, expanded in `env` (our own if NULL), empty ones included.  The lists are in
 * `arena` and may be added to; the text is there or in the config.  `test_path` is left NULL. */
struct filter_spec filter_spec_from_config(const struct config *config, const char *stem,
					   const struct strings *env, struct arena *arena);

/* Add to the known secrets what the masking rules of any stem hide.  filter_spec_from_config() does
 * this too; call it sooner if a program's output or command may be shown before that. */
void config_note_secrets(const struct config *config, const struct strings *env);

/* The rules of `stem` in any one section of rules, likewise. */
struct rule_texts rule_texts_from_config(const struct config *config, const char *key,
					 const char *stem, const struct strings *env,
					 struct arena *arena);

/* Whether `home_operating_system` names a system other than ours. */
bool config_has_foreign_home(const struct config *config, const struct strings *env,
			     struct arena *arena);

/* The stems, which are globs, that the sections of a config name, each once, "default" apart. */
struct strings config_stems(const struct config *config, struct arena *arena);

#endif
