#include "advise/learn/rounding.h"

#include <math.h>

#include "advise/samples.h"
#include "number/scan.h"

enum { MAX_RULES = 4, MAX_COARSE_RULES = 8, LEAST_NOISY_PAIRS = 3 };

/* Outputs that were not seen must pass too; but a margin takes no amount far past `ample`. */
static const double margin = 10, ample = 1e-5;

/* Many files share a tolerance for errors up to so many times those of the median pair, and within
 * these bounds.  They were set on outputs of CalculiX and ABINIT. */
static const double outlier_gap = 100, least_limit = 1e-8, greatest_limit = 2e-5;
static const double max_last_digit = 2e-3; /* as a share of its number */

/* The lower bound for files that are nearly all blocks of like numbers: two units of a seventh
 * digit. */
static const double least_block_limit = 2e-6;

/* An absolute tolerance that is needed anyway may grow so far, to spare the files another kind. */
static const double max_absolute_growth = 1000, max_grown_absolute = 1e-10;

/* The sites that share the file's tolerance, and those that are too coarsely printed for that. */
struct pooled_noise {
	struct judgement shared, coarse;
};

static double looseness(const struct need *need)
{
	return fmax(need->other.absolute, fmax(need->large.relative, need->small.scaled));
}

static void move_to_absolute(struct error_sizes *sizes, double share, struct need *need,
			     double most)
{
	if (sizes->absolute > most || sizes->absolute >= share)
		return;
	need->other.absolute = fmax(need->other.absolute, sizes->absolute);
	*sizes = (struct error_sizes){ 0 };
}

/* Lean on the kinds of tolerance that the files need anyway: an absolute one up to `most`, and a
 * scaled one if `by_blocks`.  A last digit that was tipped here will elsewhere be the largest
 * number's. */
static void share_need(struct need *need, double most, bool by_blocks)
{
	move_to_absolute(&need->large, need->large.relative, need, most);
	move_to_absolute(&need->small, need->small.scaled, need, most);
	if (!by_blocks || need->large.scaled > greatest_limit)
		return;
	const double tipped = fmin(fmin(need->large.relative, need->large.scaled * margin),
				   least_block_limit / 2);

	need->small.scaled = fmax(need->small.scaled, fmax(need->large.scaled, tipped));
	need->small.absolute = fmax(need->small.absolute, need->large.absolute);
	need->small.relative = INFINITY;
	need->large = (struct error_sizes){ 0 };
}

/* Share the needs of the noisy pairs, and give the loosest that is no outlier's.  A drift in only a
 * few pairs of many has nothing to vouch for it. */
static double shared_limit(const struct judgement *judgements, size_t count,
			   const struct learner *learner)
{
	double *levels =
		ARENA_ARRAY(learner->scratch, double, learner->pairs->len + LEAST_NOISY_PAIRS);
	struct need all = { 0 };
	size_t in_blocks = 0;

	for (size_t i = 0; i < count; i++) {
		need_merge(&all, &judgements[i].need);
		for (size_t j = 0; j < judgements[i].sites.len; j++) {
			const struct need *need = &judgements[i].sites.items[j].need;

			in_blocks +=
				isfinite(need->large.scaled + need->other.scaled) ? need->count : 0;
		}
	}
	const bool by_blocks = all.small.scaled > 0 && in_blocks >= all.count - all.count / 10;
	const double most = fmin(all.other.absolute * max_absolute_growth, max_grown_absolute);

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < judgements[i].sites.len; j++) {
			share_need(&judgements[i].sites.items[j].need, most, by_blocks);
			levels[i] = fmax(levels[i], looseness(&judgements[i].sites.items[j].need));
		}
	}
	if (all.kinds & NOISE_DRIFT && learner->name_count > LEAST_NOISY_PAIRS)
		count = MAX(count, MAX(learner->name_count / 2, LEAST_NOISY_PAIRS));
	return fmin(fmax(median_error(levels, count) * outlier_gap,
			 by_blocks ? least_block_limit : least_limit),
		    greatest_limit);
}

/* Round-off goes both ways.  If all the larger errors go one way, in many pairs, that is a bug. */
static bool is_one_way(const struct learner *learner)
{
	struct name_count names = { 0 };
	unsigned ways = 0, ways_in_size = 0;

	for (const struct sample *sample = learner->samples;
	     sample < learner->samples + learner->pairs->len; sample++) {
		for (size_t i = 0; !sample->pair->is_one_build && i < sample->changes.len; i++) {
			const struct changed_line *change = &sample->changes.items[i];

			if (!change->first.ptr || !change->other.ptr)
				continue;
			struct number_scanner first = number_scanner_for(change->first);
			struct number_scanner other = number_scanner_for(change->other);

			for (struct decimal a, b;
			     scan_number(&first, &a) && scan_number(&other, &b);) {
				const double before = decimal_to_double(&a),
					     after = decimal_to_double(&b);
				const double growth = after / before - 1;

				if (!(fabs(growth) > least_limit && fabs(growth) < max_last_digit))
					continue;
				ways |= 1U << (after > before);
				ways_in_size |= 1U << (growth > 0);
				count_name(&names, sample);
			}
		}
	}
	return (ways != 3 || ways_in_size != 3) && names.count > LEAST_NOISY_PAIRS &&
	       is_most(learner, names);
}

