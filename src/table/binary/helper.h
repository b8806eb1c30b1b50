/* helper.h: reading FITS, HDF5 and NetCDF-4 through ttkit-read, which alone is linked with their
 * libraries.  It runs for as long as the arena lives, unless the parts are loaded before. */
#ifndef TABLE_BINARY_HELPER_H
#define TABLE_BINARY_HELPER_H

#include "table/binary/parts.h"

/* Start reading the file at `path` or, if its `ptr` is set, `text`.  `job` is ttkit-read's first
 * argument. */
int helper_open(struct parts *out, const char *job, const char *path, struct slice text,
		struct arena *arena, struct error *err);

#endif
