#include "advise/learn/learn.h"

#include <time.h>

#include "advise/learn/patterns.h"
#include "base/buffer.h"
#include "orders.h"
#include "unit.h"

static const struct compare_spec no_rules;

/* What learn() found, and whether the texts then agree. */
struct result {
	struct proposals settings;
	bool is_complete;
};

static struct result learn_from_pairs(struct arena *arena, struct output_pair *pairs, size_t count)
{
	const struct learn_request request = { { pairs, count }, { &config_syntax, "out" } };
	struct learned learned;
	struct error err;

	assert_succeeds(learn(&learned, &request, comparer_new_in(arena), arena, &err), &err);
	return (struct result){ learned.settings, learned.outliers.len == 0 };
}

static struct output_pair pair_of(const char *first, const char *other, bool is_one_build)
{
	return (struct output_pair){ "out",
				     &no_rules,
				     { "first", slice_of(first) },
				     { "other", slice_of(other) },
				     is_one_build };
}

static struct result learn_from(struct arena *arena, const char *first, const char *other,
				bool only_well_known)
{
	struct output_pair pair = pair_of(first, other, !only_well_known);
	struct result result;
	struct error err;

	if (!only_well_known)
		return learn_from_pairs(arena, &pair, 1);
	const int status =
		learn_well_known(&result.settings, &pair, comparer_new_in(arena), arena, &err);

	assert_succeeds(MIN(status, 0), &err);
	result.is_complete = status;
	return result;
}

static bool agree(struct arena *arena, const struct result *result, const char *first,
		  const char *other)
{
	const struct compare_spec spec = spec_with_proposals(&no_rules, &result->settings, arena);
	const struct comparison request = { &spec,
					    { "first", slice_of(first) },
					    { "other", slice_of(other) } };
	struct difference difference;
	struct error err;

	assert_succeeds(compare(&difference, comparer_new_in(arena), &request, arena, &err), &err);
	return difference.same;
}

