/* read.h: from a file to a tree, a table or a container of several.  All lives in the arena. */
#ifndef TABLE_READ_H
#define TABLE_READ_H

#include "table/table.h"

enum format {
	FORMAT_NONE,
	FORMAT_CSV,
	FORMAT_TSV,
	FORMAT_ECSV,
	FORMAT_COLUMNS,
	FORMAT_JSON,
	FORMAT_YAML,
	FORMAT_FITS,
	FORMAT_HDF5,
};

static inline bool is_tree_format(enum format format)
{
	return format == FORMAT_JSON || format == FORMAT_YAML;
}

static inline bool is_binary_format(enum format format)
{
	return format == FORMAT_FITS || format == FORMAT_HDF5;
}

/* "csv" and so on; NULL for FORMAT_NONE. */
const char *format_name(enum format format);

/* By a name ("yml" and "h5" too), or a path's suffix, in any letter case; else FORMAT_NONE. */
enum format format_named(const char *name);
enum format format_of_suffix(const char *path);

/* ECSV, FITS and HDF5 are known by their first bytes, whatever the suffix; the rest by suffix. */
enum format format_of(const char *path, struct slice content);

/* An HDU of a FITS file, or an object of an HDF5 file. */
struct part {
	const char *name; /* "PRIMARY", "EVENTS", "HDU 2"; "/", "/group/data" */
	enum part_kind { PART_GROUP, PART_TABLE, PART_ARRAY, PART_LINK, PART_DATATYPE } kind;
	const uint64_t *shape; /* of a table or an array, the slowest dimension first */
	size_t rank; /* 0 for a lone value */

	/* Every part has one.  Its metadata is the header or the attributes.  An array's has one
	 * column, "value", and a row for each element. */
	struct table table;
};

struct parts {
	VEC_OF(struct part);
};

/* astropy keeps the units and metadata of an HDF5 table beside it, as lines of YAML. */
bool is_astropy_header(const struct part *part);
int astropy_header_read(const struct tree **out, const struct part *lines, struct arena *arena,
			struct error *err);

/* What a file holds.  One member is set, by the format. */
struct content {
	enum format format;
	const struct table *table;
	struct trees documents; /* JSON has one; YAML any number */
	struct parts parts;
};

/* Read `text` or, if its `ptr` is NULL, the file at `path`.  `text` must outlive the result.  With
 * FORMAT_NONE, format_of() decides, and it is an error if it cannot.  A format whose library was
 * left out of the build is an error too. */
int content_read(struct content *out, enum format format, const char *path, struct slice text,
		 struct arena *arena, struct error *err);

/* The table in `content`: in FITS or HDF5, the only one.  An error names them if there are more. */
int content_table(const struct table **out, const struct content *content, const char *path,
		  struct arena *arena, struct error *err);

/* The objects of an HDF5 file with their kinds and shapes, but no columns, rows or attributes. */
int hdf5_list(struct parts *out, const char *path, struct arena *arena, struct error *err);

#endif
