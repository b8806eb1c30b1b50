#include <locale.h>
#include <wchar.h>

#include "base/utf8.h"
#include "report/difference/layouts.h"
#include "report/difference/line.h"

enum { TAB_STOP = 8, ESCAPE_WIDTH = sizeof("\\xff") - 1, FIRST_PRINTABLE_ABOVE_ASCII = 0xa0 };

static const char ellipsis[] = "...";

/* One side of one row. */
struct cell {
	struct printer *printer;
	const struct text_difference *text;
	locale_t unicode; /* for the widths of characters; made when the first is needed */
	size_t column;
};

static size_t character_width(struct cell *cell, uint32_t code)
{
	if (!cell->unicode)
		cell->unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	const locale_t former = uselocale(cell->unicode);
	const int width = wcwidth((wchar_t)code);

	uselocale(former);
	return width < 0 ? 1 : (size_t)width;
}

/* How many bytes of `text` fit before column `limit`.  Moves `*column` past them. */
static size_t fit(struct cell *cell, struct slice text, size_t *column, size_t limit)
{
	size_t done = 0;

	while (done < text.len) {
		const struct slice rest = slice_skip(text, done);
		size_t len =
			printable_len((struct slice){ rest.ptr, MIN(rest.len, limit - *column) });
		size_t width = len;
		uint32_t code = 0;

		if (len == 0) {
			len = utf8_decode(rest, &code);
			width = len == 0			   ? ESCAPE_WIDTH :
				code == '\t'			   ? TAB_STOP - *column % TAB_STOP :
				code < FIRST_PRINTABLE_ABOVE_ASCII ? ESCAPE_WIDTH :
								     character_width(cell, code);
		}
		if (width > limit - *column)
			break;
		*column += width;
		done += MAX(len, 1);
	}
	return done;
}

static void pad(struct cell *cell, size_t column)
{
	static const char spaces[] = "                                ";

	while (cell->column < column) {
		const size_t count = MIN(column - cell->column, sizeof(spaces) - 1);

		fwrite_unlocked(spaces, 1, count, cell->printer->out);
		cell->column += count;
	}
}

static void print_piece(void *context, struct slice piece)
{
	struct cell *cell = context;

	for (bool has_tab = true; has_tab;) {
		struct slice part;

		has_tab = slice_cut(piece, '\t', &part, &piece);
		print_text(cell->printer, part);
		fit(cell, part, &cell->column, SIZE_MAX);
		if (has_tab)
			pad(cell, cell->column + TAB_STOP - cell->column % TAB_STOP);
	}
}

static void print_cell(struct cell *cell, const struct shown_line *line, const char *color)
{
	const struct printer *printer = cell->printer;
	const size_t width = printer->style.max_width;
	struct slice part = characters_between(line->text, line_first_shown(line, width), SIZE_MAX);

	cell->column = 0;
	if (part.len == 0 && line->text.len == 0)
		return;
	print_string(printer, color);
	if (part.ptr > line->text.ptr)
		print_piece(cell, slice_of(ellipsis));
	size_t end = cell->column;
	const bool is_cut = fit(cell, part, &end, width) < part.len;

	if (is_cut) {
		end = cell->column;
		part.len = fit(cell, part, &end, width - strlen(ellipsis));
	}
	line_print_part(printer, line, part, print_piece, cell);
	if (is_cut)
		print_piece(cell, slice_of(ellipsis));
	print_string(printer, *color ? printer->style.palette->reset : "");
}

static void print_row(struct cell *cell, const struct shown_line *left, char sign,
		      const struct shown_line *right)
{
	const struct printer *printer = cell->printer;
	const bool is_changed = sign != ' ';

	print_cell(cell, left, is_changed ? printer->style.palette->bad : "");
	if (is_changed || right->text.len > 0) {
		pad(cell, printer->style.max_width + 1);
		putc_unlocked(sign, printer->out);
		print_string(printer, right->text.len > 0 ? " " : "");
		print_cell(cell, right, is_changed ? printer->style.palette->good : "");
	}
	putc_unlocked('\n', printer->out);
}

static void print_changed_row(void *context, const struct diff_row *row)
{
	struct cell *cell = context;
	const char *sign = row->lines.standard.len == 0 ? ">" :
			   row->lines.actual.len == 0	? "<" :
							  "|";
	struct shown_line left, right;

	if (!printer_takes_line(cell->printer))
		return;
	lines_prepare(&left, &right, row, cell->text, cell->printer);
	print_row(cell, &left, *sign, &right);
}

static void print_context(struct cell *cell, struct hunk lines)
{
	struct slice standard = line_range_text(cell->text->standard, lines.standard);
	struct slice actual = line_range_text(cell->text->actual, lines.actual);
	struct slice standard_line, actual_line;

	while (slice_next_line(&standard, &standard_line) &&
	       slice_next_line(&actual, &actual_line)) {
		struct shown_line left, right;

		line_prepare(&left, standard_line, cell->printer);
		line_prepare(&right, actual_line, cell->printer);
		if (printer_takes_line(cell->printer))
			print_row(cell, &left, ' ', &right);
	}
}

void print_side_by_side(struct printer *printer, const struct text_difference *text,
			const struct passage *passage)
{
	const struct difference_style style = printer->style;
	struct cell cell = { .printer = printer, .text = text };

	/* Columns only line up if every byte has a known width. */
	printer->style.harmless = true;
	printer->style.max_width = (MAX(style.side_by_side, MIN_PAGE_WIDTH) - strlen(" | ")) / 2;
	for (size_t i = 0; i <= passage->count; i++) {
		print_context(&cell, passage_context(passage, i));
		if (i < passage->count)
			hunk_each_row(text, &passage->hunks[i], print_changed_row, &cell);
	}
	printer->style = style;
	if (cell.unicode)
		freelocale(cell.unicode);
}
