#include "compare/text/coverage.h"

#include <stdlib.h>

#include "base/map.h"
#include "compare/text/chooser.h"
#include "compare/text/line_match.h"

/* All that a line's coverage follows from.  Only the start of `rules` is in use. */
struct coverage_key {
	const struct cell_range *places; /* MAX_COLUMN_PLACES for each column */
	uint64_t rules[2 *
		       MAX_RULE_SET_WORDS]; /* those that surely choose it, then those in doubt */
};

struct coverer {
	const struct line_matcher *matcher;
	const struct tolerance_rules *rules;
	struct arena *arena;
	struct chooser *chooser;
	size_t line_number;
	bool is_among_moved_lines; /* an unordered group has begun */

	struct column_finder *columns;
	size_t column_count;
	size_t *column_of; /* each rule that has one */
	struct cell_range *places; /* room to work in */

	/* Lines that are covered alike share one coverage. */
	struct map known_places, known_coverages;
	struct coverage_key key;
	struct slice latest_key;
	const struct coverage *latest;
	struct {
		VEC_OF(struct cover);
	} covers; /* room to work in */
};

struct coverer *coverer_new(const struct line_matcher *matcher, struct arena *arena)
{
	static const struct tolerance_rules no_rules = { 0 };
	const struct tolerance_rules *rules = matcher->rules ? matcher->rules : &no_rules;
	struct coverer *coverer = ARENA_NEW(arena, struct coverer);

	*coverer = (struct coverer){
		.matcher = matcher,
		.rules = rules,
		.arena = arena,
		.chooser = chooser_new(rules, arena),
		.columns = column_finder_new(rules->len, matcher->split, arena),
		.column_of = ARENA_ARRAY(arena, size_t, rules->len),
	};
	for (size_t i = 0; i < rules->len; i++) {
		if (!rules->items[i].column || rules->items[i].path)
			continue;
		coverer->column_of[i] = column_finder_add(coverer->columns, rules->items[i].column);
		coverer->column_count = MAX(coverer->column_count, coverer->column_of[i] + 1);
	}
	coverer->places =
		ARENA_ARRAY(arena, struct cell_range, coverer->column_count * MAX_COLUMN_PLACES);
	return coverer;
}

static void place_columns(struct coverer *coverer)
{
	const size_t count = coverer->column_count * MAX_COLUMN_PLACES;
	const struct slice bytes = { (const char *)coverer->places,
				     count * sizeof(*coverer->places) };

	for (size_t i = 0; i < coverer->column_count; i++)
		column_places(coverer->places + i * MAX_COLUMN_PLACES, coverer->columns, i);
	coverer->key.places = map_get(&coverer->known_places, bytes);
	if (coverer->key.places)
		return;
	map_put(coverer->arena, &coverer->known_places, bytes, coverer->places);
	coverer->key.places = coverer->places;
	coverer->places = ARENA_ARRAY(coverer->arena, struct cell_range, count);
}

/* Unlike a filter rule's words, these end at tabs too. */
static struct cover cover_of_words(struct cover cover)
{
	const struct word_choice word = cover.rule->word;

	cover.cut.kind = word.number > 0 ? CUT_WORDS : CUT_WORDS_FROM_END;
	cover.first = cover.last = (size_t)(word.number > 0 ? word.number - 1 : -(word.number + 1));
	if (word.and_later && word.number > 0)
		cover.last = SIZE_MAX;
	else if (word.and_later)
		cover.first = 0;
	return cover;
}

static void add_covers(struct coverer *coverer, size_t index, bool is_in_doubt)
{
	const struct cover whole = { &coverer->rules->items[index], .is_in_doubt = is_in_doubt };

	if (!whole.rule->column) {
		VEC_PUSH(coverer->arena, &coverer->covers,
			 whole.rule->word.number != 0 ? cover_of_words(whole) : whole);
		return;
	}
	for (size_t i = 0; i < MAX_COLUMN_PLACES; i++) {
		const struct cell_range cells =
			coverer->key.places[coverer->column_of[index] * MAX_COLUMN_PLACES + i];
		const struct cut cut = { cells.separator ? CUT_CELLS : CUT_NOWHERE,
					 cells.separator };

		if (cells.certainty != SURELY_NOT)
			VEC_PUSH(coverer->arena, &coverer->covers,
				 (struct cover){ whole.rule, cut, cells.first, cells.last,
						 is_in_doubt || cells.certainty == IN_DOUBT });
	}
}

/* The rule that surely covers all the line, if that is the last one listed. */
static const struct tolerance_rule *rule_for_the_rest(const struct coverer *coverer)
{
	const struct cover *last =
		coverer->covers.len > 0 ? &coverer->covers.items[coverer->covers.len - 1] : NULL;

	return last && last->cut.kind == CUT_NOWHERE && !last->is_in_doubt ? last->rule : NULL;
}

/* In the order of the rules, up to the first that leaves nothing for the others. */
static void list_covers(struct coverer *coverer)
{
	const size_t words = rule_set_words(coverer->rules);
	const uint64_t *sure = coverer->key.rules, *in_doubt = sure + words;

	coverer->covers.len = 0;
	for (size_t word = 0; word < words; word++)
		for (uint64_t left = sure[word] | in_doubt[word];
		     left && !rule_for_the_rest(coverer); left &= left - 1)
			add_covers(coverer, word * 64 + (size_t)__builtin_ctzll(left),
				   in_doubt[word] & left & -left);
}

