/* fits.h: the pieces of the FITS reader.  Each works on the current HDU. */
#ifndef CMD_TTKIT_READ_FITS_H
#define CMD_TTKIT_READ_FITS_H

#include <fitsio.h>

#include "cmd/ttkit-read/values.h"

/* Word a cfitsio status as an error, unless it is 0. */
int fits_check(int status, struct error *err);

/* The keywords that are not about the layout of the data, and their "comments". */
int fits_read_meta(const struct tree **out, fitsfile *file, struct arena *arena, struct error *err);

/* These set all of a part but its name and its metadata. */
int fits_read_image_part(struct part *part, fitsfile *file, struct arena *arena, struct error *err);
int fits_read_table_part(struct part *part, fitsfile *file, struct arena *arena, struct error *err);

/* The values and mask of a column of an ASCII table, whose datatype is set: int64 or float64. */
int fits_read_ascii_numbers(struct column *column, fitsfile *file, int number, size_t rows,
			    struct arena *arena, struct error *err);

#endif
