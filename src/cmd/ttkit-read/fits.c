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

struct fits {
	struct file_reader reader;
	fitsfile *file;
};

/* cfitsio 4.2 counts a gap before a table's heap twice, though PCOUNT includes it. */
static void correct_end_of_table(fitsfile *file)
{
	enum { BLOCK = 2880 };
	FITSfile *const hdu = file->Fptr;
	LONGLONG after_rows;
	int status = 0;

	if (hdu->hdutype != BINARY_TBL ||
	    fits_read_key(file, TLONGLONG, "PCOUNT", &after_rows, NULL, &status) != 0)
		return;
	const double size = (double)hdu->rowlength * (double)hdu->numrows + (double)after_rows;

	if (size > 0 && size <= (double)hdu->logfilesize && (double)hdu->heapstart <= size)
		hdu->headstart[hdu->curhdu + 1] =
			hdu->datastart + ((LONGLONG)size + BLOCK - 1) / BLOCK * BLOCK;
}

static int describe_hdu(struct opened_part *out, fitsfile *file, size_t *allowance,
			struct arena *arena, struct error *err)
{
	LONGLONG header_start, data_start, end;
	int status = 0, type;

	fits_get_hdu_type(file, &type, &status);
	correct_end_of_table(file);
	fits_get_hduaddrll(file, &header_start, &data_start, &end, &status);
	if (fits_check(status, err) < 0)
		return -1;
	if (end > file->Fptr->logfilesize)
		return error_set(err, NOWHERE, "the file is cut short");
	out->storage.offset = (uint64_t)data_start;
	if (type == IMAGE_HDU ? fits_image_part(out, file, allowance, arena, err) < 0 :
				fits_table_part(out, file, allowance, arena, err) < 0)
		return -1;
	return fits_read_meta(&out->part.table.meta, file, arena, err);
}

/* cfitsio 4.2 remembers that a compressed image was lossless, and misreads the next one. */
static int move_to_hdu(fitsfile *file, int number)
{
	int status = 0, current;

	if (fits_get_hdu_num(file, &current) != number + 1)
		file->Fptr->quantize_level = 0;
	return fits_movabs_hdu(file, number + 1, NULL, &status);
}

/* cfitsio takes whatever does not look like an HDU for the end of the file. */
static int move_to_next_hdu(bool *is_there, fitsfile *file, int number, struct error *err)
{
	LONGLONG header_start, data_start, end;
	int status = 0;

	fits_get_hduaddrll(file, &header_start, &data_start, &end, &status);
	*is_there = end < file->Fptr->logfilesize;
	if (*is_there && move_to_hdu(file, number + 1) != 0)
		return error_set(err, NOWHERE, "the %lld bytes after it are not a whole HDU",
				 file->Fptr->logfilesize - end);
	return 0;
}

static int list_hdus(struct fits *fits, size_t allowance, struct arena *arena, struct error *err)
{
	struct arena *const scratch = arena_new();
	struct map counts = { 0 };
	bool is_there = true;
	int result = 0;

	for (int number = 0; is_there && result == 0; number++) {
		struct opened_part hdu = { 0 };

		if (describe_hdu(&hdu, fits->file, &allowance, scratch, err) < 0 ||
		    move_to_next_hdu(&is_there, fits->file, number, err) < 0)
			result = error_set(err, NOWHERE, "HDU %d: %s", number, err->message);
		else
			strings_add(arena, &fits->reader.names,
				    name_hdu(hdu.part.table.meta, number, &counts, arena));
		arena_reset(scratch);
	}
	arena_free(scratch);
	return result;
}

static int open_hdu(struct file_reader *reader, struct opened_part *out, size_t index,
		    struct arena *arena, struct error *err)
{
	fitsfile *const file = ((struct fits *)reader)->file;
	size_t already_counted = SIZE_MAX / 2;

	if (fits_check(move_to_hdu(file, (int)index), err) < 0)
		return -1;
	return describe_hdu(out, file, &already_counted, arena, err);
}

static void close_file(void *file)
{
	int status = 0;

	fits_close_file(file, &status);
}

/* cfitsio would unpack some other kinds of file, and then give offsets that are not the file's. */
static bool starts_with_header(const char *path)
{
	FILE *const file = fopen(path, "r");
	char start[sizeof("XTENSION")] = "";

	if (!file)
		return false;
	const struct slice word = { start, fread(start, 1, sizeof(start) - 1, file) };

	fclose(file);
	return slice_starts_with(word, "SIMPLE") || slice_is(word, "XTENSION");
}

struct file_reader *fits_reader(const struct input *input, struct arena *arena, struct error *err)
{
	struct fits *const fits = ARENA_NEW(arena, struct fits);
	int status = 0;

	if (!starts_with_header(input->path)) {
		(void)error_set(err, NOWHERE,
				"cannot be read as FITS: it does not start with a header");
		return NULL;
	}
	/* Unlike fits_open_file(), this knows no URLs and no filters in brackets. */
	fits_open_diskfile(&fits->file, input->path, READONLY, &status);
	if (fits_check(status, err) < 0)
		return NULL;
	arena_defer(arena, close_file, fits->file);
	fits->reader.open = open_hdu;
	return list_hdus(fits, max_value_bytes(input->size), arena, err) < 0 ? NULL : &fits->reader;
}

#else

struct file_reader *fits_reader(const struct input *input, struct arena *arena, struct error *err)
{
	(void)input;
	(void)arena;
	(void)error_set(err, NOWHERE, "FITS cannot be read: ttkit was built without cfitsio");
	return NULL;
}

#endif
