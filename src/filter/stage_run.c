/* Offering lines to rules.  A line is looked at only if the prefilter found a rule's needle in it,
 * or some rule is busy or has no needle; and then only those rules see it. */
#include "filter/output.h"
#include "filter/stage.h"

#include <assert.h>

#include "base/line_ends.h"
#include "base/utf8.h"

/* After a rewrite, it is quicker to try this many rules than to ask the prefilter again. */
enum { FEW_RULES = 3 };

/* Where the prefilter finds most of a block, one or two rules do without it for some blocks. */
enum { DIRECT_RULES = 2, DIRECT_BLOCKS = 15 };

struct rule_state {
	size_t pending; /* lines still to cut; for a range, 1 while it is open */
	size_t start_matches, end_matches;
	size_t next_hit; /* in its lookahead */
};

struct stage_run {
	struct stage_setup setup;
	struct arena *arena;
	struct line_finder finder;
	struct prefilter_scan *rescan; /* for rewritten lines; made when first needed */
	struct rule_state *states;
	uint64_t *unsought, *busy; /* sets of rules */
	size_t direct_blocks; /* still to come */
	struct buffer normal;
	struct buffer edits[2]; /* each rewrite reads one and writes the other */
	struct stage_output output;
};

struct line {
	struct slice entered, text;
	size_t number;
	size_t rewrites;
	bool is_dropped;
	bool is_kept; /* a keep rule chose it, or there are none */
	const struct rule *last_rule; /* that acted on it */
};

static void stage_release(void *object)
{
	struct stage_run *run = object;

	buffer_release(&run->normal);
	buffer_release(&run->edits[0]);
	buffer_release(&run->edits[1]);
	output_release(&run->output);
}

struct stage_run *stage_start(struct stage_setup setup, struct arena *arena)
{
	const struct stage *stage = setup.stage;
	struct stage_run *run = ARENA_NEW(arena, struct stage_run);

	*run = (struct stage_run){
		.setup = setup,
		.arena = arena,
		.finder = line_finder_new(stage, stage->has_memory || setup.log, arena),
		.states = ARENA_ARRAY(arena, struct rule_state, stage->len),
		.unsought = ARENA_ARRAY(arena, uint64_t, stage->set_words),
		.busy = ARENA_ARRAY(arena, uint64_t, stage->set_words),
		.output.reach_back = stage->reach_back,
	};
	memcpy(run->unsought, stage->unsought, stage->set_words * sizeof(uint64_t));
	for (size_t i = 0; setup.lookaheads && i < stage->len; i++)
		run->states[i] = (struct rule_state){ 0, setup.lookaheads[i].start_matches,
						      setup.lookaheads[i].end_matches };
	arena_defer(arena, stage_release, run);
	return run;
}

static void set_pending(struct stage_run *run, size_t index, size_t pending)
{
	run->states[index].pending = pending;
	if (pending > 0)
		bit_set(run->busy, index);
	else
		bit_clear(run->busy, index);
}

static void log_act(struct stage_run *run, const struct rule *rule, size_t number,
		    enum line_fate fate, struct slice text)
{
	assert(rule);
	if (run->setup.log)
		VEC_PUSH(NULL, run->setup.log,
			 (struct filter_act){
				 number - 1, fate, run->setup.stage->collects, rule->index,
				 &rule->source,
				 fate == LINE_COLLECTED ? text : arena_slice(run->arena, text) });
}

static void collect(struct stage_run *run, const struct rule *rule, size_t number,
		    struct slice text)
{
	const size_t index = (size_t)(rule - run->setup.stage->items);

	log_act(run, rule, number, LINE_COLLECTED,
		collection_add(run->setup.collection, index, text));
}

static int drop(struct stage_run *run, const struct rule *rule, struct line *line)
{
	if (rule->keeps) {
		line->is_kept = true;
		log_act(run, rule, line->number, LINE_KEPT, slice_of(""));
		return 0;
	}
	if (line->is_kept && !line->is_dropped && !run->setup.stage->collects)
		log_act(run, rule, line->number, LINE_DROPPED, slice_of(""));
	line->is_dropped = true;
	line->last_rule = rule;
	return 0;
}

static struct buffer *fresh_edit(struct stage_run *run, const struct line *line)
{
	struct buffer *edit = &run->edits[line->rewrites % 2];

	edit->len = 0;
	return edit;
}

