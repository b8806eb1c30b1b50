/* numpy.h: NumPy's .npy and .npz files.  The parts borrow `file`. */
#ifndef TABLE_BINARY_NUMPY_H
#define TABLE_BINARY_NUMPY_H

#include "table/binary/parts.h"

/* The part is "array".  Those that were saved after it to the same file are "array #2" and on. */
int npy_open(struct parts *out, struct slice file, const char *path, struct arena *arena,
	     struct error *err);

/* Whether it starts as a ZIP file whose first member is a .npy file. */
bool is_npz(struct slice content);

/* A part has its member's name, less ".npy".  Any other member is an array of its bytes. */
int npz_open(struct parts *out, struct slice file, const char *path, struct arena *arena,
	     struct error *err);

#endif
