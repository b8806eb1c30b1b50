/* Blocks, threads, streams and the prefilter, against one block with every rule tried on every
 * line. */
#include "unit.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/write.h"
#include "diff/scan.h"
#include "filter/pipeline.h"

enum { ROUNDS = 1200 };

static const struct filter_tuning plain = { .block_size = SIZE_MAX, .threads = 1 };

static const char *random_rule(uint64_t *seed, bool has_memory, bool keeps, struct arena *arena)
{
	static const char *const patterns[] = { "ab",	 "Xy",	    "^c",     "b$",	 "\\d+",
						"a c",	 "(?i)xY:", "^$",     "[ab]{3}", "\xc3\xa9",
						"1|::",	 "\\s$",    "new",    "b\\Z",	 "(?s)b.",
						"c[^a]", "1\\n",    "(?m)^a", "b*" };
	static const char *const edits[] = { "",
					     "",
					     "{WORD 2}",
					     "{WORD -2+}",
					     "{WORD 1}{REPLACE new}",
					     "{REPLACE new}",
					     "{REPLACE }",
					     "{REPLACE b\\n}",
					     "{REPLACE Xy\\nab\\r}" };
	static const char *const spans[] = {
		"{LINES 3}", "{PREVLINES 1}", "{PREVLINES 5}",		 "{MATCH 2}",
		"{LINE 4}",  "{MATCH -1}",    "{MATCH -2}{PREVLINES 2}", ""
	};
	static const char *const dividers[] = { "{->}", "{[->]}", "{[->}", "{->]}" };
	const char *rule = PICK(seed, patterns);

	rule = arena_printf(arena, "%s%s", rule, keeps ? "" : PICK(seed, edits));
	if (has_memory)
		rule = arena_printf(arena, "%s%s", rule, PICK(seed, spans));
	if (has_memory && random_below(seed, 4) == 0) {
		rule = arena_printf(arena, "%s%s", rule, PICK(seed, dividers));
		rule = arena_printf(arena, "%s%s%s", rule, PICK(seed, patterns),
				    random_below(seed, 4) ? "" : "{MATCH -2}");
	}
	return rule;
}

static struct filter_spec random_spec(uint64_t *seed, struct arena *arena)
{
	struct filter_spec spec = { .normalize_eol = random_below(seed, 4) == 0 };
	const bool has_memory = random_below(seed, 3) > 0;

	/* Rules that never hit push the others past the first word of a set of rules. */
	for (size_t left = random_below(seed, 8) ? 0 : 62; left > 0; left--)
		VEC_PUSH(arena, &spec.run_dependent, (struct rule_text){ "never" });
	for (size_t left = random_below(seed, 7); left > 0; left--)
		VEC_PUSH(arena, &spec.run_dependent,
			 (struct rule_text){ random_rule(seed, has_memory, false, arena) });
	for (size_t left = random_below(seed, 3); left > 0; left--)
		VEC_PUSH(arena, &spec.unordered,
			 (struct rule_text){ random_rule(seed, has_memory, false, arena) });
	for (size_t left = random_below(seed, 3) ? 0 : 1 + random_below(seed, 3); left > 0; left--)
		VEC_PUSH(arena, &spec.keep,
			 (struct rule_text){ random_rule(seed, has_memory, true, arena) });
	return spec;
}

static struct slice random_text(uint64_t *seed, struct arena *arena)
{
	static const char *const pieces[] = { "a",  "b",  "c",	"ab",	  "Xy",	      ":",
					      "1",  " ",  " ",	"zzzzzz", "\xc3\xa9", "\xe9",
					      "\n", "\n", "\n", "\r\n",	  "\r" };
	const size_t choices = ARRAY_LEN(pieces) - (random_below(seed, 3) ? 2 : 0);
	struct buffer text = { 0 };

	buffer_add_string(&text, random_below(seed, 8) ? "" : "\xef\xbb\xbf");
	for (size_t left = random_below(seed, 400); left > 0; left--)
		buffer_add_string(&text, pieces[random_below(seed, choices)]);
	return buffer_finish(&text, arena);
}

struct sample {
	struct slice input;
	struct filtered expected;
	struct filter *filter; /* tuned at random */
	struct arena *arena;
};

static void for_each_sample(void (*check)(const struct sample *sample), uint64_t seed,
			    struct arena *arena)
{
	for (int round = 0; round < ROUNDS; round++) {
		const struct filter_spec spec = random_spec(&seed, arena);
		struct sample sample = { random_text(&seed, arena), .arena = arena };
		struct filter_tuning tuning = { 1 + random_below(&seed, 150),
						.takes_shortcuts = true };
		struct filter *twin;
		struct error err;

		tuning.threads = 1 + (unsigned)random_below(&seed, 3);
		assert_succeeds(filter_compile_tuned(&twin, &spec, plain, arena, &err), &err);
		assert_succeeds(filter_compile_tuned(&sample.filter, &spec, tuning, arena, &err),
				&err);
		assert_succeeds(filter_text(&sample.expected, twin, sample.input, arena, &err),
				&err);
		check(&sample);
		arena_reset(arena);
	}
}

static void assert_same(struct slice text, struct slice expected)
{
	if (!slice_equal(text, expected))
		fail_msg("\"%.*s\" != \"%.*s\"", SLICE_ARG(text), SLICE_ARG(expected));
}

