#include <math.h>

#include "format/check/checks/match.h"

/* The trapezoid rule, over points that are added in order. */
struct integral {
	double sum;
	double x, height;
	bool has_started;
};

static void integrate_to(struct integral *integral, double x, double height)
{
	if (integral->has_started)
		integral->sum += fabs(x - integral->x) * (integral->height + height) / 2;
	*integral = (struct integral){ integral->sum, x, height, true };
}

static double area_on_shared_abscissae(const struct kept_column *x, const struct curve_pair *pair)
{
	struct integral integral = { 0 };

	for (size_t i = 0; i < x->len; i++)
		integrate_to(
			&integral, x->items[i],
			fabs(pair->values[RESULTS]->items[i] - pair->values[REFERENCE]->items[i]));
	return integral.sum;
}

static double value_or_end(struct curve *curve, double x)
{
	return curve_at(curve, MAX(curve->x[0], MIN(x, curve->x[curve->len - 1])));
}

static double area_on_union(const struct match *match, const struct curve_pair *pair)
{
	struct arena *scratch = arena_new();
	struct integral integral = { 0 };
	struct curve curves[SIDE_COUNT];
	size_t next[SIDE_COUNT] = { 0 };

	for (int side = 0; side < SIDE_COUNT; side++)
		curves[side] = curve_through(match->kept_abscissae[side]->items,
					     pair->values[side]->items, pair->values[side]->len,
					     match->comparison->sampling.method, scratch);
	while (next[RESULTS] < curves[RESULTS].len || next[REFERENCE] < curves[REFERENCE].len) {
		double x = INFINITY;

		for (int side = 0; side < SIDE_COUNT; side++)
			if (next[side] < curves[side].len)
				x = MIN(x, curves[side].x[next[side]]);
		for (int side = 0; side < SIDE_COUNT; side++)
			next[side] +=
				next[side] < curves[side].len && curves[side].x[next[side]] == x;
		integrate_to(&integral, x,
			     fabs(value_or_end(&curves[RESULTS], x) -
				  value_or_end(&curves[REFERENCE], x)));
	}
	arena_free(scratch);
	return integral.sum;
}

static double peak_of(const struct kept_column *column)
{
	double peak = 0;

	for (size_t i = 0; i < column->len; i++)
		peak = MAX(peak, fabs(column->items[i]));
	return peak;
}

static bool have_same_values(const struct kept_column *a, const struct kept_column *b)
{
	for (size_t i = 0; i < MIN(a->len, b->len); i++)
		if (a->items[i] != b->items[i])
			return false;
	return a->len == b->len;
}

static bool has_width(const struct kept_column *x)
{
	for (size_t i = 1; i < x->len; i++)
		if (x->items[i] != x->items[0])
			return true;
	return false;
}

static int check_abscissae(const struct match *match, bool are_shared, struct error *err)
{
	for (int side = 0; side < SIDE_COUNT; side++) {
		const struct data_source *source = match->sources[side];
		const struct kept_column *x = match->kept_abscissae[side];
		const size_t in_order = monotonic_len(x->items, x->len);

		/* Over no width, any two curves would enclose nothing. */
		if (!has_width(x))
			return error_set(err, IN_FILE(source->name),
					 "an area needs two different abscissae");
		if (!are_shared && in_order < x->len)
			return error_set(
				err, AT_LINE(source->name, source->lines.items[in_order]),
				"the abscissa repeats or turns back, and differs from the other file's");
	}
	if (!are_shared && !match->comparison->sampling.interpolates)
		return error_set(err, NOWHERE,
				 "the abscissae of %s and %s differ, and the interpolation is None",
				 match->sources[RESULTS]->name, match->sources[REFERENCE]->name);
	return 0;
}

/* No value has a limit of its own, so the watcher is told NaN. */
static void show_curves(const struct match *match, const struct curve_pair *pair, bool are_shared)
{
	const struct kept_column *x = match->kept_abscissae[RESULTS];
	const struct kept_column *reference = pair->values[REFERENCE];
	struct curve curve = { 0 };

	if (!are_shared)
		curve = curve_through(match->kept_abscissae[REFERENCE]->items, reference->items,
				      reference->len, match->comparison->sampling.method,
				      match->arena);
	for (size_t row = 0; row < x->len; row++) {
		const struct value_pair values = { pair->values[RESULTS]->items[row],
						   are_shared ? reference->items[row] :
								value_or_end(&curve, x->items[row]),
						   match->sources[RESULTS]->lines.items[row],
						   pair->column };
		const double error = fabs(values.result - values.reference);

		match->watcher.see(match->watcher.context, &values,
				   (struct deviation){ error, NAN }, error == 0);
	}
}

int area_judge(struct difference *out, struct buffer *description, struct match *match,
	       struct error *err)
{
	const struct kept_column *x = match->kept_abscissae[RESULTS];
	const bool are_shared = have_same_values(x, match->kept_abscissae[REFERENCE]);
	const double precision = match->comparison->criterion.precision;
	struct {
		double area, peak, ratio;
		size_t column;
	} worst = { .ratio = -1 };

	if (curves_check(match, true, err) < 0 || check_abscissae(match, are_shared, err) < 0)
		return -1;
	for (size_t i = 0; i < match->curves.len && !isnan(worst.ratio); i++) {
		const struct curve_pair *pair = &match->curves.items[i];
		const double area =
			are_shared ? area_on_shared_abscissae(x, pair) : area_on_union(match, pair);
		const double peak =
			fmin(peak_of(pair->values[RESULTS]), peak_of(pair->values[REFERENCE]));
		const double ratio = area == 0 ? 0 : area / peak;

		if (match->watcher.see && !(ratio <= precision))
			show_curves(match, pair, are_shared);
		if (!(ratio <= worst.ratio)) {
			worst.area = area;
			worst.peak = peak;
			worst.ratio = ratio;
			worst.column = pair->column;
		}
	}
	*out = (struct difference){ SHAPE_TABLE, worst.ratio <= precision,
				    .tolerance_used = deviation_ratio(
					    (struct deviation){ worst.ratio, precision }) };
	if (worst.column > 0)
		buffer_printf(description, "in column %zu, ", worst.column);
	buffer_printf(
		description,
		"the area between the curves (%g) over the smaller peak (%g) is %g, %s the precision (%g)",
		worst.area, worst.peak, worst.ratio, out->same ? "within" : "beyond", precision);
	return 0;
}
