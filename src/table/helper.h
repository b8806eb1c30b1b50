/* helper.h: reading FITS and HDF5 through ttkit-read, which alone is linked with
 * their libraries. */
#ifndef TABLE_HELPER_H
#define TABLE_HELPER_H

#include "table/read.h"

/* Append the parts of the file at `path` or, if its `ptr` is set, of `text`.  `job` is ttkit-read's
 * first argument. */
int helper_read(struct parts *out, const char *job, const char *path, struct slice text,
		struct arena *arena, struct error *err);

/* Where a helper program is: beside this one, as in a build folder, or else installed. */
const char *helper_path(const char *program, struct arena *arena);

#endif
