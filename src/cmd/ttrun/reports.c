#include "cmd/ttrun/reports.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/path.h"
#include "base/write.h"
#include "report/console.h"
#include "report/grid.h"
#include "report/html/html.h"
#include "report/json_lines.h"
#include "report/junit.h"

/* Options with a value that a rerun of one test, on this machine, must not have. */
static const char *const not_for_rerun[] = {
	"--id",	   "--shard", "--json",	      "--junit",
	"--csv",   "--html",  "--reportstub", "--jobs",
	"-j",	   "-k",      "--engine",     "--partition",
	"--time",  "--mem",   "--account",    "--cpus-per-task",
	"--sbatch"
};

static size_t words_to_drop(const char *word)
{
	const struct slice name = { word, strcspn(word, "=") };

	for (size_t i = 0; i < ARRAY_LEN(not_for_rerun); i++)
		if (slice_is(name, not_for_rerun[i]))
			return word[name.len] ? 1 : 2;
	return strcmp(word, "--failed") == 0;
}

static const char *rerun_command(const struct settings *settings)
{
	const struct strings *arguments = &settings->arguments;
	struct strings words = { 0 }, rest = { 0 };

	/* Typed again, these would approve whatever the test then prints, or not run it. */
	if (settings->texttest.approve_failed || settings->texttest.rewrite_passed ||
	    settings->merged.len > 0)
		return NULL;
	strings_add(settings->arena, &words, "ttrun");
	for (size_t i = 0; i < arguments->len;) {
		const size_t dropped = words_to_drop(arguments->items[i]);

		if (!dropped) {
			strings_add(settings->arena, &rest, arguments->items[i++]);
			continue;
		}
		/* Left in its place, a PATH would become the value of a TextTest flag before it. */
		for (i += dropped; i < arguments->len && arguments->items[i][0] != '-'; i++)
			strings_add(settings->arena, &words, arguments->items[i]);
	}
	strings_extend(settings->arena, &words, &rest);
	/* Without it, a suite that names a queue system is refused. */
	if (settings->request.has_engine)
		strings_add(settings->arena, &words, "--engine=local");
	return shell_command(settings->arena, &words);
}

static bool is_live_terminal(void)
{
	const char *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

int reports_open(struct reports *out, struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	const struct console_settings console = {
		.palette = settings->palette,
		.root = settings->request.root,
		.rerun = rerun_command(settings),
		.case_count = session->suite.cases.len,
		.is_live = is_live_terminal() && !settings->run.stream,
		.is_verbose = settings->is_verbose,
		.shows_tolerance = settings->run.context.measures_tolerance,
	};

	*out = (struct reports){ console_reporter(&console, settings->arena) };
	VEC_PUSH(settings->arena, &settings->run.reporters, out->console);
	if ((settings->json && !(out->json = stream_open(settings->json, err))) ||
	    (settings->junit && !(out->junit = stream_open(settings->junit, err))) ||
	    (settings->html && !(out->html = stream_open(settings->html, err))) ||
	    (settings->csv && !(out->csv = stream_open(settings->csv, err))))
		return -1;
	if (out->json)
		VEC_PUSH(settings->arena, &settings->run.reporters,
			 json_lines_reporter(out->json, settings->arena));
	return 0;
}

static void say_what_next(const struct session *session)
{
	const struct settings *settings = &session->settings;
	const char *root = settings->request.root;
	const char *home = getenv("TEXTTEST_HOME");
	const char *usual = home && *home ? home : suite_find_root(settings->arena, ".");

	if (!session->totals.approvable || settings->texttest.approve_failed)
		return;
	fputs("To review and approve the changes: ttapprove", stdout);
	if (strcmp(usual, root) != 0) {
		fputs(" -d ", stdout);
		escape_terminal(stdout, slice_of(shell_word(settings->arena, root)));
	}
	putchar('\n');
}

/* STUB-DIR-PLATFORM-TARGETS.csv */
static int write_stub_report(const struct settings *settings, const struct grid *grid,
			     struct error *err)
{
	const struct strings *paths = &settings->request.paths;
	const char *path =
		arena_printf(settings->arena, "%s-%s-linux-%s.csv", settings->report_stub,
			     path_base(paths->len ? paths->items[0] : settings->request.root),
			     strings_join(settings->arena, &grid->targets, "-"));
	FILE *out = stream_open(path, err);

	if (!out)
		return -1;
	grid_write_csv(out, grid);
	return stream_close(out, path, err);
}

static int write_files(const struct reports *reports, const struct session *session,
		       const struct record *record, struct error *err)
{
	const struct settings *settings = &session->settings;
	struct grid grid = { 0 };

	if (reports->csv || settings->report_stub)
		grid = grid_of(&session->suite.cases, &record->results, false, settings->arena);
	if (reports->csv)
		grid_write_csv(reports->csv, &grid);
	if (reports->junit)
		junit_write(reports->junit, record);
	if (reports->html)
		html_write(reports->html,
			   &(struct html_report){ record, &session->totals, session->suite.problems,
						  .offers_approval =
							  !settings->texttest.approve_failed });
	if ((reports->json && stream_close(reports->json, settings->json, err) < 0) ||
	    (reports->junit && stream_close(reports->junit, settings->junit, err) < 0) ||
	    (reports->html && stream_close(reports->html, settings->html, err) < 0) ||
	    (reports->csv && stream_close(reports->csv, settings->csv, err) < 0))
		return -1;
	return settings->report_stub ? write_stub_report(settings, &grid, err) : 0;
}

int reports_close(const struct reports *reports, const struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	const bool has_lists = session_count(session, &case_list_format) > 0;
	struct record record = { 0 };

	console_clear(reports->console);
	if ((has_lists || reports->junit || reports->html || reports->csv ||
	     settings->report_stub) &&
	    session_record(&record, session, err) < 0)
		return -1;
	if (has_lists) {
		const struct grid grid =
			grid_of(&session->suite.cases, &record.results, true, settings->arena);

		grid_write(stdout, &grid, settings->palette);
	}
	console_finish(reports->console, &session->totals);
	say_what_next(session);
	return write_files(reports, session, &record, err);
}
