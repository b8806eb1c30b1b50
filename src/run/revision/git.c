#include "run/revision/git.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/utf8.h"
#include "process/environment.h"
#include "process/process.h"

void git_forget_repository(void)
{
	static const char *const names[] = {
		"GIT_DIR",	  "GIT_WORK_TREE",  "GIT_IMPLICIT_WORK_TREE",
		"GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
		"GIT_PREFIX"
	};

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		unsetenv(names[i]);
}

/* Where git is to work.  What is NULL is as usual for `folder`. */
struct repository {
	const char *folder;
	const char *git_dir; /* if set, `folder` is its work tree */
	const char *index;
};

/* `words` ends in NULL. */
static int git(struct slice *answer, struct repository repository, const char *const *words,
	       struct arena *arena, struct error *err)
{
	struct strings env = environment_inherit(arena);
	struct command command = {
		strings_split(
			arena,
			"git -c core.splitIndex=false -c core.sparseCheckout=false -c core.hooksPath=/dev/null",
			" "),
		&env, repository.folder
	};
	struct buffer output = { 0 };
	struct buffer errors = { 0 };
	struct outcome outcome;

	environment_set(arena, &env, "GIT_INDEX_FILE", repository.index);
	environment_set(arena, &env, "GIT_DIR", repository.git_dir);
	environment_set(arena, &env, "GIT_WORK_TREE",
			repository.git_dir ? repository.folder : NULL);
	for (const char *const *word = words; *word; word++)
		strings_add(arena, &command.argv, *word);
	const int status = process_capture(&outcome, &command, &output, &errors, err);
	const struct slice complaint = trim(buffer_finish(&errors, arena));

	*answer = buffer_finish(&output, arena);
	if (status < 0 || outcome_is_success(&outcome))
		return status;
	return error_set(err, IN_FILE(repository.folder), "git %s %s%s%.*s", words[0],
			 outcome_text(arena, &outcome), complaint.len ? ": " : "",
			 SLICE_ARG(complaint));
}

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static int git_line(const char **line, const char *folder, const char *const *words,
		    struct arena *arena, struct error *err)
{
	struct slice answer;

	if (git(&answer, (struct repository){ folder }, words, arena, err) < 0)
		return -1;
	*line = arena_string(arena, slice_chomp(answer));
	return 0;
}

int git_locate(const char **top, const char **prefix, const char *folder, struct arena *arena,
	       struct error *err)
{
	if (git_line(top, folder, WORDS("rev-parse", "--show-toplevel"), arena, err) < 0)
		return -1;
	return git_line(prefix, folder, WORDS("rev-parse", "--show-prefix"), arena, err);
}

int git_merge_base(const char **commit, const char *top, const char *revision, struct arena *arena,
		   struct error *err)
{
	if (git_line(commit, top, WORDS("merge-base", "--end-of-options", "HEAD", revision), arena,
		     err) < 0)
		return error_set(
			err, NOWHERE,
			"'%s' is no folder, and has no merge base with HEAD (is the clone shallow?): %s",
			revision, err->message);
	return 0;
}

static bool is_checked_out(struct arena *arena, const char *folder)
{
	return file_exists(path_join(arena, folder, ".git"));
}

/* The name that .gitmodules in `tree` has for the submodule at `path`, or NULL. */
static const char *submodule_name(const char *tree, const char *path, struct arena *arena)
{
	struct slice listing;
	struct error ignored;

	if (git(&listing, (struct repository){ tree },
		WORDS("config", "-z", "--file", ".gitmodules", "--get-regexp",
		      "^submodule\\..*\\.path$"),
		arena, &ignored) < 0)
		return NULL;
	for (struct slice entry, key, value; slice_cut(listing, '\0', &entry, &listing);)
		if (slice_cut(entry, '\n', &key, &value) && slice_is(value, path))
			return arena_string(arena, slice_between(key.ptr + strlen("submodule."),
								 slice_end(key) - strlen(".path")));
	return NULL;
}

