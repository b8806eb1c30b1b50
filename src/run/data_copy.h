/* data_copy.h: copy a test's data into its sandbox, so that no link in the copy leads to a file
 * that the test could change. */
#ifndef RUN_DATA_COPY_H
#define RUN_DATA_COPY_H

#include "base/error.h"

/* Like tree_copy().  A link that stays within `sandbox` or within the data remains a link, and so
 * does one to a device or to a file that we cannot write.  Any other is replaced by a copy of what
 * it leads to.  All paths are absolute. */
int data_copy(const char *source, const char *target, const char *sandbox, struct arena *arena,
	      struct error *err);

#endif