static void check_whole(const struct sample *sample)
{
	struct filtered filtered;
	struct error err;

	assert_succeeds(filter_text(&filtered, sample->filter, sample->input, sample->arena, &err),
			&err);
	assert_same(filtered.text, sample->expected.text);
	const struct filtered known =
		filter_recognize(sample->filter, filtered.text, sample->arena);

	assert_same(known.body, filtered.body);
	assert_int_equal(known.groups.len, filtered.groups.len);
	for (size_t i = 0; i < known.groups.len; i++) {
		assert_same(known.groups.items[i].header, filtered.groups.items[i].header);
		assert_same(known.groups.items[i].lines, filtered.groups.items[i].lines);
		assert_int_equal(known.groups.items[i].count, filtered.groups.items[i].count);
	}
}

static void check_reader(const struct sample *sample)
{
	struct filter_reader *reader = filter_open(sample->filter, sample->input, sample->arena);
	struct slice rest = sample->expected.text, piece;
	struct error err;
	int status;

	while ((status = filter_read(reader, &piece, &err)) > 0) {
		assert_in_range(piece.len, 1, rest.len);
		assert_memory_equal(piece.ptr, rest.ptr, piece.len);
		rest = slice_skip(rest, piece.len);
		assert_true(rest.len == 0 || slice_ends_with(piece, "\n"));
	}
	assert_int_equal(status, 0);
	assert_int_equal(rest.len, 0);
}

/* The texts are small enough for a pipe to hold. */
static void check_pipe(const struct sample *sample)
{
	struct buffer output = { 0 };
	struct error err;
	int in[2], out[2];

	assert_return_code(pipe(in), errno);
	assert_return_code(pipe(out), errno);
	assert_return_code(write_all(in[1], sample->input), errno);
	close(in[1]);
	assert_succeeds(filter_file(sample->filter, in[0], "in", out[1], "out", &err), &err);
	close(out[1]);
	assert_return_code(read_all(out[0], &output), errno);
	close(in[0]);
	close(out[0]);
	assert_same(buffer_finish(&output, sample->arena), sample->expected.text);
}

static bool was_rewritten(const struct traced_line *line)
{
	for (size_t i = 0; i < line->act_count; i++)
		if (line->acts[i].fate == LINE_REWRITTEN)
			return true;
	return false;
}

static struct slice less_line_end(struct slice line)
{
	line = slice_chomp(line);
	line.len -= slice_ends_with(line, "\r");
	return line;
}

static void check_trace(const struct sample *sample)
{
	struct filter_trace trace;
	struct slice rest = sample->expected.text, line;
	struct error err;

	assert_succeeds(filter_trace(&trace, sample->filter, sample->input, sample->arena, &err),
			&err);
	assert_same(trace.filtered.text, rest);
	assert_int_equal(trace.origin_count, count_lines(rest));
	size_t *uses = ARENA_ARRAY(sample->arena, size_t, trace.line_count);

	for (const size_t *origin = trace.origins; slice_next_line(&rest, &line); origin++) {
		if (*origin == NO_ORIGIN) {
			assert_true(slice_is(line, "\n") ||
				    slice_starts_with(line, "-- Unordered"));
			continue;
		}
		uses[*origin]++;
		if (!was_rewritten(&trace.lines[*origin]))
			assert_same(less_line_end(line), less_line_end(trace.lines[*origin].text));
	}
	for (size_t i = 0; i < trace.line_count; i++) {
		assert_int_equal(uses[i] == 0, trace.lines[i].fate == LINE_DROPPED);
		assert_true(uses[i] <= 1 || was_rewritten(&trace.lines[i]));
	}
}

static void blocks_and_threads_change_nothing(void **state)
{
	for_each_sample(check_whole, 1, *state);
}

static void reading_in_pieces_changes_nothing(void **state)
{
	for_each_sample(check_reader, 2, *state);
}

static void a_pipe_changes_nothing(void **state)
{
	for_each_sample(check_pipe, 3, *state);
}

static void every_filtered_line_is_traced_to_its_origin(void **state)
{
	for_each_sample(check_trace, 4, *state);
}

static int by_text(const void *a, const void *b)
{
	return slice_compare(((const struct sorted_line *)a)->text,
			     ((const struct sorted_line *)b)->text);
}

static void sorting_is_as_by_qsort(void **state)
{
	static const size_t counts[] = { 0, 1, 2, 20, 30, 500, 5000, 40000 };
	static const char bytes[] = { 'a', '\0', '\t', '\xff', 'b' };
	uint64_t seed = 5;

	for (size_t round = 0; round < 2 * ARRAY_LEN(counts); round++) {
		const size_t count = counts[round / 2], shared = round % 2 * 19;
		struct sorted_line *lines = ARENA_ARRAY(*state, struct sorted_line, count);
		struct sorted_line *expected = ARENA_ARRAY(*state, struct sorted_line, count);

		for (size_t i = 0; i < count; i++) {
			const size_t len = shared + random_below(&seed, 26);
			char *text = arena_alloc(*state, len + 1, 1);

			for (size_t j = shared; j < len; j++)
				if (random_below(&seed, 4) == 0)
					text[j] = PICK(&seed, bytes);
			text[len] = '\n';
			expected[i] = lines[i] = sorted_line_of((struct slice){ text, len + 1 });
		}
		qsort(expected, count, sizeof(*expected), by_text);
		sort_lines(lines, count, 3);
		for (size_t i = 0; i < count; i++)
			assert_same(lines[i].text, expected[i].text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(blocks_and_threads_change_nothing),
		UNIT_TEST(reading_in_pieces_changes_nothing),
		UNIT_TEST(a_pipe_changes_nothing),
		UNIT_TEST(every_filtered_line_is_traced_to_its_origin),
		UNIT_TEST(sorting_is_as_by_qsort),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
