/* ttdiff: compare an output with its standard. */
#include "base/file.h"
#include "base/path.h"
#include "cmd/ttdiff/job.h"
#include "compare/mask.h"

enum { OUTPUT_BUFFER_SIZE = 128 * 1024 };

/* Chooses each file's spec by its stem, and keeps the first error. */
struct spec_chooser {
	struct job *job;
	struct error *err;
	bool has_failed;
};

static const struct compare_spec *choose_spec(void *context, const char *name, struct arena *arena)
{
	struct spec_chooser *chooser = context;
	struct compare_spec *spec = ARENA_NEW(arena, struct compare_spec);
	const char *stem = path_stem(arena, name);

	if (!chooser->has_failed)
		chooser->has_failed =
			spec_for_stem(spec, chooser->job, stem, arena, chooser->err) < 0;
	if (chooser->has_failed)
		return NULL;
	watch_rules_of(chooser->job, spec);
	return spec;
}

/* These give an exit status, or -1. */
static int diff_folders(struct job *job, struct error *err)
{
	const struct request *request = &job->request;
	struct error spec_error;
	struct spec_chooser chooser = { .job = job, .err = &spec_error };
	const struct folder_choice choice = {
		.choose = request->rules.configs.len && !request->rules.stem ? choose_spec : NULL,
		.context = &chooser,
	};
	const struct comparison comparison = {
		.spec = &job->spec,
		.standard.path = request->standard,
		.actual.path = request->actual,
		.folders = &choice,
		.reach = start_watching_rules(job),
		.filtered = request->filtered,
		.verdict_only = request->quiet && !request->json && !request->report,
		.measure_tolerance = request->shows_tolerance,
	};
	struct difference difference;
	const int status = compare(&difference, job->comparer, &comparison, job->arena, err);

	if (chooser.has_failed)
		return error_set(err, NOWHERE, "%s", spec_error.message);
	if (status < 0 || write_outputs(job, &difference, err) < 0)
		return -1;
	if (difference.trouble)
		return STATUS_TROUBLE;
	return difference.same ? STATUS_SAME : STATUS_DIFFERENT;
}

static int compare_files(struct difference *out, struct job *job, struct error *err)
{
	struct comparison comparison = job->comparison;

	comparison.reach = start_watching_rules(job);
	if (compare(out, job->comparer, &comparison, job->arena, err) == 0)
		return 0;
	job->watch = (struct rule_watch){ 0 };
	return -1;
}

/* The output may hold a secret where the rules for this file do not mask it. */
static void hide_secrets(struct difference *difference, const struct job *job)
{
	struct comparison comparison = job->comparison;
	struct side *standard = &comparison.standard, *actual = &comparison.actual;
	struct difference shown;
	struct masked masked;
	struct error unmasked;

	if (difference->same || known_secrets()->len == 0 ||
	    (!standard->text.ptr &&
	     file_view_regular(&standard->text, standard->path, job->arena, &unmasked) < 0) ||
	    (!actual->text.ptr &&
	     file_view_regular(&actual->text, actual->path, job->arena, &unmasked) < 0) ||
	    mask_text(&masked, job->comparer, comparison.spec, known_secrets(), *actual,
		      standard->text, job->arena, &unmasked) < 0 ||
	    !masked.unmasked_name)
		return;
	actual->text = masked.text;
	if (compare(&shown, job->comparer, &comparison, job->arena, &unmasked) == 0) {
		*difference = shown;
		difference->same = false;
	}
}

static int diff_files(struct job *job, struct error *err)
{
	struct difference difference;

	if (compare_files(&difference, job, err) < 0)
		return -1;
	hide_secrets(&difference, job);
	if (difference.same && difference.compared_nothing && difference.shape != SHAPE_TEXT)
		return error_set(err, IN_FILE(job->comparison.standard.path),
				 "nothing to compare: every value is ignored");
	if (write_outputs(job, &difference, err) < 0)
		return -1;
	return difference.same ? STATUS_SAME : STATUS_DIFFERENT;
}

/* The diff of what was approved is printed last, so that a closed pipe cannot stop the approval.  A
 * standard that is missing or beyond reading has no diff, and is for the approval to judge. */
static int diff_and_approve(struct job *job, struct error *err)
{
	struct difference difference;
	const bool is_compared = compare_files(&difference, job, err) == 0;

	if ((!is_compared || !difference.same || job->request.whole) &&
	    approve_actual(job, is_compared ? &difference : NULL, err) < 0)
		return -1;
	if (!is_compared)
		difference = (struct difference){ .shape = SHAPE_TEXT };
	return write_outputs(job, &difference, err) < 0 ? -1 : STATUS_SAME;
}

/* The output is still shown, since it often tells why. */
static int report_failed_command(struct job *job, struct error *err)
{
	const int status = file_exists(job->request.standard) ? diff_files(job, err) : 0;

	message(NOWHERE, "%s%s", job->command_failure,
		job->request.approve ? "; nothing was approved" : "");
	return status < 0 ? -1 : STATUS_DIFFERENT;
}

static int run_job(struct job *job, struct error *err)
{
	if (load_settings(job, err) < 0)
		return -1;
	if (job->request.are_folders)
		return diff_folders(job, err);
	if (read_sides(job, err) < 0)
		return -1;
	if (job->command_failure)
		return report_failed_command(job, err);
	return job->request.approve ? diff_and_approve(job, err) : diff_files(job, err);
}

int main(int argc, char **argv)
{
	static char output_buffer[OUTPUT_BUFFER_SIZE];
	struct job job = { .arena = arena_new(), .comparer = comparer_new() };
	struct error err;

	setvbuf(stdout, output_buffer, _IOFBF, sizeof(output_buffer));
	request_parse(&job.request, argc, argv, job.arena);
	const int status = run_job(&job, &err);

	arena_free(job.arena);
	comparer_free(job.comparer);
	return program_finish(status < 0 ? error_report(&err) : status);
}
