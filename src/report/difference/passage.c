#include "report/difference/passage.h"

#include "diff/scan.h"

static size_t line_after(struct line_range range)
{
	return range.first + range.count;
}

size_t passage_length(const struct text_difference *text, size_t first, size_t context)
{
	const struct hunk *hunks = text->hunks.items;
	size_t end = first + 1;

	while (end < text->hunks.len &&
	       (hunks[end].standard.first - line_after(hunks[end - 1].standard) + 1) / 2 <= context)
		end++;
	return end - first;
}

/* The lines from `first` to `last`, with context from `room`, the part of `text`
 * that may give it. */
static struct line_range with_context(struct slice text, struct line_range first,
				      struct line_range last, struct line_range room,
				      size_t context)
{
	const size_t before = MIN(context, first.first - room.first);
	const struct slice head =
		last_lines(slice_between(text.ptr + room.start, text.ptr + first.start), before);
	struct slice rest = slice_between(text.ptr + last.end, text.ptr + room.end), line;
	size_t after = 0;

	while (after < context && slice_next_line(&rest, &line))
		after++;
	return (struct line_range){ first.first - before,
				    before + line_after(last) - first.first + after,
				    first.start - head.len, room.end - rest.len };
}

static struct line_range between(struct line_range before, struct line_range after)
{
	return (struct line_range){ line_after(before), after.first - line_after(before),
				    before.end, after.start };
}

struct passage passage_of(const struct text_difference *text, size_t first, size_t count,
			  const struct difference_style *style)
{
	const struct hunk *hunks = text->hunks.items + first, *last = hunks + count - 1;
	const struct hunk previous = first > 0 ? hunks[-1] : (struct hunk){ 0 };
	const struct hunk next = first + count < text->hunks.len ?
					 last[1] :
					 (struct hunk){ .standard.start = text->standard.len,
							.actual.start = text->actual.len };
	struct hunk whole = { with_context(text->standard, hunks->standard, last->standard,
					   between(previous.standard, next.standard),
					   style->context) };

	if (style->side_by_side) {
		whole.actual = with_context(text->actual, hunks->actual, last->actual,
					    between(previous.actual, next.actual), style->context);
	} else {
		whole.actual.first =
			hunks->actual.first - (hunks->standard.first - whole.standard.first);
		whole.actual.count = line_after(last->actual) - whole.actual.first +
				     (line_after(whole.standard) - line_after(last->standard));
	}
	return (struct passage){ hunks, count, whole };
}

static struct line_range start_of(struct line_range range)
{
	return (struct line_range){ range.first, 0, range.start, range.start };
}

static struct line_range end_of(struct line_range range)
{
	return (struct line_range){ line_after(range), 0, range.end, range.end };
}

struct hunk passage_context(const struct passage *passage, size_t index)
{
	const struct hunk *whole = &passage->whole;
	const struct hunk before =
		index > 0 ? passage->hunks[index - 1] :
			    (struct hunk){ start_of(whole->standard), start_of(whole->actual) };
	const struct hunk after = index < passage->count ? passage->hunks[index] :
							   (struct hunk){ end_of(whole->standard),
									  end_of(whole->actual) };

	return (struct hunk){ between(before.standard, after.standard),
			      between(before.actual, after.actual) };
}

/* With many small hunks, fprintf() would take a tenth of the whole time. */
static void print_number(const struct printer *printer, size_t number)
{
	if (number >= 10)
		print_number(printer, number / 10);
	putc_unlocked('0' + (int)(number % 10), printer->out);
}

/* An empty range is named by the line before it, and a count of one is left out. */
static void print_range(const struct printer *printer, const char *sign, struct line_range range)
{
	print_string(printer, sign);
	print_number(printer, range.first + (range.count > 0));
	if (range.count == 1)
		return;
	print_string(printer, ",");
	print_number(printer, range.count);
}

void passage_print_heading(struct printer *printer, const struct passage *passage)
{
	if (!printer_takes_line(printer))
		return;
	print_string(printer, printer->style.palette->heading);
	print_range(printer, "@@ -", passage->whole.standard);
	print_range(printer, " +", passage->whole.actual);
	print_string(printer, " @@");
	print_string(printer, printer->style.palette->reset);
	print_string(printer, "\n");
}
