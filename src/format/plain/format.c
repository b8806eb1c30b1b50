/* format.c: plain suites as a test format: each input that a glob in ttkit.ini matches is a test.
 */
#include "base/path.h"
#include "compare/from_config.h"
#include "config/glob.h"
#include "format/plain/discover.h"
#include "format/plain/plan.h"
#include "format/plain/results.h"
#include "format/rules_file.h"
#include "process/placeholders.h"

/* A path chooses the inputs below it, the folder that it lies in, and the test of a standard. */
static bool is_chosen(const struct plain_test *test, const struct strings *paths)
{
	const char *input = test->test.at.file;

	for (size_t i = 0; i < paths->len; i++)
		if (path_below(paths->items[i], input) || path_below(input, paths->items[i]) ||
		    strings_contain(&test->standards, paths->items[i]))
			return true;
	return paths->len == 0;
}

/* The test that it continues comes first, and is its member. */
static void add_case(struct suite *suite, struct plain_test *test)
{
	struct plain_test *predecessor = test->predecessor;
	struct error circle;

	if (test->listing != UNLISTED)
		return;
	test->listing = BEING_LISTED;
	if (predecessor && predecessor->listing == BEING_LISTED) {
		error_set(&circle, test->settings->continues_at,
			  "continues: %s would have to run before itself", test->test.id);
		test->test.broken_reason = arena_strdup(suite->arena, circle.message);
	} else if (predecessor && !test->settings->skip) {
		add_case(suite, predecessor);
		predecessor->is_continued = true;
		strings_add(suite->arena, &test->needs.members, predecessor->test.id);
	}
	test->listing = LISTED;
	test->needs.cores = test->settings->cores;
	test->test.needs = &test->needs;
	test->test.skip_reason = test->settings->skip;
	VEC_PUSH(suite->arena, &suite->cases, &test->test);
}

static int load(struct suite *suite, const struct suite_request *request,
		const struct strings *files, struct error *err)
{
	struct plain_tests tests;

	(void)files;
	if (plain_discover(&tests, suite, request, err) < 0)
		return -1;
	for (size_t i = 0; i < tests.len; i++)
		if (is_chosen(tests.items[i], &request->paths))
			add_case(suite, tests.items[i]);
	return 0;
}

static int list_standards(struct outputs *out, struct trial *trial, struct error *err)
{
	return plain_list_standards(out, trial, plain_environment(trial), err);
}

static void add_rules(struct unattached *out, const struct config *rules, struct arena *arena)
{
	const struct strings stems = config_stems(rules, arena);

	for (size_t i = 0; i < stems.len; i++) {
		struct error reported_with_a_standard;
		struct compare_spec spec;

		if (compare_spec_from_config(&spec, rules, stems.items[i], NULL, arena,
					     &reported_with_a_standard) == 0)
			VEC_PUSH(arena, &out->specs, spec);
	}
}

/* Add what is named like one of this test's standards but is none, as after an input was renamed.
 */
static int add_strays(struct strings *out, struct map *seen, const struct plain_test *test,
		      struct arena *arena, struct error *err)
{
	const struct placeholder places[] = { { "{name}", "*" },
					      { "{file}", "*" },
					      { "{dir}", glob_literal(arena, test->folder) },
					      { "{root}", "." },
					      { 0 } };
	struct plain_suite *suite = test->suite;
	struct strings found = { 0 };

	for (size_t i = 0; i < test->settings->standards.len; i++) {
		const char *glob =
			placeholders_fill(arena, test->settings->standards.items[i], places);

		if (map_add(arena, seen, slice_of(glob)) &&
		    path_glob_expand(&found, &suite->listings, suite->root, glob, arena, err) < 0)
			return -1;
	}
	for (size_t i = 0; i < found.len; i++)
		if (!owner_of_standard(&suite->standards, found.items[i], arena) &&
		    map_add(arena, seen, slice_of(found.items[i])))
			strings_add(arena, out, found.items[i]);
	return 0;
}

static int list_unattached(struct unattached *out, const struct suite *suite,
			   const struct suite_request *request, struct error *err)
{
	const struct plain_test *test = NULL;
	struct map seen = { 0 };

	for (size_t i = 0; i < suite->cases.len; i++) {
		if (strcmp(suite->cases.items[i]->format, plain_format.name) != 0)
			continue;
		test = suite->cases.items[i]->source;
		if (request->paths.len == 0 &&
		    add_strays(&out->standards, &seen, test, suite->arena, err) < 0)
			return -1;
	}
	if (test)
		add_rules(out, test->suite->rules, suite->arena);
	return 0;
}

/* A line for this very name overrules one for a glob. */
static bool has_own_line(const struct config *rules, const char *name)
{
	for (const struct config_key *key = compare_config_keys; key->name; key++) {
		const struct config_entries *entries = config_entries(rules, key->name);

		for (size_t i = 0; i < entries->len; i++)
			if (strcmp(entries->items[i]->name, name) == 0)
				return true;
	}
	return false;
}

/* The results "{name}.dat" of all the tests share the key "*.dat". */
static struct setting_place place_of(const struct test_case *source, const struct output *output,
				     const char *root, struct arena *arena)
{
	static const struct placeholder stars[] = { { "{name}", "*" }, { 0 } };
	const struct plain_test *test = source->source;
	struct setting_place place = rules_file_place(output, arena);

	(void)root;
	for (size_t i = 0; i < test->results.len; i++) {
		const char *glob = path_clean(
			arena, placeholders_fill(arena, test->settings->results.items[i], stars));

		if (strcmp(test->results.items[i], output->name) == 0 && strchr(glob, '.') &&
		    !strchr(glob, '{') && !has_own_line(test->suite->rules, output->name))
			place.key = glob;
	}
	return place;
}

const struct suite_format plain_format = {
	.name = "plain",
	.load = load,
	.list_standards = list_standards,
	.list_unattached = list_unattached,
	.place_of = place_of,
	.reads_rules_file = true,
};
