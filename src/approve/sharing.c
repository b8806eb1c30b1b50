#include "approve/sharing.h"

#include "base/file.h"
#include "base/path.h"
#include "compare/strictness.h"

enum { MAX_LINKS = 40 };

bool batch_changes_old_files(const struct batch *batch)
{
	for (size_t i = 0; i < batch->files.len; i++)
		if (!batch->files.items[i]->refusal && batch->files.items[i]->before.exists)
			return true;
	return false;
}

/* A link on the way to the standard may be deleted too. */
static struct planned_file *planned_change(const struct batch *batch, const char *path)
{
	for (int hops = 0; hops < MAX_LINKS; hops++) {
		const char *real = real_place(path, batch->scratch);
		struct planned_file *file = map_get(&batch->by_real_path, slice_of(real));
		const char *target = file ? NULL : link_text(batch->scratch, real);

		if (!target)
			return file;
		path = path_join(batch->scratch, path_folder(batch->scratch, real), target);
	}
	return NULL;
}

static bool has_asked(const struct planned_file *file, const struct result *result,
		      const char *name)
{
	const struct strings *names = result ? map_get(&file->askers, slice_of(result->id)) : NULL;

	return names && strings_contain(names, name);
}

/* Returns false if the run kept no word of it.  `*path` is NULL if it was missing. */
static bool find_output(const char **path, const struct result *result, const char *name)
{
	for (size_t i = 0; result && i < result->baseline.kept.len; i++) {
		*path = result->baseline.kept.items[i].path;
		if (strcmp(result->baseline.kept.items[i].name, name) == 0)
			return !*path || file_exists(*path);
	}
	for (size_t i = 0; result && i < result->outputs.len; i++) {
		*path = result->outputs.items[i]->actual;
		if (strcmp(result->outputs.items[i]->name, name) == 0)
			return !*path || file_exists(*path);
	}
	return false;
}

void batch_protect(struct batch *batch, const char *test_id, const struct output *use,
		   const struct result *latest)
{
	arena_reset(batch->scratch);
	struct planned_file *file = use->standard ? planned_change(batch, use->standard) : NULL;

	if (!file || file->refusal || !file->before.exists || has_asked(file, latest, use->name))
		return;
	const struct side old = { use->standard }, new = { use->standard, file->content };
	const struct compare_spec exact = spec_without_tolerance(&use->spec);
	struct side actual = { 0 };

	if (find_output(&actual.path, latest, use->name)) {
		if (!actual.path || !batch_passes(batch, &use->spec, old, actual) ||
		    (new.text.ptr &&batch_passes(batch, &use->spec, new, actual)))
			return;
	} else if (new.text.ptr && batch_passes(batch, &exact, new, old)) {
		return;
	}
	file->refusal = arena_printf(
		batch->arena,
		"%s: not approved: it is also the standard of %s, which %s; give %s a standard of its own, or run both and approve them together",
		file->real_path, test_id,
		latest && latest->verdict == VERDICT_PASS ? "passed with it" :
							    "may need it as it is",
		file->test_id);
}
