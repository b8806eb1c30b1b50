#include "filter/groups.h"

#include <stdlib.h>

#include "diff/scan.h"
#include "filter/stage.h"

enum { PREFETCH_LINES = 16 };

static const char header_start[] = FILTER_GROUP_START;
static const char header_end[] = "' --\n";

static size_t header_len(const struct rule *rule)
{
	return strlen(header_start) + strlen(rule->source.text) + strlen(header_end);
}

static void collection_release(void *object)
{
	struct collection *collection = object;

	for (size_t i = 0; i < collection->rule_count; i++)
		free(collection->by_rule[i].items);
	buffer_release(&collection->piece);
}

struct collection *collection_new(const struct stage *stage, struct slice lasting,
				  struct arena *arena)
{
	struct collection *collection = ARENA_NEW(arena, struct collection);

	*collection = (struct collection){ stage, lasting, arena,
					   ARENA_ARRAY(arena, struct collected_lines, stage->len),
					   stage->len };
	arena_defer(arena, collection_release, collection);
	return collection;
}

struct slice collection_add(struct collection *collection, size_t rule, struct slice line)
{
	struct collected_lines *lines = &collection->by_rule[rule];
	const bool lacks_end = line.ptr[line.len - 1] != '\n';

	if (lacks_end ||
	    (uintptr_t)line.ptr - (uintptr_t)collection->lasting.ptr >= collection->lasting.len) {
		char *copy = arena_text(collection->arena, line.len + lacks_end);

		memcpy(copy, line.ptr, line.len);
		line = (struct slice){ copy, line.len + lacks_end };
		copy[line.len - 1] = '\n';
	}
	VEC_PUSH(NULL, lines, sorted_line_of(line));
	lines->bytes += line.len;
	return line;
}

void collection_merge(struct collection *collection, struct collection *other)
{
	for (size_t i = 0; i < collection->rule_count; i++) {
		struct collected_lines *to = &collection->by_rule[i], *from = &other->by_rule[i];

		if (from->len == 0)
			continue;
		VEC_RESERVE(NULL, to, from->len);
		memcpy(to->items + to->len, from->items, from->len * sizeof(*from->items));
		to->len += from->len;
		to->bytes += from->bytes;
		free(from->items);
		*from = (struct collected_lines){ 0 };
	}
}

bool collection_is_empty(const struct collection *collection)
{
	for (size_t i = 0; i < collection->rule_count; i++)
		if (collection->by_rule[i].len > 0)
			return false;
	return true;
}

void collection_sort(struct collection *collection, unsigned threads)
{
	for (size_t i = 0; i < collection->rule_count; i++)
		sort_lines(collection->by_rule[i].items, collection->by_rule[i].len, threads);
}

bool collection_read(struct collection *collection, size_t block_size, struct slice *piece)
{
	struct buffer *out = &collection->piece;

	for (out->len = 0; collection->rule < collection->rule_count && out->len < block_size;) {
		const struct collected_lines *lines = &collection->by_rule[collection->rule];
		size_t next = collection->line;

		if (next == 0 && lines->len > 0)
			buffer_printf(out, "%s%s%s", header_start,
				      collection->stage->items[collection->rule].source.text,
				      header_end);
		while (next < lines->len && (next == 0 || out->len < block_size)) {
			if (next + PREFETCH_LINES < lines->len) {
				const struct slice soon = lines->items[next + PREFETCH_LINES].text;

				__builtin_prefetch(soon.ptr);
				__builtin_prefetch(slice_end(soon) - 1);
			}
			buffer_add(out, lines->items[next++].text);
		}
		collection->line = next;
		if (next == lines->len) {
			if (next > 0)
				buffer_add_char(out, '\n');
			collection->rule++;
			collection->line = 0;
		}
	}
	*piece = buffer_slice(out);
	return piece->len > 0;
}

struct filtered collection_layout(const struct collection *collection, struct slice text,
				  struct arena *arena)
{
	struct filtered layout = { text, text };

	for (size_t i = 0; i < collection->rule_count; i++)
		if (collection->by_rule[i].len > 0)
			layout.body.len -= header_len(&collection->stage->items[i]) +
					   collection->by_rule[i].bytes + 1;
	const char *next = slice_end(layout.body);

	for (size_t i = 0; i < collection->rule_count; i++) {
		const struct collected_lines *lines = &collection->by_rule[i];
		const struct rule *rule = &collection->stage->items[i];

		if (lines->len == 0)
			continue;
		const struct slice header = { next, header_len(rule) };

		VEC_PUSH(arena, &layout.groups,
			 (struct filter_group){ rule->index,
						header,
						{ slice_end(header), lines->bytes },
						lines->len });
		next += header.len + lines->bytes + 1;
	}
	return layout;
}

/* Whether `line` is the header of a rule at or after `*next`, which then moves past that rule. */
static bool is_header(const struct stage *stage, struct slice line, size_t *next)
{
	if (line.len < strlen(header_start) + strlen(header_end) ||
	    !slice_starts_with(line, header_start) || !slice_ends_with(line, header_end))
		return false;
	const struct slice rule = slice_between(line.ptr + strlen(header_start),
						slice_end(line) - strlen(header_end));
	size_t i = *next;

	while (stage && i < stage->len && !slice_is(rule, stage->items[i].source.text))
		i++;
	if (stage && i == stage->len)
		return false;
	*next = i + 1;
	return true;
}

/* The next line of `text`, from `from` on, that starts as a header does; empty if there is none. */
static struct slice find_header(struct slice text, const char *from)
{
	for (;; from++) {
		struct slice line = { slice_end(text), 0 };

		from = slice_find(slice_between(from, slice_end(text)), slice_of(header_start));
		if (!from)
			return line;
		if (from == text.ptr || from[-1] == '\n') {
			struct slice rest = slice_between(from, slice_end(text));

			slice_next_line(&rest, &line);
			return line;
		}
	}
}

/* A group must end in an empty line, which is not one of its lines. */
static bool end_group(struct filter_group *group, const char *end)
{
	const char *start = slice_end(group->header);

	if (end == start || end[-1] != '\n' || end[-2] != '\n')
		return false;
	group->lines = slice_between(start, end - 1);
	group->count = count_newlines(group->lines);
	return true;
}

struct filtered groups_recognize(const struct stage *stage, struct slice text, struct arena *arena)
{
	struct filtered layout = { text, text };
	struct filter_groups *groups = &layout.groups;
	size_t next_rule = 0;

	if (text.len == 0 || (stage && stage->len == 0))
		return layout;
	for (struct slice line = find_header(text, text.ptr); line.len > 0;
	     line = find_header(text, slice_end(line))) {
		size_t after = next_rule;

		if (!is_header(stage, line, &after) ||
		    (groups->len > 0 && !end_group(&groups->items[groups->len - 1], line.ptr)))
			continue;
		next_rule = after;
		VEC_PUSH(arena, groups,
			 (struct filter_group){ stage ? stage->items[after - 1].index : after - 1,
						line });
	}
	if (groups->len == 0 || !end_group(&groups->items[groups->len - 1], slice_end(text)))
		return (struct filtered){ text, text };
	layout.body = slice_between(text.ptr, groups->items[0].header.ptr);
	return layout;
}
