#include "cmd/ttapprove/show.h"

#include "base/escape.h"
#include "base/plural.h"
#include "base/write.h"
#include "cmd/ttapprove/choose.h"
#include "cmd/ttapprove/refresh.h"
#include "compare/binary.h"
#include "diff/scan.h"
#include "report/difference/write.h"

enum { MAX_LINES = 40, MAX_WIDTH = 400, MAX_TESTS = 4, MAX_VARIANTS = 8 };

void viewer_release(struct viewer *viewer)
{
	if (viewer->comparer) {
		arena_free(viewer->review_arena);
		comparer_free(viewer->comparer);
	}
}

static size_t limit(const struct viewer *viewer, size_t count, size_t most)
{
	return viewer->shows_all ? count : MIN(count, most);
}

static void put_text(const char *text)
{
	escape_terminal(stdout, slice_of(text));
}

static int open_review(struct viewer *viewer, const struct listed_change *listed, struct error *err)
{
	const struct test_output subject = listed->outputs.items[0];
	const struct review *review = &viewer->review;

	if (!viewer->comparer) {
		viewer->comparer = comparer_new();
		viewer->review_arena = arena_new();
	}
	if (viewer->output != subject.output) {
		arena_reset(viewer->review_arena);
		viewer->output = NULL;
		if (pending_review(&viewer->review, subject, BASIS_SUITE, viewer->comparer,
				   viewer->review_arena, err) < 0)
			return -1;
		viewer->output = subject.output;
	}
	if (listed->index >= review->changes.len ||
	    review->changes.items[listed->index].id != listed->change.id)
		return error_set(err, IN_FILE(subject.output->destination),
				 "has changed while it was being reviewed");
	return 0;
}

static void write_file(FILE *out, const struct viewer *viewer, struct slice text, char sign)
{
	const struct palette *palette = viewer->palette;

	if (is_binary(text) || text.len == 0) {
		fprintf(out, "(%s)\n", counted(viewer->arena, text.len, "byte"));
		return;
	}
	for (struct slice line; slice_next_line(&text, &line);) {
		struct slice shown = slice_chomp(line);
		const size_t len = shown.len;

		shown.len = limit(viewer, len, MAX_WIDTH);
		fprintf(out, "%s%c", sign == '+' ? palette->good : palette->bad, sign);
		escape_terminal(out, shown);
		fprintf(out, "%s%s\n", shown.len < len ? "..." : "", palette->reset);
	}
}

static void write_notes(FILE *out, const struct strings *notes)
{
	for (size_t i = 0; i < notes->len; i++) {
		escape_terminal(out, slice_of(notes->items[i]));
		fputc('\n', out);
	}
}

static void write_content(FILE *out, const struct viewer *viewer,
			  const struct listed_change *listed)
{
	const struct review *review = &viewer->review;
	const struct difference_style style = { .context = DEFAULT_CONTEXT,
						.palette = viewer->palette,
						.harmless = true,
						.max_width = viewer->shows_all ? 0 : MAX_WIDTH };

	switch (listed->change.kind) {
	case CHANGE_HUNK:
		if (review->changes.len == 1)
			write_notes(out, &review->difference.notes);
		difference_write_hunk(out, review->difference.text, listed->index, &style);
		break;
	case CHANGE_WHOLE:
		if (review->request.spec->columns.len > 0 ||
		    review->request.spec->row_tests.len > 0)
			fputs("only the columns and rows that the test compares are shown; the whole file is stored\n",
			      out);
		write_notes(out, &review->difference.notes);
		difference_write(out, &review->difference, &style);
		break;
	case CHANGE_NEW:
		write_file(out, viewer, review->request.actual.text, '+');
		break;
	case CHANGE_MISSING:
		write_file(out, viewer, review->request.standard.text, '-');
		break;
	}
}

static int show_content(struct viewer *viewer, const struct listed_change *listed,
			struct error *err)
{
	struct memory_stream stream;

	if (open_review(viewer, listed, err) < 0)
		return -1;
	write_content(memory_stream_open(&stream), viewer, listed);
	struct slice rest = memory_stream_finish(&stream, viewer->review_arena);
	struct slice line;