static const struct {
	enum learned_kind kind;
	const char *first, *other, *unseen, *wrong;
} forms[] = {
	{ LEARNED_DURATION, "3 solved in 59.9s\n", "3 solved in 8.0s\n", "3 solved in 1m 2s\n",
	  "4 solved in 8.0s\n" },
	{ LEARNED_DURATION, "run time:  12 ms | x 1\n", "run time:  13 ms | x 1\n",
	  "run time:1.5 s | x 1\n", "run time:  12 ms | x 2\n" },
	{ LEARNED_DURATION, "wall 1.5 s\nsimulated wall 2 s\n", "wall 1.6 s\nsimulated wall 2 s\n",
	  "wall 2 min 1 s\nsimulated wall 2 s\n", "wall 1.5 s\nsimulated wall 3 s\n" },
	{ LEARNED_DURATION, "fell 10 s, took 1 s\n", "fell 10 s, took 2 s\n",
	  "fell 10 s, took 30ms\n", "fell 11 s, took 1 s\n" },
	{ LEARNED_DURATION, "CPU time (s): 0.25 e 7\n", "CPU time (s): 0.5 e 7\n",
	  "CPU time (s):  1e-03 e 7\n", "CPU time (s): 0.25 e 8\n" },
	{ LEARNED_DATE, "on Sun Jan  3 03:42:45 2027 n=1\n", "on Sun Jan  3 03:42:46 2027 n=1\n",
	  "on Wed Sep 29 13:00:00 2028 n=1\n", "on Sun Jan  3 03:42:45 2027 n=2\n" },
	{ LEARNED_DATE, "$at {2027-01-03T01:02:03Z}\nepoch 2000-01-01\n",
	  "$at {2027-01-03T01:02:04Z}\nepoch 2000-01-01\n",
	  "$at {2028-11-30T11:02:04.5Z}\nepoch 2000-01-01\n",
	  "$at {2027-01-03T01:02:03Z}\nepoch 2000-01-02\n" },
	{ LEARNED_DATE, "generated Jan 3\n", "generated Jan 4\n", "generated Sep 30\n",
	  "generated Job 3\n" },
	{ LEARNED_DATE, "2027-01-03 10:00:00,a,7\n", "2027-01-03 10:00:01,a,7\n",
	  "2028-11-30 23:59:59,a,7\n", "2027-01-03 10:00:00,a,8\n" },
	{ LEARNED_DURATION, "read 3 files in 1.2ms\n", "read 3 files in 2s\n",
	  "read 3 files in 850\xc2\xb5s\n", "read 4 files in 2s\n" },
	{ LEARNED_DURATION, "Time used: 0.1 secs\n", "Time used: 0.2 secs\n",
	  "Time used: 1 min 12 secs\n", "Time used: many secs\n" },
	{ LEARNED_DURATION, "elapsed_ms=12 n=1\n", "elapsed_ms=14 n=1\n", "elapsed_ms=1400 n=1\n",
	  "elapsed_ms=12 n=2\n" },
	{ LEARNED_DURATION, "Elapsed time 1.2E-03 s\n", "Elapsed time 2.2E-03 s\n",
	  "Elapsed time 1.5D+01 s\n", "Elapsed time 1.2E-03 K\n" },
	{ LEARNED_DURATION, "Wall time:  1.234D-03\n", "Wall time:  2.234D-03\n",
	  "Wall time:  2.234D+00\n", "Wall time:  NaN\n" },
	{ LEARNED_DURATION, " CPU time  0.123456791  seconds\n",
	  " CPU time  0.223456791  seconds\n", " CPU time  9.99999978E-03 seconds\n",
	  " GPU time  0.123456791  seconds\n" },
	{ LEARNED_DURATION, "e 1.5D+00 took .125 s\n", "e 1.5D+00 took 1.250 s\n",
	  "e 1.5D+00 took .500 s\n", "e 1.5D+01 took .125 s\n" },
	{ LEARNED_DURATION, "======= 3 passed in 0.12s =======\n",
	  "======= 3 passed in 0.22s =======\n", "======= 3 passed in 10.22s =======\n",
	  "======= 4 passed in 0.12s =======\n" },
	{ LEARNED_TIME, "---- 9:41:07 up ----\n", "---- 9:41:08 up ----\n",
	  "---- 10:41:07 up ----\n", "---- 9:41:07 down --\n" },
	{ LEARNED_TIME, "[09:41:07] a\n", "[09:41:08] a\n", "[ 9:41:08.25] a\n", "[09:41:07] b\n" },
	{ LEARNED_ADDRESS, "<A at 0x7f000000aa10> 0x00ff00ff\n",
	  "<A at 0x7f000000bb20> 0x00ff00ff\n", "<A at 0x55d0c0ffee00> 0x00ff00ff\n",
	  "<A at 0x7f000000aa10> 0x00ff00fe\n" },
	{ LEARNED_ADDRESS, "on localhost:41234\n", "on localhost:5000\n", "on localhost:60000\n",
	  "on otherhost:41234\n" },
	{ LEARNED_PROCESS_ID, "==123== 0 errors\n", "==4567== 0 errors\n", "==9== 0 errors\n",
	  "==123== 1 errors\n" },
	{ LEARNED_PROCESS_ID, "caf\xe9 pid 123.\r\n", "caf\xe9 pid 124.\r\n",
	  "caf\xe9 pid   7.\r\n", "cafe pid 123.\r\n" },
	{ LEARNED_UUID, "job 123e4567-e89b-12d3-a456-426614174000 ok\n",
	  "job 223e4567-e89b-12d3-a456-426614174000 ok\n",
	  "job FFFFFFFF-0000-12d3-a456-426614174000 ok\n",
	  "job 123e4567-e89b-12d3-a456-426614174000 bad\n" },
	{ LEARNED_PATH, "wrote /tmp/tmp8a_x1b/a.txt\n", "wrote /tmp/tmpzzq0pw/a.txt\n",
	  "wrote /tmp/tmpabcdefgh/a.txt\n", "wrote /tmp/tmp8a_x1b/b.txt\n" },
	{ LEARNED_USAGE, "peak memory 980 MB, n 3\n", "peak memory 990 MB, n 3\n",
	  "peak memory 1.1 GB, n 3\n", "peak memory 980 MB, n 4\n" },
};

