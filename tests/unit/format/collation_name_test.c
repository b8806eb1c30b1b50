#include "format/texttest/checks/collation_name.h"

#include "unit.h"

static void stars_take_what_the_wildcards_matched(void **state)
{
	static const struct {
		const char *stem, *pattern, *path, *expected;
	} cases[] = {
		{ "part_*", "out-*.csv", "out-7.csv", "part_7" },
		{ "part_*", "out-*.csv", "out-k.2.csv", "part_k_2" },
		{ "m_*_*", "*/*.d", "e/lo.d", "m_lo_e" },
		{ "*", "*", "a.txt", "a_txt" },
		{ "x*_*", "*.log", "a.log", "xa_WILDCARD" },
		{ "x*", "*_*.log", "a_b.log", "xa" },
		{ "x*y", "run*.log", "run.log", "xy" },
		{ "x*", "run[12].log", "run1.log", "x1" },
		{ "x*", "sub/run?", "sub/run9", "x9" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(
			collation_name(*state, cases[i].stem, cases[i].pattern, cases[i].path),
			cases[i].expected);
}

int main(void)
{
	const struct CMUnitTest tests[] = { UNIT_TEST(stars_take_what_the_wildcards_matched) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
