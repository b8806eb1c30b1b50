#include "base/path.h"
#include "cmd/ttdiff/job.h"
#include "compare/comparer.h"
#include "compare/from_config.h"

/* Append the last `count` of `chosen`, which are those that were typed. */
static void add_typed_rules(struct rule_texts *rules, const struct rule_texts *chosen, size_t count,
			    struct arena *arena)
{
	for (size_t i = chosen->len - count; i < chosen->len; i++)
		VEC_PUSH(arena, rules, chosen->items[i]);
}

static void override_filter(struct filter_spec *spec, const struct job *job, struct arena *arena)
{
	const struct filter_spec *chosen = &job->rules.spec;
	const struct rule_options *typed = &job->request.rules;

	add_typed_rules(&spec->run_dependent, &chosen->run_dependent, typed->run_dependent.len,
			arena);
	add_typed_rules(&spec->unordered, &chosen->unordered, typed->unordered.len, arena);
	spec->normalize_eol |= typed->normalize_eol;
	spec->test_path = chosen->test_path;
}

static void override_tolerance(struct compare_spec *spec, const struct request *request,
			       struct arena *arena)
{
	struct rule_texts rules = { 0 };

	if (request->absolute || request->relative || request->digits) {
		spec->absolute = (struct setting){ request->absolute, IN_FILE("--abs") };
		spec->relative = (struct setting){ request->relative, IN_FILE("--rel") };
		spec->digits = (struct setting){ request->digits, IN_FILE("--digits") };
	}
	/* The first rule that covers a number decides, so typed ones go first. */
	for (size_t i = 0; i < request->tolerance_rules.len; i++)
		VEC_PUSH(arena, &rules,
			 (struct rule_text){ request->tolerance_rules.items[i],
					     AT_LINE("-t", i + 1) });
	for (size_t i = 0; i < spec->tolerance_rules.len; i++)
		VEC_PUSH(arena, &rules, spec->tolerance_rules.items[i]);
	spec->tolerance_rules = rules;
}

static void override_format(struct compare_spec *spec, const struct request *request)
{
	if (request->format)
		spec->format = strcmp(request->format, "text") == 0 ? NULL : request->format;
	if (request->format || request->keys.len || request->along) {
		spec->keys = request->keys;
		spec->along = request->along;
		spec->interpolation = NULL;
	}
	if (request->interpolation)
		spec->interpolation = request->interpolation;
}

const char *stem_of_file(const char *path, struct arena *arena)
{
	const char *base = path_base(path);

	return arena_string(arena, (struct slice){ base, strcspn(base, ".") });
}

int spec_for_stem(struct compare_spec *out, const struct job *job, const char *stem,
		  struct arena *arena, struct error *err)
{
	if (compare_spec_from_config(out, job->rules.config, stem, NULL, arena, err) < 0)
		return -1;
	override_filter(&out->filter, job, arena);
	override_tolerance(out, &job->request, arena);
	override_format(out, &job->request);
	return 0;
}

/* A mistake should come to light before the command has run for an hour. */
static int check_spec(const struct job *job, struct error *err)
{
	const struct filter *filter;
	const struct tolerance_rules *rules;
	struct tolerance tolerance;

	if (!job->request.are_folders && spec_check_format(&job->spec, err) < 0)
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
	return check_spec(job, err);
}
