#include "advise/advice/advice.h"

#include "advise/advice/survey.h"
#include "base/escape.h"
#include "compare/settings.h"

/* Each round of new filter rules costs a diff. */
enum { MOST_ROUNDS = 6 };

enum { LONGEST_SAID_TWICE = 60 };

struct consultation {
	const struct comparison *base;
	const struct spec_origin *origin;
	struct comparer *comparer;
	struct arena *arena; /* for all that the advice does not keep */
	struct comparison passed, failed; /* the latest of each, with no `spec` if none */
	struct advice advice;
};

static bool is_same_comparison(const struct comparison *a, const struct comparison *b)
{
	return a->spec && a->filtered == b->filtered && specs_agree(a->spec, b->spec);
}

static bool passes(struct consultation *consultation, struct comparison comparison)
{
	if (is_same_comparison(&consultation->passed, &comparison))
		return true;
	if (is_same_comparison(&consultation->failed, &comparison))
		return false;
	struct arena *scratch = arena_new();
	struct difference difference;
	struct error no_verdict;

	comparison.verdict_only = true;
	comparison.measure_tolerance = false;
	const bool same = compare(&difference, consultation->comparer, &comparison, scratch,
				  &no_verdict) == 0 &&
			  difference.same;

	arena_free(scratch);
	*(same ? &consultation->passed : &consultation->failed) = comparison;
	return same;
}

static struct comparison with_options(const struct consultation *consultation,
				      const struct remedy *remedy)
{
	return remedy_as_options(remedy, consultation->base, consultation->origin,
				 consultation->arena);
}

static bool try_as_options(struct consultation *consultation, const struct remedy *remedy)
{
	if (!passes(consultation, with_options(consultation, remedy)))
		return false;
	consultation->advice = (struct advice){
		.kinds = remedy->kinds,
		.options = remedy_options(remedy, consultation->base, consultation->arena),
		.options_go_first =
			remedy->overrules && consultation->origin->typed_tolerance_rules > 0,
	};
	return true;
}

static bool try_as_config(struct consultation *consultation, const struct remedy *remedy)
{
	struct arena *arena = consultation->arena;
	const struct strings lines = remedy_config(remedy, consultation->origin, arena);
	struct compare_spec *spec = ARENA_NEW(arena, struct compare_spec);
	struct comparison comparison = *consultation->base;
	struct error ignored;

	if (spec_with_lines(spec, &lines, consultation->origin, arena, &ignored) < 0)
		return false;
	spec->filter.test_path = comparison.spec->filter.test_path;
	comparison.spec = spec;
	if (is_same_comparison(consultation->base, &comparison) ||
	    !passes(consultation, comparison))
		return false;
	consultation->advice.config = lines;
	return true;
}

/* False if the place's syntax cannot say one of the values. */
static bool add_worded(struct strings *lines, const struct setting_place *place,
		       enum proposal_kind kind, const char *const *values, size_t count,
		       struct arena *arena)
{
	const char *heading = syntax_heading(place->syntax, kind);

	for (size_t i = 0; i < count && values[i]; i++) {
		const char *line = place->syntax->setting(kind, place->key, values[i], arena);

		if (!line)
			return false;
		if (i == 0 && heading)
			strings_add(arena, lines, heading);
		strings_add(arena, lines, line);
	}
	return true;
}

/* Such settings are laid over the spec as options are, so that is how they are tried. */
static bool try_in_own_syntax(struct consultation *consultation, const struct remedy *remedy)
{
	const struct setting_place *place = &consultation->origin->place;
	const struct {
		const char *const *values;
		size_t count;
	} settings[] = {
		[PROPOSE_RUN_DEPENDENT] = { remedy->run_dependent.items,
					    remedy->run_dependent.len },
		[PROPOSE_UNORDERED] = { remedy->unordered.items, remedy->unordered.len },
		[PROPOSE_TOLERANCE_RULE] = { remedy->tolerance_rules.items,
					     remedy->tolerance_rules.len },
		[PROPOSE_ABSOLUTE] = { &remedy->tolerance.absolute, 1 },
		[PROPOSE_RELATIVE] = { &remedy->tolerance.relative, 1 },
		[PROPOSE_DIGITS] = { &remedy->tolerance.digits, 1 },
	};
	struct strings lines = { 0 };

	for (enum proposal_kind kind = 0; kind < ARRAY_LEN(settings); kind++)
		if (!add_worded(&lines, place, kind, settings[kind].values, settings[kind].count,
				consultation->arena))
			return false;
	if (remedy->normalize_eol || !passes(consultation, with_options(consultation, remedy)))
		return false;
	consultation->advice.config = lines;
	return true;
}

