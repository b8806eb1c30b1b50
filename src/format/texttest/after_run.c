/* after_run.c: what TextTest's flags ask for once a run has ended. */
#include <strings.h>

#include "base/path.h"
#include "format/approval.h"
#include "format/texttest/application.h"
#include "format/texttest/checks/failure_text.h"
#include "format/texttest/hooks.h"
#include "model/record.h"
#include "report/junit.h"

/* An output that agrees only with an alternative must not replace the main standard. */
static struct result *without_alternatives(const struct result *result, struct arena *arena)
{
	struct result *copy = ARENA_NEW(arena, struct result);

	*copy = *result;
	copy->outputs = (struct outputs){ 0 };
	for (size_t i = 0; i < result->outputs.len; i++)
		if (result->outputs.items[i]->state != OUTPUT_SAME ||
		    result->outputs.items[i]->destination)
			VEC_PUSH(arena, &copy->outputs, result->outputs.items[i]);
	return copy;
}

static int approve_as_asked(const struct texttest_flags *flags, const struct record *record,
			    struct arena *arena, struct error *err)
{
	struct results chosen = { 0 };

	for (size_t i = 0; i < record->results.len; i++) {
		const struct result *result = record->results.items[i];

		if (result->verdict == VERDICT_PASS ? flags->rewrite_passed : flags->approve_failed)
			VEC_PUSH(arena, &chosen, without_alternatives(result, arena));
	}
	return approve_after_run(record, &chosen, flags->rewrite_passed, arena, err) < 0 ? -1 : 0;
}

/* The results of one application, each failure summed up in TextTest's words. */
static struct results results_of(const struct application *application, const struct record *record,
				 struct arena *arena)
{
	const char *prefix = arena_printf(arena, "%s:", application->label);
	struct results results = { 0 };

	for (size_t i = 0; i < record->results.len; i++) {
		if (!slice_starts_with(slice_of(record->results.items[i]->id), prefix))
			continue;
		struct result *result = ARENA_NEW(arena, struct result);

		*result = *record->results.items[i];
		const char *brief = failure_brief_text(result, application->top.config, arena);

		if (result->verdict == VERDICT_FAIL && *brief)
			result->summary = brief;
		VEC_PUSH(arena, &results, result);
	}
	return results;
}

/* NULL if the session writes no JUnit files, and empty if they go into the run directory. */
static const char *junit_folder(const struct application *application)
{
	const char *format = application_batch_setting(application, "batch_external_format", "");

	if (strcasecmp(format, "true") != 0 && strcasecmp(format, "junit") != 0)
		return NULL;
	return application_batch_setting(application, "batch_external_folder", "");
}

void texttest_discard_junit(const struct application *application)
{
	struct arena *arena = application->site->arena;
	const char *folder = application->site->flags.batch ? junit_folder(application) : NULL;

	if (folder && *folder)
		batch_junit_discard(path_join(arena, folder, application->label), arena);
}

static int write_junit(const struct application *application, const struct record *record,
		       struct arena *arena, struct error *err)
{
	const char *folder = junit_folder(application);

	if (!folder)
		return 0;
	if (!*folder)
		folder = path_join(arena, record->directory, "junitreport");
	const struct batch_junit report = { .folder = path_join(arena, folder, application->label),
					    .full_name = application_full_name(application),
					    .results = results_of(application, record, arena),
					    .root = record->root };

	return batch_junit_write(&report, arena, err);
}

int texttest_after_run(const struct finished_run *run, struct error *err)
{
	const struct texttest_flags *flags = run->request->texttest;
	const struct applications *applications =
		map_get(&run->suite->own_data, slice_of(texttest_format.name));
	struct arena *arena = run->suite->arena;
	struct record record;

	if (!flags->batch && !flags->approve_failed && !flags->rewrite_passed)
		return 0;
	if (record_read_this_run(&record, run->directory, arena, err) < 0)
		return -1;
	if (!flags->batch)
		return approve_as_asked(flags, &record, arena, err);
	if (flags->approve_failed || flags->rewrite_passed)
		warning(NOWHERE, "nothing is approved in batch mode");
	for (size_t i = 0; applications && i < applications->len; i++)
		if (write_junit(applications->items[i], &record, arena, err) < 0)
			return -1;
	return 0;
}
