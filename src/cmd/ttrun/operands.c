#include "cmd/ttrun/operands.h"

#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"

void operands_take_ids(struct settings *settings, struct strings *operands)
{
	const char *home = settings->texttest.home;

	for (size_t i = 0; i < operands->len; i++) {
		const char *word = operands->items[i];
		const bool is_path = file_exists(word) ||
				     (home && file_exists(path_join(settings->arena, home, word)));
		/* These modes choose no tests, so a word that is no path is an error. */
		const bool needs_path = settings->lists_unlisted || settings->lists_targets ||
					settings->typed_test.name ||
					settings->request.has_list_folder;

		strings_add(settings->arena,
			    is_path || needs_path ? &settings->typed_paths : &settings->typed_ids,
			    word);
	}
	*operands = settings->typed_paths;
}

/* Every file that holds a loaded test, and every folder above one. */
static struct map places_of(const struct cases *cases, const char *root, struct arena *arena)
{
	struct map places = { 0 };

	for (size_t i = 0; i < cases->len; i++) {
		const char *file = cases->items[i]->at.file;
		const char *path = file ? path_clean(arena, path_join(arena, root, file)) : "/";

		while (map_add(arena, &places, slice_of(path)))
			path = path_folder(arena, path);
	}
	return places;
}

/* A test may be a folder that a file elsewhere lists, so only its reader can tell. */
static bool holds_test(const struct suite_request *request, const char *path, struct arena *arena)
{
	struct suite_request alone = *request;
	struct suite suite;
	struct error err;

	alone.paths = (struct strings){ 0 };
	strings_add(arena, &alone.paths, path);
	return suite_load(&suite, &alone, arena, &err) == 0 && suite.cases.len > 0;
}

/* Those of the PATHs, as they were typed, that gave `suite` no test. */
static struct strings idle_paths(const struct suite *suite, const struct settings *settings)
{
	const struct suite_request *request = &settings->request;
	const struct strings *typed = &settings->typed_paths;
	struct arena *arena = settings->arena;
	struct strings idle = { 0 };

	if (typed->len == 0 || suite->cases.len == 0)
		return *typed;
	if (typed->len == 1)
		return idle;
	const struct map places = places_of(&suite->cases, request->root, arena);

	for (size_t i = 0; i < typed->len; i++) {
		/* The request has no paths if the root is among them. */
		const char *path = request->paths.len == typed->len ?
					   request->paths.items[i] :
					   path_absolute(arena, typed->items[i]);

		if (path_below(request->root, path) && !map_get(&places, slice_of(path)) &&
		    !holds_test(request, path, arena))
			strings_add(arena, &idle, typed->items[i]);
	}
	return idle;
}

static struct map ids_of(const struct cases *cases, struct arena *arena)
{
	struct map ids = { 0 };

	for (size_t i = 0; i < cases->len; i++)
		map_add(arena, &ids, slice_of(cases->items[i]->id));
	return ids;
}

static int refuse_operand(const char *word, const struct suite *all, struct error *err)
{
	struct suggestion suggestion = { .typed = word };

	for (size_t i = 0; i < all->cases.len; i++)
		suggestion_offer(&suggestion, all->cases.items[i]->id);
	return error_set(err, IN_FILE(word), "no such file or folder, and no test has that id%s",
			 suggestion_text(all->arena, &suggestion));
}

/* Add to `suite` the tests whose ids were typed.  `idle` loses the paths that are ids too. */
static int add_by_id(struct suite *suite, struct strings *idle, const struct settings *settings,
		     struct error *err)
{
	struct arena *arena = settings->arena;
	struct suite_request everything = settings->request;
	struct choice named = { .is_exact = settings->choice.is_exact };
	struct strings left = { 0 };
	struct suite all;

	everything.paths = (struct strings){ 0 };
	if (suite_load(&all, &everything, arena, err) < 0)
		return settings->typed_ids.len > 0 ? -1 : 0;
	const struct map known = ids_of(&all.cases, arena);

	for (size_t i = 0; i < settings->typed_ids.len; i++)
		if (!map_get(&known, slice_of(settings->typed_ids.items[i])))
			return refuse_operand(settings->typed_ids.items[i], &all, err);
	strings_extend(arena, &named.ids, &settings->typed_ids);
	for (size_t i = 0; i < idle->len; i++)
		strings_add(arena, map_get(&known, slice_of(idle->items[i])) ? &named.ids : &left,
			    idle->items[i]);
	if (named.ids.len == 0)
		return 0;
	for (size_t i = 0; i < suite->cases.len; i++)
		strings_add(arena, &named.ids, suite->cases.items[i]->id);
	*idle = left;
	*suite = all;
	for (size_t i = 0; i < suite->watched.len; i++)
		suite->watched.items[i].is_partial = true;
	return cases_choose(&suite->cases, &named, arena, err);
}

int operands_load(struct suite *out, const struct settings *settings, struct error *err)
{
	struct arena *arena = settings->arena;
	const bool has_ids = settings->typed_ids.len > 0;

	*out = (struct suite){ .arena = arena };
	if ((!has_ids || settings->typed_paths.len > 0) &&
	    suite_load(out, &settings->request, arena, err) < 0)
		return -1;
	struct strings idle = idle_paths(out, settings);

	if ((has_ids || (idle.len > 0 && settings->request.paths.len > 0)) &&
	    add_by_id(out, &idle, settings, err) < 0)
		return -1;
	for (size_t i = 0; out->cases.len > 0 && i < idle.len; i++)
		strings_add(arena, &out->problems,
			    arena_printf(arena, "%s: found no test there", idle.items[i]));
	return 0;
}
