#include "advise/advice/advice.h"

#include <sys/stat.h>

#include "advise/advice/remedy.h"
#include "advise/advice/survey.h"
#include "base/escape.h"
#include "compare/settings.h"

enum {
	MAX_ROUNDS = 6, /* of new filter rules, and of further samples: each costs a diff */
	MAX_FILTER_RULES = 20,
	MAX_RULES = 3, /* more are no longer advice that one reads */
	MAX_TIMES_MEAN = 30, /* a larger error may be unlike the others */
	MAX_SAID_TWICE = 60,
	MAX_WATCHED_BYTES = 2 << 20, /* to see every number costs several times a comparison */
};

#define MARGIN_NOTE "the tolerance is twice the largest error, rounded up"
_Static_assert(NOISE_MARGIN == 2, "the note gives the margin");

struct advisor {
	const struct comparison *base;
	const struct spec_origin *origin;
	struct comparer *comparer;
	struct arena *arena, *scratch; /* only the first outlives advise() */
	bool is_large; /* a table or a tree, of which only the examples of its movements are judged
			*/
	struct remedy filters;
	struct difference filtered; /* what is left under those */
	struct survey survey; /* of that; of a table or a tree, only the noise and the others */
};

/* Without `needs_rest`, `out` has only the verdict. */
static bool try_comparison(struct difference *out, const struct advisor *advisor,
			   struct comparison comparison, bool needs_rest)
{
	struct error no_verdict;

	comparison.verdict_only = !needs_rest;
	comparison.reach = NULL;
	return compare(out, advisor->comparer, &comparison, advisor->scratch, &no_verdict) == 0;
}

static struct comparison comparison_with(const struct advisor *advisor,
					 const struct proposals *proposals)
{
	return with_options(proposals, advisor->base, advisor->origin, advisor->scratch);
}

static size_t changed_lines(const struct difference *difference)
{
	size_t count = 0;

	for (size_t i = 0; difference->text && i < difference->text->hunks.len; i++)
		count += MAX(difference->text->hunks.items[i].standard.count,
			     difference->text->hunks.items[i].actual.count);
	return count;
}

/* Examples are the extremes, so they cannot tell a drift from an outlier.  The mean error can. */
static bool may_have_outlier(const struct movements *movements)
{
	double largest = 0, sum = 0, count = 0;

	for (size_t i = 0; i < movements->len; i++) {
		const struct movement *movement = movements->items[i];

		count += (double)movement_count(movement);
		if (movement->error_sum == 0)
			continue;
		largest = MAX(largest, movement->examples[EXAMPLE_LARGEST].size / movement->scale);
		sum += movement->error_sum / movement->scale;
	}
	return largest * count > sum * MAX_TIMES_MEAN;
}

static bool add_examples(struct noise *noise, const struct advisor *advisor)
{
	const struct movements *movements = &advisor->filtered.movements;
	struct noise_site site = { "" };
	struct error ignored;

	if (spec_tolerance(&site.in_force, advisor->base->spec, &ignored) < 0)
		return false;
	for (size_t i = 0; i < movements->len; i++) {
		const struct movement *movement = movements->items[i];

		for (size_t kind = 0; kind < EXAMPLE_KINDS; kind++) {
			const struct moved_value *value = &movement->examples[kind].value;
			struct noise_sample sample =
				sample_of_doubles(value->standard, value->actual);

			if (movement->examples[kind].count == 0)
				continue;
			sample.must_be_equal |= value->is_word;
			sample.scale = sample.file_scale = movement->scale;
			sample.is_scale_shared = true;
			noise_add(noise, &site, &sample);
		}
	}
	const struct judgement judgement = noise_judge(noise);

	return judgement.change_count == 0 &&
	       (judgement.cutoff == 0 || !may_have_outlier(movements));
}

