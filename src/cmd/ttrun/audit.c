#include "cmd/ttrun/audit.h"

#include "advise/audit/report.h"
#include "base/file.h"
#include "base/path.h"
#include "compare/from_config.h"
#include "format/texttest/checks/sandbox.h"
#include "format/texttest/standards.h"
#include "format/texttest/variables.h"

struct auditor {
	const struct suite_request *request;
	struct audit audit;
	struct arena *scratch; /* reset after each test */
	struct map stems; /* of the standards that were seen */
	struct map seen; /* configs and suites, by their addresses */
	struct {
		VEC_OF(const struct node *);
	} suites;
	size_t broken;
};

static bool is_new(struct auditor *auditor, const void *object)
{
	const struct slice key = { (const char *)&object, sizeof(object) };

	return !map_get(&auditor->seen, key) && map_add(auditor->audit.arena, &auditor->seen,
							arena_slice(auditor->audit.arena, key));
}

static void add_rules(struct auditor *auditor, const struct scope *scope)
{
	const struct strings stems = config_stems(scope->config, scope->arena);

	for (size_t i = 0; i < stems.len; i++) {
		struct compare_spec spec;
		struct error reported_with_a_standard;

		if (compare_spec_from_config(&spec, scope->config, stems.items[i], &scope->env,
					     scope->arena, &reported_with_a_standard) == 0)
			audit_add_rules(&auditor->audit, &spec);
	}
}

static int add_standard(struct auditor *auditor, const struct result_set *set,
			const struct standard *standard, struct error *err)
{
	struct output output = { .name = standard->stem, .standard = standard->path };
	struct audited_standard audited = { standard->stem, standard->path, .spec = &output.spec };
	struct arena *arena = auditor->audit.arena;

	if (set->describe(set->context, &output, err) < 0 ||
	    file_view(&audited.text, standard->path, auditor->scratch, err) < 0)
		return -1;
	if (slice_starts_with(audited.text, ABSENCE_MARKER))
		return 0;
	if (!map_get(&auditor->stems, slice_of(standard->stem)))
		map_add(arena, &auditor->stems, arena_slice(arena, slice_of(standard->stem)));
	audited.is_stored_filtered = output.store_filtered;
	return audit_add_standard(&auditor->audit, &audited, auditor->scratch, err);
}

static int add_test(struct auditor *auditor, const struct test_case *test, struct error *err)
{
	const struct node *node = test->source;
	struct scope scope;

	if (test->broken_reason)
		return error_set(err, NOWHERE, "%s", test->broken_reason);
	if (scope_open(&scope, node, auditor->scratch, err) < 0 ||
	    variables_apply(&scope, NULL, NULL, err) < 0)
		return -1;
	if (is_new(auditor, scope.config))
		add_rules(auditor, &scope);
	for (node = node->parent; node && is_new(auditor, node); node = node->parent)
		VEC_PUSH(auditor->audit.arena, &auditor->suites, node);
	const struct result_set *set = standards_of(&scope);

	audit_add_test(&auditor->audit, test->id);
	for (size_t i = 0; i < set->standards.len; i++)
		if (add_standard(auditor, set, &set->standards.items[i], err) < 0)
			return -1;
	return 0;
}

/* Whether an entry is, or holds, a file that is named like a standard: 1, 0 or -1. */
static int has_standard(const struct auditor *auditor, const char *folder,
			const struct entry *entry, const char *application, struct error *err)
{
	const char *stem = file_stem(auditor->scratch, entry->name);
	const char *path = path_join(auditor->scratch, folder, entry->name);
	struct entries entries;
	int found = 0;

	if (entry->kind != ENTRY_FOLDER)
		return *stem && entry->name[strlen(stem)] &&
		       map_get(&auditor->stems, slice_of(stem)) &&
		       extensions_after(entry->name + strlen(stem) + 1, application);
	if (!*stem)
		return 0;
	if (folder_list(&entries, path, auditor->scratch, err) < 0)
		return -1;
	for (size_t i = 0; found == 0 && i < entries.len; i++)
		found = has_standard(auditor, path, &entries.items[i], application, err);
	return found;
}

