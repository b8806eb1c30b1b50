/* parts.h: comparing the HDUs of two FITS files, or the objects of two HDF5 files. */
#ifndef COMPARE_TABLE_PARTS_H
#define COMPARE_TABLE_PARTS_H

#include "compare/value/findings.h"
#include "table/read.h"

/* Parts pair off by name.  The spec's `keys` or `along` hold for each table that has those
 * columns, and it is an error if none has. */
int find_in_parts(struct content_findings *findings, const struct content *standard,
		  const struct content *actual);

#endif
