#include "config/ini.h"

#include "files.h"

static int try_load(const struct ini **ini, struct arena *arena, const char *text,
		    struct error *err)
{
	put_file(arena, INI_NAME, text);
	return ini_load(ini, INI_NAME, arena, err);
}

static const struct ini *load(struct arena *arena, const char *text)
{
	const struct ini *ini;
	struct error err;

	assert_succeeds(try_load(&ini, arena, text, &err), &err);
	return ini;
}

static void values_are_read_as_they_were_typed(void **state)
{
	static const struct {
		const char *text, *value;
	} cases[] = {
		{ "[s]\nk = a b ", "a b" },
		{ "\xef\xbb\xbf[ S ] ; note\r\n\r\n  K=a\r\n", "a" },
		{ "[s]\nk = a ; note", "a" },
		{ "[s]\nk = a\t# note", "a" },
		{ "[s]\nk =", "" },
		{ "[s]\nk = ; note", "" },
		{ "[s]\nk = \"\"", "" },
		{ "[s]\nk = '' ; note", "" },
		{ "[s]\nk = \" a;#b \" ; note", " a;#b " },
		{ "[s]\nk = \"^s .* (\\S+)$\"", "^s .* (\\S+)$" },
		{ "[s]\nk = \"a\\\"", "a\\" },
		{ "[s]\nk = 'say \"%s\\n\";'", "say \"%s\\n\";" },
		{ "[s]\nk = \\d+ x=\"y\"", "\\d+ x=\"y\"" },
		{ "[s]\nk = a \\\n b\\\nc", "a  bc" },
		{ "[s]\n; note \\\nk = a", "a" },
		{ "[s]\nk = [a]", "[a]" },
		{ "[s]\nj = 1\n[t:u]\nk = 2\n[s]\nk = 3", "3" },
	};

	enter_scratch_folder(*state);
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(ini_text(load(*state, cases[i].text), "s", "k"),
				    cases[i].value);
}

static void what_would_be_lost_is_refused(void **state)
{
	static const struct {
		const char *text, *message;
	} cases[] = {
		{ "\nk = 1", "'k' needs a [SECTION] above it" },
		{ "[s]\nk: 1", "'k: 1' is not of the form KEY = VALUE" },
		{ "[s]\n[t", "'[t' is not of the form [SECTION]" },
		{ "[s]\n[t] k = 1", "'[t] k = 1' is not of the form [SECTION]" },
		{ "[s]\nk = \"a", "[s] k: the quote is not closed" },
		{ "[s]\nk = \"my prog\" -v",
		  "[s] k: text follows the closing quote; put the whole value in quotes of the other kind" },
		{ "[s]\nk = solve;",
		  "[s] k: a value with ';' or '#' needs quotes; a comment needs a blank on each side of that mark" },
		{ "[s]\nk = grep #x",
		  "[s] k: a value with ';' or '#' needs quotes; a comment needs a blank on each side of that mark" },
	};
	const struct ini *ini;
	struct error err;

	enter_scratch_folder(*state);
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_int_equal(try_load(&ini, *state, cases[i].text, &err), -1);
		assert_string_equal(err.message,
				    arena_printf(*state, "ttkit.ini:2: %s", cases[i].message));
	}
	assert_int_equal(try_load(&ini, *state, "[s]\nk = 1\n[S]\nK = 2", &err), -1);
	assert_string_equal(err.message, "ttkit.ini:4: [s] k: already set on line 2");
}

static void a_line_may_have_a_thousand_bytes(void **state)
{
	const struct ini *ini;
	struct error err;

	enter_scratch_folder(*state);
	ini = load(*state, arena_printf(*state, "[s]\n;%05000d\nk=%0998d", 0, 0));
	assert_int_equal(strlen(ini_text(ini, "s", "k")), 998);
	assert_int_equal(try_load(&ini, *state, arena_printf(*state, "[s]\nk=%0999d", 0), &err),
			 -1);
	assert_string_equal(err.message, "ttkit.ini:2: [s] k: longer than 1000 bytes");
}

static void getters_check_their_type_and_keep_the_default(void **state)
{
	enter_scratch_folder(*state);
	const struct ini *ini = load(*state, "[s]\nflag = No\ncount = 010\nnumber = 2.5\nbad = -1");
	bool flag = true;
	unsigned count = 7;
	double number = 0;
	struct error err;

	assert_succeeds(ini_count(&count, ini, "s", "absent", &err), &err);
	assert_int_equal(count, 7);
	assert_succeeds(ini_flag(&flag, ini, "s", "flag", &err), &err);
	assert_succeeds(ini_count(&count, ini, "s", "count", &err), &err);
	assert_succeeds(ini_number(&number, ini, "s", "number", &err), &err);
	assert_true(!flag && count == 10 && number == 2.5);
	assert_int_equal(ini_flag(&flag, ini, "s", "bad", &err), -1);
	assert_string_equal(err.message, "ttkit.ini:5: [s] bad: '-1' is neither yes nor no");
	assert_int_equal(ini_count(&count, ini, "s", "bad", &err), -1);
	assert_int_equal(ini_number(&number, ini, "s", "bad", &err), -1);
}

static void names_are_listed_in_order_and_unknown_ones_get_a_suggestion(void **state)
{
	enter_scratch_folder(*state);
	const struct ini *ini =
		load(*state, "[target.B]\n[run]\njobs = 1\ntimout = 2\n[target.a]\n[targt.c]");
	const struct strings targets = ini_sections(ini, "target.", *state);
	struct error err;

	assert_string_equal(strings_join(*state, &targets, " "), "target.b target.a");
	assert_int_equal(
		ini_check_keys(ini, "run", (const char *[]){ "jobs", "timeout", NULL }, &err), -1);
	assert_string_equal(err.message,
			    "ttkit.ini:4: [run] timout: unknown key; did you mean 'timeout'?");
	assert_int_equal(ini_check_sections(ini, (const char *[]){ "run", "target.*", NULL }, &err),
			 -1);
	assert_string_equal(err.message,
			    "ttkit.ini:6: [targt.c]: unknown section; did you mean 'target.c'?");
}

static void many_keys_all_arrive(void **state)
{
	const char *text = "[s]";

	enter_scratch_folder(*state);
	for (int i = 0; i < 300; i++)
		text = arena_printf(*state, "%s\nk%d = %d", text, i, i);
	assert_string_equal(ini_text(load(*state, text), "s", "k299"), "299");
}

static void no_file_is_no_settings(void **state)
{
	const struct ini *ini;
	struct error err;

	enter_scratch_folder(*state);
	assert_succeeds(ini_load(&ini, INI_NAME, *state, &err), &err);
	assert_int_equal(ini_sections(ini, "", *state).len, 0);
	assert_int_equal(ini_sections(load(*state, ""), "", *state).len, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(values_are_read_as_they_were_typed),
		UNIT_TEST(what_would_be_lost_is_refused),
		UNIT_TEST(a_line_may_have_a_thousand_bytes),
		UNIT_TEST(getters_check_their_type_and_keep_the_default),
		UNIT_TEST(names_are_listed_in_order_and_unknown_ones_get_a_suggestion),
		UNIT_TEST(many_keys_all_arrive),
		UNIT_TEST(no_file_is_no_settings),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
