#include "run/recheck.h"

#include "base/file.h"
#include "base/path.h"
#include "base/stamp.h"
#include "compare/mask.h"
#include "compare/strictness.h"
#include "format/suite.h"
#include "model/record_fields.h"
#include "run/baseline.h"

bool has_kept_outputs(const struct result *result)
{
	return result->sandbox ? is_folder(result->sandbox) :
				 result->baseline.kept.len > 0 || (result->outputs.len > 0 &&
								   result->verdict != VERDICT_PASS);
}

static int make_plan(struct trial *trial, struct error *err)
{
	const struct test_case *test = trial->test;

	secrets_forget();
	trial->attempt = trial->earlier->attempts;
	if (test->sandbox)
		trial->sandbox =
			trial->earlier->sandbox ?
				trial->earlier->sandbox :
				path_join(trial->arena, trial->run->directory, test->sandbox);
	if (test->broken_reason)
		return error_set(err, NOWHERE, "%s", test->broken_reason);
	return test->make_plan(trial, err);
}

static int verify_kept(const struct result *result, struct error *err)
{
	for (size_t i = 0; i < result->baseline.kept.len; i++) {
		const struct kept_output *kept = &result->baseline.kept.items[i];

		if (kept->path && content_hash(kept->path) != kept->hash)
			return error_set(
				err, NOWHERE,
				"%s has been changed or removed since the run; run the test again",
				kept->name);
	}
	return 0;
}

static const struct kept_output *kept_output_named(const struct result *result, const char *name)
{
	for (size_t i = 0; i < result->baseline.kept.len; i++)
		if (strcmp(result->baseline.kept.items[i].name, name) == 0)
			return &result->baseline.kept.items[i];
	return NULL;
}

/* What has been compared today must be what the program wrote. */
static int verify_compared(const struct trial *trial, struct error *err)
{
	for (size_t i = 0; trial->earlier->baseline.program && i < trial->compared.len; i++) {
		const struct output *output = trial->compared.items[i];
		const struct kept_output *kept = kept_output_named(trial->earlier, output->name);
		const bool is_added =
			kept ? !kept->path :
			       trial->earlier->verdict != VERDICT_BROKEN && !output->standard;

		if (output->actual && is_added)
			return error_set(
				err, NOWHERE,
				"%s is not among the outputs of the run; run the test again",
				output->name);
		if (kept && kept->mask_count > spec_count_masks(&output->spec))
			return error_set(
				err, NOWHERE,
				"%s was kept as a rule masked it, and that rule is gone; run the test again",
				output->name);
	}
	return 0;
}

/* The first records of format 1 do not mark the findings of comparisons. */
static bool is_repeatable(const struct finding *finding)
{
	return finding->is_repeatable || finding->output;
}

/* Returns whether the checks can run: after a bad step, they may have nothing to look at. */
static bool carry_over(struct trial *trial)
{
	const struct findings *earlier = &trial->earlier->findings;
	bool has_repeatable = false;

	for (size_t i = 0; i < earlier->len; i++) {
		has_repeatable |= is_repeatable(earlier->items[i]);
		if (is_repeatable(earlier->items[i]))
			continue;
		struct finding *finding = ARENA_NEW(trial->arena, struct finding);

		*finding = *earlier->items[i];
		/* Today's settings say whether it is still excused. */
		if (finding->verdict == VERDICT_KNOWN)
			finding->verdict = VERDICT_FAIL;
		VEC_PUSH(trial->arena, &trial->result.findings, finding);
	}
	return has_repeatable || trial_verdict(trial) == VERDICT_PASS;
}

static void repeat_checks(struct trial *trial)
{
	const struct plan *plan = &trial->plan;
	struct error err;

	trial->outcomes = ARENA_ARRAY(trial->arena, struct outcome, plan->steps.len);
	for (; trial->steps_run < plan->steps.len; trial->steps_run++)
		trial->outcomes[trial->steps_run] =
			(struct outcome){ .how = ENDED_BY_EXIT,
					  .code = plan->steps.items[trial->steps_run].status };
	for (size_t i = 0; i < plan->checks.len; i++) {
		const struct check *check = trial->check = &plan->checks.items[i];

		if (check->type->only_reads && check->type->run(check, trial, &err) < 0)
			trial_find(trial, VERDICT_BROKEN, "%s", err.message);
	}
	trial->check = NULL;
}

/* What no check decides is as it was. */
static struct result bare_copy(const struct result *earlier)
{
	return (struct result){ .id = earlier->id,
				.format = earlier->format,
				.test_file = earlier->test_file,
				.is_flaky = earlier->is_flaky,
				.was_cut_short = earlier->was_cut_short,
				.has_crashed = earlier->has_crashed,
				.attempts = earlier->attempts,
				.seconds = earlier->seconds,
				.sandbox = earlier->sandbox,
				.run_started = earlier->run_started };
}

