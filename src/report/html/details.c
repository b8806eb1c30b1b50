#include "report/html/details.h"

#include <stdlib.h>

#include "approve/pending.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/write.h"
#include "model/totals.h"
#include "report/difference/write.h"
#include "report/html/pictures.h"
#include "report/html/plots.h"
#include "report/html/rows.h"
#include "report/html/words.h"

enum {
	BYTES_IN_ALL = 8 << 20, /* of evidence */
	MIN_SHARE = 512,
	MAX_WORD_BYTES = 20000,
	BYTES_PER_ROW = 100, /* a first guess, which is corrected if it is too low */
	MAX_ROWS = 2000,
	POINTS_PER_ROW = 2,
	PIXELS_PER_ROW = 8,
	MAX_FINDINGS = 200, /* of each verdict in one test */
};

/* Each finding that did not pass gets an equal share of what the earlier ones have left. */
struct room {
	size_t bytes, findings;
};

struct writer {
	struct json *json;
	const char *root;
	struct changes *changes;
	struct room *room;
	struct comparer *comparer;
	struct arena *scratch;
};

/* All that there is to show of one finding. */
struct evidence {
	const char *trouble, *detail, *words;
	const struct plots *own_plots;
	const struct difference *difference; /* NULL unless it is the check's own */
	struct summary summary;
	struct plotter plotter;
	struct pictures pictures;
};

const char *typed_path(struct arena *arena, const char *path)
{
	const char *home = getenv("HOME");
	const char *below = home && home[0] == '/' && home[1] ? path_below(home, path) : NULL;

	if (!below)
		return shell_word(arena, path);
	return *below ? arena_printf(arena, "~/%s", shell_word(arena, below)) : "~";
}

static void gather_difference(struct evidence *out, const struct writer *writer,
			      const struct review *review, size_t share)
{
	const struct difference *difference = &review->difference;
	struct error err;

	if (difference->text)
		plotter_add_text(&out->plotter, difference->text);
	else if (difference->values.worst.where &&
		 plotter_add_content(&out->plotter, &out->pictures, &review->request,
				     writer->comparer, &err) < 0)
		out->trouble = arena_strdup(writer->scratch, err.message);
	/* The detail of such an output also has what only its check could know. */
	if (review->store_whole ||
	    (!difference->text && difference->notes.len + difference->values.total == 0))
		return;
	out->detail = NULL;
	out->difference = difference;
	out->summary = summary_of_difference(difference, SUMMARY_OF_ALL, writer->scratch);
	if (difference->text)
		out->words = changed_words(difference->text, MIN(share / 4, (size_t)MAX_WORD_BYTES),
					   writer->scratch);
}

static bool has_changed_output(const struct finding *finding)
{
	return finding->output && finding->output->state != OUTPUT_SAME;
}

static struct evidence evidence_of(const struct writer *writer, const struct result *result,
				   const struct finding *finding, size_t index, size_t share)
{
	struct arena *arena = writer->scratch;
	struct evidence evidence = { .detail = finding->detail,
				     .own_plots = finding->plots,
				     .plotter = { arena },
				     .pictures = { arena } };
	struct review *review = ARENA_NEW(arena, struct review);
	struct error err;

	if (!has_changed_output(finding))
		return evidence;
	if (pending_review(review, (struct test_output){ result, finding->output }, BASIS_RUN,
			   writer->comparer, arena, &err) < 0) {
		evidence.trouble = arena_strdup(arena, err.message);
		return evidence;
	}
	changes_take_examples(writer->changes, finding, index, review);
	if (finding->output->state == OUTPUT_DIFFERS && !finding->plots)
		gather_difference(&evidence, writer, review, share);
	return evidence;
}

