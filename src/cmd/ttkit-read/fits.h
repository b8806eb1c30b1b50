/* fits.h: the pieces of the FITS reader.  Each works on the current HDU. */
#ifndef CMD_TTKIT_READ_FITS_H
#define CMD_TTKIT_READ_FITS_H

#include <fitsio.h>

#include "cmd/ttkit-read/readers.h"
#include "table/binary/records.h"
#include "table/binary/values.h"

/* Word a cfitsio status as an error, unless it is 0. */
int fits_check(int status, struct error *err);

/* The keywords that are not about the layout of the data, and their "comments". */
int fits_read_meta(const struct tree **out, fitsfile *file, struct arena *arena, struct error *err);

/* These set all of a part but its metadata.  Its source serves while the HDU is the current one.
 * `allowance` is for count_elements(). */
int fits_image_part(struct opened_part *out, fitsfile *file, size_t *allowance, struct arena *arena,
		    struct error *err);
int fits_table_part(struct opened_part *out, fitsfile *file, size_t *allowance, struct arena *arena,
		    struct error *err);

/* Some rows of a table, counted from 0. */
struct row_range {
	size_t first, count;
};

/* The values and mask of a column of an ASCII table, whose datatype is set: int64 or float64. */
int fits_read_ascii_numbers(struct column *column, fitsfile *file, int number,
			    struct row_range range, struct arena *arena, struct error *err);

#endif
