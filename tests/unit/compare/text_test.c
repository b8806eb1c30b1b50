#include "texts.h"

#include "base/buffer.h"
#include "compare/text/row_shape.h"

static void lines_match_with_padding_and_any_line_end(void **state)
{
	static const struct verdict cases[] = {
		{ { .absolute = "0.01" }, "x  0.001\n", "x -0.001\n", true },
		{ { .absolute = "0.01" }, "x 1.0\n", "x  1.0\n", false },
		{ { .relative = "1e-6" },
		  " y =  0.100000001    \n",
		  " y =   9.99999940E-02\n",
		  true },
		{ { .relative = "1e-6" },
		  " y =  0.100000001     \n",
		  " y =   9.99999940E-02\n",
		  false },
		{ { .relative = "1e-6" }, "   9.99999940E-02 m\n", "  0.100000001     m\n", true },
		{ { .relative = "1e-6" },
		  "  0.100000001      0.999999940       9.99999940E-02\n",
		  "   9.99999940E-02   1.00000000      0.100000001    \n",
		  true },
		{ { .absolute = "0.01" }, "x 1.0  y\n", "x  1.0 y\n", false },
		{ { .absolute = "0.01" }, "1.0\r\n2\r3\n", "1.001\n2\n3\r\n", true },
		{ { .absolute = "0.01" }, "1.0\n", "1.0", false },
		{ { .absolute = "0.01" }, "1.0\n", "1.0\n\n", false },
		{ { .absolute = "0.01", .split = "None" }, "x 1.0\n", " x \t 1.001", true },
		{ { .absolute = "0.01", .split = "," }, "a, 1.0\n", "a,1.001 \n", true },
		{ { .absolute = "0.01", .split = "." }, "1.0001\n", "1.0002\n", false },
		{ { .absolute = "0", .split = "None" }, "x 1\n", "x  1\n", false },
		{ { .rules = "^t" }, "t 1\na\n", "a\nt 2\n", true },
		{ { .rules = "^t", .filtered = FILTER_STANDARD }, "t 1\na\n", "a\nt 2\n", false },
		{ { .rules = "^t", .filtered = FILTER_NONE }, "t 1\na\n", "a\n", false },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

#define GROUP(lines) "-- Unordered text as found by filter 'p' --\n" lines "\n"

static void unordered_lines_pair_off(void **state)
{
	static const struct verdict cases[] = {
		{ { .absolute = "1", .unordered = "p" }, "p 2\np 1\n", "p 2\np 3\n", true },
		{ { .absolute = "1", .unordered = "p" }, "p 9\np 20\n", "p 10\np 20\n", true },
		{ { .absolute = "1", .unordered = "p" },
		  "p 1\np 1\np 5\n",
		  "p 1\np 5\np 5\n",
		  false },
		{ { .absolute = "1", .unordered = "p" }, "a\np 1\n", "a\n", false },
		{ { .absolute = "5", .unordered = "p 1\np 2" }, "p 1\n", "p 2\n", false },
		{ { .absolute = "1", .unordered = "p", .filtered = FILTER_STANDARD },
		  "p 9\np 20\n",
		  GROUP("p 10\np 20\n"),
		  true },
		{ { .absolute = "1", .filtered = FILTER_STANDARD },
		  GROUP("p 20\np 9\n"),
		  GROUP("p 10\np 20\n"),
		  true },
		{ { .absolute = "1", .filtered = FILTER_STANDARD },
		  "-- Unordered text as found by filter 'p' --\r\np 20\r\np 9\r\n\r\n",
		  GROUP("p 10\np 20\n"),
		  true },
		{ { .absolute = "1", .filtered = FILTER_NONE },
		  GROUP("p 1\n"),
		  GROUP("p 1\n") "x\n",
		  false },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

#define RULES(text)                                           \
	{                                                     \
		.relative = "0.01", .tolerance_rules = (text) \
	}

static void the_first_rule_that_covers_a_number_decides(void **state)
{
	static const struct verdict cases[] = {
		{ RULES("^res{ABS 1}"), "res 1\nx 1\n", "res 2\nx 1.01\n", true },
		{ RULES("^res{ABS 1}"), "res 1\nx 1\n", "res 1\nx 2\n", false },
		{ RULES("^res{ABS 1}"), "res 1000\n", "res 1002\n", false },
		{ RULES("^step{WORD 2}{EXACT}"), "step 1000 1000\n", "step 1000 1001\n", true },
		{ RULES("^step{WORD 2}{EXACT}"), "step 1000 1000\n", "step 1001 1000\n", false },
		{ RULES("^step{WORD 2}{EXACT}"), "step\t1000\t1000\n", "step\t1001\t1000\n",
		  false },
		{ RULES("{WORD 1}{ABS 5}"), "1\t1\n", "1\t2\n", false },
		{ RULES("{WORD -2}{ABS 5}"), "1 1\t1\t\n", "1 2\t1\t\n", true },
		{ RULES("{WORD -3+}{ABS 5}"), "1 1\n", "1 2\n", false },
		{ RULES("{EXACT}"), "1.000000001\n", "1.000000002\n", false },
		{ RULES("{WORD 1}{EXACT}\n{ABS 5}"), "1 1\n", "1.0 4\n", true },
		{ RULES("{WORD 1}{EXACT}\n{ABS 5}"), "1 1\n", "2 1\n", false },
		{ RULES("{WORD -2+}{DIGITS 1}"), "1 0.1 0.2\n", "1 0.2 0.3\n", true },
		{ RULES("{LINE 2}{ABS 1}"), "1\n1\n", "1\n2\n", true },
		{ RULES("a{MATCH 2}{ABS 1}"), "a 1\na 1\n", "a 2\na 1\n", false },
		{ RULES("a{LINES 2}{ABS 1}"), "a\n1\n1\n", "a\n2\n1\n", true },
		{ RULES("a{LINES 2}{ABS 1}"), "a\n1\n1\n", "a\n1\n2\n", false },
		{ RULES("1${ABS 1}"), "1\r\n", "2\r\n", true },
		{ { .tolerance_rules = "a{ABS 1}" }, "a 1\nb 1\n", "a 2\nb 1\n", true },
		{ { .tolerance_rules = "a{ABS 1}" }, "a 1\nb 1\n", "a 1\nb 1.0\n", false },
		{ { .tolerance_rules = "{WORD 2}{ABS 1}", .unordered = "p" },
		  "p 9 1\np 20 2\n",
		  "p 10 1\np 20 2\n",
		  true },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

/* The row's T, E and X become 0, but for `one`. */
static const char *table_with_one(const char *header, const char *row, char one,
				  struct arena *arena)
{
	char *filled = arena_strdup(arena, row);

	for (char *at = filled; (at = strpbrk(at, "TEX"));)
		*at = *at == one ? '1' : '0';
	return arena_printf(arena, "%s%s", header, filled);
}

static void columns_are_found_in_tables_as_they_are_saved(void **state)
{
	static const struct {
		const char *header, *row;
	} tables[] = {
		{ "t e x\n", "T   E X\n" },
		{ "# t e x\n", " T E X\n" },
		{ "#t\te\tx\r\n", "T\tE\tX\r\n" },
		{ "t\t\te\t\tx\n", "T\tE\tX\n" },
		{ "title\n\ntime (s),e,x\n", "T,E,X\n" },
		{ "\xef\xbb\xbf#t;\"e\";x\n", "T; E; X\n" },
		{ "name,t,e,x\n", "\"a,\"\"b\"\",c\",T,E,X\n" },
		{ "| t | e | x |\n", "| T | E | X |\n" },
		{ "% t e x\n", "T E X\n" },
		{ "## t e x\n", "T E X\n" },
		{ "#! FIELDS t e x\n", "T E X\n" },
		{ "t (s)  e [J]  x\n", "T E X\n" },
		{ "# t, e, x\n", "T E X\n" },
		{ "t\te\tx\n", "T\tE\tX\t\n" },
		{ "t e x\n(s) (J) (m)\n--- --- ---\n", "T E X\n" },
		{ "t,e,x\ns,J,m\n", "T,E,X\n" },
		{ "t e x\n0 0 0\na b c d\n0 0 0 0\nt e x\n", "T E X\n" },
		{ "a b e c\n0 0 0 0\nt e x\n", "T E X\n" },
		{ "a b e\n0 0 0\n\nt e x\n", "T E X\n" },
		{ "e t x\n0 0 0\n\n# t e x\n", "T E X\n" },
		{ "the e table\nt e x\n", "T E X\n" },
		{ "t e x\n0 0 0\n+---+\n", "T E X\n" },
		{ "t e x\nnan nan nan\n", "T E X\n" },
		{ "name t e x y\na 0 0 0 0\n", "\xc3\xa9 T E X nan\n" },
	};

	for (size_t i = 0; i < ARRAY_LEN(tables); i++)
		for (int column = 0; column < 3; column++) {
			const struct verdict verdict = {
				RULES("{COLUMN e}{ABS 1}"),
				table_with_one(tables[i].header, tables[i].row, 0, *state),
				table_with_one(tables[i].header, tables[i].row, "TEX"[column],
					       *state),
				column == 1,
			};

			assert_verdicts(&verdict, 1, *state);
		}
}

/* The last line's E may or may not be in the column. */
static void a_number_in_doubt_meets_both_tolerances(void **state)
{
	static const char *const texts[] = {
		"t e\n1 2\natoms E\n",
		"t e\n1 2\niter residual\n1 E\n",
		"t e\n1 2\n\n# iter residual\n1 E\n",
		"t e x\n0 0 0\n\n1 E 3\n",
		"t e x\n0 0 0\nWARNING: total e drift\n1 E 3\n",
		"t e x\n0 0 0\nWARNING: high e\n1 E 3\n",
		"t e x\n0 0 0\nnote: slow convergence\nit took 2 s\n1 E 3\n",
		"t e x\n0 0 0\nthe total e is drifting\n1 E 3\n",
		"t e x\n0 0 0\ntotal e 5 J\n1 E 3\n",
		"e t x\n0 0 0\nt e x\n1 E 3\n",
		"name e\na 2\n\natoms E\n",
		"t e x\n1 2 3\nForces on 3 atoms:\n1 E 3\n",
		"t e x\n1 2 3\nlow total e\n1 2 3\nthe e is low\n1 E 3\n",
		"name n m e\na 1 2 3\nall molecules E\n",
		"t e\n1 2\ntook E s\n",
		"name n m e\na 1 2 3\n\nall molecules E\n",
		"t e x\n1 2 3\nlow total e\n1 E 3\n",
		"t e x\n1 2 3\nlow total e\n1 2 E\n",
		"t e x\n1 2 3\n1 2 E 4\n",
		"t e x\n1 2 3\n1 E\n",
		"t e x\ncomputing the e now\n1 E 3\n",
		"computing the e\na b c\n1 2 E\n",
		"wall time e x\n1 E 3\n",
		"e x\nrow E 2\n",
		"t e x\n1,E,3\n",
		"t e\n1 2\na b c\n1 2 3\n1 E\n",
		("t e\n" GROUP("1 E\n")),
	};
	static const struct {
		struct settings settings;
		const char *value;
		bool same;
	} trials[] = {
		{ RULES("{COLUMN e}{REL 0.1}"), "1050", false },
		{ RULES("{COLUMN e}{REL 0.1}"), "1005", true },
		{ RULES("{COLUMN e}{REL 0.001}"), "1005", false },
		{ RULES("{COLUMN e}{REL 0.001}"), "1001", true },
	};

	for (size_t i = 0; i < ARRAY_LEN(texts); i++)
		for (size_t j = 0; j < ARRAY_LEN(trials); j++) {
			const char *const at = strrchr(texts[i], 'E');
			const struct slice start = slice_between(texts[i], at);
			const struct verdict verdict = {
				trials[j].settings,
				arena_printf(*state, "%.*s1000%s", SLICE_ARG(start), at + 1),
				arena_printf(*state, "%.*s%s%s", SLICE_ARG(start), trials[j].value,
					     at + 1),
				trials[j].same,
			};

			assert_verdicts(&verdict, 1, *state);
		}
}

static void a_column_ends_with_its_table(void **state)
{
	static const struct verdict cases[] = {
		{ RULES("{COLUMN e}{EXACT}"), "t e\n1 2\n\nForces:\n1 1000\n",
		  "t e\n1 2\n\nForces:\n1 1001\n", true },
		{ RULES("{COLUMN e}{ABS 9}"), "t e\n1 2\n\nForces:\n1 2\n",
		  "t e\n1 2\n\nForces:\n1 3\n", false },
		{ RULES("{COLUMN e}{EXACT}"), "t e\n1 2\na b c\n1 1000 3\n",
		  "t e\n1 2\na b c\n1 1001 3\n", true },
		{ RULES("{COLUMN e}{ABS 9}"), "t e\n1 2\na b c\n1 2 3\n",
		  "t e\n1 2\na b c\n1 3 3\n", false },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

#define MOVED(rule)                                                                 \
	{                                                                           \
		.relative = "0.01", .tolerance_rules = (rule), .unordered = "^r\\d" \
	}
#define RANKS(e, n, total) \
	"rank e n\nr1 2 100\nr0 " e " " n "\nsummary\nname n e\ntotal " total " 3\n"

static void moved_lines_keep_the_rules_of_their_first_place(void **state)
{
	static const struct verdict cases[] = {
		{ MOVED("{COLUMN e}{ABS 5}"), RANKS("1", "100", "200"), RANKS("1", "104", "200"),
		  false },
		{ MOVED("{COLUMN e}{ABS 5}"), RANKS("1", "100", "200"), RANKS("4", "100", "200"),
		  true },
		{ MOVED("{COLUMN n}{EXACT}"), RANKS("1", "100", "200"), RANKS("1", "101", "200"),
		  false },
		{ MOVED("^rank{LINES 4}{ABS 5}"), RANKS("1", "100", "200"),
		  RANKS("1", "100", "204"), false },
		{ MOVED("^rank{LINES 4}{ABS 5}"), RANKS("1", "100", "200"),
		  RANKS("1", "104", "200"), true },
		{ MOVED("{LINE 4}{ABS 5}"), RANKS("1", "100", "200"), RANKS("1", "100", "204"),
		  true },
	};

	assert_verdicts(cases, ARRAY_LEN(cases), *state);
}

static void cells_are_counted_as_they_are_cut(void **state)
{
	static const char *const separators[] = { BY_WHITE_SPACE, ",", "\t", "::", " " };
	static const char *const pieces[] = { " ",
					      " ",
					      "\t",
					      ",",
					      "1",
					      "-2.5",
					      "abc",
					      "abcdefgh",
					      /* rare */ "\"",
					      "::",
					      "\xc2\xa0",
					      "\xac",
					      "\x1b",
					      "\v" };
	uint64_t seed = 1;

	for (int round = 0; round < 50000; round++) {
		const char *separator = separators[random_below(&seed, ARRAY_LEN(separators))];
		struct buffer made = { 0 };

		for (size_t left = random_below(&seed, round % 7 ? 16 : 300); left > 0; left--)
			buffer_add_string(
				&made,
				pieces[random_below(&seed, round % 4 ? 8 : ARRAY_LEN(pieces))]);
		buffer_add_string(&made, round % 3 ? "\n" : "");
		const struct slice line = buffer_finish(&made, *state);

		assert_int_equal(row_shape_of(line, separator).cells,
				 fields_count(cells_of(line, separator)));
		arena_reset(*state);
	}
}

static void bad_tolerance_rules_say_where_and_why(void **state)
{
	static const struct {
		const char *rule, *message;
	} cases[] = {
		{ "a",
		  "c:1: tolerance rule 'a' needs either {EXACT}, {IGNORE} or some of {ABS x}, {REL x}, {DIGITS n} and {SCALED x}" },
		{ "{ABS x}", "c:1: the absolute tolerance 'x' is not a decimal number" },
		{ "{ABS 1}{ABS 2}",
		  "c:1: {ABS} is repeated or malformed in tolerance rule '{ABS 1}{ABS 2}'" },
		{ "{COLUM e}{ABS 1}",
		  "c:1: unknown {COLUM} in tolerance rule '{COLUM e}{ABS 1}'; did you mean 'COLUMN'?" },
		{ "a{->}b{->}c{EXACT}",
		  "c:1: tolerance rule 'a{->}b{->}c{EXACT}' has more than one range" },
		{ "{WORD 1}{COLUMN e}{EXACT}",
		  "c:1: tolerance rule '{WORD 1}{COLUMN e}{EXACT}' has both {WORD} and {COLUMN}" },
		{ "{COLUMN e}{EXACT}",
		  "c:1: no line of the filtered standard names the column 'e'" },
	};

	for (size_t i = 0; i < 2 * ARRAY_LEN(cases); i++) {
		const struct settings settings = { .tolerance_rules = cases[i / 2].rule,
						   .verdict_only = true };
		struct difference difference;
		struct error err;

		assert_int_equal(try_texts(&difference, settings, slice_of("energy\n1\n"),
					   slice_of(i % 2 ? "energy\n1\n" : "x\n"), *state, &err),
				 -1);
		assert_string_equal(err.message, cases[i / 2].message);
	}
}

static void numbers_out_of_tolerance_are_listed_and_counted(void **state)
{
	const struct difference difference = difference_of(
		(struct settings){ .absolute = "0.25" },
		"a\n0 0 0 0 0 0 0 0 0 0 0\nb\nx = 1.0, y = 2.0\n",
		"a\n0.1 1 1 1 1 1 1 1 1 1 1\nb\nsomething new\nx = 1.0, y = 4.5\n", *state);
	const struct discrepancy worst = difference.values.worst;

	assert_int_equal(difference.values.total, 11);
	assert_int_equal(difference.values.len, 10);
	assert_string_equal(difference.values.items[0].where, "line 2, word 2");
	assert_string_equal(worst.where, "line 4, word 6");
	assert_string_equal(worst.standard, "2.0");
	assert_string_equal(worst.actual, "4.5");
	assert_true(worst.error == 2.5 && worst.limit == 0.25);
}

static void the_share_of_the_tolerance_that_is_used_is_measured(void **state)
{
	const struct settings settings = { .absolute = "0.5", .measure_tolerance = true };

	assert_true(difference_of(settings, "1\n2\n", "1\n2\n", *state).tolerance_used == 0);
	assert_true(difference_of(settings, "1\n2\n", "1.125\n2.25\n", *state).tolerance_used ==
		    0.5);
	assert_true(difference_of(settings, "1\n2\n", "3\n2.25\n", *state).tolerance_used == 4);
}

static void invisible_differences_are_named(void **state)
{
	static const struct {
		const char *standard, *actual, *notes;
	} cases[] = {
		{ "a\nb\r\n", "a\nb\n",
		  "line ends differ: CRLF in the standard and LF in the actual text, first on line 2" },
		{ "a\nb\n", "a\rb\r",
		  "line ends differ: LF in the standard and CR in the actual text, first on line 1" },
		{ "a\n", "a", "the actual text lacks the final newline" },
		{ "\xef\xbb\xbfx\n", "x\n", "the standard starts with a byte-order mark (BOM)" },
		{ "a\nb\n", "a\nb \t\n", "line 2 differs only in trailing blanks" },
		{ "a b\n",
		  "a\xc2\xa0"
		  "b\n",
		  "line 1 differs only in white space" },
		{ "a\n", "", "the actual text is empty" },
		{ "a\n", "b\n", "" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct difference difference = difference_of(
			(struct settings){ 0 }, cases[i].standard, cases[i].actual, *state);

		assert_false(difference.same);
		assert_string_equal(strings_join(*state, &difference.notes, "|"), cases[i].notes);
	}
}

static void binary_files_get_no_hunks(void **state)
{
	struct difference difference;
	struct error err;

	assert_succeeds(try_texts(&difference, (struct settings){ 0 }, (struct slice){ "a\0b", 3 },
				  (struct slice){ "a\0cd", 4 }, *state, &err),
			&err);
	assert_true(!difference.same && difference.shape == SHAPE_BYTES && !difference.text);
	assert_string_equal(
		strings_join(*state, &difference.notes, "|"),
		"the first difference is at byte 3; the standard has 3 bytes and the actual file 4");
}

static void every_share_of_a_large_file_is_compared(void **state)
{
	const size_t len = (24 << 20) + 1;
	const size_t places[] = { 0, len / 3, len / 2, len / 2 + 1, len - 1, len };
	char *standard = memset(arena_text(*state, len), 'a', len);
	char *actual = memset(arena_text(*state, len), 'a', len);

	for (size_t i = 0; i < ARRAY_LEN(places); i++) {
		struct difference difference;
		struct error err;

		actual[places[i]] = 'b';
		assert_succeeds(try_texts(&difference, (struct settings){ .verdict_only = true },
					  (struct slice){ standard, len },
					  (struct slice){ actual, len }, *state, &err),
				&err);
		assert_int_equal(difference.same, places[i] == len);
		actual[places[i]] = 'a';
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(lines_match_with_padding_and_any_line_end),
		UNIT_TEST(unordered_lines_pair_off),
		UNIT_TEST(the_first_rule_that_covers_a_number_decides),
		UNIT_TEST(columns_are_found_in_tables_as_they_are_saved),
		UNIT_TEST(a_number_in_doubt_meets_both_tolerances),
		UNIT_TEST(a_column_ends_with_its_table),
		UNIT_TEST(moved_lines_keep_the_rules_of_their_first_place),
		UNIT_TEST(cells_are_counted_as_they_are_cut),
		UNIT_TEST(bad_tolerance_rules_say_where_and_why),
		UNIT_TEST(numbers_out_of_tolerance_are_listed_and_counted),
		UNIT_TEST(the_share_of_the_tolerance_that_is_used_is_measured),
		UNIT_TEST(invisible_differences_are_named),
		UNIT_TEST(binary_files_get_no_hunks),
		UNIT_TEST(every_share_of_a_large_file_is_compared),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
