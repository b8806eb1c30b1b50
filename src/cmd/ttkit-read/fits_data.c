#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_CFITSIO

#include <math.h>

#include "cmd/ttkit-read/fits.h"

/* A type as cfitsio names it for a column or an image, and the code that reads it as ours. */
static const struct fits_type {
	int column_code, bitpix;
	enum datatype datatype;
	int read_code;
} fits_types[] = {
	{ TLOGICAL, 0, DATATYPE_BOOL, TLOGICAL },
	{ TBIT, 0, DATATYPE_BOOL, TBIT },
	{ TSBYTE, SBYTE_IMG, DATATYPE_INT8, TSBYTE },
	{ TBYTE, BYTE_IMG, DATATYPE_UINT8, TBYTE },
	{ TSHORT, SHORT_IMG, DATATYPE_INT16, TSHORT },
	{ TUSHORT, USHORT_IMG, DATATYPE_UINT16, TUSHORT },
	{ TLONG, LONG_IMG, DATATYPE_INT32, TINT },
	{ TULONG, ULONG_IMG, DATATYPE_UINT32, TUINT },
	{ TLONGLONG, LONGLONG_IMG, DATATYPE_INT64, TLONGLONG },
	{ TULONGLONG, ULONGLONG_IMG, DATATYPE_UINT64, TULONGLONG },
	{ TFLOAT, FLOAT_IMG, DATATYPE_FLOAT32, TFLOAT },
	{ TDOUBLE, DOUBLE_IMG, DATATYPE_FLOAT64, TDOUBLE },
	{ TCOMPLEX, 0, DATATYPE_FLOAT32, TCOMPLEX },
	{ TDBLCOMPLEX, 0, DATATYPE_FLOAT64, TDBLCOMPLEX },
};

static const struct fits_type *find_type(int code, bool is_bitpix)
{
	for (size_t i = 0; i < ARRAY_LEN(fits_types); i++)
		if ((is_bitpix ? fits_types[i].bitpix : fits_types[i].column_code) == code)
			return &fits_types[i];
	return NULL;
}

static double number_keyword(fitsfile *file, const char *keyword, double otherwise)
{
	double value;
	int status = 0;

	return fits_read_key(file, TDOUBLE, keyword, &value, NULL, &status) ? otherwise : value;
}

static const char *string_keyword(fitsfile *file, const char *stem, int number, struct arena *arena)
{
	char *value;
	int status = 0;

	if (fits_read_key_longstr(file, arena_printf(arena, "%s%d", stem, number), &value, NULL,
				  &status) != 0)
		return "";
	const char *const copy = valid_text(arena, slice_of(value));

	fits_free_memory(value, &status);
	return copy;
}

static const uint8_t *mask_if_any(const char *nulls, int has_nulls)
{
	return has_nulls ? (const uint8_t *)nulls : NULL;
}

struct scaling {
	double scale, zero;
};

/* The type for 64-bit integers.  cfitsio overlooks an image's scaling, and would cut fractions. */
static const struct fits_type *scaled_long_type(struct scaling by)
{
	if (by.scale != 1 || (by.zero != 0 && by.zero != 0x1p63))
		return find_type(TDOUBLE, false);
	return find_type(by.zero == 0 ? TLONGLONG : TULONGLONG, false);
}

/* Of 64-bit integers.  Scaled in a double, neighbouring large ones would compare equal. */
static int refuse_lost_digits(const struct column *column, size_t count, struct scaling by,
			      struct error *err)
{
	const double *const values = column->values;

	for (size_t i = 0; i < count && column->datatype == DATATYPE_FLOAT64; i++)
		if (!(column->masked && column->masked[i]) &&
		    (is_beyond_doubles(values[i] / by.scale) ||
		     is_beyond_doubles((values[i] - by.zero) / by.scale)))
			return error_set(err, NOWHERE,
					 "scaled integers beyond 2**53 are not supported");
	return 0;
}

static bool scales(struct scaling by)
{
	return by.scale != 1 || by.zero != 0;
}