static bool has_own_syntax(const struct spec_origin *origin)
{
	return origin->place.syntax && origin->place.syntax != &config_syntax;
}

/* True if there is no more to be found. */
static bool try_remedy(struct consultation *consultation, const struct remedy *remedy)
{
	if (consultation->advice.kinds.len == 0 && !try_as_options(consultation, remedy))
		return false;
	if (has_own_syntax(consultation->origin))
		return try_in_own_syntax(consultation, remedy);
	return !consultation->origin->config || try_as_config(consultation, remedy);
}

static void try_tolerances(struct consultation *consultation, const struct remedy *filter_rules,
			   const struct places *places, const struct line_matcher *matcher)
{
	for (enum tolerance_reach reach = 0; reach < REACH_COUNT; reach++) {
		struct remedy remedy = *filter_rules;

		if (places_remedy(&remedy, places, reach, matcher, consultation->arena) &&
		    try_remedy(consultation, &remedy))
			return;
	}
}

static void consult(struct consultation *consultation, const struct text_difference *text)
{
	struct remedy remedy = { 0 };
	struct places places;

	for (unsigned round = 0; text && round < MOST_ROUNDS; round++) {
		const enum outlook outlook =
			survey(&remedy, &places, text, consultation->comparer, consultation->arena);

		consultation->advice.is_only_order = outlook == OUTLOOK_ORDER && round == 0;
		if (outlook == OUTLOOK_NUMBERS)
			try_tolerances(consultation, &remedy, &places, text->matcher);
		if (outlook != OUTLOOK_FILTER)
			return;
		const struct comparison filtered = with_options(consultation, &remedy);
		struct difference rest;
		struct error no_verdict;

		if (compare(&rest, consultation->comparer, &filtered, consultation->arena,
			    &no_verdict) < 0)
			return;
		if (rest.same) {
			consultation->passed = filtered;
			try_remedy(consultation, &remedy);
			return;
		}
		text = rest.text;
	}
}

static struct strings copy_of(const struct strings *list, struct arena *arena)
{
	struct strings copy = { 0 };

	for (size_t i = 0; i < list->len; i++)
		strings_add(arena, &copy, arena_strdup(arena, list->items[i]));
	return copy;
}

const struct advice *advise(const struct difference *difference,
			    const struct comparison *comparison, const struct spec_origin *origin,
			    struct comparer *comparer, struct arena *arena)
{
	if (difference->same || difference->shape != SHAPE_TEXT || !difference->text)
		return NULL;
	struct consultation consultation = { comparison, origin, comparer, arena_new() };
	const struct advice *found = &consultation.advice;
	struct advice *advice = ARENA_NEW(arena, struct advice);

	consult(&consultation, difference->text);
	*advice = (struct advice){ copy_of(&found->kinds, arena), found->is_only_order,
				   copy_of(&found->options, arena), found->options_go_first,
				   copy_of(&found->config, arena) };
	advice->where =
		arena_printf(arena, "%s %s", has_own_syntax(origin) ? "in" : "at the end of",
			     origin->place.where ? origin->place.where : "the config");
	arena_free(consultation.arena);
	return advice;
}

static const char *kind_in_words(const struct advice *advice, struct arena *arena)
{
	if (advice->is_only_order)
		return "this looks like a real change, though only in the order of lines";
	if (advice->kinds.len == 0)
		return "this looks like a real change";
	return arena_printf(arena, "this looks like noise: %s",
			    strings_join(arena, &advice->kinds, ", "));
}

struct strings advice_lines(const struct advice *advice, enum advice_extent extent,
			    struct arena *arena)
{
	const char *options = shell_command(arena, &advice->options);
	const bool is_short = strlen(options) <= LONGEST_SAID_TWICE;
	const bool has_config =
		advice->config.len > 0 && (extent != ADVICE_OPTIONS_AND_CONFIG || is_short);
	const bool has_options = !has_config || (extent != ADVICE_CONFIG && is_short);
	struct strings lines = { 0 };

	strings_add(arena, &lines, kind_in_words(advice, arena));
	if (extent == ADVICE_KIND || advice->kinds.len == 0)
		return lines;
	if (has_options)
		strings_add(arena, &lines,
			    arena_printf(arena, "it passes with%s%s: %s",
					 extent == ADVICE_CONFIG ? " ttdiff's options" : "",
					 advice->options_go_first ? ", before any other -t" : "",
					 options));
	if (!has_config)
		return lines;
	strings_add(arena, &lines,
		    arena_printf(arena, "%s with these lines %s:", has_options ? "or" : "it passes",
				 advice->where));
	for (size_t i = 0; i < advice->config.len; i++)
		strings_add(arena, &lines, arena_printf(arena, "  %s", advice->config.items[i]));
	return lines;
}
