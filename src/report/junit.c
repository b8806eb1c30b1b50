#include "report/junit.h"

#include "base/escape.h"
#include "base/write.h"
#include "model/totals.h"
#include "report/findings.h"

static void write_attribute(FILE *out, const char *name, const char *value)
{
	fprintf(out, " %s=\"", name);
	escape_markup(out, slice_of(value));
	fputc('"', out);
}

void junit_open_suite(FILE *out, const char *name, const struct results *results)
{
	struct run_totals totals = { 0 };

	for (size_t i = 0; i < results->len; i++) {
		totals_add(&totals, results->items[i]);
		totals.seconds += results->items[i]->seconds;
	}
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite", out);
	write_attribute(out, "name", name);
	fprintf(out,
		" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
		results->len, totals.verdicts[VERDICT_FAIL], totals.verdicts[VERDICT_BROKEN],
		totals.verdicts[VERDICT_SKIP] + totals.verdicts[VERDICT_KNOWN], totals.seconds);
}

static void write_problem(FILE *out, const char *element, const char *type,
			  const struct result *result, const char *root)
{
	const struct findings_style style = { "", palette_for(out, COLOR_NEVER), root,
					      VERDICT_FAIL };
	struct arena *arena = arena_new();
	struct memory_stream text;

	findings_write(memory_stream_open(&text), result, &style);
	fprintf(out, "    <%s", element);
	if (type)
		write_attribute(out, "type", type);
	write_attribute(out, "message", result->summary ? result->summary : "");
	fputc('>', out);
	escape_markup(out, memory_stream_finish(&text, arena));
	fprintf(out, "</%s>\n", element);
	arena_free(arena);
}

static void write_flakiness(FILE *out, const struct result *result)
{
	fprintf(out, "    <system-out>flaky: passed at attempt %u", result->attempts);
	if (result->summary) {
		fputs(": ", out);
		escape_markup(out, slice_of(result->summary));
	}
	fputs("</system-out>\n", out);
}

void junit_write_case(FILE *out, const char *class_name, const char *name,
		      const struct result *result, const char *failure_type, const char *root)
{
	fputs("  <testcase", out);
	write_attribute(out, "name", name);
	write_attribute(out, "classname", class_name);
	fprintf(out, " time=\"%.3f\"", result->seconds);
	if (result->verdict == VERDICT_PASS && !result->is_flaky) {
		fputs("/>\n", out);
		return;
	}
	fputs(">\n", out);
	if (result->verdict == VERDICT_PASS)
		write_flakiness(out, result);
	else if (result->verdict == VERDICT_FAIL)
		write_problem(out, "failure", failure_type, result, root);
	else if (result->verdict == VERDICT_BROKEN)
		write_problem(out, "error", "none", result, root);
	else
		write_problem(out, "skipped", NULL, result, root);
	fputs("  </testcase>\n", out);
}

/* A reader of the report alone must not take an incomplete run for a good one. */
static void add_gap(struct results *results, const char *name, const char *why, struct arena *arena)
{
	struct result *gap = ARENA_NEW(arena, struct result);

	*gap = (struct result){
		.id = name, .format = "ttrun", .verdict = VERDICT_BROKEN, .summary = why
	};
	VEC_PUSH(arena, results, gap);
}

void junit_write(FILE *out, const struct record *record)
{
	struct arena *arena = arena_new();
	struct results results = { 0 };

	for (size_t i = 0; i < record->results.len; i++)
		VEC_PUSH(arena, &results, record->results.items[i]);
	if (results.len < record->planned)
		add_gap(&results, "(unfinished tests)", "the run ended before all of its tests had",
			arena);
	if (record->problems.len > 0)
		add_gap(&results, "(tests that were not loaded)",
			strings_join(arena, &record->problems, "; "), arena);
	junit_open_suite(out, "ttrun", &results);
	for (size_t i = 0; i < results.len; i++)
		junit_write_case(out, results.items[i]->format, results.items[i]->id,
				 results.items[i], "differences", record->root);
	fputs("</testsuite>\n", out);
	arena_free(arena);
}
