#include "config/read.h"

#include "files.h"

enum { EARLY = 1 };

static const struct config_key keys[] = {
	{ .name = "executable", .kind = CONFIG_SCALAR, .tags = EARLY, .aliases = { "binary" } },
	{ .name = "copy", .kind = CONFIG_LIST },
	{ .name = "limit", .kind = CONFIG_SCALAR_SECTION },
	{ .name = "rules", .kind = CONFIG_LIST_SECTION },
	{ .name = "gui_*", .kind = CONFIG_IGNORED },
	{ 0 },
};
static const struct config_key *const tables[] = { keys, NULL };

static int resolve_as_typed(void *context, const struct config *config, struct config_value name,
			    const char **path, struct error *err)
{
	(void)context, (void)config, (void)err;
	*path = access(name.text, F_OK) == 0 ? name.text : NULL;
	return 0;
}

static const struct config_reader plain = { .tables = tables, .resolve = resolve_as_typed };

static struct config *read_into(struct config *config, struct config_reader reader,
				const char *text)
{
	struct error err;

	assert_succeeds(config_read_text(config, &reader, slice_of(text), "c", &err), &err);
	return config;
}

static const char *list_for(const struct config *config, const char *key, const char *name)
{
	struct arena *arena = config_arena(config);
	const struct config_values values = config_list_for(config, key, name, arena);
	const struct strings texts = config_expand_all(arena, NULL, &values);

	return strings_join(arena, &texts, "|");
}

static void lists_join_matching_entries_and_then_the_default(void **state)
{
	static const struct {
		const char *text, *expected;
	} cases[] = {
		{ "rules:d\n[rules]\no*:a\nerr:x\nout:b\no*:c", "a|c|b|d" },
		{ "[rules]\n  out: a:b \n# out:c\n\nOUT :d", " a:b|d" },
		{ "[rules]\nout:a\nout:b\nout:a", "a|b" },
		{ "[rules]\nout:a\nout:b\nout:{CLEAR a}\nout:{CLEAR z}\nout:a", "b|a" },
		{ "[rules]\n*:z\nout:a\nout:{CLEAR LIST}\nout:b\nout:a", "z|b|a" },
		{ "[rules]\nout:a\n[end]\nrules:d\n[rules]\nout:b", "a|b|d" },
		{ "[rules]\n${CONFIG_TEST_STEM}:$CONFIG_TEST_STEM $$ $UNSET_NAME",
		  "out $ $UNSET_NAME" },
	};

	setenv("CONFIG_TEST_STEM", "out", 1);
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(list_for(read_into(config_new(*state), plain, cases[i].text),
					     "rules", "out"),
				    cases[i].expected);
}

static void a_scalar_is_the_last_value_of_the_closest_entry(void **state)
{
	const struct config *config =
		read_into(config_new(*state), plain,
			  "executable:a\nbinary:b\nlimit:9\n[limit]\no*:1\nout:2\no*:0");
	const struct config_value *limit = config_scalar_for(config, "limit", "other");
	const struct config *copy = read_into(config_copy(config, *state), plain, "[limit]\n*t:5");

	assert_string_equal(config_scalar(config, "executable")->text, "b");
	assert_string_equal(limit->text, "0");
	assert_string_equal(location_text(*state, limit->at), "c:7");
	assert_string_equal(config_scalar_for(config, "limit", "err")->text, "9");
	assert_string_equal(config_scalar_for(config, "limit", "out")->text, "2");
	assert_string_equal(config_scalar_for(copy, "limit", "out")->text, "5");
	assert_null(config_scalar(config, "copy"));
}

static void a_copy_changes_without_its_parent(void **state)
{
	const struct config *parent =
		read_into(config_new(*state), plain, "executable:p\n[rules]\nout:a\nout:b");
	const struct config *child = read_into(config_copy(parent, *state), plain,
					       "copy:x\n[rules]\nout:{CLEAR a}\nout:b\nout:c");

	assert_string_equal(list_for(child, "rules", "out"), "b|c");
	assert_string_equal(config_scalar(child, "executable")->text, "p");
	assert_string_equal(list_for(parent, "rules", "out"), "a|b");
	assert_int_equal(config_list(parent, "copy")->len, 0);
}

