#include "cmd/ttrun/start.h"

#include "base/path.h"
#include "format/texttest/new_test.h"

int start_plain_suite(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;

	settings->request.paths = (struct strings){ 0 };
	return plain_add_section(&settings->choice.ids, &settings->request, &settings->typed_test,
				 &settings->plain_keys, settings->arena, err);
}

int start_texttest(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	struct arena *arena = settings->arena;
	const char *root = settings->request.root;
	struct record record;
	struct new_test start;

	if ((settings->new_application ?
		     new_test_init(&start, root, settings->new_application,
				   &settings->typed_test.command, arena, err) :
		     new_test_add(&start, root, settings->new_test, &settings->typed_test.command,
				  &settings->texttest, arena, err)) < 0)
		return -1;
	settings->request.root = settings->run.context.root = start.root;
	settings->request.paths = (struct strings){ 0 };
	strings_add(arena, &settings->request.paths, start.folder);
	settings->texttest.applications = start.application;
	settings->run.retries = 0;
	/* This run has no standards on purpose, so the history must not count it. */
	if (session_load(session, err) < 0 || session_prepare_aside(session, "start", err) < 0 ||
	    session_run(session, err) < 0 || session_record(&record, session, err) < 0)
		return -1;
	return new_test_finish(&start, &record, arena, err);
}
