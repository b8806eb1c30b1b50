#include "cmd/ttapprove/choose.h"

#include <limits.h>
#include <stdlib.h>

#include "approve/family.h"
#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "format/suite.h"

enum { MIN_ID_DIGITS = 4 };

/* Mark each name that is `text`, or its start up to a slash, and tell whether there is one. */
static bool mark_names(const struct map *names, const char *text)
{
	bool is_named = false;

	for (const char *end = text; *end;) {
		end = strchrnul(end + 1, '/');
		bool *is_used = map_get(names, slice_between(text, end));

		if (is_used)
			is_named = *is_used = true;
	}
	return is_named;
}

static const char *path_in_id(const char *id)
{
	const char *colon = strchr(id, ':');

	return colon ? colon + 1 : id;
}

static bool is_named(const struct result *result, const struct map *names)
{
	bool found = mark_names(names, result->id);
	bool *is_file_named =
		result->test_file ? map_get(names, slice_of(result->test_file)) : NULL;

	if (is_file_named)
		found = *is_file_named = true;
	found |= mark_names(names, path_in_id(result->id));
	for (size_t i = 0; i < result->outputs.len; i++)
		if (result->outputs.items[i]->destination)
			found |= mark_names(names, result->outputs.items[i]->destination);
	return found;
}

static bool *add_name(struct map *names, const char *name, struct arena *arena)
{
	bool *is_used = map_get(names, slice_of(name));

	if (!is_used)
		map_put(arena, names, slice_of(name), is_used = ARENA_NEW(arena, bool));
	return is_used;
}

static int refuse_name(const char *name, const struct results *results, struct arena *arena,
		       struct error *err)
{
	struct suggestion suggestion = { .typed = name };

	for (size_t i = 0; i < results->len; i++) {
		const char *id = results->items[i]->id;

		suggestion_offer(&suggestion, id);
		suggestion_offer(&suggestion, path_in_id(id));
		if (!suggestion.best && strcmp(path_base(id), name) == 0)
			suggestion.best = id;
	}
	return error_set(err, NOWHERE, "no test '%s' has a result%s", name,
			 suggestion_text(arena, &suggestion));
}

int choose_tests(struct results *results, const struct strings *names, struct arena *arena,
		 struct error *err)
{
	const bool **uses = ARENA_ARRAY(arena, const bool *, names->len);
	struct results chosen = { 0 };
	struct map known = { 0 }, ids = { 0 }, named_ids = { 0 };

	for (size_t i = 0; i < results->len; i++)
		map_add(arena, &ids, slice_of(results->items[i]->id));
	for (size_t i = 0; i < names->len; i++) {
		char real[PATH_MAX];

		if (map_get(&ids, slice_of(names->items[i]))) {
			map_add(arena, &named_ids, slice_of(names->items[i]));
			continue;
		}
		uses[i] = add_name(&known, path_clean(arena, names->items[i]), arena);
		if (realpath(names->items[i], real)) {
			/* A folder whose tests all passed matches nothing, and is no mistake. */
			add_name(&known, arena_strdup(arena, real), arena);
			add_name(&known, path_absolute(arena, names->items[i]), arena);
			uses[i] = NULL;
		}
	}
	for (size_t i = 0; i < results->len; i++)
		if (is_named(results->items[i], &known) ||
		    map_get(&named_ids, slice_of(results->items[i]->id)))
			VEC_PUSH(arena, &chosen, results->items[i]);
	for (size_t i = 0; i < names->len; i++)
		if (uses[i] && !*uses[i])
			return refuse_name(names->items[i], results, arena, err);
	*results = chosen;
	return 0;
}

bool is_named_itself(const struct result *result, const struct strings *names, struct arena *arena)
{
	const bool has_folder = suite_format_named(result->format)->has_test_folders;

	for (size_t i = 0; i < names->len; i++) {
		const char *name = names->items[i];

		if (strcmp(name, result->id) == 0 ||
		    strcmp(path_clean(arena, name), path_in_id(result->id)) == 0)
			return true;
		for (size_t j = 0; j < result->outputs.len; j++) {
			const char *file = result->outputs.items[j]->destination;

			if (file && (paths_meet(name, file) ||
				     (has_folder && paths_meet(name, path_folder(arena, file)))))
				return true;
		}
	}
	return false;
}