static int accept_edit(struct stage_run *run, const struct rule *rule, struct line *line,
		       const struct buffer *edit)
{
	if (edit->len == 0)
		return drop(run, rule, line);
	line->text = buffer_slice(edit);
	line->rewrites++;
	line->last_rule = rule;
	if (line->is_kept)
		log_act(run, rule, line->number, LINE_REWRITTEN, line->text);
	return 0;
}

static int cut(struct stage_run *run, const struct rule *rule, struct line *line)
{
	if (line->is_dropped || !rule->word.number)
		return drop(run, rule, line);
	struct buffer *edit = fresh_edit(run, line);

	rule_edit_word(rule, line->text, edit);
	return accept_edit(run, rule, line, edit);
}

static int replace(struct stage_run *run, const struct rule *rule, struct line *line, bool is_hit,
		   struct error *err)
{
	struct buffer *edit = fresh_edit(run, line);
	const int found = rule_replace(rule, line->text, edit, err);

	return found < 0 || (found == 0 && !is_hit) ? found : accept_edit(run, rule, line, edit);
}

static void remove_previous(struct stage_run *run, const struct rule *rule, size_t number)
{
	const size_t least = number - MIN(number, rule->previous_lines);
	struct held_line held;

	while (output_retract(&run->output, least, &held)) {
		if (run->setup.stage->collects)
			collect(run, rule, held.number, held.entered);
		else
			log_act(run, rule, held.number, LINE_DROPPED, slice_of(""));
	}
}

/* Whether a keep rule's PREVLINES reaches back to line `number` from a hit still to come. */
static bool precedes_hit(struct stage_run *run, size_t index, size_t number)
{
	const struct rule_lookahead *lookahead = &run->setup.lookaheads[index];
	size_t *next = &run->states[index].next_hit;

	while (*next < lookahead->hits.len && lookahead->hits.items[*next] <= number)
		++*next;
	return *next < lookahead->hits.len && lookahead->hits.items[*next] - number <=
						      run->setup.stage->items[index].previous_lines;
}

static int offer_to_plain(struct stage_run *run, size_t index, struct line *line, struct error *err)
{
	const struct rule *rule = &run->setup.stage->items[index];
	struct rule_state *state = &run->states[index];

	if (state->pending > 0) {
		set_pending(run, index, state->pending - 1);
		return cut(run, rule, line);
	}
	if (rule->start.kind == SELECT_LINE && line->number >= rule->start.number)
		bit_clear(run->unsought, index);
	if (line->is_dropped && !rule_spans_lines(rule))
		return 0;
	if (rule->hits_if_replaced && run->setup.stage->takes_shortcuts &&
	    !slice_ends_with(line->text, "\n\n"))
		return replace(run, rule, line, false, err);
	const int hit =
		selector_hits(&rule->start, line->text, line->number, &state->start_matches, err);

	if (hit == 0 && rule_keeps_previous(rule) && precedes_hit(run, index, line->number))
		return cut(run, rule, line);
	if (hit <= 0)
		return hit;
	if (rule->later_lines > 0)
		set_pending(run, index, rule->later_lines);
	if (rule->previous_lines > 0 && !rule->keeps)
		remove_previous(run, rule, line->number);
	else if (rule->previous_lines > 0 && run->setup.observed)
		VEC_PUSH(run->arena, &run->setup.observed[index].hits, line->number);
	if (line->is_dropped || rule->word.number || !rule->replacement.ptr)
		return cut(run, rule, line);
	return replace(run, rule, line, true, err);
}

/* Without `may_hit`, the range is open and the line is known not to end it. */
static int offer_to_range(struct stage_run *run, size_t index, struct line *line, bool may_hit,
			  struct error *err)
{
	const struct rule *rule = &run->setup.stage->items[index];
	struct rule_state *state = &run->states[index];
	int hit = 0;

	/* A range that is never closed hides nothing, so that of a keep rule runs to the end. */
	if (!rule->keeps && line->number > run->setup.lookaheads[index].last_line) {
		set_pending(run, index, 0);
		bit_clear(run->unsought, index);
		return 0;
	}
	if (state->pending == 0) {
		hit = selector_hits(&rule->start, line->text, line->number, &state->start_matches,
				    err);
		if (hit <= 0)
			return hit;
		set_pending(run, index, 1);
		return rule->cuts_first ? cut(run, rule, line) : 0;
	}
	if (may_hit)
		hit = selector_hits(&rule->end, trim_right(line->text), line->number,
				    &state->end_matches, err);
	if (hit <= 0)
		return hit < 0 ? -1 : cut(run, rule, line);
	set_pending(run, index, 0);
	if (run->setup.observed)
		run->setup.observed[index].last_line = line->number;
	return rule->cuts_last ? drop(run, rule, line) : 0;
}