	for (size_t left = limit(viewer, SIZE_MAX, MAX_LINES);
	     left && slice_next_line(&rest, &line); left--)
		fwrite(line.ptr, 1, line.len, stdout);
	if (rest.len)
		printf("%s... and %s, which --verbose shows\n", viewer->palette->reset,
		       counted(viewer->arena, count_lines(rest), "more line"));
	return 0;
}

/* "app:a, app:b (stderr) and 7 more", where an output is named if it is not `usual`. */
static void put_tests(const struct viewer *viewer, const struct test_outputs *outputs,
		      const char *usual, size_t most)
{
	const size_t shown = limit(viewer, outputs->len, most);

	for (size_t i = 0; i < shown; i++) {
		const struct test_output *subject = &outputs->items[i];

		fputs(i ? ", " : "", stdout);
		put_text(subject->result->id);
		if (strcmp(subject->output->name, usual) != 0)
			put_text(arena_printf(viewer->arena, " (%s)", subject->output->name));
		if (subject->result->is_from_earlier_run)
			printf(" (ran %s)", age_text(subject->result, viewer->arena));
	}
	if (shown < outputs->len)
		printf(" and %zu more", outputs->len - shown);
}

static void put_number(const struct viewer *viewer, const struct discrepancy *number)
{
	put_text(arena_printf(viewer->arena, "%s became %s, an error of %.3g", number->standard,
			      number->actual, number->error));
	if (number->limit > 0)
		printf(" where %.3g is allowed", number->limit);
}

static const char *name_of(const struct listed_change *listed)
{
	return listed->outputs.items[0].output->name;
}

static size_t count_tests(const struct test_outputs *outputs)
{
	size_t count = 0;

	for (size_t i = 0; i < outputs->len; i++)
		count += i == 0 || outputs->items[i].result != outputs->items[i - 1].result;
	return count;
}

static int show_change(struct viewer *viewer, const struct listed_change *listed, struct error *err)
{
	static const char *const verbs[] = { [CHANGE_HUNK] = "differs",
					     [CHANGE_WHOLE] = "differs",
					     [CHANGE_NEW] = "is new",
					     [CHANGE_MISSING] = "is gone" };
	const struct change *change = &listed->change;

	printf("%schange %s%s: ", viewer->palette->heading, id_text(change->id).digits,
	       viewer->palette->reset);
	put_text(name_of(listed));
	printf(" %s in %s: ", verbs[change->kind],
	       counted(viewer->arena, count_tests(&listed->outputs), "test"));
	put_tests(viewer, &listed->outputs, name_of(listed), MAX_TESTS);
	putchar('\n');
	if (show_content(viewer, listed, err) < 0)
		return -1;
	if (change->worst.limit > 0) {
		fputs("worst: ", stdout);
		put_number(viewer, &change->worst);
		putchar('\n');
	}
	return 0;
}

static void put_variant(const struct viewer *viewer, const struct listed_change *listed,
			const char *usual)
{
	printf("%s in ", id_text(listed->change.id).digits);
	put_tests(viewer, &listed->outputs, usual, 1);
	if (listed->change.worst.is_numeric) {
		fputs(": ", stdout);
		put_number(viewer, &listed->change.worst);
	}
	putchar('\n');
}

int show_family(struct viewer *viewer, const struct change_family *family, struct error *err)
{
	const struct listed_change *first = family->items[0];
	const size_t shown = limit(viewer, family->len, MAX_VARIANTS);

	if (family->len == 1)
		return show_change(viewer, first, err);
	printf("%schange %s%s: ", viewer->palette->heading, id_text(family->id).digits,
	       viewer->palette->reset);
	put_text(name_of(first));
	printf(" differs in %s, in %zu ways that are alike but for their numbers; the first is:\n",
	       counted(viewer->arena, family->test_count, "test"), family->len);
	if (show_content(viewer, first, err) < 0)
		return -1;
	for (size_t i = 0; i < shown; i++) {
		fputs("  ", stdout);
		put_variant(viewer, family->items[i], name_of(first));
	}
	if (shown < family->len)
		printf("  and %zu more\n", family->len - shown);
	if (family->worst->change.worst.is_numeric) {
		fputs("worst: ", stdout);
		put_variant(viewer, family->worst, name_of(first));
	}
	return 0;
}
