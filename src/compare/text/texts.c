#include "compare/text/texts.h"

#include <stdlib.h>

#include "base/line_ends.h"
#include "base/machine.h"
#include "compare/text/blocks.h"
#include "filter/trace.h"

enum { WORTH_A_THREAD = 1 << 20 };

struct offsets {
	VEC_OF(size_t);
};

static void number_lines(void *context, size_t index)
{
	struct lines *lines = ((struct lines **)context)[index];
	struct offsets starts = { 0 };
	struct slice rest = lines->text, line;

	while (slice_next_line(&rest, &line))
		VEC_PUSH(NULL, &starts, (size_t)(line.ptr - lines->text.ptr));
	lines->count = starts.len;
	VEC_PUSH(NULL, &starts, lines->text.len);
	lines->starts = starts.items;
}

static int compare_origins(const void *a, const void *b, void *context)
{
	const size_t *origins = context;
	const line_index x = *(const line_index *)a, y = *(const line_index *)b;

	if (origins[x] != origins[y])
		return origins[x] < origins[y] ? -1 : 1;
	return (x > y) - (x < y);
}

/* The lines as they stood before unordered rules moved them.  What those rules added comes last. */
static const line_index *first_order(const size_t *origins, size_t count, struct arena *arena)
{
	line_index *order = ARENA_ARRAY(arena, line_index, count);

	for (size_t i = 0; i < count; i++)
		order[i] = (line_index)i;
	qsort_r(order, count, sizeof(*order), compare_origins, (void *)origins);
	return order;
}

static int cover_in_order(const struct coverage **coverages, struct coverer *coverer,
			  const struct lines *standard, const line_index *order, struct error *err)
{
	struct buffer plain = { 0 };
	int status = 0;

	for (size_t turn = 0; turn < standard->count && status == 0; turn++) {
		const size_t i = order ? order[turn] : turn;
		struct slice line = line_at(standard, i);

		if (slice_ends_with(line, "\r\n")) {
			plain.len = 0;
			add_normalized(&plain, line);
			line = buffer_slice(&plain);
		}
		coverer_number_next(coverer, i + 1);
		status = coverer_next(coverer, line, &coverages[i], err);
	}
	buffer_release(&plain);
	return status;
}

static int cover_lines(struct texts *texts, const size_t *origins, struct arena *arena,
		       struct error *err)
{
	const struct lines *standard = &texts->standard;
	struct coverer *coverer = coverer_new(texts->matcher, arena);
	const struct coverage **coverages =
		ARENA_ARRAY(arena, const struct coverage *, standard->count);
	const line_index *order = origins ? first_order(origins, standard->count, arena) : NULL;

	for (;; coverer_rewind(coverer)) {
		if (cover_in_order(coverages, coverer, standard, order, err) < 0)
			return -1;
		if (!coverer_needs_preview(coverer))
			break;
	}
	if (needs_blocks(texts->matcher))
		measure_blocks(coverages, texts, order, arena);
	texts->coverages = coverages;
	return coverer_finish(coverer, err);
}

int texts_init(struct texts *out, const struct line_matcher *matcher, struct slice standard,
	       struct slice actual, const size_t *origins, struct arena *arena, struct error *err)
{
	struct lines *sides[] = { &out->standard, &out->actual };

	*out = (struct texts){ .standard.text = standard,
			       .actual.text = actual,
			       .matcher = matcher };
	if (MIN(standard.len, actual.len) >= WORTH_A_THREAD)
		run_in_parallel(number_lines, sides, ARRAY_LEN(sides));
	else
		for (size_t i = 0; i < ARRAY_LEN(sides); i++)
			number_lines(sides, i);
	for (size_t i = 0; i < ARRAY_LEN(sides); i++)
		arena_defer(arena, free, (void *)sides[i]->starts);
	if (MAX(out->standard.count, out->actual.count) > MAX_LINES)
		return error_set(err, NOWHERE, "cannot align more than %u lines", MAX_LINES);
	return matcher->rules || needs_blocks(matcher) ? cover_lines(out, origins, arena, err) : 0;
}

size_t line_starting_at(const struct lines *lines, const char *at)
{
	size_t low = 0, high = lines->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (lines->text.ptr + lines->starts[middle] < at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool match_by_position(const struct texts *texts, struct edit part)
{
	if (part.standard.count != part.actual.count)
		return false;
	for (size_t i = 0; i < part.standard.count; i++)
		if (!texts_match_at(texts, part.standard.first + i, part.actual.first + i))
			return false;
	return true;
}

line_index *no_lines(size_t count, struct arena *arena)
{
	line_index *lines = ARENA_ARRAY(arena, line_index, count);

	for (size_t i = 0; i < count; i++)
		lines[i] = NO_LINE;
	return lines;
}
