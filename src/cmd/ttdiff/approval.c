#include "approve/approve.h"
#include "base/file.h"
#include "cmd/ttdiff/job.h"
#include "compare/comparer.h"
#include "compare/sides.h"
#include "diff/scan.h"

static int view_side(struct slice *out, const struct job *job, const struct side *side,
		     struct error *err)
{
	struct side converted = *side;

	if (side_convert(&converted, &job->spec, job->arena, err) < 0)
		return -1;
	*out = converted.text;
	return 0;
}

/* A side as it is compared. */
static int filtered_side(struct filtered *out, const struct job *job, struct slice text,
			 bool is_filtered_here, struct error *err)
{
	const struct filter *filter;

	if (comparer_filter(&filter, job->comparer, &job->spec.filter, err) < 0)
		return -1;
	if (is_filtered_here)
		return filter_text(out, filter, text, job->arena, err);
	*out = filter_recognize(NULL, text, job->arena);
	return 0;
}

static bool is_shorter_start(struct slice part, struct slice whole)
{
	return part.len < whole.len && common_prefix(part, whole) == part.len;
}

static bool lines_agree(const struct job *job, struct slice standard, struct slice actual)
{
	const struct compare_spec *spec = &job->spec;
	const struct compare_spec as_text = { .absolute = spec->absolute,
					      .relative = spec->relative,
					      .digits = spec->digits,
					      .tolerance_rules = spec->tolerance_rules,
					      .split = spec->split };
	const struct comparison comparison = { .spec = &as_text,
					       .standard = { "", standard },
					       .actual = { "", actual },
					       .verdict_only = true };
	struct difference difference;
	struct error no_verdict;

	return compare(&difference, job->comparer, &comparison, job->arena, &no_verdict) == 0 &&
	       difference.same;
}

/* Whether `actual` has fewer whole lines than `standard`, and those that stay in place agree with
 * the standard's first.  Unordered lines and a line that was cut off could be anything. */
static bool has_only_first_lines(const struct job *job, const struct filtered *standard,
				 const struct filtered *actual)
{
	const size_t lines = count_newlines(actual->body);

	return (count_lines(actual->text) < count_lines(standard->text) ||
		count_newlines(actual->text) < count_newlines(standard->text)) &&
	       lines_agree(job, first_lines(standard->body, lines),
			   first_lines(actual->body, lines));
}

/* A pipe cannot tell that its source crashed, but what came through it can show it. */
static int refuse_if_cut_short(const struct job *job, struct error *err)
{
	static const char advice[] =
		"did the program fail?  Nothing was approved; --force would do it";
	const struct comparison *comparison = &job->comparison;
	struct filtered standard, actual;
	struct slice stored, input = comparison->actual.text;

	if (input.len > 0 && view_side(&input, job, &comparison->actual, err) < 0)
		return -1;
	if (input.len == 0)
		return error_set(err, NOWHERE, "%s is empty; %s", comparison->actual.path, advice);
	if (!file_exists(comparison->standard.path))
		return 0;
	if (view_side(&stored, job, &comparison->standard, err) < 0 ||
	    filtered_side(&standard, job, stored, comparison->filtered != FILTER_NONE, err) < 0 ||
	    filtered_side(&actual, job, input, comparison->filtered == FILTER_BOTH, err) < 0)
		return -1;
	if (is_shorter_start(input, stored) || is_shorter_start(actual.text, standard.text) ||
	    has_only_first_lines(job, &standard, &actual))
		return error_set(err, NOWHERE, "%s is only the start of %s; %s",
				 comparison->actual.path, comparison->standard.path, advice);
	return 0;
}

/* Such text would be filtered a second time as the standard, and then never match. */
static int refuse_if_rules_change_it(const struct job *job, struct error *err)
{
	struct filtered again;
	struct slice actual;

	if (view_side(&actual, job, &job->comparison.actual, err) < 0 ||
	    filtered_side(&again, job, actual, true, err) < 0)
		return -1;
	if (slice_equal(again.text, actual))
		return 0;
	return error_set(err, IN_FILE(job->comparison.actual.path),
			 "is taken to be filtered, but the rules would change it again, so nothing "
			 "was approved; approve the program's own output:\n  %s",
			 command_with_run(job));
}

/* `path` is NULL for a command, whose end is known. */
static bool is_stream(const char *path)
{
	return path && (is_standard_input(path) || !is_regular_file(path));
}

int approve_actual(const struct job *job, const struct difference *known, struct error *err)
{
	const struct request *request = &job->request;

	if (is_stream(request->actual) && !request->force && refuse_if_cut_short(job, err) < 0)
		return -1;
	if (request->filtered == FILTER_STANDARD && refuse_if_rules_change_it(job, err) < 0)
		return -1;
	const int effect = approve_file(job->comparer, &job->comparison, known, request->whole,
					job->arena, err);

	if (effect < 0)
		return -1;
	if (effect == APPROVAL_FELL_BACK || (effect != APPROVAL_UNCHANGED && !request->quiet))
		message(NOWHERE, "%s %s", approval_effect_text((enum approval_effect)effect),
			request->standard);
	return 0;
}
