#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_CFITSIO

#include "cmd/ttkit-read/fits.h"

int fits_check(int status, struct error *err)
{
	char text[FLEN_STATUS];

	if (status == 0)
		return 0;
	fits_get_errstatus(status, text);
	return error_set(err, NOWHERE, "cannot be read as FITS: %s", text);
}

/* EXTNAME where there is one.  HDUs that share a name are told apart by their order. */
static const char *name_hdu(const struct tree *meta, int number, struct map *counts,
			    struct arena *arena)
{
	const struct tree *const extname = tree_get(meta, "EXTNAME");

	if (number > 0 && (!extname || extname->kind != TREE_STRING || extname->text.len == 0))
		return arena_printf(arena, "HDU %d", number);
	const struct slice name =
		number > 0 ? arena_slice(arena, extname->text) : slice_of("PRIMARY");
	size_t *count = map_get(counts, name);

	if (count)
		return arena_printf(arena, "%s #%zu", name.ptr, ++*count);
	count = ARENA_NEW(arena, size_t);
	*count = 1;
	map_put(arena, counts, name, count);
	return name.ptr;
}

static int read_hdu(struct part *part, fitsfile *file, struct arena *arena, struct error *err)
{
	LONGLONG header_start, data_start, end;
	int status = 0, type;

	fits_get_hdu_type(file, &type, &status);
	fits_get_hduaddrll(file, &header_start, &data_start, &end, &status);
	if (fits_check(status, err) < 0)
		return -1;
	if (end > file->Fptr->logfilesize)
		return error_set(err, NOWHERE, "the file is cut short");
	if (type == IMAGE_HDU ? fits_read_image_part(part, file, arena, err) < 0 :
				fits_read_table_part(part, file, arena, err) < 0)
		return -1;
	return fits_read_meta(&part->table.meta, file, arena, err);
}

/* cfitsio takes whatever does not look like an HDU for the end of the file. */
static int move_to_next_hdu(bool *is_there, fitsfile *file, struct error *err)
{
	LONGLONG header_start, data_start, end;
	int status = 0;

	fits_get_hduaddrll(file, &header_start, &data_start, &end, &status);

	/* cfitsio 4.2 remembers that a compressed image was lossless, and misreads the next one. */
	file->Fptr->quantize_level = 0;
	*is_there = end < file->Fptr->logfilesize;
	if (*is_there && fits_movrel_hdu(file, 1, NULL, &status) != 0)
		return error_set(err, NOWHERE, "the %lld bytes after it are not a whole HDU",
				 file->Fptr->logfilesize - end);
	return 0;
}

int read_fits(FILE *out, const char *path, struct error *err)
{
	fitsfile *file;
	int status = 0, result = 0;

	fits_open_diskfile(&file, path, READONLY, &status);
	if (fits_check(status, err) < 0)
		return -1;
	struct arena *const names = arena_new(), *const arena = arena_new();
	struct map counts = { 0 };
	bool is_there = true;

	for (int number = 0; is_there && result == 0; number++) {
		struct part part = { 0 };

		if (read_hdu(&part, file, arena, err) < 0 ||
		    move_to_next_hdu(&is_there, file, err) < 0) {
			result = error_set(err, NOWHERE, "HDU %d: %s", number, err->message);
		} else {
			part.name = name_hdu(part.table.meta, number, &counts, names);
			stored_write_part(out, &part, arena);
		}
		arena_reset(arena);
	}
	fits_close_file(file, &status);
	arena_free(arena);
	arena_free(names);
	return result;
}

#else

int read_fits(FILE *out, const char *path, struct error *err)
{
	(void)out;
	(void)path;
	return error_set(err, NOWHERE, "FITS cannot be read: ttkit was built without cfitsio");
}

#endif