/* Any number of the line may be under any of its covers, so the strictest has to be met. */
static struct shortcut strictest_shortcut(const struct coverer *coverer)
{
	const struct line_matcher *matcher = coverer->matcher;
	const struct tolerance_rule *last = rule_for_the_rest(coverer);
	struct shortcut shortcut = matcher_shortcut(matcher, rule_tolerance(matcher, last));

	for (size_t i = 0; i < coverer->covers.len - (last != NULL); i++)
		shortcut = shortcut_within_both(
			shortcut,
			shortcut_for(rule_tolerance(matcher, coverer->covers.items[i].rule)));
	return shortcut;
}

static int compare_cuts(struct cut a, struct cut b)
{
	if (a.kind != b.kind)
		return a.kind < b.kind ? -1 : 1;
	return a.kind == CUT_CELLS ? strcmp(a.separator, b.separator) : 0;
}

static int compare_covers(const void *first, const void *second)
{
	const struct cover *a = first, *b = second;
	const int by_cut = compare_cuts(a->cut, b->cut);

	return by_cut ? by_cut : (a->first > b->first) - (a->first < b->first);
}

static struct coverage *new_coverage(struct coverer *coverer)
{
	struct coverage *coverage = ARENA_NEW(coverer->arena, struct coverage);
	struct cover_list lists[MAX_CUTS];

	list_covers(coverer);
	coverage->shortcut = strictest_shortcut(coverer);
	const size_t count = coverer->covers.len;

	if (count == 0)
		return coverage;
	struct cover *covers = ARENA_ARRAY(coverer->arena, struct cover, count);

	qsort(memcpy(covers, coverer->covers.items, count * sizeof(*covers)), count,
	      sizeof(*covers), compare_covers);
	for (size_t i = 0; i < count; i++) {
		if (i == 0 || compare_cuts(covers[i - 1].cut, covers[i].cut) != 0)
			lists[coverage->count++] = (struct cover_list){ &covers[i] };
		struct cover_list *list = &lists[coverage->count - 1];

		list->count++;
		list->max_span = MAX(list->max_span, covers[i].last - covers[i].first);
	}
	coverage->lists = memcpy(ARENA_ARRAY(coverer->arena, struct cover_list, coverage->count),
				 lists, coverage->count * sizeof(*lists));
	return coverage;
}

static const struct coverage *shared_coverage(struct coverer *coverer)
{
	const uint64_t *const end = coverer->key.rules + 2 * rule_set_words(coverer->rules);
	const struct slice key = slice_between((const char *)&coverer->key, (const char *)end);
	struct known_coverage {
		struct slice key;
		const struct coverage *coverage;
	} * known;

	if (slice_equal(key, coverer->latest_key))
		return coverer->latest;
	known = map_get(&coverer->known_coverages, key);
	if (!known) {
		known = ARENA_NEW(coverer->arena, struct known_coverage);
		*known = (struct known_coverage){ arena_slice(coverer->arena, key),
						  new_coverage(coverer) };
		map_put(coverer->arena, &coverer->known_coverages, known->key, known);
	}
	coverer->latest_key = known->key;
	return coverer->latest = known->coverage;
}

int coverer_next(struct coverer *coverer, struct slice line, const struct coverage **out,
		 struct error *err)
{
	uint64_t *const sure = coverer->key.rules;

	coverer->is_among_moved_lines |= slice_starts_with(line, FILTER_GROUP_START);
	const struct numbered_line numbered = { line, ++coverer->line_number,
						coverer->is_among_moved_lines };

	if (chooser_next(coverer->chooser, numbered, sure, sure + rule_set_words(coverer->rules),
			 err) < 0)
		return -1;
	*out = NULL;
	if (coverer_needs_preview(coverer))
		return 0;
	if (coverer->column_count > 0 &&
	    (column_finder_next(coverer->columns, line, numbered.has_moved) ||
	     !coverer->key.places))
		place_columns(coverer);
	*out = shared_coverage(coverer);
	return 0;
}

bool coverer_needs_preview(const struct coverer *coverer)
{
	return chooser_needs_preview(coverer->chooser);
}

void coverer_rewind(struct coverer *coverer)
{
	chooser_rewind(coverer->chooser);
	coverer->line_number = 0;
	coverer->is_among_moved_lines = false;
}

int coverer_preview(struct coverer *coverer, const struct filter *filter, struct slice text,
		    struct error *err)
{
	for (; coverer_needs_preview(coverer); coverer_rewind(coverer)) {
		struct filter_reader *reader = filter_open(filter, text, coverer->arena);
		const struct coverage *none;
		struct slice piece, line;
		int got;

		while ((got = filter_read(reader, &piece, err)) > 0)
			while (slice_next_line(&piece, &line))
				if (coverer_next(coverer, line, &none, err) < 0)
					return -1;
		if (got < 0)
			return -1;
	}
	return 0;
}

void coverer_number_next(struct coverer *coverer, size_t number)
{
	coverer->line_number = number - 1;
}

int coverer_finish(const struct coverer *coverer, struct error *err)
{
	if (coverer->line_number == 0 || coverer->matcher->allows_missing_columns)
		return 0;
	for (size_t i = 0; i < coverer->rules->len; i++) {
		const struct tolerance_rule *rule = &coverer->rules->items[i];

		if (rule->column && !rule->path &&
		    !column_is_named(coverer->columns, coverer->column_of[i]))
			return error_set(err, rule->at,
					 "no line of the filtered standard names the column '%s'",
					 rule->column);
	}
	return 0;
}
