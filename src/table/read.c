#include "table/read.h"

#include <stdio.h>
#include <strings.h>

#include "base/file.h"
#include "base/path.h"
#include "base/string_list.h"
#include "base/unpack.h"
#include "table/binary/helper.h"
#include "table/binary/netcdf.h"
#include "table/binary/npy_header.h"
#include "table/binary/numpy.h"
#include "table/columns/column_table.h"
#include "table/delimited/csv.h"
#include "table/delimited/ecsv.h"
#include "table/json.h"
#include "table/json/cursor.h"
#include "table/stored.h"
#include "table/vtk/vtk.h"
#include "table/xml/cursor.h"
#include "table/yaml.h"

static struct table *new_table(struct content *content, struct arena *arena)
{
	struct table *const table = ARENA_NEW(arena, struct table);

	content->table = table;
	return table;
}

static int read_csv(struct content *out, const char *path, struct slice text, struct arena *arena,
		    struct error *err)
{
	return csv_read(new_table(out, arena), text, out->format == FORMAT_TSV ? '\t' : '\0', path,
			arena, err);
}

static int read_ecsv(struct content *out, const char *path, struct slice text, struct arena *arena,
		     struct error *err)
{
	return ecsv_read(new_table(out, arena), text, path, arena, err);
}

static int read_columns(struct content *out, const char *path, struct slice text,
			struct arena *arena, struct error *err)
{
	return column_table_read(new_table(out, arena), text, path, arena, err);
}

static int read_json(struct content *out, const char *path, struct slice text, struct arena *arena,
		     struct error *err)
{
	VEC_PUSH(arena, &out->documents, NULL);
	return json_read(out->documents.items, text, IN_FILE(path), arena, err);
}

static int read_json_lines(struct content *out, const char *path, struct slice text,
			   struct arena *arena, struct error *err)
{
	struct lazy_file *file;

	if (json_lines_open(&file, text, path, arena, err) < 0)
		return -1;
	if (!file->root)
		return 0;
	VEC_PUSH(arena, &out->documents, NULL);
	return tree_load(out->documents.items, file->root, SIZE_MAX, arena, err) < 0 ? -1 : 0;
}

static int check_xml(struct content *out, const char *path, struct slice text, struct arena *arena,
		     struct error *err)
{
	struct lazy_file *file;

	(void)out;
	return xml_open(&file, text, path, arena, err) < 0 ? -1 : file->finish(file, err);
}

static int read_yaml(struct content *out, const char *path, struct slice text, struct arena *arena,
		     struct error *err)
{
	return yaml_read_all(&out->documents, text, IN_FILE(path), arena, err);
}

static int read_in_helper(struct content *out, const char *path, struct slice text,
			  struct arena *arena, struct error *err)
{
	return helper_open(&out->parts, format_name(out->format), path, text, arena, err);
}

static bool is_fits(struct slice content)
{
	return slice_starts_with(content, "SIMPLE  =                    T") &&
	       !memchr(content.ptr, '\n', MIN(content.len, (size_t)81));
}

#define HDF5_SIGNATURE "\x89HDF\r\n\x1a\n"

static bool is_hdf5(struct slice content)
{
	return slice_starts_with(content, HDF5_SIGNATURE);
}

/* A NetCDF-4 file is an HDF5 file, and the attributes of libnetcdf's own come early in it. */
static bool is_netcdf(struct slice content)
{
	enum { SEARCHED_BYTES = 1 << 16 };
	const struct slice start = { content.ptr, MIN(content.len, (size_t)SEARCHED_BYTES) };

	return is_classic_netcdf(content) ||
	       (is_hdf5(content) && (slice_find(start, slice_of("_NCProperties")) ||
				     slice_find(start, slice_of("_Netcdf4"))));
}

static bool is_other_hdf5(struct slice content)
{
	return is_hdf5(content) && !is_netcdf(content);
}

static int read_netcdf(struct content *out, const char *path, struct slice text,
		       struct arena *arena, struct error *err)
{
	struct slice file = text;

	if (!file.ptr && file_view(&file, path, arena, err) < 0)
		return -1;
	if (is_classic_netcdf(file))
		return classic_netcdf_open(&out->parts, file, path, arena, err);
	if (!slice_find(file, slice_of(HDF5_SIGNATURE)))
		return error_set(
			err, IN_FILE(path),
			"cannot be read as NetCDF: it starts as neither CDF nor HDF5 does");
	return read_in_helper(out, path, text, arena, err);
}

static int read_numpy(struct content *out, const char *path, struct slice text, struct arena *arena,
		      struct error *err)
{
	if (!text.ptr && file_view(&text, path, arena, err) < 0)
		return -1;
	return (out->format == FORMAT_NPZ ? npz_open : npy_open)(&out->parts, text, path, arena,
								 err);
}

