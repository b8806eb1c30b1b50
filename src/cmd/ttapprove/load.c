#include "cmd/ttapprove/load.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "format/suite.h"
#include "model/history.h"

struct strings likely_roots(const struct results_source *source, struct arena *arena)
{
	const char *home = getenv("TEXTTEST_HOME");
	struct strings roots = { 0 };

	if (source->root) {
		strings_add(arena, &roots, path_absolute(arena, source->root));
		return roots;
	}
	if (source->first_test && file_exists(source->first_test))
		strings_add(arena, &roots, suite_find_root(arena, source->first_test));
	strings_add(arena, &roots,
		    home && *home ? path_absolute(arena, home) : suite_find_root(arena, "."));
	return roots;
}

/* Once a test's folder is deleted or renamed, its last result means nothing.  Only where a test is
 * no folder can a new standard need a folder that is not there yet. */
static bool is_of_removed_test(const struct result *result, struct arena *arena)
{
	const bool has_folder = suite_format_named(result->format)->has_test_folders;

	for (size_t i = 0; i < result->outputs.len; i++) {
		const struct output *output = result->outputs.items[i];

		if (!output->destination || (!output->standard && !has_folder) ||
		    is_folder(path_folder(arena, output->destination)))
			return false;
	}
	return result->outputs.len > 0;
}

/* In a home folder, the tests of every project below it would count. */
static void drop_other_projects(struct results *results, const char *root, struct arena *arena)
{
	const char *real_root = path_real(arena, root);
	size_t kept = 0;

	for (size_t i = 0; i < results->len; i++) {
		const char *other = results->items[i]->run->root;

		if (other == root ||
		    history_is_same_project(real_root, path_real(arena, other), arena))
			results->items[kept++] = results->items[i];
	}
	results->len = kept;
}

static int load_latest(struct results *out, const char **root, const struct strings *roots,
		       struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < roots->len; i++) {
		*root = roots->items[i];
		if (history_latest(out, *root, arena, err) < 0)
			return -1;
		drop_other_projects(out, *root, arena);
		if (out->len > 0)
			return 0;
	}
	return error_set(err, IN_FILE(*root),
			 "no test under this root has a result; run ttrun first");
}

/* False if the record names standards, and neither they nor the folders for new ones are there. */
static bool fits_root(const struct record *record, struct arena *arena)
{
	bool names_any = false;

	for (size_t i = 0; i < record->results.len; i++) {
		const struct outputs *outputs = &record->results.items[i]->outputs;

		for (size_t j = 0; j < outputs->len; j++) {
			const struct output *output = outputs->items[j];

			if (!output->destination || !path_below(record->root, output->destination))
				continue;
			if (is_folder(path_folder(arena, output->destination)))
				return true;
			names_any = true;
		}
	}
	return !names_any;
}

/* A record from elsewhere is not trusted to name any file of this machine. */
static void confine_to_root(const struct record *record, struct arena *arena)
{
	for (size_t i = 0; i < record->results.len; i++) {
		const struct outputs *outputs = &record->results.items[i]->outputs;

		for (size_t j = 0; j < outputs->len; j++) {
			const struct output *output = outputs->items[j];

			if (!output->destination || output->state == OUTPUT_SAME ||
			    path_below(record->root, path_clean(arena, output->destination)))
				continue;
			struct output *confined = ARENA_NEW(arena, struct output);

			warning(IN_FILE(output->destination),
				"is outside the root, where --run-dir writes nothing");
			*confined = *output;
			confined->destination = NULL;
			outputs->items[j] = confined;
		}
	}
}

/* The run may have been made elsewhere, so the root that it stores is the last to be tried. */
static int load_run(struct results *out, const char **root, const struct results_source *source,
		    const struct strings *roots, struct arena *arena, struct error *err)
{
	const char *directory = path_absolute(arena, source->run_dir);
	struct record *record = ARENA_NEW(arena, struct record);

	for (size_t i = 0; i < roots->len + !source->root; i++) {
		const bool is_stored = i == roots->len;

		if (record_read(record, directory, is_stored ? NULL : roots->items[i], arena, err) <
		    0)
			return -1;
		if (fits_root(record, arena) ||
		    (is_stored && strings_contain(roots, record->root))) {
			confine_to_root(record, arena);
			*out = record->results;
			*root = record->root;
			return 0;
		}
	}
	return error_set(err, IN_FILE(source->run_dir),
			 "its tests are not under %s; give their root with -d", roots->items[0]);
}

int load_results(struct results *out, const char **root, const struct results_source *source,
		 struct arena *arena, struct error *err)
{
	const struct strings roots = likely_roots(source, arena);
	struct results all = { 0 };

	if (source->root && !is_folder(source->root))
		return error_set(err, IN_FILE(source->root), "is not a folder");
	if (source->run_dir ? load_run(&all, root, source, &roots, arena, err) < 0 :
			      load_latest(&all, root, &roots, arena, err) < 0)
		return -1;
	*out = (struct results){ 0 };
	for (size_t i = 0; i < all.len; i++) {
		if (!is_of_removed_test(all.items[i], arena))
			VEC_PUSH(arena, out, all.items[i]);
		else if (source->run_dir)
			warning(NOWHERE, "%s is passed over, since its folder is not here",
				all.items[i]->id);
	}
	results_sort(out);
	return 0;
}
