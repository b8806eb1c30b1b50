#include "run/revision/tree.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "config/ini.h"
#include "process/environment.h"
#include "process/placeholders.h"
#include "process/process.h"
#include "process/supervise.h"
#include "process/words.h"
#include "run/revision/git.h"
#include "run/revision/watch.h"

enum { SHORT_HASH = 12 };

static const char section[] = "revision";
static const char *const keys[] = { "build", "path", "environment", NULL };

static int words_of(struct strings *out, const struct ini *settings, const char *key,
		    const char *root, struct arena *arena, struct error *err)
{
	const struct placeholder places[] = { { "{root}", root }, { 0 } };
	const char *text = ini_text(settings, section, key);

	*out = (struct strings){ 0 };
	if (text && words_split(out, text, ini_location(settings, section, key), arena, err) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++)
		out->items[i] = placeholders_fill(arena, out->items[i], places);
	return 0;
}

static int path_of(struct strings *out, const struct source_tree *tree, const struct ini *settings,
		   struct arena *arena, struct error *err)
{
	if (words_of(out, settings, "path", tree->root, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++)
		out->items[i] = path_clean(arena, path_join(arena, tree->root, out->items[i]));
	return 0;
}

static int environment_of(struct strings *env, const struct source_tree *tree,
			  const struct ini *settings, struct arena *arena, struct error *err)
{
	const char *inherited = environment_get(env, slice_of("PATH"));
	struct strings path;
	struct strings assignments;

	if (path_of(&path, tree, settings, arena, err) < 0 ||
	    words_of(&assignments, settings, "environment", tree->root, arena, err) < 0)
		return -1;
	if (inherited)
		strings_add(arena, &path, inherited);
	if (path.len > 0)
		environment_set(arena, env, "PATH", strings_join(arena, &path, ":"));
	for (size_t i = 0; i < assignments.len; i++) {
		struct slice name;
		struct slice value;

		if (!slice_cut(slice_of(assignments.items[i]), '=', &name, &value) || name.len == 0)
			return ini_error(err, settings, section, "environment",
					 "'%s' is not NAME=VALUE", assignments.items[i]);
		environment_set(arena, env, arena_string(arena, name), value.ptr);
	}
	return 0;
}

int tree_enter(const struct source_tree *tree, const struct ini *settings,
	       const struct strings *base, struct arena *arena, struct error *err)
{
	struct strings env = { 0 };

	strings_extend(arena, &env, base);
	if (environment_of(&env, tree, settings, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < env.len; i++) {
		struct slice name;
		struct slice value;

		if (slice_cut(slice_of(env.items[i]), '=', &name, &value) && name.len > 0 &&
		    setenv(arena_string(arena, name), value.ptr, 1) < 0)
			out_of_memory();
	}
	return 0;
}

static int build(const struct source_tree *tree, const struct ini *settings, struct arena *arena,
		 struct error *err)
{
	static const struct supervision plainly;
	const char *log = path_join(arena, path_folder(arena, tree->run_directory), "build.log");
	struct strings env = environment_inherit(arena);
	struct command command = { .env = &env,
				   .folder = tree->root,
				   .output = STREAM_PATH(log),
				   .errors.kind = STREAM_STDOUT };
	struct outcome outcome;

	if (words_of(&command.argv, settings, "build", tree->root, arena, err) < 0 ||
	    environment_of(&env, tree, settings, arena, err) < 0)
		return -1;
	if (command.argv.len == 0)
		return 0;
	message(NOWHERE, "building %s", tree->label);
	/* So that a signal to us ends the whole build. */
	process_supervise(&plainly);
	if (process_run(&outcome, &command, err) < 0)
		return ini_error(err, settings, section, "build", "%s", err->message);
	if (!outcome_is_success(&outcome))
		return error_set(err, NOWHERE, "the build of %s %s; see %s", tree->label,
				 outcome_text(arena, &outcome), log);
	return 0;
}

static void place(struct source_tree *tree, const char *prefix, struct arena *arena)
{
	tree->top = path_join(arena, path_folder(arena, tree->run_directory), "tree");
	tree->root = path_clean(arena, path_join(arena, tree->top, prefix));
}

static int export_old(struct source_tree *old, const char *root, const char *revision,
		      struct arena *arena, struct error *err)
{
	const char *top;
	const char *prefix;
	const char *commit;

	if (git_locate(&top, &prefix, root, arena, err) < 0 ||
	    git_merge_base(&commit, top, revision, arena, err) < 0)
		return -1;
	place(old, prefix, arena);
	old->label =
		arena_printf(arena, "%.*s (the merge base with %s)", SHORT_HASH, commit, revision);
	if (git_export(top, commit, old->top, arena, err) < 0)
		return -1;
	return folder_make(old->root, err);
}

/* Make `tree` a copy of itself. */
static int copy(struct source_tree *tree, const char *scratch, struct arena *arena,
		struct error *err)
{
	const char *root = tree->root;
	const char *top;
	const char *prefix;

	if (git_locate(&top, &prefix, root, arena, err) == 0) {
		place(tree, prefix, arena);
		if (git_copy_work(top, tree->top, path_folder(arena, scratch), arena, err) < 0)
			return -1;
		/* Otherwise git ignores the whole of it. */
		if (is_folder(tree->root))
			return 0;
	}
	if (path_below(root, scratch))
		return error_set(
			err, IN_FILE(root),
			"cannot be copied into itself; give --run-dir a folder outside it");
	place(tree, "", arena);
	return tree_copy(root, tree->top, err);
}

/* Without its folders, PATH would lead on to whatever is installed. */
static int read_search_settings(struct tree_pair *trees, const struct ini *settings,
				struct arena *arena, struct error *err)
{
	const char *assignments = ini_text(settings, section, "environment");

	trees->sets_variables = assignments && strstr(assignments, "{root}");
	if (path_of(&trees->path, &trees->old, settings, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < trees->path.len; i++)
		if (!is_folder(trees->path.items[i]))
			return ini_error(
				err, settings, section, "path",
				"the old tree has no folder %s; is a build command missing?",
				path_relative(arena, trees->old.root, trees->path.items[i]));
	return 0;
}

int trees_check_keys(const struct ini *settings, struct error *err)
{
	return ini_check_keys(settings, section, keys, err);
}

int trees_prepare(struct tree_pair *out, const struct suite_request *request, const char *revision,
		  const char *scratch, struct arena *arena, struct error *err)
{
	const struct ini *settings = request->settings;
	const char *folder = path_absolute(arena, revision);
	const bool builds = ini_text(settings, section, "build") != NULL;
	const char *top = request->root;
	const char *prefix;
	/* A branch is often named like a folder of the project; "./name" means the folder. */
	const bool is_revision =
		!is_folder(revision) ||
		(*revision != '.' && *revision != '/' &&
		 git_merge_base(&prefix, request->root, revision, arena, err) == 0);

	git_locate(&top, &prefix, request->root, arena, err);
	if (!is_revision && strcmp(folder, request->root) == 0)
		return error_set(err, IN_FILE(revision), "is today's root, not an older one");
	out->working_top = top;
	out->scratch = scratch;
	out->old = (struct source_tree){ revision, folder, folder,
					 path_join(arena, scratch, "old/run") };
	out->new = (struct source_tree){ "the working tree", is_revision ? top : request->root,
					 request->root, path_join(arena, scratch, "new/run") };
	if (folder_make(out->old.run_directory, err) < 0 ||
	    folder_make(out->new.run_directory, err) < 0)
		return -1;
	if (is_revision ? export_old(&out->old, request->root, revision, arena, err) < 0 :
			  builds && copy(&out->old, scratch, arena, err) < 0)
		return -1;
	if (changed_files(&out->changed, is_revision ? out->old.top : out->old.root, out->new.top,
			  arena, err) < 0)
		return -1;
	if (((builds || is_revision) && copy(&out->new, scratch, arena, err) < 0) ||
	    build(&out->old, settings, arena, err) < 0 ||
	    build(&out->new, settings, arena, err) < 0)
		return -1;
	return read_search_settings(out, settings, arena, err);
}
