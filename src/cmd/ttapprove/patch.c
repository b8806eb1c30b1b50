#include "cmd/ttapprove/patch.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/unpack.h"
#include "compare/binary.h"
#include "compare/text/difference.h"
#include "process/process.h"
#include "report/difference/write.h"

#define PLAIN_MODE "100644"

const char *patch_base(const char *root, struct arena *arena)
{
	char real[PATH_MAX];

	if (realpath(root, real))
		root = arena_strdup(arena, real);
	for (const char *folder = root;; folder = path_folder(arena, folder)) {
		if (file_exists(path_join(arena, folder, ".git")))
			return folder;
		if (strcmp(folder, "/") == 0)
			return root;
	}
}

static bool needs_escape(unsigned char byte)
{
	return byte < ' ' || byte > '~' || byte == '"' || byte == '\\';
}

/* "a/PATH", in git's quotes if it needs them. */
static const char *git_name(char side, const char *path, struct arena *arena)
{
	struct buffer name = { 0 };

	for (const char *at = path; *at; at++) {
		if (needs_escape((unsigned char)*at))
			buffer_printf(&name, "\\%03o", (unsigned char)*at);
		else
			buffer_add_char(&name, *at);
	}
	const char *text = buffer_finish(&name, arena).ptr;

	return arena_printf(arena, strpbrk(text, "\\ ") ? "\"%c/%s\"" : "%c/%s", side, text);
}

/* A file as git sees it.  `mode` is NULL if there is none. */
struct blob {
	const char *mode;
	struct slice content;
};

static int read_blob(struct blob *out, const char *path, struct arena *arena, struct error *err)
{
	struct stat status;

	*out = (struct blob){ .content = slice_of("") };
	if (lstat(path, &status) < 0)
		return errno == ENOENT ? 0 : error_errno(err, IN_FILE(path), "cannot read");
	if (!S_ISLNK(status.st_mode)) {
		out->mode = status.st_mode & S_IXUSR ? "100755" : PLAIN_MODE;
		return file_view(&out->content, path, arena, err);
	}
	const char *target = link_text(arena, path);

	if (!target)
		return error_errno(err, IN_FILE(path), "cannot read");
	*out = (struct blob){ "120000", slice_of(target) };
	return 0;
}

static void write_hunks(FILE *out, struct slice old, struct slice new,
			const struct palette *palette, struct arena *arena)
{
	/* People are shown what the files hold.  Git needs their bytes. */
	if (palette) {
		unpack_whole(&old, NULL, arena, &(struct error){ 0 });
		unpack_whole(&new, NULL, arena, &(struct error){ 0 });
	}
	if (palette && (is_binary(old) || is_binary(new))) {
		fprintf(out, "(%zu bytes become %zu)\n", old.len, new.len);
		return;
	}
	const struct text_difference text = { .standard = old,
					      .actual = new,
					      .hunks = diff_texts(old, new, arena) };
	const struct difference difference = { .shape = SHAPE_TEXT, .text = &text };
	const struct difference_style style = { .context = DEFAULT_CONTEXT,
						.palette = palette,
						.harmless = palette != NULL };

	difference_write(out, &difference, &style);
}

/* Git would apply the patch to what the filter stores, such as a pointer of Git LFS. */
static bool has_git_filter(const char *path, const char *base, struct arena *arena)
{
	const char *words[] = { "git", "check-attr", "filter", "--", path };
	const struct command command = { .argv = { words, ARRAY_LEN(words), ARRAY_LEN(words) },
					 .folder = base };
	struct buffer output = { 0 };
	struct outcome outcome;
	struct error no_git;
	const bool has_answered =
		process_capture(&outcome, &command, &output, NULL, &no_git) == 0 &&
		outcome_is_success(&outcome);
	const struct slice answer = buffer_finish(&output, arena);

	return has_answered && !slice_ends_with(answer, ": unspecified\n") &&
	       !slice_ends_with(answer, ": unset\n");
}

