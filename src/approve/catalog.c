#include "approve/catalog.h"

#include "approve/family.h"
#include "base/map.h"

struct listing {
	struct catalog catalog;
	struct map by_id;
	struct {
		VEC_OF(struct listed_change *);
	} changes;
	struct arena *arena, *summary_arena;
};

static void take_summary(struct listing *listing, struct listed_change *listed,
			 struct change_reader *reader, size_t index)
{
	const struct change_summary found =
		change_summary_of(reader, index, SUMMARY_GIST, listing->summary_arena);

	if (!listed->gist || !found.summary.is_noise) {
		listed->family = found.family;
		listed->gist = arena_strdup(listing->arena, found.summary.gist);
		listed->gravity = found.summary.gravity;
		listed->is_noise = found.summary.is_noise;
	}
	arena_reset(listing->summary_arena);
}

static void list_change(struct listing *listing, struct test_output subject,
			struct change_reader *reader, size_t index)
{
	const struct change *change = &reader->review->changes.items[index];
	struct listed_change *listed = map_get(&listing->by_id, BYTES_OF(change->id));

	if (!listed) {
		listed = ARENA_NEW(listing->arena, struct listed_change);
		*listed = (struct listed_change){ .change = *change, .index = index };
		map_put(listing->arena, &listing->by_id, BYTES_OF(listed->change.id), listed);
		VEC_PUSH(listing->arena, &listing->changes, listed);
	}
	struct test_outputs *outputs = &listed->outputs;

	if (!listed->gist || listed->is_noise)
		take_summary(listing, listed, reader, index);
	if (outputs->len == 0 || outputs->items[outputs->len - 1].output != subject.output)
		VEC_PUSH(listing->arena, outputs, subject);
	listed->places++;
}

static size_t count_tests(const struct change_family *family, struct arena *scratch)
{
	struct map seen = { 0 };

	for (size_t i = 0; i < family->len; i++)
		for (size_t j = 0; j < family->items[i]->outputs.len; j++)
			map_add(scratch, &seen,
				slice_of(family->items[i]->outputs.items[j].result->id));
	return seen.len;
}

struct change_family family_of_one(struct listed_change **listed)
{
	struct change_family family = { (*listed)->change.id,	    listed, 1, 1, *listed,
					.places = (*listed)->places };
	struct arena *scratch = arena_new();

	family.test_count = count_tests(&family, scratch);
	arena_free(scratch);
	return family;
}

static void form_families(struct listing *listing, struct arena *scratch)
{
	struct catalog *catalog = &listing->catalog;
	struct arena *arena = listing->arena;
	struct map by_id = { 0 };

	for (size_t i = 0; i < listing->changes.len; i++) {
		struct listed_change *listed = listing->changes.items[i];
		struct change_family *family = map_get(&by_id, BYTES_OF(listed->family));

		if (!family) {
			family = ARENA_NEW(arena, struct change_family);
			*family = (struct change_family){ listed->family, .worst = listed };
			map_put(arena, &by_id, BYTES_OF(family->id), family);
			VEC_PUSH(arena, &catalog->families, family);
		}
		VEC_PUSH(arena, family, listed);
		family->places += listed->places;
		if (listed->gravity > family->worst->gravity)
			family->worst = listed;
	}
	for (size_t i = 0; i < catalog->families.len; i++) {
		catalog->families.items[i]->test_count =
			count_tests(catalog->families.items[i], scratch);
		arena_reset(scratch);
	}
	catalog->change_count = listing->changes.len;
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
	struct change_reader reader = { &review, scratch };

	for (size_t i = 0; i < review.changes.len; i++)
		list_change(listing, subject, &reader, i);
	if (review.changes.len > 0)
		VEC_PUSH(listing->arena, &catalog->outputs, subject);
}

struct catalog catalog_of(const struct results *results, enum review_basis basis,
			  struct arena *arena)
{
	struct listing listing = { .arena = arena, .summary_arena = arena_new() };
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
	form_families(&listing, scratch);
	arena_free(listing.summary_arena);
	arena_free(scratch);
	comparer_free(comparer);
	return listing.catalog;
}
