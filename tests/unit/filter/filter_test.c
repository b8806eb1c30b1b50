#include "unit.h"

#include "base/string_list.h"
#include "filter/syntax.h"
#include "filter/trace.h"

#define HEADER(rule) "-- Unordered text as found by filter '" rule "' --\n"

/* Each list has a rule on each line. */
static struct filter_spec spec_of(const char *run_dependent, const char *unordered,
				  struct arena *arena)
{
	const struct strings lists[] = { strings_split(arena, run_dependent, "\n"),
					 strings_split(arena, unordered, "\n") };
	struct filter_spec spec = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(lists); i++) {
		struct rule_texts *rules = i ? &spec.unordered : &spec.run_dependent;

		for (size_t j = 0; j < lists[i].len; j++)
			VEC_PUSH(arena, rules,
				 (struct rule_text){ lists[i].items[j], AT_LINE("c", j + 1) });
	}
	return spec;
}

static struct filter *filter_of(const char *run_dependent, const char *unordered,
				struct arena *arena)
{
	const struct filter_spec spec = spec_of(run_dependent, unordered, arena);
	struct filter *filter;
	struct error err;

	assert_succeeds(filter_compile(&filter, &spec, arena, &err), &err);
	return filter;
}

static struct filtered filtered_by(const struct filter *filter, const char *input,
				   struct arena *arena)
{
	struct filtered filtered;
	struct error err;

	assert_succeeds(filter_text(&filtered, filter, slice_of(input), arena, &err), &err);
	return filtered;
}

