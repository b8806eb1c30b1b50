#include "report/findings.h"

#include "approve/pending.h"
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

static size_t count_shown(const struct finding *finding, const struct failure_groups *shown)
{
	size_t count = 0;

	for (size_t i = 0; shown && i < finding->changes.len; i++)
		count += failures_first_with(shown, &finding->changes.items[i]) != NULL;
	return count;
}

static bool is_all_shown(const struct finding *finding, const struct failure_groups *shown)
{
	return finding->changes.len > 0 && count_shown(finding, shown) == finding->changes.len;
}

bool findings_are_all_shown(const struct result *result, const struct failure_groups *shown)
{
	size_t count = 0;

	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (finding->verdict >= VERDICT_FAIL && !is_all_shown(finding, shown))
			return false;
		count += finding->verdict >= VERDICT_FAIL;
	}
	return count > 0 && !why_not_approvable(result);
}

/* A line for each change that has been shown, and the text of the others. */
static void write_changes(FILE *out, const struct finding *finding,
			  const struct findings_style *style, struct arena *arena)
{
	for (size_t i = 0; i < finding->changes.len; i++) {
		const struct finding_change *change = &finding->changes.items[i];
		const char *first = failures_first_with(style->shown, change);
		const char *more =
			change->places > 1 ?
				arena_printf(arena, "; the worst of %zu places", change->places) :
				"";

		if (!first)
			write_lines(out, change->text, NULL, style);
		if (first || *more)
			write_lines(out,
				    arena_printf(arena, "%s%s%s%s%s", first ? "as in " : "",
						 first ? first : "", first ? ": " : "",
						 change->gist ? change->gist : "", more),
				    "", style);
	}
}

static void write_finding(FILE *out, const struct finding *finding, const struct result *result,
			  const struct findings_style *style, struct arena *arena)
{
	const char *heading = heading_of(arena, finding, style->root);
	const struct failure_groups *shown = why_not_approvable(result) ? NULL : style->shown;
	const bool is_repeated = is_all_shown(finding, shown);
	const char *known = is_repeated ? finding->message : heading;

	if (!result->summary || strcmp(known, result->summary) != 0)
		write_lines(out, heading, style->palette->strong, style);
	if (finding->reason)
		write_lines(out, arena_printf(arena, "reason: %s", finding->reason), "", style);
	if (count_shown(finding, shown) > 0)
		write_changes(out, finding, style, arena);
	else
		write_lines(out, finding->detail, NULL, style);
	if (!is_repeated)
		write_lines(out, finding->advice, style->palette->notice, style);
}

void findings_write(FILE *out, const struct result *result, const struct findings_style *style)
{
	struct arena *arena = arena_new();

	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (finding->verdict >= style->least || finding->advice)
			write_finding(out, finding, result, style, arena);
	}
	for (size_t i = 0;
	     i < result->commands.len && !findings_are_all_shown(result, style->shown); i++)
		write_lines(out, arena_printf(arena, "command: %s", result->commands.items[i]),
			    style->palette->faint, style);
	arena_free(arena);
}
