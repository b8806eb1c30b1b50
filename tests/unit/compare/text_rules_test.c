/* The words of tolerance rules, and what counts as a number, on every path through compare/text. */
#include <math.h>

#include "base/buffer.h"
#include "compare/rules.h"
#include "texts.h"

#define RULE(text)                        \
	{                                 \
		.tolerance_rules = (text) \
	}
#define UNORDERED(text)                                     \
	{                                                   \
		.tolerance_rules = (text), .unordered = "p" \
	}

static void identifiers_must_be_the_same(void **state)
{
	static const struct verdict cases[] = {
		{ { .relative = "1e-9" },
		  "batch 73019482216604ab7c\n",
		  "batch 73019482216699ab7c\n",
		  false },
		{ { .relative = "1e-6" }, "at 20260301120000\n", "at 20260301120001\n", false },
		{ { .relative = "1e-6" },
		  "at 20260301120000.125\n",
		  "at 20260301120000.126\n",
		  false },
		{ { .relative = "1e-15" }, "schema v1.10\n", "schema v1.1\n", false },
		{ { .relative = "1e-15" }, "tool 1.10rc1\n", "tool 1.1rc1\n", false },
		{ { .relative = "1e-15" }, "tool 1.10-beta2\n", "tool 1.1-beta2\n", false },
		{ { .relative = "1e-15" }, "x = 1.10beta\n", "x = 1.1beta\n", true },
		{ { .relative = "0.1" }, "Version: 1.10\n", "Version: 1.11\n", false },
		{ { .relative = "0.5" }, "Version: 1.10\n", "Version: 1.20\n", false },
		{ { .relative = "1e-15" }, "code 00501\n", "code 501\n", false },
		{ { .relative = "0.05" }, "\033[32m0.51\033[0m\n", "\033[31m0.51\033[0m\n", false },
		{ { .absolute = "1e-9" }, "\033[1m1e-17\033[0m\n", "\033[1m3e-17\033[0m\n", true },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

static void numbers_are_close_however_they_are_set(void **state)
{
	static const struct verdict cases[] = {
		{ { .relative = "1e-4" }, "It is 1.\n", "It is 0.999999.\n", true },
		{ { .relative = "1e-4" }, "It is 0.999999. Next\n", "It is 1. Next\n", true },
		{ { .relative = "1e-4" }, "It is 1.\n", "It is 0.999999\n", true },
		{ { .relative = "1e-4" }, "It is 2.\n", "It is 0.999999.\n", false },
		{ { .relative = "1e-4", .unordered = "p" },
		  "p 1.\np 5.\np 9.5\n",
		  "p 0.999999.\np 4.99999.\np 9.5\n",
		  true },
		{ { .absolute = "1e-9" },
		  "[[2. 0.]\n [0. 3.]]\n",
		  "[[ 2. -0.]\n [ 0.  3.]]\n",
		  true },
		{ { .absolute = "1e-6" },
		  "array([1., 2.,\n  3.])\n",
		  "array([1.       , 2.0000001,\n  3.       ])\n",
		  true },
		{ { .absolute = "1e-9" }, "[INFO] x 1.0\n", "[INFO] x  1.0\n", false },
		{ { .absolute = "1e-6" }, "2.0 + 0.0000i\n", "2.0 - 0.0000i\n", true },
		{ { .absolute = "1e-6" }, "2.0 + 1.5000i\n", "2.0 - 1.5000i\n", false },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

static void ignored_numbers_may_have_any_value(void **state)
{
	static const struct verdict cases[] = {
		{ RULE("{COLUMN t}{IGNORE}"), "n t\n1 0.5\n2 3\n", "n t\n1 nan\n2 -1e300\n", true },
		{ RULE("{COLUMN t}{IGNORE}"), "n t\n1 0.5\n", "n t\n2 0.5\n", false },
		{ RULE("{COLUMN t}{IGNORE}"), "n t\n1 0.5\n", "n t\n1 failed\n", false },
		{ UNORDERED("{WORD 2}{IGNORE}"), "p 1 1\np 2 2\np 3 3\n", "p 7 3\np 8 2\np 9 1\n",
		  true },
		{ RULE("{PATH a}{IGNORE}"), "a 1\n", "a 2\n", false },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

static void a_scale_is_that_of_the_block(void **state)
{
	static const struct verdict cases[] = {
		{ { .scaled = "1e-3" }, "100.0\n0.1\n", "100.0\n0.2\n", true },
		{ { .scaled = "1e-3" }, "100.0\n0.1\n", "100.0\n0.2000001\n", false },
		{ { .scaled = "1e-3" }, "0.1\n-100.0\n", "0.2\n-100.0\n", true },
		{ { .scaled = "1e-3" }, "100.0\n \r\n0.1\n", "100.0\n \r\n0.2\n", false },
		{ { .scaled = "1e-3" }, "100 0.1\n", "100 0.2\n", false },
		{ { .scaled = "1e-3" }, "1e9 5\n", "1e9 6\n", false },
		{ { .scaled = "1e-3" }, "inf 0.1\n", "inf 0.2\n", false },
		{ { .scaled = "1e-3" }, "1.0 0.1\n", "1.0 nan\n", false },
		{ { .scaled = "1e-3", .unordered = "p" },
		  "p 0.1\n\np 100.0\n",
		  "p 0.2\n\np 100.0\n",
		  false },
		{ { .scaled = "1e-3", .unordered = "p" },
		  "p 100.0\np 0.1\n",
		  "p 0.2\np 100.0\n",
		  true },
		{ RULE("{COLUMN f}{SCALED 1e-3}"), "t f\n1e9 100.0\n1e9 0.1\n",
		  "t f\n1e9 100.0\n1e9 0.2\n", true },
		{ RULE("{COLUMN f}{SCALED 1e-3}"), "t f\n1e9 100.0\n1e9 0.1\n",
		  "t f\n1e9 100.0\n1e9 0.3\n", false },
		{ { .scaled = "1e-3", .tolerance_rules = "{WORD 1}{EXACT}" },
		  "1e9 0.1\n",
		  "1e9 0.2\n",
		  false },
	};
	const struct settings measuring = { .scaled = "0.25", .measure_tolerance = true };

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
	assert_true(difference_of(measuring, "8.0 1.0\n", "8.0 2.0\n", *state).tolerance_used ==
		    0.5);
}

static void a_block_changes_sign_only_as_a_whole(void **state)
{
	static const struct verdict cases[] = {
		{ RULE("{ANYSIGN}"), " 1.5\n-2.5\n 0.0\n", "-1.5\n 2.5\n 0.0\n", true },
		{ RULE("{ANYSIGN}"), " 1.5\n-2.5\n", "-1.5\n-2.5\n", false },
		{ RULE("{ANYSIGN}"), " 1.5\n\n-2.5\n", "-1.5\n\n-2.5\n", true },
		{ RULE("{ANYSIGN}"), " 1.5 inf nan\n", "-1.5 -inf nan\n", true },
		{ RULE("{ANYSIGN}"), " 1.5\n", "-1.6\n", false },
		{ { .absolute = "0.1", .tolerance_rules = "{ANYSIGN}" }, " 1.5\n", "-1.6\n", true },
		{ RULE("{WORD 2}{ANYSIGN}{ABS 0.1}"), "1 0.01\n2 5.0\n", "1 0.02\n2 -5.1\n", true },
		{ RULE("{WORD 2}{ANYSIGN}{ABS 0.1}"), "1 5.0\n", "-1 -5.0\n", false },
		{ RULE("{WORD 1}{ANYSIGN}\n{WORD 2}{ANYSIGN}"), "1.0 2.0\n3.0 4.0\n",
		  "1.0 -2.0\n3.0 -4.0\n", true },
		{ UNORDERED("{ANYSIGN}"), "p 0.5\np -0.5\np 0.3\n", "p -0.3\np 0.5\np -0.5\n",
		  true },
		{ UNORDERED("{ANYSIGN}"), "p 0.5\np -0.5\np 0.3\n", "p 0.3\np 0.5\np -0.5\n",
		  true },
		{ UNORDERED("{ANYSIGN}"), "p 0.5\np 0.3\n", "p -0.3\np 0.5\n", false },
	};
	const struct settings settings = RULE("^v{ANYSIGN}");

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
	/* A flipped block is no part of a change elsewhere, but all part of a change to itself. */
	struct difference difference =
		difference_of(settings, "a\n\nv 1.0\nv 2.0\n", "a\nb\n\nv -1.0\nv -2.0\n", *state);

	assert_int_equal(changed_lines(&difference), 1);
	difference = difference_of(settings, "v 1.0\nv 2.0\n", "v -1.0\nv -2.5\n", *state);
	assert_int_equal(changed_lines(&difference), 4);
	difference = difference_of(settings, "v 1.0\nv 2.0\n", "v -1.0\nv -2.0\nv -3.0\n", *state);
	assert_int_equal(changed_lines(&difference), 5);
}

static void ranges_and_counts_from_the_end_choose_lines(void **state)
{
	static const struct verdict cases[] = {
		{ RULE("a{->}b{ABS 1}"), "a 1\n1\nb 1\n1\n", "a 1\n2\nb 1\n1\n", true },
		{ RULE("a{->}b{ABS 1}"), "a 1\n1\nb 1\n1\n", "a 2\n1\nb 1\n1\n", false },
		{ RULE("a{->}b{ABS 1}"), "a 1\n1\nb 1\n1\n", "a 1\n1\nb 2\n1\n", false },
		{ RULE("a{[->]}b{ABS 1}"), "a 1\n1\nb 1\n1\n", "a 2\n2\nb 2\n1\n", true },
		{ RULE("a{[->]}b{ABS 1}"), "a 1\n1\nb 1\n1\n", "a 1\n1\nb 1\n2\n", false },
		{ RULE("a{->}b{ABS 1}"), "a\nb\na\n1\n", "a\nb\na\n2\n", false },
		{ { .absolute = "1", .tolerance_rules = "a{->}b{EXACT}" },
		  "a\n1\n",
		  "a\n2\n",
		  false },
		{ RULE("a{MATCH -1}{->}b{ABS 1}"), "a\n1\nb\na\n1\nb\n", "a\n1\nb\na\n2\nb\n",
		  true },
		{ RULE("a{MATCH -1}{->}b{ABS 1}"), "a\n1\nb\na\n1\nb\n", "a\n2\nb\na\n1\nb\n",
		  false },
		{ RULE("a{->}b{MATCH -1}{ABS 1}"), "b\na\nb\n1\nb\n", "b\na\nb\n2\nb\n", true },
		{ RULE("^!{MATCH -1}{ABS 1}"), "! 1\n! 1\n", "! 1\n! 2\n", true },
		{ RULE("^!{MATCH -1}{ABS 1}"), "! 1\n! 1\n", "! 2\n! 1\n", false },
		{ RULE("^!{MATCH -3}{ABS 1}"), "! 1\n! 1\n", "! 2\n! 1\n", false },
		{ UNORDERED("a{->}b{ABS 1}"), "a\np 1\nb\np 5\n", "a\np 2\nb\np 5\n", true },
		{ UNORDERED("a{->}b{ABS 1}"), "a\np 1\nb\np 5\n", "a\np 1\nb\np 6\n", false },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

static void integers_and_blanks_have_switches(void **state)
{
	static const struct verdict cases[] = {
		{ { .relative = "0.1", .exact_integers = true }, "100 100.0\n", "100 101\n", true },
		{ { .relative = "0.1", .exact_integers = true }, "100\n", "101\n", false },
		{ { .relative = "0.1", .exact_integers = true },
		  "It took 100.\n",
		  "It took 101.\n",
		  false },
		{ { .relative = "0.1", .exact_integers = true, .tolerance_rules = "{ABS 1}" },
		  "100\n",
		  "101\n",
		  true },
		{ { .ignore_space_change = true }, " a  b 1\t2 \r\nc", "\ta b   1 2\nc\n", true },
		{ { .ignore_space_change = true }, "a b\n", "ab\n", false },
		{ { .ignore_space_change = true }, " a\n", "a\n", false },
		{ { .ignore_space_change = true }, "[1]\n", "[ 1]\n", false },
		{ { .ignore_space_change = true }, "1.0\n", "1.00\n", false },
		{ { .ignore_space_change = true }, "a\n\n", "a\n", false },
		{ { .ignore_space_change = true, .absolute = "0.1" },
		  "a  x= 0.0\n",
		  "a x=-0.01\n",
		  true },
		{ { .ignore_space_change = true, .unordered = "p" },
		  "p  b\np a\n",
		  "p  a\np b\n",
		  true },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

/* Rule i allows i + 1.  Plainly, the first whose name is in the line, and whose word it is,
 * decides. */
static void many_rules_decide_as_they_would_one_by_one(void **state)
{
	enum { RULES = 150, LINES = 12, NAMES = 90, WORDS = 3 };
	uint64_t seed = 1;

	for (size_t round = 0; round < 200; round++) {
		struct buffer rules = { 0 }, sides[3] = { 0 };
		size_t names[RULES], words[RULES];
		const size_t bad = random_below(&seed, (size_t)LINES * WORDS);

		arena_reset(*state);
		for (size_t i = 0; i < RULES; i++) {
			names[i] = random_below(&seed, NAMES);
			words[i] = random_below(&seed, WORDS + 1);
			if (names[i] < LINES && i % 2)
				buffer_printf(&rules, "{LINE %zu}", names[i] + 1);
			else
				buffer_printf(&rules, "name_%zu:", names[i]);
			if (words[i] < WORDS)
				buffer_printf(&rules, "{WORD %ld}",
					      i % 3 ? (long)words[i] + 2 : (long)words[i] - WORDS);
			buffer_printf(&rules, "{ABS %zu}\n", i + 1);
		}
		for (size_t n = 0; n < (size_t)LINES * WORDS; n++) {
			size_t first = 0;

			while (first < RULES &&
			       (names[first] != n / WORDS ||
				(words[first] < WORDS && words[first] != n % WORDS)))
				first++;
			const size_t limit = first < RULES ? first + 1 : 0;
			const size_t values[] = { 0, limit, limit + (n == bad) };

			for (size_t side = 0; side < 3; side++) {
				if (n % WORDS == 0)
					buffer_printf(&sides[side], "name_%zu:", n / WORDS);
				buffer_printf(&sides[side], " %zu.0%s", 100 + values[side],
					      n % WORDS == WORDS - 1 ? "\n" : "");
			}
		}
		const struct settings settings = RULE(buffer_finish(&rules, *state).ptr);
		const char *const standard = buffer_finish(&sides[0], *state).ptr;
		const struct verdict cases[] = {
			{ settings, standard, buffer_finish(&sides[1], *state).ptr, true },
			{ settings, standard, buffer_finish(&sides[2], *state).ptr, false },
		};

		assert_verdicts(cases, ARRAY_LEN(cases), *state);
	}
}

/* Blocks of eighths, whose verdict plain arithmetic gives exactly. */
static void scales_and_signs_agree_with_plain_arithmetic(void **state)
{
	uint64_t seed = 2;
	size_t passes = 0;

	for (size_t round = 0; round < 3000; round++) {
		struct buffer standard = { 0 }, actual = { 0 };
		bool expected = true;

		arena_reset(*state);
		for (size_t block = 0; block < 2; block++) {
			double s[3], a[3], scale = 0, kept = 0, flipped = 0;
			const double sign = random_below(&seed, 2) ? 1 : -1;

			for (size_t i = 0; i < ARRAY_LEN(s); i++) {
				s[i] = ((double)random_below(&seed, 33) - 16) / 8;
				a[i] = s[i] * (random_below(&seed, 20) ? sign : -sign) +
				       (double)random_below(&seed, 4) / 8;
				scale = MAX(scale, fabs(s[i]));
				kept = MAX(kept, fabs(a[i] - s[i]));
				flipped = MAX(flipped, fabs(a[i] + s[i]));
				buffer_printf(&standard, "p %zu %6.3f\n", block * 3 + i, s[i]);
				buffer_printf(&actual, "p %zu %6.3f\n", block * 3 + i, a[i]);
			}
			buffer_add_char(&standard, '\n');
			buffer_add_char(&actual, '\n');
			expected &= MIN(kept, flipped) <= scale / 4;
		}
		const struct verdict verdict = { { .tolerance_rules =
							   "{WORD 3}{SCALED 0.25}{ANYSIGN}",
						   .unordered = round % 2 ? "p" : NULL },
						 buffer_finish(&standard, *state).ptr,
						 buffer_finish(&actual, *state).ptr,
						 expected };

		assert_verdicts(&verdict, 1, *state);
		passes += expected;
	}
	assert_in_range(passes, 500, 2500);
}

static void the_reach_names_what_decided_nothing(void **state)
{
	enum certainty rules[4] = { SURELY_NOT };
	struct rule_reach reach = { rules, ARRAY_LEN(rules) };
	const struct settings settings = {
		.absolute = "1",
		.tolerance_rules = "z{ABS 1}\nb{->}end{ABS 1}\n\\d{ABS 2}\na{ABS 3}",
		.reach = &reach,
	};

	assert_true(difference_of(settings, "a 1\nb\n2\n", "a 1\nb\n2\n", *state).same);
	assert_true(rules[0] == SURELY_NOT && rules[1] == IN_DOUBT);
	assert_true(rules[2] == SURELY && rules[3] == SURELY_NOT && !reach.has_other_numbers);
	assert_true(difference_of(settings, "inf\n", "inf\n", *state).same);
	assert_true(rules[2] == SURELY && reach.has_other_numbers);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(identifiers_must_be_the_same),
		UNIT_TEST(numbers_are_close_however_they_are_set),
		UNIT_TEST(ignored_numbers_may_have_any_value),
		UNIT_TEST(a_scale_is_that_of_the_block),
		UNIT_TEST(a_block_changes_sign_only_as_a_whole),
		UNIT_TEST(ranges_and_counts_from_the_end_choose_lines),
		UNIT_TEST(integers_and_blanks_have_switches),
		UNIT_TEST(many_rules_decide_as_they_would_one_by_one),
		UNIT_TEST(scales_and_signs_agree_with_plain_arithmetic),
		UNIT_TEST(the_reach_names_what_decided_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
