/* A diff that has too little room: its start, and then the rows that its summary points to. */
#include "base/plural.h"
#include "report/difference/layouts.h"

enum { FIRST_ROWS = 4 };

struct excerpt {
	struct printer *printer;
	const struct text_difference *text;
	struct hunk pending; /* rows that follow one another, not yet printed */
	size_t lines_shown, first_rows;
};

static size_t changed_lines(const struct hunk *hunks, size_t count)
{
	size_t lines = 0;

	for (size_t i = 0; i < count; i++)
		lines += hunks[i].standard.count + hunks[i].actual.count;
	return lines;
}

static size_t passage_height(const struct passage *passage)
{
	size_t lines = 1 + passage->whole.standard.count;

	for (size_t i = 0; i < passage->count; i++)
		lines += passage->hunks[i].actual.count;
	return lines;
}

static struct passage next_passage(const struct printer *printer,
				   const struct text_difference *text, struct item_range hunks)
{
	const size_t count =
		hunks.count == 1 ? 1 : passage_length(text, hunks.first, printer->style.context);

	return passage_of(text, hunks.first, MIN(count, hunks.count), &printer->style);
}

/* How many of the hunks fit in `room` lines, by whole passages. */
static size_t hunks_that_fit(const struct printer *printer, const struct text_difference *text,
			     struct item_range hunks, size_t room)
{
	size_t count = 0;

	while (count < hunks.count) {
		const struct passage passage = next_passage(
			printer, text,
			(struct item_range){ hunks.first + count, hunks.count - count });

		if (passage_height(&passage) > room)
			break;
		room -= passage_height(&passage);
		count += passage.count;
	}
	return count;
}

void print_hunks(struct printer *printer, const struct text_difference *text,
		 struct item_range hunks)
{
	const struct difference_style *const style = &printer->style;

	while (hunks.count > 0 && !ferror_unlocked(printer->out)) {
		const struct passage passage = next_passage(printer, text, hunks);

		if (!style->side_by_side || style->context != WHOLE_CONTEXT)
			passage_print_heading(printer, &passage);
		if (style->side_by_side)
			print_side_by_side(printer, text, &passage);
		else
			print_unified(printer, text, &passage);
		hunks = (struct item_range){ hunks.first + passage.count,
					     hunks.count - passage.count };
	}
}

static void print_pending(struct excerpt *excerpt)
{
	const struct passage passage = { &excerpt->pending, 1, excerpt->pending };

	if (changed_lines(&excerpt->pending, 1) == 0)
		return;
	passage_print_heading(excerpt->printer, &passage);
	print_unified(excerpt->printer, excerpt->text, &passage);
	excerpt->lines_shown += changed_lines(&excerpt->pending, 1);
}

static void add_row(struct excerpt *excerpt, const struct line_pair *lines)
{
	const size_t standard = (size_t)(lines->standard.ptr - excerpt->text->standard.ptr);
	const size_t actual = (size_t)(lines->actual.ptr - excerpt->text->actual.ptr);
	struct hunk *const pending = &excerpt->pending;

	if (standard < pending->standard.end || actual < pending->actual.end)
		return;
	if (standard > pending->standard.end || actual > pending->actual.end ||
	    changed_lines(pending, 1) == 0) {
		print_pending(excerpt);
		*pending = (struct hunk){ { lines->standard_index, 0, standard, standard },
					  { lines->actual_index, 0, actual, actual } };
	}
	pending->standard.count += lines->standard.len > 0;
	pending->standard.end += lines->standard.len;
	pending->actual.count += lines->actual.len > 0;
	pending->actual.end += lines->actual.len;
}

static void add_first_row(void *context, const struct diff_row *row)
{
	struct excerpt *const excerpt = context;

	if (excerpt->first_rows++ < FIRST_ROWS)
		add_row(excerpt, &row->lines);
}

void print_excerpt(struct printer *printer, const struct text_difference *text,
		   struct item_range hunks, const struct diff_rows *kept, size_t room)
{
	if (hunks_that_fit(printer, text, hunks, room) == hunks.count) {
		print_hunks(printer, text, hunks);
		return;
	}
	const struct hunk *const first = text->hunks.items + hunks.first;
	const size_t whole = hunks_that_fit(printer, text, hunks, room / 3);
	struct excerpt excerpt = { printer, text, .lines_shown = changed_lines(first, whole) };

	print_hunks(printer, text, (struct item_range){ hunks.first, whole });
	excerpt.pending.standard.end = first[whole].standard.start;
	excerpt.pending.actual.end = first[whole].actual.start;
	if (whole == 0)
		hunk_each_row(text, first, add_first_row, &excerpt);
	for (size_t i = 0; i < kept->len; i++)
		add_row(&excerpt, &kept->items[i].lines);
	print_pending(&excerpt);
	const size_t left_out = changed_lines(first, hunks.count) - excerpt.lines_shown;

	if (left_out > 0)
		fprintf(printer->out, "[%zu more changed line%s not shown]\n", left_out,
			plural(left_out));
}
