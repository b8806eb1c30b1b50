/* cleaning.h: remove what a .check file lists, last of all.  A link is removed, never followed.
 * What cannot be removed gives a warning, and leaves the verdict as it is. */
#ifndef FORMAT_CHECK_CHECKS_CLEANING_H
#define FORMAT_CHECK_CHECKS_CLEANING_H

#include "model/trial.h"

/* The check's data. */
struct cleaning {
	const char *folder; /* absolute */
	struct strings files, folders;
	bool after_pass, after_failure;
};

extern const struct check_type cleaning_check;

#endif
