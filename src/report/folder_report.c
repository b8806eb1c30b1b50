#include "report/folder_report.h"

#include "base/escape.h"
#include "base/plural.h"
#include "base/write.h"
#include "report/difference/write.h"

enum { MAX_LISTED = 20, MAX_DIFF_LINES = 100, MAX_WIDTH = 200, MIN_FENCE = 3 };

static size_t longest_backtick_run(struct slice text)
{
	size_t longest = 0, run = 0;

	for (size_t i = 0; i < text.len; i++) {
		run = text.ptr[i] == '`' ? run + 1 : 0;
		longest = MAX(longest, run);
	}
	return longest;
}

static void write_backticks(FILE *out, size_t count)
{
	while (count-- > 0)
		fputc('`', out);
}

/* A code span on one line, in which nothing is markup, a link or a mention.  In a table even a span
 * ends at a bar, unless a backslash stands before it. */
static void write_code(FILE *out, const char *text, bool is_in_table)
{
	const size_t fence = longest_backtick_run(slice_of(text)) + 1;
	const char *const padding = fence > 1 || *text == '\0' || *text == ' ' ? " " : "";

	write_backticks(out, fence);
	fputs(padding, out);
	while (*text) {
		const size_t len = strcspn(text, is_in_table ? "\n|" : "\n");
		const bool follows_backslash = len > 0 && text[len - 1] == '\\';

		escape_terminal(out, (struct slice){ text, len });
		text += len;
		if (*text)
			fputs(*text++ == '\n' ? "\\n" : follows_backslash ? "\\x7C" : "\\|", out);
	}
	fputs(padding, out);
	write_backticks(out, fence);
}

static void write_cell(FILE *out, const char *text)
{
	fputs("| ", out);
	if (text)
		write_code(out, text, true);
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
	const struct slice diff = memory_stream_finish(&stream, arena);
	const size_t fence = MAX(longest_backtick_run(diff) + 1, (size_t)MIN_FENCE);

	fputc('\n', out);
	write_backticks(out, fence);
	fprintf(out, "diff\n%.*s", SLICE_ARG(diff));
	write_backticks(out, fence);
	fputc('\n', out);
	arena_free(arena);
}

static void write_item(FILE *out, const char *text)
{
	fputs("- ", out);
	write_code(out, text, false);
	fputc('\n', out);
}

static void write_file(FILE *out, const struct difference *file)
{
	fputs("\n## ", out);
	write_code(out, file->name, false);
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
			write_code(out, file->name, false);
			fputs(": ", out);
			write_code(out, file->notes.items[note], false);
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
	write_code(out, standard_label, false);
	fputs("\n- Actual: ", out);
	write_code(out, actual_label, false);
	fputs("\n- Files: ", out);
	folder_counts_write(out, folders);
	for (size_t i = 0; i < files->len; i++)
		if (!files->items[i]->same)
			write_file(out, files->items[i]);
	write_remarks(out, files);
}
