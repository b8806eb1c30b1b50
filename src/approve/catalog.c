#include "approve/catalog.h"

#include "base/map.h"

struct listing {
	struct catalog catalog;
	struct map changes, families; /* by id */
	struct arena *arena;
};

static struct change_family *family_of(struct listing *listing, const struct change *change)
{
	struct change_family *family =
		map_get(&listing->families, change_id_bytes(&change->family));

	if (!family) {
		family = ARENA_NEW(listing->arena, struct change_family);
		family->id = change->family;
		map_put(listing->arena, &listing->families, change_id_bytes(&family->id), family);
		VEC_PUSH(listing->arena, &listing->catalog.families, family);
	}
	return family;
}

static struct listed_change *list_new(struct listing *listing, struct change_family *family,
				      const struct change *change, size_t index)
{
	struct arena *arena = listing->arena;
	struct listed_change *listed = ARENA_NEW(arena, struct listed_change);
	struct discrepancy *worst = &listed->change.worst;

	*listed = (struct listed_change){ .change = *change, .index = index };
	if (worst->is_numeric) {
		worst->where = arena_strdup(arena, worst->where);
		worst->standard = arena_strdup(arena, worst->standard);
		worst->actual = arena_strdup(arena, worst->actual);
	}
	if (!family->worst || is_worse_number(worst, &family->worst->change.worst))
		family->worst = listed;
	map_put(arena, &listing->changes, change_id_bytes(&listed->change.id), listed);
	VEC_PUSH(arena, family, listed);
	listing->catalog.change_count++;
	return listed;
}

static void list_change(struct listing *listing, struct test_output subject,
			const struct change *change, size_t index)
{
	struct change_family *family = family_of(listing, change);
	struct listed_change *listed = map_get(&listing->changes, change_id_bytes(&change->id));

	if (!listed)
		listed = list_new(listing, family, change, index);
	struct test_outputs *outputs = &listed->outputs;

	if (outputs->len == 0 || outputs->items[outputs->len - 1].output != subject.output)
		VEC_PUSH(listing->arena, outputs, subject);
	family->test_count += family->last_result != subject.result;
	family->last_result = subject.result;
}

static void list_output(struct listing *listing, struct test_output subject,
			enum review_basis basis, struct comparer *comparer, struct arena *scratch)
{
	struct catalog *catalog = &listing->catalog;
	struct review review;
	struct error err;

	if (pending_review(&review, subject, basis, comparer, scratch, &err) < 0) {
		VEC_PUSH(listing->arena, &catalog->refused,
			 (struct refused_output){ subject,
						  arena_strdup(listing->arena, err.message) });
		return;
	}
	for (size_t i = 0; i < review.changes.len; i++)
		list_change(listing, subject, &review.changes.items[i], i);
	if (review.changes.len > 0)
		VEC_PUSH(listing->arena, &catalog->outputs, subject);
}

struct catalog catalog_of(const struct results *results, enum review_basis basis,
			  struct arena *arena)
{
	struct listing listing = { .arena = arena };
	struct comparer *comparer = comparer_new();
	struct arena *scratch = arena_new();

	for (size_t i = 0; i < results->len; i++) {
		const struct result *result = results->items[i];
		const size_t outputs_before = listing.catalog.outputs.len;

		for (size_t j = 0; !why_not_approvable(result) && j < result->outputs.len; j++) {
			const struct test_output subject = { result, result->outputs.items[j] };

			if (subject.output->state != OUTPUT_SAME)
				list_output(&listing, subject, basis, comparer, scratch);
			arena_reset(scratch);
		}
		listing.catalog.test_count += listing.catalog.outputs.len > outputs_before;
	}
	arena_free(scratch);
	comparer_free(comparer);
	return listing.catalog;
}
