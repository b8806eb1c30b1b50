#include "run/slurm/balance.h"

#include <stdlib.h>

#include "base/map.h"
#include "run/groups.h"

/* Even a case that is skipped takes some time, and so no share is left empty. */
static const double least_seconds = 1e-3;

struct group {
	size_t leader;
	double seconds;
};

static struct group *weigh_groups(const struct cases *cases, const size_t *leaders,
				  const struct results *earlier, struct arena *arena)
{
	struct group *groups = ARENA_ARRAY(arena, struct group, cases->len);
	struct map by_id = { 0 };
	double average = 0;

	for (size_t i = 0; i < earlier->len; i++) {
		map_put(arena, &by_id, slice_of(earlier->items[i]->id), earlier->items[i]);
		average += earlier->items[i]->seconds / (double)earlier->len;
	}
	for (size_t i = 0; i < cases->len; i++) {
		const struct result *result = map_get(&by_id, slice_of(cases->items[i]->id));

		groups[i].leader = i;
		groups[leaders[i]].seconds += least_seconds + (result ? result->seconds : average);
	}
	return groups;
}

static int longest_first(const void *a, const void *b)
{
	const struct group *first = a;
	const struct group *second = b;

	if (first->seconds != second->seconds)
		return first->seconds > second->seconds ? -1 : 1;
	return first->leader < second->leader ? -1 : 1;
}

static size_t least_loaded(const double *loads, size_t count)
{
	size_t best = 0;

	for (size_t i = 1; i < count; i++)
		if (loads[i] < loads[best])
			best = i;
	return best;
}

struct shares cases_balance(const struct cases *cases, size_t count, const struct results *earlier,
			    struct arena *arena)
{
	const size_t *leaders = cases_group(cases, arena);
	struct group *groups = weigh_groups(cases, leaders, earlier, arena);
	size_t *share_of = ARENA_ARRAY(arena, size_t, cases->len);
	double *loads = ARENA_ARRAY(arena, double, count);
	struct shares shares = { ARENA_ARRAY(arena, struct cases, count), 0, count };

	qsort(groups, cases->len, sizeof(*groups), longest_first);
	for (size_t i = 0; i < cases->len && groups[i].seconds > 0; i++) {
		const size_t share = least_loaded(loads, count);

		share_of[groups[i].leader] = share;
		loads[share] += groups[i].seconds;
		shares.len = MAX(shares.len, share + 1);
	}
	for (size_t i = 0; i < cases->len; i++)
		VEC_PUSH(arena, &shares.items[share_of[leaders[i]]], cases->items[i]);
	return shares;
}