struct image {
	struct source source;
	fitsfile *file;
	const struct fits_type *type;
	struct scaling scaling;
	bool is_long; /* of 64-bit integers */

	/* When cfitsio looks for nulls among floats, it takes infinities for nulls and makes
	 * subnormals 0.  So it looks only where a null is not simply a NaN. */
	bool looks_for_nulls;
};

static int read_pixels(const struct source *source, const struct box *box, struct piece *piece,
		       struct error *err)
{
	const struct image *const image = (const struct image *)source;
	const LONGLONG first = (LONGLONG)box_row(box, source->shape, 0) + 1;
	const size_t count = piece->table.row_count;
	struct column *const column = piece->table.columns;
	char *const values = buffer_reserve(&piece->decoded, count * source->row_size);
	char *const nulls = memset(buffer_reserve(&piece->gathered, count), 0, count);
	int status = 0, has_nulls = 0;

	if (image->looks_for_nulls)
		fits_read_imgnull(image->file, image->type->read_code, first, (LONGLONG)count,
				  values, nulls, &has_nulls, &status);
	else
		fits_read_img(image->file, image->type->read_code, first, (LONGLONG)count, NULL,
			      values, NULL, &status);
	column->values = values;
	column->masked = mask_if_any(nulls, has_nulls);
	if (fits_check(status, err) < 0)
		return -1;
	return image->is_long ? refuse_lost_digits(column, count, image->scaling, err) : 0;
}

/* Scaled floats are doubles: an offset such as a Julian date would swallow a float's digits. */
static int describe_pixels(struct image *image, struct storage *storage, struct error *err)
{
	fitsfile *const file = image->file;
	const struct scaling by = { number_keyword(file, "BSCALE", 1),
				    number_keyword(file, "BZERO", 0) };
	int status = 0, stored, scaled;

	fits_get_img_type(file, &stored, &status);
	fits_get_img_equivtype(file, &scaled, &status);
	if (scaled == FLOAT_IMG && (stored != FLOAT_IMG || scales(by)))
		scaled = DOUBLE_IMG;
	const bool is_compressed = fits_is_compressed_image(file, &status);

	image->scaling = by;
	image->is_long = stored == LONGLONG_IMG;
	image->type = image->is_long ? scaled_long_type(by) : find_type(scaled, true);
	image->looks_for_nulls = stored > 0;
	/* cfitsio 4.2 crashes if it is asked for the nulls of a cached tile that can have none. */
	if (is_compressed)
		image->looks_for_nulls =
			(stored > 0 || file->Fptr->cn_zscale != 0) && file->Fptr->cn_zblank != 0;
	storage->is_contiguous = !is_compressed && !scales(by) &&
				 (stored < 0 || isnan(number_keyword(file, "BLANK", NAN)));
	storage->is_swapped = IS_LITTLE_ENDIAN;
	return fits_check(image->type ? status : BAD_BITPIX, err);
}

int fits_image_part(struct opened_part *out, fitsfile *file, size_t *allowance, struct arena *arena,
		    struct error *err)
{
	uint64_t *const shape = ARENA_ARRAY(arena, uint64_t, MAX_RANK);
	struct image *const image = ARENA_NEW(arena, struct image);
	struct part *const part = &out->part;
	LONGLONG axes[MAX_RANK];
	int status = 0, bitpix, rank = 0;

