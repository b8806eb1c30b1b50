#include "cmd/ttapprove/offer.h"

#include "advise/advice/advice.h"
#include "approve/settings_edit.h"
#include "base/path.h"
#include "cmd/ttapprove/choose.h"
#include "cmd/ttapprove/refresh.h"
#include "report/difference/edit.h"

struct search {
	const struct rule_offers *offers;
	struct proposed_settings *offer;
	struct arena *arena, *scratch;
	struct comparer *comparer;
};

static struct setting_place place_of(const struct search *self, struct test_output subject)
{
	const struct past_suite *past = past_suite_of(self->offers->suites, subject.result->run);
	const struct test_case *test = map_get(&past->by_id, slice_of(subject.result->id));

	if (!test)
		return (struct setting_place){ .where = "", .key = "" };
	struct setting_place place =
		suite_editable_place_of(test, subject.output, past->context.root, self->arena);

	if (place_is_editable(&place))
		place.where = path_join(self->arena, past->context.root, place.where);
	return place;
}

static void lay_over(struct compare_spec *spec, const struct proposed_settings *settings,
		     const struct setting_place *place, struct arena *arena)
{
	for (size_t i = 0; i < settings->len; i++)
		if (strcmp(settings->items[i].place.where, place->where) == 0 &&
		    strcmp(settings->items[i].place.key, place->key) == 0)
			*spec = spec_with_proposals(spec, &settings->items[i].proposals, arena);
}

/* Review `subject` as it would be with the settings that are accepted or on offer. */
static bool review_under(struct review *out, const struct search *self, struct test_output subject,
			 const struct setting_place *place)
{
	struct output *output = ARENA_NEW(self->scratch, struct output);
	struct error unreadable;

	*output = *subject.output;
	lay_over(&output->spec, &self->offers->accepted, place, self->scratch);
	lay_over(&output->spec, self->offer, place, self->scratch);
	subject.output = output;
	return pending_review(out, subject, BASIS_SUITE, self->comparer, self->scratch,
			      &unreadable) == 0;
}

/* A hunk that only shrinks gets another id, so any that is new counts as the old one. */
static bool has_change(const struct review *review, uint64_t id, const struct change_ids *known)
{
	for (size_t i = 0; i < review->changes.len; i++) {
		const uint64_t *found = &review->changes.items[i].id;

		if (*found == id || !map_get(&known->map, BYTES_OF(*found)))
			return true;
	}
	return false;
}

static struct proposals copy_of(struct proposals proposals, struct arena *arena)
{
	struct proposals copy = { .overrules = proposals.overrules };

	for (size_t i = 0; i < proposals.len; i++) {
		const struct proposal *each = &proposals.items[i];

		VEC_PUSH(arena, &copy,
			 (struct proposal){ each->kind, arena_strdup(arena, each->value),
					    each->evidence ? arena_strdup(arena, each->evidence) :
							     NULL });
	}
	return copy;
}

static bool offer_for(const struct search *self, struct test_output subject, uint64_t id)
{
	const struct setting_place place = place_of(self, subject);
	struct review review;

	arena_reset(self->scratch);
	if (subject.output->state != OUTPUT_DIFFERS || !place_is_editable(&place) ||
	    !review_under(&review, self, subject, &place))
		return false;
	if (!has_change(&review, id, &self->offers->listed))
		return true;
	const struct spec_origin origin = { .stem = subject.output->name, .place = place };
	const struct advice *advice =
		advise(&review.difference, &review.request, &origin, self->comparer, self->scratch);

	if (!advice || advice->whole.proposals.len + advice->partial.proposals.len == 0)
		return false;
	const struct remedy *remedy =
		advice->whole.proposals.len ? &advice->whole : &advice->partial;

	VEC_PUSH(self->arena, self->offer,
		 (struct placed_proposals){ place, copy_of(remedy->proposals, self->arena) });
	return review_under(&review, self, subject, &place) &&
	       !has_change(&review, id, &self->offers->listed);
}

