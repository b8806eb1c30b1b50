#include "run/revision/git.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/utf8.h"
#include "process/environment.h"
#include "process/process.h"

/* `words` ends in NULL.  `index` is a file to use in place of the user's index, or NULL. */
static int git(struct slice *answer, const char *folder, const char *index,
	       const char *const *words, struct arena *arena, struct error *err)
{
	struct strings env = environment_inherit(arena);
	struct command command = {
		strings_split(
			arena,
			"git -c core.splitIndex=false -c core.sparseCheckout=false -c core.hooksPath=/dev/null",
			" "),
		&env, folder
	};
	struct buffer output = { 0 };
	struct buffer errors = { 0 };
	struct outcome outcome;

	if (index)
		environment_set(arena, &env, "GIT_INDEX_FILE", index);
	for (const char *const *word = words; *word; word++)
		strings_add(arena, &command.argv, *word);
	const int status = process_capture(&outcome, &command, &output, &errors, err);
	const struct slice complaint = trim(buffer_finish(&errors, arena));

	*answer = buffer_finish(&output, arena);
	if (status < 0 || outcome_is_success(&outcome))
		return status;
	return error_set(err, IN_FILE(folder), "git %s %s%s%.*s", words[0],
			 outcome_text(arena, &outcome), complaint.len ? ": " : "",
			 SLICE_ARG(complaint));
}

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static int git_line(const char **line, const char *folder, const char *const *words,
		    struct arena *arena, struct error *err)
{
	struct slice answer;

	if (git(&answer, folder, NULL, words, arena, err) < 0)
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

static int export_submodules(const char *top, const char *commit, const char *target,
			     struct arena *arena, struct error *err)
{
	static const char mark[] = "160000 commit ";
	struct slice listing;

	if (git(&listing, top, NULL, WORDS("ls-tree", "-r", "-z", commit), arena, err) < 0)
		return -1;
	for (struct slice entry, hash, name; slice_cut(listing, '\0', &entry, &listing);) {
		if (!slice_starts_with(entry, mark) ||
		    !slice_cut(slice_skip(entry, strlen(mark)), '\t', &hash, &name))
			continue;
		const char *module = path_join(arena, top, name.ptr);

		if (is_checked_out(arena, module) &&
		    git_export(module, arena_string(arena, hash),
			       path_join(arena, target, name.ptr), arena, err) < 0)
			return -1;
	}
	return 0;
}

/* By way of an index of our own, since "git archive" leaves out what is marked export-ignore. */
int git_export(const char *top, const char *commit, const char *target, struct arena *arena,
	       struct error *err)
{
	const char *index = arena_printf(arena, "%s.ttkit-index", target);
	const char *prefix = arena_printf(arena, "--prefix=%s/", target);
	struct slice ignored;

	if (folder_make(target, err) < 0 ||
	    git(&ignored, top, index, WORDS("read-tree", commit), arena, err) < 0 ||
	    git(&ignored, top, index, WORDS("checkout-index", "--all", prefix), arena, err) < 0 ||
	    tree_remove(index, err) < 0)
		return -1;
	return export_submodules(top, commit, target, arena, err);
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
	    git(&listing, top, NULL,
		WORDS("ls-files", "-z", "--cached", "--others", "--exclude-standard"), arena,
		err) < 0)
		return -1;
	for (struct slice name; slice_cut(listing, '\0', &name, &listing);)
		if (copy_entry(path_join(arena, top, name.ptr), path_join(arena, target, name.ptr),
			       left_out, arena, err) < 0)
			return -1;
	return 0;
}
