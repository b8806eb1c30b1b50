#include "compare/through.h"

#include <ctype.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/unpack.h"
#include "base/utf8.h"
#include "base/write.h"
#include "process/placeholders.h"
#include "process/process.h"
#include "process/words.h"

#define FILE_MARK "{}"

enum { MAX_SECONDS = 600, MAX_QUOTED_BYTES = 400 };

static int split_command(struct strings *words, const char *command, struct location at,
			 struct arena *arena, struct error *err)
{
	static const struct placeholder removal[] = { { FILE_MARK, "" }, { 0 } };

	if (words_split_command(words, command, at, arena, err) < 0)
		return -1;
	for (size_t i = 1; i < words->len; i++)
		if (strcmp(placeholders_fill(arena, words->items[i], removal), words->items[i]) !=
		    0)
			return 0;
	return error_set(err, at, "the command '%s' needs " FILE_MARK " where the file's name goes",
			 command);
}

int through_check(const char *command, struct location at, struct arena *arena, struct error *err)
{
	return split_command(&(struct strings){ 0 }, command, at, arena, err);
}

static bool is_plain_name(const char *name)
{
	for (; *name; name++)
		if (!isalnum((unsigned char)*name) && !strchr("/._-+", *name))
			return false;
	return true;
}

/* Inside a longer word, such as the script of `sh -c`, a name could be taken for code. */
static bool stays_text(const char *path, const struct strings *words)
{
	for (size_t i = 0; i < words->len; i++)
		if (strstr(words->items[i], FILE_MARK) && strcmp(words->items[i], FILE_MARK) != 0)
			return is_plain_name(path);
	return true;
}

static bool is_stored_as_it_is(const struct side *side, struct arena *arena)
{
	struct error unread;
	struct slice stored;

	return side->path && is_regular_file(side->path) &&
	       file_view(&stored, side->path, arena, &unread) == 0 &&
	       slice_equal(stored, side->text);
}

static void remove_file(void *path)
{
	unlink(path);
}

/* A file with the side's text, which goes with `arena`.  Many tools go by the suffix. */
static const char *copy_of(const struct side *side, struct arena *arena, struct error *err)
{
	const char *const suffix =
		path_suffix(without_compression_suffix(side->path ? side->path : "", arena));
	char *const path = arena_text(arena, PATH_MAX);
	const int fd = file_temporary(path, is_plain_name(suffix) ? suffix : "", err);

	if (fd < 0)
		return NULL;
	close(fd);
	arena_defer(arena, remove_file, path);
	return file_write(path, side->text, err) < 0 ? NULL : path_absolute(arena, path);
}

static int fill_in_file(struct strings *words, const struct side *side, struct arena *arena,
			struct error *err)
{
	const char *path = NULL;

	/* An absolute name cannot be taken for an option, and holds in any folder. */
	if (is_stored_as_it_is(side, arena))
		path = path_join(arena, path_real(arena, path_folder(arena, side->path)),
				 path_base(side->path));
	if ((!path || !stays_text(path, words)) && !(path = copy_of(side, arena, err)))
		return -1;
	if (!stays_text(path, words))
		return error_set(err, IN_FILE(path),
				 "this name is not safe inside a word; make " FILE_MARK
				 " a word of its own, or set TMPDIR to a plainer name");
	const struct placeholder places[] = { { FILE_MARK, path }, { 0 } };

	for (size_t i = 1; i < words->len; i++)
		words->items[i] = placeholders_fill(arena, words->items[i], places);
	return 0;
}

static void close_file(void *fd)
{
	close(*(int *)fd);
}

static int open_capture(struct stream *out, struct arena *arena, struct error *err)
{
	int *const fd = ARENA_NEW(arena, int);

	if ((*fd = file_scratch(err)) < 0)
		return -1;
	arena_defer(arena, close_file, fd);
	*out = (struct stream){ .kind = STREAM_PIPED_FD, .fd = *fd };
	return 0;
}

static int view_capture(struct slice *out, const struct stream *capture, const char *name,
			struct arena *arena, struct error *err)
{
	lseek(capture->fd, 0, SEEK_SET);
	return file_view_fd(out, capture->fd, name, arena, err);
}

static int explain_failure(const struct outcome *outcome, const struct command *command,
			   const char *as_typed, const char *name, struct arena *arena,
			   struct error *err)
{
	struct slice said;

	if (view_capture(&said, &command->errors, name, arena, err) < 0)
		return -1;
	said = trim(slice_skip(said, said.len - MIN(said.len, (size_t)MAX_QUOTED_BYTES)));
	return error_set(err, IN_FILE(name), "'%s' %s%s%.*s", as_typed,
			 outcome_is_success(outcome) ? "left a process that may still be printing" :
						       outcome_text(arena, outcome),
			 said.len > 0 ? ": " : "", SLICE_ARG(said));
}

static int run_command(struct side *side, const struct compare_spec *spec, struct arena *scratch,
		       struct arena *arena, struct error *err)
{
	struct command command = { .folder = spec->through_folder,
				   .timeout = MAX_SECONDS,
				   .sh_fallback = true };
	struct outcome outcome;

	if (split_command(&command.argv, spec->through, NOWHERE, scratch, err) < 0 ||
	    fill_in_file(&command.argv, side, scratch, err) < 0 ||
	    open_capture(&command.output, scratch, err) < 0 ||
	    open_capture(&command.errors, scratch, err) < 0)
		return -1;
	if (process_run(&outcome, &command, err) < 0)
		return error_set(err, IN_FILE(side->path), "%s", err->message);
	if (!outcome_is_success(&outcome) || outcome.is_output_open)
		return explain_failure(&outcome, &command, spec->through, side->path, scratch, err);
	if (view_capture(&side->text, &command.output, side->path, arena, err) < 0)
		return -1;
	return unpack_whole(&side->text, side->path, arena, err);
}

int run_through(struct side *side, const struct compare_spec *spec, struct arena *arena,
		struct error *err)
{
	struct arena *const scratch = arena_new();
	const int status = run_command(side, spec, scratch, arena, err);

	arena_free(scratch);
	return status;
}
