#include "format/plain/listing.h"

#include "base/file.h"
#include "base/path.h"
#include "config/glob.h"
#include "format/search.h"

static int list_once(const struct entries **out, struct listings *listings, const char *folder,
		     struct error *err)
{
	struct arena *arena = listings->arena;
	struct entries *entries = map_get(&listings->by_folder, slice_of(folder));

	if (!entries) {
		entries = ARENA_NEW(arena, struct entries);
		if (is_folder(folder) && folder_list(entries, folder, arena, err) < 0)
			return -1;
		map_put(arena, &listings->by_folder, slice_of(arena_strdup(arena, folder)),
			entries);
	}
	*out = entries;
	return 0;
}

int listing_find(struct entries *out, struct listings *listings, const char *folder,
		 const char *prefix, struct error *err)
{
	const struct entries *all;
	size_t first = 0;

	if (list_once(&all, listings, folder, err) < 0)
		return -1;
	for (size_t end = all->len; first < end;) {
		const size_t middle = first + (end - first) / 2;

		if (strcmp(all->items[middle].name, prefix) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	*out = (struct entries){ first < all->len ? all->items + first : NULL };
	while (first + out->len < all->len &&
	       slice_starts_with(slice_of(out->items[out->len].name), prefix))
		out->len++;
	return 0;
}

static bool name_matches(const char *glob, const char *name)
{
	if (!is_glob(glob))
		return strcmp(glob, name) == 0;
	return (*name != '.' || *glob == '.') && glob_matches_any_case(glob, name);
}

/* A glob without `**` inside a name: "a**b" is either "a*b", or "a*", any folders, and "*b". */
static bool split_double_star(const char *forms[2], const char *glob, struct arena *arena)
{
	for (const char *stars = glob; (stars = strstr(stars, "**")); stars += 2) {
		const int before = (int)(stars - glob);
		const char *after = stars + strspn(stars, "*");
		const bool starts_name = before == 0 || stars[-1] == '/';

		if (starts_name && after == stars + 2 && *after == '/')
			continue;
		forms[0] = arena_printf(arena, "%.*s*%s", before, glob, after);
		forms[1] = arena_printf(arena, "%.*s%s**/*%s", before, glob,
					starts_name ? "" : "*/", after);
		return true;
	}
	return false;
}

struct expansion {
	struct strings *out;
	struct listings *listings;
	struct strings names; /* the glob, cut at its slashes */
	bool wants_folders;
	struct arena *arena;
	struct error *err;
};

/* `path` exists, and has matched the first `depth` names. */
static int expand_from(const struct expansion *self, const char *path, size_t depth)
{
	if (depth == self->names.len) {
		if (!self->wants_folders || is_folder(path))
			strings_add(self->arena, self->out, path_clean(self->arena, path));
		return 0;
	}
	const char *glob = self->names.items[depth];
	const bool is_recursive = strcmp(glob, "**") == 0;
	const struct entries *entries;

	if (!is_glob(glob)) {
		path = path_join(self->arena, path, glob);
		return file_exists(path) || is_link(path) ? expand_from(self, path, depth + 1) : 0;
	}
	if (list_once(&entries, self->listings, path, self->err) < 0)
		return -1;
	if (is_recursive && is_run_directory(entries))
		return 0;
	if (is_recursive && expand_from(self, path, depth + 1) < 0)
		return -1;
	for (size_t i = 0; i < entries->len; i++) {
		const struct entry *entry = &entries->items[i];
		const bool fits = is_recursive ?
					  entry->kind == ENTRY_FOLDER :
					  entry->kind != ENTRY_FILE || depth + 1 == self->names.len;

		if (fits && name_matches(glob, entry->name) &&
		    expand_from(self, path_join(self->arena, path, entry->name),
				depth + !is_recursive) < 0)
			return -1;
	}
	return 0;
}

int path_glob_expand(struct strings *out, struct listings *listings, const char *root,
		     const char *glob, struct arena *arena, struct error *err)
{
	const char *forms[2];

	if (split_double_star(forms, glob, arena))
		return path_glob_expand(out, listings, root, forms[0], arena, err) < 0 ?
			       -1 :
			       path_glob_expand(out, listings, root, forms[1], arena, err);
	const struct expansion expansion = { out,
					     listings,
					     strings_split(arena, glob, "/"),
					     slice_ends_with(slice_of(glob), "/"),
					     arena,
					     err };

	return expand_from(&expansion, *glob == '/' ? "/" : root, 0);
}

static bool names_match(const struct strings *globs, size_t glob, const struct strings *names,
			size_t name)
{
	if (glob == globs->len || name == names->len)
		return glob == globs->len && name == names->len;
	if (strcmp(globs->items[glob], "**") == 0)
		return names_match(globs, glob + 1, names, name) ||
		       names_match(globs, glob, names, name + 1);
	return name_matches(globs->items[glob], names->items[name]) &&
	       names_match(globs, glob + 1, names, name + 1);
}

bool path_glob_matches(const char *glob, const char *path, struct arena *arena)
{
	const char *forms[2];

	if (!is_glob(glob))
		return strcmp(glob, path) == 0;
	if (split_double_star(forms, glob, arena))
		return path_glob_matches(forms[0], path, arena) ||
		       path_glob_matches(forms[1], path, arena);
	const struct strings globs = strings_split(arena, glob, "/"),
			     names = strings_split(arena, path, "/");

	return names_match(&globs, 0, &names, 0);
}
