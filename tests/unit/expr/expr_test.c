#include <math.h>

#include "base/buffer.h"
#include "expr/formula.h"
#include "expr/invariant.h"
#include "expr/selection.h"
#include "unit.h"

/* Its value, or else the message of whichever step fails. */
struct example {
	const char *text, *outcome;
};

static const char *name_list[] = { "W", "D", "solver", "bad" };
static const struct strings names = { name_list, ARRAY_LEN(name_list), 0 };
static const struct expr_value slots[] = {
	{ .number = 3 },
	{ .number = 4 },
	{ .text = "cg" },
	{ .number = NAN },
};

static int parse_invariant(const struct expr **out, const char *text, struct arena *arena,
			   struct error *err)
{
	return invariant_parse(out, text, &names, AT_LINE("a.yml", 7), arena, err);
}

typedef int parse_function(const struct expr **, const char *, struct arena *, struct error *);

static const char *outcome_of(parse_function *parse, const char *text, struct arena *arena)
{
	const struct expr *expr;
	struct expr_value value;
	struct error err;

	if (parse(&expr, text, arena, &err) < 0 || expr_evaluate(&value, expr, slots, &err) < 0)
		return arena_strdup(arena, err.message);
	if (value.text)
		return value.text;
	return isnan(value.number) ? "nan" : arena_printf(arena, "%.12g", value.number);
}

static void check_examples(parse_function *parse, const struct example *examples,
			   struct arena *arena)
{
	for (; examples->text; examples++)
		assert_string_equal(outcome_of(parse, examples->text, arena), examples->outcome);
}

static void formulas_have_their_values(void **state)
{
	static const struct example examples[] = {
		{ "-$1**2", "-9" },
		{ "2**3**2", "64" },
		{ "2**-1*4", "2" },
		{ "2**-1**2", "0.25" },
		{ "$2-$1-1", "0" },
		{ "$2/2/2", "1" },
		{ " 1.e1 + .5 * +$2 ", "12" },
		{ "hypot($1, $2)", "5" },
		{ "power<3>($1)", "27" },
		{ "power<-1>($2)", "0.25" },
		{ "H(0) + H(-1)", "1" },
		{ "log(exp(2)) + ln(1)", "2" },
		{ "$1 < $2 && !($1 == 4) ? 7 : 8", "7" },
		{ "!$1 == 4", "1" },
		{ "$1 > 3 ? 1 : $1 >= 3 ? 2 : 3", "2" },
		{ "$1 == 3 ? 0 : 1/0", "0" },
		{ "$4 + 1", "nan" },
		{ "max($4, 1)", "nan" },
		{ "min(1, $4)", "nan" },
		{ "H($4)", "nan" },
		{ "$1/0", "division by zero" },
		{ "0/0", "division by zero" },
		{ "sqrt(-$1)", "sqrt(-3) has no finite value" },
		{ "log(0)", "log(0) has no finite value" },
		{ "exp(1000)", "exp(1000) has no finite value" },
		{ "(-8)**0.5", "-8 to the power 0.5 has no finite value" },
		{ "1e308*10", "overflow with the operands 1e+308 and 10" },
		{ "$4 > 0 ? 1 : 1", "a NaN is compared" },
		{ "$0", "expected a column from $1 to $1000000 at character 1 of '$0'" },
		{ "$1 +", "an operand is missing at character 5 of '$1 +'" },
		{ "$1 $2", "expected an operator at character 4 of '$1 $2'" },
		{ "$1*t", "columns are $1, $2 and so on, not 't', at character 4 of '$1*t'" },
		{ "sine($1)", "unknown function 'sine' at character 1 of 'sine($1)'" },
		{ "max($1)", "max() takes two arguments at character 7 of 'max($1)'" },
		{ "Cste::R*$1",
		  "physical constants are not supported at character 1 of 'Cste::R*$1'" },
		{ "$1 ? 2", "expected ':' at character 7 of '$1 ? 2'" },
		{ 0 },
	};

	check_examples(formula_parse, examples, *state);
}

