#include "format/plain/discover.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/suggest.h"
#include "config/glob.h"
#include "format/plain/plan.h"
#include "format/rules_file.h"
#include "format/search.h"

struct discovery {
	struct plain_tests *tests;
	struct suite *suite;
	struct plain_suite *shared;
	const struct ini *ini;
	struct strings exclusions;
	struct map by_id;
	struct arena *arena;
	struct error *err;
};

/* The id, less its section. */
static const char *short_id(const struct plain_test *test)
{
	return strchr(test->test.id, ':') + 1;
}

static void add_problem(const struct discovery *self)
{
	strings_add(self->arena, &self->suite->problems,
		    arena_strdup(self->arena, self->err->message));
}

/* No sandbox lies in another, and its path has only what {INTERNAL writedir} recognizes. */
static const char *sandbox_name(const struct plain_test *test, struct arena *arena)
{
	static const char safe[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.";
	enum { MAX_KEPT = 64 };
	const char *id = short_id(test);

	if (*id != '.' && !id[strspn(id, safe)])
		return arena_printf(arena, "ttkit-%s/%s", test->section, id);
	return arena_printf(arena, "ttkit-%s/%.*s@%016" PRIx64, test->section,
			    (int)MIN(strspn(test->name, safe), (size_t)MAX_KEPT), test->name,
			    hash_bytes(slice_of(id)));
}

static struct plain_test *new_test(const struct discovery *self, const char *section,
				   const struct plain_settings *settings, const char *input)
{
	struct arena *arena = self->arena;
	struct plain_test *test = ARENA_NEW(arena, struct plain_test);
	const char *path = path_relative(arena, self->shared->root, input),
		   *base = path_base(input);
	const bool is_a_folder = is_folder(input);
	const size_t suffix_len = is_a_folder ? 0 : strlen(path_suffix(path));

	*test = (struct plain_test){
		.test = { .format = plain_format.name,
			  .at = IN_FILE(input),
			  .is_differential = true,
			  .make_plan = plain_plan,
			  .source = test },
		.suite = self->shared,
		.settings = settings,
		.section = section,
		.path = path,
		.file = is_a_folder ? "." : base,
		.name = arena_string(arena, (struct slice){ base, strlen(base) - suffix_len }),
		.folder = path_folder(arena, path),
		.is_folder = is_a_folder,
	};
	test->test.id = arena_printf(arena, "%s:%.*s", section + strlen(TESTS_PREFIX),
				     (int)(strlen(path) - suffix_len), path);
	test->test.sandbox = sandbox_name(test, arena);
	plain_name_results(test, arena);
	return test;
}

static bool is_passed_over(const struct discovery *self, const char *path)
{
	if (!*path || strcmp(path, INI_NAME) == 0 || strcmp(path, RULES_FILE_NAME) == 0)
		return true;
	for (; self->exclusions.len > 0 && strcmp(path, ".") != 0;
	     path = path_folder(self->arena, path))
		if (is_excluded(&self->exclusions, path))
			return true;
	return false;
}

static int find_inputs(struct strings *out, const struct discovery *self, const char *section,
		       const char *glob)
{
	const char *root = self->shared->root;
	const struct strings names = strings_split(self->arena, glob, "/");
	struct strings found = { 0 };

	if (*glob == '/' || strings_contain(&names, "..") ||
	    strcmp(path_clean(self->arena, glob), ".") == 0)
		return ini_error(self->err, self->ini, section, "each",
				 "'%s' is not below the root", glob);
	if (path_glob_expand(&found, &self->shared->listings, root, glob, self->arena, self->err) <
	    0)
		return -1;
	if (found.len == 0) {
		ini_error(self->err, self->ini, section, "each", "'%s' matches nothing", glob);
		add_problem(self);
	}
	for (size_t i = 0; i < found.len; i++)
		if (!is_passed_over(self, path_below(root, found.items[i])))
			strings_add(self->arena, out, found.items[i]);
	return 0;
}

static int add_section(const struct discovery *self, const char *section)
{
	struct plain_settings *settings = ARENA_NEW(self->arena, struct plain_settings);
	struct strings globs, inputs = { 0 };

	if (plain_section_globs(&globs, self->ini, section, self->arena, self->err) < 0 ||
	    plain_settings_apply(settings, self->ini, section, self->arena, self->err) < 0)
		return -1;
	for (size_t i = 0; i < globs.len; i++)
		if (find_inputs(&inputs, self, section, globs.items[i]) < 0)
			return -1;
	strings_sort(&inputs);
	for (size_t i = 0; i < inputs.len; i++) {
		if (i > 0 && strcmp(inputs.items[i], inputs.items[i - 1]) == 0)
			continue;
		struct plain_test *test = new_test(self, section, settings, inputs.items[i]);

		VEC_PUSH(self->arena, self->tests, test);
	}
	return 0;
}

static bool is_matched(const struct plain_test *test, const char *glob, struct arena *scratch)
{
	const char *colon = strchr(glob, ':');

	if (colon && glob_matches_any_case(arena_string(scratch, slice_between(glob, colon)),
					   test->section + strlen(TESTS_PREFIX)))
		glob = colon + 1;
	glob = path_clean(scratch, glob);
	return path_glob_matches(glob, short_id(test), scratch) ||
	       path_glob_matches(glob, test->path, scratch);
}

static bool is_matched_by_any(const struct plain_test *test, const struct strings *globs,
			      bool *are_used)
{
	struct arena *scratch = arena_new();
	bool is_any = false;

	for (size_t i = 0; i < globs->len; i++)
		if (is_matched(test, globs->items[i], scratch))
			is_any = are_used[i] = true;
	arena_free(scratch);
	return is_any;
}

static const char *likely_test(const struct discovery *self, const char *name)
{
	struct suggestion suggestion = { .typed = name };

	for (size_t i = 0; i < self->tests->len; i++) {
		const struct plain_test *test = self->tests->items[i];

		suggestion_offer(&suggestion, strchr(name, ':')	 ? test->test.id :
					      *path_suffix(name) ? test->path :
								   short_id(test));
	}
	return suggestion_text(self->arena, &suggestion);
}

static void name_idle_glob(const struct discovery *self, const char *section, const char *glob)
{
	ini_error(self->err, self->ini, section, "match", "'%s' matches no test%s", glob,
		  likely_test(self, glob));
	add_problem(self);
}

static int apply_override(const struct discovery *self, const char *section)
{
	struct arena *arena = self->arena;
	const struct plain_settings *before = NULL;
	struct plain_settings *after = NULL;
	struct strings globs;

	if (plain_section_globs(&globs, self->ini, section, arena, self->err) < 0)
		return -1;
	bool *are_used = ARENA_ARRAY(arena, bool, globs.len);

	for (size_t i = 0; i < self->tests->len; i++) {
		struct plain_test *test = self->tests->items[i];

		if (!is_matched_by_any(test, &globs, are_used))
			continue;
		/* Neighbours mostly share their settings. */
		if (!after || test->settings != before) {
			before = test->settings;
			after = ARENA_NEW(arena, struct plain_settings);
			*after = *before;
			if (plain_settings_apply(after, self->ini, section, arena, self->err) < 0)
				return -1;
		}
		test->settings = after;
		plain_name_results(test, arena);
	}
	for (size_t i = 0; i < globs.len; i++)
		if (!are_used[i])
			name_idle_glob(self, section, globs.items[i]);
	return 0;
}

/* Otherwise approval could make a test of the very standard that it stores.  Only a test of the
 * same section counts, since one section may well read what another expects. */
static void drop_standards(const struct discovery *self, size_t first)
{
	struct plain_tests *tests = self->tests;
	struct map owners = { 0 };
	size_t kept = first;

	for (size_t i = first; i < tests->len; i++) {
		struct plain_test *test = tests->items[i];

		for (size_t j = 0; j < test->standards.len; j++)
			map_put(self->arena, &owners, slice_of(test->standards.items[j]), test);
	}
	for (size_t i = first; i < tests->len; i++) {
		struct plain_test *test = tests->items[i];
		const struct plain_test *owner =
			owner_of_standard(&owners, test->test.at.file, self->arena);

		if (!owner || owner == test)
			tests->items[kept++] = test;
	}
	tests->len = kept;
}

static void index_standards(const struct discovery *self, struct plain_test *test)
{
	for (size_t i = 0; i < test->standards.len; i++) {
		const char *path = test->standards.items[i];

		map_put(self->arena, &self->shared->standards, slice_of(path), test);
		do
			path = path_folder(self->arena, path);
		while (map_add(self->arena, &self->shared->above_standards, slice_of(path)));
	}
}

/* Approval deletes from a folder of standards whatever the program did not write. */
static void refuse_unsafe_standards(const struct discovery *self, struct plain_test *test)
{
	const char *input = test->test.at.file;

	for (size_t i = 0; i < test->standards.len; i++) {
		const char *standard = test->standards.items[i];
		const char *below = path_below(standard, input);
		const char *name = path_below(self->shared->root, standard);

		if (below && (*below || test->is_folder))
			ini_error(
				self->err, self->ini, test->section, "compare",
				"the standard of %s holds the input %s; give it a folder of its own",
				test->results.items[i], test->path);
		else if (name &&
			 (strcmp(name, INI_NAME) == 0 || strcmp(name, RULES_FILE_NAME) == 0))
			ini_error(self->err, self->ini, test->section, "compare",
				  "%s cannot be a standard", name);
		else
			continue;
		test->test.broken_reason = arena_strdup(self->arena, self->err->message);
	}
}

/* Of several inputs with one id, the first stands for all, and is broken. */
static void index_tests(struct discovery *self)
{
	struct plain_tests *tests = self->tests;
	size_t kept = 0;

	for (size_t i = 0; i < tests->len; i++) {
		struct plain_test *test = tests->items[i];
		struct plain_test *other = map_get(&self->by_id, slice_of(test->test.id));

		index_standards(self, test);
		refuse_unsafe_standards(self, test);
		if (other) {
			ini_error(self->err, self->ini, test->section, "each",
				  "%s and %s have the same id; rename one, or give each a section",
				  other->path, test->path);
			other->test.broken_reason = arena_strdup(self->arena, self->err->message);
			continue;
		}
		map_put(self->arena, &self->by_id, slice_of(test->test.id), test);
		tests->items[kept++] = test;
	}
	tests->len = kept;
}

static struct plain_test *test_in_section(const struct discovery *self,
					  const struct plain_test *near, const char *path)
{
	const int section_len = (int)(short_id(near) - near->test.id);
	const char *id = arena_printf(self->arena, "%.*s%s", section_len, near->test.id,
				      path_clean(self->arena, path));
	struct plain_test *found = map_get(&self->by_id, slice_of(id));

	if (found)
		return found;
	found = map_get(&self->by_id,
			slice_between(id, id + strlen(id) - strlen(path_suffix(path))));
	return found && strcmp(found->path, id + section_len) == 0 ? found : NULL;
}

static void find_predecessor(const struct discovery *self, struct plain_test *test)
{
	const char *name =
		plain_fill(test, test->settings->continues, self->shared->root, NULL, self->arena);
	struct plain_test *found = map_get(&self->by_id, slice_of(name));

	test->predecessor = found ? found : test_in_section(self, test, name);
	if (test->predecessor)
		return;
	error_set(self->err, test->settings->continues_at, "continues: there is no test '%s'%s",
		  name, likely_test(self, name));
	test->test.broken_reason = arena_strdup(self->arena, self->err->message);
}

int plain_discover(struct plain_tests *out, struct suite *suite,
		   const struct suite_request *request, struct error *err)
{
	struct arena *arena = suite->arena;
	const struct strings sections = ini_sections(request->settings, TESTS_PREFIX, arena);
	const struct strings overrides = ini_sections(request->settings, OVERRIDE_PREFIX, arena);
	struct discovery self = { out,
				  suite,
				  ARENA_NEW(arena, struct plain_suite),
				  request->settings,
				  search_exclusions(request, arena),
				  .arena = arena,
				  .err = err };

	*out = (struct plain_tests){ 0 };
	*self.shared = (struct plain_suite){ request->root, .listings.arena = arena };
	if (sections.len > 0 && rules_file_load(&self.shared->rules, request->root, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < sections.len; i++) {
		const size_t first = out->len;

		if (add_section(&self, sections.items[i]) < 0)
			return -1;
		drop_standards(&self, first);
	}
	for (size_t i = 0; i < overrides.len; i++)
		if (apply_override(&self, overrides.items[i]) < 0)
			return -1;
	index_tests(&self);
	for (size_t i = 0; i < out->len; i++)
		if (out->items[i]->settings->continues)
			find_predecessor(&self, out->items[i]);
	return 0;
}