static int read_vtk(struct content *out, const char *path, struct slice text, struct arena *arena,
		    struct error *err)
{
	if (!text.ptr && file_view(&text, path, arena, err) < 0)
		return -1;
	return vtk_read(&out->parts, text, path, arena, err);
}

static const struct format_reader readers[] = {
	[FORMAT_CSV] = { { "csv" }, NULL, CONTENT_TABLE, read_csv },
	[FORMAT_TSV] = { { "tsv" }, NULL, CONTENT_TABLE, read_csv },
	[FORMAT_ECSV] = { { "ecsv" }, is_ecsv, CONTENT_TABLE, read_ecsv },
	[FORMAT_COLUMNS] = { { "columns" }, NULL, CONTENT_TABLE, read_columns, .is_serial = true },
	[FORMAT_JSON] = { { "json" },
			  NULL,
			  CONTENT_DOCUMENTS,
			  read_json,
			  .open_lazily = json_open_lazily },
	[FORMAT_JSON_LINES] = { { "jsonl", "ndjson" },
				NULL,
				CONTENT_DOCUMENTS,
				read_json_lines,
				.open_lazily = json_lines_open },
	[FORMAT_XML] = { { "xml" }, NULL, CONTENT_DOCUMENTS, check_xml, .open_lazily = xml_open },
	[FORMAT_YAML] = { { "yaml", "yml" },
			  NULL,
			  CONTENT_DOCUMENTS,
			  read_yaml,
			  .is_serial = true },
	[FORMAT_FITS] = { { "fits", "fit", "fts" },
			  is_fits,
			  CONTENT_PARTS,
			  read_in_helper,
			  .is_binary = true,
			  .has_headers = true },
	[FORMAT_HDF5] = { { "hdf5", "h5" },
			  is_other_hdf5,
			  CONTENT_PARTS,
			  read_in_helper,
			  .is_binary = true },
	[FORMAT_NETCDF] = { { "netcdf", "nc", "nc4", "exo" },
			    is_netcdf,
			    CONTENT_PARTS,
			    read_netcdf,
			    .is_binary = true },
	[FORMAT_NPY] = { { "npy" }, is_npy, CONTENT_PARTS, read_numpy, .is_binary = true },
	[FORMAT_NPZ] = { { "npz" }, is_npz, CONTENT_PARTS, read_numpy, .is_binary = true },
	[FORMAT_VTK] = { { "vtk", "vtu", "vti", "vtp", "vtr", "vts" },
			 is_encoded_vtk,
			 CONTENT_PARTS,
			 read_vtk,
			 .is_binary = true },
};

const struct format_reader *format_reader(enum format format)
{
	return &readers[format];
}

const char *format_name(enum format format)
{
	return readers[format].names[0];
}

enum format format_named(const char *name)
{
	for (enum format format = FORMAT_CSV; format < ARRAY_LEN(readers); format++)
		for (const char *const *known = readers[format].names; *known; known++)
			if (strcasecmp(*known, name) == 0)
				return format;
	return FORMAT_NONE;
}

int format_find(enum format *out, const char *name, struct location at, struct arena *arena,
		struct error *err)
{
	struct strings known = { 0 };

	*out = format_named(name);
	if (*out)
		return 0;
	for (enum format format = FORMAT_CSV; format < ARRAY_LEN(readers); format++)
		strings_add(arena, &known, format_name(format));
	return error_set(err, at, "the format '%s' is none of %s", name,
			 strings_join(arena, &known, ", "));
}

enum format format_of_suffix(const char *path)
{
	struct arena *const arena = arena_new();
	const char *const suffix = path_suffix(without_compression_suffix(path, arena));
	const enum format format = *suffix ? format_named(suffix + 1) : FORMAT_NONE;

	arena_free(arena);
	return format;
}

enum format format_of(const char *path, struct slice content)
{
	const enum format by_suffix = format_of_suffix(path);

	if (is_hdf5(content) && (by_suffix == FORMAT_HDF5 || by_suffix == FORMAT_NETCDF))
		return by_suffix;
	for (enum format format = FORMAT_CSV; format < ARRAY_LEN(readers); format++)
		if (readers[format].knows_start && readers[format].knows_start(content))
			return format;
	if (by_suffix == FORMAT_VTK && is_legacy_vtk(content))
		return FORMAT_NONE;
	/* Programs for machine tools end in .nc too. */
	if (by_suffix == FORMAT_NETCDF && content.len > 0 &&
	    !memchr(content.ptr, '\0', MIN(content.len, (size_t)BUFSIZ)))
		return FORMAT_NONE;
	return by_suffix;
}

