#include "run/revision/outputs.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/unpack.h"
#include "config/glob.h"

struct pairing {
	struct difference *all;
	const struct differential *how;
	struct comparer *comparer;
	struct arena *arena;

	/* Of the folders at hand. */
	const struct sandbox_layout *layout; /* NULL until a case has had one */
	const char *id;
	bool is_silent; /* the case printed nothing, which is no output */
	bool is_root;
};

static void add(const struct pairing *pairing, struct difference *file, const char *id,
		const char *name)
{
	file->name = path_join(pairing->arena, id, name);
	pairing->all->same &= file->same;
	if (!pairing->all->trouble)
		pairing->all->trouble = file->trouble;
	VEC_PUSH(pairing->arena, &pairing->all->files, file);
}

static struct difference *new_file(const struct pairing *pairing)
{
	struct difference *file = ARENA_NEW(pairing->arena, struct difference);

	file->shape = SHAPE_BYTES;
	return file;
}

static void add_trouble(const struct pairing *pairing, const char *id, const char *name,
			const char *trouble)
{
	struct difference *file = new_file(pairing);

	file->trouble = arena_strdup(pairing->arena, trouble);
	add(pairing, file, id, name);
}

static void leave_out(const struct pairing *pairing, const char *name, const char *reason)
{
	struct difference *file = new_file(pairing);

	file->same = true;
	strings_add(pairing->arena, &file->notes, reason);
	add(pairing, file, pairing->id, name);
}

static const char *why_left_out(const struct pairing *pairing, const char *name)
{
	const struct strings *excluded = &pairing->how->excluded;
	const char *folder = path_folder(pairing->arena, name);

	for (size_t i = 0; i < excluded->len; i++)
		if (glob_matches(excluded->items[i], name) ||
		    glob_matches(excluded->items[i], path_base(name)))
			return arena_printf(pairing->arena, "[differential] exclude has %s",
					    excluded->items[i]);
	if (pairing->is_root && strchr(name, '/') && (*folder == '.' || strstr(folder, "/.")))
		return "it is in a hidden folder";
	return NULL;
}

static const struct compare_spec *spec_of_file(void *context, const char *name, struct arena *arena)
{
	struct pairing *pairing = context;
	const char *reason = why_left_out(pairing, name);

	(void)arena;
	if (!pairing->is_root &&
	    (path_below(pairing->layout->private_folder, name) ||
	     (pairing->is_silent && strcmp(name, pairing->layout->stdout_name) == 0)))
		return NULL;
	if (reason)
		leave_out(pairing, name, reason);
	return reason ? NULL : &pairing->how->spec;
}

static bool has_content(const char *path)
{
	struct stat about;

	return stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
}

static bool has_printed(const struct pairing *pairing, const struct result *result)
{
	return has_content(
		path_join(pairing->arena, result->sandbox, pairing->layout->stdout_name));
}

static bool has_private_content(const struct pairing *pairing, const struct result *result)
{
	const char *folder =
		path_join(pairing->arena, result->sandbox, pairing->layout->private_folder);
	struct entries entries = { 0 };
	struct error ignored;

	if (folder_list(&entries, folder, pairing->arena, &ignored) < 0)
		return false;
	for (size_t i = 0; i < entries.len; i++)
		if (has_content(path_join(pairing->arena, folder, entries.items[i].name)))
			return true;
	return false;
}

/* `names` is NULL for every file. */
static void compare_files(struct pairing *pairing, const char *id, const char *old, const char *new,
			  const struct strings *names)
{
	const struct folder_choice choice = { spec_of_file, pairing, names };
	const struct comparison request = {
		&pairing->how->spec, { old }, { new }, .folders = &choice
	};
	struct difference folder;
	struct error err;

	if (compare(&folder, pairing->comparer, &request, pairing->arena, &err) < 0) {
		add_trouble(pairing, id, "", err.message);
		return;
	}
	for (size_t i = 0; i < folder.files.len; i++)
		add(pairing, folder.files.items[i], id, folder.files.items[i]->name);
}

static void compare_sandboxes(struct pairing *pairing, const struct result *old,
			      const struct result *new)
{
	pairing->id = new->id;
	pairing->is_silent = !has_printed(pairing, old) && !has_printed(pairing, new);
	if (has_private_content(pairing, old) || has_private_content(pairing, new))
		leave_out(pairing, pairing->layout->private_folder,
			  pairing->layout->private_content);
	compare_files(pairing, new->id, old->sandbox, new->sandbox, NULL);
}

/* A case may run in the root, and which of them wrote a file there is not known. */
static void compare_roots(struct pairing *pairing)
{
	static const char id[] = "{root}";
	const struct tree_pair *trees = pairing->how->trees;
	struct strings names;
	struct error err;

	pairing->id = id;
	pairing->is_root = true;
	if (written_since(&names, pairing->how->start, trees, pairing->arena, &err) < 0)
		add_trouble(pairing, id, "", err.message);
	else
		compare_files(pairing, id, trees->old.root, trees->new.root, &names);
}

static bool names_a_path(const struct pairing *pairing, const char *file, struct arena *arena)
{
	struct slice text;
	struct error ignored; /* comparing will meet it too */

	if (file_view_unpacked(&text, file, arena, &ignored) < 0)
		return false;
	for (size_t i = 0; i < pairing->how->paths.len; i++)
		if (slice_find(text, slice_of(pairing->how->paths.items[i])))
			return true;
	return false;
}

