#include "format/texttest/files.h"

#include "base/file.h"
#include "base/utf8.h"

struct entries listing_starting_with(const struct listing *listing, const char *stem)
{
	const struct entries *all = &listing->entries;
	const size_t stem_len = strlen(stem);
	size_t first = 0, end = all->len;

	while (first < end) {
		const size_t middle = first + (end - first) / 2;

		if (strcmp(all->items[middle].name, stem) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	while (end < all->len && strncmp(all->items[end].name, stem, stem_len) == 0 &&
	       (unsigned char)all->items[end].name[stem_len] <= '.')
		end++;
	return end > first ? (struct entries){ all->items + first, end - first, 0 } :
			     (struct entries){ 0 };
}

const char *extensions_after(const char *name, const char *stem)
{
	const size_t len = strlen(stem);

	if (strncmp(name, stem, len) != 0)
		return NULL;
	return name[len] == '\0' || name[len] == '.' ? name + len : NULL;
}

bool listing_has(const struct listing *listing, const char *stem, const char *application)
{
	const struct entries named = listing_starting_with(listing, stem);

	for (size_t i = 0; i < named.len; i++) {
		const char *extensions = extensions_after(named.items[i].name, stem);

		if (extensions && *extensions && extensions_after(extensions + 1, application))
			return true;
	}
	return false;
}

int definition_read(struct definition_lines *out, const char *path, struct arena *arena,
		    struct error *err)
{
	struct strings comments = { 0 };
	struct slice text, line;

	*out = (struct definition_lines){ 0 };
	if (file_read_typed(&text, path, arena, err) < 0)
		return -1;
	for (unsigned long number = 1; slice_next_line(&text, &line); number++) {
		line = trim(line);
		if (slice_starts_with(line, "#")) {
			strings_add(arena, &comments,
				    arena_string(arena, trim(slice_skip(line, 1))));
			continue;
		}
		if (line.len > 0)
			VEC_PUSH(arena, out,
				 (struct definition_line){
					 arena_string(arena, line), number,
					 comments.len ? strings_join(arena, &comments, "\n") :
							NULL });
		comments.len = 0;
	}
	return 0;
}

const char *definition_join(struct arena *arena, const struct definition_lines *lines,
			    const char *separator)
{
	struct strings texts = { 0 };

	for (size_t i = 0; i < lines->len; i++)
		strings_add(arena, &texts, lines->items[i].text);
	return strings_join(arena, &texts, separator);
}

int cache_listing(const struct listing **out, struct file_cache *cache, const char *folder,
		  struct error *err)
{
	struct listing *listing = map_get(&cache->listings, slice_of(folder));

	if (!listing) {
		listing = ARENA_NEW(cache->arena, struct listing);
		listing->folder = arena_strdup(cache->arena, folder);
		if (folder_list(&listing->entries, folder, cache->arena, err) < 0 &&
		    is_folder(folder))
			return -1;
		map_put(cache->arena, &cache->listings, slice_of(listing->folder), listing);
	}
	*out = listing;
	return 0;
}

int cache_definition(const struct definition_lines **out, struct file_cache *cache,
		     const char *path, struct error *err)
{
	struct definition_lines *lines = map_get(&cache->definitions, slice_of(path));

	if (!lines) {
		lines = ARENA_NEW(cache->arena, struct definition_lines);
		if (definition_read(lines, path, cache->arena, err) < 0)
			return -1;
		map_put(cache->arena, &cache->definitions,
			arena_slice(cache->arena, slice_of(path)), lines);
	}
	*out = lines;
	return 0;
}
