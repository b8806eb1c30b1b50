/* unattached.c: for the audit, the rules of every config and the standards of no listed test. */
#include "base/path.h"
#include "compare/from_config.h"
#include "format/texttest/checks/sandbox.h"
#include "format/texttest/hooks.h"
#include "format/texttest/layout.h"
#include "format/texttest/standards.h"
#include "format/texttest/variables.h"

struct search {
	struct unattached *found;
	const struct suite_request *request;
	struct arena *arena;
	struct arena *scratch; /* reset after each test */
	struct map stems; /* of the standards that were seen */
	struct map seen; /* configs and suites, by their addresses */
	struct {
		VEC_OF(const struct node *);
	} suites;
};

static bool is_new(struct search *search, const void *object)
{
	const struct slice key = { (const char *)&object, sizeof(object) };

	return !map_get(&search->seen, key) &&
	       map_add(search->arena, &search->seen, arena_slice(search->arena, key));
}

static void add_rules(struct search *search, const struct scope *scope)
{
	const struct strings stems = config_stems(scope->config, scope->arena);

	for (size_t i = 0; i < stems.len; i++) {
		struct compare_spec spec;
		struct error reported_with_a_standard;

		if (compare_spec_from_config(&spec, scope->config, stems.items[i], &scope->env,
					     scope->arena, &reported_with_a_standard) == 0)
			VEC_PUSH(search->arena, &search->found->specs, spec);
	}
}

static void add_test(struct search *search, const struct node *node)
{
	const bool has_new_config = is_new(search, node->config);
	struct error reported_with_the_test;
	struct scope scope;

	if (scope_open(&scope, node, has_new_config ? search->arena : search->scratch,
		       &reported_with_the_test) < 0 ||
	    variables_apply(&scope, NULL, NULL, &reported_with_the_test) < 0)
		return;
	if (has_new_config)
		add_rules(search, &scope);
	for (node = node->parent; node && is_new(search, node); node = node->parent)
		VEC_PUSH(search->arena, &search->suites, node);
	const struct result_set *set = standards_of(&scope);

	for (size_t i = 0; i < set->standards.len; i++) {
		const struct slice stem = slice_of(set->standards.items[i].stem);

		if (!map_get(&search->stems, stem))
			map_add(search->arena, &search->stems, arena_slice(search->arena, stem));
	}
}

/* Whether an entry is, or holds, a file that is named like a standard: 1, 0 or -1. */
static int has_standard(const struct search *search, const char *folder, const struct entry *entry,
			const char *application, struct error *err)
{
	const char *stem = path_stem(search->scratch, entry->name);
	const char *path = path_join(search->scratch, folder, entry->name);
	struct entries entries;
	int found = 0;

	if (entry->kind != ENTRY_FOLDER)
		return *stem && entry->name[strlen(stem)] &&
		       map_get(&search->stems, slice_of(stem)) &&
		       extensions_after(entry->name + strlen(stem) + 1, application);
	if (!*stem)
		return 0;
	if (folder_list(&entries, path, search->scratch, err) < 0)
		return -1;
	for (size_t i = 0; found == 0 && i < entries.len; i++)
		found = has_standard(search, path, &entries.items[i], application, err);
	return found;
}

static bool is_chosen(const struct strings *paths, const char *path)
{
	for (size_t i = 0; i < paths->len; i++)
		if (path_below(paths->items[i], path))
			return true;
	return paths->len == 0;
}

static int find_strays(struct search *search, const struct node *suite, struct error *err)
{
	struct arena *arena = search->arena;
	struct listing listing = { path_clean(
		arena, path_join(arena, suite->application->folder, suite->path)) };
	struct map listed = { 0 };

	if (!is_chosen(&search->request->paths, listing.folder))
		return 0;
	if (folder_list(&listing.entries, listing.folder, search->scratch, err) < 0 ||
	    layout_listed(&listed, &listing, search->scratch, err) < 0)
		return -1;
	for (size_t i = 0; i < listing.entries.len; i++) {
		const struct entry *entry = &listing.entries.items[i];
		const int is_stray = map_get(&listed, slice_of(entry->name)) ?
					     0 :
					     has_standard(search, listing.folder, entry,
							  suite->application->name, err);

		if (is_stray < 0)
			return -1;
		const char *path = is_stray ? path_join(arena, listing.folder, entry->name) : NULL;

		/* Each version of an application has its own tree of the same folders. */
		if (path && map_add(arena, &search->seen, slice_of(path)))
			strings_add(arena, &search->found->standards, path);
	}
	return 0;
}

int texttest_list_unattached(struct unattached *out, const struct suite *suite,
			     const struct suite_request *request, struct error *err)
{
	struct search search = { out, request, suite->arena, arena_new() };
	int status = 0;

	for (size_t i = 0; i < suite->cases.len; i++) {
		const struct test_case *test = suite->cases.items[i];

		if (strcmp(test->format, texttest_format.name) == 0 && !test->broken_reason)
			add_test(&search, test->source);
		arena_reset(search.scratch);
	}
	for (size_t i = 0; status == 0 && i < search.suites.len; i++) {
		status = find_strays(&search, search.suites.items[i], err);
		arena_reset(search.scratch);
	}
	arena_free(search.scratch);
	return status;
}
