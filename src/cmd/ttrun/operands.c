#include "cmd/ttrun/operands.h"

#include "base/path.h"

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
	const size_t count = MIN(request->paths.len, settings->typed_paths.len);
	struct strings idle = { 0 };

	if (count == 1 && suite->cases.len > 0)
		return idle;
	const struct map places = count ? places_of(&suite->cases, request->root, settings->arena) :
					  (struct map){ 0 };

	for (size_t i = 0; i < count; i++) {
		const char *path = request->paths.items[i];

		if (suite->cases.len == 0 || (!map_get(&places, slice_of(path)) &&
					      !holds_test(request, path, settings->arena)))
			strings_add(settings->arena, &idle, settings->typed_paths.items[i]);
	}
	return idle;
}

int operands_load(struct suite *out, const struct settings *settings, struct error *err)
{
	struct arena *arena = settings->arena;

	if (suite_load(out, &settings->request, arena, err) < 0)
		return -1;
	const struct strings idle = idle_paths(out, settings);

	for (size_t i = 0; out->cases.len > 0 && i < idle.len; i++)
		strings_add(arena, &out->problems,
			    arena_printf(arena, "%s: found no test there", idle.items[i]));
	return 0;
}
