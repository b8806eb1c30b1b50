#include "report/folder_report.h"

#include "base/escape.h"
#include "base/plural.h"
#include "base/write.h"
#include "report/difference/write.h"
#include "report/markdown.h"

enum { MAX_LISTED = 20, MAX_DIFF_LINES = 100, MAX_WIDTH = 200 };

static void write_cell(FILE *out, const char *text)
{
	fputs("| ", out);
	if (text)
		markdown_code(out, text, true);
	else
		fputs("*missing*", out);
	fputc(' ', out);
}

static void write_values(FILE *out, const struct discrepancies *values)
{
	const size_t count = MIN(values->len, (size_t)MAX_LISTED);

	fprintf(out, "\n%zu difference%s", values->total, plural(values->total));
	if (count < values->total)
		fprintf(out, ", of which the first %zu are", count);
	fputs(":\n\n| Where | Standard | Actual | Error | Limit |\n|---|---|---|---|---|\n", out);
	for (const struct discrepancy *value = values->items; value < values->items + count;
	     value++) {
		write_cell(out, value->where);
		write_cell(out, value->standard);
		write_cell(out, value->actual);
		if (value->is_numeric)
			fprintf(out, "| %.3g | %.3g |\n", value->error, value->limit);
		else
			fputs("| | |\n", out);
	}
}

static void write_diff(FILE *out, const struct difference *file)
{
	struct arena *const arena = arena_new();
	struct memory_stream stream;

	difference_write_brief(memory_stream_open(&stream), file, MAX_DIFF_LINES, MAX_WIDTH);
	markdown_diff(out, memory_stream_finish(&stream, arena));
	arena_free(arena);
}

static void write_item(FILE *out, const char *text)
{
	fputs("- ", out);
	markdown_code(out, text, false);
	fputc('\n', out);
}

/* The table of values may be cut before the one that matters. */
static void write_summary(FILE *out, const struct difference *file)
{
	struct arena *const arena = arena_new();
	const struct summary summary = summary_of_difference(file, SUMMARY_OF_ALL, arena);

	fputs(summary.lines.len > 0 && file->notes.len == 0 ? "\n" : "", out);
	for (size_t i = 0; i < summary.lines.len; i++)
		write_item(out, summary.lines.items[i]);
	arena_free(arena);
}

static void write_file(FILE *out, const struct difference *file)
{
	fputs("\n## ", out);
	markdown_code(out, file->name, false);
	fputc('\n', out);
	if (file->trouble) {
		fputs("\n**Could not be compared:**\n\n", out);
		write_item(out, file->trouble);
	} else if (file->shape == SHAPE_TEXT) {
		write_diff(out, file);
	} else {
		fputs(file->notes.len > 0 ? "\n" : "", out);
		for (size_t i = 0; i < file->notes.len; i++)
			write_item(out, file->notes.items[i]);
		if (file->values.total >= MIN_SUMMED_VALUES)
			write_summary(out, file);
		if (file->values.len > 0)
			write_values(out, &file->values);
	}
}

static void write_remarks(FILE *out, const struct differences *files)
{
	const char *heading = "\n## Not counted as changes\n\n";

	for (size_t i = 0; i < files->len; i++) {
		const struct difference *const file = files->items[i];

		for (size_t note = 0; file->same && note < file->notes.len; note++) {
			fprintf(out, "%s- ", heading);
			markdown_code(out, file->name, false);
			fputs(": ", out);
			markdown_code(out, file->notes.items[note], false);
			fputc('\n', out);
			heading = "";
		}
	}
}

void folder_counts_write(FILE *out, const struct difference *folders)
{
	size_t same = 0, listed = 0, troubled = 0;

	for (size_t i = 0; i < folders->files.len; i++) {
		const struct difference *const file = folders->files.items[i];

		same += file->same;
		listed += file->same && file->shape == SHAPE_BYTES && file->notes.len > 0;
		troubled += file->trouble != NULL;
	}
	fprintf(out, "%zu unchanged, %zu changed, %zu not compared", same - listed,
		folders->files.len - same - troubled, troubled);
	if (listed > 0)
		fprintf(out, ", %zu left out", listed);
	fputc('\n', out);
}

void folder_report_write(FILE *out, const struct difference *folders, const char *standard_label,
			 const char *actual_label)
{
	const struct differences *const files = &folders->files;

	fputs("# Output differences\n\n- Standard: ", out);
	markdown_code(out, standard_label, false);
	fputs("\n- Actual: ", out);
	markdown_code(out, actual_label, false);
	fputs("\n- Files: ", out);
	folder_counts_write(out, folders);
	for (size_t i = 0; i < files->len; i++)
		if (!files->items[i]->same)
			write_file(out, files->items[i]);
	write_remarks(out, files);
}
