#include "advise/calibrate/propose.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RULES = 8 };

/* Noise is alike up to this many times the median of the outputs. */
static const double alike_factor = 10;

struct member {
	struct measured_output *output;
	struct compare_spec spec; /* with what has been proposed so far */
	struct judgement noise; /* that fails under it */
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
		tried[i].output = group->items[i]->output;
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

/* Propose at `place`, which all of `group` have, what `noise` needs.  It is that of `sources`. */
static bool propose(const struct proposer *self, const struct setting_place *place,
		    const struct members *group, const struct members *sources,
		    const struct judgement *noise, bool must_settle)
{
	const struct syntax *syntax = place->syntax ? place->syntax : &config_syntax;
	const bool has_rules =
		place->syntax && syntax_can_say(syntax, PROPOSE_TOLERANCE_RULE, self->arena);
	struct tolerance_request request = {
		CALIBRATION_MARGIN, has_rules ? MAX_RULES : 0,
		!place->syntax || !syntax_can_say(syntax, PROPOSE_SCALED, self->arena)
	};
	struct placed_proposals placed = { *place };

	while (!propose_tolerances(&placed.proposals, noise, request, self->arena) ||
	       !try_proposals(self, group, &placed.proposals, must_settle)) {
		if (request.max_rules == 0)
			return false;
		request.max_rules = 0;
	}
	add_placed(self, placed, sources);
	return true;
}

static double level_of(const struct member *member)
{
	const struct need *need = &member->noise.need;

	return fmax(need->large.relative, need->small.scaled);
}

static double absolute_of(const struct member *member)
{
	return member->noise.need.other.absolute;
}

static int compare_doubles(const void *first, const void *second)
{
	const double a = *(const double *)first, b = *(const double *)second;

	return (a > b) - (a < b);
}

/* The sizes of the members that have any, in rising order. */
static size_t sorted_sizes(double **out, const struct members *group,
			   double (*size_of)(const struct member *), struct arena *arena)
{
	size_t count = 0;

	*out = ARENA_ARRAY(arena, double, group->len);
	for (size_t i = 0; i < group->len; i++)
		if (size_of(group->items[i]) > 0)
			(*out)[count++] = size_of(group->items[i]);
	qsort(*out, count, sizeof(**out), compare_doubles);
	return count;
}

/* An absolute tolerance has units, and would blind a test whose numbers are all small.  So it is
 * shared only if every output needs about the same. */
static bool shares_absolute(const struct members *group, struct arena *arena)
{
	double *sizes;
	const size_t count = sorted_sizes(&sizes, group, absolute_of, arena);

	return count == group->len && sizes[count - 1] <= sizes[0] * alike_factor;
}

static void leave_out_absolute(struct judgement *noise)
{
	size_t kept = 0;

	for (size_t i = 0; i < noise->sites.len; i++) {
		struct noisy_site noisy = noise->sites.items[i];

		noisy.need.other = (struct error_sizes){ 0 };
		if (noisy.need.large.relative + noisy.need.small.scaled > 0)
			noise->sites.items[kept++] = noisy;
	}
	noise->sites.len = kept;
}

static void propose_shared(const struct proposer *self, const struct members *group)
{
	struct members alike = { 0 };
	struct judgement noise = { 0 };
	double *levels;
	const size_t count = sorted_sizes(&levels, group, level_of, self->arena);
	const double limit = count ? levels[(count - 1) / 2] * alike_factor : 0;

	for (size_t i = 0; i < group->len; i++) {
		if (group->items[i]->noise.need.count == 0 || level_of(group->items[i]) > limit)
			continue;
		VEC_PUSH(self->arena, &alike, group->items[i]);
		judgement_merge(&noise, &group->items[i]->noise, self->arena);
	}
	if (!shares_absolute(group, self->arena))
		leave_out_absolute(&noise);
	if (alike.len > 1 || group->len == 1)
		propose(self, &group->items[0]->output->shared, group, &alike, &noise, false);
}

static void propose_own(const struct proposer *self, const struct members *group,
			struct measured_outputs *unsettled)
{
	struct members noisy = { 0 };
	struct judgement noise = { 0 };

	for (size_t i = 0; i < group->len; i++) {
		if (group->items[i]->noise.need.count == 0)
			continue;
		VEC_PUSH(self->arena, &noisy, group->items[i]);
		judgement_merge(&noise, &group->items[i]->noise, self->arena);
	}
	if (noisy.len == 0 ||
	    propose(self, &group->items[0]->output->own, group, &noisy, &noise, true))
		return;
	for (size_t i = 0; i < noisy.len; i++)
		VEC_PUSH(self->arena, unsettled, noisy.items[i]->output);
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

	for (size_t i = 0; i < shared.len; i++) {
		const struct members *group = shared.items[i];
		const struct measured_output *first = group->items[0]->output;

		if (strcmp(first->own.where, first->shared.where) != 0 ||
		    (strcmp(first->own.key, first->shared.key) != 0 && group->len > 1))
			propose_shared(&self, group);
	}
	for (size_t i = 0; i < own.len; i++)
		propose_own(&self, own.items[i], unsettled);
	for (size_t i = 0; i < all.len; i++)
		all.items[i]->output->proposed = all.items[i]->spec;
	return 0;
}
