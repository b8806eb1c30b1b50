/* trees.h: comparing two trees, as a step of a larger comparison. */
#ifndef COMPARE_TREE_TREES_H
#define COMPARE_TREE_TREES_H

#include "compare/value/findings.h"
#include "table/cursor.h"

/* What the trees are in, such as "metadata" or a cell.  It is worded only if need be. */
struct tree_holder {
	const char *(*name)(const void *context, struct arena *arena);
	const void *context;

	/* For a cell, the rule of its column, which holds whatever the paths and `tolerance_keys`.
	 */
	struct value_rule *cell_rule;
};

/* A holder whose name is known; "" for a whole file. */
struct tree_holder holder_named(const char *name);

/* This does not reset the findings' scratch arena, so the trees may be there.  `actual` may be
 * NULL. */
int find_in_trees(struct content_findings *findings, const struct tree *standard,
		  const struct tree *actual, struct tree_holder holder);

/* Two whole files of one syntax, which are then finished.  This resets the scratch arena. */
int find_in_lazy_files(struct content_findings *findings, struct lazy_file *standard,
		       struct lazy_file *actual);

/* The list or map that `text` holds as JSON, or NULL. */
const struct tree *json_in_string(struct slice text, struct arena *arena);

#endif
