#include "format/texttest/versions.h"

#include <limits.h>

#include "base/compression.h"
#include "base/path.h"

static size_t index_of(const struct versions *versions, struct slice name)
{
	size_t index = 0;

	while (index < versions->count && !slice_is(name, versions->names[index]))
		index++;
	return index;
}

int versions_add(struct versions *versions, const char *name, enum extension_role role,
		 long priority, struct error *err)
{
	uint64_t *const roles[] = { &versions->application, &versions->requested, &versions->base };
	const size_t index = index_of(versions, slice_of(name));

	if (index == MAX_EXTENSIONS)
		return error_set(err, NOWHERE, "more than %d versions apply at once",
				 MAX_EXTENSIONS - 1);
	versions->count = MAX(versions->count, index + 1);
	versions->names[index] = name;
	versions->priorities[index] = priority;
	*roles[role] |= UINT64_C(1) << index;
	return 0;
}

bool versions_set_of(uint64_t *out, const struct versions *versions, const char *extensions)
{
	*out = 0;
	while (*extensions) {
		const struct slice name = { extensions + 1, strcspn(extensions + 1, ".") };
		const size_t index = index_of(versions, name);

		if (index == versions->count)
			return false;
		*out |= UINT64_C(1) << index;
		extensions = slice_end(name);
	}
	return true;
}

static long priority_of(const struct versions *versions, uint64_t set)
{
	long smallest = set ? LONG_MAX : DEFAULT_PRIORITY;

	for (size_t i = 0; i < versions->count; i++)
		if (set >> i & 1)
			smallest = MIN(smallest, versions->priorities[i]);
	return smallest;
}

bool versions_rank_below(const struct versions *versions, uint64_t a, uint64_t b)
{
	const uint64_t requested = versions->requested, named = requested | versions->application;

	if (requested && (a & requested) == requested)
		return false;
	if (requested && (b & requested) == requested)
		return true;
	if (priority_of(versions, a) != priority_of(versions, b))
		return priority_of(versions, a) > priority_of(versions, b);
	if (__builtin_popcountll(a & named) != __builtin_popcountll(b & named))
		return __builtin_popcountll(a & named) < __builtin_popcountll(b & named);
	return __builtin_popcountll(a & versions->base) < __builtin_popcountll(b & versions->base);
}

/* After the last file with the same set, or else after all that do not outrank it. */
static size_t place_for(const struct candidates *candidates, const struct versions *versions,
			uint64_t set)
{
	size_t place = candidates->len;

	for (size_t i = candidates->len; i > 0; i--)
		if (candidates->items[i - 1].set == set)
			return i;
	while (place > 0 && versions_rank_below(versions, set, candidates->items[place - 1].set))
		place--;
	return place;
}

/* Whether `file`, which ends in `extensions`, stands in for an absent one of these versions. */
static bool is_compressed_version(uint64_t *set, const struct versions *versions,
				  const struct listing *listing, const char *file,
				  const char *extensions, struct arena *arena)
{
	if (!compression_of_suffix(file) || !*extensions)
		return false;
	const char *const plain = without_compression_suffix(file, arena);
	const char *const found =
		path_or_compressed(path_join(arena, listing->folder, plain), arena);

	return strcmp(path_base(found), file) == 0 &&
	       versions_set_of(set, versions, plain + (extensions - file)) && *set != 0;
}

static void add_files(struct candidates *candidates, const struct versions *versions,
		      const struct listing *listing, const char *name, bool may_be_compressed,
		      struct arena *arena)
{
	const struct entries named = listing_starting_with(listing, name);

	for (size_t i = 0; i < named.len; i++) {
		const char *const file = named.items[i].name;
		const char *extensions = extensions_after(file, name);
		struct candidate found = { .kind = named.items[i].kind };

		if (!extensions ||
		    (!versions_set_of(&found.set, versions, extensions) &&
		     !(may_be_compressed && is_compressed_version(&found.set, versions, listing,
								  file, extensions, arena))))
			continue;
		const size_t place = place_for(candidates, versions, found.set);

		found.path = path_join(arena, listing->folder, named.items[i].name);
		VEC_PUSH(arena, candidates, found);
		for (size_t at = candidates->len - 1; at > place; at--)
			candidates->items[at] = candidates->items[at - 1];
		candidates->items[place] = found;
	}
}

void candidates_add(struct candidates *candidates, const struct versions *versions,
		    const struct listing *listing, const char *name, struct arena *arena)
{
	add_files(candidates, versions, listing, name, false, arena);
}

void candidates_add_standards(struct candidates *candidates, const struct versions *versions,
			      const struct listing *listing, const char *name, struct arena *arena)
{
	add_files(candidates, versions, listing, name, true, arena);
}

int candidates_seek(struct candidates *candidates, const struct versions *versions,
		    struct file_cache *cache, const char *folder, const char *name,
		    struct arena *arena, struct error *err)
{
	const struct listing *listing;

	if (strchr(name, '/')) {
		name = path_clean(arena, name);
		folder = path_join(arena, folder, path_folder(arena, name));
		name = path_base(name);
	}
	if (cache_listing(&listing, cache, folder, err) < 0)
		return -1;
	candidates_add(candidates, versions, listing, name, arena);
	return 0;
}

const char *candidates_winner(const struct candidates *candidates)
{
	return candidates->len ? candidates->items[candidates->len - 1].path : NULL;
}
