#include "report/ci.h"

#include "approve/review.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/plural.h"
#include "base/write.h"
#include "model/totals.h"
#include "report/findings.h"
#include "report/markdown.h"

enum {
	MAX_DETAILED_BYTES = 35000, /* further tests get only a line */
	MAX_SUMMARY_BYTES = 55000, /* GitHub takes comments of 65,536 characters */
	MAX_FINDINGS_BYTES = 4000,
	MAX_LINE_BYTES = 500,
	MAX_GROUPS = 20,
	MAX_ANNOTATIONS = 10, /* GitHub shows no more errors from one step */
};

static const char *shortened(const char *text, size_t max, struct arena *arena)
{
	if (strlen(text) <= max)
		return text;
	while (max > 0 && (text[max] & 0xc0) == 0x80)
		max--;
	return arena_printf(arena, "%.*s...", (int)max, text);
}

static const char *findings_text(const struct result *result, const char *root,
				 const struct failure_groups *shown, struct arena *arena)
{
	const struct findings_style style = { "", palette_for(stdout, COLOR_NEVER), root,
					      VERDICT_FAIL, shown };
	struct memory_stream text;

	findings_write(memory_stream_open(&text), result, &style);
	return shortened(memory_stream_finish(&text, arena).ptr, MAX_FINDINGS_BYTES, arena);
}

/* The results that are broken, then those that failed, each by id. */
static struct results failures_of(const struct record *record, struct arena *arena)
{
	struct results sorted = { 0 }, failures = { 0 };

	for (size_t i = 0; i < record->results.len; i++)
		if (record->results.items[i]->verdict >= VERDICT_FAIL)
			VEC_PUSH(arena, &sorted, record->results.items[i]);
	results_sort(&sorted);
	for (enum verdict verdict = VERDICT_BROKEN; verdict >= VERDICT_FAIL; verdict--)
		for (size_t i = 0; i < sorted.len; i++)
			if (sorted.items[i]->verdict == verdict)
				VEC_PUSH(arena, &failures, sorted.items[i]);
	return failures;
}

/* Why the results are not the whole story, or NULL. */
static const char *trouble_of(const struct record *record, struct arena *arena)
{
	if (record->problems.len > 0)
		return shortened(arena_printf(arena, "not all tests could be loaded: %s",
					      strings_join(arena, &record->problems, "; ")),
				 MAX_LINE_BYTES, arena);
	if (record->results.len < record->planned)
		return arena_printf(arena, "there is no result for %zu of its %zu tests",
				    record->planned - record->results.len, record->planned);
	return NULL;
}

static void write_heading(FILE *out, const struct record *record, struct arena *arena)
{
	const char *trouble = trouble_of(record, arena);
	struct run_totals totals = { 0 };

	for (size_t i = 0; i < record->results.len; i++)
		totals_add(&totals, record->results.items[i]);
	fprintf(out, "<!-- ttrun -->\n## %s", trouble ? "Incomplete run: " : "");
	totals_write(out, &totals);
	if (record->shard_count)
		fprintf(out, " (shard %u of %u)", record->shard, record->shard_count);
	fputc('\n', out);
	if (trouble) {
		fputc('\n', out);
		markdown_code(out, trouble, false);
		fputc('\n', out);
	}
}

static void write_test(FILE *out, const char *label, const struct result *result,
		       struct arena *arena)
{
	fprintf(out, "\n**%s** ", label);
	markdown_code(out, shortened(result->id, MAX_LINE_BYTES, arena), false);
	if (result->summary) {
		fputs(": ", out);
		markdown_code(out, shortened(result->summary, MAX_LINE_BYTES, arena), false);
	}
	fputc('\n', out);
}

static void write_groups(FILE *out, const struct results *results, struct arena *arena)
{
	struct failure_groups groups = { arena };

	for (size_t i = 0; i < results->len; i++)
		failures_add(&groups, results->items[i]);
	if (groups.test_count < 2)
		return;
	failures_sort(&groups);
	fputs("\n| Tests | What changed | Change | In |\n|---:|---|---|---|\n", out);
	for (size_t i = 0; i < MIN(groups.len, (size_t)MAX_GROUPS); i++) {
		const struct failure_group *group = groups.items[i];

		fprintf(out, "| %zu | ", group->test_count);
		markdown_code(out,
			      shortened(failure_group_text(group, arena), MAX_LINE_BYTES, arena),
			      true);
		fprintf(out, " | %s | ", group->id ? id_text(group->id).digits : "");
		markdown_code(out,
			      shortened(failure_group_tests(group, arena), MAX_LINE_BYTES, arena),
			      true);
		fputs(" |\n", out);
	}
	if (groups.len > MAX_GROUPS)
		fprintf(out, "\nNot listed: %s.\n",
			counted(arena, groups.len - MAX_GROUPS, "more change"));
}

