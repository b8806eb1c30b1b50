#include "format/workflow/matrix.h"

#include "format/workflow/checks/values.h"

static int read_axis(struct axis *axis, const struct reading *reading, const struct tree *matrix)
{
	const char *name = axis->name->text.ptr;
	const struct field fields[] = { { name, .scalars = &axis->values }, { 0 } };
	struct map seen = { 0 };

	if (check_name(reading, axis->name) < 0 ||
	    fields_pick(reading, matrix, "a matrix", fields) < 0)
		return -1;
	if (item_count(axis->values) == 0)
		return node_error(reading, axis->name, "the axis '%s' has no values", name);
	for (size_t i = 0; i < axis->values->len; i++) {
		const struct tree *value = axis->values->items[i].value;

		if (!map_add(reading->arena, &seen, value->text))
			return node_error(reading, value, "the axis '%s' has '%s' twice", name,
					  value->text.ptr);
	}
	return 0;
}

int matrix_read(struct matrix *out, const struct reading *reading, const struct tree *node)
{
	*out = (struct matrix){ .size = 1 };
	for (size_t i = 0; i < item_count(node); i++) {
		struct axis axis = { .name = node->items[i].key };

		if (read_axis(&axis, reading, node) < 0)
			return -1;
		if (axis.values->len > MATRIX_MAX_CASES / out->size)
			return node_error(reading, node, "the matrix has more than %d cases",
					  MATRIX_MAX_CASES);
		out->size *= axis.values->len;
		VEC_PUSH(reading->arena, out, axis);
	}
	for (size_t i = 0, stride = out->size; i < out->len; i++)
		out->items[i].stride = stride /= out->items[i].values->len;
	return 0;
}

static const struct tree *value_of(const struct axis *axis, size_t combination)
{
	return axis->values->items[axis_place(axis, combination)].value;
}

const struct tree *matrix_axes(const struct matrix *matrix, size_t combination, struct arena *arena)
{
	struct tree *axes = tree_new(arena, TREE_MAP);

	for (size_t i = 0; i < matrix->len; i++)
		tree_put(arena, axes, matrix->items[i].name,
			 value_of(&matrix->items[i], combination));
	return axes;
}

const char *matrix_label(const struct matrix *matrix, size_t combination,
			 const struct axis *without, struct arena *arena)
{
	struct buffer label = { 0 };

	for (size_t i = 0; i < matrix->len; i++) {
		const struct axis *axis = &matrix->items[i];

		if (axis == without)
			continue;
		if (label.len > 0)
			buffer_add_char(&label, ',');
		buffer_add(&label, axis->name->text);
		buffer_add_char(&label, '=');
		buffer_add(&label, value_of(axis, combination)->text);
	}
	const char *text = arena_string(arena, buffer_slice(&label));

	buffer_release(&label);
	return text;
}
