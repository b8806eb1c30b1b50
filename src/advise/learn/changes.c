#include "advise/learn/changes.h"

#include <stdlib.h>

#include "advise/learn/pair.h"
#include "base/alloc.h"
#include "base/hash.h"
#include "base/map.h"

struct line {
	struct slice text;
	size_t hunk;
	struct line *partner;
	struct line *next; /* in its queue */
};

struct side_lines {
	VEC_OF(struct line);
};

struct queue {
	struct line *head;
};

static struct slice without_lf(struct slice line)
{
	line.len -= slice_ends_with(line, "\n");
	return line;
}

static struct side_lines lines_of(const struct text_difference *text, bool of_actual, size_t most,
				  struct arena *arena)
{
	struct side_lines lines = { 0 };

	for (size_t i = 0; i < text->hunks.len && lines.len < most; i++) {
		const struct hunk *hunk = &text->hunks.items[i];
		struct slice line, rest = of_actual ?
						  line_range_text(text->actual, hunk->actual) :
						  line_range_text(text->standard, hunk->standard);

		while (lines.len < most && slice_next_line(&rest, &line))
			VEC_PUSH(NULL, &lines, (struct line){ without_lf(line), i });
	}
	arena_defer(arena, free, lines.items);
	return lines;
}

static struct slice key_of(const struct line *line, struct buffer *outline)
{
	if (!outline)
		return line->text;
	outline->len = 0;
	add_outline(outline, line->text);
	return buffer_slice(outline);
}

static void join(struct line *first, struct line *other)
{
	first->partner = other;
	other->partner = first;
}

/* Pair off free lines that are equal or, given a buffer for it, have one outline. */
static void pair_by_key(const struct side_lines *firsts, const struct side_lines *others,
			struct buffer *outline)
{
	struct arena *arena = arena_new();
	struct map queues = { 0 };

	for (size_t i = others->len; i-- > 0;) {
		struct line *line = &others->items[i];

		if (line->partner)
			continue;
		const struct slice key = key_of(line, outline);
		struct queue *queue = map_get(&queues, key);

		if (!queue) {
			queue = ARENA_NEW(arena, struct queue);
			map_put(arena, &queues, outline ? arena_slice(arena, key) : key, queue);
		}
		line->next = queue->head;
		queue->head = line;
	}
	for (size_t i = 0; i < firsts->len; i++) {
		struct line *line = &firsts->items[i];
		struct queue *queue =
			line->partner ? NULL : map_get(&queues, key_of(line, outline));

		if (queue && queue->head) {
			join(line, queue->head);
			queue->head = queue->head->next;
		}
	}
	arena_free(arena);
}

static void pair_by_place(const struct side_lines *firsts, const struct side_lines *others)
{
	for (size_t i = 0, j = 0; i < firsts->len && j < others->len;) {
		struct line *first = &firsts->items[i], *other = &others->items[j];

		if (first->partner || first->hunk < other->hunk)
			i++;
		else if (other->partner || other->hunk < first->hunk)
			j++;
		else
			join(first, other);
	}
}

static struct changes list_changes(const struct side_lines *firsts, const struct side_lines *others,
				   struct arena *arena)
{
	struct changes changes = { 0 };

	pair_by_place(firsts, others);
	VEC_RESERVE(arena, &changes, MAX(firsts->len, others->len));
	for (size_t i = 0; i < firsts->len; i++) {
		const struct line *line = &firsts->items[i];
		struct change change = { line->text };

		if (line->partner) {
			change.other = line->partner->text;
			/* Within one hunk, equal lines differ in their LF. */
			change.has_moved = slice_equal(change.first, change.other) &&
					   line->hunk != line->partner->hunk;
		}
		VEC_PUSH(arena, &changes, change);
	}
	for (size_t i = 0; i < others->len; i++)
		if (!others->items[i].partner)
			VEC_PUSH(arena, &changes,
				 (struct change){ .other = others->items[i].text });
	return changes;
}

struct changes changes_paired(const struct text_difference *text, struct arena *arena)
{
	const struct side_lines firsts = lines_of(text, false, SIZE_MAX, arena);
	const struct side_lines others = lines_of(text, true, SIZE_MAX, arena);
	struct buffer outline = { 0 };

	pair_by_key(&firsts, &others, NULL);
	pair_by_key(&firsts, &others, &outline);
	buffer_release(&outline);
	return list_changes(&firsts, &others, arena);
}

struct changes changes_in_place(const struct text_difference *text, size_t most,
				struct arena *arena)
{
	const struct side_lines firsts = lines_of(text, false, most, arena);
	const struct side_lines others = lines_of(text, true, most, arena);

	return list_changes(&firsts, &others, arena);
}

void add_unchanged(struct buffer *out, const struct text_difference *text)
{
	size_t start = 0;

	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct line_range *range = &text->hunks.items[i].standard;

		buffer_add(out, (struct slice){ text->standard.ptr + start, range->start - start });
		start = range->end;
	}
	buffer_add(out, slice_skip(text->standard, start));
	buffer_add_char(out, '\n');
}

/* Counts by hash.  A collision can only lower the total. */
struct tally {
	int *counts;
	size_t len;
};

static void tally_lines(const struct tally *tally, struct slice lines, int step)
{
	struct slice line, word;

	while (slice_next_line(&lines, &line)) {
		tally->counts[hash_more(1, line) % tally->len] += step;
		while (line.len > 0) {
			slice_cut(line, ' ', &word, &line);
			if (word.len > 0)
				tally->counts[hash_bytes(word) % tally->len] += step;
		}
	}
}

size_t count_unmatched(const struct text_difference *text)
{
	enum { SLOTS = 65521 };
	const struct tally tally = { xcalloc(SLOTS, sizeof(int)), SLOTS };
	size_t count = 0;

	for (size_t i = 0; i < text->hunks.len; i++) {
		tally_lines(&tally, line_range_text(text->standard, text->hunks.items[i].standard),
			    1);
		tally_lines(&tally, line_range_text(text->actual, text->hunks.items[i].actual), -1);
	}
	for (size_t i = 0; i < tally.len; i++)
		count += (size_t)abs(tally.counts[i]);
	free(tally.counts);
	return count;
}
