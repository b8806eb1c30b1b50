#include "report/html/html.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/path.h"
#include "report/html/details.h"

#include "report-assets.h"

enum { MAX_TEXT_BYTES = 20000 };

struct page {
	FILE *out;
	struct json *json; /* writes there too */
	const struct html_report *report;
	struct arena *arena;
	struct results results; /* in the order in which they are listed */
	struct strings troubles; /* why the results are not the whole story */
	struct changes *changes;
};

static int worst_first(const void *left, const void *right)
{
	const struct result *a = *(struct result *const *)left, *b = *(struct result *const *)right;

	if (a->verdict != b->verdict)
		return a->verdict > b->verdict ? -1 : 1;
	return a->is_flaky != b->is_flaky ? b->is_flaky - a->is_flaky : strverscmp(a->id, b->id);
}

static struct results listed_results(const struct results *results, struct arena *arena)
{
	struct results listed = { 0 };

	for (size_t i = 0; i < results->len; i++)
		VEC_PUSH(arena, &listed, results->items[i]);
	if (listed.len > 0)
		qsort(listed.items, listed.len, sizeof(*listed.items), worst_first);
	return listed;
}

static struct strings troubles_of(const struct html_report *report, struct arena *arena)
{
	const size_t planned = report->record->planned, done = report->record->results.len;
	struct strings troubles = { 0 };

	if (report->totals->was_interrupted)
		strings_add(arena, &troubles, "The run was interrupted.");
	if (done < planned)
		strings_add(arena, &troubles,
			    arena_printf(arena, "There is no result for %zu of its %zu tests.",
					 planned - done, planned));
	for (size_t i = 0; i < report->problems.len; i++)
		strings_add(arena, &troubles,
			    arena_printf(arena, "Not all tests could be loaded: %s",
					 report->problems.items[i]));
	return troubles;
}

static size_t count_of(const struct page *page, enum verdict verdict)
{
	return page->report->totals->verdicts[verdict];
}

static bool has_checked_nothing(const struct page *page)
{
	return count_of(page, VERDICT_SKIP) == page->results.len;
}

/* The verdict in whose colour the page is headed. */
static void write_mood(const struct page *page)
{
	const enum verdict mood = page->troubles.len || count_of(page, VERDICT_BROKEN) ?
					  VERDICT_BROKEN :
				  count_of(page, VERDICT_FAIL) ? VERDICT_FAIL :
				  has_checked_nothing(page)    ? VERDICT_SKIP :
								 VERDICT_PASS;

	fputs(verdict_name(mood), page->out);
}

/* This much is in the page itself, for where scripts may not run. */
static void write_headline(const struct page *page)
{
	static const char *const wordings[VERDICT_COUNT] = {
		[VERDICT_PASS] = "passed",	     [VERDICT_SKIP] = "skipped",
		[VERDICT_KNOWN] = "failed as known", [VERDICT_FAIL] = "failed",
		[VERDICT_BROKEN] = "broken",
	};
	const char *separator = "";

	if (page->troubles.len > 0) {
		fputs("Incomplete run", page->out);
		separator = ": ";
	} else if (has_checked_nothing(page)) {
		fputs("Nothing was checked", page->out);
		separator = ": ";
	}
	for (size_t verdict = VERDICT_COUNT; verdict-- > 0;) {
		const size_t count = count_of(page, (enum verdict)verdict);

		if (count == 0)
			continue;
		fprintf(page->out, "%s%zu %s", separator, count, wordings[verdict]);
		separator = ", ";
	}
}

static void write_suite_name(const struct page *page)
{
	escape_markup(page->out, slice_of(path_base(page->report->record->root)));
}

static void write_details(const struct page *page)
{
	details_write(page->json, &page->results, page->report->record->root, page->changes);
}

/* [id, verdict, seconds, whether it is flaky, summary] */
static void write_test(struct json *json, const struct result *result)
{
	json_open(json, NULL, '[');
	json_string(json, NULL, result->id);
	json_literal(json, NULL, "%d,%.3f,%d", (int)result->verdict, result->seconds,
		     result->is_flaky);
	json_string(json, NULL, result->summary);
	json_close(json, ']');
}

/* It follows the details, which give the changes their examples. */
static void write_run(const struct page *page)
{
	const struct record *record = page->report->record;
	const char *root = typed_path(page->arena, record->root);
	struct json *json = page->json;

	json_open(json, NULL, '{');
	json_string(json, "root", root);
	json_number(json, "started", record->started, JSON_EXACT);
	json_number(json, "seconds", page->report->totals->seconds, JSON_ROUNDED);
	json_count(json, "planned", record->planned);
	if (record->shard_count)
		json_literal(json, "shard", "[%u,%u]", record->shard, record->shard_count);
	if (page->report->offers_approval)
		json_string(json, "approve",
			    arena_printf(page->arena, "ttapprove -d %s --run-dir %s", root,
					 typed_path(page->arena, record->directory)));
	json_string(json, "rerun", page->report->rerun);
	json_strings(json, "troubles", &page->troubles);
	changes_write(json, page->changes);
	json_open(json, "tests", '[');
	for (size_t i = 0; i < page->results.len; i++)
		write_test(json, page->results.items[i]);
	json_close(json, ']');
	json_close(json, '}');
}

static struct slice asset_named(struct slice name)
{
	for (size_t i = 0; i < ARRAY_LEN(assets); i++)
		if (slice_is(name, assets[i].name))
			return assets[i].text;
	abort(); /* the page names a file that data/report lacks */
}

static void fill_blank(const struct page *page, struct slice name)
{
	static const struct {
		const char *name;
		void (*write)(const struct page *page);
	} blanks[] = {
		{ "mood", write_mood },	       { "headline", write_headline },
		{ "suite", write_suite_name }, { "details", write_details },
		{ "run", write_run },
	};

	for (size_t i = 0; i < ARRAY_LEN(blanks); i++) {
		if (slice_is(name, blanks[i].name)) {
			blanks[i].write(page);
			return;
		}
	}
	const struct slice asset = asset_named(name);

	fwrite(asset.ptr, 1, asset.len, page->out);
}

void html_write(FILE *out, const struct html_report *report)
{
	const struct slice opening = slice_of("{{"), closing = slice_of("}}");
	struct arena *arena = arena_new();
	/* JavaScript's Number() reads these words. */
	struct json json = { out,
			     .has_surrogates = true,
			     .max_bytes = MAX_TEXT_BYTES,
			     .nan = "\"NaN\"",
			     .infinity = "\"Infinity\"",
			     .minus_infinity = "\"-Infinity\"" };
	struct page page = { out,
			     &json,
			     report,
			     arena,
			     listed_results(&report->record->results, arena),
			     troubles_of(report, arena) };
	struct slice rest = asset_named(slice_of("page.html"));

	page.changes = changes_of(&page.results, arena);
	for (const char *start; (start = slice_find(rest, opening));) {
		const char *end = slice_find(rest, closing);

		fwrite(rest.ptr, 1, (size_t)(start - rest.ptr), out);
		fill_blank(&page, slice_between(start + opening.len, end));
		rest = slice_between(end + closing.len, slice_end(rest));
	}
	fwrite(rest.ptr, 1, rest.len, out);
	arena_free(arena);
}
