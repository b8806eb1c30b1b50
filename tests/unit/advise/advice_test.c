#include "advising.h"
#include "orders.h"

#define REL(key, amount) "[relative_float_tolerance]\n" key ":" amount "\n"
#define RULE(key, rule) "[tolerance_rules]\n" key ":" rule "\n"
#define FOUR(number) "a " number "\nb " number "\nc " number "\nd " number "\n"

struct example {
	struct scene scene;
	const char *kinds;
	const char *options, *config; /* not checked if NULL */
};

static void check_examples(const struct example *examples, size_t count, struct arena *arena)
{
	for (const struct example *example = examples; example < examples + count; example++) {
		const struct advice *advice = advice_on(&example->scene, arena);

		assert_non_null(advice);
		if (advice->whole.kinds.len == 0)
			fail_msg("called real: %s", example->scene.actual);
		assert_string_equal(strings_join(arena, &advice->whole.kinds, ", "),
				    example->kinds);
		if (example->options)
			assert_string_equal(strings_join(arena, &advice->whole.options, " "),
					    example->options);
		if (example->config)
			assert_string_equal(strings_join(arena, &advice->whole.config, "\n"),
					    example->config);
		assert_advice_passes(&example->scene, advice, arena);
	}
}

static void noisy_numbers_get_the_narrowest_tolerance(void **state)
{
	static const struct example examples[] = {
		{ { "e 1.500000\n", "e 1.500001\n" },
		  "last digit",
		  "-t ^e{WORD 2}{REL 2e-6}{EXACT INTEGERS}",
		  "[tolerance_rules]\nout:^e{WORD 2}{REL 2e-6}{EXACT INTEGERS}" },
		{ { "e 9.9999e-01\n", "e 1.0000e+00\n" },
		  "last digit",
		  "-t ^e{WORD 2}{REL 3e-5}{EXACT INTEGERS}" },
		{ { "e 0.000012\n", "e 0.000013\n" }, "last digit", "-t ^e{WORD 2}{ABS 2e-6}" },
		{ { "e 1.234\n", "e 1.235\n" }, "last digit", "-t ^e{WORD 2}{ABS 2e-3}" },
		{ { "e 1.5\n", "e 1.50\n" },
		  "last digit",
		  "-t ^e{WORD 2}{REL 3e-16}{EXACT INTEGERS}" },
		{ { "0.30000000000000004\n", "0.3\n" },
		  "general drift",
		  "-r 4e-16 --exact-integers" },
		{ { "e -0.000\n", "e 0.000\n" },
		  "noise around zero",
		  "-t ^e{WORD 2}{REL 3e-16}{EXACT INTEGERS}" },
		{ { "e 0\n", "e -2.2e-16\n" }, "noise around zero", "-t ^e{WORD 2}{ABS 5e-16}" },
		{ { "f 5000.0 g 1e-10\n", "f 5000.0 g -1e-10\n" },
		  "noise around zero",
		  "-t ^f{WORD 4}{ABS 4e-10}" },
		{ { "e 2.000000\n", "e 2.000006\n" },
		  "general drift",
		  "-t ^e{WORD 2}{REL 6e-6}{EXACT INTEGERS}" },
		{ { "t,e\n1,2.00001\n", "t,e\n1,2.00002\n" },
		  "last digit",
		  "-t {COLUMN e}{REL 1e-5}{EXACT INTEGERS}" },
		{ { "v 1.00001 1.00001 1.00001 1.00001\n", "v 1.00002 1.00002 1.00002 1.00002\n" },
		  "last digit",
		  "-t ^v{REL 2e-5}{EXACT INTEGERS}" },
		{ { FOUR("2.000000"), FOUR("2.000010") },
		  "general drift",
		  "-r 1e-5 --exact-integers",
		  "[relative_float_tolerance]\nout:1e-5\n[exact_integers]\nout:true" },
		{ { "e 2.00000\ne err 2.00000\n", "e 2.00001\ne err 2.00002\n" },
		  "last digit",
		  "-t ^e err{WORD 3}{REL 2e-5}{EXACT INTEGERS} -t ^e{WORD 2}{REL 1e-5}{EXACT INTEGERS}" },
		{ { "$HOME {a} (b) 1.00001\n", "$HOME {a} (b) 1.00002\n" }, "last digit" },
		{ { "1 0.5\n2 1000.5\n", "1 0.5\n2 1000.6\n" },
		  "last digit",
		  "-r 2e-4 --exact-integers" },
		/* Small components carry the round-off of the large ones. */
		{ { "1 2.5e-2 6.0e-20\n2 -0.8 0.1\n", "1 2.5e-2 1.8e-19\n2 -0.8 0.1\n" },
		  "noise around zero",
		  "--scaled 3e-19" },
		/* A block of nothing but round-off is judged against the file. */
		{ { "1 900.0\n\n1e-11 2e-11\n", "1 900.0\n\n3e-11 2e-11\n" },
		  "noise around zero",
		  "-a 4e-11" },
		/* The one noisy line does not loosen the others. */
		{ { FOUR("2.000000000000") "f 1.00001\n", FOUR("2.000000000004") "f 1.00002\n" },
		  "general drift",
		  "-t ^f{WORD 2}{REL 2e-5}{EXACT INTEGERS} -r 4e-12 --exact-integers" },
		/* The rule would cover the count if it were relative. */
		{ { "n 1.500000\nn 2500000\n", "n 1.500010\nn 2500000\n" },
		  "general drift",
		  "-t ^n{WORD 2}{REL 2e-5}{EXACT INTEGERS}" },
	};

	check_examples(examples, ARRAY_LEN(examples), *state);
}

