#include "approve/source.h"

#include "diff/scan.h"

/* Tell each line that shows in `filtered` where it does.  A group's frame comes from no line. */
static void assign_roles(struct source *source, const struct filtered *filtered)
{
	size_t shown = 0;

	for (const size_t body = count_lines(filtered->body); shown < body; shown++)
		source->lines[source->origins[shown]].role = ROLE_BODY;
	for (size_t i = 0; i < filtered->groups.len; i++) {
		const struct filter_group *group = &filtered->groups.items[i];

		for (size_t left = count_lines(group->header); left > 0; left--)
			source->origins[shown++] = NO_ORIGIN;
		for (const size_t end = shown + group->count; shown < end; shown++) {
			struct source_line *line = &source->lines[source->origins[shown]];

			line->role = ROLE_GROUPED;
			line->rule = (unsigned)group->rule;
		}
		if (shown < source->origin_count)
			source->origins[shown++] = NO_ORIGIN;
	}
}

static struct source source_of_trace(const struct filter_trace *trace, struct arena *arena)
{
	struct source source = { ARENA_ARRAY(arena, struct source_line, trace->line_count + 1),
				 trace->line_count, ARENA_ARRAY(arena, size_t, trace->origin_count),
				 trace->origin_count };

	for (size_t i = 0; i < trace->line_count; i++) {
		const struct traced_line *line = &trace->lines[i];

		source.lines[i].start = line->text.ptr;
		source.lines[i + 1].start = slice_end(line->text);
		if (line->act_count)
			source.lines[i].rule = (unsigned)line->acts[line->act_count - 1].rule_index;
	}
	for (size_t i = 0; i < trace->origin_count; i++)
		source.origins[i] = trace->origins[i];
	assign_roles(&source, &trace->filtered);
	return source;
}

int source_trace(struct source *out, const struct filter *filter, struct slice stored,
		 const struct text_difference *reordered, struct arena *arena, struct error *err)
{
	struct arena *scratch = arena_new();
	struct filter_trace trace;
	const int status = filter_trace(&trace, filter, stored, scratch, err);

	if (status == 0) {
		*out = source_of_trace(&trace, arena);
		if (reordered && count_lines(reordered->actual) == trace.origin_count)
			for (size_t i = 0; i < trace.origin_count; i++)
				out->origins[i] = trace.origins[text_actual_place(reordered, i)];
	}
	arena_free(scratch);
	return status;
}

struct source source_of_filtered(const struct filter *filter, struct slice text,
				 struct arena *arena)
{
	const struct filtered filtered = filter_recognize(filter, text, arena);
	const size_t len = count_lines(text);
	struct source source = { ARENA_ARRAY(arena, struct source_line, len + 1), len,
				 ARENA_ARRAY(arena, size_t, len), len };

	source.lines[0].start = text.ptr;
	for (size_t i = 0; i < len; i++) {
		struct slice line;

		slice_next_line(&text, &line);
		source.lines[i + 1].start = text.ptr;
		source.origins[i] = i;
	}
	assign_roles(&source, &filtered);
	return source;
}
