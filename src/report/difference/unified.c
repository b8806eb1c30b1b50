#include "report/difference/layouts.h"
#include "report/difference/line.h"

/* The removed or the added lines of a hunk. */
struct side_printer {
	struct printer *printer;
	const struct text_difference *text;
	char sign;
};

static void print_piece(void *printer, struct slice piece)
{
	print_text(printer, piece);
}

static void print_shown(struct printer *printer, char sign, const char *color,
			const struct shown_line *line)
{
	struct slice parts[MAX_FOCI];
	const size_t count = line_parts(parts, line, printer->style.max_width);

	print_string(printer, color);
	putc_unlocked(sign, printer->out);
	for (size_t i = 0; i < count; i++) {
		print_string(printer, parts[i].ptr > line->text.ptr ? "..." : "");
		line_print_part(printer, line, parts[i], print_piece, printer);
	}
	print_string(printer, slice_end(parts[count - 1]) < slice_end(line->text) ? "..." : "");
	print_string(printer, *color ? printer->style.palette->reset : "");
	putc_unlocked('\n', printer->out);
}

void print_lone_line(struct printer *printer, char sign, struct slice line)
{
	const struct palette *palette = printer->style.palette;
	struct shown_line shown;

	line_prepare(&shown, line, printer);
	print_shown(printer, sign, sign == '-' ? palette->bad : palette->good, &shown);
}

static void print_ending(struct printer *printer, struct slice lines)
{
	if (lines.len > 0 && !slice_ends_with(lines, "\n") && printer_takes_line(printer))
		print_string(printer, "\\ No newline at end of file\n");
}

static void print_verbatim(struct printer *printer, char sign, struct slice lines)
{
	for (struct slice line; slice_next_line(&lines, &line);) {
		if (!printer_takes_line(printer))
			continue;
		putc_unlocked(sign, printer->out);
		fwrite_unlocked(line.ptr, 1, line.len, printer->out);
		if (!slice_ends_with(line, "\n"))
			putc_unlocked('\n', printer->out);
	}
}

static void print_side_of_row(void *context, const struct diff_row *row)
{
	const struct side_printer *side = context;
	const struct palette *palette = side->printer->style.palette;
	const bool is_removed = side->sign == '-';
	struct shown_line standard, actual;

	if ((is_removed ? row->lines.standard : row->lines.actual).len == 0 ||
	    !printer_takes_line(side->printer))
		return;
	lines_prepare(&standard, &actual, row, side->text, side->printer);
	print_shown(side->printer, side->sign, is_removed ? palette->bad : palette->good,
		    is_removed ? &standard : &actual);
}

static bool is_verbatim(const struct difference_style *style)
{
	return !style->harmless && !style->max_width;
}

static void print_changed(struct printer *printer, const struct text_difference *text,
			  const struct hunk *hunk, char sign)
{
	const struct slice lines = sign == '-' ? line_range_text(text->standard, hunk->standard) :
						 line_range_text(text->actual, hunk->actual);

	if (is_verbatim(&printer->style) && !printer->style.palette->is_colored)
		print_verbatim(printer, sign, lines);
	else if (lines.len > 0)
		hunk_each_row(text, hunk, print_side_of_row,
			      &(struct side_printer){ printer, text, sign });
	print_ending(printer, lines);
}

static void print_context(struct printer *printer, struct slice lines)
{
	if (is_verbatim(&printer->style)) {
		print_verbatim(printer, ' ', lines);
	} else {
		for (struct slice rest = lines, line; slice_next_line(&rest, &line);) {
			struct shown_line shown;

			line_prepare(&shown, line, printer);
			if (printer_takes_line(printer))
				print_shown(printer, ' ', "", &shown);
		}
	}
	print_ending(printer, lines);
}

void print_unified(struct printer *printer, const struct text_difference *text,
		   const struct passage *passage)
{
	for (size_t i = 0; i <= passage->count; i++) {
		print_context(printer, line_range_text(text->standard,
						       passage_context(passage, i).standard));
		if (i < passage->count) {
			print_changed(printer, text, &passage->hunks[i], '-');
			print_changed(printer, text, &passage->hunks[i], '+');
		}
	}
}
