#include "run/excerpt.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/unpack.h"
#include "base/utf8.h"
#include "diff/scan.h"

enum { MAX_LINES = 10, MAX_LINE_BYTES = 200 };

static struct slice view(struct arena *arena, const char *path)
{
	struct slice text;
	struct error ignored;

	if (!is_regular_file(path) || file_view_unpacked(&text, path, arena, &ignored) < 0)
		return (struct slice){ "", 0 };
	return text;
}

/* Returns what is left. */
static struct slice write_lines(FILE *out, char sign, struct slice text)
{
	struct slice line;

	for (int count = 0; count < MAX_LINES && slice_next_line(&text, &line); count++) {
		line = slice_chomp(line);
		fputc(sign, out);
		escape_terminal(out, (struct slice){ line.ptr, MIN(line.len, MAX_LINE_BYTES) });
		fputs(line.len > MAX_LINE_BYTES ? "...\n" : "\n", out);
	}
	return text;
}

void excerpt_start(FILE *out, char sign, const char *path)
{
	struct arena *arena = arena_new();
	const size_t left = write_lines(out, sign, view(arena, path)).len;

	if (left > 0)
		fprintf(out, "... and %zu more bytes\n", left);
	arena_free(arena);
}

void excerpt_end(FILE *out, const char *heading, const char *path)
{
	struct arena *arena = arena_new();
	const struct slice text = view(arena, path);

	if (text.len > 0)
		fprintf(out, "%s\n", heading);
	write_lines(out, ' ', last_lines(text, MAX_LINES));
	arena_free(arena);
}

const char *excerpt_last_line(struct arena *arena, const char *path, const char *otherwise)
{
	const struct slice text = last_lines(trim(view(arena, path)), 1);

	return text.len ? arena_string(arena, text) : otherwise;
}