/* Any rule also evens out line ends, so ours are added only where they have something to hide. */
static struct compare_spec spec_of_output(const struct pairing *pairing,
					  const struct output *output, struct arena *scratch)
{
	const struct rule_texts *own = &output->spec.filter.run_dependent;
	struct compare_spec spec = output->spec;

	if (!names_a_path(pairing, output->actual, scratch))
		return spec;
	spec.filter.run_dependent = (struct rule_texts){ 0 };
	for (size_t i = 0; i < own->len; i++)
		VEC_PUSH(pairing->arena, &spec.filter.run_dependent, own->items[i]);
	for (size_t i = 0; i < pairing->how->path_rules.len; i++)
		VEC_PUSH(pairing->arena, &spec.filter.run_dependent,
			 pairing->how->path_rules.items[i]);
	return spec;
}

static void compare_output(const struct pairing *pairing, const char *id, const struct output *old,
			   const struct output *new)
{
	struct arena *scratch = arena_new();
	struct compare_spec *spec = ARENA_NEW(pairing->arena, struct compare_spec);
	struct comparison request = {
		spec, { old->actual }, { new->actual }, .verdict_only = true
	};
	struct difference *file = new_file(pairing);
	struct difference verdict;
	struct error err;

	/* Most are the same, and nothing of those need be kept. */
	*spec = spec_of_output(pairing, new, scratch);
	int status = compare(&verdict, pairing->comparer, &request, scratch, &err);

	file->same = status == 0 && verdict.same;
	arena_free(scratch);
	request.verdict_only = false;
	if (status == 0 && !file->same)
		status = compare(file, pairing->comparer, &request, pairing->arena, &err);
	if (status < 0)
		add_trouble(pairing, id, new->name, err.message);
	else
		add(pairing, file, id, new->name);
}

static void add_one_sided(const struct pairing *pairing, const struct result *has,
			  const struct result *lacks, const char *note)
{
	for (size_t i = 0; i < has->outputs.len; i++) {
		const char *name = has->outputs.items[i]->name;

		if (!result_written(has, name) || result_written(lacks, name))
			continue;
		struct difference *file = new_file(pairing);

		file->is_one_sided = true;
		strings_add(pairing->arena, &file->notes, note);
		add(pairing, file, has->id, name);
	}
}

static void compare_results(const struct pairing *pairing, const struct result *old,
			    const struct result *new)
{
	for (size_t i = 0; i < new->outputs.len; i++) {
		const struct output *output = new->outputs.items[i];
		const struct output *before = result_written(old, output->name);

		if (before && output->actual)
			compare_output(pairing, new->id, before, output);
	}
	add_one_sided(pairing, old, new, "only the old tree writes it");
	add_one_sided(pairing, new, old, "only the new tree writes it");
}

static const char *why_unusable(const struct result *result, const char *side, struct arena *arena)
{
	if (!result)
		return arena_printf(arena, "the %s tree has no such test", side);
	if (result->verdict == VERDICT_PASS && result->sandbox)
		return NULL;
	return arena_printf(arena, "in the %s tree it is '%s': %s", side,
			    verdict_name(result->verdict), result->summary ? result->summary : "");
}

static const struct finding *status_finding(const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		/* A test that discards its exit code expects any. */
		if (finding->unexpected_status &&
		    (finding->verdict == VERDICT_FAIL || result_written(result, finding->name)))
			return finding;
	}
	return NULL;
}

const struct finding *shared_failure(const struct result *old, const struct result *new)
{
	const struct finding *before = status_finding(old), *now = status_finding(new);

	return before && now && before->unexpected_status == now->unexpected_status ? now : NULL;
}

static void compare_case(struct pairing *pairing, const struct result *old,
			 const struct result *new)
{
	const char *trouble = why_unusable(new, "new", pairing->arena);

	/* Skipped, or failing as expected, on both sides. */
	if (old && old->verdict == new->verdict &&
	    (new->verdict == VERDICT_SKIP || new->verdict == VERDICT_KNOWN))
		return;
	if (!trouble)
		trouble = why_unusable(old, "old", pairing->arena);
	if (!trouble && old && shared_failure(old, new))
		trouble = arena_printf(pairing->arena,
				       "both sides exit with status %u, which the test does not "
				       "expect; does it need a file that git ignores?",
				       shared_failure(old, new)->unexpected_status);
	const struct sandbox_layout *layout = suite_format_named(new->format)->sandbox_layout;

	if (trouble || !old) {
		add_trouble(pairing, new->id, "", trouble);
	} else if (layout) {
		pairing->layout = layout;
		compare_sandboxes(pairing, old, new);
	} else {
		compare_results(pairing, old, new);
	}
}

void outputs_compare(struct difference *out, const struct differential *how,
		     const struct results *old, const struct results *new, struct arena *arena)
{
	struct pairing pairing = { out, how, comparer_new_in(arena), arena };
	struct map old_by_id = { 0 };

	*out = (struct difference){ .shape = SHAPE_FOLDER, .same = true };
	for (size_t i = 0; i < old->len; i++)
		map_put(arena, &old_by_id, slice_of(old->items[i]->id), old->items[i]);
	for (size_t i = 0; i < new->len; i++)
		compare_case(&pairing, map_get(&old_by_id, slice_of(new->items[i]->id)),
			     new->items[i]);
	if (pairing.layout)
		compare_roots(&pairing);
}
