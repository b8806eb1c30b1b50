/* recognize.h: tell a workflow from a project's other YAML files, mostly without parsing them. */
#ifndef FORMAT_WORKFLOW_RECOGNIZE_H
#define FORMAT_WORKFLOW_RECOGNIZE_H

#include "base/slice.h"

/* Whether the text has a key of ours, however it was saved: a file that is missed runs no test.
 * It need not be valid, so that a mistake is reported. */
bool has_workflow_key(struct slice text);

#endif
