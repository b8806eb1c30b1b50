#include "format/workflow/sweeps.h"

#include "base/suggest.h"
#include "format/workflow/checks/values.h"

/* The place of `name` among the keys of `map`, which are the entry's `what`; or -1. */
static long find_key(const struct reading *reading, const struct tree *map, const struct tree *name,
		     const char *what)
{
	struct suggestion suggestion = { .typed = name->text.ptr };

	for (size_t i = 0; map && map->kind == TREE_MAP && i < map->len; i++) {
		if (slice_equal(map->items[i].key->text, name->text))
			return (long)i;
		suggestion_offer(&suggestion, map->items[i].key->text.ptr);
	}
	return node_error(reading, name, "'%s' is not in the entry's '%s'%s", name->text.ptr, what,
			  suggestion_text(reading->arena, &suggestion));
}

struct sweep_builder {
	struct across *across;
	struct combinations *members;
	const struct reading *reading;
	const struct matrix *matrix;
	const struct axis *axis;
	const struct expr *when; /* or NULL */
};

static int is_chosen(bool *out, const struct sweep_builder *builder, size_t combination)
{
	const struct reading *reading = builder->reading;

	*out = true;
	if (!builder->when)
		return 0;
	const struct value_scope *scope = scope_new(
		reading->arena, matrix_axes(builder->matrix, combination, reading->arena), 0);

	if (expr_test(out, builder->when, scope->slots, reading->err) < 0)
		return node_error(reading, builder->across->when, "%s, with %s",
				  reading->err->message,
				  scope_text(scope, builder->when, reading->arena));
	return 0;
}

/* The one that starts at the combination `first`. */
static int add_sweep(const struct sweep_builder *builder, size_t first, const struct tree *node)
{
	struct arena *arena = builder->reading->arena;
	const struct axis *axis = builder->axis;
	struct sweep sweep = { .first_member = builder->members->len };

	for (size_t i = 0; i < axis->values->len; i++) {
		const size_t combination = first + i * axis->stride;
		bool chosen;

		if (is_chosen(&chosen, builder, combination) < 0)
			return -1;
		if (!chosen)
			continue;
		VEC_PUSH(arena, builder->members, combination);
		VEC_PUSH(arena, &sweep.points, axis->values->items[i].value);
	}
	if (sweep.points.len == 0)
		return 0;
	sweep.setting = matrix_label(builder->matrix, first, axis, arena);
	VEC_PUSH(arena, &builder->across->sweeps, sweep);
	return across_check_sweep(builder->across, &sweep, builder->reading, node);
}

static int check_condition(const struct reading *reading, const struct matrix *matrix,
			   const struct tree *node)
{
	struct value_scope *scope =
		scope_new(reading->arena, matrix_axes(matrix, 0, reading->arena), 0);
	struct sweep_builder builder = { &(struct across){ .when = node }, NULL, reading, matrix };
	bool holds = false;

	/* Then it reads values, which only a run can know. */
	if (scope_parse_condition(&builder.when, scope, reading, node) < 0)
		return 0;
	for (size_t i = 0; !holds && i < matrix->size; i++)
		if (is_chosen(&holds, &builder, i) < 0)
			return -1;
	return holds ? 0 :
		       node_error(reading, node,
				  "'%s' holds in no case, so its assertion is never checked",
				  node->text.ptr);
}

int sweeps_check_conditions(const struct workflow_entry *entry, struct arena *arena,
			    struct error *err)
{
	const struct reading reading = { entry->file, arena, err };
	const struct tree *given = field_node(entry->node, "assert");
	const struct tree *assertions = given ? as_list(arena, given) : NULL;

	for (size_t i = 0; i < item_count(assertions); i++) {
		const struct tree *when = field_node(assertions->items[i].value, "when");

		if (when && tree_is_scalar(when) && !strstr(when->text.ptr, "${") &&
		    check_condition(&reading, &entry->matrix, when) < 0)
			return -1;
	}
	return 0;
}

int sweeps_read(struct across *out, struct combinations *members, const struct reading *reading,
		const struct workflow_entry *entry, const struct tree *node)
{
	const struct matrix *matrix = &entry->matrix;
	const struct tree *axes = matrix_axes(matrix, 0, reading->arena);
	struct sweep_builder builder = { out, members, reading, matrix, NULL, NULL };

	if (across_read(out, reading, node) < 0 ||
	    find_key(reading, field_node(entry->node, "values"), field_node(node, "value"),
		     "values") < 0)
		return -1;
	const long place = find_key(reading, axes, field_node(node, "over"), "matrix");

	if (place < 0 ||
	    (out->when && scope_parse_condition(&builder.when, scope_new(reading->arena, axes, 0),
						reading, out->when) < 0))
		return -1;
	builder.axis = &matrix->items[place];
	for (size_t first = 0; first < matrix->size; first++)
		if (axis_place(builder.axis, first) == 0 && add_sweep(&builder, first, node) < 0)
			return -1;
	return members->len ? 0 : node_error(reading, node, "'when' leaves no case to compare");
}