static void a_rule_covers_unseen_forms_but_no_other_change(void **state)
{
	for (size_t i = 0; i < 2 * ARRAY_LEN(forms); i++) {
		const char *first = forms[i / 2].first;
		const struct result result = learn_from(*state, first, forms[i / 2].other, i % 2);

		if (!result.is_complete || result.settings.len != 1 ||
		    !slice_starts_with(slice_of(result.settings.items[0].evidence),
				       learned_kind_name(forms[i / 2].kind)))
			fail_msg("not learned: %s", first);
		else if (!agree(*state, &result, first, forms[i / 2].unseen) ||
			 agree(*state, &result, first, forms[i / 2].wrong))
			fail_msg("wrong reach: %s", result.settings.items[0].value);
	}
}

static void a_result_is_left_visible(void **state)
{
	static const char *const cases[][2] = {
		{ "energy 1.5\n", "energy 1.6\n" },
		{ "steps 10000000\n", "steps 10000001\n" },
		{ "checksum 0xdeadbeef\n", "checksum 0xdeadbeee\n" },
		{ "simulated time 10 s\n", "simulated time 12 s\n" },
		{ "Simulation time: 10.5 s\n", "Simulation time: 12.5 s\n" },
		{ "finished at 10 s\n", "finished at 12 s\n" },
		{ "time step 0.01 s\n", "time step 0.02 s\n" },
		{ "took 12 iterations\n", "took 13 iterations\n" },
		{ "CPU 0\n", "CPU 1\n" },
		{ "wall 300.5 K\n", "wall 310.5 K\n" },
		{ "started 12 workers\n", "started 13 workers\n" },
		{ "seed 0x1234abcd\n", "seed 0x9234abcd\n" },
		{ "version 2024-01-02\n", "version 2024-02-02\n" },
		{ "memory leaked: 0 bytes\n", "memory leaked: 4096 bytes\n" },
		{ "request size 10000000\n", "request size 20000000\n" },
		{ "2027-01-03 10:00:00,42\n", "2027-01-03 10:00:00,43\n" },
		{ "took 3,12ms\n", "took 4,12ms\n" },
		{ "mac 00:11:22:33:44:55\n", "mac 00:11:23:33:44:55\n" },
		{ "wrote /tmp/out/step_100.dat\n", "wrote /tmp/out/step_200.dat\n" },
		{ "=== a ===\n", "==== a ====\n" },
		{ "a[n:10000]\n", "a[n:20000]\n" },
		{ "[1:10000]\n", "[1:20000]\n" },
		{ "[main.c:10000] up\n", "[main.c:10001] up\n" },
		{ "height 5m\n", "height 6m\n" },
		{ "speed 5 m/s\n", "speed 6 m/s\n" },
		{ "time step error 0.5\n", "time step error 0.7\n" },
		{ "process 1 failed\n", "process 2 failed\n" },
		{ "Marker 3\n", "Marker 4\n" },
		{ "version 1.2.3\n", "version 1.2.4\n" },
		{ "wrote /tmp/out/a.txt\n", "wrote /tmp/out/b.txt\n" },
		{ "a\n", "a\nb\n" },
		{ "a\n", "a" },
	};

	for (size_t i = 0; i < 2 * ARRAY_LEN(cases); i++) {
		const struct result result =
			learn_from(*state, cases[i / 2][0], cases[i / 2][1], i % 2);

		if (result.is_complete || result.settings.len > 0)
			fail_msg("not left: %s", cases[i / 2][0]);
	}
}

