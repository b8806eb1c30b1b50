#include "report/html/details.h"

#include <stdlib.h>

#include "approve/pending.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/write.h"
#include "model/totals.h"
#include "report/difference/write.h"
#include "report/html/plots.h"
#include "report/html/rows.h"

enum {
	BYTES_IN_ALL = 8 << 20, /* of evidence; later tests keep only their findings' words */
	ROWS_IN_ALL = 100000,
	MIN_ROWS = 12,
	MAX_ROWS = 2000,
	POINTS_PER_ROW = 2,
	MAX_FINDINGS = 200, /* of each verdict in one test */
};

struct writer {
	struct json *json;
	const char *root;
	struct changes *changes;
	size_t max_rows; /* of one output */
	size_t *evidence_bytes; /* written so far */
	struct comparer *comparer;
	struct arena *scratch;
};

const char *typed_path(struct arena *arena, const char *path)
{
	const char *home = getenv("HOME");
	const char *below = home && home[0] == '/' && home[1] ? path_below(home, path) : NULL;

	if (!below)
		return shell_word(arena, path);
	return *below ? arena_printf(arena, "~/%s", shell_word(arena, below)) : "~";
}

static void write_plots(const struct writer *writer, const struct review *review)
{
	struct plots plots = { writer->scratch, writer->max_rows * POINTS_PER_ROW };
	const struct difference *difference = &review->difference;
	struct error err;

	if (difference->text)
		plots_from_text(&plots, difference->text);
	else if (difference->shape == SHAPE_TABLE && difference->values.worst.where &&
		 plots_from_content(&plots, &review->request, writer->comparer, &err) < 0)
		json_string(writer->json, "trouble", err.message);
	plots_write(writer->json, &plots);
}

/* Returns whether that says all that the finding's own detail does. */
static bool write_difference(const struct writer *writer, const struct review *review)
{
	const struct difference *difference = &review->difference;
	const struct text_difference *text = difference->text;
	struct json *json = writer->json;

	write_plots(writer, review);
	/* Its check compared it in ways that the record does not hold. */
	if (review->store_whole) {
		json_flag(json, "plotsAreRough", true);
		return false;
	}
	if (difference->notes.len > 0)
		json_strings(json, "notes", &difference->notes);
	const struct summary summary =
		summary_of_difference(difference, SUMMARY_OF_ALL, writer->scratch);

	if (summary.lines.len > 0)
		json_strings(json, "summary", &summary.lines);
	if (!text && difference->values.total > 0)
		discrepancies_write_json(json, &difference->values, writer->max_rows);
	if (text)
		rows_write(json, "rows", text, (struct item_range){ 0, text->hunks.len },
			   &summary.rows, writer->max_rows);
	return text || difference->notes.len > 0 || difference->values.total > 0;
}

static bool has_room(const struct writer *writer)
{
	return *writer->evidence_bytes < BYTES_IN_ALL;
}

static bool write_output(const struct writer *writer, const struct result *result,
			 const struct finding *finding, size_t index)
{
	const struct test_output subject = { result, finding->output };
	struct review review;
	struct error err;

	if (!finding->output || finding->output->state == OUTPUT_SAME ||
	    (!has_room(writer) && !changes_want_example(writer->changes, finding)))
		return false;
	if (pending_review(&review, subject, BASIS_RUN, writer->comparer, writer->scratch, &err) <
	    0) {
		json_string(writer->json, "trouble", err.message);
		return false;
	}
	changes_take_examples(writer->changes, finding, index, &review);
	return has_room(writer) && finding->output->state == OUTPUT_DIFFERS &&
	       write_difference(writer, &review);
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

static void write_evidence(const struct writer *writer, const struct result *result,
			   const struct finding *finding, size_t index)
{
	struct writer into_memory = *writer;
	struct json json = *writer->json;
	struct memory_stream stream;

	json.out = memory_stream_open(&stream);
	into_memory.json = &json;
	if (!write_output(&into_memory, result, finding, index) && has_room(writer))
		json_string(&json, "detail", finding->detail);
	json_flag(&json, "isCut", !has_room(writer));
	const struct slice evidence = memory_stream_finish(&stream, writer->scratch);

	fwrite(evidence.ptr, 1, evidence.len, writer->json->out);
	*writer->evidence_bytes += evidence.len;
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
	if (finding->detail || (finding->output && finding->output->state != OUTPUT_SAME))
		write_evidence(writer, result, finding, index);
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
	if (differing_outputs(result) > 0)
		json_string(json, "refusal", why_not_approvable(result));
	json_end_line(json);
	arena_reset(writer->scratch);
}

void details_write(struct json *json, const struct results *results, const char *root,
		   struct changes *changes)
{
	size_t outputs = 0, evidence_bytes = 0;
	struct writer writer = { json,		 root,	     changes, MAX_ROWS, &evidence_bytes,
				 comparer_new(), arena_new() };

	for (size_t i = 0; i < results->len; i++)
		outputs += differing_outputs(results->items[i]);
	if (outputs > ROWS_IN_ALL / MAX_ROWS)
		writer.max_rows = MAX(ROWS_IN_ALL / outputs, (size_t)MIN_ROWS);
	for (size_t i = 0; i < results->len; i++)
		write_result(&writer, results->items[i]);
	arena_free(writer.scratch);
	comparer_free(writer.comparer);
}
