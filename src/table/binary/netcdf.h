/* netcdf.h: NetCDF files of every kind.
 *
 * The classic formats CDF-1, CDF-2 and CDF-5 are read here.  libnetcdf does not say where a
 * variable lies, reads too slowly, and gives zeros for what a cut file lacks.  NetCDF-4 is HDF5
 * with conventions, which ttkit-read knows. */
#ifndef TABLE_BINARY_NETCDF_H
#define TABLE_BINARY_NETCDF_H

#include "table/binary/parts.h"

bool is_classic_netcdf(struct slice content);

/* The parts are "/", and "/NAME" for each variable.  They borrow `file`. */
int classic_netcdf_open(struct parts *out, struct slice file, const char *path, struct arena *arena,
			struct error *err);

/* A dimension's entry in `part.dimensions`.  It is a string, so that no tolerance applies. */
const struct tree *netcdf_dimension(uint64_t length, bool is_unlimited, struct arena *arena);

#endif
