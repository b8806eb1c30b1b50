/* builder.h: what the parts of this folder share while they make the plan of one case. */
#ifndef FORMAT_WORKFLOW_BUILDER_H
#define FORMAT_WORKFLOW_BUILDER_H

#include "format/workflow/entry.h"
#include "format/workflow/expand.h"

#define WORKFLOW_PREPARED WORKFLOW_PRIVATE "/prepared"

struct builder {
	struct draft draft;
	const struct workflow_entry *entry;
	struct expansion expansion;
	const char *program_root;
	const char *folder; /* in which programs run */
	bool judges_outputs; /* else they need only be there, to be compared with another run's */
	bool starts_nothing; /* not even a marker's skip_if */
};

/* The keys of an entry that can differ between its cases, with their axes filled in. */
struct case_keys {
	const struct tree *configuration, *preparation, *tests, *env, *values, *assertions, *tally;
	size_t exit_status;
};

/* steps.c.  Add the preparation and the program, with what they need in the sandbox. */
int builder_add_steps(struct builder *builder, const struct case_keys *script,
		      const struct trees *outputs);

/* Copy a key of `from`, if it is there, to `into`, with its strings filled in. */
int builder_expand_key(struct tree *into, struct builder *builder, const struct tree *from,
		       const char *key, bool joins_lines);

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
