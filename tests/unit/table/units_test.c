#include "table/units.h"

#include <math.h>

#include "unit.h"

static double converted(double value, const char *from, const char *to)
{
	struct conversion conversion;

	if (!unit_conversion(&conversion, from, to))
		fail_msg("'%s' is not convertible to '%s'", from, to);
	return unit_convert(conversion, value);
}

struct example {
	double value;
	const char *from, *to;
	double expected;
};

static void prefixes_and_whole_factors_are_exact(void **state)
{
	static const struct example cases[] = {
		{ 500, "TeV", "GeV", 500000 },
		{ 0.007, "TeV", "GeV", 7 },
		{ 1.1, "km", "cm", 110000 },
		{ 30, "GeV", "TeV", 0.03 },
		{ 1, "m2", "cm**2", 10000 },
		{ 7, "pct", "", 0.07 },
		{ 3, "mV * ns", "V s", 3e-12 },
		{ 5400, "arcsec", "deg", 1.5 },
		{ 90, "min", "h", 1.5 },
		{ 1, "m / s kg", "m/(s g)", 0.001 },
		{ 2, "10**3 m", "km", 2 },
		{ 1, "m(1/2)", "cm^0.5", 10 },
		{ 4, "km.s-1", "m / s", 4000 },
		{ 1, "dimensionless", "", 1 },
		{ 2, "widget / cm", "widget / m", 200 },
		{ 5, "mag(AB)", "mag(AB)", 5 },
		{ 1, "Jy", "erg / (s cm2 Hz)", 1e-23 },
	};

	(void)state;
	for (const struct example *c = cases; c < cases + ARRAY_LEN(cases); c++)
		if (converted(c->value, c->from, c->to) != c->expected)
			fail_msg("%g %s is %.17g %s", c->value, c->from,
				 converted(c->value, c->from, c->to), c->to);
}

static void other_factors_are_right_to_rounding(void **state)
{
	static const struct example cases[] = {
		{ 180, "deg", "rad", M_PI },	     { 1, "sr", "deg2", 180 / M_PI * 180 / M_PI },
		{ 1, "TeV", "erg", 1.602176634 },    { 1, "pc", "AU", 648000 / M_PI },
		{ 1, "lyr / yr", "m/s", 299792458 },
	};

	(void)state;
	for (const struct example *c = cases; c < cases + ARRAY_LEN(cases); c++)
		assert_true(fabs(converted(c->value, c->from, c->to) / c->expected - 1) < 1e-15);
}

static void other_dimensions_do_not_convert(void **state)
{
	static const char *const cases[][2] = {
		{ "deg", "" },	{ "m", "m2" },	{ "GeV", "m" }, { "widget", "gadget" },
		{ "cd", "d" },	{ "m (", "m" }, { "m**", "m" }, { "deg_C", "K" },
		{ "0 m", "m" }, { "m/", "m" },
	};
	struct conversion conversion;

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		if (unit_conversion(&conversion, cases[i][0], cases[i][1]))
			fail_msg("'%s' converts to '%s'", cases[i][0], cases[i][1]);
}

static void equal_units_may_be_spelt_differently(void **state)
{
	(void)state;
	assert_true(units_equal("1 / (cm2 ns sr)", "sr-1 ns-1 cm-2"));
	assert_true(units_equal("km / (Mpc s)", "km Mpc-1 s-1"));
	assert_false(units_equal("m", "cm"));
	assert_false(units_equal("deg", "rad"));
	assert_false(units_equal("", "m"));
}

static void any_text_equals_itself_and_is_safe_to_read(void **state)
{
	static const char bytes[] = "mskg()/*^.-+ 0129e%";
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 20000; round++) {
		char text[16] = "";

		for (size_t i = random_below(&seed, sizeof(text)); i-- > 0;)
			text[i] = bytes[random_below(&seed, sizeof(bytes) - 1)];
		assert_true(units_equal(text, text));
		assert_false(units_equal(text, "K"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(prefixes_and_whole_factors_are_exact),
		UNIT_TEST(other_factors_are_right_to_rounding),
		UNIT_TEST(other_dimensions_do_not_convert),
		UNIT_TEST(equal_units_may_be_spelt_differently),
		UNIT_TEST(any_text_equals_itself_and_is_safe_to_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
