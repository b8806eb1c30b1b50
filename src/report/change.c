#include "report/change.h"

#include "base/escape.h"

static void write_notes(FILE *out, const struct strings *notes)
{
	for (size_t i = 0; i < notes->len; i++) {
		escape_terminal(out, slice_of(notes->items[i]));
		fputc('\n', out);
	}
}

void change_write(FILE *out, const struct review *review, size_t index,
		  const struct summary *summary, const struct difference_style *style)
{
	const struct comparison *const request = &review->request;

	switch (review->changes.items[index].kind) {
	case CHANGE_HUNK:
		if (review->changes.len == 1)
			write_notes(out, &review->difference.notes);
		difference_write_hunk(out, review->difference.text, index, summary, style);
		break;
	case CHANGE_WHOLE:
		if (request->spec->columns.len > 0 || request->spec->row_tests.len > 0)
			fputs("only the columns and rows that the test compares are shown; the whole file is stored\n",
			      out);
		difference_write_summed(out, &review->difference, summary, style);
		break;
	case CHANGE_NEW:
		difference_write_file(out, request->actual.text, '+', style);
		break;
	case CHANGE_MISSING:
		difference_write_file(out, request->standard.text, '-', style);
		break;
	}
}
