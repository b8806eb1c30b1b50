#include "compare/text/coverage.h"

#include "base/map.h"
#include "base/utf8.h"
#include "compare/text/fields.h"

struct rule_state {
	struct cover cover; /* a column has no separator until its header is found */
	size_t matches;
	size_t lines_owed;
};

struct coverer {
	const struct tolerance_rules *rules;
	const char *split;
	struct arena *arena;
	size_t line_number;
	struct rule_state *states;
	struct cover *covers; /* of the line in hand */
	const struct coverage *latest;
	struct map known; /* lines that are covered alike share one coverage */
};

static struct fields cells_of(struct slice line, const char *separator)
{
	struct fields cells = fields_of(line, separator);

	cells.heeds_quotes = true;
	return cells;
}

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
	const struct slice nothing = { line.ptr, 0 };
	struct slice span = line;

	if (cover->rule->word.number != 0)
		return chosen_words(cover->rule->word, line);
	if (cover->rule->column) {
		struct fields cells = cells_of(line, cover->separator);

		for (size_t i = 0; i <= cover->field; i++)
			if (!fields_next(&cells, &span))
				return nothing;
	}
	return span;
}

static struct slice unquoted(struct slice cell)
{
	if (cell.len >= 2 && cell.ptr[0] == '"' && cell.ptr[cell.len - 1] == '"')
		return (struct slice){ cell.ptr + 1, cell.len - 2 };
	return cell;
}

static bool find_column(struct cover *cover, struct slice header, const char *separator)
{
	struct fields cells = cells_of(header, separator);
	struct slice cell;

	for (size_t field = 0; fields_next(&cells, &cell); field++)
		if (slice_is(unquoted(cell), cover->rule->column)) {
			cover->separator = separator;
			cover->field = field;
			return true;
		}
	return false;
}

static bool holds(struct slice line, const char *text)
{
	return slice_find(line, slice_of(text)) != NULL;
}

/* If `line` names the rule's column, it is that column's header from now on. */
static void note_header(struct cover *cover, struct slice line, const char *split)
{
	static const char *const separators[] = { "\t", ",", ";", "|" };

	if (!holds(line, cover->rule->column))
		return;
	line = skip_bom(line);
	if (slice_starts_with(trim_left(line), "#"))
		line = trim_left(slice_skip(trim_left(line), 1));
	if (split && find_column(cover, line, split))
		return;
	/* Tabs in a row line columns up; they do not stand round empty cells. */
	for (size_t i = holds(line, "\t\t"); i < ARRAY_LEN(separators); i++)
		if (holds(line, separators[i]) && find_column(cover, line, separators[i]))
			return;
	find_column(cover, line, BY_WHITE_SPACE);
}

struct coverer *coverer_new(const struct tolerance_rules *rules, const char *split,
			    struct arena *arena)
{
	struct coverer *coverer = ARENA_NEW(arena, struct coverer);
	static const struct coverage none = { 0 };

	*coverer = (struct coverer){
		.rules = rules,
		.split = split,
		.arena = arena,
		.states = ARENA_ARRAY(arena, struct rule_state, rules->len),
		.covers = ARENA_ARRAY(arena, struct cover, rules->len),
		.latest = &none,
	};
	for (size_t i = 0; i < rules->len; i++)
		coverer->states[i].cover.rule = &rules->items[i];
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

int coverer_next(struct coverer *coverer, struct slice line, const struct coverage **out,
		 struct error *err)
{
	size_t count = 0;

	coverer->line_number++;
	for (size_t i = 0; i < coverer->rules->len; i++) {
		struct rule_state *state = &coverer->states[i];
		const struct tolerance_rule *rule = state->cover.rule;
		const int hit = selector_hits(&rule->selector, line, coverer->line_number,
					      &state->matches, err);

		if (hit < 0)
			return -1;
		if (hit)
			state->lines_owed = rule->lines;
		if (state->lines_owed > 0 && (!rule->column || state->cover.separator))
			coverer->covers[count++] = state->cover;
		state->lines_owed -= state->lines_owed > 0;
		if (rule->column)
			note_header(&state->cover, line, coverer->split);
	}
	*out = shared_coverage(coverer, count);
	return 0;
}

int coverer_finish(const struct coverer *coverer, struct error *err)
{
	for (size_t i = 0; i < coverer->rules->len && coverer->line_number > 0; i++) {
		const struct cover *cover = &coverer->states[i].cover;

		if (cover->rule->column && !cover->separator)
			return error_set(err, cover->rule->at,
					 "no line of the filtered standard names the column '%s'",
					 cover->rule->column);
	}
	return 0;
}