static void advice_builds_on_the_settings_in_force(void **state)
{
	static const struct example examples[] = {
		{ { FOUR("2.000000") "z 0\n", FOUR("2.000010") "z 1e-4\n",
		    "[floating_point_tolerance]\nout:1e-6\n" RULE("out", "^z{ABS 1}") },
		  "general drift",
		  "-a 1e-6 -r 1e-5 --exact-integers",
		  "[relative_float_tolerance]\nout:1e-5\n[exact_integers]\nout:true" },
		{ { FOUR("2.000000"), FOUR("2.000010"), REL("default", "1e-9") },
		  "general drift",
		  "-r 1e-5 --exact-integers",
		  "[relative_float_tolerance]\nout:1e-5\n[exact_integers]\nout:true" },
		/* A key for the stem wins over this earlier glob. */
		{ { FOUR("2.000000"), FOUR("2.000010"), REL("o*", "1e-9") },
		  "general drift",
		  "-r 1e-5 --exact-integers",
		  "[relative_float_tolerance]\nout:1e-5\n[exact_integers]\nout:true" },
		{ { "e 2.000000\n", "e 2.000010\n", RULE("out", "^e|$$X{REL 1e-9}") },
		  "general drift",
		  "-t ^e{WORD 2}{REL 1e-5}{EXACT INTEGERS}",
		  "[tolerance_rules]\nout:{CLEAR LIST}\nout:^e{WORD 2}{REL 1e-5}{EXACT INTEGERS}\nout:^e|$$X{REL 1e-9}" },
		{ { "2.000000 1\n", "2.000010 1\n", RULE("out", "{WORD 1}{REL 1e-9}") },
		  "general drift",
		  "-t {WORD 1}{REL 1e-5}{EXACT INTEGERS}" },
		{ { "2.000000\n", "2.000010\n", RULE("out", "{REL 1e-9}{ABS 1e-9}") },
		  "general drift",
		  "-t ^{ABS 1e-9}{REL 1e-5}{EXACT INTEGERS}" },
		{ { "skip 1\ne 1.00001\n", "skip 2\ne 1.00002\n",
		    "[run_dependent_text]\nout:^skip\n" },
		  "last digit" },
	};

	check_examples(examples, ARRAY_LEN(examples), *state);
}

static void config_lines_that_would_not_pass_are_left_out(void **state)
{
	const struct scene scene = { "e 2.000000\n", "e 2.000010\n", RULE("o*", "^e{REL 1e-9}") };
	const struct advice *advice = advice_on(&scene, *state);

	assert_int_equal(advice->whole.options.len, 2);
	assert_int_equal(advice->whole.config.len, 0);
}

static void noisy_text_gets_rules(void **state)
{
	static const struct example examples[] = {
		{ { "a\r\nb\r\n", "a\nb\n" }, "line endings", "--normalize-eol" },
		{ { "a\rb\r", "a\nb\n" }, "line endings", "--normalize-eol" },
		{ { "a\nb\n", "a\nb" }, "line endings" },
		{ { "a \nb\n", "a\nb  \n" },
		  "blanks",
		  "-e [ ]+(?!.){REPLACE }",
		  "[run_dependent_text]\nout:[ ]+(?!.){REPLACE }" },
		{ { "  a  b\n", "a b\n" }, "blanks" },
		{ { "a\n\nb\n", "a\nb\n\n\n" }, "blanks", "-e ^\\s*$" },
		{ { "\xef\xbb\xbfx\n", "x\n" }, "a byte-order mark" },
		{ { "took 0.31 s\n", "took 12.5 s\n" }, "a duration" },
		{ { "took 1.234 s\n", "took 1.235 s\n" }, "a duration" },
		{ { "on 2026-01-02\n", "on 2026-03-04\n" }, "a date" },
		{ { "at 0x7ffd12345678\n", "at 0x7ffd12345aa8\n" }, "an address" },
		{ { "pid 123\n", "pid 4567\n" }, "a process id" },
		{ { "in /tmp/tmpab12cd/x\n", "in /tmp/tmpzz99xq/x\n" }, "a temporary path" },
		{ { "e 1.0000001 took 0.3 s\n", "e 1.0000002 took 0.5 s\n" },
		  "a duration, last digit" },
		{ { "pid 1234\nk \nz 0.0\n", "pid 3456\nk\nz 1e-17\n" },
		  "blanks, a process id, noise around zero" },
	};

	check_examples(examples, ARRAY_LEN(examples), *state);
}

