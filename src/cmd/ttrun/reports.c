#include "cmd/ttrun/reports.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/write.h"
#include "cmd/ttrun/rerun.h"
#include "config/ini.h"
#include "format/cases/target.h"
#include "report/ci.h"
#include "report/console.h"
#include "report/file.h"
#include "report/grid.h"
#include "report/html/html.h"
#include "report/json_lines.h"
#include "report/junit.h"
#include "report/tap.h"

static struct reporter *start_json(FILE *out, const struct session *session)
{
	return json_lines_reporter(out, session->settings.arena);
}

static struct reporter *start_tap(FILE *out, const struct session *session)
{
	return tap_reporter(out, session->suite.cases.len, &session->suite.problems,
			    session->settings.request.root, session->settings.arena);
}

static void write_markdown(FILE *out, const struct session *session, const struct record *record)
{
	(void)session;
	ci_write_summary(out, record);
}

static void write_junit(FILE *out, const struct session *session, const struct record *record)
{
	(void)session;
	junit_write(out, record);
}

static void write_html(FILE *out, const struct session *session, const struct record *record)
{
	html_write(out, &(struct html_report){ record, &session->totals, session->suite.problems,
					       .offers_approval =
						       !session->settings.texttest.approve_failed,
					       .rerun = rerun_command(&session->settings) });
}

static void write_csv(FILE *out, const struct session *session, const struct record *record)
{
	const struct grid grid = grid_of(&session->suite.cases, &record->results, suite_target_of,
					 session->settings.arena);

	grid_write_csv(out, &grid);
}

/* A row gives the option --NAME FILE and the key NAME of [run].  A report is written either as the
 * tests end, or from the record after the run. */
static const struct report_kind {
	const char *name, *help;
	struct reporter *(*reporter)(FILE *out, const struct session *session);
	void (*write)(FILE *out, const struct session *session, const struct record *record);
	const char *bare; /* the FILE, if it may be left out */
	bool is_rare;
} kinds[] = {
	{ "json", "write a line of JSON for each test", .reporter = start_json },
	{ "junit", "write JUnit XML", .write = write_junit },
	{ "html", "write one page with the diffs, plots and changes", .write = write_html },
	{ "markdown", "write a summary for a CI job or a pull request", .write = write_markdown },
	{ "tap", "write TAP, for Meson and Automake", .reporter = start_tap, .bare = "-",
	  .is_rare = true },
	{ "csv", "write a row for each case, with each target", .write = write_csv,
	  .is_rare = true },
};

_Static_assert(ARRAY_LEN(kinds) <= MAX_REPORTS, "each report needs a place in the settings");

const struct option_row *report_options(struct settings *settings)
{
	struct option_row *rows = ARENA_ARRAY(settings->arena, struct option_row, MAX_REPORTS + 2);

	rows[0].help = "Reporting";
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		rows[i + 1] = (struct option_row){ kinds[i].name,
						   0,
						   "FILE",
						   kinds[i].help,
						   .text = &settings->report_files[i],
						   .replaces = ONLY_REPORTS,
						   .key = arena_printf(settings->arena, "run.%s",
								       kinds[i].name),
						   .bare = kinds[i].bare,
						   .is_path = true,
						   .is_rare = kinds[i].is_rare,
						   .not_in_rerun = true };
	return rows;
}

bool settings_have_reports(const struct settings *settings)
{
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (settings->report_files[i])
			return true;
	return settings->report_stub || settings->annotates;
}

/* STUB-DIR-PLATFORM-TARGETS.csv */
static const char *stub_path(const struct settings *settings, const struct strings *targets)
{
	const struct strings *paths = &settings->request.paths;

	return arena_printf(settings->arena, "%s-%s-linux-%s.csv", settings->report_stub,
			    path_base(paths->len ? paths->items[0] : settings->request.root),
			    strings_join(settings->arena, targets, "-"));
}

void reports_discard(const struct settings *settings)
{
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (settings->report_files[i])
			report_discard(settings->report_files[i], ONLY_REPORTS);
	if (!settings->report_stub)
		return;
	const struct strings targets = targets_requested(&settings->request, settings->arena);

	report_discard(stub_path(settings, &targets), ONLY_REPORTS);
}

static const char *likely_root(const struct settings *settings)
{
	const char *home =
		settings->texttest.home ? settings->texttest.home : getenv("TEXTTEST_HOME");

	for (size_t i = 0; !settings->texttest.home && i < settings->arguments.len; i++) {
		const char *word = settings->arguments.items[i];
		const char *root =
			file_exists(word) ? suite_find_root(settings->arena, word) : NULL;

		if (root && suite_is_root(settings->arena, root))
			return root;
	}
	return suite_find_root(settings->arena, home && *home ? home : ".");
}

