#include "compare/value/coverage.h"

static const struct tolerance *if_on(const struct tolerance *tolerance)
{
	return tolerance_is_on(tolerance) ? tolerance : NULL;
}

static struct value_rule rule_from(const struct tolerance_rule *source, size_t index,
				   const struct tolerance *of_file)
{
	return (struct value_rule){
		.column = source->column,
		.path = source->path,
		.tolerance = if_on(source->keeps_tolerance ? of_file : &source->tolerance),
		.ignores = source->tolerance.admits_all,
		.allows_any_sign = source->allows_any_sign && !source->tolerance.admits_all,
		.keeps_tolerance = source->keeps_tolerance,
		.source = source,
		.index = index,
	};
}

struct value_rules *value_rules_new(const struct comparison *request,
				    const struct tolerance_rules *given,
				    const struct tolerance *tolerance, struct arena *arena)
{
	const struct strings *const ignored = &request->spec->ignored;
	struct value_rules *const rules = ARENA_NEW(arena, struct value_rules);

	for (size_t i = 0; i < ignored->len; i++) {
		VEC_PUSH(arena, rules,
			 (struct value_rule){
				 .column = ignored->items[i], .ignores = true, .index = i });
		VEC_PUSH(arena, rules,
			 (struct value_rule){
				 .path = ignored->items[i], .ignores = true, .index = i });
	}
	for (size_t i = 0; given && i < given->len; i++)
		if (!given->items[i].needs_lines)
			VEC_PUSH(arena, rules, rule_from(&given->items[i], i, tolerance));
	VEC_PUSH(arena, rules,
		 (struct value_rule){ .tolerance = if_on(tolerance), .keeps_tolerance = true });
	rules->globs.arena = arena;
	for (uint32_t i = 0; i < rules->len; i++) {
		struct value_rule *const rule = &rules->items[i];

		if (rule->path)
			path_globs_add(&rules->globs, rule->path, i);
		rule->is_found = !rule->path && !rule->column;
		if (rule->is_found && !rules->general)
			rules->general = rule;
		rules->has_exact_integers |= rule->tolerance && rule->tolerance->has_exact_integers;
		rules->has_blocks |= rule->allows_any_sign ||
				     (rule->tolerance && rule->tolerance->scaled.value > 0);
	}
	rules->is_traced = rules->len > 1 || rules->has_blocks || request->reach;
	return rules;
}

/* The first rule that covers all of a path in that state. */
static struct value_rule *rule_of_state(struct value_rules *rules, struct glob_state *state)
{
	if (!state)
		return rules->general;
	if (state->memo)
		return state->memo;
	struct value_rule *first = rules->general;

	for (size_t i = 0; i < state->matched.len; i++) {
		struct value_rule *const rule = &rules->items[state->matched.items[i]];

		if (!rule->column) {
			rule->is_found = true;
			first = MIN(first, rule);
		}
	}
	state->memo = first;
	return first;
}

void place_append(struct covered_place *place, struct value_rules *rules, struct slice text)
{
	place->printed = path_globs_step(&rules->globs, place->printed, text);
	place->inner = path_globs_step(&rules->globs, place->inner, text);
}

void place_settle(struct covered_place *place, struct value_rules *rules)
{
	struct value_rule *const printed = rule_of_state(rules, place->printed);
	struct value_rule *const inner = rule_of_state(rules, place->inner);

	place->rule = MIN(place->rule, MIN(printed, inner));
}

static void mark_part(struct value_rules *rules, const struct glob_state *state, const char *part)
{
	for (size_t i = 0; state && i < state->matched.len; i++)
		rules->items[state->matched.items[i]].part = part;
}

struct covered_place place_of_part(struct value_rules *rules, const char *part)
{
	struct covered_place place = { rules->general, path_globs_start(&rules->globs) };

	/* A group covers what is in it, and may be written with its slash or without.  So may the
	 * root, as NetCDF's users name a variable. */
	for (const char *at = part; at && *at && (place.printed || place.inner); at++) {
		place_append(&place, rules, (struct slice){ at, 1 });
		if (at == part && at[0] == '/' && at[1] != '\0')
			place.inner = path_globs_start(&rules->globs);
		if (at[0] != '/' && at[1] != '/' && at[1] != '\0')
			continue;
		place_settle(&place, rules);
		mark_part(rules, place.printed, part);
		mark_part(rules, place.inner, part);
	}
	return place;
}

struct covered_place place_of_tree(struct value_rules *rules, const char *part, const char *holder)
{
	struct covered_place place = place_of_part(rules, part);

	if (part)
		place_append(&place, rules, slice_of(", "));
	place_append(&place, rules, slice_of(holder));
	place_settle(&place, rules);
	if (*holder)
		place_append(&place, rules, slice_of(" "));
	if (part || *holder)
		place.inner = path_globs_start(&rules->globs);
	return place;
}

struct value_rule **rules_of_columns(struct value_rules *rules, const struct table *table,
				     const char *part, bool is_array, struct arena *arena)
{
	struct value_rule **const chosen =
		ARENA_ARRAY(arena, struct value_rule *, table->column_count);
	struct covered_place place = place_of_part(rules, part);

	/* So that NAME[*] chooses the elements of an array, as it does those of a list. */
	if (is_array) {
		place_append(&place, rules, slice_of("[]"));
		place_settle(&place, rules);
	}
	for (size_t i = 0; i < table->column_count; i++)
		chosen[i] = place.rule;
	for (size_t i = 0; i < rules->len && !is_array; i++) {
		struct value_rule *const rule = &rules->items[i];
		const struct column *const column =
			rule->column ? table_find(table, rule->column) : NULL;

		if (!column || (rule->path && (!part || rule->part != part)))
			continue;
		rule->is_found = true;
		chosen[column - table->columns] = MIN(chosen[column - table->columns], rule);
	}
	return chosen;
}

static void raise_reach(const struct value_rule *rule, struct rule_reach *reach)
{
	if (!rule->has_decided)
		return;
	reach->has_other_numbers |= rule->keeps_tolerance;
	if (rule->source && rule->index < reach->count)
		reach->rules[rule->index] = SURELY;
	if (!rule->source && rule->ignores && rule->index < reach->ignored_count)
		reach->ignored[rule->index] = true;
}

static const char *absence_of(const struct value_rule *rule, struct arena *arena)
{
	if (!rule->source)
		return arena_printf(arena, "there is no column or path '%s' to ignore",
				    rule->column);
	return arena_printf(arena, "tolerance rule '%s' names a %s that the standard does not have",
			    rule->source->text, rule->column ? "column" : "path");
}

int value_rules_finish(const struct value_rules *rules, const struct comparison *request,
		       struct difference *out, struct arena *arena, struct error *err)
{
	if (rules->globs.is_full)
		return error_set(
			err, NOWHERE,
			"the globs of {PATH} can match in too many ways; write fewer * in them");
	out->compared_nothing = rules->has_ignored && !rules->has_compared;
	for (const struct value_rule *rule = rules->items; rule < rules->items + rules->len;
	     rule++) {
		if (request->reach)
			raise_reach(rule, request->reach);
		if (rule->is_found || request->rules_may_be_idle)
			continue;
		/* An ignored name is two rules, and the one for its column speaks for both. */
		if (!rule->source && (rule->path || rule[1].is_found))
			continue;
		if (rule->source && !rule->ignores && out->values.total == 0)
			return error_set(err, rule->source->at, "%s", absence_of(rule, arena));
		if (!request->reach)
			strings_add(arena, &out->notes, absence_of(rule, arena));
	}
	return 0;
}
