#include "compare/text/line_tolerances.h"

#include "compare/text/line_match.h"

#define NO_PIECE SIZE_MAX

struct block_part *block_part_of(const struct block *block, const struct tolerance_rule *rule)
{
	size_t low = 0, high = block ? block->count : 0;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (block->parts[middle].rule == rule)
			return &block->parts[middle];
		if ((uintptr_t)block->parts[middle].rule < (uintptr_t)rule)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

void line_tolerances_init(struct line_tolerances *tolerances, const struct line_matcher *matcher,
			  const struct coverage *coverage, struct slice line)
{
	tolerances->matcher = matcher;
	tolerances->coverage = coverage;
	tolerances->line = line;
	tolerances->latest = NULL;
}

static struct piece_cursor cursor_for(struct cut cut, struct slice line)
{
	struct piece_cursor cursor = { .piece = { line.ptr, 0 } };

	if (cut.kind != CUT_NOWHERE)
		cursor.rest = cut.kind == CUT_CELLS ? cells_of(line, cut.separator) :
						      fields_of(line, BY_WHITE_SPACE);
	if (cut.kind == CUT_WORDS_FROM_END)
		cursor.total = fields_count(cursor.rest);
	return cursor;
}

static size_t piece_holding(struct piece_cursor *cursor, struct cut cut, const char *at)
{
	if (cut.kind == CUT_NOWHERE)
		return 0;
	for (; at >= slice_end(cursor->piece); cursor->taken++)
		if (!fields_next(&cursor->rest, &cursor->piece))
			return NO_PIECE;
	if (at < cursor->piece.ptr)
		return NO_PIECE;
	return cut.kind == CUT_WORDS_FROM_END ? cursor->total - cursor->taken : cursor->taken - 1;
}

/* How many covers start at `piece` or before. */
static size_t count_up_to(const struct cover_list *list, size_t piece)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (list->covers[middle].first <= piece)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void add_from_list(struct number_rules *rules, struct line_tolerances *tolerances,
			  size_t index, const char *at)
{
	const struct cover_list *list = &tolerances->coverage->lists[index];
	struct piece_cursor *cursor = &tolerances->cursors[index];
	const struct cut cut = list->covers->cut;
	const size_t piece = piece_holding(cursor, cut, at);

	for (size_t i = piece == NO_PIECE ? 0 : count_up_to(list, piece);
	     i-- > 0 && piece - list->covers[i].first <= list->max_span;) {
		const struct cover *cover = &list->covers[i];

		/* {WORD -3+} chooses nothing in a line of two words. */
		if (piece > cover->last ||
		    (cut.kind == CUT_WORDS_FROM_END && cover->last >= cursor->total))
			continue;
		if (cover->is_in_doubt)
			tolerances->found[rules->doubts++] = cover;
		else if (!rules->sure || cover->rule < rules->sure)
			rules->sure = cover->rule;
	}
}

struct number_rules rules_of_number(struct line_tolerances *tolerances,
				    const struct decimal *number)
{
	const struct coverage *coverage = tolerances->coverage;
	const char *const at = number->body.ptr;
	struct number_rules rules = { .in_doubt = tolerances->found };

	if (!coverage || coverage->count == 0)
		return rules;
	for (size_t i = 0; i < coverage->count; i++) {
		if (!tolerances->latest || at < tolerances->latest)
			tolerances->cursors[i] =
				cursor_for(coverage->lists[i].covers->cut, tolerances->line);
		add_from_list(&rules, tolerances, i, at);
	}
	tolerances->latest = at;
	const size_t found = rules.doubts;

	rules.doubts = 0;
	for (size_t i = 0; i < found; i++)
		if (!rules.sure || tolerances->found[i]->rule < rules.sure)
			tolerances->found[rules.doubts++] = tolerances->found[i];
	return rules;
}

struct requirement requirement_of(const struct line_tolerances *tolerances,
				  const struct tolerance_rule *rule)
{
	const struct block_part *part =
		tolerances->coverage ? block_part_of(tolerances->coverage->block, rule) : NULL;

	return (struct requirement){ rule_tolerance(tolerances->matcher, rule),
				     part ? part->scale : 0, part ? part->sign : SIGN_KEPT };
}

struct requirement requirement_for(struct line_tolerances *tolerances, const struct decimal *number)
{
	if (!tolerances->coverage)
		return (struct requirement){ tolerances->matcher->tolerance };
	return requirement_of(tolerances, rules_of_number(tolerances, number).sure);
}

bool requirement_admits(struct requirement requirement, const struct decimal *standard,
			const struct decimal *actual, struct deviation *deviation)
{
	static const struct tolerance none = { 0 };
	const struct tolerance *tolerance = requirement.tolerance ? requirement.tolerance : &none;
	struct tolerance at_scale;
	struct decimal turned;

	if (requirement.scale > 0) {
		at_scale = *tolerance;
		at_scale.scale = requirement.scale;
		tolerance = &at_scale;
	}
	if (requirement.sign != SIGN_KEPT) {
		turned = *actual;
		turned.is_negative = requirement.sign == SIGN_FLIPPED ? !actual->is_negative :
									standard->is_negative;
		actual = &turned;
	}
	return tolerance_admits_decimals(tolerance, standard, actual, deviation) &&
	       requirement.tolerance;
}