static void unknown_names_are_treated_as_the_reader_asks(void **state)
{
	static const char text[] = "zebra:1\n[gui_keys]\ncopy:no\n[zebras]\ncopy:a\nstray";
	static const struct {
		enum config_unknown unknown;
		const char *warnings, *copied;
	} cases[] = {
		{ CONFIG_UNKNOWN_WARN,
		  "c:1: unknown key 'zebra'\n"
		  "c:4: unknown section 'zebras'\n"
		  "c:6: no ':' in 'stray'; the line is ignored",
		  "a" },
		{ CONFIG_UNKNOWN_QUIET, "", "a" },
		{ CONFIG_UNKNOWN_PASS_OVER, "c:6: no ':' in 'stray'; the line is ignored", "" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct strings warnings = { 0 };
		const struct config_reader reader = { .tables = tables,
						      .unknown = cases[i].unknown,
						      .warnings = &warnings };
		const struct config *config = read_into(config_new(*state), reader, text);

		assert_string_equal(strings_join(*state, &warnings, "\n"), cases[i].warnings);
		assert_string_equal(list_for(config, "copy", "default"), cases[i].copied);
	}
}

static void a_first_pass_finds_its_keys_after_a_forgotten_end(void **state)
{
	const struct config_reader first = { .tables = tables,
					     .required_tags = EARLY,
					     .unknown = CONFIG_UNKNOWN_QUIET };
	const struct config *config =
		read_into(config_new(*state), first, "[rules]\nout:a\nexecutable:p");

	assert_string_equal(config_scalar(config, "executable")->text, "p");
	assert_string_equal(list_for(config, "rules", "out"), "");
}

static int check_values(void *context, struct config_line *line, struct error *err)
{
	(void)context;
	if (strcmp(line->value.text, "bad") == 0)
		return error_set(err, line->value.at, "%s is refused", line->name);
	return strcmp(line->value.text, "drop") != 0;
}

static void the_caller_may_drop_or_refuse_a_line(void **state)
{
	const struct config_reader reader = { .tables = tables, .check_line = check_values };
	struct config *config = read_into(config_new(*state), reader, "copy:a\ncopy:drop");
	struct error err;

	assert_string_equal(list_for(config, "copy", "default"), "a");
	assert_int_equal(config_read_text(config, &reader, slice_of("gui_x:bad"), "c", &err), -1);
	assert_string_equal(err.message, "c:1: gui_x is refused");
}

static void an_import_starts_at_the_top_and_the_section_resumes(void **state)
{
	enter_scratch_folder(*state);
	put_file(*state, "more",
		 "\xef\xbb\xbf"
		 "copy:x\r\n[rules]\rout:b\r\n[limit]\r\n");
	const struct config *config = read_into(
		config_new(*state), plain,
		"[rules]\nout:a\nimport_config_file:more\nout:c\nimport_config_file:more");

	assert_string_equal(list_for(config, "rules", "out"), "a|b|c");
	assert_string_equal(list_for(config, "copy", "default"), "x");
}

static void bad_imports_say_where_and_why(void **state)
{
	struct error err;

	enter_scratch_folder(*state);
	put_file(*state, "a", "import_config_file:b");
	put_file(*state, "b", "\nimport_config_file:./a");
	put_file(*state, "lost", "import_config_file:nowhere");
	assert_int_equal(config_read(config_new(*state), &plain, "a", &err), -1);
	assert_string_equal(err.message,
			    "b:2: importing './a' makes a cycle: it is already being read");
	assert_int_equal(config_read(config_new(*state), &plain, "lost", &err), -1);
	assert_string_equal(err.message, "lost:1: cannot find the file 'nowhere' to import");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(lists_join_matching_entries_and_then_the_default),
		UNIT_TEST(a_scalar_is_the_last_value_of_the_closest_entry),
		UNIT_TEST(a_copy_changes_without_its_parent),
		UNIT_TEST(unknown_names_are_treated_as_the_reader_asks),
		UNIT_TEST(a_first_pass_finds_its_keys_after_a_forgotten_end),
		UNIT_TEST(the_caller_may_drop_or_refuse_a_line),
		UNIT_TEST(an_import_starts_at_the_top_and_the_section_resumes),
		UNIT_TEST(bad_imports_say_where_and_why),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
