#include "table/interpolate.h"

#include <math.h>

#include <stdlib.h>

#include "base/alloc.h"

const char *const interpolation_names[] = { "linear", "spline", "local-spline", NULL };

double interval_margin(struct interval nodes)
{
	static const double share = 1e-3;

	return share * nodes.high - share * nodes.low;
}

bool interval_covers(struct interval samples, struct interval nodes)
{
	const double margin = interval_margin(nodes);

	return fabs(samples.low - nodes.low) <= margin && fabs(samples.high - nodes.high) <= margin;
}

size_t monotonic_len(const double *x, size_t len)
{
	size_t count = MIN(len, 1);

	while (count < len && (x[1] > x[0] ? x[count] > x[count - 1] : x[count] < x[count - 1]))
		count++;
	return count;
}

static const double *reversed(const double *values, size_t len, struct arena *arena)
{
	double *copy = ARENA_ARRAY(arena, double, len);

	for (size_t i = 0; i < len; i++)
		copy[i] = values[len - 1 - i];
	return copy;
}

static double slope(const double *x, const double *y, size_t interval)
{
	return (y[interval + 1] - y[interval]) / (x[interval + 1] - x[interval]);
}

/* Solve the natural spline's tridiagonal system.  It is diagonally dominant, so it needs no pivots.
 * Both `curvature` and `upper`, which is scratch, hold `len` zeros at the start. */
static void solve_curvature(double *curvature, double *upper, const double *x, const double *y,
			    size_t len)
{
	for (size_t i = 1; i + 1 < len; i++) {
		const double before = x[i] - x[i - 1];
		const double after = x[i + 1] - x[i];
		const double pivot = 2 * (before + after) - before * upper[i - 1];
		const double bend = 6 * (slope(x, y, i) - slope(x, y, i - 1));

		upper[i] = after / pivot;
		curvature[i] = (bend - before * curvature[i - 1]) / pivot;
	}
	for (size_t i = len - 2; i > 0; i--)
		curvature[i] -= upper[i] * curvature[i + 1];
}

struct curve curve_through(const double *x, const double *y, size_t len, enum interpolation method,
			   struct arena *arena)
{
	struct curve curve = { method, x, y, .len = len };

	if (x[0] > x[1]) {
		curve.x = reversed(x, len, arena);
		curve.y = reversed(y, len, arena);
	}
	if (method == INTERPOLATE_SPLINE) {
		double *curvature = ARENA_ARRAY(arena, double, len);
		double *scratch = xcalloc(len, sizeof(double));

		solve_curvature(curvature, scratch, curve.x, curve.y, len);
		free(scratch);
		curve.curvature = curvature;
	}
	return curve;
}

/* The last interval that starts at or before `x`, or the first.  The search widens from where the
 * previous one ended, so it is short when abscissae come in order. */
static size_t find_interval(const struct curve *curve, double x)
{
	const size_t last = curve->len - 1;
	size_t low = curve->interval;
	size_t high = low + 1;

	for (size_t step = 1; low > 0 && x < curve->x[low]; step *= 2) {
		high = low;
		low -= MIN(low, step);
	}
	for (size_t step = 1; high < last && x >= curve->x[high]; step *= 2) {
		low = high;
		high = MIN(last, high + step);
	}
	while (high - low > 1) {
		const size_t middle = low + (high - low) / 2;

		if (x < curve->x[middle])
			high = middle;
		else
			low = middle;
	}
	return low;
}

/* The cubic between nodes 0 and 1 of the arrays, or its tangent beyond them. */
static double cubic_at(const double *x, const double *y, const double *curvature, double at)
{
	const double width = x[1] - x[0];
	const double start = slope(x, y, 0) - width * (2 * curvature[0] + curvature[1]) / 6;
	const double t = at - x[0];

	if (at < x[0])
		return y[0] + start * t;
	if (at > x[1])
		return y[1] + (start + width * (curvature[0] + curvature[1]) / 2) * (at - x[1]);
	return y[0] + t * (start + t * (curvature[0] / 2 +
					t * (curvature[1] - curvature[0]) / (6 * width)));
}

static double local_spline_at(const struct curve *curve, size_t interval, double at)
{
	const size_t len = MIN(curve->len, 3);
	const size_t first = MIN(interval, curve->len - len);
	double curvature[3] = { 0 };
	double scratch[3] = { 0 };

	solve_curvature(curvature, scratch, curve->x + first, curve->y + first, len);
	return cubic_at(curve->x + interval, curve->y + interval, curvature + (interval - first),
			at);
}

double curve_at(struct curve *curve, double x)
{
	const size_t k = curve->interval = find_interval(curve, x);
	const bool is_linear = curve->method == INTERPOLATE_LINEAR;

	if (x == curve->x[k] || (is_linear && x < curve->x[k]))
		return curve->y[k];
	if (x == curve->x[k + 1] || (is_linear && x > curve->x[k + 1]))
		return curve->y[k + 1];
	if (is_linear)
		return curve->y[k] + slope(curve->x, curve->y, k) * (x - curve->x[k]);
	if (curve->method == INTERPOLATE_SPLINE)
		return cubic_at(curve->x + k, curve->y + k, curve->curvature + k, x);
	return local_spline_at(curve, k, x);
}