static void write_difference(struct json *json, const struct evidence *evidence, size_t rows)
{
	const struct difference *difference = evidence->difference;
	const struct text_difference *text = difference->text;

	if (difference->notes.len > 0)
		json_strings(json, "notes", &difference->notes);
	if (evidence->summary.lines.len > 0)
		json_strings(json, "summary", &evidence->summary.lines);
	json_string(json, "words", evidence->words);
	if (text)
		rows_write(json, "rows", text, (struct item_range){ 0, text->hunks.len },
			   &evidence->summary.rows, rows);
	else if (difference->values.total > 0)
		discrepancies_write_json(json, &difference->values, MAX(rows, (size_t)1));
}

/* The members that show it.  Without rows, they are only what no cut may hide. */
static struct slice evidence_text(const struct writer *writer, const struct evidence *evidence,
				  size_t rows, size_t share)
{
	struct json json = *writer->json;
	struct memory_stream stream;

	json.out = memory_stream_open(&stream);
	json_string(&json, "trouble", evidence->trouble);
	if (evidence->difference)
		write_difference(&json, evidence, rows);
	if (rows > 0) {
		const struct plots plots =
			evidence->own_plots ? *evidence->own_plots :
					      plotter_plots(&evidence->plotter,
							    rows * POINTS_PER_ROW, writer->scratch);

		plots_write(&json, &plots);
		pictures_write(&json, &evidence->pictures, rows * PIXELS_PER_ROW);
	}
	json_flag(&json, "isCut", rows == 0);
	json.max_bytes = MIN(json.max_bytes, MAX(share / 2, (size_t)MIN_SHARE));
	json_string(&json, "detail", evidence->detail);
	return memory_stream_finish(&stream, writer->scratch);
}

static bool takes_share(const struct finding *finding)
{
	return has_changed_output(finding) || (finding->detail && finding->verdict != VERDICT_PASS);
}

static void write_evidence(const struct writer *writer, const struct result *result,
			   const struct finding *finding, size_t index)
{
	struct room *room = writer->room;
	const size_t share = MAX(room->bytes / MAX(room->findings, (size_t)1), (size_t)MIN_SHARE);

	room->findings--;
	const struct evidence evidence = evidence_of(writer, result, finding, index, share);
	size_t rows = MIN(share / BYTES_PER_ROW, (size_t)MAX_ROWS);
	struct slice text = evidence_text(writer, &evidence, rows, share);

	while (text.len > share && rows > 0) {
		rows = MIN(rows * share / text.len, rows * 2 / 3);
		text = evidence_text(writer, &evidence, rows, share);
	}
	fwrite(text.ptr, 1, text.len, writer->json->out);
	room->bytes -= MIN(room->bytes, text.len);
}

/* That of a finding that passed gets what the failures, which come first, have left. */
static void write_spare_detail(const struct writer *writer, const char *detail)
{
	if (detail && strlen(detail) < writer->room->bytes / (writer->room->findings + 1)) {
		json_string(writer->json, "detail", detail);
		writer->room->bytes -= strlen(detail);
	}
}