static void invariants_have_their_values(void **state)
{
	static const struct example examples[] = {
		{ "W > 0 and D > 0 and abs(W/D - 1) < 0.3", "1" },
		{ "2^3^2", "512" },
		{ "-W^2", "-9" },
		{ "2^-1", "0.5" },
		{ "not W == 3 or D != 3", "1" },
		{ "solver == 'cg'", "1" },
		{ "solver != \"cg\"", "0" },
		{ "solver", "cg" },
		{ "W <= 3 and W >= 3", "1" },
		{ "isfinite(W/0)", "0" },
		{ "isfinite(bad) and bad < 1", "0" },
		{ "bad < 1", "a NaN is compared" },
		{ "not bad < 1", "a NaN is compared" },
		{ "bad != 1", "a NaN is compared" },
		{ "not (sqrt(-1) == 0)", "a NaN is compared" },
		{ "max(bad, 0) < 1", "a NaN is compared" },
		{ "not bad", "a NaN is used as a condition" },
		{ "solver == 1", "the text 'cg' is compared with a number" },
		{ "solver + 1", "the text 'cg' is used as a number" },
		{ "1 + solvr",
		  "a.yml:7: unknown name 'solvr' at character 5 of '1 + solvr'; did you mean 'solver'?" },
		{ "notable_name",
		  "a.yml:7: unknown name 'notable_name' at character 1 of 'notable_name'" },
		{ "W = 3", "a.yml:7: expected an operator at character 3 of 'W = 3'" },
		{ "0 < W < 1",
		  "a.yml:7: comparisons cannot be chained at character 7 of '0 < W < 1'" },
		{ "solver == 'cg", "a.yml:7: unclosed quote at character 11 of 'solver == 'cg'" },
		{ "sin(W)", "a.yml:7: unknown function 'sin' at character 1 of 'sin(W)'" },
		{ "1e999", "a.yml:7: too large a number at character 1 of '1e999'" },
		{ 0 },
	};

	check_examples(parse_invariant, examples, *state);
}

static void an_expression_tells_its_names_and_its_kind(void **state)
{
	const struct expr *expr;
	struct error err;

	assert_succeeds(parse_invariant(&expr, "D > W and D < 2 * W", *state, &err), &err);
	const struct expr_slots used = expr_slots_used(expr, *state);

	assert_int_equal(used.len, 2);
	assert_int_equal(used.items[0], 1);
	assert_int_equal(used.items[1], 0);
	assert_true(expr_is_condition(expr));
	assert_succeeds(parse_invariant(&expr, "D - W", *state, &err), &err);
	assert_false(expr_is_condition(expr));
}

static void selections_match_parts_of_ids(void **state)
{
	static const struct {
		const char *text;
		bool matches;
	} cases[] = {
		{ "ENERGY", true },
		{ "app.v2:a/energy[n=1,m@x-y]", true },
		{ "mass", false },
		{ "not mass", true },
		{ "mass or energy and not n=2", true },
		{ "not(energy)or mass", false },
		{ "(mass or energy) and n=2", false },
		{ "note", false },
		{ "or-else", false },
		{ "not not energy", true },
		{ "'m@x' and not \"and\"", true },
	};
	const struct expr *expr;
	struct error err;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_succeeds(selection_parse(&expr, cases[i].text, *state, &err), &err);
		if (selection_matches(expr, "app.v2:a/Energy[n=1,m@x-y]") != cases[i].matches)
			fail_msg("wrong about \"%s\"", cases[i].text);
	}
}

