/* parts.h: the named tables, arrays and groups that one file holds. */
#ifndef TABLE_BINARY_PARTS_H
#define TABLE_BINARY_PARTS_H

#include "table/table.h"

/* An HDU of a FITS file, an object of an HDF5 file, a variable of a NetCDF file and the like. */
struct part {
	const char *name; /* "PRIMARY", "EVENTS", "HDU 2"; "/", "/group/data" */
	enum part_kind { PART_GROUP, PART_TABLE, PART_ARRAY, PART_LINK, PART_DATATYPE } kind;
	const uint64_t *shape; /* of a table or an array, the slowest dimension first */
	size_t rank; /* 0 for a lone value */

	/* Every part has one.  Its metadata is the header or the attributes.  An array's has a row
	 * for each element, and one column, "value", unless the elements are complex. */
	struct table table;

	/* In NetCDF, a map from a group's dimensions to their lengths, or the names of a variable's
	 * as one string.  Else NULL. */
	const struct tree *dimensions;
};

struct parts {
	VEC_OF(struct part);
	const char *path;
	struct part_reader *reader; /* if not NULL, the items have only their names */
};

/* Reads one part at a time, so that memory does not grow with the file. */
struct part_reader {
	/* `out` has its name.  An error need name neither that nor the file. */
	int (*open)(struct part_reader *reader, struct part *out, size_t index, struct arena *arena,
		    struct error *err);

	/* For a helper program, else NULL: wait for the names; and end it before its arena does. */
	int (*list)(struct part_reader *reader, struct parts *out, struct error *err);
	void (*close)(struct part_reader *reader);
};

/* Call this once before looking at the items.  Till then, two files' helpers work side by side. */
int parts_list(struct parts *parts, struct error *err);

/* All of one part, in `arena`.  Its values may still be with a source (source.h), which serves
 * until another part of the file is opened. */
int part_open(struct part **out, const struct parts *parts, size_t index, struct arena *arena,
	      struct error *err);

/* Make the items whole, with their values, and be done with the reader. */
int parts_load(struct parts *parts, struct arena *arena, struct error *err);

#endif
