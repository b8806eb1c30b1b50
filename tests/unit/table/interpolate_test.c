#include <math.h>

#include "table/interpolate.h"
#include "unit.h"

static const double xs[] = { -3, -2.5, 0, 0.001, 1.75, 4, 4.5, 10 };
static const double ys[] = { 2, -1, 0.5, 0.502, 7, -3.25, 0, 100 };

static void assert_near(double value, double expected)
{
	if (!(fabs(value - expected) <= 1e-12 * fabs(expected)))
		fail_msg("%.17g != %.17g", value, expected);
}

/* From SciPy 1.10's CubicSpline(bc_type="natural"), through all nodes and through three, and
 * continued along its end tangents. */
static void splines_agree_with_scipy(void **state)
{
	static const struct {
		double x, spline, local;
	} recorded[] = {
		{ -4, 8.621099638519835, 8.550000000000006 },
		{ -2.9, 1.3403744347020952, 1.347199999999999 },
		{ -1, -1.8895506460348268, -0.7717313074770102 },
		{ 0.0005, 0.5009995370961968, 0.5009998162215143 },
		{ 0.9, 4.565961064697685, 5.038417480702459 },
		{ 3, -0.2574573830431728, -2.6029741863075175 },
		{ 4.25, -1.9697084073516367, -1.7162642045454553 },
		{ 7, 35.533358883931186, 34.170971074380176 },
		{ 9.99, 99.77110497086538, 99.76464032851241 },
		{ 12, 145.77903695221934, 147.07196969696972 },
	};
	struct curve spline = curve_through(xs, ys, ARRAY_LEN(xs), INTERPOLATE_SPLINE, *state);
	struct curve local = curve_through(xs, ys, ARRAY_LEN(xs), INTERPOLATE_LOCAL_SPLINE, *state);

	for (size_t i = 0; i < ARRAY_LEN(recorded); i++) {
		assert_near(curve_at(&spline, recorded[i].x), recorded[i].spline);
		assert_near(curve_at(&local, recorded[i].x), recorded[i].local);
	}
}

static void nodes_are_exact_and_two_make_a_line(void **state)
{
	for (enum interpolation method = INTERPOLATE_LINEAR; method <= INTERPOLATE_LOCAL_SPLINE;
	     method++) {
		struct curve curve = curve_through(xs, ys, ARRAY_LEN(xs), method, *state);
		struct curve falling =
			curve_through((double[]){ 2, 0 }, (double[]){ 5, 1 }, 2, method, *state);

		for (size_t i = 0; i < ARRAY_LEN(xs); i++)
			assert_true(curve_at(&curve, xs[i]) == ys[i]);
		assert_near(curve_at(&falling, 0.5), 2);
		assert_near(curve_at(&falling, 3), method == INTERPOLATE_LINEAR ? 5 : 7);
		assert_near(curve_at(&falling, -1), method == INTERPOLATE_LINEAR ? 1 : -1);
	}
}

static void the_search_agrees_with_a_plain_walk(void **state)
{
	enum { NODES = 300 };
	double x[NODES], y[NODES];
	uint64_t seed = 1;

	for (size_t i = 0; i < NODES; i++) {
		x[i] = 10.0 * (double)i + (double)random_below(&seed, 10);
		y[i] = (double)random_below(&seed, 1000);
	}
	struct curve curve = curve_through(x, y, NODES, INTERPOLATE_LINEAR, *state);

	for (int i = 0; i < 20000; i++) {
		const double at = x[0] + (double)random_below(&seed, (size_t)(x[NODES - 1] - x[0]));
		size_t k = 0;

		while (x[k + 1] <= at)
			k++;
		assert_near(curve_at(&curve, at),
			    y[k] + (y[k + 1] - y[k]) / (x[k + 1] - x[k]) * (at - x[k]));
	}
}

static void order_ends_at_a_repeat_or_a_turn(void **state)
{
	(void)state;
	assert_int_equal(monotonic_len((double[]){ 1, 2, 2, 3 }, 4), 2);
	assert_int_equal(monotonic_len((double[]){ 3, 2, 1, 2 }, 4), 3);
	assert_int_equal(monotonic_len((double[]){ 1, 1 }, 2), 1);
	assert_int_equal(monotonic_len((double[]){ 1 }, 1), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(splines_agree_with_scipy),
		UNIT_TEST(nodes_are_exact_and_two_make_a_line),
		UNIT_TEST(the_search_agrees_with_a_plain_walk),
		UNIT_TEST(order_ends_at_a_repeat_or_a_turn),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
