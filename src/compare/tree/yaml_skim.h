/* yaml_skim.h: the way past two YAML files that are alike but for close numbers, with no tree.
 *
 * It reads the events of both in step, and gives up at anything unusual, such as an alias. */
#ifndef COMPARE_TREE_YAML_SKIM_H
#define COMPARE_TREE_YAML_SKIM_H

#include "number/tolerance.h"

/* Whether both have a document, are well formed, and surely agree.  `tolerance` may be NULL. */
bool skim_yaml(struct slice standard, struct slice actual, const struct tolerance *tolerance);

#endif
