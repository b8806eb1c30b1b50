/* The tally's shortcut, against the tolerance test alone. */
#include "format/check/checks/tally.h"

#include <math.h>
#include <stdlib.h>

#include "unit.h"

static double draw_result(double reference, unsigned short seed[3])
{
	static const double odd[] = { 0, INFINITY, -INFINITY, NAN, 1e308, -1e308 };

	if (erand48(seed) < 0.02)
		return odd[(size_t)nrand48(seed) % ARRAY_LEN(odd)];
	return reference * (1 + pow(10, -2.5 - 4 * erand48(seed)));
}

static void the_shortcut_changes_neither_count_nor_worst(void **state)
{
	static const enum test_type types[] = { TEST_ABSOLUTE, TEST_RELATIVE,
						TEST_RELATIVE_AND_ABSOLUTE, TEST_MIXED,
						TEST_MIXED_SUM };
	unsigned short seed[3] = { 1, 2, 3 };

	for (size_t round = 0; round < 2000; round++) {
		struct pair_tally tally = pair_tally_for(
			(struct criterion){ types[round % ARRAY_LEN(types)], 1e-3, 1e-4 }, *state);
		size_t failed = 0;
		double worst = 0;

		for (int i = 0; i < 20; i++) {
			const double reference = pow(10, 1 - 4 * erand48(seed));
			const struct value_pair pair = { draw_result(reference, seed), reference };
			struct deviation deviation;

			failed += !tolerance_admits(&tally.tolerance, pair.result, pair.reference,
						    &deviation);
			worst = fmax(worst, deviation_ratio(deviation));
			pair_tally_add(&tally, &pair);
		}
		assert_int_equal(tally.failed, failed);
		assert_true(tally.worst_error == worst);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_shortcut_changes_neither_count_nor_worst),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