/* Survey the difference, and again under any filter rules that this finds.  False on trouble. */
static bool find_filters(struct advisor *advisor)
{
	struct survey *survey = &advisor->survey;
	const struct proposals *rules = &advisor->filters.proposals;
	struct error ignored;

	for (unsigned round = 0; round < MAX_ROUNDS && rules->len <= MAX_FILTER_RULES; round++) {
		const size_t known = rules->len;

		*survey = (struct survey){
			advisor->filtered.text, advisor->base->spec->filter.test_path,
			&advisor->filters,	noise_new(false, advisor->scratch),
			advisor->comparer,	advisor->arena,
			advisor->scratch
		};
		if (advisor->filtered.same)
			return true;
		if (advisor->is_large)
			return add_examples(survey->noise, advisor);
		if (!survey->text)
			return noise_gather(survey->noise, &survey->others, &advisor->filtered,
					    advisor->base, advisor->comparer, advisor->scratch,
					    &ignored) == 0;
		survey_lines(survey, survey->text);
		if (rules->len == known)
			return true;
		if (!try_comparison(&advisor->filtered, advisor, comparison_with(advisor, rules),
				    true))
			return false;
	}
	return false;
}

/* Whether just the changes are left: no noise, and none of them hidden. */
static bool leaves_only(const struct difference *rest, size_t change_count,
			const struct advisor *advisor)
{
	struct noise *noise = noise_new(false, advisor->scratch);
	struct other_changes others = { 0 };

	if (rest->same || change_count == 0)
		return rest->same && change_count == 0;
	if (!rest->text)
		return rest->values.total == change_count;
	if (changed_lines(rest) > change_count)
		return false;
	noise_gather_text(noise, &others, rest->text, advisor->scratch);
	const struct judgement left = noise_judge(noise);

	return left.need.count + left.change_count + others.count == change_count;
}

static bool has_own_syntax(const struct spec_origin *origin)
{
	return origin->place.syntax && origin->place.syntax != &config_syntax;
}

/* Settings in another syntax are laid over the spec as options are, and need no second trial. */
static bool lines_will_do(const struct advisor *advisor, const struct remedy *remedy,
			  size_t change_count)
{
	struct comparison comparison = comparison_with(advisor, &remedy->proposals);
	struct compare_spec spec;
	struct difference rest;
	struct error ignored;

	if (has_own_syntax(advisor->origin))
		return true;
	if (spec_with_lines(&spec, &remedy->config, advisor->origin, advisor->scratch, &ignored) <
	    0)
		return false;
	spec.filter.test_path = comparison.spec->filter.test_path;
	if (comparison.filtered == advisor->base->filtered && specs_agree(&spec, comparison.spec))
		return true;
	comparison.spec = &spec;
	comparison.filtered = advisor->base->filtered;
	return try_comparison(&rest, advisor, comparison, change_count > 0) &&
	       leaves_only(&rest, change_count, advisor);
}

static void word_remedy(struct remedy *remedy, const struct advisor *advisor, size_t change_count)
{
	const struct spec_origin *origin = advisor->origin;
	struct arena *arena = advisor->arena;

	remedy->options = remedy_options(&remedy->proposals, advisor->base, arena);
	remedy->options_go_first = remedy->proposals.overrules && origin->typed_tolerance_rules > 0;
	remedy->where =
		arena_printf(arena, "%s %s", has_own_syntax(origin) ? "in" : "at the end of",
			     origin->place.where ? origin->place.where : "the config");
	remedy->comment = (origin->place.syntax ? origin->place.syntax : &config_syntax)->comment;
	if (origin->config || has_own_syntax(origin))
		remedy->config = remedy_lines(&remedy->proposals, origin, arena);
	if (remedy->config.len > 0 && !lines_will_do(advisor, remedy, change_count))
		remedy->config.len = 0;
}

/* The filter rules and tolerances together. */
static bool propose(struct remedy *out, const struct advisor *advisor,
		    const struct judgement *judgement, struct tolerance_request request)
{
	*out = (struct remedy){ 0 };
	if (!propose_tolerances(&out->proposals, judgement, request, advisor->arena))
		return false;
	for (size_t i = 0; i < advisor->filters.proposals.len; i++)
		VEC_PUSH(advisor->arena, &out->proposals, advisor->filters.proposals.items[i]);
	strings_extend(advisor->arena, &out->kinds, &advisor->filters.kinds);
	need_name_kinds(&judgement->need, &out->kinds, advisor->arena);
	return out->proposals.len > 0;
}

/* A sample is taken to stand for the rest until a comparison shows lines that it does not pass. */
static bool find_remedy(struct remedy *out, struct judgement *judgement, bool *is_sample,
			struct advisor *advisor, struct tolerance_request request)
{
	struct survey *survey = &advisor->survey;

