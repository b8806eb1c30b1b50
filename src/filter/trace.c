/* Each stage logs its acts by the lines of its own input.  Replaying the logs gives the origins. */
#include "filter/trace.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/line_ends.h"
#include "diff/scan.h"
#include "filter/pipeline.h"

struct origins {
	VEC_OF(size_t);
};

/* As slice_next_line(), but if `ends_at_cr` a lone CR ends a line too. */
static bool next_line(struct slice *rest, bool ends_at_cr, struct slice *line)
{
	if (!ends_at_cr || rest->len == 0)
		return slice_next_line(rest, line);
	*line = slice_between(rest->ptr, after_first_line(*rest));
	*rest = slice_skip(*rest, line->len);
	return true;
}

static size_t count_ended_lines(struct slice text, bool ends_at_cr)
{
	size_t count = 0;

	if (!ends_at_cr)
		return count_lines(text);
	for (struct slice line; next_line(&text, ends_at_cr, &line);)
		count++;
	return count;
}

/* From the origins of a stage's input lines, those of the lines that it leaves in place.  The lines
 * of its log become input lines, and `before` is used up. */
static struct origins follow_stage(struct origins *before, struct filter_acts *log,
				   bool has_keep_rules, bool ends_at_cr)
{
	if (log->len == 0 && !has_keep_rules)
		return *before;
	size_t *yields = xcalloc(before->len + 1, sizeof(*yields));
	struct origins after = { 0 };

	VEC_RESERVE(NULL, &after, before->len + 1);
	for (size_t i = 0; i < before->len; i++)
		yields[i] = !has_keep_rules;
	for (size_t i = 0; i < log->len; i++) {
		struct filter_act *act = &log->items[i];

		yields[act->line] = act->fate == LINE_REWRITTEN ?
					    count_ended_lines(act->text, ends_at_cr) :
					    act->fate == LINE_KEPT;
		act->line = before->items[act->line];
	}
	for (size_t i = 0; i < before->len; i++)
		for (size_t j = 0; j < yields[i]; j++)
			VEC_PUSH(NULL, &after, before->items[i]);
	free(yields);
	free(before->items);
	return after;
}

static int in_group_order(const void *a, const void *b)
{
	const struct filter_act *first = *(const struct filter_act *const *)a;
	const struct filter_act *second = *(const struct filter_act *const *)b;

	if (first->rule_index != second->rule_index)
		return first->rule_index < second->rule_index ? -1 : 1;
	const int order = slice_compare(first->text, second->text);

	return order ? order : (first->line > second->line) - (first->line < second->line);
}

static void add_group_origins(struct origins *origins, const struct filter_acts *log,
			      const struct filter_groups *groups)
{
	const struct filter_act **collected = xcalloc(log->len + 1, sizeof(*collected));
	size_t count = 0;

	for (size_t i = 0; i < log->len; i++)
		if (log->items[i].fate == LINE_COLLECTED)
			collected[count++] = &log->items[i];
	qsort(collected, count, sizeof(*collected), in_group_order);
	const struct filter_act *const *next = collected;

	for (size_t i = 0; i < groups->len; i++) {
		for (size_t j = count_newlines(groups->items[i].header); j > 0; j--)
			VEC_PUSH(NULL, origins, NO_ORIGIN);
		for (size_t j = 0; j < groups->items[i].count; j++)
			VEC_PUSH(NULL, origins, (*next++)->line);
		VEC_PUSH(NULL, origins, NO_ORIGIN);
	}
	free(collected);
}

static void find_origins(struct filter_trace *trace, const struct filter *filter,
			 struct filter_acts *logs, struct arena *arena)
{
	struct origins input = { 0 };

	VEC_RESERVE(NULL, &input, trace->line_count + 1);
	for (size_t i = 0; i < trace->line_count; i++)
		VEC_PUSH(NULL, &input, i);
	struct origins between = follow_stage(&input, &logs[RUN_DEPENDENT],
					      filter->stages[RUN_DEPENDENT].keep_count > 0,
					      filter_has_unordered(filter));
	struct origins output = follow_stage(&between, &logs[UNORDERED], false, false);