static void write_series(struct json *json, const struct series *series)
{
	json_open(json, "series", '{');
	json_number(json, "order", series->order, JSON_EXACT);
	json_string(json, "xName", series->x_name);
	json_string(json, "yName", series->y_name);
	json_open(json, "points", '[');
	for (size_t i = 0; i < series->points.len; i++) {
		json_open(json, NULL, '[');
		json_number(json, NULL, series->points.items[i].x, JSON_EXACT);
		json_number(json, NULL, series->points.items[i].y, JSON_EXACT);
		json_close(json, ']');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static const char *place_of(const struct writer *writer, const struct finding *finding)
{
	struct location at = finding->at;

	if (!at.file && finding->output)
		at.file = finding->output->standard;
	if (!at.file)
		return NULL;
	if (path_below(writer->root, at.file))
		at.file = path_below(writer->root, at.file);
	return location_text(writer->scratch, at);
}

static void write_finding(const struct writer *writer, const struct result *result,
			  const struct finding *finding, size_t index)
{
	struct json *json = writer->json;

	json_open(json, NULL, '{');
	json_count(json, "verdict", finding->verdict);
	json_string(json, "message", finding->message);
	if (finding->name && !strstr(finding->message, finding->name))
		json_string(json, "name", finding->name);
	json_string(json, "place", place_of(writer, finding));
	json_string(json, "reason", finding->reason);
	json_string(json, "advice", finding->advice);
	if (finding->series)
		write_series(json, finding->series);
	if (takes_share(finding))
		write_evidence(writer, result, finding, index);
	else
		write_spare_detail(writer, finding->detail);
	json_close(json, '}');
}

static void write_findings(const struct writer *writer, const struct result *result)
{
	size_t seen[VERDICT_COUNT] = { 0 }, written = 0;

	json_open(writer->json, "findings", '[');
	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (seen[finding->verdict]++ < MAX_FINDINGS || finding->output)
			write_finding(writer, result, finding, written++);
		else
			writer->room->findings -= takes_share(finding);
		arena_reset(writer->scratch);
	}
	json_close(writer->json, ']');
	if (written < result->findings.len)
		json_count(writer->json, "findingsLeftOut", result->findings.len - written);
}

static void write_measures(struct json *json, const struct result *result)
{
	json_open(json, "measured", '[');
	for (size_t i = 0; i < result->values.len; i++) {
		const struct value *value = &result->values.items[i];

		json_open(json, NULL, '[');
		json_string(json, NULL, value->name);
		if (value->text)
			json_string(json, NULL, value->text);
		else
			json_number(json, NULL, value->number, JSON_EXACT);
		json_close(json, ']');
	}
	json_close(json, ']');
	if (result->assertions_passed || result->assertions_failed)
		json_literal(json, "assertions", "[%zu,%zu]", result->assertions_passed,
			     result->assertions_failed);
	if (result->tolerance_used > 0)
		json_number(json, "toleranceUsed", result->tolerance_used, JSON_ROUNDED);
	if (result->attempts > 1)
		json_count(json, "attempts", result->attempts);
}

/* What follows ttapprove's options to name this test. */
static const char *operand_for(const struct result *result, struct arena *arena)
{
	struct run_totals alone = { 0 };

	totals_add(&alone, result);
	if (!alone.approvable)
		return NULL;
	return arena_printf(arena, "%s%s", result->id[0] == '-' ? "-- " : "",
			    shown_word(arena, result->id));
}

static size_t differing_outputs(const struct result *result)
{
	size_t count = 0;

	for (size_t i = 0; i < result->outputs.len; i++)
		count += result->outputs.items[i]->state != OUTPUT_SAME;
	return count;
}

static void write_result(const struct writer *writer, const struct result *result)
{
	struct json *json = writer->json;

	json_open(json, NULL, '{');
	write_findings(writer, result);
	write_measures(json, result);
	if (result->sandbox)
		json_string(json, "sandbox", typed_path(writer->scratch, result->sandbox));
	if (result->commands.len)
		json_strings(json, "commands", &result->commands);
	json_string(json, "operand", operand_for(result, writer->scratch));
	if (result->verdict >= VERDICT_FAIL || result->is_flaky)
		json_string(json, "typedId", shown_word(writer->scratch, result->id));
	if (differing_outputs(result) > 0)
		json_string(json, "refusal", why_not_approvable(result));
	json_end_line(json);
	arena_reset(writer->scratch);
}

void details_write(struct json *json, const struct results *results, const char *root,
		   struct changes *changes)
{
	struct room room = { BYTES_IN_ALL };
	const struct writer writer = { json, root, changes, &room, comparer_new(), arena_new() };

	for (size_t i = 0; i < results->len; i++)
		for (size_t j = 0; j < results->items[i]->findings.len; j++)
			room.findings += takes_share(results->items[i]->findings.items[j]);
	for (size_t i = 0; i < results->len; i++)
		write_result(&writer, results->items[i]);
	arena_free(writer.scratch);
	comparer_free(writer.comparer);
}
