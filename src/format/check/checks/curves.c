#include <math.h>

#include "format/check/checks/match.h"

static void keep_pair(struct match *match, const struct accessor *accessors, size_t column)
{
	struct curve_pair pair = { .column = column };

	for (int side = 0; side < SIDE_COUNT; side++)
		pair.values[side] = source_keep(match->sources[side], &accessors[side]);
	VEC_PUSH(match->arena, &match->curves, pair);
}

/* From `index` on, the first field of the first row that is neither abscissa nor separator. */
static bool find_ordinate(const struct match *match, int side, size_t *index)
{
	const struct field_row *row = match->sources[side]->row;
	const struct accessor *abscissa = &match->abscissae[side];

	while (*index < row->len && (row->items[*index].kind == FIELD_SEPARATOR ||
				     (!abscissa->formula && abscissa->index == *index)))
		++*index;
	return *index < row->len;
}

static int keep_all_columns(struct match *match, struct error *err)
{
	struct accessor accessors[] = { { .source = match->sources[RESULTS] },
					{ .source = match->sources[REFERENCE] } };

	for (;; accessors[RESULTS].index++, accessors[REFERENCE].index++) {
		const bool has_result = find_ordinate(match, RESULTS, &accessors[RESULTS].index);

		if (has_result != find_ordinate(match, REFERENCE, &accessors[REFERENCE].index))
			return error_set(err, NOWHERE, "%s has %s columns than %s",
					 match->sources[RESULTS]->name,
					 has_result ? "more" : "fewer",
					 match->sources[REFERENCE]->name);
		if (!has_result)
			break;
		keep_pair(match, accessors, accessors[RESULTS].index + 1);
	}
	if (match->curves.len == 0)
		return error_set(err, IN_FILE(match->sources[RESULTS]->name),
				 "no column but the abscissa");
	return 0;
}

int curves_keep(struct match *match, struct error *err)
{
	for (int side = 0; side < SIDE_COUNT; side++)
		match->kept_abscissae[side] =
			source_keep(match->sources[side], &match->abscissae[side]);
	if (match_is_of_all_columns(match))
		return keep_all_columns(match, err);
	const struct field_row *const rows[] = { match->sources[RESULTS]->row,
						 match->sources[REFERENCE]->row };
	struct accessor other[SIDE_COUNT];

	keep_pair(match, match->values, 0);
	if (match_other_reading(other, match, rows))
		keep_pair(match, other, 0);
	return 0;
}

static int check_column(const struct kept_column *column, bool must_be_finite, struct error *err)
{
	const struct data_source *source = column->accessor.source;

	if (column->trouble)
		return error_set(err, NOWHERE, "%s", column->trouble);
	for (size_t i = 0; must_be_finite && i < column->len; i++)
		if (!isfinite(column->items[i]))
			return error_set(err, AT_LINE(source->name, source->lines.items[i]),
					 "a curve cannot go through %g", column->items[i]);
	return 0;
}

int curves_check(const struct match *match, bool must_be_finite, struct error *err)
{
	for (int side = 0; side < SIDE_COUNT; side++) {
		const struct data_source *source = match->sources[side];

		if (check_column(match->kept_abscissae[side], true, err) < 0)
			return -1;
		for (size_t i = 0; i < match->curves.len; i++)
			if (check_column(match->curves.items[i].values[side], must_be_finite, err) <
			    0)
				return -1;
		if (match_is_of_all_columns(match) && source->first_wider_line > 0)
			return error_set(err, AT_LINE(source->name, source->first_wider_line),
					 "more columns than the first row has");
	}
	return 0;
}

static int compare_in_order(struct match *match, struct error *err)
{
	const struct kept_column *x = match->kept_abscissae[RESULTS];
	const struct kept_column *nodes = match->kept_abscissae[REFERENCE];
	const unsigned long *lines = match->sources[RESULTS]->lines.items;

	for (size_t row = 0; row < MIN(x->len, nodes->len); row++) {
		rows_note_abscissae(match, &(struct value_pair){ x->items[row], nodes->items[row],
								 lines[row], 0 });
		for (size_t i = 0; i < match->curves.len; i++) {
			const struct curve_pair *pair = &match->curves.items[i];

			pair_tally_add(&match->tally,
				       &(struct value_pair){ pair->values[RESULTS]->items[row],
							     pair->values[REFERENCE]->items[row],
							     lines[row], pair->column });
		}
	}
	return rows_finish(match, x->len, nodes->len, err);
}

static int check_coverage(const struct match *match, struct error *err)
{
	const char *name = match->sources[RESULTS]->name, *other = match->sources[REFERENCE]->name;
	const struct kept_column *x = match->kept_abscissae[RESULTS];
	const struct kept_column *nodes = match->kept_abscissae[REFERENCE];
	const double start = MIN(nodes->items[0], nodes->items[nodes->len - 1]);
	const double end = MAX(nodes->items[0], nodes->items[nodes->len - 1]);
	double smallest = x->items[0], largest = x->items[0];

	for (size_t i = 1; i < x->len; i++) {
		smallest = MIN(smallest, x->items[i]);
		largest = MAX(largest, x->items[i]);
	}
	if (!interval_covers((struct interval){ smallest, largest },
			     (struct interval){ start, end }))
		return error_set(err, NOWHERE,
				 "the abscissae go from %g to %g in %s, but from %g to %g in %s",
				 smallest, largest, name, start, end, other);
	if (x->len < nodes->len && !match->comparison->sampling.allows_fewer_results)
		return error_set(err, NOWHERE,
				 "%s has %zu rows, but %s has %zu; fewer need AllowLessResults",
				 name, x->len, other, nodes->len);
	return 0;
}

static void interpolate_pair(struct match *match, const struct curve_pair *pair)
{
	const struct kept_column *x = match->kept_abscissae[RESULTS];
	const struct kept_column *nodes = match->kept_abscissae[REFERENCE];
	const unsigned long *lines = match->sources[RESULTS]->lines.items;
	struct arena *scratch = arena_new();
	struct curve curve = curve_through(nodes->items, pair->values[REFERENCE]->items, nodes->len,
					   match->comparison->sampling.method, scratch);

	for (size_t row = 0; row < x->len; row++)
		pair_tally_add(&match->tally,
			       &(struct value_pair){ pair->values[RESULTS]->items[row],
						     curve_at(&curve, x->items[row]), lines[row],
						     pair->column });
	arena_free(scratch);
}

int curves_interpolate(struct match *match, struct error *err)
{
	const struct data_source *reference = match->sources[REFERENCE];
	const struct kept_column *nodes = match->kept_abscissae[REFERENCE];
	const size_t in_order = monotonic_len(nodes->items, nodes->len);
	const bool is_curve = nodes->len > 1 && in_order == nodes->len;

	if (curves_check(match, is_curve, err) < 0)
		return -1;
	if (!is_curve) {
		strings_add(match->arena, &match->warnings,
			    arena_printf(match->arena, "%s:%lu: %s, so rows are compared in order",
					 reference->name,
					 reference->lines.items[MIN(in_order, nodes->len - 1)],
					 nodes->len == 1 ? "one row makes no curve" :
							   "the abscissa repeats or turns back"));
		return compare_in_order(match, err);
	}
	if (check_coverage(match, err) < 0)
		return -1;
	for (size_t i = 0; i < match->curves.len; i++)
		interpolate_pair(match, &match->curves.items[i]);
	return 0;
}
