/* readers.h: each writes the parts of a file to `out`, as table/stored.h has it, bar the end.
 *
 * Whatever cannot be represented is an error, which does not name the file.  A reader whose library
 * was left out of the build says so. */
#ifndef CMD_TTKIT_READ_READERS_H
#define CMD_TTKIT_READ_READERS_H

#include <stdio.h>

#include "base/error.h"

int read_fits(FILE *out, const char *path, struct error *err);
int read_hdf5(FILE *out, const char *path, struct error *err);

/* Only the names, kinds and shapes. */
int list_hdf5(FILE *out, const char *path, struct error *err);

#endif
