/* read.h: from a file to a tree, a table or a container of several.  All lives in the arena. */
#ifndef TABLE_READ_H
#define TABLE_READ_H

#include "table/binary/parts.h"

enum format {
	FORMAT_NONE,
	FORMAT_CSV,
	FORMAT_TSV,
	FORMAT_ECSV,
	FORMAT_COLUMNS,
	FORMAT_JSON,
	FORMAT_JSON_LINES,
	FORMAT_YAML,
	FORMAT_XML,
	FORMAT_FITS,
	FORMAT_HDF5,
	FORMAT_NETCDF,
	FORMAT_NPY,
	FORMAT_NPZ,
	FORMAT_VTK,
};

struct content;
struct lazy_file;

/* A row of the table of readers. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows are written in this order. */
struct format_reader {
	const char
		*names[7]; /* up to a NULL; each is a suffix too, and the first is the usual name */
	bool (*knows_start)(struct slice content); /* NULL if the first bytes tell nothing */
	enum content_shape { CONTENT_TABLE, CONTENT_DOCUMENTS, CONTENT_PARTS } shape;

	/* Fill in the member of `out` that the shape names.  A binary format's `text.ptr` is NULL
	 * if the file can be opened by its path. */
	int (*read)(struct content *out, const char *path, struct slice text, struct arena *arena,
		    struct error *err);
	bool is_binary; /* its numbers have no digits, and it cannot be shown as text */
	bool is_serial; /* it keeps to one thread, so the two sides are best read at once */
	bool has_headers; /* its parts are HDUs: they have headers, not attributes, and an order */

	/* For a tree that can be compared in pieces (cursor.h); else NULL. */
	int (*open_lazily)(struct lazy_file **out, struct slice text, const char *path,
			   struct arena *arena, struct error *err);
};

/* All zero for FORMAT_NONE. */
const struct format_reader *format_reader(enum format format);

static inline bool is_tree_format(enum format format)
{
	return format_reader(format)->shape == CONTENT_DOCUMENTS;
}

static inline bool is_binary_format(enum format format)
{
	return format_reader(format)->is_binary;
}

/* "csv" and so on; NULL for FORMAT_NONE. */
const char *format_name(enum format format);

/* By a name ("yml" and "h5" too), or a path's suffix, in any letter case; else FORMAT_NONE. */
enum format format_named(const char *name);
enum format format_of_suffix(const char *path);

/* As format_named(), or an error that lists the formats. */
int format_find(enum format *out, const char *name, struct location at, struct arena *arena,
		struct error *err);

/* By the first bytes, if a reader knows them; else by the suffix. */
enum format format_of(const char *path, struct slice content);

/* astropy keeps the units and metadata of an HDF5 table beside it, as lines of YAML. */
bool is_astropy_header(const struct part *part);
int astropy_header_read(const struct tree **out, const struct part *lines, struct arena *arena,
			struct error *err);

/* What a file holds.  One member is set, by the format. */
struct content {
	enum format format;
	const struct table *table;
	struct trees documents; /* JSON has one, YAML any number; XML is only checked */
	struct parts parts;
};

/* Read `text` or, if its `ptr` is NULL, the file at `path`.  `text` must outlive the result.  With
 * FORMAT_NONE, format_of() decides, and it is an error if it cannot.  A format whose library was
 * left out of the build is an error too. */
int content_read(struct content *out, enum format format, const char *path, struct slice text,
		 struct arena *arena, struct error *err);

/* The same, but parts are only named, once parts_list() is called, and are read when opened. */
int content_open(struct content *out, enum format format, const char *path, struct slice text,
		 struct arena *arena, struct error *err);

/* The table in `content`: among parts, the only one.  An error names them if there are more. */
int content_table(const struct table **out, const struct content *content, const char *path,
		  struct arena *arena, struct error *err);

/* The objects of an HDF5 file with their kinds and shapes, but no columns, rows or attributes. */
int hdf5_list(struct parts *out, const char *path, struct arena *arena, struct error *err);

#endif