static void bad_selections_say_where(void **state)
{
	static const struct example examples[] = {
		{ "", "an operand is missing at character 1 of ''" },
		{ "a and or b", "an operand is missing at character 7 of 'a and or b'" },
		{ "a b", "expected an operator at character 3 of 'a b'" },
		{ "(a", "expected ')' at character 3 of '(a'" },
		{ "a)", "unmatched ')' at character 2 of 'a)'" },
		{ 0 },
	};

	check_examples(selection_parse, examples, *state);
}

static const char *repeated(const char *before, const char *after, size_t count,
			    struct arena *arena)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i <= 2 * count; i++)
		buffer_add_string(&text, i < count ? before : i == count ? "1" : after);
	return buffer_finish(&text, arena).ptr;
}

static void size_is_limited(void **state)
{
	assert_string_equal(outcome_of(formula_parse, repeated("(", ")", 200, *state), *state),
			    "1");
	assert_string_equal(outcome_of(formula_parse, repeated("", "+1", 5000, *state), *state),
			    "5001");
	assert_non_null(strstr(outcome_of(formula_parse, repeated("(", ")", 99999, *state), *state),
			       "more than 200 levels of nesting at character 202"));
	assert_non_null(strstr(outcome_of(formula_parse, repeated("-", "", 99999, *state), *state),
			       "more than 200 levels of nesting"));
	assert_non_null(strstr(outcome_of(formula_parse, repeated("", "+1", 99999, *state), *state),
			       "more than 5000 operators in a row"));
}

/* Write a random tree with only the parentheses that precedence needs, and give its value. */
static double write_random(struct buffer *out, int depth, int needed, uint64_t *seed)
{
	const size_t choice = depth == 0 ? 3 : random_below(seed, 4);
	const int precedence = choice == 2 ? 2 : 1;

	if (choice == 3) {
		const size_t digit = random_below(seed, 10);

		buffer_printf(out, "%zu", digit);
		return (double)digit;
	}
	buffer_add_string(out, precedence < needed ? "(" : "");
	const double a = write_random(out, depth - 1, precedence, seed);

	buffer_add_char(out, "+-*"[choice]);
	const double b = write_random(out, depth - 1, precedence + 1, seed);

	buffer_add_string(out, precedence < needed ? ")" : " ");
	return choice == 0 ? a + b : choice == 1 ? a - b : a * b;
}

static void random_arithmetic_reads_back(void **state)
{
	uint64_t seed = 1;

	for (int i = 0; i < 2000; i++) {
		struct buffer buffer = { 0 };
		const char *value =
			arena_printf(*state, "%.12g", write_random(&buffer, 5, 0, &seed));
		const char *text = buffer_finish(&buffer, *state).ptr;

		assert_string_equal(outcome_of(formula_parse, text, *state), value);
		assert_string_equal(outcome_of(parse_invariant, text, *state), value);
	}
}

static void random_text_gives_a_value_or_a_cause(void **state)
{
	static const char *const pieces[] = {
		"$1", "W", "(",	    ")",     "-",    "**",     "^", "?",  ":",	",",	 "'",
		"<",  ">", " not ", " and ", "max(", "power<", " ", "&&", "2 ", "solver"
	};
	uint64_t seed = 2;

	for (int i = 0; i < 20000; i++) {
		const char *text = "";

		for (size_t count = random_below(&seed, 8); count > 0; count--)
			text = arena_printf(*state, "%s%s ", text,
					    pieces[random_below(&seed, ARRAY_LEN(pieces))]);
		assert_true(*outcome_of(formula_parse, text, *state));
		assert_true(*outcome_of(parse_invariant, text, *state));
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(formulas_have_their_values),
		UNIT_TEST(invariants_have_their_values),
		UNIT_TEST(an_expression_tells_its_names_and_its_kind),
		UNIT_TEST(selections_match_parts_of_ids),
		UNIT_TEST(bad_selections_say_where),
		UNIT_TEST(size_is_limited),
		UNIT_TEST(random_arithmetic_reads_back),
		UNIT_TEST(random_text_gives_a_value_or_a_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