	for (unsigned round = 0; round < MAX_ROUNDS; round++) {
		*judgement = noise_judge(survey->noise);
		const size_t changes = judgement->change_count + survey->others.count;
		struct difference rest = advisor->filtered;

		*is_sample |= survey->is_sample;
		if (changes > MAX_CHANGES_AMONG_NOISE || !propose(out, advisor, judgement, request))
			return false;
		if (judgement->need.count > 0 &&
		    !try_comparison(&rest, advisor, comparison_with(advisor, &out->proposals),
				    survey->is_sample || changes > 0))
			return false;
		if (!survey->is_sample || rest.same)
			return leaves_only(&rest, changes, advisor);
		if (!rest.text || rest.text->standard.len != survey->text->standard.len)
			return false;
		const size_t filters = advisor->filters.proposals.len;

		survey_lines(survey, rest.text);
		if (advisor->filters.proposals.len > filters &&
		    !(try_comparison(&advisor->filtered, advisor,
				     comparison_with(advisor, &advisor->filters.proposals), true) &&
		      find_filters(advisor)))
			return false;
	}
	return false;
}

struct advice advice_of(const struct judgement *judgement, struct remedy remedy,
			struct arena *arena)
{
	struct advice advice = { .partial = remedy,
				 .noise_count = judgement->need.count,
				 .change_count = judgement->change_count };

	if (judgement->change_count == 0)
		return (struct advice){ remedy };
	for (size_t i = 0; i < judgement->outlier_count; i++) {
		const struct discrepancy *outlier = &judgement->outliers[i];

		strings_add(arena, &advice.changes,
			    arena_printf(arena, "%s: %s became %s", outlier->where,
					 outlier->standard, outlier->actual));
	}
	return advice;
}

static bool can_say(const struct advisor *advisor, enum proposal_kind kind)
{
	const struct syntax *syntax = advisor->origin->place.syntax;

	return !syntax || syntax_can_say(syntax, kind, advisor->scratch);
}

static struct advice consult(struct advisor *advisor, const struct difference *difference)
{
	const bool has_rules = can_say(advisor, PROPOSE_TOLERANCE_RULE);
	struct tolerance_request request = { NOISE_MARGIN, has_rules ? MAX_RULES : 0,
					     !can_say(advisor, PROPOSE_SCALED) };
	const struct other_changes *others = &advisor->survey.others;
	struct judgement judgement;
	struct remedy remedy;
	bool is_sample = false;

	if (!find_filters(advisor))
		return (struct advice){ 0 };
	/* A rule may miss its numbers, or take the largest away from the scale of the others. */
	while (!find_remedy(&remedy, &judgement, &is_sample, advisor, request)) {
		if (request.lacks_scaled && request.max_rules == 0)
			return (struct advice){ 0 };
		request.lacks_scaled |= request.max_rules == 0;
		request.max_rules = 0;
	}
	judgement.change_count += others->count;
	word_remedy(&remedy, advisor, judgement.change_count);
	struct advice advice = advice_of(&judgement, remedy, advisor->arena);

	if (others->first)
		strings_add(advisor->arena, &advice.changes,
			    arena_strdup(advisor->arena, others->first));
	advice.noise_count += changed_lines(difference) -
			      MIN(changed_lines(difference), changed_lines(&advisor->filtered));
	advice.is_count_a_minimum = is_sample;
	return advice;
}

static void guess_order(struct advice *advice, const struct text_difference *text,
			const struct spec_origin *origin, struct arena *arena)
{
	const struct proposals rules = guess_order_rules(text, arena);
	const struct strings lines = remedy_lines(&rules, origin, arena);

	if (lines.len > 0)
		*advice = (struct advice){ 0 };
	for (size_t i = 0; i < lines.len; i++)
		strings_add(arena, &advice->order_guess,
			    arena_printf(arena, "# %s", lines.items[i]));
}

static bool is_large(const struct side *side)
{
	struct stat status;

	if (side->text.ptr)
		return side->text.len > MAX_WATCHED_BYTES;
	return stat(side->path, &status) == 0 && status.st_size > MAX_WATCHED_BYTES;
}

const struct advice *advise(const struct difference *difference,
			    const struct comparison *comparison, const struct spec_origin *origin,
			    struct comparer *comparer, struct arena *arena)
{
	const bool has_values = difference->shape == SHAPE_TABLE || difference->shape == SHAPE_TREE;

