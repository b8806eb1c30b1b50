/* ttrun: run tests of every format. */
#include "base/escape.h"
#include "base/path.h"
#include "cmd/options.h"
#include "cmd/ttrun/approve.h"
#include "cmd/ttrun/audit.h"
#include "cmd/ttrun/calibrate.h"
#include "cmd/ttrun/debugging.h"
#include "cmd/ttrun/learn.h"
#include "cmd/ttrun/recheck.h"
#include "cmd/ttrun/reports.h"
#include "cmd/ttrun/revisions.h"
#include "cmd/ttrun/start.h"
#include "model/history.h"
#include "run/groups.h"
#include "run/merge.h"

/* Each mode returns the exit status, or -1. */

/* For data/cmake, --list-needs puts two numbers before each id: the cores that the test needs, or 0
 * for the whole machine; and its group, whose tests must run one at a time and in order. */
static int list_tests(struct session *session, struct error *err)
{
	const struct cases *cases = &session->suite.cases;

	if (session_load(session, err) < 0)
		return -1;
	const size_t *groups =
		session->settings.lists_needs ? cases_group(cases, session->settings.arena) : NULL;

	for (size_t i = 0; i < cases->len; i++) {
		const struct needs *needs = cases->items[i]->needs;

		if (groups)
			printf("%u %zu ",
			       !needs	    ? 1 :
			       needs->alone ? 0 :
					      MAX(needs->cores, 1),
			       groups[i]);
		escape_terminal(stdout, slice_of(cases->items[i]->id));
		putchar('\n');
	}
	return session->suite.problems.len ? STATUS_TROUBLE : STATUS_SAME;
}

static int list_targets(const struct settings *settings)
{
	const struct strings names =
		suite_target_names(settings->request.settings, settings->arena);

	for (size_t i = 0; i < names.len; i++) {
		escape_terminal(stdout, slice_of(names.items[i]));
		putchar('\n');
	}
	return STATUS_SAME;
}

static int final_status(const struct session *session, struct error *err)
{
	const struct run_totals *totals = &session->totals;

	if (session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be loaded: %s",
				 session->suite.problems.items[0]);
	if (totals->verdicts[VERDICT_SKIP] &&
	    totals->verdicts[VERDICT_SKIP] == session->suite.cases.len &&
	    !session->settings.run.shard_count)
		return error_set(err, NOWHERE, "every test was skipped");
	return (int)run_status(totals);
}

/* Otherwise the files of an earlier run would be taken for those of this one. */
static void write_empty_reports(struct session *session, const struct error *why)
{
	struct settings *settings = &session->settings;
	struct reports reports;
	struct error err;

	if (!settings->run_folder && !settings_have_reports(settings))
		return;
	session->suite.cases = (struct cases){ 0 };
	strings_add(settings->arena, &session->suite.problems,
		    arena_strdup(settings->arena, why->message));
	settings->run.problems = session->suite.problems;
	settings->uses_slurm = false;
	if (reports_open(&reports, session, &err) < 0 || session_prepare(session, &err) < 0 ||
	    session_run(session, &err) < 0 || reports_close(&reports, session, &err) < 0)
		error_report(&err);
}

static int run_tests(struct session *session, struct error *err)
{
	struct reports reports;

	reports_discard(&session->settings);
	if (session_load(session, err) < 0) {
		write_empty_reports(session, err);
		return -1;
	}
	if (reports_open(&reports, session, err) < 0)
		return -1;
	session_announce(session);
	const int prepared = session->settings.wrapper ?
				     session_prepare_aside(session, "wrapped", err) :
				     session_prepare(session, err);

	if (prepared < 0 || session_run(session, err) < 0 ||
	    reports_close(&reports, session, err) < 0)
		return -1;
	const struct finished_run finished = session_finished_run(session);

	if (suite_after_run(&finished, err) < 0 ||
	    (session->settings.approves && approve_session(session, err) < 0))
		return -1;
	return final_status(session, err);
}

