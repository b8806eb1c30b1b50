#include "format/check/report/tfel.h"

#include "base/escape.h"
#include "base/path.h"
#include "base/write.h"
#include "format/check/checks/findings.h"
#include "format/check/report/steps.h"
#include "report/file.h"

static const char *shown_path(const struct test_case *test, struct arena *arena)
{
	return path_escapes(arena, test->id) ? test->id : arena_printf(arena, "./%s", test->id);
}

static void write_heading(FILE *out, const struct test_case *test, struct arena *arena)
{
	escape_terminal(out, slice_of(arena_printf(
				     arena, "entering directory '%s'\n* beginning of test '%s'\n",
				     path_absolute(arena, path_folder(arena, test->id)),
				     shown_path(test, arena))));
}

/* Say on standard error why a step failed, or what a warning is about, in its place
 * in the report. */
static void explain(const struct finding *finding)
{
	const struct location at = AT_LINE(finding->at.file, finding->at.line);
	struct slice rest = slice_of(finding->detail ? finding->detail : finding->message);
	struct slice line = rest;

	fflush(stdout);
	slice_next_line(&rest, &line);
	message(at, "%s: %.*s", finding->name, SLICE_ARG(slice_chomp(line)));
	while (slice_next_line(&rest, &line)) {
		fputs("  ", stderr);
		escape_terminal(stderr, slice_chomp(line));
		fputc('\n', stderr);
	}
}

static void write_step(FILE *out, const struct finding *step, const struct palette *palette,
		       struct arena *arena)
{
	tfel_write_verdict_line(out, arena_printf(arena, "** %s %s", step->name, step->message),
				tfel_step_verdict(step), palette);
}

static void write_steps(FILE *out, const struct test_case *test, const struct result *result,
			bool has_shown_commands, const struct palette *palette, struct arena *arena)
{
	const char *cause = tfel_cause_outside_steps(result);

	for (size_t i = 0; test->skipped_commands && i < test->skipped_commands->len; i++)
		tfel_write_verdict_line(out,
					arena_printf(arena, "** Exec-%zu %s", i + 1,
						     test->skipped_commands->items[i]),
					VERDICT_SKIP, palette);
	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (tfel_is_step(finding) && !(has_shown_commands && tfel_is_command(finding)))
			write_step(out, finding, palette, arena);
		if (out == stdout &&
		    (tfel_is_step(finding) ? tfel_step_verdict(finding) != VERDICT_PASS :
					     finding_is_warning(finding)))
			explain(finding);
	}
	if (cause)
		escape_terminal(out, slice_of(arena_printf(
					     arena, "test %s : '%s', reason:\n%s\n",
					     result->verdict == VERDICT_SKIP ? "skipped" : "failed",
					     path_base(test->id), cause)));
	tfel_write_verdict_line(out,
				arena_printf(arena, "* end of test '%s'", shown_path(test, arena)),
				result->verdict, palette);
	fputs("======\n", out);
	fflush(out);
}

static int write_file(const char *path,
		      void (*write)(FILE *, const char *, const struct result *, struct arena *),
		      const char *stem, const struct result *result, struct arena *arena,
		      struct error *err)
{
	FILE *out = report_open(path, OR_ANY_FILE, err);

	if (!out)
		return -1;
	write(out, stem, result, arena);
	return stream_close(out, path, err);
}

struct report_names {
	const char *stem, *log, *junit;
};

static struct report_names report_names_of(const char *path, struct arena *arena)
{
	const char *folder = path_folder(arena, path), *name = path_base(path);
	const char *stem = arena_string(
		arena, (struct slice){ name, strlen(name) - strlen(path_suffix(name)) });

	return (struct report_names){ stem, arena_printf(arena, "%s/%s.checklog", folder, stem),
				      arena_printf(arena, "%s/TEST-%s.xml", folder, stem) };
}

static int write_files(const struct result *result, struct arena *arena, struct error *err)
{
	const struct report_names names = report_names_of(result->id, arena);

	if (write_file(names.log, tfel_write_checklog, names.stem, result, arena, err) < 0)
		return -1;
	return write_file(names.junit, tfel_write_junit, names.stem, result, arena, err);
}

void tfel_discard_reports(const char *path, struct arena *arena)
{
	const struct report_names names = report_names_of(path, arena);

	report_discard(names.log, OR_ANY_FILE);
	report_discard(names.junit, OR_ANY_FILE);
}

static void on_start(struct reporter *self, const struct test_case *test)
{
	struct tfel_report *report = (struct tfel_report *)self;

	if (!report->announces || report->announced)
		return;
	struct arena *arena = arena_new();

	write_heading(stdout, test, arena);
	fflush(stdout);
	report->announced = test;
	arena_free(arena);
}

static void on_step(const struct reporter *self, const struct finding *finding)
{
	const struct tfel_report *report = (const struct tfel_report *)self;

	if (!report->announces || !tfel_is_command(finding))
		return;
	struct arena *arena = arena_new();

	write_step(stdout, finding, report->palette, arena);
	fflush(stdout);
	arena_free(arena);
}

static void on_result(struct reporter *self, const struct test_case *test,
		      const struct result *result)
{
	struct tfel_report *report = (struct tfel_report *)self;
	struct arena *arena = arena_new();
	struct error err;

	if (report->announced != test)
		write_heading(stdout, test, arena);
	report->announced = NULL;
	write_steps(stdout, test, result, report->announces, report->palette, arena);
	write_heading(report->log, test, arena);
	write_steps(report->log, test, result, false, palette_for(report->log, COLOR_NEVER), arena);
	if (write_files(result, arena, &err) < 0) {
		error_report(&err);
		report->has_lost_output = true;
	}
	arena_free(arena);
}

struct tfel_report tfel_report_for(const struct palette *palette, FILE *log, bool announces)
{
	return (struct tfel_report){
		{ .on_start = on_start, .on_step = on_step, .on_result = on_result },
		palette,
		log,
		.announces = announces
	};
}