static int refuse_if_secret_removed(const struct result *earlier, struct error *err)
{
	for (size_t i = 0; i < earlier->outputs.len; i++)
		if (is_unmasked_refusal(earlier->outputs.items[i]->refusal))
			return error_set(
				err, NOWHERE,
				"%s was kept without a secret that it held; run the test again",
				earlier->outputs.items[i]->name);
	return 0;
}

/* Whether what has been judged may pass where a new run would not. */
static int verify_pass(const struct trial *trial, struct error *err)
{
	const struct result *earlier = trial->earlier;

	if (refuse_if_secret_removed(earlier, err) < 0)
		return -1;
	if (earlier->baseline.checks && earlier->baseline.checks != baseline_checks(trial, true))
		return error_set(err, NOWHERE,
				 "a check that needs the program has changed; run the test again");
	return 0;
}

static int judge_again(struct trial *trial, struct error *err)
{
	const struct result *earlier = trial->earlier;

	if (make_plan(trial, err) < 0 || verify_kept(earlier, err) < 0)
		return -1;
	if (carry_over(trial))
		repeat_checks(trial);
	if (verify_compared(trial, err) < 0)
		return -1;
	if (trial->plan.expected_failure)
		trial_excuse(trial, trial->plan.expected_failure);
	/* What is left of such an output may no longer be readable. */
	if (trial_verdict(trial) == VERDICT_BROKEN)
		return refuse_if_secret_removed(earlier, err);
	return trial_verdict(trial) < VERDICT_FAIL ? verify_pass(trial, err) : 0;
}

void recheck_kept(struct trial *trial)
{
	const struct result *earlier = trial->earlier;
	struct result *result = &trial->result;
	struct error err;

	*result = bare_copy(earlier);
	if (judge_again(trial, &err) < 0) {
		*result = bare_copy(earlier);
		trial->compared.len = 0;
		result->summary = trial_find(trial, VERDICT_BROKEN, "%s", err.message)->message;
	}
	result->verdict = trial_verdict(trial);
	if ((earlier->has_crashed || earlier->was_cut_short) &&
	    result->verdict < MIN(earlier->verdict, VERDICT_FAIL))
		*result = *earlier;
	result->id = trial->test->id;
	if (result->verdict >= VERDICT_FAIL)
		result->commands = earlier->commands;
}

/* Outputs of one name are paired in their order. */
static bool is_no_stricter(const struct output *today, const struct outputs *earlier,
			   bool *is_paired, struct arena *arena)
{
	for (size_t i = 0; i < earlier->len; i++) {
		if (is_paired[i] || strcmp(earlier->items[i]->name, today->name) != 0)
			continue;
		struct output *plain = baseline_spec(today, arena);

		is_paired[i] = true;
		spec_undo_loosening(&plain->spec, &earlier->items[i]->spec, arena);
		return codec_hash(plain, output_fields) ==
		       codec_hash(earlier->items[i], output_fields);
	}
	return false;
}

static bool has_same_checks(const struct trial *trial)
{
	return trial->earlier->baseline.checks ==
	       baseline_checks(trial, trial->earlier->sandbox != NULL);
}

/* Either it skipped itself, or the tests that it needs did, which gave it another plan. */
static bool would_skip_again(struct trial *trial)
{
	const struct needs *needs = trial->test->needs;
	struct result *skipped = ARENA_NEW(trial->arena, struct result);
	struct error unplanned;

	if (has_same_checks(trial))
		return true;
	*skipped = bare_copy(trial->earlier);
	skipped->verdict = VERDICT_SKIP;
	for (size_t i = 0; needs && i < needs->members.len; i++)
		VEC_PUSH(trial->arena, &trial->members, skipped);
	trial->plan = (struct plan){ 0 };
	return make_plan(trial, &unplanned) == 0 && has_same_checks(trial);
}