/* A rewrite may have brought in what the rules from `next` on are looking for. */
static void find_candidates_anew(struct stage_run *run, struct slice text, size_t next)
{
	const struct stage *stage = run->setup.stage;
	struct slice ignored;

	if (stage->len - next <= FEW_RULES) {
		while (next < stage->len)
			bit_set(run->finder.candidates, next++);
		return;
	}
	if (!run->rescan)
		run->rescan = prefilter_scan_new(stage->prefilter, run->arena);
	prefilter_start(run->rescan, text);
	while (prefilter_next(run->rescan, &ignored, run->finder.candidates))
		continue;
}

static int offer_to_rules(struct stage_run *run, struct line *line, struct error *err)
{
	const struct stage *stage = run->setup.stage;

	for (size_t i = 0; i < stage->set_words; i++) {
		for (uint64_t later = UINT64_MAX;;) {
			const uint64_t may_hit = run->finder.candidates[i] | run->unsought[i];
			const uint64_t rules = (may_hit | run->busy[i]) & later;

			if (!rules)
				break;
			const unsigned bit = (unsigned)__builtin_ctzll(rules);
			const size_t index = i * 64 + bit;
			const size_t rewrites = line->rewrites;

			if ((stage->items[index].is_range ?
				     offer_to_range(run, index, line, may_hit >> bit & 1, err) :
				     offer_to_plain(run, index, line, err)) < 0)
				return -1;
			if (line->rewrites != rewrites)
				find_candidates_anew(run, line->text, index + 1);
			later = UINT64_MAX << 1 << bit;
		}
	}
	return 0;
}

static void dispose(struct stage_run *run, const struct line *line, bool is_whole_block)
{
	const struct stage *stage = run->setup.stage;
	struct slice entered = { 0 };

	if (line->is_dropped || !line->is_kept) {
		if (stage->collects)
			collect(run, line->last_rule, line->number, line->entered);
	} else if (line->rewrites == 0 || (is_whole_block && stage->reach_back == 0)) {
		/* A line that fills a block may be huge, and no later edit overwrites it. */
		output_keep(&run->output, line->text, line->number);
	} else {
		if (stage->collects && stage->reach_back > 0)
			entered = arena_slice(run->arena, line->entered);
		output_add(&run->output, line->text, line->number, entered);
	}
}

static bool needs_every_line(const struct stage_run *run)
{
	uint64_t rules = 0;

	for (size_t i = 0; i < run->setup.stage->set_words; i++)
		rules |= run->unsought[i] | run->busy[i];
	return rules;
}

int stage_feed(struct stage_run *run, struct block block, struct slice *out, struct error *err)
{
	const struct slice text = with_plain_line_ends(block.text, &run->normal);
	const struct stage *stage = run->setup.stage;
	struct line_finder *finder = &run->finder;
	size_t skipped = 0;

	output_begin(&run->output);
	for (line_finder_start(finder, text, run->direct_blocks > 0);;) {
		struct slice next;

		if (!needs_every_line(run)) {
			next = line_finder_skip(finder);
			skipped += next.len;
			if (stage->keep_count == 0)
				output_keep(&run->output, next, finder->number);
		}
		if (!line_finder_next(finder, &next))
			break;
		struct line line = { next, next, finder->number,
				     .is_kept = stage->keep_count == 0 };

		if (offer_to_rules(run, &line, err) < 0)
			return -1;
		dispose(run, &line, next.len == text.len);
	}
	if (run->direct_blocks > 0)
		run->direct_blocks--;
	else if (stage->len <= DIRECT_RULES && !stage->has_memory && skipped < text.len / 4)
		run->direct_blocks = DIRECT_BLOCKS;
	for (size_t i = 0; block.is_last && run->setup.observed && i < stage->len; i++) {
		run->setup.observed[i].start_matches = run->states[i].start_matches;
		run->setup.observed[i].end_matches = run->states[i].end_matches;
	}
	*out = output_take(&run->output, finder->number, block.is_last);
	return 0;
}