	fits_get_img_paramll(file, MAX_RANK, &bitpix, &rank, axes, &status);
	if (fits_check(rank > MAX_RANK ? BAD_NAXIS : status, err) < 0)
		return -1;
	if (!fits_is_compressed_image(file, &status) &&
	    (number_keyword(file, "PCOUNT", 0) != 0 || number_keyword(file, "GCOUNT", 1) != 1 ||
	     (rank > 1 && axes[0] == 0 && file->Fptr->heapstart != 0)))
		return error_set(err, NOWHERE,
				 "random groups and foreign extensions are not supported");
	for (int i = 0; i < rank; i++)
		shape[i] = (uint64_t)axes[rank - 1 - i];
	*part = (struct part){ .kind = rank ? PART_ARRAY : PART_GROUP, shape, (size_t)rank };
	image->file = file;
	if (rank == 0)
		return 0;
	if (count_elements(&part->table.row_count, shape, part->rank, (size_t)abs(bitpix) / 8,
			   allowance, err) < 0 ||
	    describe_pixels(image, &out->storage, err) < 0 || !image->type)
		return -1;
	records_describe(&part->table, number_type(image->type->datatype, false, arena), arena);
	image->source = (struct source){ read_pixels, shape, part->rank,
					 datatype_size(image->type->datatype) };
	part->table.source = &image->source;
	return 0;
}

struct field {
	fitsfile *file;
	int number;
	const struct fits_type *type; /* NULL for strings */
	bool has_varying_length, looks_for_nulls, is_ascii, is_long;
	struct scaling scaling; /* of a binary column; `is_long` is for one of 64-bit integers */
	size_t repeat, width;
	size_t offset; /* in a row of a binary table */
};

/* A complex number is read as two. */
static size_t numbers_per_element(const struct field *field)
{
	return field->type->read_code == TCOMPLEX || field->type->read_code == TDBLCOMPLEX ? 2 : 1;
}

/* Read `count` elements from the start of `row` on. */
static int read_elements(struct column *column, const struct field *field, size_t row, size_t count,
			 struct arena *arena, struct error *err)
{
	const size_t size = numbers_per_element(field) * datatype_size(field->type->datatype);
	void *const values = arena_alloc(arena, count, size);
	char *const nulls = field->looks_for_nulls ? arena_alloc(arena, count, 1) : NULL;
	int status = 0, has_nulls = 0;

	if (count > 0 && nulls)
		fits_read_colnull(field->file, field->type->read_code, field->number,
				  (LONGLONG)row + 1, 1, (LONGLONG)count, values, nulls, &has_nulls,
				  &status);
	else if (count > 0)
		fits_read_col(field->file, field->type->read_code, field->number, (LONGLONG)row + 1,
			      1, (LONGLONG)count, NULL, values, NULL, &status);
	column->datatype = field->type->datatype;
	column->values = values;
	column->masked = mask_if_any(nulls, has_nulls);
	if (fits_check(status, err) < 0)
		return -1;
	return field->is_long ? refuse_lost_digits(column, count, field->scaling, err) : 0;
}

/* cfitsio reads no string that is wider than its buffer, so a lone one is taken from the row. */
static int add_fixed_string(struct buffer *text, const struct field *field, size_t row,
			    struct error *err)
{
	char *const bytes = buffer_reserve(text, field->repeat);
	int status = 0;

	fits_read_tblbytes(field->file, (LONGLONG)row + 1, (LONGLONG)field->offset + 1,
			   (LONGLONG)field->repeat, (unsigned char *)bytes, &status);
	size_t len = status == 0 ? strnlen(bytes, field->repeat) : 0;

	while (len > 0 && bytes[len - 1] == ' ')
		len--;
	text->len += len;
	return fits_check(status, err);
}

static int add_strings(struct buffer *text, const struct field *field, size_t row, size_t len,
		       struct arena *arena, struct error *err)
{
	const size_t width = field->has_varying_length ? len : field->width;
	const size_t count = field->has_varying_length || width == 0 ? 1 : MAX(len / width, 1);
	char **const strings = ARENA_ARRAY(arena, char *, count);
	int status = 0;

	for (size_t i = 0; i < count; i++)
		strings[i] = arena_alloc(arena, MAX(len, width) + 1, 1);
	if (len > 0)
		fits_read_col(field->file, TSTRING, field->number, (LONGLONG)row + 1, 1,
			      (LONGLONG)count, NULL, strings, NULL, &status);
	for (size_t i = 0; i < count; i++) {
		/* cfitsio leaves one blank of a string that is all blanks. */
		const struct slice string =
			slice_of(strcmp(strings[i], " ") == 0 ? "" : strings[i]);

		if (count == 1) {
			buffer_add(text, string);
		} else {
			buffer_add_char(text, i == 0 ? '[' : ',');
			add_json_string(text, string);
			buffer_add_string(text, i + 1 == count ? "]" : "");
		}
	}
	return fits_check(status, err);
}

