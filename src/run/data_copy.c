#include "run/data_copy.h"

#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

/* A folder that is being copied: the data itself, or one that a link in `outer` leads to. */
struct copying {
	const char *source, *target;
	const char *bound; /* a relative link may lead anywhere in this folder */
	const struct copying *outer;
	struct arena *arena;
};

static int make_link(const char *text, const char *target, struct error *err)
{
	if (tree_remove(target, err) < 0)
		return -1;
	return symlink(text, target) < 0 ? error_errno(err, IN_FILE(target), "cannot link") : 0;
}

/* Where the copy has the file at `real`, or NULL. */
static const char *place_in_copy(const struct copying *copying, const char *real)
{
	for (; copying; copying = copying->outer) {
		const char *below = path_below(path_real(copying->arena, copying->source), real);

		if (below)
			return path_join(copying->arena, copying->target, below);
	}
	return NULL;
}

/* Writing to such a link would make the file that it names, if its folder exists. */
static int copy_dangling(const char *source, const char *target, const char *text,
			 struct arena *arena, struct error *err)
{
	const char *missing = path_join(arena, path_folder(arena, source), text);

	if (text[0] == '/' && !is_folder(path_folder(arena, missing)))
		return link_copy(source, target, err);
	return tree_remove(target, err);
}

static int copy_link(const char *source, const char *target, const void *context, struct error *err)
{
	const struct copying *copying = context;
	struct arena *arena = copying->arena;
	const char *folder = path_clean(arena, path_folder(arena, target));
	const char *text = link_text(arena, source);

	if (!text)
		return error_errno(err, IN_FILE(source), "cannot read");
	if (text[0] != '/' &&
	    path_below(copying->bound, path_clean(arena, path_join(arena, folder, text))))
		return link_copy(source, target, err);
	if (!file_exists(source))
		return copy_dangling(source, target, text, arena, err);
	const char *real = path_real(arena, source);
	const char *copied = place_in_copy(copying, real);

	if (copied)
		return make_link(path_relative(arena, folder, path_clean(arena, copied)), target,
				 err);
	if (!is_folder(real) && (!is_regular_file(real) || access(real, W_OK) < 0))
		return make_link(real, target, err);
	if (path_below(real, path_real(arena, folder)) ||
	    path_below(real, path_real(arena, copying->source)))
		return error_set(
			err, IN_FILE(source),
			"cannot be copied, since it links to a folder that holds the data or the run");
	const struct copying inner = { real, target, path_clean(arena, target), copying, arena };

	return tree_copy_with(real, target, copy_link, &inner, err);
}

int data_copy(const char *source, const char *target, const char *sandbox, struct arena *arena,
	      struct error *err)
{
	const struct copying copying = { source, target, path_clean(arena, sandbox), NULL, arena };

	return tree_copy_with(source, target, copy_link, &copying, err);
}