static void recover_path(const char **path, const char *key, const struct ini *ini,
			 const struct settings *settings)
{
	const char *text = ini_text(ini, "run", key);

	if (!*path && text && *text && strcmp(text, "-") != 0 &&
	    !option_is_given(&settings->line, key))
		*path = path_join(settings->arena, settings->request.root, text);
}

void reports_recover(struct settings *settings)
{
	struct suite_request *request = &settings->request;
	struct error ignored;

	if (!request->root)
		request->root = settings->run.context.root = likely_root(settings);
	ini_load(&request->settings, path_join(settings->arena, request->root, INI_NAME),
		 settings->arena, &ignored);
	recover_path(&settings->run_folder, "run_dir", request->settings, settings);
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		recover_path(&settings->report_files[i], kinds[i].name, request->settings,
			     settings);
	reports_discard(settings);
}

static bool is_live_terminal(void)
{
	const char *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* A report on standard output has it to itself: all else that we print goes to standard error. */
static FILE *take_standard_output(struct error *err)
{
	const int fd = fflush(stdout) == 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
	FILE *out = fd >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ? fdopen(fd, "w") : NULL;

	if (!out)
		error_errno(err, IN_FILE("standard output"), "cannot write");
	return out;
}

static int open_files(struct reports *out, struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	const char *on_standard_output = NULL;

	for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
		const char *path = settings->report_files[i];

		if (!path)
			continue;
		out->files[i] = report_open(path, ONLY_REPORTS, err);
		if (out->files[i] == stdout && on_standard_output)
			return error_set(err, NOWHERE, "--%s and --%s cannot share standard output",
					 on_standard_output, kinds[i].name);
		if (out->files[i] == stdout) {
			on_standard_output = kinds[i].name;
			out->files[i] = take_standard_output(err);
		}
		if (!out->files[i])
			return -1;
		if (kinds[i].reporter)
			VEC_PUSH(settings->arena, &settings->run.reporters,
				 kinds[i].reporter(out->files[i], session));
	}
	return 0;
}

int reports_open(struct reports *out, struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;

	*out = (struct reports){ 0 };
	if (open_files(out, session, err) < 0)
		return -1;
	const struct console_settings console = {
		.palette = settings->palette,
		.root = settings->request.root,
		.rerun = rerun_command(settings),
		.notices = session->suite.notices,
		.case_count = session->suite.cases.len,
		.is_live = is_live_terminal() && !settings->run.stream,
		.is_verbose = settings->is_verbose,
		.is_brief = settings->is_brief && !settings->is_verbose,
		.shows_tolerance = settings->run.context.measures_tolerance,
	};

	out->console = console_reporter(&console, settings->arena);
	VEC_PUSH(settings->arena, &settings->run.reporters, out->console);
	return 0;
}

static void say_what_next(const struct session *session)
{
	const struct settings *settings = &session->settings;
	const char *root = settings->request.root;
	const char *home = getenv("TEXTTEST_HOME");
	const char *usual = home && *home ? home : suite_find_root(settings->arena, ".");

	if (!session->totals.approvable || settings->approves ||
	    settings->texttest.approve_failed || settings->wrapper)
		return;
	fputs("To review and approve the changes: ttapprove", stdout);
	if (strcmp(usual, root) != 0) {
		fputs(" -d ", stdout);
		escape_terminal(stdout, slice_of(shell_word(settings->arena, root)));
	}
	putchar('\n');
}

static int write_stub_report(const struct settings *settings, const struct grid *grid,
			     struct error *err)
{
	const char *path = stub_path(settings, &grid->targets);
	FILE *out = report_open(path, ONLY_REPORTS, err);

	if (!out)
		return -1;
	grid_write_csv(out, grid);
	return stream_close(out, path, err);
}

static int write_files(const struct reports *reports, const struct session *session,
		       const struct record *record, struct error *err)
{
	const struct settings *settings = &session->settings;

	for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
		if (reports->files[i] && kinds[i].write)
			kinds[i].write(reports->files[i], session, record);
		if (reports->files[i] &&
		    stream_close(reports->files[i], settings->report_files[i], err) < 0)
			return -1;
	}
	if (!settings->report_stub)
		return 0;
	const struct grid grid =
		grid_of(&session->suite.cases, &record->results, suite_target_of, settings->arena);

	return write_stub_report(settings, &grid, err);
}

int reports_close(const struct reports *reports, const struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	const struct finished_run finished = session_finished_run(session);
	struct record record = { 0 };

	console_clear(reports->console);
	if (settings_have_reports(settings) && session_record(&record, session, err) < 0)
		return -1;
	if (suite_report(&finished, err) < 0)
		return -1;
	console_finish(reports->console, &session->totals);
	say_what_next(session);
	if (settings->annotates) {
		const char *workspace = getenv("GITHUB_WORKSPACE");

		ci_write_annotations(
			stdout, &record,
			path_absolute(settings->arena, workspace && *workspace ? workspace : "."));
	}
	return write_files(reports, session, &record, err);
}
