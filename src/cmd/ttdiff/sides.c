#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "cmd/ttdiff/job.h"
#include "process/process.h"

static void judge_outcome(struct job *job, const struct outcome *outcome)
{
	const unsigned expected = job->request.command_status;

	if (outcome->how == ENDED_BY_EXIT && (unsigned)outcome->code == expected)
		return;
	job->command_failure = arena_printf(
		job->arena, "%s %s%s", job->request.command.items[0],
		outcome_text(job->arena, outcome),
		expected ? arena_printf(job->arena, "; --status asks for %u", expected) : "");
}

/* The output comes through a pipe, since a file would be emptied by each "> /dev/stdout". */
static int run_command(struct job *job, struct side *side, struct error *err)
{
	int ends[2];
	struct process process;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return error_errno(err, NOWHERE, "cannot make a pipe");
	const struct command command = { .argv = job->request.command,
					 .input.kind = STREAM_INHERIT,
					 .output = STREAM_DESCRIPTOR(ends[1]),
					 .errors.kind = STREAM_INHERIT,
					 .sh_fallback = true };
	const bool has_started = process_start(&process, &command, err) == 0;

	close(ends[1]);
	side->path = arena_printf(job->arena, "the output of %s", command.argv.items[0]);
	const int status =
		has_started ? file_view_fd(&side->text, ends[0], side->path, job->arena, err) : -1;

	close(ends[0]);
	if (has_started) {
		const struct outcome outcome = process_wait(&process);

		judge_outcome(job, &outcome);
	}
	return status;
}

/* Of the content, since a file's times are too coarse to show a quick change.  0 if there is no
 * regular file to read. */
static uint64_t fingerprint(const char *path)
{
	struct arena *arena = arena_new();
	struct slice text;
	struct error unreadable;
	const bool is_read =
		is_regular_file(path) && file_view(&text, path, arena, &unreadable) == 0;
	const uint64_t print = is_read ? hash_bytes(text) | 1 : 0;

	arena_free(arena);
	return print;
}

/* A command that writes its own standard would always agree with it. */
static int run_and_watch_standard(struct job *job, struct error *err)
{
	const char *path = job->request.standard;
	const bool is_watched = !job->comparison.standard.text.ptr;
	const uint64_t before = is_watched ? fingerprint(path) : 0;

	if (run_command(job, &job->comparison.actual, err) < 0)
		return -1;
	if (is_watched && fingerprint(path) != before)
		return error_set(err, IN_FILE(path),
				 "the standard changed while %s ran, so nothing was %s",
				 job->request.command.items[0],
				 job->request.approve ? "approved" : "compared");
	return 0;
}

/* A regular file is left for the comparison to read.  Anything else can be read only once, and
 * hints need it again. */
static int read_side(struct side *side, const char *path, struct arena *arena, struct error *err)
{
	*side = (struct side){ .path = is_standard_input(path) ? "standard input" : path };
	if (is_standard_input(path))
		return file_view_fd(&side->text, STDIN_FILENO, side->path, arena, err);
	if (is_folder(path))
		return error_set(err, IN_FILE(path), "is a directory, and the other side is not");
	return is_regular_file(path) ? 0 : file_view(&side->text, path, arena, err);
}

static int read_standard(struct job *job, struct error *err)
{
	const struct request *request = &job->request;
	const char *path = request->standard;

	job->comparison.standard.path = path;
	if (is_standard_input(path) || file_exists(path) || errno != ENOENT)
		return read_side(&job->comparison.standard, path, job->arena, err);
	if (request->approve)
		return 0;
	return error_set(
		err, IN_FILE(path), "cannot read: %s%s", strerror(ENOENT),
		request->actual && is_folder(request->actual) ? "" : "; --approve would create it");
}

int read_sides(struct job *job, struct error *err)
{
	const struct request *request = &job->request;

	job->comparison = (struct comparison){ .spec = &job->spec,
					       .filtered = request->filtered,
					       .verdict_only = request->quiet && !request->json,
					       .measure_tolerance = request->shows_tolerance };
	if (read_standard(job, err) < 0)
		return -1;
	return request->actual ?
		       read_side(&job->comparison.actual, request->actual, job->arena, err) :
		       run_and_watch_standard(job, err);
}
