#include "format/plain/test.h"

#include "base/compression.h"
#include "base/path.h"
#include "format/standard.h"
#include "process/placeholders.h"

const char *plain_fill(const struct plain_test *test, const char *text, const char *root,
		       const char *(*quote)(struct arena *arena, const char *value),
		       struct arena *arena)
{
	struct placeholder places[] = { { "{file}", test->file },
					{ "{name}", test->name },
					{ "{dir}", test->folder },
					{ "{root}", root },
					{ 0 } };

	for (struct placeholder *place = places; quote && place->name; place++)
		place->value = quote(arena, place->value);
	return placeholders_fill(arena, text, places);
}

/* A file that is called as a stream keeps "./" before its name. */
static const char *result_name(const struct plain_test *test, const char *written,
			       struct arena *arena)
{
	if (is_stream_name(written))
		return written;
	const char *name =
		path_clean(arena, plain_fill(test, written, test->suite->root, NULL, arena));

	return is_stream_name(name) ? arena_printf(arena, "./%s", name) : name;
}

void plain_name_results(struct plain_test *test, struct arena *arena)
{
	const struct plain_settings *settings = test->settings;
	const char *root = test->suite->root;

	test->results = test->standards = (struct strings){ 0 };
	for (size_t i = 0; i < settings->results.len; i++) {
		const char *standard =
			plain_fill(test, settings->standards.items[i], root, NULL, arena);

		strings_add(arena, &test->results,
			    result_name(test, settings->results.items[i], arena));
		strings_add(arena, &test->standards,
			    path_clean(arena, path_join(arena, root, standard)));
	}
}

const char *plain_result_path(const struct trial *trial, const char *result)
{
	return arena_printf(trial->arena, "%s/%s%s", trial->sandbox,
			    is_stream_name(result) ? STREAM_PREFIX : "", result);
}

const struct plain_test *owner_of_standard(const struct map *standards, const char *path,
					   struct arena *arena)
{
	const char *unpacked = without_compression_suffix(path, arena),
		   *ending = path_suffix(unpacked);
	const struct plain_test *owner = map_get(standards, slice_of(path));

	return owner ? owner :
		       map_get(standards, is_alternative_ending(ending) ?
						  slice_between(unpacked, ending) :
						  slice_of(unpacked));
}
