#include <float.h>

#include "advise/advice/advice.h"
#include "advise/summary/summary.h"
#include "base/secrets.h"
#include "compare/text/difference.h"
#include "report/difference/write.h"

static const char *const shape_names[] = {
	[SHAPE_TEXT] = "text", [SHAPE_BYTES] = "bytes",	  [SHAPE_TABLE] = "table",
	[SHAPE_TREE] = "tree", [SHAPE_FOLDER] = "folder",
};

/* Rules do not reach every cell and line, so a secret may still be in them. */
static void write_masked(struct json *json, const char *key, const char *text)
{
	struct buffer masked = { 0 };

	if (text && secrets_mask(known_secrets(), slice_of(text), &masked).ptr != text) {
		buffer_add_char(&masked, '\0');
		text = masked.data;
	}
	json_string(json, key, text);
	buffer_release(&masked);
}

static void write_masked_list(struct json *json, const char *key, const struct strings *texts)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < texts->len; i++)
		write_masked(json, NULL, texts->items[i]);
	json_close(json, ']');
}

static void discrepancy_write_json(struct json *json, const char *key,
				   const struct discrepancy *value)
{
	json_open(json, key, '{');
	write_masked(json, "where", value->where);
	write_masked(json, "standard", value->standard);
	write_masked(json, "actual", value->actual);
	if (value->is_numeric) {
		json_number(json, "error", value->error, DBL_DIG);
		json_number(json, "limit", value->limit, DBL_DIG);
	}
	json_close(json, '}');
}

void discrepancies_write_json(struct json *json, const struct discrepancies *values, size_t max)
{
	json_open(json, "values", '[');
	for (size_t i = 0; i < MIN(values->len, max); i++)
		discrepancy_write_json(json, NULL, &values->items[i]);
	json_close(json, ']');
	json_count(json, "total_values", values->total);
	if (values->worst.where)
		discrepancy_write_json(json, "worst", &values->worst);
}

static void write_lines(struct json *json, const char *key, struct slice text,
			struct line_range range)
{
	struct slice rest = line_range_text(text, range), line;
	struct buffer masked = { 0 };

	json_open(json, key, '{');
	json_count(json, "first", range.first + 1);
	json_open(json, "lines", '[');
	while (slice_next_line(&rest, &line))
		json_slice(json, NULL, secrets_mask(known_secrets(), line, &masked));
	buffer_release(&masked);
	json_close(json, ']');
	json_close(json, '}');
}

static void write_hunks(struct json *json, const struct text_difference *text)
{
	json_open(json, "hunks", '[');
	for (size_t i = 0; text && i < text->hunks.len; i++) {
		json_open(json, NULL, '{');
		write_lines(json, "standard", text->standard, text->hunks.items[i].standard);
		write_lines(json, "actual", text->actual, text->hunks.items[i].actual);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_remedy(struct json *json, const struct remedy *remedy)
{
	json_strings(json, "noise", &remedy->kinds);
	json_strings(json, "options", &remedy->options);
	json_strings(json, "config", &remedy->config);
	json_flag(json, "options_go_first", remedy->options_go_first);
}

static void write_advice(struct json *json, const struct advice *advice)
{
	json_open(json, "advice", '{');
	write_remedy(json, &advice->whole);
	if (advice->partial.kinds.len > 0) {
		json_open(json, "partial", '{');
		write_remedy(json, &advice->partial);
		json_count(json, "noise_count", advice->noise_count);
		json_count(json, "change_count", advice->change_count);
		write_masked_list(json, "changes", &advice->changes);
		json_close(json, '}');
	}
	if (advice->order_guess.len > 0)
		json_strings(json, "order_guess", &advice->order_guess);
	json_close(json, '}');
}

static void write_summary(struct json *json, const struct difference *difference)
{
	struct arena *const arena = arena_new();
	const struct summary summary = summary_of_difference(difference, SUMMARY_OF_ALL, arena);

	write_masked(json, "gist", summary.gist);
	write_masked_list(json, "summary", &summary.lines);
	arena_free(arena);
}

static void write_object(struct json *json, const struct difference *difference)
{
	json_open(json, NULL, '{');
	json_string(json, "shape", shape_names[difference->shape]);
	json_literal(json, "same", difference->same ? "true" : "false");
	if (difference->name)
		json_string(json, "name", difference->name);
	if (difference->trouble)
		json_string(json, "trouble", difference->trouble);
	write_masked_list(json, "notes", &difference->notes);
	if (!difference->same && !difference->trouble && difference->shape != SHAPE_FOLDER)
		write_summary(json, difference);
	if (difference->advice)
		write_advice(json, difference->advice);
	if (difference->same && difference->tolerance_used > 0)
		json_number(json, "tolerance_used", difference->tolerance_used, DBL_DIG);
	discrepancies_write_json(json, &difference->values, SIZE_MAX);
	if (difference->shape == SHAPE_TEXT)
		write_hunks(json, difference->text);
	if (difference->shape == SHAPE_FOLDER) {
		json_open(json, "files", '[');
		for (size_t i = 0; i < difference->files.len; i++)
			write_object(json, difference->files.items[i]);
		json_close(json, ']');
	}
	json_close(json, '}');
}

void difference_write_json(FILE *out, const struct difference *difference)
{
	write_object(&(struct json){ out, .writes_null = true }, difference);
	fputc('\n', out);
}
