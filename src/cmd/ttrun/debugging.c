#include "cmd/ttrun/debugging.h"

#include "base/file.h"
#include "base/path.h"
#include "model/history.h"
#include "process/words.h"
#include "run/interactive.h"

/* Tests run in other folders and with other variables than ours, so the path must be absolute. */
static int find_program(const char **name, const char *option, struct arena *arena,
			struct error *err)
{
	const struct command command = { { name, 1, 1 } };
	const char *found = process_find(arena, &command);

	if (!found || !is_regular_file(found))
		return error_set(err, NOWHERE, "%s: there is no program '%s'%s", option, *name,
				 is_regular_file(*name) ? " in PATH; put ./ before it" : "");
	*name = path_absolute(arena, found);
	return 0;
}

static int read_words(struct strings *out, const char *option, const char *text,
		      struct arena *arena, struct error *err)
{
	if (words_split_command(out, text, NOWHERE, arena, err) < 0)
		return error_set(err, NOWHERE, "%s: %s", option, err->message);
	if (out->len == 0)
		return error_set(err, NOWHERE, "%s needs a command", option);
	return find_program(&out->items[0], option, arena, err);
}

static void check_usage(const struct settings *settings)
{
	const struct texttest_flags *flags = &settings->texttest;
	const bool is_interactive = settings->debugger || settings->opens_shell;

	if (settings->run.changes.programs.len == 0 && !settings->wrapper && !is_interactive)
		return;
	if (settings->against || settings->fails_on || settings->typed_test.name ||
	    settings->merged.len > 0 || settings->rechecks)
		usage_error(
			"--program and --wrap go with none of --against, --fails-on, --init, --add, --merge and --recheck");
	if ((settings->wrapper || is_interactive) &&
	    (flags->approve_failed || flags->rewrite_passed || settings->approves))
		usage_error("--wrap, --debug and --shell approve nothing");
}

int debugging_settle(struct settings *settings, struct error *err)
{
	struct command_changes *changes = &settings->run.changes;

	check_usage(settings);
	settings->texttest.replaces_program = changes->programs.len > 0 ? "" : NULL;
	for (size_t i = 0; i < changes->programs.len; i++)
		if (find_program(&changes->programs.items[i], "--program", settings->arena, err) <
		    0)
			return -1;
	return settings->wrapper ? read_words(&changes->wrapper, "--wrap", settings->wrapper,
					      settings->arena, err) :
				   0;
}

/* A test that starts from the sandbox of another comes with that one, which runs first as usual. */
static bool is_one_test(const struct cases *cases)
{
	for (size_t i = 1; i < cases->len; i++) {
		const struct test_case *test = cases->items[i];

		if (!test->sandbox || !test->needs ||
		    !strings_contain(&test->needs->members, cases->items[i - 1]->id))
			return false;
	}
	return cases->len > 0;
}

int run_interactively(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	struct cases *cases = &session->suite.cases;
	struct strings debugger = { 0 };

	if ((settings->debugger &&
	     read_words(&debugger, "--debug", settings->debugger, settings->arena, err) < 0) ||
	    session_load(session, err) < 0)
		return -1;
	if (!is_one_test(cases))
		return error_set(err, NOWHERE, "%s takes one test, but %zu are chosen; name one",
				 settings->debugger ? "--debug" : "--shell", cases->len);
	const struct test_case *test = cases->items[--cases->len];

	if (session_prepare_aside(session, "debug", err) < 0 ||
	    (cases->len > 0 && run_cases(&session->totals, cases, &settings->run, err) < 0) ||
	    interactive_run(test, &settings->run, &debugger, settings->arena, err) < 0)
		return -1;
	history_prune(session->history_folder, settings->request.root);
	return STATUS_SAME;
}