/* Git keeps the repository of a submodule that has been moved or removed, under its name. */
static int find_stored_submodule(const char **git_dir, struct repository parent, const char *target,
				 const char *path, struct arena *arena, struct error *err)
{
	const char *name = submodule_name(target, path, arena);
	struct slice answer;

	if (git(&answer, parent, WORDS("rev-parse", "--absolute-git-dir"), arena, err) < 0)
		return -1;
	*git_dir = arena_printf(arena, "%.*s/modules/%s", SLICE_ARG(slice_chomp(answer)),
				name ? name : "");
	if (name && is_folder(*git_dir))
		return 0;
	return error_set(err, IN_FILE(parent.folder),
			 "the old revision has a submodule at %s, and git has no copy of it here",
			 path);
}

static int export_commit(struct repository repository, const char *commit, const char *target,
			 struct arena *arena, struct error *err);

static int export_submodule(struct repository parent, const char *target, const char *path,
			    const char *commit, struct arena *arena, struct error *err)
{
	struct repository module = { path_join(arena, parent.folder, path) };
	const char *destination = path_join(arena, target, path);
	struct entries entries = { 0 };

	if (is_checked_out(arena, module.folder))
		return export_commit(module, commit, destination, arena, err);
	if (!parent.git_dir && folder_list(&entries, module.folder, arena, err) == 0 &&
	    entries.len == 0) {
		warning(IN_FILE(module.folder),
			"the submodule is not checked out, so both trees lack it");
		return 0;
	}
	module.folder = destination;
	if (find_stored_submodule(&module.git_dir, parent, target, path, arena, err) < 0)
		return -1;
	return export_commit(module, commit, destination, arena, err);
}

static int export_submodules(struct repository repository, const char *commit, const char *target,
			     struct arena *arena, struct error *err)
{
	static const char mark[] = "160000 commit ";
	struct slice listing;

	if (git(&listing, repository, WORDS("ls-tree", "-r", "-z", commit), arena, err) < 0)
		return -1;
	for (struct slice entry, hash, name; slice_cut(listing, '\0', &entry, &listing);)
		if (slice_starts_with(entry, mark) &&
		    slice_cut(slice_skip(entry, strlen(mark)), '\t', &hash, &name) &&
		    export_submodule(repository, target, name.ptr, arena_string(arena, hash), arena,
				     err) < 0)
			return -1;
	return 0;
}

/* By way of an index of our own, since "git archive" leaves out what is marked export-ignore. */
static int export_commit(struct repository repository, const char *commit, const char *target,
			 struct arena *arena, struct error *err)
{
	const char *prefix = arena_printf(arena, "--prefix=%s/", target);
	struct slice ignored;

	repository.index = arena_printf(arena, "%s.ttkit-index", target);
	if (folder_make(target, err) < 0 ||
	    git(&ignored, repository, WORDS("read-tree", commit), arena, err) < 0 ||
	    git(&ignored, repository, WORDS("checkout-index", "--all", prefix), arena, err) < 0 ||
	    tree_remove(repository.index, err) < 0)
		return -1;
	return export_submodules(repository, commit, target, arena, err);
}

int git_export(const char *top, const char *commit, const char *target, struct arena *arena,
	       struct error *err)
{
	return export_commit((struct repository){ top }, commit, target, arena, err);
}

static int copy_entry(const char *from, const char *to, const char *left_out, struct arena *arena,
		      struct error *err)
{
	if (path_below(left_out, from))
		return 0;
	if (folder_make(path_folder(arena, to), err) < 0)
		return -1;
	if (is_link(from))
		return link_copy(from, to, err);
	if (is_checked_out(arena, from))
		return git_copy_work(from, to, left_out, arena, err);
	return is_regular_file(from) ? tree_copy(from, to, err) : 0;
}

int git_copy_work(const char *top, const char *target, const char *left_out, struct arena *arena,
		  struct error *err)
{
	struct slice listing;

	if (folder_make(target, err) < 0 ||
	    git(&listing, (struct repository){ top },
		WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard"), arena,
		err) < 0)
		return -1;
	for (struct slice name; slice_cut(listing, '\0', &name, &listing);)
		if (copy_entry(path_join(arena, top, name.ptr), path_join(arena, target, name.ptr),
			       left_out, arena, err) < 0)
			return -1;
	return 0;
}