static int add_cell(struct buffer *text, const struct field *field, size_t row, struct arena *arena,
		    struct error *err)
{
	LONGLONG len = (LONGLONG)field->repeat, offset;
	struct column elements = { 0 };
	int status = 0;

	if (field->has_varying_length)
		fits_read_descriptll(field->file, field->number, (LONGLONG)row + 1, &len, &offset,
				     &status);
	if (fits_check(len < 0 || len / 8 > field->file->Fptr->logfilesize ? BAD_HEAP_PTR : status,
		       err) < 0)
		return -1;
	if (!field->type && !field->is_ascii && !field->has_varying_length && len > 0 &&
	    field->width == field->repeat)
		return add_fixed_string(text, field, row, err);
	if (!field->type)
		return add_strings(text, field, row, (size_t)len, arena, err);
	if (read_elements(&elements, field, row, (size_t)len, arena, err) < 0)
		return -1;
	add_json_list(text, &elements, 0, (size_t)len * numbers_per_element(field));
	return 0;
}

static const char *subtype_of(const struct field *field, struct arena *arena)
{
	if (!field->type)
		return field->has_varying_length || field->width == 0 ||
				       field->repeat / field->width < 2 ?
			       NULL :
			       arena_printf(arena, "string[%zu]", field->repeat / field->width);
	const char *const name = numbers_per_element(field) == 1 ?
					 datatype_name(field->type->datatype) :
				 field->type->read_code == TCOMPLEX ? "complex64" :
								      "complex128";

	return field->has_varying_length ? arena_printf(arena, "%s[null]", name) :
					   arena_printf(arena, "%s[%zu]", name, field->repeat);
}

static int read_as_text(struct column *column, const struct field *field, struct row_range rows,
			struct arena *arena, struct error *err)
{
	struct arena *const scratch = arena_new();
	struct string_cells cells = { 0 };
	int result = 0;

	for (size_t row = rows.first; row < rows.first + rows.count && result == 0; row++) {
		result = add_cell(&cells.strings, field, row, scratch, err);
		string_cells_end_cell(&cells);
		arena_reset(scratch);
	}
	arena_free(scratch);
	string_cells_finish(&cells, column, arena);
	return result;
}

static int describe_field(struct field *out, fitsfile *file, int number, struct error *err)
{
	LONGLONG repeat = 0, width = 0;
	int status = 0, hdu_type = 0, stored = 0, scaled = 0;

	fits_get_hdu_type(file, &hdu_type, &status);
	fits_get_coltypell(file, number, &stored, &repeat, &width, &status);
	fits_get_eqcoltypell(file, number, &scaled, NULL, NULL, &status);
	*out = (struct field){ file, number, .has_varying_length = stored < 0,
			       .repeat = (size_t)repeat, .width = (size_t)width };
	stored = abs(stored);
	scaled = abs(scaled);
	out->is_ascii = hdu_type == ASCII_TBL;
	if (status == 0)
		out->offset = (size_t)file->Fptr->tableptr[number - 1].tbcol;
	if (stored == TSTRING)
		return fits_check(status, err);
	out->scaling = (struct scaling){ 1, 0 };
	if (!out->is_ascii)
		fits_get_bcolparmsll(file, number, NULL, NULL, NULL, NULL, &out->scaling.scale,
				     &out->scaling.zero, NULL, NULL, &status);
	if (scaled == TFLOAT && (out->is_ascii || stored != TFLOAT || scales(out->scaling)))
		scaled = TDOUBLE;
	else if (scaled == TCOMPLEX && scales(out->scaling))
		scaled = TDBLCOMPLEX;
	else if (out->is_ascii && scaled != TDOUBLE)
		scaled = TLONGLONG;
	out->is_long = stored == TLONGLONG && !out->is_ascii;
	out->type = out->is_long ? scaled_long_type(out->scaling) : find_type(scaled, false);
	if (!out->type)
		return fits_check(BAD_TFORM_DTYPE, err);
	out->looks_for_nulls =
		stored != TBIT && !datatype_is_float(find_type(stored, false)->datatype);
	return fits_check(status, err);
}