static int run_slurm_task(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;

	/* The list is what the other ways of choosing came to. */
	settings->choice = (struct choice){ .is_exact = true };
	settings->only_failed = false;
	settings->run.shard_count = 0;
	if (slurm_task_ids(&settings->choice.ids, settings->slurm_task, settings->arena, err) < 0 ||
	    session_load(session, err) < 0)
		return -1;
	return slurm_task_run(settings->slurm_task, &session->suite.cases, &settings->run, err);
}

static int merge_runs(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	struct reports reports;
	struct merge merge;

	reports_discard(settings);
	if (merge_read(&merge, &settings->merged, settings->arena, err) < 0) {
		write_empty_reports(session, err);
		return -1;
	}
	/* Outside any suite, the root is the one that the shards had. */
	if (!settings->texttest.home && !suite_is_root(settings->arena, settings->request.root))
		settings->request.root = settings->run.context.root = merge.parts.items[0].root;
	session->suite.cases = merge.cases;
	session->suite.notices = settings->run.notices = merge.notices;
	session_set_problems(session, merge.problems);
	if (reports_open(&reports, session, err) < 0)
		return -1;
	session_announce(session);
	if (session_prepare(session, err) < 0 ||
	    merge_run(&session->totals, &merge, &settings->run, err) < 0 ||
	    reports_close(&reports, session, err) < 0)
		return -1;
	history_prune(session->history_folder, settings->request.root);
	return final_status(session, err);
}

static int run_mode(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;

	if (settings->slurm_task)
		return run_slurm_task(session, err);
	if (settings->merged.len > 0)
		return merge_runs(session, err);
	if (settings->rechecks)
		return run_recheck(session, err);
	if (settings->against)
		return run_against(session, err);
	if (settings->fails_on)
		return run_fails_on(session, err);
	if (settings->debugger || settings->opens_shell)
		return run_interactively(session, err);
	if (settings->learns)
		return run_learn(session, err);
	if (settings->calibrates)
		return run_calibrate(session, err);
	if (settings->audits)
		return run_audit(session, err);
	if (settings->lists_targets)
		return list_targets(settings);
	if (settings->lists_unlisted)
		return suite_print_unlisted(stdout, &settings->request, settings->arena, err);
	if (settings->plain_keys.each.len > 0)
		return start_plain_suite(session, err) < 0 ? -1 : run_tests(session, err);
	if (settings->typed_test.name)
		return start_texttest(session, err);
	return settings->only_list || settings->lists_needs ? list_tests(session, err) :
							      run_tests(session, err);
}

/* Whether the command line, as far as it was read, asks for a run that is reported. */
static bool would_report(const struct settings *settings)
{
	for (size_t i = 0; i < settings->line.given.len; i++)
		if (settings->line.given.items[i].row->is_mode && settings->merged.len == 0 &&
		    !settings->rechecks)
			return false;
	return !settings->slurm_task && !settings->lists_targets && !settings->only_list;
}

static void discard_reports(void *settings)
{
	if (would_report(settings))
		reports_recover(settings);
}

static int gather_settings(struct session *session, int argc, char **argv, struct arena *arena,
			   struct error *err)
{
	struct settings *settings = &session->settings;
	struct error refusal;

	on_usage_error(discard_reports, settings);
	if (settings_gather(settings, argc, argv, arena, err) == 0)
		return 0;
	discard_reports(settings);
	settings->run.jobs = 1;
	/* Without a palette, not even the options were read. */
	if (would_report(settings) && settings->palette &&
	    options_check_reports(&settings->line, arena, &refusal) == 0)
		write_empty_reports(session, err);
	return -1;
}

int main(int argc, char **argv)
{
	struct arena *arena = arena_new();
	struct session session = { 0 };
	struct error err;
	int status = gather_settings(&session, argc, argv, arena, &err);

	if (status == 0)
		status = run_mode(&session, &err);
	fflush(stdout);
	if (status < 0)
		status = error_report(&err);
	arena_free(arena);
	return program_finish(status);
}
