#include "base/escape.h"
#include "base/path.h"
#include "base/write.h"
#include "cmd/ttdiff/job.h"
#include "report/file.h"
#include "report/folder_report.h"

static int write_json(const struct job *job, const struct difference *difference, struct error *err)
{
	FILE *out = report_open(job->request.json, ONLY_REPORTS, err);

	if (!out)
		return -1;
	difference_write_json(out, difference);
	return stream_close(out, job->request.json, err);
}

static int write_report(const struct job *job, const struct difference *folders, struct error *err)
{
	const struct request *request = &job->request;
	FILE *out = report_open(request->report, ONLY_REPORTS, err);

	if (!out)
		return -1;
	folder_report_write(out, folders, request->style.standard_label,
			    request->style.actual_label);
	return stream_close(out, request->report, err);
}

static void print_verdict(const struct job *job, const char *name)
{
	const char *standard = job->request.style.standard_label;
	const char *actual = job->request.style.actual_label;

	escape_terminal(stdout, slice_of(arena_printf(
					job->arena, "Files %s and %s differ\n",
					name ? path_join(job->arena, standard, name) : standard,
					name ? path_join(job->arena, actual, name) : actual)));
}

static void print_verdicts(const struct job *job, const struct difference *difference)
{
	if (difference->shape != SHAPE_FOLDER && !difference->same)
		print_verdict(job, NULL);
	for (size_t i = 0; i < difference->files.len; i++)
		if (!difference->files.items[i]->same && !difference->files.items[i]->trouble)
			print_verdict(job, difference->files.items[i]->name);
}

static void print_troubles(const struct difference *difference)
{
	for (size_t i = 0; i < difference->files.len; i++)
		if (difference->files.items[i]->trouble)
			message(NOWHERE, "%s", difference->files.items[i]->trouble);
}

static void print_difference(const struct job *job, const struct difference *difference)
{
	const struct request *request = &job->request;

	if (is_standard_input(request->json) || is_standard_input(request->report))
		return;
	if (!request->quiet)
		difference_write(stdout, difference, &request->style);
	else if (!request->approve)
		print_verdicts(job, difference);
	fflush(stdout);
}

/* Whether the sides differ in a way that the user has yet to do something about. */
static bool is_open_failure(const struct job *job, const struct difference *difference)
{
	return !difference->same && !job->request.approve;
}

static void print_tolerance_used(const struct difference *difference)
{
	if (difference->same && difference->shape != SHAPE_FOLDER)
		message(IN_FILE(difference->name), "uses %.3g%% of its tolerance",
			difference->tolerance_used * 100);
	for (size_t i = 0; i < difference->files.len; i++)
		print_tolerance_used(difference->files.items[i]);
}

/* What is said on standard error comes after the diff, where the eye is when it has scrolled by. */
static void explain(const struct job *job, const struct difference *difference,
		    enum filtered_sides better)
{
	const struct request *request = &job->request;

	warn_of_idle_rules(job);
	if (request->shows_tolerance && !job->command_failure)
		print_tolerance_used(difference);
	if (request->quiet) {
		print_troubles(difference);
		return;
	}
	difference_explain(stderr, difference, "ttdiff: ");
	if (is_open_failure(job, difference) && !request->are_folders)
		print_hints(job, difference, better);
	print_advice(job, difference);
}

int write_outputs(const struct job *job, const struct difference *difference, struct error *err)
{
	const struct request *request = &job->request;
	const bool is_explained =
		is_open_failure(job, difference) && (!request->quiet || request->json);
	const enum filtered_sides better =
		is_explained && !request->are_folders ? sides_that_pass(job) : request->filtered;
	struct difference advised = *difference;

	/* No setting makes up for a command that failed, or for filtering the wrong sides. */
	if (is_explained && !job->command_failure && better == request->filtered)
		add_advice(job, &advised);
	struct difference verdict = advised;

	if (job->command_failure) {
		verdict.same = false;
		verdict.notes = (struct strings){ 0 };
		strings_extend(job->arena, &verdict.notes, &difference->notes);
		strings_add(job->arena, &verdict.notes, job->command_failure);
	}
	/* Files come first, so that they are whole even if the reader of the diff goes away. */
	if ((request->json && write_json(job, &verdict, err) < 0) ||
	    (request->report && write_report(job, difference, err) < 0))
		return -1;
	print_difference(job, difference);
	explain(job, &advised, better);
	return 0;
}
