#include "filter/accident.h"

#include "unit.h"

static void plain_text_that_is_a_regex_is_found(void **state)
{
	static const struct {
		const char *rule, *part;
		bool is_evident;
	} cases[] = {
		{ "g++", "g++", true },
		{ "start{->}C++ ends{LINES 2}", "C++ ends", true },
		{ "[INFO]{WORD 2}", "[INFO]" },
		{ "^[INFO].*done$", "[INFO]" },
		{ "Step | Time", "Step | Time" },
		{ "g\\+\\+", "" },
		{ "(?:[INFO]|b)", "" },
		{ "time.*s", "" },
		{ "*** Warning", "" },
		{ "[a-f]{8}", "" },
		{ "took (s){REPLACE a+}", "" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct rule_text rule = { cases[i].rule };
		const char *part = accident_in(&rule, slice_of(rule.text), *state);

		assert_string_equal(part ? part : "", cases[i].part);
		assert_null(accident_in(&rule, slice_of("another text\n"), *state));
		assert_int_equal(evident_accident(&rule, *state) != NULL, cases[i].is_evident);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(plain_text_that_is_a_regex_is_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
