#include "unit.h"

#include "base/buffer.h"
#include "base/write.h"
#include "table/json.h"
#include "table/yaml.h"

typedef int reader(const struct tree **out, struct slice text, struct location start,
		   struct arena *arena, struct error *err);

static const struct tree *parse(struct arena *arena, reader *read, const char *text)
{
	const struct tree *tree;
	struct error err;

	assert_succeeds(read(&tree, slice_of(text), IN_FILE("f"), arena, &err), &err);
	return tree;
}

static void assert_refused(struct arena *arena, reader *read, const char *text, const char *message)
{
	const struct tree *tree;
	struct error err;

	if (read(&tree, slice_of(text), IN_FILE("f"), arena, &err) == 0)
		fail_msg("accepted \"%s\"", text);
	assert_string_equal(err.message, message);
}

static const char *yaml_text(struct arena *arena, const struct tree *tree)
{
	struct memory_stream stream;
	struct error err;

	assert_succeeds(yaml_write(memory_stream_open(&stream), tree, &err), &err);
	return memory_stream_finish(&stream, arena).ptr;
}

static void yaml_means_what_python_users_expect(void **state)
{
	static const struct {
		const char *yaml, *json;
	} cases[] = {
		{ "", "null" },
		{ "?\n'': 1", "{\"null\": null, \"\": 1}" },
		{ "[7.10, 1e4, +3, 010, 0x1f, 1.2.3]",
		  "[7.10, 1e4, 3, \"010\", \"0x1f\", \"1.2.3\"]" },
		{ "[yes, Off, y, ~, 'no', !!str 1]", "[true, false, \"y\", null, \"no\", \"1\"]" },
		{ "[.1, -.inf, .nan, .]", "[0.1, -Infinity, NaN, \".\"]" },
		{ "[-1., +01.50E+3, 00.]", "[-1.0, 1.50e+3, 0.0]" },
		{ "!!omap [{b: 1}, {a: !unit {u: m}}]", "{\"b\": 1, \"a\": {\"u\": \"m\"}}" },
		{ "[&a {x: 1, y: 1}, &b {x: 2, z: 2}, {<<: [*a, *b], y: 3}]",
		  "[{\"x\": 1, \"y\": 1}, {\"x\": 2, \"z\": 2}, {\"y\": 3, \"x\": 1, \"z\": 2}]" },
		{ "\xef\xbb\xbf---\r\na: 1\r\n---\r\n", "{\"a\": 1}" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(json_text(*state, parse(*state, yaml_read, cases[i].yaml)),
				    cases[i].json);
}

static void written_yaml_keeps_text_and_quoting(void **state)
{
	const char *text = "b: 7.10\na: '7.10'\nc:\n- \"x\"\n- off\n";

	assert_string_equal(yaml_text(*state, parse(*state, yaml_read, text)), text);
	assert_string_equal(yaml_text(*state, tree_new_string(*state, "no")), "'no'\n");
}

static void bad_text_says_where_and_why(void **state)
{
	static const struct {
		reader *read;
		const char *text, *message;
	} cases[] = {
		{ json_read, "", "f:1: not JSON: expected a value, but the text ends" },
		{ json_read, "[1,\n1.]", "f:2: not JSON: expected a value at '1.]'" },
		{ json_read, "[01]", "f:1: not JSON: expected ',' or ']' at '1]'" },
		{ json_read, "[1,]", "f:1: not JSON: expected a value at ']'" },
		{ json_read, "{'a': 1}",
		  "f:1: not JSON: expected a key in double quotes at ''a': 1}'" },
		{ json_read, "{} {}", "f:1: not JSON: expected the end at '{}'" },
		{ json_read, "\"\\x\"", "f:1: not JSON: a string has a bad escape" },
		{ json_read, "\"\\u12\"", "f:1: not JSON: a string has a bad escape" },
		{ json_read, "\"\xff\"", "f:1: not JSON: a string is not UTF-8" },
		{ yaml_read, "a:\n\tb: 1", "f:2: not YAML: indent with spaces, not with tabs" },
		{ yaml_read, "é:\n\tb: 1", "f:2: not YAML: indent with spaces, not with tabs" },
		{ yaml_read, "a: 1\nb: \xff", "f:2: not YAML: invalid leading UTF-8 octet" },
		{ yaml_read, "&a [*a]", "f:1: the alias '*a' follows no finished anchor" },
		{ yaml_read, "<<: 1", "f:1: '<<' needs a mapping or a list of mappings" },
		{ yaml_read, "a\n---\nb", "f:3: expected one YAML document, but here is another" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_refused(*state, cases[i].read, cases[i].text, cases[i].message);
}

static void depth_and_aliases_are_capped(void **state)
{
	char *brackets = memset(arena_text(*state, 1000), '[', 1000);
	struct buffer wide = { 0 }, deep = { 0 };

	assert_refused(*state, json_read, brackets, "f:1: nested more than 256 deep");
	assert_refused(*state, yaml_read, brackets, "f:1: nested more than 256 deep");
	buffer_add_string(&wide, "- &a0 x\n");
	buffer_add_string(&deep, "- &a0 x\n");
	for (int i = 1; i < 300; i++) {
		buffer_printf(&wide, "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
		buffer_printf(&deep, "- &a%d [*a%d]\n", i, i - 1);
	}
	assert_refused(*state, yaml_read, buffer_finish(&wide, *state).ptr,
		       "f:19: aliases expand to more than 1000000 nodes");
	assert_refused(*state, yaml_read, buffer_finish(&deep, *state).ptr,
		       "f:257: nested more than 256 deep");
}

static void large_integers_stay_exact(void **state)
{
	const struct tree *list = parse(*state, json_read,
					"[18446744073709551616, 18446744073709551617, "
					"18446744073709551616.0, -9223372036854775808]");
	int64_t value;

	assert_slice_is(tree_at(list, "1")->text, "18446744073709551617");
	assert_false(tree_int64(tree_at(list, "0"), &value));
	assert_true(tree_int64(tree_at(list, "3"), &value) && value == INT64_MIN);
}

static void dotted_paths_find_nodes_with_their_lines(void **state)
{
	const struct tree *root =
		parse(*state, json_read,
		      "{\"a\": {\"b\": [1,\n{\"c\": \"\\ud83d\\ude00\"}]},\n\"a.x\": 3}");

	assert_slice_is(tree_at(root, "a.b[1].c")->text, "\xf0\x9f\x98\x80");
	assert_int_equal(tree_at(root, "a.b.1.c")->line, 2);
	assert_int_equal(tree_at(root, "a.b[-1]")->kind, TREE_MAP);
	assert_int_equal(tree_at(root, "a.x")->line, 3);
	assert_null(tree_at(root, "a.b[2]"));
	assert_null(tree_at(root, "a.b[0].c"));
	assert_null(tree_at(root, "a.b[0"));
}

static void the_later_of_two_equal_keys_wins_at_any_size(void **state)
{
	struct tree *map = tree_new(*state, TREE_MAP);

	for (size_t i = 0; i < 100; i++) {
		const char *key = arena_printf(*state, "k%zu", i);

		tree_set(*state, map, key, map);
		tree_set(*state, map, "k0", tree_new_string(*state, key));
		assert_int_equal(map->len, i + 1);
		assert_slice_is(tree_get(map, "k0")->text, key);
	}
	assert_slice_is(tree_repeated_key(map)->text, "k0");
}

static const struct tree *random_tree(struct arena *arena, uint64_t *seed, unsigned depth)
{
	static const char *const scalars[] = {
		"null",
		"true",
		"-0",
		"1.50",
		"1e+300",
		"NaN",
		"\"\"",
		"\"no\"",
		"\"1\"",
		"\"a: b\\n #\\\"\"",
		"-Infinity",
		"\"<<\"",
		"\"\\u00e9\"",
		"\"\\u0000\"",
		"123456789012345678901234567890",
	};

	if (depth == 0 || random_below(seed, 3) == 0)
		return parse(arena, json_read, scalars[random_below(seed, ARRAY_LEN(scalars))]);
	struct tree *tree = tree_new(arena, random_below(seed, 2) ? TREE_MAP : TREE_LIST);

	for (size_t i = random_below(seed, 5); i > 0; i--) {
		const struct tree *child = random_tree(arena, seed, depth - 1);

		if (tree->kind == TREE_MAP)
			tree_set(arena, tree, scalars[random_below(seed, ARRAY_LEN(scalars))],
				 child);
		else
			tree_append(arena, tree, child);
	}
	return tree;
}

static void random_trees_survive_both_formats(void **state)
{
	uint64_t seed = 1;

	for (int i = 0; i < 300; i++) {
		const struct tree *tree = random_tree(*state, &seed, 4);
		const char *json = json_text(*state, tree);

		assert_string_equal(json_text(*state, parse(*state, json_read, json)), json);
		assert_string_equal(
			json_text(*state, parse(*state, yaml_read, yaml_text(*state, tree))), json);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(yaml_means_what_python_users_expect),
		UNIT_TEST(written_yaml_keeps_text_and_quoting),
		UNIT_TEST(bad_text_says_where_and_why),
		UNIT_TEST(depth_and_aliases_are_capped),
		UNIT_TEST(large_integers_stay_exact),
		UNIT_TEST(dotted_paths_find_nodes_with_their_lines),
		UNIT_TEST(the_later_of_two_equal_keys_wins_at_any_size),
		UNIT_TEST(random_trees_survive_both_formats),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
