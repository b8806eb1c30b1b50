/* expand.h: fill in ${axis}, ${static:PATH} and the like in the strings of a workflow.
 *
 * "$${" stands for "${".  Without a matrix, an unknown ${name} stays as it is, for a shell. */
#ifndef FORMAT_WORKFLOW_EXPAND_H
#define FORMAT_WORKFLOW_EXPAND_H

#include "format/yaml_fields.h"

struct expansion {
	const struct reading *reading;
	const struct tree *axes; /* a map, or NULL */
	const char *resources,
		*prepared; /* absolute folders; `prepared` is NULL if there is none */
	bool joins_lines; /* delete newlines, so that a long name can be folded */
	bool used_resources; /* set when a reference points there */
};

/* `node` is for messages.  The result may be `text` itself. */
int expand_text(const char **out, struct expansion *expansion, const char *text,
		const struct tree *node);

/* A string that is just one ${axis} becomes that axis's value, of whatever kind.  Nodes with
 * nothing to fill in are shared with the original. */
int expand_tree(const struct tree **out, struct expansion *expansion, const struct tree *node);

#endif
