/* target.h: what runs a listed case: a [target.NAME] section of ttkit.ini, over its bases. */
#ifndef FORMAT_CASES_TARGET_H
#define FORMAT_CASES_TARGET_H

#include "format/cases/checks/answers.h"
#include "format/suite.h"
#include "model/measure.h"

struct target {
	const char *name;
	const struct suite_request *request;
	struct strings sections; /* its own first */
	struct strings command; /* split, but not filled in */
	struct strings suffixes, tags, unsupported_tags;
	const char *options_key;
	double relative, absolute; /* negative if not set */
	struct answer_source measures[MEASURE_COUNT]; /* each may be empty */
};

/* The names of the targets that there are. */
struct strings target_names(const struct ini *settings, struct arena *arena);

/* Those that --target names, or else ttkit.ini. */
struct strings targets_requested(const struct suite_request *request, struct arena *arena);

int targets_check_keys(const struct ini *settings, struct arena *arena, struct error *err);

int target_read(struct target *out, const char *name, const struct suite_request *request,
		struct arena *arena, struct error *err);

/* The value of a key, or NULL. */
const char *target_text(const struct target *target, const char *key);

/* Whether its command holds `placeholder`. */
bool target_command_has(const struct target *target, const char *placeholder);

#endif
