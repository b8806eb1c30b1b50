#include "cmd/ttapprove/show.h"

#include "base/escape.h"
#include "base/plural.h"
#include "cmd/ttapprove/choose.h"
#include "cmd/ttapprove/refresh.h"
#include "report/change.h"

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
		viewer->reader = (struct change_reader){ review, viewer->review_arena };
	}
	if (listed->index >= review->changes.len ||
	    review->changes.items[listed->index].id != listed->change.id)
		return error_set(err, IN_FILE(subject.output->destination),
				 "has changed while it was being reviewed");
	return 0;
}

static int show_content(struct viewer *viewer, const struct listed_change *listed,
			struct error *err)
{
	const struct difference_style style = { .context = DEFAULT_CONTEXT,
						.palette = viewer->palette,
						.harmless = true,
						.max_width = viewer->shows_all ? 0 : MAX_WIDTH,
						.max_lines = viewer->shows_all ? 0 : MAX_LINES };

	if (open_review(viewer, listed, err) < 0)
		return -1;
	struct arena *arena = arena_new();
	const struct change_summary found =
		change_summary_of(&viewer->reader, listed->index, SUMMARY_OF_ALL, arena);

	change_write(stdout, &viewer->review, listed->index, &found.summary, &style);
	arena_free(arena);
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

static const char *name_of(const struct listed_change *listed)
{
	return listed->outputs.items[0].output->name;
}

/* "change 1f0c: stdout differs in 3 tests, in 5 places" */
static void put_heading(const struct viewer *viewer, const struct change_family *family)
{
	static const char *const verbs[] = { [CHANGE_HUNK] = "differs",
					     [CHANGE_WHOLE] = "differs",
					     [CHANGE_NEW] = "is new",
					     [CHANGE_MISSING] = "is gone" };
	const struct listed_change *worst = family->worst;

	printf("%schange %s%s: ", viewer->palette->heading,
	       id_text(family->len > 1 ? family->id : worst->change.id).digits,
	       viewer->palette->reset);
	put_text(name_of(worst));
	printf(" %s in %s", verbs[worst->change.kind],
	       counted(viewer->arena, family->test_count, "test"));
	if (family->places > family->test_count)
		printf(", in %zu places", family->places);
}

static void put_variant(const struct viewer *viewer, const struct listed_change *listed,
			const char *usual)
{
	printf("  %s in ", id_text(listed->change.id).digits);
	put_tests(viewer, &listed->outputs, usual, 1);
	fputs(": ", stdout);
	put_text(listed->gist);
	putchar('\n');
}

static void put_variants(const struct viewer *viewer, const struct change_family *family)
{
	const size_t most = limit(viewer, family->len, MAX_VARIANTS);
	size_t shown = 1;

	put_variant(viewer, family->worst, name_of(family->worst));
	for (size_t i = 0; shown < most; i++) {
		if (family->items[i] == family->worst)
			continue;
		put_variant(viewer, family->items[i], name_of(family->worst));
		shown++;
	}
	if (shown < family->len)
		printf("  and %zu more\n", family->len - shown);
}

int show_family(struct viewer *viewer, const struct change_family *family, struct error *err)
{
	const struct listed_change *worst = family->worst;

	put_heading(viewer, family);
	if (family->len > 1) {
		if (worst->change.kind == CHANGE_WHOLE && !worst->is_noise)
			fputs(", with the same values in each:", stdout);
		else
			printf(", in %zu ways that are %s; the worst is:", family->len,
			       worst->is_noise ? "all noise" : "alike but for their numbers");
	} else {
		fputs(": ", stdout);
		put_tests(viewer, &worst->outputs, name_of(worst), MAX_TESTS);
	}
	putchar('\n');
	if (show_content(viewer, worst, err) < 0)
		return -1;
	if (family->len > 1)
		put_variants(viewer, family);
	return 0;
}
