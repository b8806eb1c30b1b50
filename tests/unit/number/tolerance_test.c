#include <inttypes.h>
#include <math.h>

#include "number/tolerance.h"
#include "unit.h"

static bool admits(const char *absolute, const char *relative, const char *digits,
		   const char *standard, const char *actual)
{
	struct tolerance tolerance = { 0 };
	struct decimal s, a;
	struct error err;

	assert_succeeds(bound_parse(&tolerance.absolute, slice_of(absolute), "", NOWHERE, &err),
			&err);
	assert_succeeds(bound_parse(&tolerance.relative, slice_of(relative), "", NOWHERE, &err),
			&err);
	assert_succeeds(bound_parse(&tolerance.digits, slice_of(digits), "", NOWHERE, &err), &err);
	assert_true(decimal_parse(&s, slice_of(standard)));
	assert_true(decimal_parse(&a, slice_of(actual)));
	return tolerance_admits_decimals(&tolerance, &s, &a, NULL);
}

static void decimals_are_exact_at_the_limit(void **state)
{
	static const struct {
		const char *absolute, *relative, *digits, *standard, *actual;
		bool is_close;
	} cases[] = {
		{ "0.1", "0", "0", "1.0", "1.1", true },
		{ "0.1", "0", "0", "1.0", "1.10000000000000000000000001", false },
		{ "0", "0.01", "0", "100", "99", true },
		{ "0", "0.01", "0", "99", "100", false },
		{ "0", "0", "0", "-0", "0.00", true },
		{ "0.5", "0", "0", "9007199254740992", "9007199254740993", false },
		{ "0", "1e-3", "0", "1e999", "1.001e999", true },
		{ "0", "1e-3", "0", "1e999", "2e999", false },
		{ "0", "1e-3", "0", "1e-999", "2e-999", false },
		{ "1", "0", "0", "1", "-1e-9999", false },
		{ "0", "1e300", "0", "1e280", "-1e280", true },
		{ "0", "1e-300", "0", "1e-200", "1.0e-200", true },
		{ "0", "0", "1", "1.23", "1.24", true },
		{ "0", "0", "1", "1.23", "1.232", false },
		{ "0", "0", "1", "9.99e2", "1.00e3", true },
		{ "0", "0", "1", "1.0e-400", "1.1e-400", true },
		{ "0", "0", "1", "12", "13", false },
		{ "1", "1", "1", "nan", "-NAN", true },
		{ "1", "1", "1", "nan", "0", false },
		{ "1", "1", "1", "inf", "Infinity", true },
		{ "1", "1", "1", "inf", "-inf", false },
		{ "1", "1", "1", "inf", "1e999", false },
		{ "0.1", "0", "0", "100000000000000000000000.0", "99999999999999991611392.0",
		  true },
		{ "0.1", "0", "0", "100000000000000000000000", "99999999999999991611392", false },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		if (admits(cases[i].absolute, cases[i].relative, cases[i].digits, cases[i].standard,
			   cases[i].actual) != cases[i].is_close)
			fail_msg("wrong about %s and %s", cases[i].standard, cases[i].actual);
}

/* The plain twin counts in whole units, at and next to the limit. */
static void decisions_agree_with_integer_arithmetic(void **state)
{
	uint64_t seed = 1;

	for (int round = 0; round < 100000; round++) {
		const int exponent = (int)random_below(&seed, 560) - 280;
		const int64_t millions = (int64_t)random_below(&seed, 1U << (round % 32)) *
					 ((int64_t)random_below(&seed, 2001) - 1000);
		const int64_t standard = millions * 1000000;
		const int64_t relative = round % 3 ? (int64_t)random_below(&seed, 2000) : 0;
		const int64_t absolute = (int64_t)random_below(&seed, 1U << (round % 29));
		const int64_t limit = MAX(absolute, relative * imaxabs(millions));
		const int64_t error = imaxabs(limit + (int64_t)random_below(&seed, 5) - 2);
		const int64_t actual = random_below(&seed, 2) ? standard + error : standard - error;

		arena_reset(*state);
		if (admits(arena_printf(*state, "%" PRId64 "e%d", absolute, exponent),
			   arena_printf(*state, "0.%06" PRId64, relative), "0",
			   arena_printf(*state, "%" PRId64 "e%d", millions, exponent + 6),
			   arena_printf(*state, "%" PRId64 ".0e%d", actual, exponent)) !=
		    (error <= limit))
			fail_msg("wrong in round %d", round);
	}
}

static void each_formula_gives_its_limit(void **state)
{
	static const struct {
		enum tolerance_formula formula;
		double limit;
	} cases[] = {
		{ TOLERANCE_EITHER, 2 },
		{ TOLERANCE_OF_LARGER, 3 },
		{ TOLERANCE_SUM, 4 },
		{ TOLERANCE_RATIO_OR_ABSOLUTE, 2 },
		{ TOLERANCE_RATIO_AND_ABSOLUTE, 1 },
		{ TOLERANCE_REMAINDER, 4 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct tolerance tolerance = { .formula = cases[i].formula,
						     .absolute.value = 1,
						     .relative.value = 0.25 };
		struct deviation deviation;

		assert_int_equal(tolerance_admits(&tolerance, 8, 12, &deviation),
				 cases[i].limit >= 4);
		assert_true(deviation.error == 4 && deviation.limit == cases[i].limit);
		assert_true(tolerance_admits(&tolerance, 8, 9, NULL));
		assert_true(tolerance_admits(&tolerance, 0, 0, NULL));
		assert_true(tolerance_admits(&tolerance, NAN, NAN, NULL));
		assert_true(tolerance_admits(&tolerance, INFINITY, INFINITY, NULL));
		assert_false(tolerance_admits(&tolerance, 1, NAN, NULL));
		assert_false(tolerance_admits(&tolerance, 1, INFINITY, NULL));
		assert_false(tolerance_admits(&tolerance, INFINITY, -INFINITY, NULL));
	}
}

static void what_is_surely_admitted_is_admitted(void **state)
{
	uint64_t seed = 1;
	size_t sure = 0;

	for (int round = 0; round < 50000; round++) {
		const struct tolerance tolerance = {
			(enum tolerance_formula)(round % (TOLERANCE_REMAINDER + 1)),
			.absolute.value = 0.1, .relative.value = round % 5 * 0.1
		};
		struct decimal sides[2];

		arena_reset(*state);
		for (size_t i = 0; i < 2; i++) {
			const size_t tenths = random_below(&seed, 10);

			decimal_parse(&sides[i],
				      slice_of(arena_printf(*state, "1.%zu%016zu", tenths,
							    random_below(&seed, 30))));
		}
		if (!tolerance_surely_admits(&tolerance, &sides[0], &sides[1]))
			continue;
		assert_true(tolerance_admits(&tolerance, decimal_to_double(&sides[0]),
					     decimal_to_double(&sides[1]), NULL));
		sure++;
	}
	assert_in_range(sure, 5000, 45000);
}

static void what_is_admitted_by_its_look_is_admitted(void **state)
{
	static const char *const heads[] = { "1.",	 "-1.",	      "+0.000", "99.9",
					     "1000000.", "10000000.", ".",	"-." };
	static const char bytes[] = "00000000000009999999999991e.-";
	uint64_t seed = 2;
	size_t admitted = 0;

	for (int round = 0; round < 200000; round++) {
		const struct tolerance tolerance = { (enum tolerance_formula)(
							     round % (TOLERANCE_REMAINDER + 1)),
						     .relative.value = power_of_ten(-(round % 7)) };
		const char *const head = heads[random_below(&seed, ARRAY_LEN(heads))];
		struct slice texts[2];
		double values[2];

		arena_reset(*state);
		for (size_t side = 0; side < 2; side++) {
			const size_t len = strlen(head) + random_below(&seed, 20);
			char *const text = arena_text(*state, len);

			for (size_t i = 0; i < len; i++)
				if (i < strlen(head))
					text[i] = head[i];
				else
					text[i] = bytes[random_below(&seed, strlen(bytes))];
			texts[side] = (struct slice){ text, len };
		}
		if (!tolerance_admits_by_look(&tolerance, texts[0], texts[1]))
			continue;
		assert_true(parse_double(&values[0], texts[0]) &&
			    parse_double(&values[1], texts[1]));
		assert_true(tolerance_admits(&tolerance, values[0], values[1], NULL));
		admitted++;
	}
	assert_in_range(admitted, 1000, 100000);
}

static void bad_bounds_say_where_and_why(void **state)
{
	static const struct {
		const char *text, *message;
	} cases[] = {
		{ "", "c:3: the tolerance '' is not a decimal number" },
		{ "1%", "c:3: the tolerance '1%' is not a decimal number" },
		{ "inf", "c:3: the tolerance 'inf' is not a decimal number" },
		{ "0,1",
		  "c:3: the tolerance '0,1' is not a decimal number; write a point, not a comma" },
		{ " -1 ", "c:3: the tolerance '-1' is negative" },
		{ "1e999", "c:3: the tolerance '1e999' is out of range" },
		{ "1e-999", "c:3: the tolerance '1e-999' is out of range" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct bound bound;
		struct error err;

		assert_int_equal(bound_parse(&bound, slice_of(cases[i].text), "tolerance",
					     AT_LINE("c", 3), &err),
				 -1);
		assert_string_equal(err.message, cases[i].message);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(decimals_are_exact_at_the_limit),
		UNIT_TEST(decisions_agree_with_integer_arithmetic),
		UNIT_TEST(each_formula_gives_its_limit),
		UNIT_TEST(what_is_surely_admitted_is_admitted),
		UNIT_TEST(what_is_admitted_by_its_look_is_admitted),
		UNIT_TEST(bad_bounds_say_where_and_why),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
