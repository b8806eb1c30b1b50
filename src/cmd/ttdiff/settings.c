#include "base/file.h"
#include "cmd/ttdiff/job.h"
#include "compare/binary.h"
#include "compare/comparer.h"
#include "compare/from_config.h"
#include "compare/through.h"

int spec_for_stem(struct compare_spec *out, const struct job *job, const char *stem,
		  struct arena *arena, struct error *err)
{
	if (compare_spec_from_config(out, job->rules.config, stem, NULL, arena, err) < 0)
		return -1;
	rule_options_apply(out, &job->request.rules, arena);
	if (job->request.typed.through)
		out->through_folder = NULL;
	return 0;
}

static bool has_binary_standard(const struct job *job)
{
	struct slice text;
	struct error unreadable;

	return is_regular_file(job->request.standard) &&
	       file_view(&text, job->request.standard, job->arena, &unreadable) == 0 &&
	       is_binary(text);
}

/* A mistake should come to light before the command has run for an hour. */
static int check_spec(const struct job *job, struct error *err)
{
	const struct filter *filter;
	const struct tolerance_rules *rules;
	struct tolerance tolerance;

	/* A binary standard may yet be known by its first bytes. */
	if (!job->request.are_folders && spec_pairs_rows(&job->spec) && !has_binary_standard(job) &&
	    spec_check_format(&job->spec, err) < 0)
		return -1;
	if (job->spec.through &&
	    through_check(job->spec.through, IN_FILE("--through"), job->arena, err) < 0)
		return -1;
	if (comparer_filter(&filter, job->comparer, &job->spec.filter, err) < 0 ||
	    spec_tolerance(&tolerance, &job->spec, err) < 0)
		return -1;
	return comparer_tolerance_rules(&rules, job->comparer, &job->spec.tolerance_rules, err);
}

int load_settings(struct job *job, struct error *err)
{
	const struct request *request = &job->request;
	const char *named =
		is_standard_input(request->standard) ? request->actual : request->standard;
	struct rule_options options = request->rules;

	/* Each file of a folder has a stem of its own; the folder's name means nothing. */
	if (request->are_folders && !options.stem)
		options.stem = "default";
	if (rule_options_load(&job->rules, &options, named, job->arena, err) < 0 ||
	    spec_for_stem(&job->spec, job, job->rules.stem, job->arena, err) < 0)
		return -1;
	/* What goes through a command is the file itself, even from a pipe. */
	if (job->spec.through && !option_is_given(&request->rules.line, "filter"))
		job->request.filtered = FILTER_BOTH;
	return check_spec(job, err);
}