int content_open(struct content *out, enum format format, const char *path, struct slice text,
		 struct arena *arena, struct error *err)
{
	bool can_open_again = !text.ptr && is_regular_file(path);

	if (!text.ptr && file_view(&text, path, arena, err) < 0)
		return -1;
	can_open_again &= !compression_of(text);
	if (unpack_whole(&text, path, arena, err) < 0)
		return -1;
	*out = (struct content){ format ? format : format_of(path, text) };
	if (!out->format)
		return error_set(
			err, IN_FILE(path),
			"neither the first bytes nor the suffix is that of a known format");
	if (is_binary_format(out->format) && can_open_again)
		text = (struct slice){ 0 };
	return readers[out->format].read(out, path, text, arena, err);
}

static int read_whole(struct parts *parts, struct arena *arena, struct error *err)
{
	return parts_list(parts, err) < 0 ? -1 : parts_load(parts, arena, err);
}

int content_read(struct content *out, enum format format, const char *path, struct slice text,
		 struct arena *arena, struct error *err)
{
	if (content_open(out, format, path, text, arena, err) < 0)
		return -1;
	return read_whole(&out->parts, arena, err);
}

#define ASTROPY_HEADER_SUFFIX ".__table_column_meta__"

bool is_astropy_header(const struct part *part)
{
	return part->kind == PART_ARRAY && part->rank == 1 && part->table.column_count == 1 &&
	       part->table.columns->datatype == DATATYPE_STRING &&
	       slice_ends_with(slice_of(part->name), ASTROPY_HEADER_SUFFIX);
}

int astropy_header_read(const struct tree **out, const struct part *lines, struct arena *arena,
			struct error *err)
{
	struct buffer yaml = { 0 };

	for (size_t i = 0; i < lines->table.row_count; i++) {
		buffer_add(&yaml, stored_bytes(lines->table.columns, i));
		buffer_add_char(&yaml, '\n');
	}
	return yaml_read(out, buffer_finish(&yaml, arena), IN_FILE(lines->table.path), arena, err);
}

static int add_astropy_header(struct table *table, const struct part *lines, struct arena *arena,
			      struct error *err)
{
	const struct tree *header;

	if (astropy_header_read(&header, lines, arena, err) < 0)
		return -1;
	const struct tree *const entries = tree_get(header, "datatype");
	const struct tree *const meta = tree_get(header, "meta");
	const size_t count = table->column_count;

	table->columns = memcpy(ARENA_ARRAY(arena, struct column, count), table->columns,
				count * sizeof(struct column));
	for (size_t i = 0; entries && entries->kind == TREE_LIST && i < MIN(entries->len, count);
	     i++) {
		const struct tree *const unit = tree_get(entries->items[i].value, "unit");

		if (unit && unit->kind == TREE_STRING)
			table->columns[i].unit = unit->text.ptr;
	}
	if (meta && meta->kind == TREE_MAP)
		table->meta = meta;
	return table_index_names(table, IN_FILE(table->path), arena, err);
}

static int table_of_part(const struct table **out, const struct part *part,
			 const struct parts *parts, struct arena *arena, struct error *err)
{
	const char *const header_name = arena_printf(arena, "%s" ASTROPY_HEADER_SUFFIX, part->name);
	struct table *const table = ARENA_NEW(arena, struct table);

	*table = part->table;
	*out = table;
	for (const struct part *other = parts->items; other < parts->items + parts->len; other++)
		if (is_astropy_header(other) && strcmp(other->name, header_name) == 0)
			return add_astropy_header(table, other, arena, err);
	return 0;
}

int content_table(const struct table **out, const struct content *content, const char *path,
		  struct arena *arena, struct error *err)
{
	const struct part *found = NULL;
	struct strings tables = { 0 };

	*out = content->table;
	if (*out)
		return 0;
	for (size_t i = 0; i < content->parts.len; i++) {
		if (content->parts.items[i].kind == PART_TABLE) {
			found = &content->parts.items[i];
			strings_add(arena, &tables, found->name);
		}
	}
	if (!found)
		return error_set(err, IN_FILE(path), "this %s file holds no table",
				 format_name(content->format));
	if (tables.len > 1)
		return error_set(err, IN_FILE(path), "one table is wanted, but there are %zu: %s",
				 tables.len, strings_join(arena, &tables, ", "));
	return table_of_part(out, found, &content->parts, arena, err);
}

int hdf5_list(struct parts *out, const char *path, struct arena *arena, struct error *err)
{
	if (helper_open(out, "hdf5-list", path, (struct slice){ 0 }, arena, err) < 0)
		return -1;
	return read_whole(out, arena, err);
}
