#include "unit.h"

#include "base/utf8.h"
#include "regex/program.h"
#include "regex/subject.h"
#include "regex/template.h"

static const struct regex *compiled(const char *pattern, struct arena *arena)
{
	const struct regex *regex;
	struct error err;

	assert_succeeds(regex_compile(&regex, pattern, AT_LINE("f", 3), arena, &err), &err);
	return regex;
}

static void patterns_mean_what_they_do_in_python(void **state)
{
	static const struct {
		const char *pattern, *text, *match;
	} cases[] = {
		{ "a\\Z", "a\n", NULL },
		{ "a$", "a\n", "a" },
		{ "\\v", "\n\v", "\v" },
		{ "a{,2}", "aaa", "aa" },
		{ "a{1, 2}", "aa{1, 2}", "a{1, 2}" },
		{ "[[:digit:]]", "1 d]", "d]" },
		{ "[]a]+", "x]a", "]a" },
		{ "\\s+", "a\x1c\xc2\xa0", "\x1c\xc2\xa0" },
		{ "\\s", "\xe1\xa0\x8e", NULL },
		{ "[^\\S]", "a\x1f", "\x1f" },
		{ "\\w+", " \xc3\xa9t\xc3\xa9 ", "\xc3\xa9t\xc3\xa9" },
		{ "(?a)\\w+", " \xc3\xa9t\xc3\xa9 ", "t" },
		{ "\\u00e9.", "\xff\xe9\xfe!", "\xe9\xfe" },
		{ "(?x) a b # c\n [ ]", "ab ", "ab " },
		{ "(?i)a(?-i:b)", "AB Ab", "Ab" },
		{ "(?i)k", "\xe2\x84\xaa", "\xe2\x84\xaa" },
		{ "(?m)^b$", "a\nb\nc", "b" },
		{ "\\141\\0601", "a01", "a01" },
		{ "(?P<q>['\"]).*?(?P=q)", "x'a\"b'", "'a\"b'" },
		{ "(a)?(?(1)b|c)", "c", "c" },
		{ "(ab)+(?<=\\1)", "abab", "abab" },
		{ "(?=b)(b|ab)", "b", "b" },
		{ "g++", "agg", "gg" },
		{ "(1|)b*1", "1", "1" },
		{ "(?>.+?)c", "abc", "bc" },
		{ "(Time step|Time).*step \\d", "Time step 4", "Time step 4" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct slice match;
		struct error err;
		const int found = regex_search(compiled(cases[i].pattern, *state),
					       slice_of(cases[i].text), &match, 1, &err);

		if (found != (cases[i].match != NULL))
			fail_msg("%s gives %d", cases[i].pattern, found);
		if (cases[i].match)
			assert_slice_is(match, cases[i].match);
	}
}

static void what_python_refuses_is_an_error_but_in_a_rule_is_text(void **state)
{
	static const struct {
		const char *pattern, *cause;
	} cases[] = {
		{ "a\\", "it ends in a backslash" },
		{ "\\h", "unknown escape \\h" },
		{ "\\x{41}", "\\x needs 2 hexadecimal digits" },
		{ "\\U00110000", "\\U00110000 is not a character" },
		{ "\\400", "the octal escape \\400 is above \\377" },
		{ "[]", "a '[' is not closed" },
		{ "[z-a]", "bad range z-a" },
		{ "[\\d-x]", "bad range \\d-x" },
		{ "(a*", "a '(' is not closed" },
		{ "a*)", "a ')' closes nothing" },
		{ "***", "'*' has nothing to repeat" },
		{ "^+", "'+' has nothing to repeat" },
		{ "a{2,1}", "a repeat has its least count above its greatest" },
		{ "(?<n>a)", "unknown group (?<; a named one is (?P<name>...)" },
		{ "(?R)", "unknown kind of group after '(?'" },
		{ "a(?i)", "flags for the whole pattern must come first" },
		{ "(?P<n>a)(?P<n>b)", "two groups are named 'n'" },
		{ "(a\\1)", "it refers to a group from inside that group" },
		{ "(?(2)a)(b)", "it refers to a group that does not exist" },
		{ "(a)(?(1)a|b|c)", "a condition has more than two branches" },
		{ "(?<=a|bc)", "a look-behind needs a fixed length" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const char *pattern = cases[i].pattern;
		const struct regex *regex;
		struct error err;

		assert_int_equal(regex_compile(&regex, pattern, AT_LINE("f", 3), *state, &err), -1);
		assert_string_equal(err.message, arena_printf(*state, "f:3: bad regex '%s': %s",
							      pattern, cases[i].cause));
		assert_succeeds(regex_compile_rule(&regex, pattern, NOWHERE, *state, &err), &err);
		assert_true(regex_is_literal(regex));
		assert_int_equal(regex_test(regex, slice_of(pattern), &err), 1);
	}
}

static void what_is_not_supported_is_an_error_even_in_a_rule(void **state)
{
	char deep[1001] = "";
	const char *patterns[] = { "\\N{DASH}", "(?a:x)", "a{70000}", deep };

	memset(deep, '(', 499);
	memset(deep + 499, ')', 499);
	deep[998] = '+';
	for (size_t i = 0; i < ARRAY_LEN(patterns); i++) {
		const struct regex *regex;
		struct error err;

		assert_int_equal(regex_compile_rule(&regex, patterns[i], NOWHERE, *state, &err),
				 -1);
	}
}

static void groups_have_numbers_and_names(void **state)
{
	const struct regex *regex = compiled("(x)?(?P<unit>\\w+)=(\\d)", *state);
	struct slice groups[5];
	struct error err;

	assert_int_equal(regex_group_count(regex), 3);
	assert_int_equal(regex_group_number(regex, slice_of("unit")), 2);
	assert_int_equal(regex_group_number(regex, slice_of("other")), 0);
	assert_int_equal(regex_search(regex, slice_of("\x80 \xb5m=4"), groups, 5, &err), 1);
	assert_null(groups[1].ptr);
	assert_slice_is(groups[2], "\xb5m");
	assert_slice_is(groups[3], "4");
	assert_null(groups[4].ptr);
}

static void anchors_hold_for_every_branch(void **state)
{
	const struct regex *start, *whole;
	struct error err;

	assert_succeeds(
		regex_compile_anchored(&start, "a|b", REGEX_AT_START, NOWHERE, *state, &err), &err);
	assert_succeeds(regex_compile_anchored(&whole, "a|ab", REGEX_WHOLE, NOWHERE, *state, &err),
			&err);
	assert_int_equal(regex_test(start, slice_of("bx"), &err), 1);
	assert_int_equal(regex_test(start, slice_of("xb"), &err), 0);
	assert_int_equal(regex_test(whole, slice_of("ab"), &err), 1);
	assert_int_equal(regex_test(whole, slice_of("ab\n"), &err), 0);
}

static void pcre2_syntax_matches_bytes(void **state)
{
	const struct regex *regex;
	struct error err;

	assert_succeeds(regex_compile_bytes(&regex, "^..\\z", "", NOWHERE, *state, &err), &err);
	assert_int_equal(regex_test(regex, slice_of("\xc3\xa9"), &err), 1);
	assert_succeeds(regex_compile_bytes(&regex, "^(1|)b*1", "", NOWHERE, *state, &err), &err);
	assert_int_equal(regex_test(regex, slice_of("1"), &err), 1);
	assert_int_equal(regex_compile_bytes(&regex, "(?:", "(", NOWHERE, *state, &err), -1);
	assert_string_equal(err.message, "bad regex '(': missing closing parenthesis");
}

static void replacing_follows_re_sub(void **state)
{
	static const struct {
		const char *pattern, *template, *text, *result;
	} cases[] = {
		{ "^a*", "-", "aab", "-b" },
		{ "^a*?", "-", "ab", "--b" },
		{ "(?m)^a", "-", "a\na", "-\n-" },
		{ "^a|b", "-", "abb", "---" },
		{ "x*", "-", "axxb", "-a--b-" },
		{ "", "\\1", "\xc3\xa9\xff", "\\1\xc3\xa9\\1\xff\\1" },
		{ "(a)|(?P<n>b)", "[\\1\\g<n>\\g<0>]", "ab", "[aa][bb]" },
		{ "a+", "\\351\\0101\\t\\\\\\-$&", "a", "\xc3\xa9\b1\t\\\\-$&" },
		{ "(?<=(.))!", "\\1", "\xe9!\xe8!", "\xe9\xe9\xe8\xe8" },
		{ "a+", "\\2", "a", "bad replacement '\\2': the pattern has no group 2" },
		{ "a+", "\\g<n>", "a", "bad replacement '\\g<n>': the pattern has no group 'n'" },
		{ "a+", "\\q", "a", "bad replacement '\\q': unknown escape \\q" },
		{ "a+", "\\", "a", "bad replacement '\\': it ends in a backslash" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct regex *regex;
		struct buffer out = { 0 };
		struct error err;

		assert_succeeds(regex_compile_rule(&regex, cases[i].pattern, NOWHERE, *state, &err),
				&err);
		const int status = template_replace(
			template_compile(regex, cases[i].template, NOWHERE, *state),
			slice_of(cases[i].text), &out, &err);

		assert_string_equal(status < 0 ? err.message : buffer_string(&out),
				    cases[i].result);
		buffer_release(&out);
	}
}

static void add_random_pattern(struct buffer *out, int depth, uint64_t *seed)
{
	static const char *const atoms[] = { "a", "b", "c", ".", "[ab]", "[^a]" };
	static const char *const counts[] = { "",   "",	  "",	 "",	  "*",	"+", "?",
					      "*?", "+?", "{2}", "{1,3}", "*+", "?+" };
	static const char *const openings[] = { "(", "(", "(?:", "(?:", "(?>", "(?!" };

	for (size_t left = random_below(seed, 4) + (depth == 0); left > 0; left--) {
		const bool is_group = depth < 2 && random_below(seed, 3) == 0;

		if (is_group) {
			buffer_add_string(out, openings[random_below(seed, ARRAY_LEN(openings))]);
			for (size_t branches = 1 + random_below(seed, 3); branches > 0;
			     branches--) {
				add_random_pattern(out, depth + 1, seed);
				buffer_add_char(out, branches > 1 ? '|' : ')');
			}
		} else {
			buffer_add_string(out, atoms[random_below(seed, ARRAY_LEN(atoms))]);
		}
		if (!is_group || random_below(seed, 4) == 0)
			buffer_add_string(out, counts[random_below(seed, ARRAY_LEN(counts))]);
	}
}

static void assert_as_interpreted(const char *pattern, uint64_t *seed, struct arena *arena)
{
	const struct regex *regex = compiled(pattern, arena);
	PCRE2_SIZE offset;
	int code;
	pcre2_code *plain = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
					  PCRE2_NO_START_OPTIMIZE | PCRE2_NO_AUTO_POSSESS, &code,
					  &offset, NULL);
	pcre2_match_data *data = pcre2_match_data_create(1, NULL);
	const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(data);

	for (int round = 0; round < 30; round++) {
		char text[8] = "";
		struct slice match;
		struct error err;

		for (size_t i = random_below(seed, sizeof(text)); i-- > 0;)
			text[i] = "abc"[random_below(seed, 3)];
		const int found = regex_search(regex, slice_of(text), &match, 1, &err);

		code = pcre2_match(plain, (PCRE2_SPTR)text, strlen(text), 0, 0, data, NULL);
		if (found < 0 || code < PCRE2_ERROR_NOMATCH)
			break; /* one of them gave up */
		if (found != (code >= 0) ||
		    (found && (match.ptr != text + ends[0] || slice_end(match) != text + ends[1])))
			fail_msg("%s is wrong about '%s'", pattern, text);
	}
	pcre2_match_data_free(data);
	pcre2_code_free(plain);
}

static void matches_are_those_of_the_plain_interpreter(void **state)
{
	uint64_t seed = 1;

	for (int round = 0; round < 10000; round++) {
		struct buffer pattern = { 0 };

		add_random_pattern(&pattern, 0, &seed);
		assert_as_interpreted(buffer_finish(&pattern, *state).ptr, &seed, *state);
		arena_reset(*state);
	}
}

static void reaching_the_match_limit_is_an_error(void **state)
{
	struct error err;

	assert_int_equal(regex_test(compiled("^(a+)+$", *state),
				    slice_of("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\n"), &err),
			 -1);
	assert_string_equal(err.message,
			    "f:3: the regex '^(a+)+$' gave up (match limit exceeded) on "
			    "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'");
}

static void a_long_line_gets_the_stack_that_it_needs(void **state)
{
	enum { LEN = 1000 * 1000 };
	const struct slice text = { memset(arena_text(*state, LEN), 'a', LEN), LEN };
	struct error err;

	assert_int_equal(regex_test(compiled("^(a|bc)*$", *state), text, &err), 1);
}

static void stray_bytes_are_widened_as_one_by_one(void **state)
{
	static const char *const pieces[] = {
		"abcdefg",
		"a",
		"\xc3\xa9",
		"\xe5\xb1\xb1",
		"\xf0\x9f\x98\x80",
		"\xf4\x8f\xbf\xbf",
		"\xed\x9f\xbf",
		"\xe0\xa0\x80",
		/* the rest are not valid */ "\x80",
		"\xc3",
		"\xe5\xb1",
		"\xf0\x9f\x98",
		"\xc1\xbf",
		"\xe0\x9f\xbf",
		"\xed\xa0\x80",
		"\xf0\x8f\xbf\xbf",
		"\xf4\x90\x80\x80",
		"\xf5\x80\x80\x80",
	};
	uint64_t seed = 1;

	for (int round = 0; round < 20000; round++) {
		struct buffer made = { 0 }, expected = { 0 };
		struct subject subject;

		for (size_t left = random_below(&seed, 16); left > 0; left--) {
			const size_t choices = random_below(&seed, 6) ? 8 : ARRAY_LEN(pieces);

			buffer_add_string(&made, pieces[random_below(&seed, choices)]);
		}
		const struct slice text = buffer_finish(&made, *state);

		subject_init(&subject, text);
		for (struct slice rest = text; rest.len > 0;) {
			char bytes[UTF8_MAX_BYTES];
			uint32_t code;
			const size_t len = utf8_decode(rest, &code);

			assert_ptr_equal(subject_place(&subject, expected.len), rest.ptr);
			code = len ? code : (unsigned char)rest.ptr[0];
			buffer_add(&expected, (struct slice){ bytes, utf8_encode(code, bytes) });
			rest = slice_skip(rest, MAX(len, 1));
		}
		assert_slice_is(subject.text, buffer_string(&expected));
		subject_release(&subject);
		buffer_release(&expected);
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(patterns_mean_what_they_do_in_python),
		UNIT_TEST(what_python_refuses_is_an_error_but_in_a_rule_is_text),
		UNIT_TEST(what_is_not_supported_is_an_error_even_in_a_rule),
		UNIT_TEST(groups_have_numbers_and_names),
		UNIT_TEST(anchors_hold_for_every_branch),
		UNIT_TEST(pcre2_syntax_matches_bytes),
		UNIT_TEST(replacing_follows_re_sub),
		UNIT_TEST(matches_are_those_of_the_plain_interpreter),
		UNIT_TEST(reaching_the_match_limit_is_an_error),
		UNIT_TEST(a_long_line_gets_the_stack_that_it_needs),
		UNIT_TEST(stray_bytes_are_widened_as_one_by_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
