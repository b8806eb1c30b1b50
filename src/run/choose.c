#include "run/choose.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/suggest.h"
#include "expr/selection.h"
#include "model/history.h"
#include "run/groups.h"

/* Keep the cases whose ids are in `chosen`, and their members. */
static void keep(struct cases *cases, struct map *chosen, const struct choice *choice,
		 struct arena *arena)
{
	struct cases kept = { 0 };

	for (size_t i = cases->len; i-- > 0;) {
		const struct test_case *test = cases->items[i];

		if (!test->needs || !map_get(chosen, slice_of(test->id)))
			continue;
		for (size_t j = 0; j < test->needs->members.len; j++)
			map_add(arena, chosen, slice_of(test->needs->members.items[j]));
	}
	for (size_t i = 0; i < cases->len; i++)
		if (map_get(chosen, slice_of(cases->items[i]->id)) ||
		    (cases->items[i]->broken_reason && !choice->is_exact))
			VEC_PUSH(arena, &kept, cases->items[i]);
	*cases = kept;
}

static int refuse_id(const struct cases *cases, const char *id, struct arena *arena,
		     struct error *err)
{
	struct suggestion suggestion = { .typed = id };
	const char *broken = NULL;

	for (size_t i = 0; i < cases->len; i++) {
		suggestion_offer(&suggestion, cases->items[i]->id);
		broken = broken ? broken : cases->items[i]->broken_reason;
	}
	if (broken)
		return error_set(
			err, NOWHERE,
			"no test has the id '%s', unless it is one that cannot be loaded: %s", id,
			broken);
	return error_set(err, NOWHERE, "no test has the id '%s'%s", id,
			 suggestion.best ? suggestion_text(arena, &suggestion) :
					   "; --list shows them");
}

static int keep_named(struct cases *cases, const struct choice *choice,
		      const struct expr *selection, struct arena *arena, struct error *err)
{
	struct map named = { 0 };
	struct map found = { 0 };

	for (size_t i = 0; i < cases->len; i++)
		map_add(arena, &found, slice_of(cases->items[i]->id));
	for (size_t i = 0; i < choice->ids.len; i++) {
		const char *id = choice->ids.items[i];

		if (!map_get(&found, slice_of(id)))
			return refuse_id(cases, id, arena, err);
		if (selection && !selection_matches(selection, id))
			return error_set(err, NOWHERE, "-k leaves out '%s', which was named", id);
		map_add(arena, &named, slice_of(id));
	}
	keep(cases, &named, choice, arena);
	return 0;
}

int cases_choose(struct cases *cases, const struct choice *choice, struct arena *arena,
		 struct error *err)
{
	const struct expr *selection = NULL;
	struct map chosen = { 0 };

	if (choice->expression && selection_parse(&selection, choice->expression, arena, err) < 0)
		return -1;
	if (choice->ids.len > 0 && keep_named(cases, choice, selection, arena, err) < 0)
		return -1;
	if (!selection && !choice->not_differential)
		return 0;
	for (size_t i = 0; i < cases->len; i++) {
		const struct test_case *test = cases->items[i];

		if (selection && !selection_matches(selection, test->id))
			continue;
		if (!choice->not_differential || test->is_differential || test->broken_reason)
			map_add(arena, &chosen, slice_of(test->id));
		else
			strings_add(arena, choice->not_differential, test->id);
	}
	keep(cases, &chosen, choice, arena);
	return 0;
}

int cases_keep_failed(struct cases *cases, const struct choice *choice, const char *root,
		      struct arena *arena, struct error *err)
{
	struct results latest;
	struct map failed = { 0 };

	if (history_of_cases(&latest, cases, root, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < latest.len; i++)
		if (latest.items[i] && verdict_status(latest.items[i]->verdict) != STATUS_SAME)
			map_add(arena, &failed, slice_of(cases->items[i]->id));
	keep(cases, &failed, choice, arena);
	return 0;
}

void cases_keep_shard(struct cases *cases, unsigned shard, unsigned count, struct arena *arena)
{
	const size_t *leaders = cases_group(cases, arena);
	struct cases kept = { 0 };

	for (size_t i = 0; i < cases->len; i++)
		if (hash_bytes(slice_of(cases->items[leaders[i]]->id)) % count == shard - 1)
			VEC_PUSH(arena, &kept, cases->items[i]);
	*cases = kept;
}

uint64_t cases_hash(const struct cases *cases)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < cases->len; i++)
		sum += hash_bytes(slice_of(cases->items[i]->id));
	return sum;
}
