/* vtk.h: VTK's XML files (.vtu and its kin), as groups and arrays.
 *
 * An element is a part, named by its path below the data set's element: "/Piece/PointData/speed".
 * What only says how the values are stored is left out. */
#ifndef TABLE_VTK_VTK_H
#define TABLE_VTK_VTK_H

#include "table/read.h"

/* Whether it starts like such a file, and one whose arrays are not written out as text. */
bool is_encoded_vtk(struct slice content);

/* Whether it is of the older format, which is no XML and has the suffix ".vtk". */
bool is_legacy_vtk(struct slice content);

/* `text` must outlive the parts. */
int vtk_read(struct parts *out, struct slice text, const char *path, struct arena *arena,
	     struct error *err);

#endif
