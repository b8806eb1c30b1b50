#include "cmd/ttrun/repeats.h"

#include "base/folder.h"
#include "base/path.h"

int repeats_prepare(struct session *session, struct error *err)
{
	struct run_options *options = &session->settings.run;

	options->context.keeps_all = options->context.has_no_standards = true;
	options->context.lists_references = true;
	options->after_failure = CARRY_ON;
	options->retries = 0;
	return session_prepare(session, err) < 0 ? -1 : session_hold(session, err);
}

static void remove_directory(void *path)
{
	struct error ignored;

	tree_remove(path, &ignored);
}

int repeat_run(struct repeat *out, const struct session *session, size_t number, struct error *err)
{
	struct arena *arena = session->settings.arena;
	struct session run = *session;
	struct run_context *context = &run.settings.run.context;
	struct record record;
	/* Named like any run directory, for the sake of rules that hide such names. */
	char *directory = arena_printf(arena, "%s/%s%zu", context->directory,
				       path_base(context->directory), number);

	context->directory = directory;
	*out = (struct repeat){ *context };
	if (folder_make(directory, err) < 0)
		return -1;
	const int status = run_cases(&run.totals, &run.suite.cases, &run.settings.run, err);

	arena_defer(arena, remove_directory, directory);
	if (status < 0 || session_record(&record, &run, err) < 0)
		return -1;
	for (size_t i = 0; i < record.results.len; i++)
		map_put(arena, &out->results, slice_of(record.results.items[i]->id),
			record.results.items[i]);
	return run.totals.was_interrupted ? error_set(err, NOWHERE, "interrupted") : 0;
}

const char *why_incomplete(const struct result *result)
{
	if (!result)
		return "it did not end";
	for (size_t i = 0; i < result->findings.len; i++)
		if (result->findings.items[i]->unexpected_status)
			return result->findings.items[i]->message;
	if (result->verdict != VERDICT_BROKEN && !result->was_cut_short && !result->has_crashed)
		return NULL;
	return result->summary ? result->summary : "it did not end";
}