static void a_stamp_on_every_line_takes_one_rule(void **state)
{
	struct scene scene = { "", "" };

	for (int letter = 'a'; letter <= 'z'; letter++) {
		scene.standard =
			arena_printf(*state, "%s2026-01-02 10:11:12 %cx\n", scene.standard, letter);
		scene.actual =
			arena_printf(*state, "%s2026-01-03 09:08:07 %cx\n", scene.actual, letter);
	}
	const struct advice *advice = advice_on(&scene, *state);

	assert_int_equal(advice->whole.options.len, 2);
	assert_advice_passes(&scene, advice, *state);
}

static void near_misses_are_real(void **state)
{
	static const struct scene scenes[] = {
		{ "steps 12\n", "steps 13\n" },
		{ "cells 100000000\n", "cells 100000001\n" },
		{ "cells 100000000.0\n", "cells 100000001.0\n" },
		{ "cells 90071992547409930\n", "cells 90071992547409931\n" },
		{ "agent 007\n", "agent 7\n" },
		{ "e 0.1\n", "e 0.2\n" },
		{ "e 3.14\n", "e 3.15\n" },
		{ "e 1.000000\n", "e 1.000200\n" },
		{ "e 0.001\n", "e -0.001\n" },
		{ "e 1e-6\n", "e -1e-6\n" },
		{ "e 1.0\nc 1e-9\n", "e 1.0\nc 2e-9\n" },
		{ "c 1e-12\n", "c 2e-12\n" },
		{ "e 1.0\nq 1.6e-19\n", "e 1.0\nq 3.2e-19\n" },
		{ "e 1.0\n", "e nan\n" },
		{ "e 1e308\n", "e inf\n" },
		{ "e 1e400\n", "e 2e400\n" },
		{ "version 2.4.1\n", "version 2.4.2\n" },
		{ "ok\n", "failed\n" },
		{ "a b\n", "ab\n" },
		{ "a\n", "" },
		{ "a\n", "a\na\n" },
		{ "a\na\nb\n", "b\nb\na\n" },
		{ "x 1\ny 2\n", "x 2\ny 1\n" },
		{ "a\nb\nn 1\n", "b\na\nn 2\n" },
		{ "12 tests took 0.3 s\n", "11 tests took 0.5 s\n" },
		{ "10000001 rows took 0.3 s\n", "10000002 rows took 0.5 s\n" },
		{ "e 1.00001\nn 1\n", "e 1.00002\nn 2\n" },
		{ "n 1\r\n", "n 2\n" },
		{ "e 1.000000\n", "e 1.000050\n" },
		{ "1\t\t300\n", "1\t300\t\n" },
		{ "1        300\n", "1 300\n" },
		{ "mass 1.0e9\nrate 1.0e-3\n", "mass 1.0e9\nrate 2.0e-3\n" },
		{ "volume rate\n1.0e9 1.0e-3\n", "volume rate\n1.0e9 2.0e-3\n" },
		{ "Final results\nmass 1.0e9\nrate 1.0e-6\n",
		  "Final results\nmass 1.0e9\nrate 2.0e-6\n" },
		{ "1.0e6 1.0e-3\n", "1.0e6 2.0e-3\n" },
		{ "e 1.00001\n", "e 1.00002\n", RULE("out", "^e{EXACT}") },
	};

	for (size_t i = 0; i < ARRAY_LEN(scenes); i++)
		assert_is_real(&scenes[i], *state);
}

static void moved_lines_get_only_a_guess(void **state)
{
	for (size_t i = 0; i < ARRAY_LEN(telling_orders); i++) {
		const struct scene scene = { telling_orders[i][0], telling_orders[i][1] };

		assert_is_real(&scene, *state);
		assert_true(advice_on(&scene, *state)->order_guess.len > 0);
	}
}

static void a_text_refuses_the_settings_of_a_table(void **state)
{
	struct compare_spec specs[] = { { .along = "t" },
					{ .interpolation = "spline" },
					{ .split = NULL } };
	struct comparer *comparer = comparer_new();
	struct difference difference;
	struct error err;

	strings_add(*state, &specs[2].keys, "id");
	for (size_t i = 0; i < ARRAY_LEN(specs); i++) {
		const struct side side = { "a", slice_of("a\n") };

		assert_int_equal(compare(&difference, comparer,
					 &(struct comparison){ &specs[i], side, side }, *state,
					 &err),
				 -1);
		assert_string_equal(
			err.message,
			"--key, --along and --interpolation need the --format of a table");
	}
	comparer_free(comparer);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(noisy_numbers_get_the_narrowest_tolerance),
		UNIT_TEST(advice_builds_on_the_settings_in_force),
		UNIT_TEST(config_lines_that_would_not_pass_are_left_out),
		UNIT_TEST(noisy_text_gets_rules),
		UNIT_TEST(a_stamp_on_every_line_takes_one_rule),
		UNIT_TEST(near_misses_are_real),
		UNIT_TEST(moved_lines_get_only_a_guess),
		UNIT_TEST(a_text_refuses_the_settings_of_a_table),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