const char *recheck_unkept(struct trial *trial)
{
	const struct suite_format *format = suite_format_named(trial->test->format);
	const struct baseline *baseline = &trial->earlier->baseline;
	struct trial listing = *trial;
	struct outputs standards = { 0 };
	struct error err;

	if (make_plan(trial, &err) < 0 || (format->list_standards && baseline->specs &&
					   format->list_standards(&standards, &listing, &err) < 0))
		return arena_strdup(trial->arena, err.message);
	if (trial->earlier->verdict == VERDICT_SKIP)
		return would_skip_again(trial) ? NULL :
						 "its checks have changed since it was skipped";
	if (!baseline->standards || trial->earlier->sandbox)
		return "its rules and standards of the time are not known";
	if (baseline->standards != baseline_standards(trial))
		return "its standards have changed";
	if (baseline->checks != baseline_checks(trial, false))
		return "its checks have changed";
	for (size_t i = 0; i < trial->plan.limits.len; i++)
		if (i >= baseline->limits.len ||
		    !(trial->plan.limits.items[i] >= baseline->limits.items[i]))
			return "a tolerance is stricter";
	const struct outputs specs = baseline_read_specs(trial->earlier, trial->arena);
	bool *is_paired = ARENA_ARRAY(trial->arena, bool, specs.len);

	for (size_t i = 0; i < standards.len; i++)
		if (!is_no_stricter(standards.items[i], &specs, is_paired, trial->arena))
			return arena_printf(trial->arena, "the rules for %s may be stricter",
					    standards.items[i]->name);
	return NULL;
}

static const struct output *earlier_change(const struct result *earlier, const struct output *today)
{
	const struct output *found = NULL;

	for (size_t i = 0; i < earlier->outputs.len; i++) {
		const struct output *output = earlier->outputs.items[i];

		if (output->state == OUTPUT_SAME || strcmp(output->name, today->name) != 0)
			continue;
		if (output->destination && today->destination &&
		    strcmp(output->destination, today->destination) == 0)
			return output;
		found = found ? found : output;
	}
	return found;
}

/* The first records of format 1 have unmasked outputs, and each rule as it was expanded then.  That
 * still masks if its variable is not set today. */
static void reuse_expanded_masks(struct rule_texts *rules, const struct rule_texts *earlier)
{
	for (size_t i = 0; i < rules->len; i++)
		for (size_t j = 0; rules->items[i].mask && j < earlier->len; j++)
			if (earlier->items[j].at.line == rules->items[i].at.line &&
			    strcmp(rules->items[i].text, rules->items[i].mask) == 0)
				rules->items[i].text = earlier->items[j].text;
}

/* It keeps the run's standard, by which approval tells that somebody else has changed that. */
static const struct output *output_to_offer(const struct trial *trial, const struct output *today,
					    const struct output *then, struct arena *arena)
{
	struct output *output = ARENA_NEW(arena, struct output);

	*output = then ? *then : *today;
	output->spec = today->spec;
	output->store_filtered = today->store_filtered;
	output->store_whole = today->store_whole;
	output->config = NULL;
	output->env = NULL;
	if (output->destination &&
	    !(today->destination && strcmp(output->destination, today->destination) == 0)) {
		output->destination = NULL;
		output->refusal =
			today->refusal ? today->refusal :
					 "has another standard than in the run; run the test again";
	}
	codec_detach(output, output_fields, arena);
	if (then && !trial->earlier->test_file)
		reuse_expanded_masks(&output->spec.filter.run_dependent,
				     &then->spec.filter.run_dependent);
	return output;
}

/* Those records also show a crash only as a negative exit code. */
static bool has_negative_exit_code(const struct result *result, struct arena *arena)
{
	const struct output *output = result->test_file ? NULL : result_written(result, "exitcode");
	struct error unread;
	struct slice text;

	return output && file_view(&text, output->actual, arena, &unread) == 0 &&
	       slice_starts_with(text, "-");
}

static const char *first_broken(const struct findings *findings)
{
	for (size_t i = 0; i < findings->len; i++)
		if (findings->items[i]->verdict == VERDICT_BROKEN)
			return findings->items[i]->message;
	return NULL;
}

struct result *recheck_for_approval(struct trial *trial, struct arena *arena)
{
	const struct result *earlier = trial->earlier, *today = &trial->result;
	struct result *result = ARENA_NEW(arena, struct result);

	recheck_kept(trial);
	*result = *earlier;
	result->verdict = today->verdict;
	if (today->verdict == VERDICT_BROKEN) {
		const char *cause = first_broken(&today->findings);

		result->summary = cause ? arena_strdup(arena, cause) : NULL;
		return result;
	}
	result->has_recorded_commands = today->has_recorded_commands;
	result->outputs = (struct outputs){ 0 };
	for (size_t i = 0; i < today->outputs.len; i++) {
		const struct output *output = today->outputs.items[i];
		const struct output *then = earlier_change(earlier, output);

		/* What agreed in the run is offered only if stricter rules alone make it differ. */
		if (output->state != OUTPUT_SAME &&
		    (then || earlier->baseline.standards == baseline_standards(trial)))
			VEC_PUSH(arena, &result->outputs,
				 output_to_offer(trial, output, then, arena));
	}
	result->has_crashed |= has_negative_exit_code(earlier, trial->arena);
	result->secrets = secrets_copy(known_secrets(), arena);
	result->has_other_program =
		earlier->is_from_earlier_run && baseline_has_other_program(trial);
	return result;
}
