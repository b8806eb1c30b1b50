#include "advise/advice/places.h"

#include "advise/advice/label.h"
#include "base/buffer.h"
#include "compare/text/line_match.h"

/* More rules than this are no longer advice that one reads. */
enum { MOST_RULES = 3 };

/* Placing a number takes a walk along its line. */
enum { LONGEST_PLACED_LINE = 4096 };

static bool is_same_place(const struct place *a, const struct place *b)
{
	return a->word == b->word && a->in_force == b->in_force &&
	       slice_equal(a->column, b->column) && slice_equal(a->label, b->label);
}

static void merge_place(struct places *places, const struct place *place)
{
	size_t i = 0;

	while (i < places->len && !is_same_place(&places->items[i], place))
		i++;
	if (i < places->len)
		old_need_merge(&places->items[i].need, &place->need);
	else if (i < MOST_PLACES)
		places->items[places->len++] = *place;
	else
		places->are_too_many = true;
}

void places_add(struct places *places, const struct text_difference *text, struct slice line,
		const struct number_pair *numbers, const struct need *need)
{
	const char *const at = numbers->standard.text.ptr;
	struct place place = { .in_force = numbers->tolerance, .need = *need };

	old_need_merge(&places->need, need);
	places->are_under_rules |= numbers->tolerance != text->matcher->tolerance;
	places->are_too_many |= line.len > LONGEST_PLACED_LINE;
	if (places->are_too_many)
		return;
	place.column = column_name(text->standard, line, at);
	if (place.column.len == 0) {
		place.label = label_of(slice_between(line.ptr, at));
		place.word = word_number(line, at);
	}
	merge_place(places, &place);
}

static void add_amount(struct buffer *rule, const char *key, const char *raised,
		       const struct bound *in_force)
{
	if (raised)
		buffer_printf(rule, "{%s %s}", key, raised);
	else if (in_force->value > 0)
		buffer_printf(rule, "{%s %.*s}", key, SLICE_ARG(in_force->written.text));
}

/* A rule replaces the tolerance in force, so it repeats what it does not raise. */
static const char *rule_for(const struct place *place, struct arena *arena)
{
	const struct tolerance *have = place->in_force ? place->in_force : &(struct tolerance){ 0 };
	const struct amounts amounts = need_amounts(&place->need, have, arena);
	struct buffer rule = { 0 };

	if (place->column.len > 0)
		buffer_printf(&rule, "{COLUMN %.*s}", SLICE_ARG(place->column));
	if (place->label.len > 0)
		buffer_add_string(&rule, pattern_of_label(place->label, arena));
	if (place->word > 0)
		buffer_printf(&rule, "{WORD %zu}", place->word);
	const size_t selector_len = rule.len;

	add_amount(&rule, "ABS", amounts.absolute, &have->absolute);
	add_amount(&rule, "REL", amounts.relative, &have->relative);
	add_amount(&rule, "DIGITS", amounts.digits, &have->digits);
	if (rule.len == selector_len)
		buffer_add_string(&rule, "{EXACT}");
	return buffer_finish(&rule, arena).ptr;
}

static bool add_narrow_rules(struct remedy *remedy, const struct places *places,
			     enum tolerance_reach reach, struct arena *arena)
{
	struct places chosen = { 0 };

	for (size_t i = 0; i < places->len; i++) {
		struct place place = places->items[i];

		if (reach == REACH_LINES)
			place.word = 0;
		if (place.column.len + place.label.len + place.word == 0)
			return false;
		if (places->is_sample)
			place.need = places->need;
		merge_place(&chosen, &place);
	}
	if (places->are_too_many || (chosen.len > MOST_RULES && !places->are_under_rules))
		return false;
	/* The first rule that covers a number decides, so "^energy error" goes before "^energy". */
	while (chosen.len > 0) {
		struct place *longest = chosen.items;

		for (size_t i = 1; i < chosen.len; i++)
			if (chosen.items[i].label.len > longest->label.len)
				longest = &chosen.items[i];
		strings_add(arena, &remedy->tolerance_rules, rule_for(longest, arena));
		chosen.len--;
		memmove(longest, longest + 1,
			(size_t)(chosen.items + chosen.len - longest) * sizeof(*longest));
	}
	remedy->overrules = places->are_under_rules;
	return true;
}

bool places_remedy(struct remedy *remedy, const struct places *places, enum tolerance_reach reach,
		   const struct line_matcher *matcher, struct arena *arena)
{
	const struct place everywhere = { .in_force = matcher->tolerance, .need = places->need };

	old_need_name_kinds(&places->need, &remedy->kinds, arena);
	if (reach <= REACH_LINES)
		return add_narrow_rules(remedy, places, reach, arena);
	if (reach == REACH_FILE) {
		remedy->tolerance = need_amounts(&places->need, matcher->tolerance, arena);
		return !places->are_under_rules;
	}
	strings_add(arena, &remedy->tolerance_rules, rule_for(&everywhere, arena));
	return !matcher->rules;
}
