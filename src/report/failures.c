#include "report/failures.h"

#include <stdlib.h>

#include "approve/pending.h"
#include "base/hash.h"

enum { TESTS_NAMED = 4 };

static struct failure_group *group_of(const struct failure_groups *groups, uint64_t family)
{
	return map_get(&groups->by_family, BYTES_OF(family));
}

const char *failures_first_with(const struct failure_groups *groups,
				const struct finding_change *change)
{
	const struct failure_group *const group = group_of(groups, change->family);

	return group ? group->tests.items[0] : NULL;
}

static void add_change(struct failure_groups *groups, const struct result *result, const char *name,
		       const struct finding_change *change)
{
	struct arena *const arena = groups->arena;
	struct failure_group *group = group_of(groups, change->family);

	if (!group) {
		group = ARENA_NEW(arena, struct failure_group);
		*group = (struct failure_group){ change->family, change->id, .order = groups->len };
		map_put(arena, &groups->by_family, BYTES_OF(group->family), group);
		VEC_PUSH(arena, groups, group);
	}
	if (!group->gist || change->gravity > group->gravity) {
		group->name = name ? arena_strdup(arena, name) : NULL;
		group->gist = arena_strdup(arena, change->gist ? change->gist : "");
		group->gravity = change->gravity;
		group->is_noise = change->is_noise;
	}
	group->has_forms |= change->has_forms || change->id != group->id;
	group->id = group->has_forms ? group->family : group->id;
	group->places += change->places;
	if (group->latest_test == groups->test_count)
		return;
	group->latest_test = groups->test_count;
	if (group->test_count++ < TESTS_NAMED)
		strings_add(arena, &group->tests, arena_strdup(arena, result->id));
}

static void add_message(struct failure_groups *groups, const struct result *result,
			const char *message)
{
	add_change(groups, result, NULL,
		   &(struct finding_change){
			   .family = hash_bytes(slice_of(message)), .gist = message, .places = 1 });
}

void failures_add(struct failure_groups *groups, const struct result *result)
{
	bool is_counted = false;

	if (result->verdict < VERDICT_FAIL)
		return;
	groups->test_count++;
	/* What a crash did to the outputs is no change to review. */
	for (size_t i = 0; !why_not_approvable(result) && i < result->findings.len; i++) {
		const struct finding *const finding = result->findings.items[i];

		if (finding->verdict < VERDICT_FAIL)
			continue;
		for (size_t j = 0; j < finding->changes.len; j++)
			add_change(groups, result,
				   finding->output ? finding->output->name : finding->name,
				   &finding->changes.items[j]);
		if (finding->changes.len == 0)
			add_message(groups, result, finding->message);
		is_counted = true;
	}
	if (!is_counted)
		add_message(groups, result,
			    result->summary ? result->summary : verdict_name(result->verdict));
}

static int widespread_first(const void *left, const void *right)
{
	const struct failure_group *a = *(struct failure_group *const *)left;
	const struct failure_group *b = *(struct failure_group *const *)right;

	if (a->is_noise != b->is_noise)
		return a->is_noise ? 1 : -1;
	if (a->test_count != b->test_count)
		return a->test_count > b->test_count ? -1 : 1;
	if (a->gravity != b->gravity)
		return a->gravity > b->gravity ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

void failures_sort(const struct failure_groups *groups)
{
	if (groups->len > 1)
		qsort(groups->items, groups->len, sizeof(*groups->items), widespread_first);
}

const char *failure_group_text(const struct failure_group *group, struct arena *arena)
{
	const char *const text =
		group->name ? arena_printf(arena, "%s: %s", group->name, group->gist) : group->gist;

	if (group->has_forms)
		return arena_printf(arena, "%s; the worst of %zu alike", text, group->places);
	if (group->id && group->places > group->test_count)
		return arena_printf(arena, "%s; in %zu places", text, group->places);
	return text;
}

const char *failure_group_tests(const struct failure_group *group, struct arena *arena)
{
	const char *const named = strings_join(arena, &group->tests, ", ");

	if (group->test_count == group->tests.len)
		return named;
	return arena_printf(arena, "%s and %zu more", named, group->test_count - group->tests.len);
}
