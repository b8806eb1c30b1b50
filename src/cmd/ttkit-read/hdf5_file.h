/* hdf5_file.h: the pieces of the HDF5 reader, on which that of NetCDF-4 stands too. */
#ifndef CMD_TTKIT_READ_HDF5_FILE_H
#define CMD_TTKIT_READ_HDF5_FILE_H

#include <hdf5.h>

#include "cmd/ttkit-read/readers.h"
#include "table/binary/records.h"
#include "table/binary/values.h"

struct hdf5_file {
	struct file_reader reader;
	hid_t id;
	struct strings paths; /* of every link, after that of the root */
	struct map names; /* the first path of each object, by the bytes of a reference to it */
	size_t allowance; /* for count_elements() */
	bool *is_counted; /* for each path, whether its values have been taken from that */
	bool has_user_block;
	bool is_netcdf; /* so a NUL does not end a string of fixed width */
	struct arena *arena;
};

/* hdf5.c.  The file's `paths` are set, but not the reader's members. */
int hdf5_open_file(struct hdf5_file *out, const struct input *input, struct arena *arena,
		   struct error *err);

/* Set a part's kind, shape and attributes.  `*object` is left open in the arena, but is negative
 * for a link. */
int hdf5_open_object(struct part *out, hid_t *object, struct hdf5_file *file, const char *path,
		     struct arena *arena, struct error *err);

/* Give a dataset or a named datatype its columns.  The part's shape may be larger than the
 * dataset's, or may lack the last axis of an array of characters. */
int hdf5_add_columns(struct opened_part *opened, hid_t object, size_t index, struct hdf5_file *file,
		     struct arena *arena, struct error *err);

/* hdf5_type.c: word the library's latest error. */
int hdf5_error(struct error *err);

/* Have the arena close `id`, and return it.  It may be an error. */
hid_t hdf5_hold(struct arena *arena, hid_t id);

/* A datatype, and the form that its values take in memory. */
struct hdf5_type {
	hid_t stored, native;
	const struct value_type *layout;
};

/* A type that would lose something on the way to memory is an error. */
int hdf5_type_describe(struct hdf5_type *out, hid_t stored, const struct hdf5_file *file,
		       struct arena *arena, struct error *err);

/* Have the arena give back the strings and sequences that the library made for these values. */
void hdf5_hold_values(struct arena *arena, const struct hdf5_type *type, hid_t space, void *data);

/* hdf5_dataset.c: give the part a source, and say how it is stored. */
int hdf5_add_source(struct opened_part *opened, hid_t id, const struct hdf5_type *type,
		    const struct hdf5_file *file, struct arena *arena, struct error *err);

#endif
