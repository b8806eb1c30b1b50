#include "advise/learn/changes.h"

#include <stdlib.h>

#include "advise/learn/pair.h"
#include "base/map.h"
#include "base/utf8.h"
#include "number/scan.h"

struct line {
	struct slice text;
	size_t hunk;
	const struct coverage *coverage;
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

static struct side_lines lines_of(const struct text_difference *text, bool of_actual,
				  struct arena *arena)
{
	struct side_lines lines = { 0 };

	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct hunk *hunk = &text->hunks.items[i];
		struct slice line, rest = of_actual ?
						  line_range_text(text->actual, hunk->actual) :
						  line_range_text(text->standard, hunk->standard);
		const struct coverage *const *coverage =
			text->coverages && !of_actual ? text->coverages + hunk->standard.first :
							NULL;

		while (slice_next_line(&rest, &line))
			VEC_PUSH(NULL, &lines,
				 (struct line){ without_lf(line), .hunk = i,
						.coverage = coverage ? *coverage++ : NULL });
	}
	arena_defer(arena, free, lines.items);
	return lines;
}

/* Rounding leaves alone the integers and names that tell one line from its like. */
static void add_without_decimals(struct buffer *out, struct slice line)
{
	struct number_scanner scanner = number_scanner_for(line);
	const char *start = line.ptr;

	for (struct decimal number; scan_number(&scanner, &number);) {
		if (decimal_is_integer(&number))
			continue;
		buffer_add(out, trim_right(slice_between(start, number.text.ptr)));
		buffer_add_char(out, '\n');
		start = slice_end(number.text);
	}
	buffer_add(out, slice_between(start, slice_end(line)));
}

enum line_key { BY_TEXT, BY_COUNTS, BY_OUTLINE };

/* With a NULL `ptr` if the line takes no part.  The last two kinds are written into `outline`. */
static struct slice key_of(const struct line *line, enum line_key by, struct buffer *outline)
{
	if (line->partner)
		return (struct slice){ 0 };
	if (by == BY_TEXT)
		return line->text;
	outline->len = 0;
	(by == BY_COUNTS ? add_without_decimals : add_outline)(outline, line->text);
	return buffer_slice(outline);
}

static void join(struct line *first, struct line *other)
{
	first->partner = other;
	other->partner = first;
}

static void pair_by_key(const struct side_lines *firsts, const struct side_lines *others,
			enum line_key by)
{
	struct arena *arena = arena_new();
	struct buffer outline = { 0 };
	struct map queues = { 0 };

	for (size_t i = others->len; i-- > 0;) {
		struct line *line = &others->items[i];
		const struct slice key = key_of(line, by, &outline);

		if (!key.ptr)
			continue;
		struct queue *queue = map_get(&queues, key);

		if (!queue) {
			queue = ARENA_NEW(arena, struct queue);
			map_put(arena, &queues, by >= BY_COUNTS ? arena_slice(arena, key) : key,
				queue);
		}
		line->next = queue->head;
		queue->head = line;
	}
	for (size_t i = 0; i < firsts->len; i++) {
		const struct slice key = key_of(&firsts->items[i], by, &outline);
		struct queue *queue = key.ptr ? map_get(&queues, key) : NULL;

		if (queue && queue->head) {
			join(&firsts->items[i], queue->head);
			queue->head = queue->head->next;
		}
	}
	buffer_release(&outline);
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
	const struct line *latest = NULL;

	pair_by_place(firsts, others);
	VEC_RESERVE(arena, &changes, MAX(firsts->len, others->len));
	for (size_t i = 0; i < firsts->len; i++) {
		const struct line *line = &firsts->items[i];
		struct changed_line change = { line->text, .coverage = line->coverage };

		if (line->partner) {
			change.other = line->partner->text;
			change.has_moved = line->hunk != line->partner->hunk ||
					   (latest && line->partner < latest);
			latest = line->partner;
		}
		VEC_PUSH(arena, &changes, change);
	}
	for (size_t i = 0; i < others->len; i++)
		if (!others->items[i].partner)
			VEC_PUSH(arena, &changes,
				 (struct changed_line){ .other = others->items[i].text });
	return changes;
}

struct changes changes_paired(const struct text_difference *text, struct arena *arena)
{
	const struct side_lines firsts = lines_of(text, false, arena);
	const struct side_lines others = lines_of(text, true, arena);

	for (enum line_key by = BY_TEXT; by <= BY_OUTLINE; by++)
		pair_by_key(&firsts, &others, by);
	return list_changes(&firsts, &others, arena);
}

/* "steps[3].dt" stands for "steps[*].dt".  NULL if a rule cannot name the value. */
static const char *ignoring_rule(const char *where, enum shape shape, struct slice *name,
				 struct arena *arena)
{
	const char *column = shape == SHAPE_TABLE ? strstr(where, ", column ") : NULL;
	struct buffer path = { 0 };

	*name = slice_of(column ? column + strlen(", column ") : where);
	if (strpbrk(name->ptr, "{}$*\r\n") || (!column && shape == SHAPE_TABLE) || !*where)
		return NULL;
	if (column)
		return arena_printf(arena, "{COLUMN %s}{IGNORE}", name->ptr);
	while (*where) {
		const size_t digits = *where == '[' ? strspn(where + 1, "0123456789") : 0;

		buffer_add_char(&path, *where);
		buffer_add_string(&path, digits ? "*" : "");
		where += 1 + digits;
	}
	return arena_printf(arena, "{PATH %s}{IGNORE}", buffer_finish(&path, arena).ptr);
}

struct changes changes_of_values(const struct difference *difference, struct arena *arena)
{
	struct changes changes = { 0 };

	for (size_t i = 0; i < difference->values.len; i++) {
		const struct discrepancy *value = &difference->values.items[i];
		struct slice name;
		const char *rule = ignoring_rule(value->where, difference->shape, &name, arena);
		struct changed_line change = { .ignoring_rule = value->standard && value->actual ?
									rule :
									NULL };

		if (value->standard)
			change.first =
				slice_of(arena_printf(arena, "%s: %s", name.ptr, value->standard));
		if (value->actual)
			change.other =
				slice_of(arena_printf(arena, "%s: %s", name.ptr, value->actual));
		if (value->standard || value->actual)
			VEC_PUSH(arena, &changes, change);
	}
	return changes;
}
