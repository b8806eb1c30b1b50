/* What rules must know of a whole text before it is filtered.
 *
 * A range applies only up to the last line that could end it, so that one left open hides nothing.
 * A search of the input finds that line.  {MATCH -n} counts the lines as the rule will see them,
 * which takes a dry run of the stage. */
#include "base/line_ends.h"
#include "filter/stage.h"

struct rule_search {
	bool has_started;
	size_t start_matches, end_matches, last_line;
};

/* Some rules, each offered the input lines that it could hit. */
struct search {
	const struct stage *stage;
	struct line_finder finder;
	uint64_t *wanted; /* a set of rules */
	size_t wanted_count;
	struct rule_search *rules;
	int (*look_at)(struct search *search, size_t index, struct slice line, struct error *err);
};

static struct search search_new(const struct stage *stage, struct arena *arena)
{
	return (struct search){ stage, line_finder_new(stage, true, arena),
				ARENA_ARRAY(arena, uint64_t, stage->set_words), 0,
				ARENA_ARRAY(arena, struct rule_search, stage->len) };
}

static void want(struct search *search, size_t index)
{
	bit_set(search->wanted, index);
	search->wanted_count++;
}

static bool needs_every_line(const struct search *search)
{
	uint64_t rules = 0;

	for (size_t i = 0; i < search->stage->set_words; i++)
		rules |= search->wanted[i] & search->stage->unsought[i];
	return rules;
}

static int search_block(struct search *search, struct slice block, struct error *err)
{
	struct line_finder *finder = &search->finder;
	struct slice line;

	for (line_finder_start(finder, block, false); search->wanted_count > 0;) {
		if (!needs_every_line(search))
			line_finder_skip(finder);
		if (!line_finder_next(finder, &line))
			break;
		for (size_t i = 0; i < search->stage->set_words; i++) {
			uint64_t rules = (finder->candidates[i] | search->stage->unsought[i]) &
					 search->wanted[i];

			for (; rules; rules &= rules - 1)
				if (search->look_at(search, i * 64 + (size_t)__builtin_ctzll(rules),
						    line, err) < 0)
					return -1;
		}
	}
	return 0;
}

static int search_text(struct search *search, struct slice text, size_t block_size,
		       struct error *err)
{
	if (search->wanted_count == 0)
		return 0;
	struct text_blocks blocks = text_blocks_of(text);
	struct buffer scratch = { 0 };
	struct block block = { .is_last = text.len == 0 };
	int status = 0;

	while (status == 0 && !block.is_last && search->wanted_count > 0)
		if (text_blocks_next(&block, &blocks, block_size, err) < 0 ||
		    search_block(search, with_plain_line_ends(block.text, &scratch), err) < 0)
			status = -1;
	text_blocks_release(&blocks);
	buffer_release(&scratch);
	return status;
}

/* A text has an nth match from its end just if it has one from its start. */
static int look_for_hit(struct search *search, size_t index, struct slice line, struct error *err)
{
	struct rule_search *found = &search->rules[index];
	const int hit = selector_hits(&search->stage->items[index].start, line,
				      search->finder.number, &found->start_matches, err);

	if (hit > 0) {
		found->has_started = true;
		bit_clear(search->wanted, index);
		search->wanted_count--;
	}
	return hit;
}

int stage_find_idle_keep(const struct rule **out, const struct stage *stage, struct slice text,
			 size_t block_size, struct arena *arena, struct error *err)
{
	struct search search = search_new(stage, arena);

	search.look_at = look_for_hit;
	for (size_t i = 0; i < stage->keep_count; i++)
		want(&search, i);
	if (search_text(&search, text, block_size, err) < 0)
		return -1;
	*out = NULL;
	for (size_t i = 0; !*out && i < stage->keep_count; i++)
		if (!search.rules[i].has_started)
			*out = &stage->items[i];
	return 0;
}

static int look_for_end(struct search *search, size_t index, struct slice line, struct error *err)
{
	const struct rule *rule = &search->stage->items[index];
	struct rule_search *found = &search->rules[index];
	const size_t number = search->finder.number;

	if (!found->has_started) {
		const int starts =
			selector_hits(&rule->start, line, number, &found->start_matches, err);

		if (starts <= 0)
			return starts;
	}
	const int ends = selector_hits(&rule->end, line, number, &found->end_matches, err);

	if (ends > 0 && found->has_started)
		found->last_line = number;
	found->has_started |= ends == 0;
	return ends;
}

/* What dry runs find out about a rule, one thing in each and in this order. */
enum unknown { START_COUNT, END_COUNT, HIT_LINES, NOTHING };