static bool mentions_filter(const char *path, struct arena *arena)
{
	struct error unread;
	struct slice text;

	return file_view_regular(&text, path, arena, &unread) == 0 &&
	       slice_find(text, slice_of("filter="));
}

/* Git is asked only where some attributes name a filter, since starting it for each file is slow.
 */
static bool may_have_git_filter(const char *path, const char *base, struct arena *arena)
{
	do {
		path = path_folder(arena, path);
		if (mentions_filter(path_join(arena, path, ".gitattributes"), arena))
			return true;
	} while (strlen(path) > strlen(base));
	return mentions_filter(path_join(arena, base, ".git/info/attributes"), arena);
}

const char *patch_filtered_file(const struct batch *batch, const char *base)
{
	for (size_t i = 0; i < batch->files.len; i++) {
		const struct planned_file *file = batch->files.items[i];

		arena_reset(batch->scratch);
		if (!file->refusal && may_have_git_filter(file->real_path, base, batch->scratch) &&
		    has_git_filter(file->real_path, base, batch->scratch))
			return path_below(base, file->real_path);
	}
	return NULL;
}

static int write_file(FILE *out, const struct planned_file *file, const char *base,
		      const struct palette *palette, struct arena *arena, struct error *err)
{
	const char *path = path_relative(arena, base, file->real_path);
	const char *old_name = git_name('a', path, arena), *new_name = git_name('b', path, arena);
	const bool is_deleted = !file->content.ptr;
	const struct slice content = is_deleted ? slice_of("") : file->content;
	struct blob old;

	if (!palette && !path_below(base, file->real_path))
		return error_set(err, IN_FILE(file->real_path),
				 "is outside %s, so a patch cannot change it", base);
	if (read_blob(&old, file->real_path, arena, err) < 0)
		return -1;
	fprintf(out, "diff --git %s %s\n", old_name, new_name);
	if (!old.mode)
		fputs("new file mode " PLAIN_MODE "\n", out);
	else if (is_deleted)
		fprintf(out, "deleted file mode %s\n", old.mode);
	if (old.content.len == 0 && content.len == 0)
		return 0;
	fprintf(out, "--- %s\n+++ %s\n", old.mode ? old_name : "/dev/null",
		is_deleted ? "/dev/null" : new_name);
	write_hunks(out, old.content, content, palette, arena);
	return 0;
}

/* A standard from before its rule may hold a secret, and a patch has to repeat its lines exactly.
 */
static int write_without_secrets(FILE *out, const struct planned_file *file, const char *base,
				 const struct palette *palette, struct arena *arena,
				 struct error *err)
{
	struct memory_stream stream;
	struct buffer masked = { 0 };
	const int status = write_file(memory_stream_open(&stream), file, base, palette, arena, err);
	const struct slice text = memory_stream_finish(&stream, arena);
	const char *hunks = slice_find(text, slice_of("\n@@ "));
	const char *name =
		hunks ? secrets_find(file->secrets, slice_between(hunks, slice_end(text))) : NULL;

	if (name && !palette)
		return error_set(
			err, IN_FILE(file->real_path),
			"holds the value of $%s, which a patch would repeat; approve it without --patch",
			name);
	const struct slice shown = name ? secrets_mask(file->secrets, text, &masked) : text;

	fwrite(shown.ptr, 1, shown.len, out);
	buffer_release(&masked);
	return status;
}

void patch_write(FILE *out, struct batch *batch, const char *base, const struct palette *palette)
{
	struct arena *scratch = arena_new();
	struct error err;

	for (size_t i = 0; i < batch->files.len; i++) {
		struct planned_file *file = batch->files.items[i];

		if (!file->refusal &&
		    write_without_secrets(out, file, base, palette, scratch, &err) < 0)
			file->refusal = arena_strdup(batch->arena, err.message);
		arena_reset(scratch);
	}
	arena_free(scratch);
}
