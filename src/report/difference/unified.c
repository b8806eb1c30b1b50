#include "report/difference/layouts.h"
#include "report/difference/line.h"

struct line_kind {
	char sign;
	const char *color;
};

static void print_piece(void *printer, struct slice piece)
{
	print_text(printer, piece);
}

static void print_shown(struct printer *printer, const struct shown_line *line)
{
	const size_t width = printer->style.max_width;
	const size_t first = width ? line_first_shown(line, width) : 0;
	const struct slice part =
		width ? characters_between(line->text, first, first + width) : line->text;

	print_string(printer, part.ptr > line->text.ptr ? "..." : "");
	line_print_part(printer, line, part, print_piece, printer);
	print_string(printer, slice_end(part) < slice_end(line->text) ? "..." : "");
}

static void print_ending(struct printer *printer, struct slice lines)
{
	if (lines.len > 0 && !slice_ends_with(lines, "\n") && printer_takes_line(printer))
		print_string(printer, "\\ No newline at end of file\n");
}

static void print_verbatim(struct printer *printer, char sign, struct slice lines)
{
	for (struct slice line; slice_next_line(&lines, &line) && printer_takes_line(printer);) {
		putc_unlocked(sign, printer->out);
		fwrite_unlocked(line.ptr, 1, line.len, printer->out);
		if (!slice_ends_with(line, "\n"))
			putc_unlocked('\n', printer->out);
	}
}

/* Each of `lines` stands against the one of `others` in its place, if there is one. */
static void print_dressed(struct printer *printer, const struct text_difference *text,
			  struct line_kind kind, struct slice lines, struct slice others)
{
	for (struct slice line; slice_next_line(&lines, &line);) {
		struct slice other = { others.ptr, 0 };
		struct shown_line shown, partner;

		slice_next_line(&others, &other);
		if (!printer_takes_line(printer))
			continue;
		if (other.len == 0)
			line_prepare(&shown, line, printer);
		else if (kind.sign == '-')
			lines_prepare(&shown, &partner, line, other, text, printer);
		else
			lines_prepare(&partner, &shown, other, line, text, printer);
		print_string(printer, kind.color);
		putc_unlocked(kind.sign, printer->out);
		print_shown(printer, &shown);
		print_string(printer, *kind.color ? printer->style.palette->reset : "");
		putc_unlocked('\n', printer->out);
	}
}

static void print_lines(struct printer *printer, const struct text_difference *text,
			struct line_kind kind, struct slice lines, struct slice others)
{
	if (*kind.color || printer->style.harmless || printer->style.max_width)
		print_dressed(printer, text, kind, lines, others);
	else
		print_verbatim(printer, kind.sign, lines);
	print_ending(printer, lines);
}

void print_unified(struct printer *printer, const struct text_difference *text,
		   const struct passage *passage)
{
	const struct palette *palette = printer->style.palette;

	for (size_t i = 0;; i++) {
		print_lines(printer, text, (struct line_kind){ ' ', "" },
			    line_range_text(text->standard, passage_context(passage, i).standard),
			    slice_of(""));
		if (i == passage->count)
			return;
		const struct hunk *hunk = &passage->hunks[i];
		const struct slice removed = line_range_text(text->standard, hunk->standard);
		const struct slice added = line_range_text(text->actual, hunk->actual);

		print_lines(printer, text, (struct line_kind){ '-', palette->bad }, removed, added);
		print_lines(printer, text, (struct line_kind){ '+', palette->good }, added, removed);
	}
}
