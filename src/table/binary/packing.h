/* packing.h: the attributes by which NetCDF packs an array's values and marks the missing ones. */
#ifndef TABLE_BINARY_PACKING_H
#define TABLE_BINARY_PACKING_H

#include "table/binary/parts.h"

/* Apply scale_factor, add_offset, _FillValue, missing_value and _Unsigned to an array of numbers.
 * In a NetCDF file, the attributes that are applied no longer count as attributes, and the default
 * fill values hold.  In other files only integers are scaled. */
void apply_packing(struct part *part, bool is_netcdf, struct arena *arena);

#endif
