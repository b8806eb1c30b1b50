/* ttrun: run tests of every format. */
#include "base/escape.h"
#include "cmd/options.h"
#include "cmd/ttrun/reports.h"
#include "cmd/ttrun/start.h"
#include "cmd/ttrun/texttest.h"

/* Each mode returns the exit status, or -1. */

static int list_tests(struct session *session, struct error *err)
{
	if (session_load(session, err) < 0)
		return -1;
	session_announce(session);
	for (size_t i = 0; i < session->suite.cases.len; i++) {
		escape_terminal(stdout, slice_of(session->suite.cases.items[i]->id));
		putchar('\n');
	}
	return session->suite.problems.len ? STATUS_TROUBLE : STATUS_SAME;
}

static int start_test(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	struct arena *arena = settings->arena;
	const char *root = settings->request.root;
	struct record record;
	struct start start;

	if ((settings->new_application ?
		     start_init(&start, root, settings->new_application, &settings->command, arena,
				err) :
		     start_add(&start, root, settings->new_test, &settings->command,
			       &settings->texttest, arena, err)) < 0)
		return -1;
	settings->request.root = settings->run.context.root = start.root;
	settings->request.paths = (struct strings){ 0 };
	strings_add(arena, &settings->request.paths, start.folder);
	settings->texttest.applications = start.application;
	settings->run.retries = 0;
	if (session_load(session, err) < 0 || session_prepare(session, err) < 0 ||
	    session_run(session, err) < 0 || session_record(&record, session, err) < 0)
		return -1;
	return start_finish(&start, &record, arena, err);
}

static int obey_texttest_flags(const struct session *session, struct error *err)
{
	const struct texttest_flags *flags = &session->settings.texttest;
	struct record record;

	if (!flags->batch && !flags->approve_failed && !flags->rewrite_passed)
		return 0;
	if (session_record(&record, session, err) < 0)
		return -1;
	return texttest_after_run(flags, &session->suite, &record, session->settings.arena, err);
}

static int run_tests(struct session *session, struct error *err)
{
	const struct run_totals *totals = &session->totals;
	struct reports reports;

	if (session_load(session, err) < 0)
		return -1;
	session_announce(session);
	if (session_prepare(session, err) < 0 || reports_open(&reports, session, err) < 0 ||
	    session_run(session, err) < 0 || reports_close(&reports, session, err) < 0 ||
	    obey_texttest_flags(session, err) < 0)
		return -1;
	if (session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be loaded: %s",
				 session->suite.problems.items[0]);
	if (totals->verdicts[VERDICT_SKIP] &&
	    totals->verdicts[VERDICT_SKIP] == session->suite.cases.len &&
	    !session->settings.run.shard_count)
		return error_set(err, NOWHERE, "every test was skipped");
	return (int)run_status(totals);
}

static int run_mode(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;

	if (settings->command.len > 0)
		return start_test(session, err);
	return settings->only_list ? list_tests(session, err) : run_tests(session, err);
}

int main(int argc, char **argv)
{
	struct arena *arena = arena_new();
	struct session session = { 0 };
	struct error err;
	int status = settings_gather(&session.settings, argc, argv, arena, &err);

	if (status == 0)
		status = run_mode(&session, &err);
	fflush(stdout);
	if (status < 0)
		status = error_report(&err);
	arena_free(arena);
	return program_finish(status);
}
