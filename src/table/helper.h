/* helper.h: reading FITS and HDF5 through ttkit-read, which alone is linked with
 * their libraries. */
#ifndef TABLE_HELPER_H
#define TABLE_HELPER_H

#include "table/read.h"

/* Append the parts of the file at `path` or, if its `ptr` is set, of `text`.  `job` is ttkit-read's
 * first argument. */
int helper_read(struct parts *out, const char *job, const char *path, struct slice text,
		struct arena *arena, struct error *err);

#endif
