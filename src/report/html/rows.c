#include "report/html/rows.h"

#include "base/buffer.h"
#include "report/difference/line.h"

enum { MAX_LINE_WIDTH = 400 };

static const char ellipsis[] = "\xe2\x80\xa6";

struct sheet {
	struct json *json;
	const struct text_difference *text;
	struct printer printer; /* only its style is used */
	size_t rows_left, dropped;
	size_t standard_index, actual_index; /* of the next lines */
	const struct diff_row *kept, *kept_end; /* the rows to come that are never left out */
	struct buffer piece;
};

static void write_gap(struct sheet *sheet)
{
	json_count(sheet->json, NULL, sheet->dropped);
	sheet->dropped = 0;
}

static void start_row(struct sheet *sheet, bool has_actual)
{
	json_open(sheet->json, NULL, '[');
	json_count(sheet->json, NULL, sheet->standard_index + 1);
	json_count(sheet->json, NULL,
		   has_actual ? text_actual_place(sheet->text, sheet->actual_index) + 1 : 0);
	sheet->rows_left -= sheet->rows_left > 0;
}

static void write_piece(struct sheet *sheet, struct slice text)
{
	buffer_add(&sheet->piece, text);
	json_slice(sheet->json, NULL, buffer_slice(&sheet->piece));
	sheet->piece.len = 0;
}

/* What follows the part's last mark stays in `piece`. */
static void write_part(struct sheet *sheet, const struct shown_line *line, struct slice part)
{
	const char *done = part.ptr;

	buffer_add_string(&sheet->piece, part.ptr > line->text.ptr ? ellipsis : "");
	for (size_t i = 0; i < line->marks.len; i++) {
		const char *start = MAX(line->marks.items[i].ptr, done);
		const char *end = MIN(slice_end(line->marks.items[i]), slice_end(part));

		if (start >= end)
			continue;
		write_piece(sheet, slice_between(done, start));
		write_piece(sheet, slice_between(start, end));
		done = end;
	}
	buffer_add(&sheet->piece, slice_between(done, slice_end(part)));
}

/* Plain and marked strings by turns, cut to the parts round the line's changes. */
static void write_pieces(struct sheet *sheet, const struct shown_line *line)
{
	struct slice parts[MAX_FOCI];
	const size_t count = line_parts(parts, line, MAX_LINE_WIDTH);

	for (size_t i = 0; i < count; i++)
		write_part(sheet, line, parts[i]);
	write_piece(sheet,
		    slice_of(slice_end(parts[count - 1]) < slice_end(line->text) ? ellipsis : ""));
}

static void write_changed_line(struct sheet *sheet, const struct shown_line *line, bool is_there)
{
	if (!is_there) {
		json_literal(sheet->json, NULL, "null");
		return;
	}
	json_open(sheet->json, NULL, '[');
	write_pieces(sheet, line);
	json_close(sheet->json, ']');
}

static bool is_kept(struct sheet *sheet, const struct diff_row *row)
{
	const bool is_next = sheet->kept != sheet->kept_end &&
			     sheet->kept->lines.standard.ptr == row->lines.standard.ptr &&
			     sheet->kept->lines.actual.ptr == row->lines.actual.ptr;

	if (is_next)
		sheet->kept++;
	return is_next;
}

static void write_changed_row(void *context, const struct diff_row *row)
{
	struct sheet *sheet = context;
	const bool has_standard = row->lines.standard.len > 0;
	const bool has_actual = row->lines.actual.len > 0;

	if (is_kept(sheet, row) || sheet->rows_left > 0) {
		struct shown_line standard, actual;

		if (sheet->dropped)
			write_gap(sheet);
		/* With no pairs before it, a row is marked however far on it is. */
		lines_prepare(&standard, &actual, &(struct diff_row){ row->lines }, sheet->text,
			      &sheet->printer);
		start_row(sheet, has_actual);
		write_changed_line(sheet, &standard, has_standard);
		write_changed_line(sheet, &actual, has_actual);
		json_close(sheet->json, ']');
	} else {
		sheet->dropped++;
	}
	sheet->standard_index += has_standard;
	sheet->actual_index += has_actual;
}

static void write_unchanged_line(struct sheet *sheet, struct slice text)
{
	struct shown_line line;

	line_prepare(&line, text, &sheet->printer);
	write_pieces(sheet, &line);
}

static void write_context(struct sheet *sheet, struct hunk lines)
{
	struct slice standard = line_range_text(sheet->text->standard, lines.standard);
	struct slice actual = line_range_text(sheet->text->actual, lines.actual);
	struct slice standard_line, actual_line;

	sheet->standard_index = lines.standard.first;
	sheet->actual_index = lines.actual.first;
	while (sheet->rows_left > 0 && slice_next_line(&standard, &standard_line) &&
	       slice_next_line(&actual, &actual_line)) {
		start_row(sheet, true);
		write_unchanged_line(sheet, standard_line);
		if (!slice_equal(standard_line, actual_line))
			write_unchanged_line(sheet, actual_line);
		json_close(sheet->json, ']');
		sheet->standard_index++;
		sheet->actual_index++;
	}
}

static void write_passage(struct sheet *sheet, const struct passage *passage)
{
	if (sheet->json->needs_comma && sheet->rows_left > 0)
		write_gap(sheet);
	for (size_t i = 0; i < passage->count; i++) {
		const struct hunk *hunk = &passage->hunks[i];

		write_context(sheet, passage_context(passage, i));
		sheet->standard_index = hunk->standard.first;
		sheet->actual_index = hunk->actual.first;
		hunk_each_row(sheet->text, hunk, write_changed_row, sheet);
	}
	write_context(sheet, passage_context(passage, passage->count));
}

void rows_write(struct json *json, const char *key, const struct text_difference *text,
		struct item_range hunks, const struct diff_rows *kept, size_t most)
{
	static const struct palette marking = { .is_colored = true };
	const struct difference_style style = { .context = DEFAULT_CONTEXT,
						.palette = &marking,
						.harmless = true,
						.max_width = MAX_LINE_WIDTH,
						.side_by_side = 2 * (size_t)MAX_LINE_WIDTH };
	struct sheet sheet = { .json = json,
			       .text = text,
			       .printer = printer_for(json->out, &style),
			       .rows_left = most,
			       .kept = kept->items,
			       .kept_end = kept->len ? kept->items + kept->len : kept->items };
	const size_t end = hunks.first + hunks.count;

	json_open(json, key, '[');
	for (size_t first = hunks.first; first < end;) {
		const size_t length =
			hunks.count == 1 ? 1 : passage_length(text, first, style.context);
		const struct passage passage =
			passage_of(text, first, MIN(length, end - first), &style);

		write_passage(&sheet, &passage);
		first += passage.count;
	}
	if (sheet.dropped)
		write_gap(&sheet);
	json_close(json, ']');
	buffer_release(&sheet.piece);
}
