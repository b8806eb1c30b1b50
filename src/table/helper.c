#include "table/helper.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/write.h"
#include "process/helper_path.h"
#include "process/process.h"
#include "table/stored.h"

#define HELPER "ttkit-read"

/* The libraries open files by name, so what came through a pipe needs one. */
static const char *copy_to_named_file(struct slice text, struct arena *arena, struct error *err)
{
	char *const name = arena_text(arena, PATH_MAX);
	const int fd = file_temporary(name, err);

	if (fd < 0)
		return NULL;
	close(fd);
	if (file_write(name, text, err) == 0)
		return name;
	unlink(name);
	return NULL;
}

static int view_from_start(struct slice *out, int fd, struct arena *arena, struct error *err)
{
	lseek(fd, 0, SEEK_SET);
	return file_view_fd(out, fd, HELPER, arena, err);
}

static int explain_failure(const struct outcome *outcome, int errors, const char *path,
			   struct arena *arena, struct error *err)
{
	struct slice text;

	if (view_from_start(&text, errors, arena, err) < 0)
		return -1;
	if (outcome->how != ENDED_BY_EXIT || !slice_starts_with(text, HELPER ": "))
		return error_set(err, IN_FILE(path), "cannot be read: " HELPER " %s",
				 outcome_text(arena, outcome));
	text = trim(slice_skip(text, strlen(HELPER ": ")));
	return error_set(err, IN_FILE(path), "%.*s", SLICE_ARG(text));
}

static int run_helper(struct slice *stream, const char *job, const char *file, const char *path,
		      struct arena *arena, struct error *err)
{
	const int output = file_scratch(err), errors = output < 0 ? -1 : file_scratch(err);
	struct command command = { .output = STREAM_DESCRIPTOR(output),
				   .errors = STREAM_DESCRIPTOR(errors) };
	struct outcome outcome;
	int result = -1;

	strings_add(arena, &command.argv, helper_path(HELPER, arena));
	strings_add(arena, &command.argv, job);
	strings_add(arena, &command.argv, path_join(arena, ".", file));
	if (errors >= 0 && process_run(&outcome, &command, err) == 0)
		result = outcome_is_success(&outcome) ?
				 view_from_start(stream, output, arena, err) :
				 explain_failure(&outcome, errors, path, arena, err);
	if (output >= 0)
		close(output);
	if (errors >= 0)
		close(errors);
	return result;
}

static struct slice aligned(struct slice stream, struct arena *arena)
{
	if ((uintptr_t)stream.ptr % sizeof(uint64_t) != 0)
		stream.ptr = memcpy(arena_alloc(arena, stream.len, 1), stream.ptr, stream.len);
	return stream;
}

int helper_read(struct parts *out, const char *job, const char *path, struct slice text,
		struct arena *arena, struct error *err)
{
	const char *const file = text.ptr ? copy_to_named_file(text, arena, err) : path;
	struct slice stream;

	if (!file)
		return -1;
	const int result = run_helper(&stream, job, file, path, arena, err);

	if (text.ptr)
		unlink(file);
	return result < 0 ? -1 : stored_read(out, aligned(stream, arena), path, arena, err);
}