static bool has_one_number(const struct field *field)
{
	return field->type && (field->is_ascii ||
			       (!field->has_varying_length && field->repeat == 1 &&
				numbers_per_element(field) == 1 && field->type->read_code != TBIT));
}

static int describe_column(struct column *column, struct field *field, fitsfile *file, int number,
			   struct arena *arena, struct error *err)
{
	column->name = string_keyword(file, "TTYPE", number, arena);
	column->unit = string_keyword(file, "TUNIT", number, arena);
	if (!*column->name)
		column->name = arena_printf(arena, "%d", number);
	if (describe_field(field, file, number, err) < 0)
		return -1;
	column->datatype = has_one_number(field) ? field->type->datatype : DATATYPE_STRING;
	column->subtype = has_one_number(field) ? NULL : subtype_of(field, arena);
	return 0;
}

static int read_column(struct column *column, const struct field *field, struct row_range rows,
		       struct arena *arena, struct error *err)
{
	if (!has_one_number(field))
		return read_as_text(column, field, rows, arena, err);
	if (field->is_ascii)
		return fits_read_ascii_numbers(column, field->file, field->number, rows, arena,
					       err);
	return read_elements(column, field, rows.first, rows.count, arena, err);
}

struct fits_table {
	struct source source;
	struct field *fields;
};

static int fail_in_column(const struct column *column, struct error *err)
{
	return error_set(err, NOWHERE, "column %s: %s", column->name, err->message);
}

static int read_rows(const struct source *source, const struct box *box, struct piece *piece,
		     struct error *err)
{
	const struct fits_table *const table = (const struct fits_table *)source;
	const struct row_range rows = { box->start[0], box->size[0] };

	for (size_t i = 0; i < piece->table.column_count; i++)
		if (read_column(&piece->table.columns[i], &table->fields[i], rows, piece->arena,
				err) < 0)
			return fail_in_column(&piece->table.columns[i], err);
	return 0;
}

int fits_table_part(struct opened_part *out, fitsfile *file, size_t *allowance, struct arena *arena,
		    struct error *err)
{
	struct fits_table *const source = ARENA_NEW(arena, struct fits_table);
	uint64_t *const shape = ARENA_NEW(arena, uint64_t);
	struct table *const table = &out->part.table;
	LONGLONG rows = 0;
	int status = 0, count = 0;

	fits_get_num_rowsll(file, &rows, &status);
	fits_get_num_cols(file, &count, &status);
	const LONGLONG row_size = file->Fptr->rowlength + file->Fptr->heapsize / MAX(rows, 1);

	*shape = (uint64_t)rows;
	out->part = (struct part){ .kind = PART_TABLE, shape, 1 };
	if (fits_check(status, err) < 0 ||
	    count_elements(&table->row_count, shape, 1, row_size > 0 ? (size_t)row_size : BUFSIZ,
			   allowance, err) < 0)
		return -1;
	table->column_count = (size_t)count;
	table->columns = ARENA_ARRAY(arena, struct column, table->column_count);
	table->source = &source->source;
	*source = (struct fits_table){ { read_rows, shape, 1, (size_t)row_size },
				       ARENA_ARRAY(arena, struct field, table->column_count) };
	for (int i = 0; i < count; i++)
		if (describe_column(&table->columns[i], &source->fields[i], file, i + 1, arena,
				    err) < 0)
			return fail_in_column(&table->columns[i], err);
	return 0;
}

#endif
