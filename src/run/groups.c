#include "run/groups.h"

#include "base/map.h"

struct grouping {
	const struct cases *cases;
	size_t *leaders;
	struct map by_id; /* to the case's place in `leaders` */
};

static size_t leader_of(size_t *leaders, size_t index)
{
	while (leaders[index] != index)
		index = leaders[index] = leaders[leaders[index]];
	return index;
}

static void join(const struct grouping *grouping, size_t index, const size_t *other)
{
	if (!other)
		return;
	const size_t a = leader_of(grouping->leaders, index);
	const size_t b = leader_of(grouping->leaders, (size_t)(other - grouping->leaders));

	if (strcmp(grouping->cases->items[a]->id, grouping->cases->items[b]->id) < 0)
		grouping->leaders[b] = a;
	else
		grouping->leaders[a] = b;
}

static void join_ids(const struct grouping *grouping, size_t index, const struct strings *ids)
{
	for (size_t i = 0; i < ids->len; i++)
		join(grouping, index, map_get(&grouping->by_id, slice_of(ids->items[i])));
}

const size_t *cases_group(const struct cases *cases, struct arena *arena)
{
	struct grouping grouping = { cases, ARENA_ARRAY(arena, size_t, cases->len) };
	struct map by_lock = { 0 };

	for (size_t i = 0; i < cases->len; i++) {
		grouping.leaders[i] = i;
		map_put(arena, &grouping.by_id, slice_of(cases->items[i]->id),
			&grouping.leaders[i]);
	}
	for (size_t i = 0; i < cases->len; i++) {
		const struct needs *needs = cases->items[i]->needs;

		if (!needs)
			continue;
		join_ids(&grouping, i, &needs->after);
		join_ids(&grouping, i, &needs->members);
		if (needs->lock) {
			join(&grouping, i, map_get(&by_lock, slice_of(needs->lock)));
			map_put(arena, &by_lock, slice_of(needs->lock), &grouping.leaders[i]);
		}
	}
	for (size_t i = 0; i < cases->len; i++)
		grouping.leaders[i] = leader_of(grouping.leaders, i);
	return grouping.leaders;
}
