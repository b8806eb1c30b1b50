/* target.h: what runs a listed case: a [target.NAME] section of ttkit.ini, over its bases. */
#ifndef SUITE_CASES_TARGET_H
#define SUITE_CASES_TARGET_H

#include "model/measure.h"
#include "suite/suite.h"
#include "validate/cases/answers.h"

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

int target_read(struct target *out, const char *name, const struct suite_request *request,
		struct arena *arena, struct error *err);

/* The value of a key, or NULL. */
const char *target_text(const struct target *target, const char *key);

/* Whether its command holds `placeholder`. */
bool target_command_has(const struct target *target, const char *placeholder);

#endif
