/* A range applies only up to the last line that could end it, so that one left open
 * hides nothing. */
#include "base/line_ends.h"
#include "filter/stage.h"

struct range_search {
	bool has_started;
	size_t start_matches, end_matches;
};

struct look_ahead {
	const struct stage *stage;
	struct line_finder finder;
	uint64_t *ranges;
	bool needs_every_line;
	struct range_search *searches;
	size_t *last_lines;
};

static int look_at(struct look_ahead *look, size_t index, struct slice line, struct error *err)
{
	const struct rule *rule = &look->stage->items[index];
	struct range_search *search = &look->searches[index];
	const size_t number = look->finder.number;

	if (!search->has_started) {
		const int starts =
			selector_hits(&rule->start, line, number, &search->start_matches, err);

		if (starts <= 0)
			return starts;
	}
	const int ends = selector_hits(&rule->end, line, number, &search->end_matches, err);

	if (ends > 0 && search->has_started)
		look->last_lines[index] = number;
	search->has_started |= ends == 0;
	return ends;
}

static int look_through(struct look_ahead *look, struct slice block, struct error *err)
{
	struct line_finder *finder = &look->finder;
	struct slice line;

	for (line_finder_start(finder, block, false);;) {
		if (!look->needs_every_line)
			line_finder_skip(finder);
		if (!line_finder_next(finder, &line))
			return 0;
		for (size_t i = 0; i < look->stage->set_words; i++) {
			uint64_t rules =
				(finder->suspects[i] | look->stage->unsought[i]) & look->ranges[i];

			for (; rules; rules &= rules - 1)
				if (look_at(look, i * 64 + (size_t)__builtin_ctzll(rules), line,
					    err) < 0)
					return -1;
		}
	}
}

int stage_look_ahead(size_t *last_lines, const struct stage *stage, struct slice text,
		     size_t block_size, struct arena *arena, struct error *err)
{
	struct look_ahead look = {
		.stage = stage,
		.finder = line_finder_new(stage, true, arena),
		.ranges = ARENA_ARRAY(arena, uint64_t, stage->set_words),
		.searches = ARENA_ARRAY(arena, struct range_search, stage->len),
		.last_lines = last_lines,
	};
	struct buffer scratch = { 0 };
	int status = 0;

	for (size_t i = 0; i < stage->len; i++) {
		last_lines[i] = 0;
		if (stage->items[i].is_range)
			bit_set(look.ranges, i);
	}
	for (size_t i = 0; i < stage->set_words; i++)
		look.needs_every_line |= (look.ranges[i] & stage->unsought[i]) != 0;
	while (status == 0 && text.len > 0)
		status = look_through(
			&look, with_plain_line_ends(block_take(&text, block_size).text, &scratch),
			err);
	buffer_release(&scratch);
	return status;
}
