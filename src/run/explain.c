#include "run/explain.h"

#include "advise/advice/advice.h"
#include "base/write.h"
#include "format/suite.h"
#include "run/changes.h"
#include "run/commands.h"
#include "run/excerpt.h"

static const char *advice_on(const struct trial *trial, const struct finding *finding)
{
	const struct output *output = finding->output;
	const struct comparison comparison = { &output->spec,
					       { output->standard },
					       { output->actual } };
	const struct spec_origin origin = {
		output->config, output->name, output->env,
		.place = suite_place_of(trial->test, output, trial->run->root, trial->arena)
	};
	const struct advice *advice =
		advise(finding->difference, &comparison, &origin, trial->comparer, trial->arena);

	if (!advice)
		return NULL;
	const struct strings lines = advice_lines(
		advice, origin.place.syntax ? ADVICE_CONFIG : ADVICE_KIND, trial->arena);

	return strings_join(trial->arena, &lines, "\n");
}

static bool wants_advice(const struct result *result, const struct finding *finding)
{
	return finding->verdict == VERDICT_FAIL && finding->difference && finding->output &&
	       !finding->advice && !result->was_cut_short && !result->has_crashed;
}

const char *trial_summary(const struct trial *trial)
{
	const struct findings *findings = &trial->result.findings;
	const char *first = NULL;
	size_t more = 0;

	/* The other failures follow from it. */
	if (trial->crash && trial->crash->verdict == trial->result.verdict)
		return trial->crash->message;
	for (size_t i = 0; i < findings->len; i++) {
		if (findings->items[i]->verdict != trial->result.verdict)
			continue;
		if (first)
			more++;
		else
			first = findings->items[i]->message;
	}
	return more ? arena_printf(trial->arena, "%s, and %zu more", first, more) : first;
}

/* It goes with the last wrong output.  The finding about a bad step has it already. */
static void add_error_log(struct trial *trial)
{
	const struct findings *findings = &trial->result.findings;
	struct finding *last = NULL;
	struct memory_stream text;

	for (size_t i = 0; i < findings->len; i++)
		if (findings->items[i]->verdict >= VERDICT_FAIL)
			last = findings->items[i];
	if (!last || !last->is_repeatable)
		return;
	FILE *out = memory_stream_open(&text);

	fputs(last->detail ? last->detail : "", out);
	excerpt_end(out, "its errors end:", trial->plan.error_log);
	const struct slice detail = memory_stream_finish(&text, trial->arena);

	last->detail = detail.len ? detail.ptr : NULL;
}

void trial_explain(struct trial *trial)
{
	struct result *result = &trial->result;

	for (size_t i = 0; i < result->findings.len; i++) {
		struct finding *finding = result->findings.items[i];

		if (finding->verdict >= VERDICT_KNOWN && !finding->reason)
			finding->reason = trial->plan.reason;
		if (wants_advice(result, finding))
			finding->advice = advice_on(trial, finding);
		if (finding->difference || finding->output)
			finding_describe(finding, trial->arena);
	}
	if (trial->plan.error_log)
		add_error_log(trial);
	/* A result that is judged again keeps the commands that were really run. */
	if (result->verdict >= VERDICT_FAIL && !trial->earlier)
		commands_record(trial);
	if (!result->summary && result->verdict != VERDICT_PASS)
		result->summary = trial_summary(trial);
}
