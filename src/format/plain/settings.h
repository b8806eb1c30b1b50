/* settings.h: the sections [tests.NAME] and [override.NAME] of ttkit.ini. */
#ifndef FORMAT_PLAIN_SETTINGS_H
#define FORMAT_PLAIN_SETTINGS_H

#include "config/ini.h"

#define TESTS_PREFIX "tests."
#define OVERRIDE_PREFIX "override."
#define USUAL_COMPARISON "stdout={dir}/{name}.expected"

/* Texts still have their placeholders. */
struct plain_settings {
	struct strings command;
	struct strings results, standards; /* in pairs */
	struct strings inputs, env;
	const char *input_file; /* for standard input; or NULL */
	unsigned status, skip_status, cores;
	double timeout;
	bool merges_errors;
	const char *skip, *xfail, *continues; /* each may be NULL */
	struct location inputs_at, continues_at;
};

/* The NAME of [tests.NAME], in lower case. */
int plain_check_name(const char *name, struct error *err);

/* Check the keys of a section of either kind, and give the globs of its `each` or `match`. */
int plain_section_globs(struct strings *out, const struct ini *ini, const char *name,
			struct arena *arena, struct error *err);

/* Lay what a section sets over `settings`, which start zeroed.  The lists that they had are not
 * changed, so a copy of the struct may share those. */
int plain_settings_apply(struct plain_settings *settings, const struct ini *ini, const char *name,
			 struct arena *arena, struct error *err);

static inline bool is_stream_name(const char *result)
{
	return strcmp(result, "stdout") == 0 || strcmp(result, "stderr") == 0;
}

#endif