static void texts_that_may_differ_need_a_cue(void **state)
{
	static const char *const cases[][2] = {
		{ "half-life 3 s\n", "half-life 4 s\n" },
		{ "time = 0.5\n", "time = 0.6\n" },
		{ "Time = 0.5 s\n", "Time = 0.6 s\n" },
		{ "ball lands in 4.5 s\n", "ball lands in 4.9 s\n" },
		{ "Duration: 45.20\n", "Duration: 47.90\n" },
		{ "invoice due 2027-01-31\n", "invoice due 2027-02-28\n" },
		{ "sunrise at 06:12:44\n", "sunrise at 06:13:44\n" },
		{ "2027-01-03 10:00:00,1.5\n", "2027-01-03 11:00:00,1.5\n" },
		{ "flow 3.5 MB/s\n", "flow 4.5 MB/s\n" },
		{ "fault at 0x00001000\n", "fault at 0x00002000\n" },
		{ "x 1.00000001\n", "x 1.00000002\n" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_true(learn_from(*state, cases[i][0], cases[i][1], false).is_complete);
		assert_false(learn_from(*state, cases[i][0], cases[i][1], true).is_complete);
	}
}

static void noise_gets_a_tolerance_and_no_filter_rule(void **state)
{
	const struct result result = learn_from(*state, "time 2.000000001 s r 1e-17\n",
						"time 2.000000002 s r -2e-17\n", false);

	assert_true(result.is_complete);
	for (size_t i = 0; i < result.settings.len; i++)
		assert_int_not_equal(result.settings.items[i].kind, PROPOSE_RUN_DEPENDENT);
	assert_false(agree(*state, &result, "time 2.000000001 s r 1e-17\n",
			   "time 2.000001 s r 1e-17\n"));
}

static void shuffled_lines_keep_their_results(void **state)
{
	const char *first = "lasts 10 s, took 1s, job a\nlasts 20 s, took 2s, job b\n";
	const struct result result = learn_from(
		*state, first, "lasts 20 s, took 3s, job b\nlasts 10 s, took 4s, job a\n", false);

	assert_true(agree(*state, &result, first,
			  "lasts 10 s, took 5s, job a\nlasts 20 s, took 6s, job b\n"));
	assert_false(agree(*state, &result, first,
			   "lasts 11 s, took 1s, job a\nlasts 20 s, took 2s, job b\n"));
}

static void an_order_that_may_be_a_result_gets_no_rule(void **state)
{
	for (size_t i = 0; i < ARRAY_LEN(telling_orders); i++) {
		const struct result result =
			learn_from(*state, telling_orders[i][0], telling_orders[i][1], false);

		if (result.is_complete || result.settings.len > 0)
			fail_msg("not left: %s", telling_orders[i][1]);
	}
}

static void a_stamp_on_every_line_takes_one_rule(void **state)
{
	const struct result result =
		learn_from(*state, "10:00:01 read\n10:00:01 solve\n10:00:02 write\n",
			   "11:00:01 read\n11:00:01 solve\n11:00:02 write\n", false);

	assert_int_equal(result.settings.len, 1);
}

static void a_clock_that_stood_still_gets_a_rule(void **state)
{
	const char *text = "Time used:   0.0 secs\nElapsed time: 10 s\n";
	const struct result result = learn_from(*state, text, text, false);

	assert_true(agree(*state, &result, text, "Time used:  10.2 secs\nElapsed time: 10 s\n"));
	assert_false(agree(*state, &result, text, "Time used:   0.0 secs\nElapsed time: 11 s\n"));
}

static void rules_are_short_enough_to_read(void **state)
{
	static const char *const cases[][3] = {
		{ "took 0.52 s\n", "took 0.7 s\n",
		  "^(took)\\s+(\\d+ ?(h|m|min) ?)*[\\d.]+ ?\\w?s\\b{REPLACE \\1 <duration>}" },
		{ "built Sun Jan  3 04:05:35 UTC 2027\n", "built Sun Jan  3 04:05:46 UTC 2027\n",
		  "^(built)\\s+\\w+ \\w+ +\\d+ +\\d+:\\d+:[\\d.]+ \\w+ +\\d+{REPLACE \\1 <date>}" },
		{ "======== pid 123\n", "======== pid 124\n",
		  "^(=+ pid)\\s+\\d+{REPLACE \\1 <pid>}" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct result result = learn_from(*state, cases[i][0], cases[i][1], false);

		assert_int_equal(result.settings.len, 1);
		assert_string_equal(result.settings.items[0].value, cases[i][2]);
	}
}

static void a_second_format_gets_the_full_pattern(void **state)
{
	struct output_pair pairs[] = { pair_of("took 1s\n", "took 2s\n", true),
				       pair_of("took 1s\n", "took 3 minutes\n", true) };

	assert_true(learn_from_pairs(*state, pairs, ARRAY_LEN(pairs)).is_complete);
}

enum { VALUE_KINDS = 7, MAX_LINES = 12 };

static void add_value(struct buffer *out, size_t kind, uint64_t *seed)
{
	const size_t number = 100 + random_below(seed, 900000000);
	const time_t moment = 1000000000 + (time_t)number;
	const struct tm *parts = gmtime(&moment);
	enum { ROOM = 64 };

	if (kind < 3)
		out->len += strftime(buffer_reserve(out, ROOM), ROOM,
				     kind == 0 ? "%Y-%m-%d %H:%M:%S" :
				     kind == 1 ? "%a %b %e %H:%M:%S %Y" :
						 "%H:%M:%S",
				     parts);
	else if (kind == 3 && number % 4 == 0)
		buffer_printf(out, "%zum %zus", 1 + number % 7, number % 59);
	else if (kind == 3)
		buffer_printf(out, "%7.3fs", (double)(number % 60000) / 1000);
	else if (kind == 4)
		buffer_printf(out, "0x7f%010zx", number);
	else
		buffer_printf(out, kind == 5 ? "pid %zu" : "/tmp/tmp%08zx/out", number);
}

/* `layout` fixes the lines, and `run` the values that vary.  Each line also holds a result that
 * looks like them, which on line `planted` is wrong. */
static const char *output_of(struct arena *arena, uint64_t layout, uint64_t run, size_t planted)
{
	static const char *const names[] = { "load", "mesh $1", "solve{x}", "c++ (io)", "[t]" };
	const size_t count = 1 + random_below(&layout, MAX_LINES);
	struct buffer text = { 0 };

	for (size_t line = 0; line < count; line++) {
		uint64_t own = layout + 977 * line;
		const size_t kind = random_below(&own, VALUE_KINDS);
		uint64_t answer = own + (planted != SIZE_MAX && planted % count == line);

		buffer_printf(&text, "%s task %zu used ",
			      names[random_below(&own, ARRAY_LEN(names))], line);
		add_value(&text, kind, &run);
		if (random_below(&own, 2))
			buffer_add_string(&text, " and gave ");
		else
			buffer_printf(&text, "\ntask %zu answer: ", line);
		add_value(&text, kind, &answer);
		buffer_add_char(&text, '\n');
	}
	return buffer_finish(&text, arena).ptr;
}

static void learned_rules_make_runs_equal_and_show_a_planted_change(void **state)
{
	uint64_t seed = 1;

	for (size_t i = 0; i < 300; i++) {
		const uint64_t layout = random_below(&seed, UINT32_MAX);
		const char *first = output_of(*state, layout, seed + 1, SIZE_MAX);
		const char *other = output_of(*state, layout, seed * 3, SIZE_MAX);
		const char *wrong = output_of(*state, layout, seed * 3, i);
		const struct result result = learn_from(*state, first, other, false);

		if (!result.is_complete || !agree(*state, &result, first, other))
			fail_msg("not made equal:\n%s\n%s", first, other);
		if (agree(*state, &result, first, wrong))
			fail_msg("a change is hidden:\n%s\n%s\n%s", first, other, wrong);
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_rule_covers_unseen_forms_but_no_other_change),
		UNIT_TEST(a_result_is_left_visible),
		UNIT_TEST(texts_that_may_differ_need_a_cue),
		UNIT_TEST(noise_gets_a_tolerance_and_no_filter_rule),
		UNIT_TEST(shuffled_lines_keep_their_results),
		UNIT_TEST(an_order_that_may_be_a_result_gets_no_rule),
		UNIT_TEST(a_stamp_on_every_line_takes_one_rule),
		UNIT_TEST(a_clock_that_stood_still_gets_a_rule),
		UNIT_TEST(rules_are_short_enough_to_read),
		UNIT_TEST(a_second_format_gets_the_full_pattern),
		UNIT_TEST(learned_rules_make_runs_equal_and_show_a_planted_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
