/* interpolate.h: the curve through some nodes.  Making one takes linear time, and so does reading
 * it at abscissae that are in order. */
#ifndef TABLE_INTERPOLATE_H
#define TABLE_INTERPOLATE_H

#include <stdbool.h>

#include "base/arena.h"

enum interpolation {
	INTERPOLATE_LINEAR, /* keeps the end values outside the nodes */
	INTERPOLATE_SPLINE, /* natural and cubic; goes on along the end tangents */
	INTERPOLATE_LOCAL_SPLINE, /* the same, through an interval's nodes and the next one */
};

/* "linear" and so on, in that order, and then NULL. */
extern const char *const interpolation_names[];

/* The least and the greatest of some abscissae. */
struct interval {
	double low, high;
};

/* How far a sample may lie beyond the ends of the nodes, or stop short of them. */
double interval_margin(struct interval nodes);

/* Whether the samples start and end where the nodes do, so that a run that stops early fails. */
bool interval_covers(struct interval samples, struct interval nodes);

struct curve {
	enum interpolation method;
	const double *x, *y; /* by rising x */
	size_t len;
	const double *curvature; /* the spline's second derivative at each node */
	size_t interval; /* where the last search ended */
};

/* How many values, from the first, strictly rise or strictly fall. */
size_t monotonic_len(const double *x, size_t len);

/* Needs two nodes or more, all finite, with `x` strictly monotonic.  The arrays are borrowed. */
struct curve curve_through(const double *x, const double *y, size_t len, enum interpolation method,
			   struct arena *arena);

/* At a node, this is exactly its value. */
double curve_at(struct curve *curve, double x);

#endif
