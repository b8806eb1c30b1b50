#include "report/markdown.h"

#include "base/escape.h"

enum { MIN_FENCE = 3 };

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

void markdown_code(FILE *out, const char *text, bool is_in_table)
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

void markdown_diff(FILE *out, struct slice lines)
{
	const size_t fence = MAX(longest_backtick_run(lines) + 1, (size_t)MIN_FENCE);

	fputc('\n', out);
	write_backticks(out, fence);
	fprintf(out, "diff\n%.*s%s", SLICE_ARG(lines), slice_ends_with(lines, "\n") ? "" : "\n");
	write_backticks(out, fence);
	fputc('\n', out);
}
