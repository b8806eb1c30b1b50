#include "advise/advice/advice.h"

#include "base/compression.h"
#include "base/escape.h"
#include "base/path.h"
#include "cmd/ttdiff/job.h"

static int spec_under(struct compare_spec *out, const struct spec_origin *origin,
		      const struct config *config, struct arena *arena, struct error *err)
{
	struct job job = *(const struct job *)origin->context;

	job.rules.config = config;
	return spec_for_stem(out, &job, origin->stem, arena, err);
}

static const struct advice *advice_for(const struct job *job, const struct difference *difference,
				       const struct comparison *comparison, const char *stem)
{
	const struct spec_origin origin = {
		.config = job->rules.config,
		.stem = stem,
		.spec_under = spec_under,
		.context = job,
		.typed_tolerance_rules = job->request.typed.tolerance_rules.len,
	};

	return advise(difference, comparison, &origin, job->comparer, job->arena);
}

static void advise_on_file(const struct job *job, struct difference *file)
{
	const struct request *request = &job->request;
	const char *stem =
		request->rules.stem ? request->rules.stem : path_stem(job->arena, file->name);
	struct compare_spec spec;
	struct error ignored;

	if (spec_for_stem(&spec, job, stem, job->arena, &ignored) < 0)
		return;
	spec.format = file->format;
	/* These are for the tables of the folder. */
	if (file->shape != SHAPE_TABLE) {
		spec.keys.len = 0;
		spec.along = spec.interpolation = NULL;
		spec.allow_fewer_rows = false;
	}
	const struct comparison comparison = {
		.spec = &spec,
		.standard.path = path_or_compressed(
			path_join(job->arena, request->standard, file->name), job->arena),
		.actual.path = path_or_compressed(
			path_join(job->arena, request->actual, file->name), job->arena),
		.filtered = request->filtered,
		.rules_may_be_idle = true,
	};

	file->advice = advice_for(job, file, &comparison, stem);
}

void add_advice(const struct job *job, struct difference *difference)
{
	difference->advice = advice_for(job, difference, &job->comparison, job->rules.stem);
	for (size_t i = 0; i < difference->files.len; i++)
		if (!difference->files.items[i]->same)
			advise_on_file(job, difference->files.items[i]);
}

/* message() would cut a long line of options short. */
void print_advice(const struct job *job, const struct difference *difference)
{
	const char *name = difference->name;
	const enum advice_extent extent = job->request.rules.configs.len > 0 ?
						  ADVICE_CONFIG_AND_OPTIONS :
						  ADVICE_OPTIONS_AND_CONFIG;
	const struct strings lines = difference->advice ?
					     advice_lines(difference->advice, extent, job->arena) :
					     (struct strings){ 0 };

	for (size_t i = 0; i < lines.len; i++) {
		const char *lead_in =
			name ? arena_printf(job->arena, "ttdiff: %s: ", name) : "ttdiff: ";

		escape_terminal(stderr,
				slice_of(arena_printf(job->arena, "%s%s\n",
						      lines.items[i][0] == ' ' ? "" : lead_in,
						      lines.items[i])));
	}
	for (size_t i = 0; i < difference->files.len; i++)
		print_advice(job, difference->files.items[i]);
}
