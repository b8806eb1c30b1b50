#include "compare/text/coverage.h"

#include "base/map.h"
#include "filter/filter.h"

struct rule_state {
	const struct tolerance_rule *rule;
	size_t column;
	size_t matches;
	size_t lines_left;
};

struct coverer {
	const struct tolerance_rules *rules;
	struct arena *arena;
	size_t line_number;
	bool is_among_moved_lines; /* an unordered group has begun */
	struct rule_state *states;
	struct column_finder *columns;
	struct cover *covers; /* of the line in hand */
	const struct coverage *latest;
	struct map known; /* lines that are covered alike share one coverage */
};

/* Unlike a filter rule's words, these end at tabs too. */
static struct slice chosen_words(struct word_choice choice, struct slice line)
{
	const struct slice nothing = { line.ptr, 0 };
	struct fields words = fields_of(line, BY_WHITE_SPACE);
	struct slice word = nothing;
	long left = choice.number;

	if (left < 0)
		left += (long)fields_count(words) + 1;
	if (left <= 0)
		return nothing;
	for (; left > 0; left--)
		if (!fields_next(&words, &word))
			return nothing;
	return choice.and_later ? slice_between(word.ptr, slice_end(line)) : word;
}

struct slice cover_span(const struct cover *cover, struct slice line)
{
	const struct cell_range *cells = &cover->cells;

	if (cover->rule->word.number != 0)
		return chosen_words(cover->rule->word, line);
	return cells->separator ? cells_between(line, cells->separator, cells->first, cells->last) :
				  line;
}

struct coverer *coverer_new(const struct tolerance_rules *rules, const char *split,
			    struct arena *arena)
{
	struct coverer *coverer = ARENA_NEW(arena, struct coverer);
	static const struct coverage none = { 0 };

	*coverer = (struct coverer){
		.rules = rules,
		.arena = arena,
		.states = ARENA_ARRAY(arena, struct rule_state, rules->len),
		.covers = ARENA_ARRAY(arena, struct cover, rules->len * 2),
		.columns = column_finder_new(rules->len, split, arena),
		.latest = &none,
	};
	for (size_t i = 0; i < rules->len; i++)
		coverer->states[i] =
			(struct rule_state){ &rules->items[i],
					     rules->items[i].column ?
						     column_finder_add(coverer->columns,
								       rules->items[i].column) :
						     0 };
	return coverer;
}

static struct slice bytes_of(const struct cover *covers, size_t count)
{
	return (struct slice){ (const char *)covers, count * sizeof(*covers) };
}

static const struct coverage *shared_coverage(struct coverer *coverer, size_t count)
{
	const struct slice key = bytes_of(coverer->covers, count);

	if (slice_equal(key, bytes_of(coverer->latest->covers, coverer->latest->count)))
		return coverer->latest;
	struct coverage *coverage = map_get(&coverer->known, key);

	if (!coverage) {
		struct cover *covers = ARENA_ARRAY(coverer->arena, struct cover, count);

		memcpy(covers, key.ptr, key.len);
		coverage = ARENA_NEW(coverer->arena, struct coverage);
		*coverage = (struct coverage){ covers, count };
		map_put(coverer->arena, &coverer->known, bytes_of(covers, count), coverage);
	}
	return coverer->latest = coverage;
}

/* Whether the rule's selector and {LINES} take a line. */
static enum certainty choose_line(const struct coverer *coverer, struct rule_state *state,
				  bool is_hit)
{
	if (state->rule->path)
		return SURELY_NOT;
	if (is_hit)
		state->lines_left = state->rule->lines;
	else if (coverer->is_among_moved_lines && state->rule->lines > 1)
		return IN_DOUBT;
	if (state->lines_left == 0)
		return SURELY_NOT;
	state->lines_left--;
	return SURELY;
}

int coverer_next(struct coverer *coverer, struct slice line, const struct coverage **out,
		 struct error *err)
{
	size_t count = 0;

	coverer->line_number++;
	coverer->is_among_moved_lines |= slice_starts_with(line, FILTER_GROUP_START);
	column_finder_next(coverer->columns, line, coverer->is_among_moved_lines);
	for (size_t i = 0; i < coverer->rules->len; i++) {
		struct rule_state *state = &coverer->states[i];
		const int hit = selector_hits(&state->rule->selector, line, coverer->line_number,
					      &state->matches, err);

		if (hit < 0)
			return -1;
		const enum certainty of_line = choose_line(coverer, state, hit);
		struct cell_range cells[MAX_COLUMN_PLACES] = { { .certainty = SURELY } };

		if (state->rule->column)
			column_places(cells, coverer->columns, state->column);
		for (size_t j = 0; j < MAX_COLUMN_PLACES; j++)
			if (MIN(of_line, cells[j].certainty) != SURELY_NOT)
				coverer->covers[count++] =
					(struct cover){ state->rule, cells[j],
							MIN(of_line, cells[j].certainty) ==
								IN_DOUBT };
	}
	*out = shared_coverage(coverer, count);
	return 0;
}

void coverer_number_next(struct coverer *coverer, size_t number)
{
	coverer->line_number = number - 1;
}

int coverer_finish(const struct coverer *coverer, struct error *err)
{
	for (size_t i = 0; i < coverer->rules->len && coverer->line_number > 0; i++) {
		const struct rule_state *state = &coverer->states[i];

		if (state->rule->column && !column_is_named(coverer->columns, state->column))
			return error_set(err, state->rule->at,
					 "no line of the filtered standard names the column '%s'",
					 state->rule->column);
	}
	return 0;
}