static void pool(struct pooled_noise *out, const struct judgement *judgements, size_t count,
		 const struct learner *learner)
{
	const bool is_bug = is_one_way(learner);
	const double limit =
		learner->name_count > 1 ? shared_limit(judgements, count, learner) : INFINITY;

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < judgements[i].sites.len; j++) {
			struct noisy_site *noisy = &judgements[i].sites.items[j];
			const struct judgement one = { .sites = { noisy, 1 }, .need = noisy->need };

			if (noisy->need.count == 0 ||
			    (is_bug && looseness(&noisy->need) > least_limit))
				continue;
			if (looseness(&noisy->need) <= limit)
				judgement_merge(&out->shared, &one, learner->arena);
			else if (*noisy->site.selector && !(noisy->need.kinds & NOISE_DRIFT))
				judgement_merge(&out->coarse, &one, learner->arena);
		}
	}
}

static int judge_pairs(struct pooled_noise *out, struct learner *learner, struct error *err)
{
	struct judgement *judgements =
		ARENA_ARRAY(learner->scratch, struct judgement, learner->pairs->len);
	size_t count = 0;

	for (size_t i = 0; i < learner->pairs->len; i++) {
		const struct sample *sample = &learner->samples[i];
		const struct comparison comparison = comparison_of(sample);
		struct noise *noise = noise_new(false, learner->scratch);

		if (sample->difference.same)
			continue;
		if (noise_gather(noise, &(struct other_changes){ 0 }, &sample->difference,
				 &comparison, learner->comparer, learner->scratch, err) < 0)
			return -1;
		judgements[count] = noise_judge(noise);
		/* A rule that is added after the one that covers these would not reach them. */
		for (size_t j = 0; sample->difference.text && j < judgements[count].sites.len; j++)
			if (judgements[count].sites.items[j].site.is_under_rule)
				judgements[count].sites.items[j].need = (struct need){ 0 };
		count += judgements[count].need.count > 0;
	}
	pool(out, judgements, count, learner);
	return 0;
}

/* In lines and values.  A pair that cannot be compared is worse than any that can. */
static size_t count_left(const struct learner *learner)
{
	size_t count = 0;

	for (size_t i = 0; i < learner->pairs->len; i++) {
		const struct sample *sample = &learner->samples[i];

		if (!sample->difference.same && sample->difference.shape == SHAPE_BYTES)
			count += UINT32_MAX;
		count += sample->difference.text ? sample->changes.len :
						   sample->difference.values.total;
	}
	return count;
}

static void add_tolerances(struct learner *learner, const struct judgement *judgement,
			   struct tolerance_request request, bool only_rules)
{
	struct proposals proposals;

	request.lacks_scaled = !syntax_can_say(learner->syntax, PROPOSE_SCALED, learner->arena);
	if (!syntax_can_say(learner->syntax, PROPOSE_EXACT_INTEGERS, learner->arena))
		for (size_t i = 0; i < learner->pairs->len; i++)
			request.largest_integer =
				fmax(request.largest_integer,
				     largest_integer_in(learner->pairs->items[i].first.text));
	if (propose_tolerances(&proposals, judgement, request, learner->arena))
		for (size_t i = 0; i < proposals.len; i++)
			if (!only_rules || proposals.items[i].kind == PROPOSE_TOLERANCE_RULE)
				learner_add(learner, proposals.items[i]);
}

/* Put those for `noise` in place of all settings from `start` on. */
static int try_tolerances(size_t *left, struct learner *learner, size_t start,
			  const struct pooled_noise *noise, bool with_rules, struct error *err)
{
	learner_remove(learner, start, learner->settings.len);
	if (with_rules)
		add_tolerances(learner, &noise->coarse,
			       (struct tolerance_request){ NOISE_MARGIN, MAX_COARSE_RULES }, true);
	add_tolerances(
		learner, &noise->shared,
		(struct tolerance_request){
			fmax(NOISE_MARGIN, fmin(margin, ample / looseness(&noise->shared.need))),
			with_rules ? MAX_RULES : 0 },
		false);
	if (learner_compare(learner, err) < 0)
		return -1;
	*left = count_left(learner);
	return 0;
}

/* Rules are narrower, so they are taken unless a tolerance for the whole file settles more.  One
 * that settles nothing would only loosen. */
int learn_tolerances(struct learner *learner, struct error *err)
{
	static const struct pooled_noise none;
	const size_t start = learner->settings.len;
	const bool has_rules =
		syntax_can_say(learner->syntax, PROPOSE_TOLERANCE_RULE, learner->arena);
	struct pooled_noise noise = none;
	size_t left, left_with_rules = SIZE_MAX;

	if (learner_compare(learner, err) < 0 || judge_pairs(&noise, learner, err) < 0)
		return -1;
	const size_t left_before = count_left(learner);

	if (try_tolerances(&left, learner, start, &noise, false, err) < 0 ||
	    (has_rules && try_tolerances(&left_with_rules, learner, start, &noise, true, err) < 0))
		return -1;
	if (MIN(left, left_with_rules) >= left_before)
		return try_tolerances(&left, learner, start, &none, false, err);
	return left < left_with_rules ? try_tolerances(&left, learner, start, &noise, false, err) :
					0;
}
