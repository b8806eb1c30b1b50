#include "compare/text/chooser.h"

#include "base/utf8.h"
#include "regex/prefilter.h"

enum { LINE_BUCKETS = 1024 };

struct counter {
	size_t matches;
	size_t total; /* in the whole text, for {MATCH -n} */
};

struct rule_state {
	struct counter start, end;
	size_t lines_left; /* for a range, 1 while it is open */
	size_t ranges_closed, ranges_in_all;
};

struct chooser {
	const struct tolerance_rules *rules;
	size_t words;
	struct rule_state *states;
	struct prefilter_scan *scan; /* or NULL */
	bool must_count, must_close; /* the previews that are still to come */

	/* Sets of rules */
	uint64_t all_lines[MAX_RULE_SET_WORDS]; /* they choose every line */
	uint64_t spanning[MAX_RULE_SET_WORDS]; /* a hit takes further lines */
	uint64_t open[MAX_RULE_SET_WORDS]; /* and some of those are still to come */
	uint64_t *by_line; /* the {LINE n} rules for each n % LINE_BUCKETS, or NULL */
};

struct chooser *chooser_new(const struct tolerance_rules *rules, struct arena *arena)
{
	struct chooser *chooser = ARENA_NEW(arena, struct chooser);

	chooser->rules = rules;
	chooser->words = rule_set_words(rules);
	chooser->states = ARENA_ARRAY(arena, struct rule_state, rules->len);
	chooser->scan = rules->prefilter ? prefilter_scan_new(rules->prefilter, arena) : NULL;
	for (size_t i = 0; i < rules->len; i++) {
		const struct tolerance_rule *rule = &rules->items[i];

		chooser->must_count |= rule->selector.from_end || rule->end.from_end;
		chooser->must_close |= rule->is_range;
		if (!rule->has_selector && !rule->path)
			bit_set(chooser->all_lines, i);
		else if (rule->is_range || rule->lines > 1)
			bit_set(chooser->spanning, i);
		if (rule->selector.kind != SELECT_LINE)
			continue;
		if (!chooser->by_line)
			chooser->by_line =
				ARENA_ARRAY(arena, uint64_t, LINE_BUCKETS * chooser->words);
		bit_set(chooser->by_line + rule->selector.number % LINE_BUCKETS * chooser->words,
			i);
	}
	return chooser;
}

bool chooser_needs_preview(const struct chooser *chooser)
{
	return chooser->must_count || chooser->must_close;
}

static struct counter rewound(struct counter counter, const struct selector *selector,
			      bool has_counted)
{
	const size_t total = has_counted ? counter.matches : counter.total;

	return (struct counter){ selector_first_count(selector, total), total };
}

void chooser_rewind(struct chooser *chooser)
{
	for (size_t i = 0; i < chooser->rules->len; i++) {
		const struct tolerance_rule *rule = &chooser->rules->items[i];
		struct rule_state *state = &chooser->states[i];

		*state = (struct rule_state){
			.start = rewound(state->start, &rule->selector, chooser->must_count),
			.end = rewound(state->end, &rule->end, chooser->must_count),
			.ranges_in_all = state->ranges_closed,
		};
	}
	memset(chooser->open, 0, sizeof(chooser->open));
	chooser->must_close &= chooser->must_count;
	chooser->must_count = false;
}

/* Both of these return an enum certainty, or -1. */

static int choose_by_hit(const struct tolerance_rule *rule, struct rule_state *state,
			 struct numbered_line line, struct error *err)
{
	const int hit =
		selector_hits(&rule->selector, line.text, line.number, &state->start.matches, err);

	if (hit < 0)
		return -1;
	if (hit)
		state->lines_left = rule->lines;
	else if (line.has_moved && rule->lines > 1)
		return IN_DOUBT;
	if (state->lines_left == 0)
		return SURELY_NOT;
	state->lines_left--;
	return SURELY;
}

static int choose_by_range(const struct tolerance_rule *rule, struct rule_state *state,
			   struct numbered_line line, struct error *err)
{
	const bool is_open = state->lines_left > 0;
	const enum certainty within =
		state->ranges_closed < state->ranges_in_all ? SURELY : IN_DOUBT;
	int starts = 0, ends = 0;

	/* A count from the end takes in every line. */
	if (!is_open || rule->selector.from_end)
		starts = selector_hits(&rule->selector, line.text, line.number,
				       &state->start.matches, err);
	if (starts >= 0 && (is_open || rule->end.from_end))
		ends = selector_hits(&rule->end, trim_right(line.text), line.number,
				     &state->end.matches, err);
	if (starts < 0 || ends < 0)
		return -1;
	if (line.has_moved)
		return IN_DOUBT;
	state->lines_left = is_open ? !ends : starts > 0;
	state->ranges_closed += is_open && ends;
	const bool is_covered = is_open ? !ends || rule->covers_last : starts && rule->covers_first;

	return (int)(is_covered ? within : SURELY_NOT);
}

static void find_candidates(uint64_t *out, const struct chooser *chooser, struct numbered_line line)
{
	const size_t bucket = line.number % LINE_BUCKETS * chooser->words;

	for (size_t word = 0; word < chooser->words; word++)
		out[word] = chooser->rules->unsought[word] | chooser->open[word] |
			    (line.has_moved ? chooser->spanning[word] : 0) |
			    (chooser->by_line ? chooser->by_line[bucket + word] : 0);
	if (chooser->scan) {
		prefilter_start(chooser->scan, line.text);
		prefilter_next(chooser->scan, &line.text, out);
	}
}

int chooser_next(struct chooser *chooser, struct numbered_line line, uint64_t *sure,
		 uint64_t *in_doubt, struct error *err)
{
	uint64_t candidates[MAX_RULE_SET_WORDS] = { 0 };

	find_candidates(candidates, chooser, line);
	for (size_t word = 0; word < chooser->words; word++) {
		sure[word] = chooser->all_lines[word];
		in_doubt[word] = chooser->open[word] = 0;
		for (uint64_t left = candidates[word]; left; left &= left - 1) {
			const size_t i = word * 64 + (size_t)__builtin_ctzll(left);
			const struct tolerance_rule *rule = &chooser->rules->items[i];
			struct rule_state *state = &chooser->states[i];
			const int certainty = rule->is_range ?
						      choose_by_range(rule, state, line, err) :
						      choose_by_hit(rule, state, line, err);

			if (certainty < 0)
				return -1;
			if (certainty != SURELY_NOT)
				bit_set(certainty == SURELY ? sure : in_doubt, i);
			if (state->lines_left > 0)
				bit_set(chooser->open, i);
		}
	}
	return 0;
}