void ci_write_summary(FILE *out, const struct record *record)
{
	struct arena *arena = arena_new();
	struct results listed = failures_of(record, arena);
	struct memory_stream stream;
	FILE *page = memory_stream_open(&stream);
	struct failure_groups earlier = { arena };
	size_t shown = 0;

	for (size_t i = 0; i < record->results.len; i++)
		if (record->results.items[i]->is_flaky &&
		    record->results.items[i]->verdict < VERDICT_FAIL)
			VEC_PUSH(arena, &listed, record->results.items[i]);
	write_heading(page, record, arena);
	write_groups(page, &listed, arena);
	for (; shown < listed.len && ftell(page) < MAX_SUMMARY_BYTES; shown++) {
		const struct result *result = listed.items[shown];
		const char *text = ftell(page) < MAX_DETAILED_BYTES ?
					   findings_text(result, record->root, &earlier, arena) :
					   "";

		write_test(page,
			   result->verdict < VERDICT_FAIL ? "flaky" : verdict_name(result->verdict),
			   result, arena);
		if (*text)
			markdown_diff(page, slice_of(text));
		failures_add(&earlier, result);
	}
	if (shown < listed.len)
		fprintf(page, "\nNot listed: %zu more test%s.\n", listed.len - shown,
			plural(listed.len - shown));
	fputs(memory_stream_finish(&stream, arena).ptr, out);
	arena_free(arena);
}

/* A command's properties must hide more `special` characters than its message. */
static void write_encoded(FILE *out, const char *text, const char *special)
{
	while (*text) {
		const size_t len = strcspn(text, special);

		escape_terminal(out, (struct slice){ text, len });
		text += len;
		if (*text)
			fprintf(out, "%%%02X", (unsigned)*text++);
	}
}

static void write_error(FILE *out, const char *title, struct location at, const char *text)
{
	static const char in_message[] = "%\n", in_property[] = "%\n:,";

	fputs("::error title=", out);
	write_encoded(out, title, in_property);
	if (at.file) {
		fputs(",file=", out);
		write_encoded(out, at.file, in_property);
	}
	if (at.file && at.line)
		fprintf(out, ",line=%lu", at.line);
	fputs("::", out);
	write_encoded(out, text, in_message);
	fputc('\n', out);
}

/* Where the test asks for the first check that failed, or else that check's standard. */
static struct location place_of(const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (finding->verdict >= VERDICT_FAIL && finding->at.file)
			return finding->at;
		if (finding->verdict >= VERDICT_FAIL && finding->output &&
		    finding->output->standard)
			return IN_FILE(finding->output->standard);
	}
	return NOWHERE;
}

void ci_write_annotations(FILE *out, const struct record *record, const char *workspace)
{
	struct arena *arena = arena_new();
	const struct results failures = failures_of(record, arena);
	const char *trouble = trouble_of(record, arena);
	const size_t room = MAX_ANNOTATIONS - (trouble != NULL);
	const size_t shown = failures.len > room ? room - 1 : failures.len;

	if (trouble)
		write_error(out, "Incomplete run", NOWHERE, trouble);
	for (size_t i = 0; i < shown; i++) {
		const struct result *result = failures.items[i];
		struct location at = place_of(result);

		if (at.file)
			at.file = path_below(
				workspace,
				path_clean(arena, path_join(arena, record->root, at.file)));
		write_error(out, result->id, at,
			    arena_printf(arena, "%s\n%s", result->summary ? result->summary : "",
					 findings_text(result, record->root, NULL, arena)));
	}
	if (shown < failures.len)
		write_error(out, "More failures", NOWHERE,
			    arena_printf(arena, "%zu more tests did not pass; the log lists them",
					 failures.len - shown));
	arena_free(arena);
}