struct rule_offers rule_offers_for(const struct catalog *catalog, struct past_suites *suites)
{
	struct rule_offers offers = { suites };

	for (size_t i = 0; i < catalog->families.len; i++)
		choose_family(&offers.listed, catalog->families.items[i], suites->arena);
	for (size_t i = 0; i < catalog->outputs.len; i++)
		map_add(suites->arena, &offers.tests,
			slice_of(catalog->outputs.items[i].result->id));
	return offers;
}

bool rule_offer_find(struct proposed_settings *out, const struct rule_offers *offers,
		     const struct change_family *family)
{
	const struct search self = { offers, out, offers->suites->arena, arena_new(),
				     comparer_new() };
	bool passes = true;

	*out = (struct proposed_settings){ 0 };
	for (size_t i = 0; i < family->len; i++) {
		const struct listed_change *listed = family->items[i];

		for (size_t j = 0; passes && j < listed->outputs.len; j++)
			passes = offer_for(&self, listed->outputs.items[j], listed->change.id);
	}
	if (!passes)
		out->len = 0;
	arena_free(self.scratch);
	comparer_free(self.comparer);
	return passes;
}

static const char *shown_path(const char *path, struct arena *arena)
{
	const char *below = path_below(path_absolute(arena, "."), path);

	return below ? below : path;
}

void rule_offer_show(const struct proposed_settings *offer, struct arena *arena)
{
	struct proposed_settings shown = { 0 };

	for (size_t i = 0; i < offer->len; i++) {
		VEC_PUSH(arena, &shown, offer->items[i]);
		shown.items[i].place.where = shown_path(offer->items[i].place.where, arena);
	}
	puts("This is noise.  Answer r to keep the standard and add this rule:");
	proposed_settings_write(stdout, &shown, arena);
}

void rule_offer_accept(struct rule_offers *offers, const struct proposed_settings *offer,
		       const struct change_family *family)
{
	struct arena *arena = offers->suites->arena;

	for (size_t i = 0; i < offer->len; i++)
		VEC_PUSH(arena, &offers->accepted, offer->items[i]);
	choose_family(&offers->passed, family, arena);
}

/* The first test that still has a change that should pass now, or NULL. */
static const char *still_failing(const struct rule_offers *offers, const struct results *results)
{
	struct past_suites suites = { .arena = offers->suites->arena };
	const struct results today = refresh_results(results, &suites, false);
	const struct catalog catalog = catalog_of(&today, BASIS_SUITE, suites.arena);

	for (size_t i = 0; i < today.len; i++)
		if (today.items[i]->verdict == VERDICT_BROKEN &&
		    map_get(&offers->tests, slice_of(today.items[i]->id)))
			return today.items[i]->id;
	for (size_t i = 0; i < catalog.families.len; i++) {
		const struct change_family *family = catalog.families.items[i];

		for (size_t j = 0; j < family->len; j++)
			if (map_get(&offers->passed.map, BYTES_OF(family->items[j]->change.id)))
				return family->items[j]->outputs.items[0].result->id;
	}
	return NULL;
}

int rule_offers_write(const struct rule_offers *offers, const struct results *results,
		      const struct palette *palette, struct error *err)
{
	if (offers->accepted.len == 0)
		return 0;
	struct arena *arena = offers->suites->arena;
	struct settings_edit edit;

	if (settings_edit_make(&edit, &offers->accepted, "", arena, err) < 0 ||
	    settings_edit_write(&edit, err) < 0)
		return -1;
	const char *failing = still_failing(offers, results);

	if (failing)
		return settings_edit_undo(&edit, err) < 0 ?
			       -1 :
			       error_set(err, NOWHERE,
					 "%s does not pass with the rule, so no rule is added",
					 failing);
	for (size_t i = 0; i < edit.len; i++)
		edit_write(stdout, shown_path(edit.items[i].path, arena), edit.items[i].before,
			   edit.items[i].after, palette, arena);
	return 0;
}
