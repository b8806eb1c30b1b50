/* forgiveness.h: let the comparisons of a .check file speak for a command that exited with a
 * failure, as in tfel-check. */
#ifndef FORMAT_CHECK_CHECKS_FORGIVENESS_H
#define FORMAT_CHECK_CHECKS_FORGIVENESS_H

#include "format/check/checks/command.h"

/* Its data is the `struct command_check` of each step.  It follows at least one comparison. */
extern const struct check_type forgiveness_check;

#endif
