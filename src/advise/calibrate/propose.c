#include "advise/calibrate/propose.h"

#include <math.h>

#include "compare/sides.h"

enum { MAX_RULES = 8, MAX_SHARERS_FOR_EACH = 4 };

static const double near_factor = 2, alike_factor = 10, far_factor = 100;
static const double negligible = 1e-12; /* all noise below this is alike */

/* The margin shrinks, as far as the usual one of advice, to keep a tolerance within this. */
static const double max_amount = 1e-5;

struct member {
	struct measured_output *output;
	struct compare_spec spec; /* with what has been proposed so far */
	struct judgement noise; /* that fails under it */
	struct proposals declined; /* shared ones that are far looser than it needs */
};

struct members {
	VEC_OF(struct member *);
};

struct groups {
	VEC_OF(struct members *);
};

struct proposer {
	struct proposed_settings *out;
	struct comparer *comparer;
	struct arena *arena;
};

static int measure(const struct proposer *self, struct member *member, struct error *err)
{
	member->noise = (struct judgement){ 0 };
	return spread_gather(&member->noise, member->output, &member->spec, self->comparer,
			     self->arena, err);
}

static struct groups group_by_place(const struct members *all, bool is_shared, struct arena *arena)
{
	struct groups groups = { 0 };
	struct map by_place = { 0 };

	for (size_t i = 0; i < all->len; i++) {
		const struct measured_output *output = all->items[i]->output;
		const struct setting_place *place = is_shared ? &output->shared : &output->own;
		const struct slice name =
			slice_of(arena_printf(arena, "%s\n%s", place->where, place->key));
		struct members *group = map_get(&by_place, name);

		if (!group) {
			group = ARENA_NEW(arena, struct members);
			map_put(arena, &by_place, name, group);
			VEC_PUSH(arena, &groups, group);
		}
		VEC_PUSH(arena, group, all->items[i]);
	}
	return groups;
}

/* Lay `proposals` over each member.  A rule that does not fit one, for want of its column, is an
 * error of the comparison, and so is turned down like one that leaves too much. */
static bool try_proposals(const struct proposer *self, const struct members *group,
			  const struct proposals *proposals, bool must_settle)
{
	struct member *tried = ARENA_ARRAY(self->arena, struct member, group->len);
	struct error unfit;

	for (size_t i = 0; i < group->len; i++) {
		tried[i] = *group->items[i];
		tried[i].spec = spec_with_proposals(&group->items[i]->spec, proposals, self->arena);
		if (measure(self, &tried[i], &unfit) < 0 ||
		    (must_settle && tried[i].noise.need.count > 0))
			return false;
	}
	for (size_t i = 0; i < group->len; i++)
		*group->items[i] = tried[i];
	return true;
}

static void add_placed(const struct proposer *self, struct placed_proposals placed,
		       const struct members *sources)
{
	const char *first = sources->items[0]->output->test;
	const char *origin = sources->len == 1 ? first :
						 arena_printf(self->arena, "%s and %zu more", first,
							      sources->len - 1);

	for (size_t i = 0; i < placed.proposals.len; i++) {
		struct proposal *proposal = &placed.proposals.items[i];

		if (proposal->kind != PROPOSE_EXACT_INTEGERS)
			proposal->evidence = arena_printf(self->arena, "measured in %s: %s", origin,
							  proposal->evidence);
	}
	if (placed.proposals.len > 0)
		VEC_PUSH(self->arena, self->out, placed);
}

static double margin_for(const struct judgement *noise)
{
	const double level = fmax(noise->need.large.relative, noise->need.small.scaled);

	return level * CALIBRATION_MARGIN <= max_amount ? CALIBRATION_MARGIN :
							  fmax(max_amount / level, NOISE_MARGIN);
}

static struct judgement noise_of(const struct members *group, struct arena *arena)
{
	struct judgement noise = { 0 };

	for (size_t i = 0; i < group->len; i++)
		judgement_merge(&noise, &group->items[i]->noise, arena);
	return noise;
}

static double largest_integer_of(const struct members *group)
{
	struct arena *arena = arena_new();
	double largest = 0;

	for (size_t i = 0; i < group->len; i++) {
		const struct measured_output *output = group->items[i]->output;
		struct side usual = output->usual;
		struct error reported_by_measure;

		if (side_convert(&usual, output->spec, arena, &reported_by_measure) == 0)
			largest = fmax(largest, largest_integer_in(usual.text));
		arena_reset(arena);
	}
	arena_free(arena);
	return largest;
}