/* The folders that a testsuite file of any version names. */
static int read_listed(struct map *out, const struct listing *listing, struct arena *arena,
		       struct error *err)
{
	const struct entries files = listing_starting_with(listing, "testsuite");

	for (size_t i = 0; i < files.len; i++) {
		struct definition_lines lines;

		if (files.items[i].kind == ENTRY_FOLDER)
			continue;
		if (definition_read(&lines, path_join(arena, listing->folder, files.items[i].name),
				    arena, err) < 0)
			return -1;
		for (size_t j = 0; j < lines.len; j++) {
			const char *name = path_clean(arena, lines.items[j].text);

			map_add(arena, out, (struct slice){ name, strcspn(name, "/") });
		}
	}
	return 0;
}

static bool is_chosen(const struct strings *paths, const char *path)
{
	for (size_t i = 0; i < paths->len; i++)
		if (path_below(paths->items[i], path))
			return true;
	return paths->len == 0;
}

static int find_strays(struct auditor *auditor, const struct node *suite, struct error *err)
{
	struct arena *arena = auditor->audit.arena;
	struct listing listing = { path_clean(
		arena, path_join(arena, suite->application->folder, suite->path)) };
	struct map listed = { 0 };

	if (!is_chosen(&auditor->request->paths, listing.folder))
		return 0;
	if (folder_list(&listing.entries, listing.folder, auditor->scratch, err) < 0 ||
	    read_listed(&listed, &listing, auditor->scratch, err) < 0)
		return -1;
	for (size_t i = 0; i < listing.entries.len; i++) {
		const struct entry *entry = &listing.entries.items[i];
		const int is_stray = map_get(&listed, slice_of(entry->name)) ?
					     0 :
					     has_standard(auditor, listing.folder, entry,
							  suite->application->name, err);

		if (is_stray < 0)
			return -1;
		const char *path = is_stray ? path_join(arena, listing.folder, entry->name) : NULL;

		/* Each version of an application has its own tree of the same folders. */
		if (path && map_add(arena, &auditor->seen, slice_of(path)))
			strings_add(arena, &auditor->audit.strays, path);
	}
	return 0;
}

static void survey(struct auditor *auditor, const struct cases *cases)
{
	struct error err;

	for (size_t i = 0; i < cases->len; i++) {
		const struct test_case *test = cases->items[i];

		if (strcmp(test->format, texttest_format.name) == 0 &&
		    add_test(auditor, test, &err) < 0) {
			message(NOWHERE, "%s: %s", test->id, err.message);
			auditor->broken++;
		}
		arena_reset(auditor->scratch);
	}
	for (size_t i = 0; i < auditor->suites.len; i++) {
		if (find_strays(auditor, auditor->suites.items[i], &err) < 0) {
			error_report(&err);
			auditor->broken++;
		}
		arena_reset(auditor->scratch);
	}
}

int run_audit(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	const struct cases *cases = &session->suite.cases;

	if (session_load(session, err) < 0)
		return -1;
	session_announce(session);
	const size_t others = cases->len - session_count(session, &texttest_format);

	if (cases->len == 0 && session->suite.problems.len == 0)
		return STATUS_SAME;
	if (others == cases->len)
		return error_set(err, NOWHERE,
				 "--audit is for TextTest suites, and none is chosen");
	if (others > 0)
		printf("not audited, as they are of other formats: %zu\n", others);
	fflush(stdout);
	const struct audit_style style = { settings->palette, settings->request.root,
					   settings->is_verbose };
	struct auditor auditor = { &settings->request,
				   { settings->arena, comparer_new() },
				   arena_new() };

	survey(&auditor, cases);
	const size_t faults = audit_write(stdout, &auditor.audit, &style);

	comparer_free(auditor.audit.comparer);
	arena_free(auditor.scratch);
	if (auditor.broken || session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be audited");
	return faults ? STATUS_DIFFERENT : STATUS_SAME;
}
