#include "cmd/ttrun/session.h"

#include "base/escape.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/plural.h"
#include "cmd/ttrun/operands.h"
#include "format/past_suites.h"
#include "model/history.h"

static void apply_preferences(struct run_options *run, const struct run_preferences *preferences)
{
	run->keep_sandboxes |= preferences->keep_sandboxes;
	run->context.keeps_all |= preferences->keep_outputs;
	if (preferences->one_at_a_time)
		run->jobs = 1;
	if (preferences->stop_at_failure)
		run->after_failure = FAIL_THE_REST;
}

void session_set_problems(struct session *session, struct strings problems)
{
	session->suite.problems = session->settings.run.problems = problems;
	for (size_t i = 0; i < problems.len; i++)
		message(NOWHERE, "%s", problems.items[i]);
}

int session_load(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	struct suite *suite = &session->suite;
	struct run_options *run = &settings->run;

	if (operands_load(suite, settings, err) < 0)
		return -1;
	apply_preferences(run, &suite->preferences);
	const size_t found = suite->cases.len;
	const int status = cases_choose(&suite->cases, &settings->choice, settings->arena, err);

	if (status == 0 && !settings->audits)
		name_idle_settings(suite, &run->context, suite->cases.len < found);
	/* Where the problems explain why there is no test, the last of them is the error. */
	const char *refusal = status == 0 && found == 0 && suite->problems.len > 0 ?
				      suite->problems.items[--suite->problems.len] :
				      NULL;

	session_set_problems(session, suite->problems);
	run->notices = suite->notices;
	if (status < 0)
		return -1;
	if (refusal)
		return error_set(err, NOWHERE, "%s", refusal);
	if (suite->cases.len == 0 && found > 0)
		return error_set(err, IN_FILE(settings->request.root),
				 "none of its %zu tests is chosen", found);
	if (suite->cases.len == 0)
		return error_set(
			err, IN_FILE(settings->request.root), "found no test%s",
			settings->arguments.len ?
				"" :
				"; 'ttrun --init NAME --each GLOB --run COMMAND...' starts a suite");
	/* Shards come first, since each one that runs changes which tests have failed. */
	if (run->shard_count) {
		run->selection = cases_hash(&suite->cases) + settings->only_failed;
		cases_keep_shard(&suite->cases, run->shard, run->shard_count, settings->arena);
	}
	if (settings->only_failed)
		return cases_keep_failed(&suite->cases, &settings->choice, settings->request.root,
					 settings->arena, err);
	return 0;
}

size_t session_count(const struct session *session, const struct suite_format *format)
{
	size_t count = 0;

	for (size_t i = 0; i < session->suite.cases.len; i++)
		count += strcmp(session->suite.cases.items[i]->format, format->name) == 0;
	return count;
}

void session_announce(const struct session *session)
{
	const struct cases *cases = &session->suite.cases;
	const char *separator = ": ";

	escape_terminal(stdout, slice_of(session->settings.request.root));
	for (const struct suite_format *const *format = suite_formats; *format; format++) {
		const size_t count = session_count(session, *format);

		if (count) {
			printf("%s%zu test%s in the %s format", separator, count, plural(count),
			       (*format)->name);
			separator = ", ";
		}
	}
	if (cases->len == 0)
		fputs(session->settings.rechecks ? ": no kept output to judge" : ": no test to run",
		      stdout);
	putchar('\n');
}

int session_prepare(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	const struct run_preferences *preferences = &session->suite.preferences;
	struct run_options *run = &settings->run;

	run->request = request_save(&settings->request, settings->arena);
	session->history_folder =
		settings->run_folder ? path_absolute(settings->arena, settings->run_folder) :
				       history_folder(settings->arena, preferences->history_folder);
	return history_new_run(&run->context.directory, session->history_folder,
			       preferences->label ? preferences->label : "console",
			       settings->run.is_shared, settings->arena, err);
}

int session_hold(const struct session *session, struct error *err)
{
	const struct run_context *context = &session->settings.run.context;
	struct record record = { .directory = context->directory, .root = context->root };

	return record_create(&record, err) < 0 ? -1 : 0;
}

int session_prepare_aside(struct session *session, const char *name, struct error *err)
{
	const char **directory = &session->settings.run.context.directory;

	if (session_prepare(session, err) < 0 || session_hold(session, err) < 0)
		return -1;
	*directory = path_join(session->settings.arena, *directory, name);
	return folder_make(*directory, err);
}

int session_run(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	const struct cases *cases = &session->suite.cases;
	const int status =
		settings->uses_slurm ?
			slurm_run(&session->totals, cases, &settings->run, &settings->slurm, err) :
			run_cases(&session->totals, cases, &settings->run, err);

	if (!session->totals.was_interrupted)
		history_prune(session->history_folder, session->settings.request.root);
	return status;
}

int session_record(struct record *out, const struct session *session, struct error *err)
{
	return record_read_this_run(out, session->settings.run.context.directory,
				    session->settings.arena, err);
}

struct finished_run session_finished_run(const struct session *session)
{
	const struct settings *settings = &session->settings;

	return (struct finished_run){ &session->suite, &settings->request,
				      settings->run.context.directory, settings->palette };
}