/* Find for a place that all of `group` have what `noise` needs, and lay it over them. */
static bool propose(const struct proposer *self, struct placed_proposals *placed,
		    const struct members *group, const struct judgement *noise, size_t max_rules,
		    bool must_settle)
{
	const struct syntax *syntax = placed->place.syntax;
	struct tolerance_request request = {
		margin_for(noise),
		syntax && syntax_can_say(syntax, PROPOSE_TOLERANCE_RULE, self->arena) ? max_rules :
											0,
		!syntax || !syntax_can_say(syntax, PROPOSE_SCALED, self->arena)
	};

	if (syntax && !syntax_can_say(syntax, PROPOSE_EXACT_INTEGERS, self->arena))
		request.largest_integer = largest_integer_of(group);
	while (!propose_tolerances(&placed->proposals, noise, request, self->arena) ||
	       !try_proposals(self, group, &placed->proposals, must_settle)) {
		if (request.max_rules == 0)
			return false;
		request.max_rules = 0;
	}
	return true;
}

static double relative_of(const struct member *member)
{
	return member->noise.need.large.relative;
}

static double scaled_of(const struct member *member)
{
	return member->noise.need.small.scaled;
}

/* Of the members that have any; else 0. */
static double median_of(const struct members *group, double (*size_of)(const struct member *),
			struct arena *arena)
{
	double *sizes = ARENA_ARRAY(arena, double, group->len);
	size_t count = 0;

	for (size_t i = 0; i < group->len; i++)
		if (size_of(group->items[i]) > 0)
			sizes[count++] = size_of(group->items[i]);
	return median_error(sizes, count);
}

/* An absolute tolerance has units, and would blind a test whose numbers are all small.  So it is
 * shared only if every output needs about the same. */
static bool shares_absolute(const struct members *group)
{
	double least = INFINITY, most = 0;

	for (size_t i = 0; i < group->len; i++) {
		least = fmin(least, group->items[i]->noise.need.other.absolute);
		most = fmax(most, group->items[i]->noise.need.other.absolute);
	}
	return most <= least * alike_factor;
}

/* What a group can share, by how each member's noise compares with the median. */
struct sharing {
	struct judgement noise;
	struct members sources; /* of that noise */
	struct members quiet, sharers; /* those with far less noise; and all the others */
	bool leaves_noise;
};

/* Add the kinds of `member`'s noise that are within `limits`. */
static void share_noise(struct sharing *sharing, struct member *member, struct error_sizes limits,
			struct arena *arena)
{
	struct judgement part = { 0 };

	for (size_t i = 0; i < member->noise.sites.len; i++) {
		struct noisy_site noisy = member->noise.sites.items[i];
		struct need *need = &noisy.need;
		const struct {
			struct error_sizes *sizes;
			bool is_over;
		} kinds[] = { { &need->large, need->large.relative > limits.relative },
			      { &need->small, need->small.scaled > limits.scaled },
			      { &need->other, need->other.absolute > limits.absolute } };

		for (size_t j = 0; j < ARRAY_LEN(kinds); j++) {
			if (kinds[j].is_over)
				*kinds[j].sizes = (struct error_sizes){ 0 };
			sharing->leaves_noise |= kinds[j].is_over;
		}
		if (need->large.absolute + need->small.absolute + need->other.absolute == 0)
			continue;
		VEC_PUSH(arena, &part.sites, noisy);
		need_merge(&part.need, need);
	}
	if (part.sites.len > 0)
		VEC_PUSH(arena, &sharing->sources, member);
	judgement_merge(&sharing->noise, &part, arena);
}

static struct sharing sharing_of(const struct members *group, struct arena *arena)
{
	const double median = median_of(group, relative_of, arena);
	const struct error_sizes limits = {
		shares_absolute(group) ? INFINITY : 0, fmax(median * near_factor, negligible),
		fmax(median_of(group, scaled_of, arena) * near_factor, negligible)
	};
	struct sharing sharing = { 0 };

	for (size_t i = 0; i < group->len; i++) {
		struct member *member = group->items[i];
		const double own = relative_of(member);

		if (own > 0 && fmax(own, negligible) * far_factor < median) {
			VEC_PUSH(arena, &sharing.quiet, member);
		} else {
			VEC_PUSH(arena, &sharing.sharers, member);
			share_noise(&sharing, member, limits, arena);
		}
	}
	return sharing;
}

