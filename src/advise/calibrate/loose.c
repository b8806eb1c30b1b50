#include "advise/calibrate/loose.h"

#include <math.h>

#include "base/buffer.h"
#include "base/utf8.h"

static const struct amount {
	size_t offset; /* in a spec */
	const char *name, *in_rule;
} amounts[] = {
	{ offsetof(struct compare_spec, absolute), "absolute", "{ABS " },
	{ offsetof(struct compare_spec, relative), "relative", "{REL " },
	{ offsetof(struct compare_spec, scaled), "scaled", "{SCALED " },
};

struct finder {
	struct loose_tolerances all;
	struct map by_name;
	struct comparer *comparer;
	struct arena *arena, *scratch;
};

static const char *tighter_amount(struct slice amount, int decades, struct arena *arena)
{
	double value = 0;

	parse_double(&value, trim(amount));
	return arena_printf(arena, "%g", value * pow(10, -decades));
}

static const char *tighter_rule(const char *rule, int decades, struct arena *arena)
{
	for (size_t i = 0; i < ARRAY_LEN(amounts); i++) {
		const char *start = strstr(rule, amounts[i].in_rule);
		const char *end = start ? strchr(start, '}') : NULL;

		if (!end)
			continue;
		start += strlen(amounts[i].in_rule);
		rule = arena_printf(arena, "%.*s%s%s", (int)(start - rule), rule,
				    tighter_amount(slice_between(start, end), decades, arena), end);
	}
	return rule;
}

/* The tolerances of a spec are numbered: its amounts, and then its rules. */
static struct setting *amount_in(struct compare_spec *spec, size_t index)
{
	return (struct setting *)((char *)spec + amounts[index].offset);
}

static struct compare_spec tighter_spec(struct compare_spec spec, size_t index, int decades,
					struct arena *arena)
{
	const struct rule_texts rules = spec.tolerance_rules;

	if (index < ARRAY_LEN(amounts)) {
		struct setting *amount = amount_in(&spec, index);

		amount->text = tighter_amount(slice_of(amount->text), decades, arena);
		return spec;
	}
	spec.tolerance_rules = (struct rule_texts){ 0 };
	for (size_t i = 0; i < rules.len; i++) {
		struct rule_text rule = rules.items[i];

		if (i + ARRAY_LEN(amounts) == index)
			rule.text = tighter_rule(rule.text, decades, arena);
		VEC_PUSH(arena, &spec.tolerance_rules, rule);
	}
	return spec;
}

/* NULL if that tolerance has no amount to lower. */
static struct loose_tolerance *tolerance_for(struct finder *self, struct compare_spec spec,
					     size_t index)
{
	struct loose_tolerance found = { .decades = NOT_NEEDED };
	double value;

	if (index < ARRAY_LEN(amounts)) {
		const struct setting *amount = amount_in(&spec, index);

		if (!amount->text || !parse_double(&value, trim(slice_of(amount->text))) ||
		    value == 0)
			return NULL;
		found.at = amount->at;
		found.what = arena_printf(self->arena, "the %s tolerance %s", amounts[index].name,
					  amount->text);
	} else {
		const struct rule_text *rule =
			&spec.tolerance_rules.items[index - ARRAY_LEN(amounts)];

		if (tighter_rule(rule->text, 1, self->scratch) == rule->text)
			return NULL;
		found.at = rule->at;
		found.what = arena_printf(self->arena, "the rule '%s'", rule->text);
	}
	const struct slice name = slice_of(arena_printf(
		self->arena, "%s %s", location_text(self->scratch, found.at), found.what));
	struct loose_tolerance *known = map_get(&self->by_name, name);

	if (!known) {
		known = ARENA_NEW(self->arena, struct loose_tolerance);
		*known = found;
		map_put(self->arena, &self->by_name, name, known);
		VEC_PUSH(self->arena, &self->all, known);
	}
	return known;
}

static int count_failures(size_t *out, const struct finder *self,
			  const struct measured_output *output, const struct compare_spec *spec,
			  struct error *err)
{
	*out = 0;
	for (size_t i = 0; i < output->runs.len; i++) {
		const struct comparison comparison = { spec, output->usual,
						       output->runs.items[i].side };
		struct difference difference;

		if (compare(&difference, self->comparer, &comparison, self->scratch, err) < 0)
			return -1;
		*out += difference.values.total + !difference.same;
	}
	return 0;
}

static int try_output(struct finder *self, const struct measured_output *output, struct error *err)
{
	const size_t count = ARRAY_LEN(amounts) + output->spec->tolerance_rules.len;
	size_t usual, failures;

	if (count_failures(&usual, self, output, output->spec, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++) {
		struct loose_tolerance *loose = tolerance_for(self, *output->spec, i);

		if (loose && output->is_in_doubt)
			loose->decades = 0;
		for (; loose && loose->decades >= FAR_LOOSER; loose->decades--) {
			arena_reset(self->scratch);
			const struct compare_spec spec =
				tighter_spec(*output->spec, i, loose->decades, self->scratch);

			if (count_failures(&failures, self, output, &spec, err) < 0)
				return -1;
			if (failures <= usual)
				break;
		}
	}
	return 0;
}

int find_loose_tolerances(struct loose_tolerances *out, const struct measured_outputs *outputs,
			  struct comparer *comparer, struct arena *arena, struct error *err)
{
	struct finder self = { .comparer = comparer, .arena = arena, .scratch = arena_new() };
	int status = 0;

	for (size_t i = 0; status == 0 && i < outputs->len; i++)
		status = try_output(&self, outputs->items[i], err);
	for (size_t i = 0; i < self.all.len; i++)
		if (self.all.items[i]->decades >= FAR_LOOSER)
			VEC_PUSH(arena, out, self.all.items[i]);
	arena_free(self.scratch);
	return status;
}
