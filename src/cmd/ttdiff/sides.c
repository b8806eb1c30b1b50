#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/stamp.h"
#include "cmd/ttdiff/job.h"
#include "process/process.h"
#include "process/supervise.h"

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

/* A signal that stops us ends the command too, with all that it has started. */
static int run_supervised(struct outcome *out, const struct command *command, struct arena *arena,
			  struct error *err)
{
	static const struct supervision settings = { .shares_terminal = true };
	const char *name = command->argv.items[0];

	process_supervise(&settings);
	int status = process_run(out, command, err);

	if (status == 0 && (out->how == ENDED_BY_INTERRUPT || out->how == ENDED_BY_LOST_OUTPUT)) {
		end_descendants(0);
		status = error_set(err, NOWHERE, "%s %s", name, outcome_text(arena, out));
	} else if (status == 0 && out->is_output_open) {
		const char *killed = end_leftovers(0, arena).killed;

		status = error_set(
			err, NOWHERE,
			"killed '%s', which %s left running; the output may lack its end, so it was not compared",
			killed ? killed : "a process", name);
	}
	process_end_supervision();
	return status;
}

static int run_command(struct job *job, struct side *side, struct error *err)
{
	int output = file_scratch(err);
	struct outcome outcome;

	if (output < 0 && (output = memfd_create("output", MFD_CLOEXEC)) < 0)
		return -1;
	const struct command command = { .argv = job->request.command,
					 .input.kind = STREAM_INHERIT,
					 .output = { .kind = STREAM_PIPED_FD, .fd = output },
					 .errors.kind = STREAM_INHERIT,
					 .sh_fallback = true };
	int status = run_supervised(&outcome, &command, job->arena, err);

	side->path = arena_printf(job->arena, "the output of %s", command.argv.items[0]);
	if (status == 0) {
		judge_outcome(job, &outcome);
		lseek(output, 0, SEEK_SET);
		status = file_view_fd(&side->text, output, side->path, job->arena, err);
	}
	close(output);
	return status;
}

/* A command that writes its own standard would always agree with it. */
static int run_and_watch_standard(struct job *job, struct error *err)
{
	const char *path = job->request.standard;
	const bool is_watched = !job->comparison.standard.text.ptr;
	const struct file_stamp before = file_stamp(path);

	if (run_command(job, &job->comparison.actual, err) < 0)
		return -1;
	if (is_watched && file_has_changed(path, &before))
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
