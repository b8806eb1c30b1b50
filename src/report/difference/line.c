#include "report/difference/line.h"

#include "base/utf8.h"
#include "diff/scan.h"

static void show(struct shown_line *shown, struct slice line, bool hide_carriage_return)
{
	shown->text = hide_carriage_return ?
			      slice_chomp(line) :
			      (struct slice){ line.ptr, line.len - slice_ends_with(line, "\n") };
	shown->focus = 0;
	shown->marks.len = 0;
}

void line_prepare(struct shown_line *shown, struct slice line, const struct printer *printer)
{
	show(shown, line, printer->style.harmless);
}

void lines_prepare(struct shown_line *standard, struct shown_line *actual,
		   const struct line_pair *row, const struct text_difference *text,
		   const struct printer *printer)
{
	const struct difference_style *style = &printer->style;
	const bool is_pair = row->standard.len > 0 && row->actual.len > 0;
	const bool ends_differ = is_pair && slice_ends_with(row->standard, "\r\n") !=
						    slice_ends_with(row->actual, "\r\n");

	show(standard, row->standard, style->harmless && !ends_differ);
	show(actual, row->actual, style->harmless && !ends_differ);
	const bool may_be_cut = style->max_width > 0 &&
				MAX(standard->text.len, actual->text.len) > style->max_width;

	if (!is_pair || !(may_be_cut || style->palette->is_colored))
		return;
	if (text->matcher && mark_offending_numbers(&standard->marks, &actual->marks, row, text)) {
		standard->focus = (size_t)(standard->marks.items[0].ptr - standard->text.ptr);
		actual->focus = (size_t)(actual->marks.items[0].ptr - actual->text.ptr);
		return;
	}
	if (style->palette->is_colored)
		mark_changed_words(&standard->marks, &actual->marks, standard->text, actual->text);
	if (may_be_cut)
		standard->focus = actual->focus = common_prefix(standard->text, actual->text);
}

size_t line_first_shown(const struct shown_line *line, size_t width)
{
	return line->focus > width - width / 4 && line->text.len > width ? line->focus - width / 2 :
									   0;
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
