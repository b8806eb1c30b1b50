#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "number/decimal.h"
#include "unit.h"

static void reads_the_longest_number(void **state)
{
	static const struct {
		const char *text;
		size_t len;
		double value;
	} cases[] = {
		{ "12,", 2, 12 },
		{ "-1.5e3x", 6, -1500 },
		{ "+.5", 3, 0.5 },
		{ "1.", 2, 1 },
		{ "1.5D-02", 7, 0.015 },
		{ "2d1", 3, 20 },
		{ "1e", 1, 1 },
		{ "1e+", 1, 1 },
		{ "1e000002", 8, 100 },
		{ "1e10000", 1, 1 },
		{ "1e999", 5, INFINITY },
		{ "1e-999", 6, 0 },
		{ "-Inf", 4, -INFINITY },
		{ "infinity", 8, INFINITY },
		{ "0x10", 1, 0 },
		{ "", 0, 0 },
		{ ".", 0, 0 },
		{ "-", 0, 0 },
		{ " 1", 0, 0 },
		{ "e5", 0, 0 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct decimal number;
		const size_t len = decimal_read(&number, slice_of(cases[i].text));

		if (len != cases[i].len ||
		    (len > 0 && decimal_to_double(&number) != cases[i].value))
			fail_msg("misread \"%s\"", cases[i].text);
	}
}

static void parses_only_a_whole_text(void **state)
{
	double value = 0;

	(void)state;
	assert_false(parse_double(&value, slice_of("1.5 ")));
	assert_false(parse_double(&value, slice_of("")));
	assert_true(parse_double(&value, (struct slice){ "123456789012", 3 }) && value == 123);
	assert_true(parse_double(&value, slice_of("-NaN(ind)")) && isnan(value));
	assert_true(parse_double(&value, slice_of("-0")) && signbit(value));
}

static void assert_rounds_as_strtod(const char *text)
{
	const double expected = strtod(text, NULL);
	struct decimal number;

	assert_true(decimal_parse(&number, slice_of(text)));
	if (decimal_to_double(&number) != expected)
		fail_msg("%s gave %a, not %a", text, decimal_to_double(&number), expected);
	if (fabs(decimal_estimate(&number) - expected) > fabs(expected) * 0x1p-50)
		fail_msg("%s was estimated as %a", text, decimal_estimate(&number));
}

static void random_digits_round_as_strtod(void **state)
{
	struct buffer text = { 0 };
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 200000; round++) {
		const size_t digits = 1 + random_below(&seed, 26), zeros = random_below(&seed, 4);
		const size_t point = random_below(&seed, digits + 2);
		const int span = round % 2 ? 30 : 340;

		text.len = 0;
		for (size_t i = 0; i < digits; i++)
			buffer_printf(&text, "%s%zu", i == point ? "." : "",
				      i < zeros ? 0 : random_below(&seed, 10));
		buffer_printf(&text, "e%d", (int)random_below(&seed, 2 * (size_t)span) - span);
		assert_rounds_as_strtod(buffer_string(&text));
	}
	buffer_release(&text);
}

static void halfway_points_round_as_strtod(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int round = 0; round < 100000; round++) {
		const double fraction = 1 + ldexp((double)random_below(&seed, 1U << 31), -31) +
					ldexp((double)random_below(&seed, 1U << 21), -52);
		const double low = ldexp(fraction, (int)random_below(&seed, 2090) - 1070);
		char text[128];

		snprintf(text, sizeof(text), "%.*Le", 15 + (int)random_below(&seed, 12),
			 ((long double)low + nextafter(low, INFINITY)) / 2);
		assert_rounds_as_strtod(text);
	}
	assert_rounds_as_strtod("9007199254740993");
	assert_rounds_as_strtod("9007199254740993.000000000000000000001");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(reads_the_longest_number),
		UNIT_TEST(parses_only_a_whole_text),
		UNIT_TEST(random_digits_round_as_strtod),
		UNIT_TEST(halfway_points_round_as_strtod),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