	if (difference->same || difference->is_one_sided || difference->trouble ||
	    (!difference->text && !has_values))
		return NULL;
	struct advisor advisor = { comparison,
				   origin,
				   comparer,
				   arena,
				   arena_new(),
				   has_values && is_large(&comparison->standard),
				   .filtered = *difference };
	struct advice *advice = ARENA_NEW(arena, struct advice);

	*advice = consult(&advisor, difference);
	/* Lines that have moved look like changes, and the noise between them is an accident. */
	if (advice->whole.kinds.len == 0 && advisor.filtered.text)
		guess_order(advice, advisor.filtered.text, origin, arena);
	arena_free(advisor.scratch);
	/* A few examples can show that all is noise, but not that something is not. */
	return advisor.is_large && advice->whole.kinds.len == 0 ? NULL : advice;
}

static bool has_tolerance(const struct remedy *remedy)
{
	for (size_t i = 0; i < remedy->proposals.len; i++)
		if (remedy->proposals.items[i].kind >= PROPOSE_TOLERANCE_RULE)
			return true;
	return false;
}

/* `subject` is what passes: "it passes". */
static void add_settings(struct strings *lines, const struct remedy *remedy, const char *subject,
			 enum advice_extent extent, struct arena *arena)
{
	const char *options = shell_command(arena, &remedy->options);
	const bool is_short = strlen(options) <= MAX_SAID_TWICE;
	const bool has_config =
		remedy->config.len > 0 && (extent != ADVICE_OPTIONS_AND_CONFIG || is_short);
	const bool has_options = !has_config || (extent != ADVICE_CONFIG && is_short);

	if (has_options)
		strings_add(arena, lines,
			    arena_printf(arena, "%s with%s%s: %s", subject,
					 extent == ADVICE_CONFIG ? " ttdiff's options" : "",
					 remedy->options_go_first ? ", before any other -t" : "",
					 options));
	if (has_config)
		strings_add(arena, lines,
			    arena_printf(arena, "%s with these lines %s:",
					 has_options ? "or" : subject, remedy->where));
	if (has_tolerance(remedy))
		strings_add(arena, lines,
			    has_config ? arena_printf(arena, "  %s " MARGIN_NOTE, remedy->comment) :
					 MARGIN_NOTE);
	for (size_t i = 0; has_config && i < remedy->config.len; i++)
		strings_add(arena, lines, arena_printf(arena, "  %s", remedy->config.items[i]));
}

static void add_partial(struct strings *lines, const struct advice *advice,
			enum advice_extent extent, struct arena *arena)
{
	const bool is_one = advice->noise_count == 1;
	const size_t unnamed =
		advice->change_count - MIN(advice->change_count, advice->changes.len);

	add_settings(lines, &advice->partial,
		     arena_printf(arena, "%s%zu difference%s noise (%s) and pass%s",
				  advice->is_count_a_minimum ? "at least " : "",
				  advice->noise_count, is_one ? " is" : "s are",
				  strings_join(arena, &advice->partial.kinds, ", "),
				  is_one ? "es" : ""),
		     extent, arena);
	for (size_t i = 0; i < advice->changes.len; i++)
		strings_add(
			arena, lines,
			arena_printf(arena, "this one is not noise: %s", advice->changes.items[i]));
	if (unnamed > 0)
		strings_add(arena, lines,
			    arena_printf(arena, "nor %s %zu more", unnamed == 1 ? "is" : "are",
					 unnamed));
}

struct strings advice_lines(const struct advice *advice, enum advice_extent extent,
			    struct arena *arena)
{
	struct strings lines = { 0 };

	if (advice->whole.kinds.len > 0) {
		strings_add(arena, &lines,
			    arena_printf(arena, "this looks like noise: %s",
					 strings_join(arena, &advice->whole.kinds, ", ")));
		if (extent != ADVICE_KIND)
			add_settings(&lines, &advice->whole, "it passes", extent, arena);
	} else if (advice->order_guess.len > 0) {
		strings_add(
			arena, &lines,
			"only the order of lines has changed; if that is no result, a guess is:");
		for (size_t i = 0; i < advice->order_guess.len; i++)
			strings_add(arena, &lines,
				    arena_printf(arena, "  %s", advice->order_guess.items[i]));
	} else {
		strings_add(arena, &lines, "this looks like a real change");
		if (advice->partial.kinds.len > 0 && extent != ADVICE_KIND)
			add_partial(&lines, advice, extent, arena);
	}
	return lines;
}
