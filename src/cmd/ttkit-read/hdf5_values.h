/* hdf5_values.h: the values of an HDF5 dataset or attribute, of any datatype. */
#ifndef CMD_TTKIT_READ_HDF5_VALUES_H
#define CMD_TTKIT_READ_HDF5_VALUES_H

#include <hdf5.h>

#include "cmd/ttkit-read/hdf5_type.h"

struct hdf5_values {
	const struct value_type *type;
	uint64_t shape[H5S_MAX_RANK];
	size_t rank, count;
	const char *data;
};

/* The shape of a dataset or an attribute.  One with no dataspace has the shape (0). */
int hdf5_read_shape(struct hdf5_values *out, hid_t object, struct arena *arena, struct error *err);

/* Its shape, type and values, which live as long as the arena. */
int hdf5_read_values(struct hdf5_values *out, hid_t object, struct arena *arena, struct error *err);

/* In these two, `names` has the path of each object, by the bytes of a reference to it. */

/* As a lone value or nested lists. */
int hdf5_values_tree(const struct tree **out, const struct hdf5_values *values,
		     const struct map *names, struct arena *arena, struct error *err);

/* As the columns and rows of a table: one column for each member of a compound type, else one. */
void hdf5_values_table(struct table *out, const struct hdf5_values *values, const struct map *names,
		       struct arena *arena);

#endif
