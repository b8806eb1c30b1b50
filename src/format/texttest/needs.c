#include "format/texttest/needs.h"

#include "base/file.h"
#include "base/path.h"
#include "format/texttest/settings.h"

enum { MAX_CORES = 1 << 20 };

static int add_predecessor(struct needs *needs, const struct application *application,
			   const struct config_value *value, struct error *err)
{
	struct arena *arena = application->site->arena;
	const char *path =
		path_clean(arena, config_expand(arena, &application->environment, value, ""));
	const char *folder = path_join(arena, application->folder, path);
	const struct listing *listing;

	if (path_escapes(arena, path) || !is_folder(folder))
		return error_set(err, value->at,
				 "run_after needs a test's path from %s, and '%s' is none",
				 application->folder, path);
	if (cache_listing(&listing, &application->site->files, folder, err) < 0)
		return -1;
	if (listing_has(listing, "testsuite", application->name))
		return error_set(err, value->at, "run_after needs a test, and '%s' is a suite",
				 path);
	strings_add(arena, &needs->after, arena_printf(arena, "%s:%s", application->label, path));
	return 0;
}

int needs_read(const struct needs **out, const struct node *node, struct error *err)
{
	const struct application *application = node->application;
	struct arena *arena = application->site->arena;
	const struct config_value *cores = config_scalar(node->config, "test_cores");
	const struct config_value *alone = config_scalar(node->config, "run_alone");
	const struct config_values *after = config_list(node->config, "run_after");
	bool is_alone;
	long core_count = 1;

	*out = NULL;
	if (!cores && !alone && after->len == 0)
		return 0;
	if (setting_integer(&core_count, "test_cores", cores, &application->environment, arena,
			    err) < 0)
		return -1;
	if (cores && (core_count < 1 || core_count > MAX_CORES))
		return error_set(err, cores->at, "test_cores must be from 1 to %d", MAX_CORES);
	if (setting_switch(&is_alone, node->config, "run_alone", &application->environment, arena,
			   err) < 0)
		return -1;
	struct needs *needs = ARENA_NEW(arena, struct needs);

	needs->cores = (unsigned)core_count;
	needs->alone = is_alone;
	for (size_t i = 0; i < after->len; i++)
		if (add_predecessor(needs, application, &after->items[i], err) < 0)
			return -1;
	*out = needs;
	return 0;
}

const struct needs *needs_of_test(const struct needs *inherited, const char *id,
				  struct arena *arena)
{
	if (!inherited || !strings_contain(&inherited->after, id))
		return inherited;
	struct needs *own = ARENA_NEW(arena, struct needs);

	*own = (struct needs){ .cores = inherited->cores, .alone = inherited->alone };
	for (size_t i = 0; strcmp(inherited->after.items[i], id) != 0; i++)
		strings_add(arena, &own->after, inherited->after.items[i]);
	return own;
}
