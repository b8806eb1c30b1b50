/* tree.h: the two source trees that --against and --fails-on run, built and ready.
 *
 * Today's files are copied, so that no build or test writes to the user's working tree, and no
 * stale build there hides a change.  Only a folder with no build command is taken to be ready, and
 * then both trees are used where they are. */
#ifndef RUN_REVISION_TREE_H
#define RUN_REVISION_TREE_H

#include "format/suite.h"

struct source_tree {
	const char *label; /* for people */
	const char *top;
	const char *root; /* the suite's, in this tree */
	const char *run_directory; /* made, and empty */
};

struct tree_pair {
	struct source_tree old, new;
	const char *working_top; /* of the user's own files, of which `new` may be a copy */
	const char *scratch;
	struct strings changed; /* the user's own files that the old tree has with other content */
	struct strings path; /* the old tree's folders that [revision] puts first in PATH */
	bool sets_variables; /* that lead to each tree */
};

/* Refuse unknown keys in [revision]. */
int trees_check_keys(const struct ini *settings, struct error *err);

/* `revision` is a folder that stands for the root, or else what git has a merge base of HEAD with.
 * The trees go into `scratch`. */
int trees_prepare(struct tree_pair *out, const struct suite_request *request, const char *revision,
		  const char *scratch, struct arena *arena, struct error *err);

/* Make our environment `base` with what [revision] adds for this tree. */
int tree_enter(const struct source_tree *tree, const struct ini *settings,
	       const struct strings *base, struct arena *arena, struct error *err);

#endif
