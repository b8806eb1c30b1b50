#include "report/html/rows.h"

#include "base/buffer.h"
#include "report/difference/line.h"

enum { MAX_LINE_WIDTH = 400 };

static const char ellipsis[] = "\xe2\x80\xa6";

struct row_writer {
	struct json *json;
	const struct text_difference *text;
	struct printer printer; /* only its style is used */
	size_t rows_left, dropped;
	size_t standard_index, actual_index; /* of the next lines */
	const struct diff_row *kept, *kept_end; /* the rows to come that are never left out */
	struct buffer piece;
};

static void write_gap(struct row_writer *writer)
{
	json_count(writer->json, NULL, writer->dropped);
	writer->dropped = 0;
}

static void start_row(struct row_writer *writer, bool has_actual)
{
	json_open(writer->json, NULL, '[');
	json_count(writer->json, NULL, writer->standard_index + 1);
	json_count(writer->json, NULL,
		   has_actual ? text_actual_place(writer->text, writer->actual_index) + 1 : 0);
	writer->rows_left -= writer->rows_left > 0;
}

static void write_piece(struct row_writer *writer, struct slice text)
{
	buffer_add(&writer->piece, text);
	json_slice(writer->json, NULL, buffer_slice(&writer->piece));
	writer->piece.len = 0;
}

/* What follows the part's last mark stays in `piece`. */
static void write_part(struct row_writer *writer, const struct shown_line *line, struct slice part)
{
	const char *done = part.ptr;

	buffer_add_string(&writer->piece, part.ptr > line->text.ptr ? ellipsis : "");
	for (size_t i = 0; i < line->marks.len; i++) {
		const char *start = MAX(line->marks.items[i].ptr, done);
		const char *end = MIN(slice_end(line->marks.items[i]), slice_end(part));

		if (start >= end)
			continue;
		write_piece(writer, slice_between(done, start));
		write_piece(writer, slice_between(start, end));
		done = end;
	}
	buffer_add(&writer->piece, slice_between(done, slice_end(part)));
}

/* Plain and marked strings by turns, cut to the parts round the line's changes. */
static void write_pieces(struct row_writer *writer, const struct shown_line *line)
{
	struct slice parts[MAX_FOCI];
	const size_t count = line_parts(parts, line, MAX_LINE_WIDTH);

	for (size_t i = 0; i < count; i++)
		write_part(writer, line, parts[i]);
	write_piece(writer,
		    slice_of(slice_end(parts[count - 1]) < slice_end(line->text) ? ellipsis : ""));
}

static void write_changed_line(struct row_writer *writer, const struct shown_line *line,
			       bool is_there)
{
	if (!is_there) {
		json_literal(writer->json, NULL, "null");
		return;
	}
	json_open(writer->json, NULL, '[');
	write_pieces(writer, line);
	json_close(writer->json, ']');
}

static bool is_kept(struct row_writer *writer, const struct diff_row *row)
{
	const bool is_next = writer->kept != writer->kept_end &&
			     writer->kept->lines.standard.ptr == row->lines.standard.ptr &&
			     writer->kept->lines.actual.ptr == row->lines.actual.ptr;

	if (is_next)
		writer->kept++;
	return is_next;
}

static void write_changed_row(void *context, const struct diff_row *row)
{
	struct row_writer *writer = context;
	const bool has_standard = row->lines.standard.len > 0;
	const bool has_actual = row->lines.actual.len > 0;

	if (is_kept(writer, row) || writer->rows_left > 0) {
		struct shown_line standard, actual;

		if (writer->dropped)
			write_gap(writer);
		/* With no pairs before it, a row is marked however far on it is. */
		lines_prepare(&standard, &actual, &(struct diff_row){ row->lines }, writer->text,
			      &writer->printer);
		start_row(writer, has_actual);
		write_changed_line(writer, &standard, has_standard);
		write_changed_line(writer, &actual, has_actual);
		json_close(writer->json, ']');
	} else {
		writer->dropped++;
	}
	writer->standard_index += has_standard;
	writer->actual_index += has_actual;
}

static void write_unchanged_line(struct row_writer *writer, struct slice text)
{
	struct shown_line line;

	line_prepare(&line, text, &writer->printer);
	write_pieces(writer, &line);
}

static void write_context(struct row_writer *writer, struct hunk lines)
{
	struct slice standard = line_range_text(writer->text->standard, lines.standard);
	struct slice actual = line_range_text(writer->text->actual, lines.actual);
	struct slice standard_line, actual_line;

	writer->standard_index = lines.standard.first;
	writer->actual_index = lines.actual.first;
	while (writer->rows_left > 0 && slice_next_line(&standard, &standard_line) &&
	       slice_next_line(&actual, &actual_line)) {
		start_row(writer, true);
		write_unchanged_line(writer, standard_line);
		if (!slice_equal(standard_line, actual_line))
			write_unchanged_line(writer, actual_line);
		json_close(writer->json, ']');
		writer->standard_index++;
		writer->actual_index++;
	}
}

static void write_passage(struct row_writer *writer, const struct passage *passage)
{
	if (writer->json->needs_comma && writer->rows_left > 0)
		write_gap(writer);
	for (size_t i = 0; i < passage->count; i++) {
		const struct hunk *hunk = &passage->hunks[i];

		write_context(writer, passage_context(passage, i));
		writer->standard_index = hunk->standard.first;
		writer->actual_index = hunk->actual.first;
		hunk_each_row(writer->text, hunk, write_changed_row, writer);
	}
	write_context(writer, passage_context(passage, passage->count));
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
	struct row_writer writer = { .json = json,
				     .text = text,
				     .printer = printer_for(json->out, &style),
				     .rows_left = most,
				     .kept = kept->items,
				     .kept_end =
					     kept->len ? kept->items + kept->len : kept->items };
	const size_t end = hunks.first + hunks.count;

	json_open(json, key, '[');
	for (size_t first = hunks.first; first < end;) {
		const size_t length =
			hunks.count == 1 ? 1 : passage_length(text, first, style.context);
		const struct passage passage =
			passage_of(text, first, MIN(length, end - first), &style);

		write_passage(&writer, &passage);
		first += passage.count;
	}
	if (writer.dropped)
		write_gap(&writer);
	json_close(json, ']');
	buffer_release(&writer.piece);
}
