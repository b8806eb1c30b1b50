/* settings.h: what ttkit.ini and the command line say about all workflow files. */
#ifndef FORMAT_WORKFLOW_SETTINGS_H
#define FORMAT_WORKFLOW_SETTINGS_H

#include "format/suite.h"
#include "format/workflow/checks/draft.h"

#define WORKFLOW_SECTION "workflow"

/* A project's own key of an entry. */
struct marker {
	const char *key;
	struct location at;
	struct strings skip_if; /* may be empty */
	const struct regex *xfail_output; /* may be NULL */
	bool was_asked, skips; /* each worker runs `skip_if` once */
};

struct workflow_settings {
	struct draft_settings checks;
	struct regex_cache regexes;
	struct strings path_keys;
	struct strings env; /* NAME=VALUE each */
	bool runs_in_root, passes_args, has_auto_cases;
	const char *input; /* may be NULL */
	const char *resources; /* absolute */
	const char *variant_key;
	struct strings variants;
	const struct tree *assignments; /* a map */
	struct {
		VEC_OF(struct marker);
	} markers;
};

int workflow_check_keys(const struct ini *ini, struct arena *arena, struct error *err);

int workflow_settings_read(struct workflow_settings *out, const struct suite_request *request,
			   struct arena *arena, struct error *err);

/* A setting that is a list, separated by blanks or commas; empty if it is not set. */
struct strings workflow_setting_list(const struct ini *ini, const char *key, struct arena *arena);

/* Whether a path under the root matches one of `globs`.  A glob without '/' sees its base name. */
bool matches_file_glob(const struct strings *globs, const char *path);

#endif
