#include "base/buffer.h"
#include "format/check/script.h"
#include "format/check/settings.h"
#include "unit.h"

static int parse(struct script *out, const char *text, struct arena *arena, struct error *err)
{
	struct check_settings settings = { 0 };
	struct tokens tokens;

	assert_succeeds(check_settings_define(&settings, "@tol@=1e-3", arena, err), err);
	const struct definitions substitutions = check_settings_substitutions(&settings, arena);

	if (tokens_split(&tokens, text, "a.check", &substitutions, arena, err) < 0)
		return -1;
	return script_parse(out, &tokens);
}

static void errors_say_where_and_why(void **state)
{
	static const struct {
		const char *text, *message;
	} cases[] = {
		{ "\n  # note", "2:3: '#' does not start a comment; use //" },
		{ "/* a\nb */ /* c", "2:6: this comment is never closed" },
		{ "@Command \"a\\\";\n\";", "1:10: this string is not closed on its line" },
		{ "@command 'a';", "1:1: unknown keyword '@command'; did you mean '@Command'?" },
		{ "@Command 'a';;", "1:14: expected a keyword, not ';'" },
		{ "@Command 'a'", "1:13: expected ';', not the end of the file" },
		{ "@Command ' ';", "1:1: the command is empty" },
		{ "@Command ls;", "1:10: expected a string in quotes, not 'ls'" },
		{ "@Command 'a' {shall_fail: 'true'};",
		  "1:27: expected true or false, not the string 'true'" },
		{ "@Command 'a' {shall_fail: true, shall_fail: true};",
		  "1:33: 'shall_fail' is given twice" },
		{ "@Command 'a' {shall_fail: true,};", "1:32: expected a command option, not '}'" },
		{ "@Command 'a' {expected_outpt: 'b'};",
		  "1:15: unknown command option 'expected_outpt'; did you mean 'expected_output'?" },
		{ "@Command 'a' {expected_output: 42};",
		  "1:32: expected a string in quotes, not '42'" },
		{ "@Command 'a' {expected_output: b, empty_output: true};",
		  "1:35: a command can have only one output check" },
		{ "@Command 'a' {expected_numerical_output: {value: 1}};",
		  "1:42: both 'value' and 'criterion_value' are needed" },
		{ "@Command 'a' {output_validation_regex: '('};",
		  "1:40: bad regular expression '(': a ( is not closed" },
		{ "@Precision -1;", "1:12: expected a number from 0, not '-1'" },
		{ "@Precision 1,5;", "1:13: expected ';', not ','" },
		{ "@Precision nan;", "1:12: expected a number, not 'nan'" },
		{ "@Precision 1e999;", "1:12: the number 1e999 is too large" },
		{ "@Precision @other@;", "1:12: expected a number, not '@other@'" },
		{ "@TestType relative;",
		  "1:11: unknown test type 'relative'; did you mean 'Relative'?" },
		{ "@TestType Area using 1;", "1:16: expected 'interpolation', not 'using'" },
		{ "@Interpolation Linear AllowLessResults;",
		  "1:23: expected ';', not 'AllowLessResults'" },
		{ "@Test 'a' 'b' 1 1.9;",
		  "1:17: expected a column (a whole number from 1 to 1000000, or a string), not '1.9'" },
		{ "@Test {{'a': 1} {'b': 1}};", "1:17: expected ',', not '{'" },
		{ "@Requires {'a' 'b'};", "1:16: expected ',' or '}', not the string 'b'" },
		{ "@Environment {'A=B': 'c'};",
		  "1:15: expected the name of a variable, not the string 'A=B'" },
	};
	struct script script;
	struct error err;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		if (parse(&script, cases[i].text, *state, &err) == 0)
			fail_msg("accepted \"%s\"", cases[i].text);
		assert_string_equal(err.message,
				    arena_printf(*state, "a.check:%s", cases[i].message));
	}
}

static void a_test_captures_what_is_in_force(void **state)
{
	struct script script;
	struct error err;

	assert_succeeds(parse(&script,
			      "@Test 'a' 'b'; @Precision 1 1'000.; @Precision @tol@;"
			      "@Interpolation Spline using 't' AllowLessResults;"
			      "@TestType Area interpolation Linear using 1; @Test 'a' 'b' 2'y';"
			      "@TestType Mixed; @Test {'a': 2} {'b': 'y'};",
			      *state, &err),
			&err);
	const struct column_comparison *all = script.comparisons.items;

	assert_int_equal(script.comparisons.len, 4);
	assert_true(all[0].criterion.precision == 1e-8 &&
		    !column_is_given(all[0].columns[RESULTS]));
	assert_true(all[1].criterion.precision == 1e-3 &&
		    all[1].criterion.second_precision == 1000);
	assert_true(all[2].sampling.method == INTERPOLATE_LINEAR &&
		    all[2].sampling.abscissa.number == 1);
	assert_true(all[3].sampling.method == INTERPOLATE_SPLINE &&
		    all[3].sampling.allows_fewer_results);
	assert_int_equal(all[3].columns[RESULTS].number, 2);
	assert_string_equal(all[3].columns[REFERENCE].text, "y");
}

static const char *const words[] = {
	"@Command",   "'@mtest@ //a'",
	"{",	      "expected_output",
	":",	      "{",
	"\"\\\"\"",   "}",
	"}",	      ";",
	"@Precision", "1.e-3",
	";",	      "@Test",
	"{",	      "'a'",
	":",	      "1",
	"}",	      "{",
	"'b'",	      ":",
	"'y'",	      "}",
	";",
};

static void layout_makes_no_difference(void **state)
{
	static const char *const gaps[] = { " ", "\n", "\t\t", "/* ' ; */", "// \" #\n" };
	uint64_t seed = 1;

	for (int i = 0; i < 500; i++) {
		struct buffer text = { 0 };
		struct script script;
		struct error err;

		for (size_t k = 0; k < ARRAY_LEN(words); k++)
			buffer_printf(&text, "%s%s", words[k],
				      gaps[random_below(&seed, ARRAY_LEN(gaps))]);
		assert_succeeds(parse(&script, buffer_finish(&text, *state).ptr, *state, &err),
				&err);
		assert_string_equal(script.commands.items[0].text, "mtest //a");
		assert_string_equal(script.commands.items[0].output.lines.items[0], "\\\"");
		assert_true(script.comparisons.items[0].criterion.precision == 1e-3);
	}
}

static void a_damaged_file_is_read_or_refused_with_its_place(void **state)
{
	uint64_t seed = 2;

	for (int i = 0; i < 20000; i++) {
		struct buffer text = { 0 };
		struct script script;
		struct error err;

		for (size_t k = 0; k < ARRAY_LEN(words); k++)
			buffer_printf(&text, "%s ", words[k]);
		for (int k = 0; k < 2; k++)
			text.data[random_below(&seed, text.len)] =
				"{}'\"\\/*,:;@1 "[random_below(&seed, 14)];
		if (parse(&script, buffer_finish(&text, *state).ptr, *state, &err) < 0)
			assert_true(slice_starts_with(slice_of(err.message), "a.check:1:"));
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(errors_say_where_and_why),
		UNIT_TEST(a_test_captures_what_is_in_force),
		UNIT_TEST(layout_makes_no_difference),
		UNIT_TEST(a_damaged_file_is_read_or_refused_with_its_place),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