static enum unknown first_unknown(const struct rule *rule, enum unknown from)
{
	if (from <= START_COUNT && rule->start.from_end)
		return START_COUNT;
	if (from <= END_COUNT && rule->end.from_end)
		return END_COUNT;
	if (from <= HIT_LINES && (rule->keeps ? rule_keeps_previous(rule) :
						rule->is_range && rule_counts_from_end(rule)))
		return HIT_LINES;
	return NOTHING;
}

/* A count that starts at the selector's own number never reaches it, and so counts every match. */
static struct rule_lookahead counting_lookahead(const struct rule *rule)
{
	return (struct rule_lookahead){ SIZE_MAX, rule->start.from_end ? rule->start.number : 0,
					rule->end.from_end ? rule->end.number : 0 };
}

static void learn(struct rule_lookahead *lookahead, const struct rule *rule, enum unknown what,
		  const struct rule_lookahead *observed, struct arena *arena)
{
	if (what == START_COUNT) {
		lookahead->start_matches = selector_first_count(
			&rule->start, observed->start_matches - lookahead->start_matches);
	} else if (what == END_COUNT) {
		lookahead->end_matches = selector_first_count(
			&rule->end, observed->end_matches - lookahead->end_matches);
	} else {
		lookahead->last_line = observed->last_line;
		for (size_t i = 0; i < observed->hits.len; i++)
			VEC_PUSH(arena, &lookahead->hits, observed->hits.items[i]);
	}
}

static int dry_run(struct stage_setup setup, struct slice text, size_t block_size,
		   struct arena *scratch, struct error *err)
{
	struct slice ignored;

	setup.collection = collection_new(setup.stage, text, scratch);
	struct stage_run *run = stage_start(setup, scratch);
	struct text_blocks blocks = text_blocks_of(text);
	int status = 0;

	for (struct block block = { 0 }; status == 0 && !block.is_last;)
		if (text_blocks_next(&block, &blocks, block_size, err) < 0 ||
		    stage_feed(run, block, &ignored, err) < 0)
			status = -1;
	text_blocks_release(&blocks);
	return status;
}

/* One dry run serves all keep rules, which change no line, but only the first of the others: what a
 * later one sees depends on it. */
static int dry_runs(struct rule_lookahead *lookaheads, const struct stage *stage, struct slice text,
		    size_t block_size, struct arena *arena, struct error *err)
{
	enum unknown *unknowns = ARENA_ARRAY(arena, enum unknown, stage->len);
	size_t unfinished = 0;
	int status = 0;

	for (size_t i = 0; i < stage->len; i++) {
		unknowns[i] = first_unknown(&stage->items[i], START_COUNT);
		unfinished += unknowns[i] != NOTHING;
	}
	while (status == 0 && unfinished > 0) {
		struct arena *scratch = arena_new();
		struct rule_lookahead *observed =
			ARENA_ARRAY(scratch, struct rule_lookahead, stage->len);

		status = dry_run((struct stage_setup){ stage, lookaheads, .observed = observed },
				 text, block_size, scratch, err);
		for (size_t i = 0; i < stage->len; i++) {
			if (unknowns[i] == NOTHING)
				continue;
			learn(&lookaheads[i], &stage->items[i], unknowns[i], &observed[i], arena);
			unknowns[i] = first_unknown(&stage->items[i], unknowns[i] + 1);
			unfinished -= unknowns[i] == NOTHING;
			if (!stage->items[i].keeps)
				break;
		}
		arena_free(scratch);
	}
	return status;
}

int stage_look_ahead(const struct rule_lookahead **out, const struct stage *stage,
		     struct slice text, size_t block_size, struct arena *arena, struct error *err)
{
	struct rule_lookahead *lookaheads = ARENA_ARRAY(arena, struct rule_lookahead, stage->len);
	struct search search = search_new(stage, arena);

	search.look_at = look_for_end;
	for (size_t i = stage->keep_count; i < stage->len; i++)
		if (stage->items[i].is_range && !rule_counts_from_end(&stage->items[i]))
			want(&search, i);
	if (search_text(&search, text, block_size, err) < 0)
		return -1;
	for (size_t i = 0; i < stage->len; i++)
		lookaheads[i] = rule_counts_from_end(&stage->items[i]) ?
					counting_lookahead(&stage->items[i]) :
					(struct rule_lookahead){ search.rules[i].last_line };
	*out = lookaheads;
	return dry_runs(lookaheads, stage, text, block_size, arena, err);
}
