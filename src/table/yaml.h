/* yaml.h: YAML to and from trees.
 *
 * Aliases and merge keys are resolved, !!omap is read as a map, and a node keeps its tag.
 * Without quotes, yes, no, on and off are bools unless the document says that it is YAML 1.2, and
 * 1e4 is a number.  Numbers in other bases, and
 * dates, are strings. */
#ifndef TABLE_YAML_H
#define TABLE_YAML_H

#include <stdio.h>

#include "base/error.h"
#include "table/tree.h"

/* Append every document.  `text` is only borrowed for the call.  `start` names its file and first
 * line (0 means 1). */
int yaml_read_all(struct trees *out, struct slice text, struct location start, struct arena *arena,
		  struct error *err);

/* The only document, or a null node if there is none.  A second one is an error. */
int yaml_read(const struct tree **out, struct slice text, struct location start,
	      struct arena *arena, struct error *err);

/* One document, in which each scalar keeps its text, its kind and, where it can, its quoting.
 * Fails if some text is not UTF-8. */
int yaml_write(FILE *out, const struct tree *tree, struct error *err);

#endif
