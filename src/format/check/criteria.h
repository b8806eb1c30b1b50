/* criteria.h: what a .check file asks for, so that a recheck can tell whether that has changed. */
#ifndef FORMAT_CHECK_CRITERIA_H
#define FORMAT_CHECK_CRITERIA_H

#include "format/check/checks/command.h"
#include "format/check/checks/comparison.h"

uint64_t command_settings_hash(const struct check_command *command);

/* The precisions are not in the hash: they are added to `plan`'s limits, since they may grow. */
uint64_t comparisons_settings_hash(const struct column_comparisons *comparisons, struct plan *plan,
				   struct arena *arena);

#endif
