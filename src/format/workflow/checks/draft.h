/* draft.h: the plan of a workflow's case while its checks are being read into it.
 *
 * Reading a check looks at no file, so a draft also serves to find mistakes when loading. */
#ifndef FORMAT_WORKFLOW_CHECKS_DRAFT_H
#define FORMAT_WORKFLOW_CHECKS_DRAFT_H

#include "base/map.h"
#include "format/yaml_fields.h"
#include "model/trial.h"
#include "regex/regex.h"

/* The folder of a sandbox for logs and generated files, which are not the program's output. */
#define WORKFLOW_PRIVATE "ttkit"

/* The file of a sandbox that holds what a plain command printed. */
#define WORKFLOW_STDOUT "stdout"

struct regexes {
	VEC_OF(const struct regex *);
	uint64_t hash; /* of their patterns */
};

/* What ttkit.ini says about checks.  Paths are absolute. */
struct draft_settings {
	const char *root;
	const struct config *rules; /* ttkit.rules */
	bool has_rules;
	struct strings ignore_keys, tolerance_keys, path_anchors, schema_dirs;
	struct regexes scan_errors, scan_exempt;
	bool require_reason;
	struct strings external_types;
	struct map external_commands; /* from such a type to its struct strings */
};

/* Each distinct pattern is compiled once, in this arena. */
struct regex_cache {
	struct arena *arena;
	struct map by_pattern;
};

struct draft {
	struct reading reading;
	struct plan *plan;
	const struct draft_settings *settings;
	struct regex_cache *regexes;
	const char *sandbox, *stdout_path, *stderr_path;
	const struct tree *configuration; /* as the program gets it; NULL for none */
	double timeout;
	bool is_dry_run; /* only mistakes are sought: no file is read, and none is composed */
	bool has_axes; /* so its checks serve other cases too */
	struct map artifacts; /* by path */
};

/* `node` is where the file asks for it. */
void draft_add_check(struct draft *draft, const struct check_type *type, const char *name,
		     const struct tree *node, const char *reason, void *data);

/* Say that `node` holds what the check that was added last asks for, so a recheck sees a change. */
void draft_note_settings(struct draft *draft, const struct tree *node);

int draft_regex(const struct regex **out, struct draft *draft, const struct tree *pattern);

/* Fails if settings ask for a reason and the check `what`, at `node`, has none. */
int draft_need_reason(const struct draft *draft, const struct tree *node, const char *reason,
		      const char *what);

/* `text` with {root} and {scratch} filled in. */
const char *draft_fill_folders(const struct draft *draft, const char *root, const char *text);

/* The same for a path in a check, whose root is today's even if another revision is run. */
const char *draft_fill_path(const struct draft *draft, const char *path);

/* `path`, from `folder`, as a clean and absolute one.  Fails if it is outside the sandbox. */
int draft_scratch_path(const char **out, const struct draft *draft, const struct tree *node,
		       const char *folder, const char *path);

/* Add one assertion to the case's counts, and give `holds`. */
bool count_assertion(struct trial *trial, bool holds);

#endif
