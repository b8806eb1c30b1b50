#include "report/findings.h"

#include "base/escape.h"
#include "base/path.h"

const char *verdict_color(const struct palette *palette, enum verdict verdict)
{
	if (verdict == VERDICT_PASS)
		return palette->good;
	return verdict >= VERDICT_FAIL ? palette->bad : palette->notice;
}

static const char *color_of_line(const struct palette *palette, struct slice line)
{
	if (slice_starts_with(line, "-"))
		return palette->bad;
	if (slice_starts_with(line, "+"))
		return palette->good;
	return slice_starts_with(line, "@@") ? palette->heading : "";
}

/* A NULL `color` colours the lines as those of a diff. */
static void write_lines(FILE *out, const char *text, const char *color,
			const struct findings_style *style)
{
	struct slice rest = slice_of(text ? text : "");

	for (struct slice line; slice_next_line(&rest, &line);) {
		const char *chosen = color ? color : color_of_line(style->palette, line);

		fprintf(out, "%s%s", style->indent, chosen);
		escape_terminal(out, slice_chomp(line));
		fprintf(out, "%s\n", *chosen ? style->palette->reset : "");
	}
}

static const char *heading_of(struct arena *arena, const struct finding *finding, const char *root)
{
	struct location at = finding->at;
	const char *message = finding->message;

	if (!at.file && finding->output)
		at.file = finding->output->standard;
	if (finding->name && !strstr(message, finding->name))
		message = arena_printf(arena, "%s: %s", finding->name, message);
	if (!at.file)
		return message;
	if (path_below(root, at.file))
		at.file = path_below(root, at.file);
	return arena_printf(arena, "%s: %s", location_text(arena, at), message);
}

void findings_write(FILE *out, const struct result *result, const struct findings_style *style)
{
	struct arena *arena = arena_new();

	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (finding->verdict < style->least && !finding->advice)
			continue;
		const char *heading = heading_of(arena, finding, style->root);

		if (!result->summary || strcmp(heading, result->summary) != 0)
			write_lines(out, heading, style->palette->strong, style);
		if (finding->reason)
			write_lines(out, arena_printf(arena, "reason: %s", finding->reason), "",
				    style);
		write_lines(out, finding->detail, NULL, style);
		write_lines(out, finding->advice, style->palette->notice, style);
	}
	for (size_t i = 0; i < result->commands.len; i++)
		write_lines(out, arena_printf(arena, "command: %s", result->commands.items[i]),
			    style->palette->faint, style);
	arena_free(arena);
}
