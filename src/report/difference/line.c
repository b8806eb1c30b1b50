#include "report/difference/line.h"

#include "base/utf8.h"
#include "compare/text/line_match.h"
#include "diff/scan.h"

/* Marks cost far more than printing does, so they stop where nobody reads on. */
enum { MARKED_ROWS = 5000, LONGEST_MARKED_LINE = 1 << 20 };

static void show(struct shown_line *shown, struct slice line, bool hide_carriage_return)
{
	shown->text = hide_carriage_return ?
			      slice_chomp(line) :
			      (struct slice){ line.ptr, line.len - slice_ends_with(line, "\n") };
	shown->focus = 0;
	shown->marks.len = shown->marks.focus_count = 0;
}

void line_prepare(struct shown_line *shown, struct slice line, const struct printer *printer)
{
	show(shown, line, printer->style.harmless);
}

static void find_marks(struct shown_line *standard, struct shown_line *actual,
		       const struct line_pair *lines, const struct text_difference *text)
{
	/* Words are told apart only up to a count, which such a line may be past. */
	const bool is_long = MAX(standard->text.len, actual->text.len) > MAX_WORDS;

	if (text->matcher && (text->matcher->is_tolerant || is_long) &&
	    mark_offending_numbers(&standard->marks, &actual->marks, lines, text, is_long)) {
		standard->focus = (size_t)(standard->marks.items[0].ptr - standard->text.ptr);
		actual->focus = (size_t)(actual->marks.items[0].ptr - actual->text.ptr);
	} else {
		mark_changed_words(&standard->marks, &actual->marks, standard->text, actual->text);
	}
}

void lines_prepare(struct shown_line *standard, struct shown_line *actual,
		   const struct diff_row *row, const struct text_difference *text,
		   const struct printer *printer)
{
	const struct difference_style *style = &printer->style;
	const struct line_pair *lines = &row->lines;
	const bool is_pair = lines->standard.len > 0 && lines->actual.len > 0;
	const bool ends_differ = is_pair && slice_ends_with(lines->standard, "\r\n") !=
						    slice_ends_with(lines->actual, "\r\n");

	show(standard, lines->standard, style->harmless && !ends_differ);
	show(actual, lines->actual, style->harmless && !ends_differ);
	if (!is_pair)
		return;
	const size_t longest = MAX(standard->text.len, actual->text.len);
	const bool may_be_cut = style->max_width > 0 && longest > style->max_width;

	if (may_be_cut)
		standard->focus = actual->focus = common_prefix(standard->text, actual->text);
	if ((may_be_cut || style->palette->is_colored) && row->pairs_before < MARKED_ROWS &&
	    longest <= LONGEST_MARKED_LINE)
		find_marks(standard, actual, lines, text);
}

size_t line_first_shown(const struct shown_line *line, size_t width)
{
	return line->focus > width - width / 4 && line->text.len > width ? line->focus - width / 2 :
									   0;
}

size_t line_parts(struct slice out[MAX_FOCI], const struct shown_line *line, size_t width)
{
	const size_t first = width ? line_first_shown(line, width) : 0;
	const struct marks *const marks = &line->marks;
	size_t count = 0;

	out[0] = width ? characters_between(line->text, first, first + width) : line->text;
	if (marks->focus_count == 0 ||
	    slice_end(marks->foci[marks->focus_count - 1]) <= slice_end(out[0]))
		return 1;
	const size_t margin = width / marks->focus_count / 2;

	for (size_t i = 0; i < marks->focus_count; i++) {
		const size_t at = (size_t)(marks->foci[i].ptr - line->text.ptr);
		const struct slice part =
			characters_between(line->text, at - MIN(at, margin),
					   at + MAX(margin, MIN(marks->foci[i].len, width)));

		if (count > 0 && part.ptr <= slice_end(out[count - 1]))
			out[count - 1] =
				slice_between(out[count - 1].ptr,
					      MAX(slice_end(part), slice_end(out[count - 1])));
		else
			out[count++] = part;
	}
	return count;
}

void line_print_part(const struct printer *printer, const struct shown_line *line,
		     struct slice part, void (*print)(void *context, struct slice piece),
		     void *context)
{
	const char *done = part.ptr;

	for (size_t i = 0; i < line->marks.len; i++) {
		const char *start = MAX(line->marks.items[i].ptr, done);
		const char *end = MIN(slice_end(line->marks.items[i]), slice_end(part));

		if (start >= end)
			continue;
		print(context, slice_between(done, start));
		print_string(printer, printer->style.palette->mark);
		print(context, slice_between(start, end));
		print_string(printer, printer->style.palette->unmark);
		done = end;
	}
	print(context, slice_between(done, slice_end(part)));
}

static size_t character_start(struct slice text, size_t at)
{
	if (at >= text.len)
		return text.len;
	for (size_t back = 1; back < UTF8_MAX_BYTES && at > 0 && (text.ptr[at] & 0xc0) == 0x80;
	     back++)
		at--;
	return at;
}

struct slice characters_between(struct slice text, size_t start, size_t end)
{
	return slice_between(text.ptr + character_start(text, start),
			     text.ptr + character_start(text, end));
}
