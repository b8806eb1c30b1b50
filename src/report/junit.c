#include "report/junit.h"

#include "base/escape.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "base/write.h"
#include "report/file.h"
#include "report/findings.h"

/* TextTest may have written a batch session's earlier files. */
#define OR_ANY_JUNIT "*<testsuite*"

enum { MAX_FILE_STEM = 230 };

static void write_attribute(FILE *out, const char *name, const char *value)
{
	fprintf(out, " %s=\"", name);
	escape_markup(out, slice_of(value));
	fputc('"', out);
}

static void write_case(FILE *out, const struct junit_case *test)
{
	static const char *const elements[VERDICT_COUNT] = {
		[VERDICT_PASS] = "system-out", [VERDICT_SKIP] = "skipped",
		[VERDICT_KNOWN] = "skipped",   [VERDICT_FAIL] = "failure",
		[VERDICT_BROKEN] = "error",
	};

	fputs("  <testcase", out);
	write_attribute(out, "name", test->name);
	write_attribute(out, "classname", test->class_name);
	fprintf(out, " time=\"%.3f\"%s>\n", test->seconds, test->text ? "" : "/");
	if (!test->text)
		return;
	fprintf(out, "    <%s", elements[test->verdict]);
	if (test->verdict >= VERDICT_FAIL)
		write_attribute(out, "type",
				test->verdict == VERDICT_FAIL ? "differences" : "none");
	if (test->verdict != VERDICT_PASS && test->message)
		write_attribute(out, "message", test->message);
	fputc('>', out);
	escape_markup(out, slice_of(test->text));
	fprintf(out, "</%s>\n  </testcase>\n", elements[test->verdict]);
}

void junit_write_suite(FILE *out, const char *name, const struct junit_case *tests, size_t count)
{
	size_t verdicts[VERDICT_COUNT] = { 0 };
	double seconds = 0;

	for (size_t i = 0; i < count; i++) {
		verdicts[tests[i].verdict]++;
		seconds += tests[i].seconds;
	}
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite", out);
	write_attribute(out, "name", name);
	fprintf(out,
		" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
		count, verdicts[VERDICT_FAIL], verdicts[VERDICT_BROKEN],
		verdicts[VERDICT_SKIP] + verdicts[VERDICT_KNOWN], seconds);
	for (size_t i = 0; i < count; i++)
		write_case(out, &tests[i]);
	fputs("</testsuite>\n", out);
}

static struct junit_case case_of(const struct result *result, const char *class_name,
				 const char *name, const char *root, struct arena *arena)
{
	const struct findings_style style = { "", palette_for(stdout, COLOR_NEVER), root,
					      VERDICT_FAIL };
	struct junit_case test = { class_name, name, result->verdict, result->seconds,
				   result->summary ? result->summary : "" };
	struct memory_stream text;

	if (result->verdict != VERDICT_PASS) {
		findings_write(memory_stream_open(&text), result, &style);
		test.text = memory_stream_finish(&text, arena).ptr;
	} else if (result->is_flaky) {
		test.text = arena_printf(arena, "flaky: passed at attempt %u%s%s", result->attempts,
					 result->summary ? ": " : "", test.message);
	}
	return test;
}

/* Viewers group tests by it, and take its dots for levels.  It is what the id has before its last
 * part: "app.suite" for "app:suite/test", and "heat" for "heat[n=2]"; or else the test format. */
static const char *class_of(const struct result *result, struct arena *arena)
{
	const char *id = result->id;
	size_t len = strcspn(id, "[");

	if (!id[len])
		while (len > 0 && id[len] != '/' && id[len] != ':')
			len--;
	const struct strings parts =
		strings_split(arena, arena_string(arena, (struct slice){ id, len }), "/:");

	return parts.len > 0 ? strings_join(arena, &parts, ".") : result->format;
}

void junit_write(FILE *out, const struct record *record)
{
	const struct results *results = &record->results;
	struct arena *arena = arena_new();
	struct junit_case *tests = ARENA_ARRAY(arena, struct junit_case, results->len + 2);
	size_t count = results->len;

	for (size_t i = 0; i < count; i++)
		tests[i] = case_of(results->items[i], class_of(results->items[i], arena),
				   results->items[i]->id, record->root, arena);
	/* A reader of the report alone must not take an incomplete run for a good one. */
	if (count < record->planned)
		tests[count++] = (struct junit_case){ "ttrun",
						      "(unfinished tests)",
						      VERDICT_BROKEN,
						      0,
						      "the run ended before all of its tests had",
						      "" };
	if (record->problems.len > 0)
		tests[count++] = (struct junit_case){ "ttrun",
						      "(tests that were not loaded)",
						      VERDICT_BROKEN,
						      0,
						      strings_join(arena, &record->problems, "; "),
						      "" };
	junit_write_suite(out, "ttrun", tests, count);
	arena_free(arena);
}

static const char *dotted(struct arena *arena, const char *path)
{
	const struct strings parts = strings_split(arena, path, "/");

	return strings_join(arena, &parts, ".");
}

static const char *free_name(struct map *taken, const char *wanted, struct arena *arena)
{
	const char *name = arena_printf(arena, "%.*s.xml", MAX_FILE_STEM, wanted);

	for (unsigned number = 2; !map_add(arena, taken, slice_of(name)); number++)
		name = arena_printf(arena, "%.*s~%u.xml", MAX_FILE_STEM, wanted, number);
	return name;
}

static int write_result(const struct batch_junit *report, struct result *result, struct map *taken,
			struct arena *arena, struct error *err)
{
	const char *test = strchr(result->id, ':') + 1;
	const char *path =
		path_join(arena, report->folder, free_name(taken, dotted(arena, test), arena));
	const char *whole = arena_printf(arena, "%s/%s", report->full_name, test);
	const struct junit_case only = case_of(result, dotted(arena, path_folder(arena, whole)),
					       path_base(test), report->root, arena);
	FILE *out = report_open(path, OR_ANY_JUNIT, err);

	if (!out)
		return -1;
	junit_write_suite(out, dotted(arena, whole), &only, 1);
	return stream_close(out, path, err);
}

void batch_junit_discard(const char *folder, struct arena *arena)
{
	struct entries entries = { 0 };
	struct error absent;

	folder_list(&entries, folder, arena, &absent);
	for (size_t i = 0; i < entries.len; i++)
		if (strcmp(path_suffix(entries.items[i].name), ".xml") == 0)
			report_discard(path_join(arena, folder, entries.items[i].name),
				       OR_ANY_JUNIT);
}

int batch_junit_write(const struct batch_junit *report, struct arena *arena, struct error *err)
{
	const struct results *results = &report->results;
	struct map taken = { 0 };

	if (results->len == 0)
		return 0;
	if (folder_make(report->folder, err) < 0)
		return -1;
	results_sort(results);
	for (size_t i = 0; i < results->len; i++)
		if (write_result(report, results->items[i], &taken, arena, err) < 0)
			return -1;
	return 0;
}
