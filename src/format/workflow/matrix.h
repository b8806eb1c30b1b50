/* matrix.h: the combinations of an entry's parameters, numbered with the last axis fastest. */
#ifndef FORMAT_WORKFLOW_MATRIX_H
#define FORMAT_WORKFLOW_MATRIX_H

#include "format/yaml_fields.h"

enum { MATRIX_MAX_CASES = 100000 };

struct axis {
	const struct tree *name;
	const struct tree *values; /* a list of scalars */
	size_t stride; /* between the numbers of combinations that differ by one step of it */
};

/* With no axes it has one combination. */
struct matrix {
	VEC_OF(struct axis);
	size_t size;
};

/* `node` may be NULL. */
int matrix_read(struct matrix *out, const struct reading *reading, const struct tree *node);

static inline size_t axis_place(const struct axis *axis, size_t combination)
{
	return combination / axis->stride % axis->values->len;
}

/* A map from each axis to its value. */
const struct tree *matrix_axes(const struct matrix *matrix, size_t combination,
			       struct arena *arena);

/* "contrast=1,nr=32", less the axis `without` unless that is NULL. */
const char *matrix_label(const struct matrix *matrix, size_t combination,
			 const struct axis *without, struct arena *arena);

#endif
