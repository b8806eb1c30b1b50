/* builder.h: what the parts of this folder share while they make the plan of one case. */
#ifndef SUITE_WORKFLOW_BUILDER_H
#define SUITE_WORKFLOW_BUILDER_H

#include "suite/workflow/entry.h"
#include "suite/workflow/expand.h"

struct builder {
	struct draft draft;
	const struct workflow_entry *entry;
	struct expansion expansion;
	const char *program_root;
	const char *folder; /* in which programs run */
	bool is_rehearsal; /* only mistakes are sought: no file is read, and none is composed */
};

/* steps.c.  Add the step of `node`, which is an entry or an item of its preparation.  `base`
 * has all but its command and folder; `configuration` may be NULL. */
int builder_add_step(struct builder *builder, struct step base, const struct tree *node,
		     const struct tree *configuration);

/* The words of a node's `application` or `command`, filled in. */
int builder_command(struct strings *out, struct builder *builder, const struct tree *node);

/* `text` with {root} and {scratch} filled in. */
const char *builder_fill_folders(const struct builder *builder, const char *text);

/* Put a file in the private folder, and give its absolute path. */
const char *builder_place_text(struct builder *builder, const char *name, struct slice text);

/* configuration.c.  `configuration` as the program gets it: with --set and --variant applied, the
 * values of `path_keys` in the sandbox, and copies of the resources that it names. */
int builder_configure(const struct tree **out, struct builder *builder,
		      const struct tree *configuration, const struct strings *path_keys);

/* Append the arguments that hand it over.  `step` names the file, if it takes one. */
int builder_pass_configuration(struct strings *argv, struct builder *builder,
			       const struct tree *configuration, const char *step);

/* outputs.c.  The items of all the `test_outputs` in `tests`, which may be NULL. */
int builder_list_outputs(struct trees *out, const struct builder *builder,
			 const struct tree *tests);

/* Add the checks of one, unless it is only for other versions than `variants`. */
int builder_add_output(struct builder *builder, const struct tree *output,
		       const struct strings *variants);

#endif
