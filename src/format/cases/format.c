/* format.c: case lists as cases: each entry of each list, on each target. */
#include <strings.h>

#include "base/folder.h"
#include "base/path.h"
#include "config/ini.h"
#include "format/cases/plan.h"
#include "model/record.h"
#include "report/grid.h"

struct targets {
	VEC_OF(struct target);
};

struct loader {
	struct suite *suite;
	const struct suite_request *request;
	struct targets targets;
	struct map ids;
};

static bool owns(const struct suite_request *request, const char *path)
{
	if (strcasecmp(path_base(path), LIST_NAME) != 0)
		return false;
	if (!request->is_nonrecursive)
		return true;
	if (request->paths.len == 0)
		return strcasecmp(path, LIST_NAME) == 0;
	for (size_t i = 0; i < request->paths.len; i++) {
		const char *chosen = path_below(request->root, request->paths.items[i]);
		const char *rest = chosen && *chosen ? path_below(chosen, path) : path;

		if (chosen && rest && !strchr(rest, '/'))
			return true;
	}
	return false;
}

static int read_targets(struct loader *loader, struct error *err)
{
	struct arena *arena = loader->suite->arena;
	const struct suite_request *request = loader->request;
	const struct strings names = targets_requested(request, arena);
	struct map seen = { 0 };

	for (size_t i = 0; i < names.len; i++) {
		struct target target;

		if (!map_add(arena, &seen, slice_of(names.items[i])))
			continue;
		if (target_read(&target, names.items[i], request, arena, err) < 0)
			return -1;
		VEC_PUSH(arena, &loader->targets, target);
	}
	return 0;
}

static struct test_case *add_case(const struct loader *loader, const char *id, struct location at)
{
	struct test_case *test = ARENA_NEW(loader->suite->arena, struct test_case);

	*test = (struct test_case){ id, case_list_format.name, at, .make_plan = pairing_plan };
	VEC_PUSH(loader->suite->arena, &loader->suite->cases, test);
	return test;
}

/* "FOLDER/NAME", and "FOLDER/NAME #2" for a name that comes again. */
static const char *unique_name(struct loader *loader, const char *folder, const char *name)
{
	struct arena *arena = loader->suite->arena;
	const char *plain = arena_printf(arena, "%s%s%s", folder, *folder ? "/" : "", name);
	size_t *count = map_get(&loader->ids, slice_of(plain));

	if (!count)
		map_put(arena, &loader->ids, slice_of(plain), count = ARENA_NEW(arena, size_t));
	return ++*count == 1 ? plain : arena_printf(arena, "%s #%zu", plain, *count);
}

static void add_entry(struct loader *loader, const struct listed *listed, size_t index)
{
	struct arena *arena = loader->suite->arena;
	const char *folder = path_below(loader->request->root, listed->folder);
	const char *name = unique_name(loader, folder, listed->name);

	for (size_t i = 0; i < loader->targets.len; i++) {
		const struct target *target = &loader->targets.items[i];
		struct test_case *test = add_case(
			loader, arena_printf(arena, "%s@%s", name, target->name), listed->at);
		struct pairing *pairing = test->source = ARENA_NEW(arena, struct pairing);

		*pairing = (struct pairing){ listed, target };
		test->broken_reason = listed->problem;
		if (!listed->problem)
			pairing->skip_reason = pairing_skip_reason(pairing, arena);
		if (!pairing->skip_reason)
			test->sandbox = arena_printf(arena, "%s/%zu@%s",
						     path_join(arena, "ttkit-cases", folder),
						     index + 1, target->name);
	}
}

static bool is_listed(const struct case_list *listing, const char *file, struct arena *arena)
{
	const struct slice stem = { file, strlen(file) - strlen(path_suffix(file)) };

	for (size_t i = 0; i < listing->len; i++) {
		const struct listed *listed = &listing->items[i];

		if (listed->files.len ? strings_contain(&listed->files, file) :
					slice_is(stem, listed_stem(listed, arena)))
			return true;
	}
	return false;
}

static bool is_model(const struct loader *loader, const char *file)
{
	for (size_t i = 0; i < loader->targets.len; i++)
		if (strings_contain(&loader->targets.items[i].suffixes, path_suffix(file)))
			return true;
	return false;
}

/* --allfiles: such a model only has to run. */
static int add_unlisted(struct case_list *listing, const struct loader *loader, const char *path,
			struct error *err)
{
	struct arena *arena = loader->suite->arena;
	const char *folder = path_folder(arena, path);
	struct entries entries;

	if (folder_list(&entries, folder, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		struct listed listed = { entries.items[i].name, IN_FILE(path), folder };

		if (!is_model(loader, listed.name) || is_listed(listing, listed.name, arena))
			continue;
		strings_add(arena, &listed.files, listed.name);
		VEC_PUSH(arena, listing, listed);
	}
	return 0;
}

static int load_list(struct loader *loader, const char *path, struct error *err)
{
	struct arena *arena = loader->suite->arena;
	const struct strings known = target_names(loader->request->settings, arena);
	struct case_list listing;

	if (loader->targets.len == 0)
		return error_set(err, IN_FILE(path), "needs a target: %s%s",
				 known.len ? "give --target, with one of " :
					     "describe one in ttkit.ini, and give --target",
				 strings_join(arena, &known, ", "));
	if (listing_read(&listing, path, arena, err) < 0 ||
	    (loader->request->runs_unlisted && add_unlisted(&listing, loader, path, err) < 0))
		return -1;
	for (size_t i = 0; i < listing.len; i++)
		add_entry(loader, &listing.items[i], i);
	return 0;
}

static int load(struct suite *suite, const struct suite_request *request,
		const struct strings *files, struct error *err)
{
	struct loader loader = { suite, request };

	if (read_targets(&loader, err) < 0)
		return -1;
	for (size_t i = 0; i < files->len; i++) {
		const char *path = path_join(suite->arena, request->root, files->items[i]);

		if (load_list(&loader, path, err) < 0)
			add_case(&loader, files->items[i], IN_FILE(path))->broken_reason =
				arena_strdup(suite->arena, err->message);
	}
	return 0;
}

static bool excludes_others(const struct suite_request *request)
{
	return request->has_list_folder;
}

static const char *target_of(const char *id)
{
	const char *at = strrchr(id, '@');

	return at ? at + 1 : NULL;
}

/* The verdicts, as cases by targets. */
static int report(const struct finished_run *run, struct error *err)
{
	const struct suite *suite = run->suite;
	struct cases own = { 0 };
	struct record record;

	for (size_t i = 0; i < suite->cases.len; i++)
		if (strcmp(suite->cases.items[i]->format, case_list_format.name) == 0)
			VEC_PUSH(suite->arena, &own, suite->cases.items[i]);
	if (own.len == 0)
		return 0;
	if (record_read(&record, run->directory, NULL, suite->arena, err) < 0)
		return -1;
	const struct grid grid = grid_of(&own, &record.results, suite_target_of, suite->arena);

	grid_write(stdout, &grid, run->palette);
	return 0;
}

/* A case's expected values stand in its list, so it has no standards and takes no rules. */
const struct suite_format case_list_format = {
	.name = "cases",
	.owns = owns,
	.check_keys = targets_check_keys,
	.load = load,
	.own_sections = "target.",
	.excludes_others = excludes_others,
	.target_of = target_of,
	.target_names = target_names,
	.report = report,
};