static struct members noisy_members(const struct members *group, struct arena *arena)
{
	struct members noisy = { 0 };

	for (size_t i = 0; i < group->len; i++)
		if (group->items[i]->noise.need.count > 0)
			VEC_PUSH(arena, &noisy, group->items[i]);
	return noisy;
}

/* Nothing is shared unless a good part of the group needs it.  An amount gives way to an output's
 * own, but a shared rule does so only to a rule before it in the same file. */
static void propose_shared(const struct proposer *self, const struct members *group)
{
	const struct measured_output *first = group->items[0]->output;
	const bool has_own_files = strcmp(first->own.where, first->shared.where) != 0;
	const struct sharing sharing = sharing_of(group, self->arena);
	const bool has_rules = sharing.quiet.len == 0 && !(has_own_files && sharing.leaves_noise);
	const size_t count = sharing.sources.len;
	struct placed_proposals placed = { first->shared };

	if ((count < 2 || count * MAX_SHARERS_FOR_EACH < group->len) &&
	    !(has_own_files && count == group->len))
		return;
	if (!propose(self, &placed, &sharing.sharers, &sharing.noise, has_rules ? MAX_RULES : 0,
		     false))
		return;
	add_placed(self, placed, &sharing.sources);
	for (size_t i = 0; i < sharing.quiet.len; i++)
		sharing.quiet.items[i]->declined = placed.proposals;
}

/* Set, as they are now, the amounts that `member` would otherwise take from the shared place. */
static void keep_amounts(struct proposals *own, const struct member *member, struct arena *arena)
{
	for (size_t i = 0; i < member->declined.len; i++) {
		const enum proposal_kind kind = member->declined.items[i].kind;
		const struct setting *amount = kind == PROPOSE_RELATIVE ? &member->spec.relative :
					       kind == PROPOSE_SCALED	? &member->spec.scaled :
									  NULL;

		for (size_t j = 0; j < own->len; j++)
			amount = own->items[j].kind == kind ? NULL : amount;
		if (amount)
			VEC_PUSH(arena, own,
				 (struct proposal){ kind, amount->text ? amount->text : "0",
						    "far less noise than in the others" });
	}
}

static void propose_own(const struct proposer *self, const struct members *group,
			struct measured_outputs *unsettled)
{
	const struct members noisy = noisy_members(group, self->arena);
	const struct judgement noise = noise_of(&noisy, self->arena);
	struct placed_proposals placed = { group->items[0]->output->own };

	if (noisy.len == 0)
		return;
	if (propose(self, &placed, group, &noise, MAX_RULES, true)) {
		for (size_t i = 0; i < noisy.len; i++)
			keep_amounts(&placed.proposals, noisy.items[i], self->arena);
		/* The rules of a test's own file come after those that it inherits. */
		if (placed.proposals.overrules)
			placed.place.where = group->items[0]->output->shared.where;
		add_placed(self, placed, &noisy);
		return;
	}
	for (size_t i = 0; i < noisy.len; i++)
		VEC_PUSH(self->arena, unsettled, noisy.items[i]->output);
}

static bool has_other_own_place(const struct members *group)
{
	const struct measured_output *first = group->items[0]->output;

	return strcmp(first->own.where, first->shared.where) != 0 ||
	       strcmp(first->own.key, first->shared.key) != 0;
}

int calibration_propose(struct proposed_settings *out, struct measured_outputs *unsettled,
			const struct measured_outputs *outputs, struct comparer *comparer,
			struct arena *arena, struct error *err)
{
	const struct proposer self = { out, comparer, arena };
	struct members all = { 0 };

	for (size_t i = 0; i < outputs->len; i++) {
		struct member *member = ARENA_NEW(arena, struct member);

		*member = (struct member){ outputs->items[i], *outputs->items[i]->spec };
		if (measure(&self, member, err) < 0)
			return -1;
		VEC_PUSH(arena, &all, member);
	}
	const struct groups shared = group_by_place(&all, true, arena);
	const struct groups own = group_by_place(&all, false, arena);

	for (size_t i = 0; i < shared.len; i++)
		if (has_other_own_place(shared.items[i]))
			propose_shared(&self, shared.items[i]);
	for (size_t i = 0; i < own.len; i++)
		propose_own(&self, own.items[i], unsettled);
	for (size_t i = 0; i < all.len; i++)
		all.items[i]->output->proposed = all.items[i]->spec;
	return 0;
}