	add_group_origins(&output, &logs[UNORDERED], &trace->filtered.groups);
	trace->origins = output.items;
	trace->origin_count = output.len;
	arena_defer(arena, free, output.items);
}

/* Move what keep rules did out of the log, and into the lines. */
static void note_kept_lines(struct filter_trace *trace, const struct stage *stage,
			    struct filter_acts *log, struct arena *arena)
{
	size_t others = 0;

	if (stage->keep_count == 0)
		return;
	trace->has_kept = ARENA_ARRAY(arena, bool, stage->items[stage->keep_count - 1].index + 1);
	for (size_t i = 0; i < trace->line_count; i++)
		trace->lines[i].fate = LINE_DROPPED;
	for (size_t i = 0; i < log->len; i++) {
		const struct filter_act act = log->items[i];
		struct traced_line *line = &trace->lines[act.line];

		if (act.fate != LINE_KEPT) {
			log->items[others++] = act;
			continue;
		}
		line->fate = LINE_KEPT;
		line->kept_by = line->kept_by ? line->kept_by : act.rule;
		trace->has_kept[act.rule_index] = true;
	}
	log->len = others;
}

static void give_acts_to_lines(struct filter_trace *trace, const struct filter_acts *logs,
			       struct arena *arena)
{
	struct filter_act *acts = ARENA_ARRAY(arena, struct filter_act,
					      logs[RUN_DEPENDENT].len + logs[UNORDERED].len);
	size_t start = 0;

	for (const struct filter_acts *log = logs; log < logs + STAGE_COUNT; log++)
		for (size_t i = 0; i < log->len; i++)
			trace->lines[log->items[i].line].act_count++;
	for (struct traced_line *line = trace->lines; line < trace->lines + trace->line_count;
	     line++) {
		line->acts = acts + start;
		start += line->act_count;
		line->act_count = 0;
	}
	for (const struct filter_acts *log = logs; log < logs + STAGE_COUNT; log++) {
		for (size_t i = 0; i < log->len; i++) {
			struct traced_line *line = &trace->lines[log->items[i].line];

			acts[(size_t)(line->acts - acts) + line->act_count++] = log->items[i];
			line->fate = log->items[i].fate;
		}
	}
}

static int run_traced(struct filter_trace *out, const struct filter *filter, struct slice input,
		      bool wants_lines, struct arena *arena, struct error *err)
{
	struct filter_acts logs[STAGE_COUNT] = { 0 };

	*out = (struct filter_trace){ 0 };
	input = filter_input(filter, input);
	const bool ends_at_cr =
		!filter_is_empty(filter) && input.len > 0 && memchr(input.ptr, '\r', input.len);
	const int status = pipeline_gather(
		&out->filtered, (struct filter_job){ filter, input, .logs = logs }, arena, err);

	if (status == 0) {
		out->line_count = count_ended_lines(input, ends_at_cr);
		find_origins(out, filter, logs, arena);
	}
	if (status == 0 && wants_lines) {
		out->lines = ARENA_ARRAY(arena, struct traced_line, out->line_count);
		for (size_t i = 0; i < out->line_count; i++)
			next_line(&input, ends_at_cr, &out->lines[i].text);
		note_kept_lines(out, &filter->stages[RUN_DEPENDENT], &logs[RUN_DEPENDENT], arena);
		give_acts_to_lines(out, logs, arena);
	}
	for (size_t i = 0; i < STAGE_COUNT; i++)
		free(logs[i].items);
	return status;
}

int filter_trace(struct filter_trace *out, const struct filter *filter, struct slice input,
		 struct arena *arena, struct error *err)
{
	return run_traced(out, filter, input, true, arena, err);
}

int filter_origins(const size_t **out, size_t *count, const struct filter *filter,
		   struct slice input, struct arena *arena, struct error *err)
{
	struct arena *const scratch = arena_new();
	struct filter_trace found;
	const int status = run_traced(&found, filter, input, false, scratch, err);

	if (status == 0) {
		*count = found.origin_count;
		*out = memcpy(ARENA_ARRAY(arena, size_t, *count), found.origins,
			      *count * sizeof(size_t));
	}
	arena_free(scratch);
	return status;
}