void choose_family(struct change_ids *chosen, const struct change_family *family,
		   struct arena *arena)
{
	for (size_t i = 0; i < family->len; i++)
		change_ids_add(chosen, family->items[i]->change.id, arena);
}

/* What a prefix that was typed has been found to name. */
struct wanted {
	size_t matches;
	uint64_t id; /* the latest */
};

static bool names_id(const struct map *by_prefix, uint64_t id)
{
	const struct id_text text = id_text(id);
	bool found = false;

	for (size_t len = MIN_ID_DIGITS; len <= ID_DIGITS; len++) {
		struct wanted *wanted = map_get(by_prefix, (struct slice){ text.digits, len });

		if (wanted) {
			wanted->matches += !wanted->matches || wanted->id != id;
			wanted->id = id;
			found = true;
		}
	}
	return found;
}

static bool names_change(const struct map *by_prefix, uint64_t id, uint64_t family)
{
	const bool is_family_named = names_id(by_prefix, family);

	return names_id(by_prefix, id) || is_family_named;
}

static void refuse_unapprovable(struct strings *refusals, const struct catalog *catalog,
				const struct map *by_prefix, struct arena *arena)
{
	struct comparer *comparer = comparer_new();
	struct arena *scratch = arena_new();

	for (size_t i = 0; i < catalog->refused.len; i++) {
		const struct refused_output *refusal = &catalog->refused.items[i];
		struct review review;
		struct change_reader reader = { &review, scratch };
		struct error err;
		bool is_wanted = false;

		if (pending_review(&review, refusal->subject, BASIS_RUN, comparer, scratch, &err) ==
		    0)
			for (size_t j = 0; j < review.changes.len; j++)
				is_wanted |= names_change(
					by_prefix, review.changes.items[j].id,
					change_summary_of(&reader, j, SUMMARY_GIST, scratch)
						.family);
		if (is_wanted)
			strings_add(arena, refusals, refusal->message);
		arena_reset(scratch);
	}
	arena_free(scratch);
	comparer_free(comparer);
}

int choose_changes(struct change_ids *chosen, struct strings *refusals,
		   const struct catalog *catalog, const struct strings *prefixes,
		   struct arena *arena, struct error *err)
{
	struct map by_prefix = { 0 };

	for (size_t i = 0; i < prefixes->len; i++) {
		const struct slice prefix = slice_of(prefixes->items[i]);

		if (prefix.len < MIN_ID_DIGITS || prefix.len > ID_DIGITS ||
		    strspn(prefix.ptr, "0123456789abcdef") != prefix.len)
			return error_set(
				err, NOWHERE,
				"'%s' is not a change's id, which is %d to %d of 0-9 and a-f",
				prefix.ptr, MIN_ID_DIGITS, ID_DIGITS);
		map_put(arena, &by_prefix, prefix, ARENA_NEW(arena, struct wanted));
	}
	for (size_t i = 0; i < catalog->families.len; i++) {
		const struct change_family *family = catalog->families.items[i];

		for (size_t j = 0; j < family->len; j++)
			if (names_change(&by_prefix, family->items[j]->change.id, family->id))
				change_ids_add(chosen, family->items[j]->change.id, arena);
	}
	refuse_unapprovable(refusals, catalog, &by_prefix, arena);
	for (size_t i = 0; i < prefixes->len; i++) {
		const struct wanted *wanted = map_get(&by_prefix, slice_of(prefixes->items[i]));

		if (wanted->matches != 1)
			return error_set(err, NOWHERE,
					 wanted->matches ?
						 "'%s' starts the ids of several changes" :
						 "no change '%s' is waiting for approval",
					 prefixes->items[i]);
	}
	return 0;
}
