#include "filter/stage.h"

#include "diff/scan.h"

static void seek_selector(struct sought *sought, size_t *count, const struct selector *selector,
			  size_t rule, uint64_t *unsought)
{
	if (selector->pattern)
		sought[(*count)++] = (struct sought){ selector->pattern, rule };
	else
		bit_set(unsought, rule);
}

/* A sandbox path is sought without its test path, so the prefilter serves every test. */
static void build_prefilter(struct stage *stage, struct arena *arena)
{
	struct sought *sought = ARENA_ARRAY(arena, struct sought, 2 * stage->len);
	size_t count = 0;

	stage->set_words = stage->len / 64 + 1;
	stage->unsought = ARENA_ARRAY(arena, uint64_t, stage->set_words);
	for (size_t i = 0; i < stage->len; i++) {
		const struct rule *rule = &stage->items[i];

		if (!stage->takes_shortcuts || rule_keeps_previous(rule)) {
			bit_set(stage->unsought, i);
			continue;
		}
		seek_selector(sought, &count, &rule->start, i, stage->unsought);
		if (rule->is_range)
			seek_selector(sought, &count, &rule->end, i, stage->unsought);
	}
	stage->prefilter = prefilter_new(sought, count, stage->unsought, arena);
}

static int add_rules(struct stage *stage, const struct rule_texts *texts, bool keeps,
		     struct arena *arena, struct error *err)
{
	VEC_RESERVE(arena, stage, texts->len);
	for (size_t i = 0; i < texts->len; i++) {
		if (!*texts->items[i].text)
			continue;
		struct rule *rule = &stage->items[stage->len++];

		if (rule_parse(rule, &texts->items[i], keeps, arena, err) < 0)
			return -1;
		rule->index = i;
		stage->keep_count += keeps;
		stage->looks_ahead |= (rule->is_range && !keeps) || rule_counts_from_end(rule) ||
				      rule_keeps_previous(rule);
		stage->has_memory |= rule_spans_lines(rule) || rule->start.kind == SELECT_LINE ||
				     rule->start.kind == SELECT_MATCH;
		if (!keeps)
			stage->reach_back = MAX(stage->reach_back, rule->previous_lines);
	}
	return 0;
}

int stage_compile(struct stage *out, const struct filter_spec *spec, bool collects,
		  bool takes_shortcuts, struct arena *arena, struct error *err)
{
	*out = (struct stage){ .collects = collects, .takes_shortcuts = takes_shortcuts };
	if ((!collects && add_rules(out, &spec->keep, true, arena, err) < 0) ||
	    add_rules(out, collects ? &spec->unordered : &spec->run_dependent, false, arena, err) <
		    0)
		return -1;
	build_prefilter(out, arena);
	return 0;
}

struct line_finder line_finder_new(const struct stage *stage, bool counts_lines,
				   struct arena *arena)
{
	return (struct line_finder){
		.stage = stage,
		.scan = prefilter_scan_new(stage->prefilter, arena),
		.found_rules = ARENA_ARRAY(arena, uint64_t, stage->set_words),
		.candidates = ARENA_ARRAY(arena, uint64_t, stage->set_words),
		.counts_lines = counts_lines,
	};
}

static void find_next(struct line_finder *finder)
{
	if (!prefilter_next(finder->scan, &finder->found, finder->found_rules))
		finder->found = slice_skip(finder->rest, finder->rest.len);
}

void line_finder_start(struct line_finder *finder, struct slice block, bool offers_all)
{
	finder->rest = block;
	finder->offers_all = offers_all;
	if (offers_all) {
		finder->candidates[0] = ((uint64_t)1 << finder->stage->len) - 1;
		return;
	}
	prefilter_start(finder->scan, block);
	find_next(finder);
}

struct slice line_finder_skip(struct line_finder *finder)
{
	if (finder->offers_all)
		return (struct slice){ finder->rest.ptr, 0 };
	const struct slice skipped = slice_between(finder->rest.ptr, finder->found.ptr);

	finder->rest = slice_skip(finder->rest, skipped.len);
	if (finder->counts_lines)
		finder->number += count_lines(skipped);
	return skipped;
}

bool line_finder_next(struct line_finder *finder, struct slice *line)
{
	if (finder->rest.len == 0)
		return false;
	finder->number++;
	if (finder->offers_all)
		return slice_next_line(&finder->rest, line);
	const bool is_found = finder->rest.ptr == finder->found.ptr;

	for (size_t i = 0; i < finder->stage->set_words; i++) {
		finder->candidates[i] = is_found ? finder->found_rules[i] : 0;
		finder->found_rules[i] ^= finder->candidates[i];
	}
	if (!is_found)
		return slice_next_line(&finder->rest, line);
	*line = finder->found;
	finder->rest = slice_skip(finder->rest, line->len);
	find_next(finder);
	return true;
}