static void bad_rules_say_where_and_why(void **state)
{
	static const struct {
		const char *rule, *message;
	} cases[] = {
		{ "a{WORD 2", "c:1: {WORD lacks its '}' in the rule 'a{WORD 2'" },
		{ "a{WORD x+}", "c:1: {WORD x+} needs a whole number, in the rule 'a{WORD x+}'" },
		{ "{LINES -1}",
		  "c:1: {LINES -1} needs a whole number from 0, in the rule '{LINES -1}'" },
		{ "{LINE }", "c:1: {LINE } needs a whole number from 0, in the rule '{LINE }'" },
		{ "{MATCH 1.5}",
		  "c:1: {MATCH 1.5} needs a whole number, in the rule '{MATCH 1.5}'" },
		{ "a{->}b{->}c", "c:1: {->} stands twice in the rule 'a{->}b{->}c'" },
		{ "a{->}b{99999}", "c:1: bad regex 'b{99999}': number too big in {} quantifier" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct filter_spec spec = spec_of(cases[i].rule, "", *state);
		struct filter *filter;
		struct error err;

		assert_int_equal(filter_compile(&filter, &spec, *state, &err), -1);
		assert_string_equal(err.message, cases[i].message);
	}
}

static void words_are_counted_from_either_end(void **state)
{
	static const struct {
		struct word_choice choice;
		const char *found;
	} cases[] = {
		{ { 1 }, "a\tb" }, { { 3 }, "d" },     { { 4 }, "" },  { { 2, true }, "c  d" },
		{ { -1 }, "d" },   { { -3 }, "a\tb" }, { { -4 }, "" }, { { -2, true }, "c  d" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct slice word;

		assert_int_equal(word_find(cases[i].choice, slice_of("  a\tb c  d \t\n"), &word),
				 *cases[i].found != '\0');
		if (*cases[i].found)
			assert_slice_is(word, cases[i].found);
	}
}

static void unchanged_text_is_not_copied(void **state)
{
	static const char input[] = "one\ntwo\nthree";
	const struct filtered filtered =
		filtered_by(filter_of("four\n^$", "five", *state), input, *state);

	assert_ptr_equal(filtered.text.ptr, input);
	assert_int_equal(filtered.text.len, strlen(input));
}

static void one_filter_serves_many_tests(void **state)
{
	static const char input[] = "in /t/app.07Mar142233.9/a+b\nin /t/app.07Mar142233.9/c/d\n";
	struct filter *filter = filter_of("{INTERNAL writedir}{REPLACE <dir>}", "", *state);
	struct error err;

	assert_succeeds(filter_set_test_path(filter, "a+b", &err), &err);
	assert_slice_is(filtered_by(filter, input, *state).text,
			"in <dir>\nin /t/app.07Mar142233.9/c/d\n");
	assert_succeeds(filter_set_test_path(filter, "c/d", &err), &err);
	assert_slice_is(filtered_by(filter, input, *state).text,
			"in /t/app.07Mar142233.9/a+b\nin <dir>\n");
}

#define RUN "app.07Mar142233.9/app/t"

static void a_sandbox_path_takes_nothing_that_stands_beside_it(void **state)
{
	static const struct {
		const char *line, *left;
	} cases[] = {
		{ "wing,0.0215,/tmp/" RUN "/a\n", "wing,0.0215,<dir>/a\n" },
		{ "1/2;3\t4|/tmp/" RUN "\n", "1/2;3\t4|<dir>\n" },
		{ "/tmp/" RUN "/a,7.9,/tmp/" RUN "/b\n", "<dir>/a,7.9,<dir>/b\n" },
		{ "error 5:/tmp/" RUN "\n", "error 5:<dir>\n" },
		{ "failed(/tmp/" RUN ")\n", "failed(<dir>)\n" },
		{ "0.5/tmp/" RUN "\n", "0.5<dir>\n" },
		{ "cc /src/a -O2 -I/tmp/" RUN "\n", "cc /src/a -O2 -I<dir>\n" },
		{ "/in failed /tmp/" RUN "\n", "/in failed <dir>\n" },
		{ "/in failed ~/" RUN " ../" RUN "\n", "/in failed <dir> <dir>\n" },
		{ "/in 42 runs/" RUN "\n", "/in 42 runs<dir>\n" },
		{ "saved /home/o'hara/my old runs/" RUN "/a\n", "saved <dir>/a\n" },
		{ "at D:\\Team - North\\" RUN "\n", "at <dir>\n" },
	};
	struct filter *filter = filter_of("{INTERNAL writedir}{REPLACE <dir>}", "", *state);
	struct error err;

	assert_succeeds(filter_set_test_path(filter, "t", &err), &err);
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_slice_is(filtered_by(filter, cases[i].line, *state).text, cases[i].left);
}

static void many_sandboxes_of_other_tests_do_not_reach_the_match_limit(void **state)
{
	struct filter *filter = filter_of("{INTERNAL writedir}", "", *state);
	const char *line = "";
	struct error err;

	for (int i = 0; i < 200; i++)
		line = arena_printf(*state, "%s/t/app.07Mar142233.9/other/bin:", line);
	assert_succeeds(filter_set_test_path(filter, "mine", &err), &err);
	assert_slice_is(filtered_by(filter, line, *state).text, line);
}

/* Were each start in such a word tried, this would take minutes. */
static void a_sandbox_is_found_after_a_long_word_that_nearly_is_one(void **state)
{
	static const char *const pieces[] = { "x", "/", "ab/", "'a/b',", "/a b", "/." };
	struct filter *filter = filter_of("{INTERNAL writedir}{REPLACE <dir>}", "", *state);
	struct error err;

	assert_succeeds(filter_set_test_path(filter, "mine", &err), &err);
	for (size_t i = 0; i < ARRAY_LEN(pieces); i++) {
		struct buffer word = { 0 };

		buffer_add_string(&word, "/07Mar142233");
		while (word.len < 500000)
			buffer_add_string(&word, pieces[i]);
		const char *start = buffer_finish(&word, *state).ptr;
		const char *line = arena_printf(
			*state,
			"%s C:/Documents and Settings/07Mar142233/mine x'/07Mar142233/mine\n",
			start);

		assert_slice_is(filtered_by(filter, line, *state).text,
				arena_printf(*state, "%s <dir> x'<dir>\n", start));
	}
}

static void groups_follow_the_body(void **state)
{
	const struct filter *filter = filter_of("time", "none\n^b", *state);
	const struct filtered filtered = filtered_by(filter, "b2\ntime\nb1\nend", *state);
	struct slice first_stage;
	struct error err;

	assert_slice_is(filtered.body, "end\n");
	assert_int_equal(filtered.groups.len, 1);
	assert_int_equal(filtered.groups.items[0].rule, 1);
	assert_slice_is(filtered.groups.items[0].header, HEADER("^b"));
	assert_slice_is(filtered.groups.items[0].lines, "b1\nb2\n");
	assert_succeeds(
		filter_run_dependent(&first_stage, filter, slice_of("b2\ntime\nb1"), *state, &err),
		&err);
	assert_slice_is(first_stage, "b2\nb1");
}

static void only_well_formed_groups_are_recognized(void **state)
{
	static const struct {
		const char *text;
		size_t with_rules, without;
	} cases[] = {
		{ "x\n" HEADER("a") "a\n\n" HEADER("b") "\nb\n\n", 2, 2 },
		{ HEADER("other") "a\n\n", 0, 1 },
		{ HEADER("a") "a\n", 0, 0 },
		{ HEADER("a"), 0, 0 },
		{ "x" HEADER("a") "a\n\n", 0, 0 },
	};
	const struct filter *filter = filter_of("", "a\nb", *state);

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct slice text = slice_of(cases[i].text);

		assert_int_equal(filter_recognize(filter, text, *state).groups.len,
				 cases[i].with_rules);
		assert_int_equal(filter_recognize(NULL, text, *state).groups.len, cases[i].without);
	}
}

static void a_trace_tells_each_fate_and_origin(void **state)
{
	static const enum line_fate fates[] = { LINE_COLLECTED, LINE_DROPPED,	LINE_DROPPED,
						LINE_REWRITTEN, LINE_COLLECTED, LINE_KEPT };
	static const size_t origins[] = { 3, 3, 5, NO_ORIGIN, 4, 0, NO_ORIGIN };
	const struct filter *filter = filter_of("hit{PREVLINES 1}\n,+{REPLACE \\n}", "^w", *state);
	struct filter_trace trace;
	struct error err;

	assert_succeeds(filter_trace(&trace, filter, slice_of("w2\r\nbefore\rhit\na,b\nw1\nz"),
				     *state, &err),
			&err);
	assert_slice_is(trace.filtered.text, "a\nb\nz\n" HEADER("^w") "w1\nw2\n\n");
	assert_int_equal(trace.line_count, ARRAY_LEN(fates));
	for (size_t i = 0; i < ARRAY_LEN(fates); i++)
		assert_int_equal(trace.lines[i].fate, fates[i]);
	assert_slice_is(trace.lines[1].text, "before\r");
	assert_string_equal(trace.lines[1].acts[0].rule->text, "hit{PREVLINES 1}");
	assert_int_equal(trace.lines[3].acts[0].rule->at.line, 2);
	assert_int_equal(trace.origin_count, ARRAY_LEN(origins));
	assert_memory_equal(trace.origins, origins, sizeof(origins));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(bad_rules_say_where_and_why),
		UNIT_TEST(words_are_counted_from_either_end),
		UNIT_TEST(unchanged_text_is_not_copied),
		UNIT_TEST(one_filter_serves_many_tests),
		UNIT_TEST(a_sandbox_path_takes_nothing_that_stands_beside_it),
		UNIT_TEST(many_sandboxes_of_other_tests_do_not_reach_the_match_limit),
		UNIT_TEST(a_sandbox_is_found_after_a_long_word_that_nearly_is_one),
		UNIT_TEST(groups_follow_the_body),
		UNIT_TEST(only_well_formed_groups_are_recognized),
		UNIT_TEST(a_trace_tells_each_fate_and_origin),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
