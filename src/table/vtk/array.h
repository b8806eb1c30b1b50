/* array.h: the values of one array of a VTK XML file.  Errors name no place. */
#ifndef TABLE_VTK_ARRAY_H
#define TABLE_VTK_ARRAY_H

#include "table/read.h"
#include "table/vtk/bytes.h"

struct vtk_array {
	const char *type; /* "Float64" and so on */
	uint64_t components;
	uint64_t tuples; /* that it must have at least; 0 if that is not known */
	bool is_ascii;
	struct vtk_input input; /* its text, or all from its offset on */
	struct vtk_storage storage;
};

/* Give `part` its shape and its one column, whose values are read later if they are numbers.  The
 * array's size in bytes is taken from `room`, and is an error if it is more. */
int vtk_array_open(struct part *part, const struct vtk_array *array, uint64_t *room,
		   struct arena *arena, struct error *err);

#endif
