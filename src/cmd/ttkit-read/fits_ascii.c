/* The numbers of a FITS ASCII table.  cfitsio adds up their digits in a double, which loses the
 * last ones, so they are read again from their text. */
#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_CFITSIO

#include <errno.h>
#include <stdlib.h>

#include "cmd/ttkit-read/fits.h"

struct ascii_field {
	fitsfile *file;
	long start, width;
	bool is_scaled;
	char *text; /* of one cell */
};

static int find_field(struct ascii_field *out, fitsfile *file, int number, struct arena *arena,
		      struct error *err)
{
	double scale = 1, zero = 0;
	int status = 0;

	*out = (struct ascii_field){ file };
	fits_get_acolparms(file, number, NULL, &out->start, NULL, NULL, &scale, &zero, NULL, NULL,
			   &status);
	fits_get_coltype(file, number, NULL, NULL, &out->width, &status);
	out->is_scaled = scale != 1 || zero != 0;
	out->text = arena_alloc(arena, (size_t)out->width + 1, 1);
	return fits_check(status, err);
}

/* Blanks mean nothing, wherever they are. */
static int load_text(const struct ascii_field *field, size_t row, struct error *err)
{
	int status = 0;
	size_t len = 0;

	fits_read_tblbytes(field->file, (LONGLONG)row + 1, field->start, field->width,
			   (unsigned char *)field->text, &status);
	for (long i = 0; i < field->width; i++)
		if (field->text[i] != ' ')
			field->text[len++] = field->text[i];
	field->text[len] = '\0';
	return fits_check(status, err);
}

/* Without a point the format implies one, and cfitsio has allowed for that. */
static void refine_float(double *value, const struct ascii_field *field)
{
	struct decimal decimal;

	if (!field->is_scaled && strchr(field->text, '.') &&
	    decimal_parse(&decimal, slice_of(field->text)))
		*value = decimal_to_double(&decimal);
}

static int exact_integer(int64_t *out, double rough, const struct ascii_field *field, size_t row,
			 struct error *err)
{
	char *end;

	errno = 0;
	*out = strtoll(field->text, &end, 10);
	if (*end || errno || (field->is_scaled && is_beyond_doubles(rough)))
		return error_set(err, NOWHERE, "row %zu: '%s' cannot be read as an exact int64",
				 row + 1, field->text);
	if (field->is_scaled)
		*out = (int64_t)rough;
	return 0;
}

int fits_read_ascii_numbers(struct column *column, fitsfile *file, int number,
			    struct row_range range, struct arena *arena, struct error *err)
{
	const size_t rows = range.count;
	double *const floats = ARENA_ARRAY(arena, double, rows);
	int64_t *const integers =
		column->datatype == DATATYPE_INT64 ? ARENA_ARRAY(arena, int64_t, rows) : NULL;
	char *const nulls = arena_alloc(arena, rows, 1);
	struct ascii_field field;
	int status = 0, has_nulls = 0;

	if (rows > 0)
		fits_read_colnull(file, TDOUBLE, number, (LONGLONG)range.first + 1, 1,
				  (LONGLONG)rows, floats, nulls, &has_nulls, &status);
	if (fits_check(status, err) < 0 || find_field(&field, file, number, arena, err) < 0)
		return -1;
	for (size_t row = 0; row < rows; row++) {
		if (nulls[row])
			continue;
		if (load_text(&field, range.first + row, err) < 0)
			return -1;
		if (!integers)
			refine_float(&floats[row], &field);
		else if (exact_integer(&integers[row], floats[row], &field, range.first + row,
				       err) < 0)
			return -1;
	}
	column->values = integers ? (const void *)integers : floats;
	column->masked = has_nulls ? (const uint8_t *)nulls : NULL;
	return 0;
}

#endif
