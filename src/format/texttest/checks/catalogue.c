#include "format/texttest/checks/catalogue.h"

#include <limits.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "config/glob.h"

struct item {
	const char *path; /* from the sandbox */
	struct stat about;
	const char *link; /* what a link holds, else NULL */
};

struct inventory {
	struct {
		VEC_OF(struct item *);
	} items; /* in the catalogue's order */
	struct map by_path;
	struct strings ignored;
};

struct catalogue {
	const struct result_rules *rules;
	struct inventory before;
};

struct inventory_walk {
	const struct trial *trial;
	struct inventory *inventory;
	struct strings ignored_names; /* globs, for the top-level name that is being visited */
};

static int visit(const struct inventory_walk *walk, const char *path, struct error *err);

static int visit_children(const struct inventory_walk *walk, const char *path, struct error *err)
{
	struct arena *arena = walk->trial->arena;
	struct entries entries;

	if (folder_list(&entries, path_join(arena, walk->trial->sandbox, path), arena, err) < 0)
		return -1;
	for (int folders = 0; folders <= 1; folders++)
		for (size_t i = 0; i < entries.len; i++)
			if ((entries.items[i].kind == ENTRY_FOLDER) == folders &&
			    visit(walk, path_join(arena, path, entries.items[i].name), err) < 0)
				return -1;
	return 0;
}

static int visit(const struct inventory_walk *walk, const char *path, struct error *err)
{
	struct arena *arena = walk->trial->arena;
	const char *whole = path_join(arena, walk->trial->sandbox, path);
	struct item *item = ARENA_NEW(arena, struct item);

	if (glob_any_matches(&walk->ignored_names, path_base(path))) {
		strings_add(arena, &walk->inventory->ignored, path);
		return 0;
	}
	if (lstat(whole, &item->about) < 0)
		return error_errno(err, IN_FILE(whole), "cannot catalogue");
	item->path = path;
	item->link = S_ISLNK(item->about.st_mode) ? link_text(arena, whole) : NULL;
	if (S_ISLNK(item->about.st_mode) && !item->link)
		return error_errno(err, IN_FILE(whole), "cannot catalogue");
	VEC_PUSH(arena, &walk->inventory->items, item);
	map_put(arena, &walk->inventory->by_path, slice_of(path), item);
	return S_ISDIR(item->about.st_mode) ? visit_children(walk, path, err) : 0;
}

static int take_inventory(struct inventory *out, const struct trial *trial,
			  const struct result_rules *rules, struct error *err)
{
	struct entries top;

	if (folder_list(&top, trial->sandbox, trial->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < top.len; i++) {
		const char *name = top.items[i].name;
		const struct config_values ignored =
			config_list_for(rules->config, "test_data_ignore", name, trial->arena);
		const struct inventory_walk walk = {
			trial, out, config_expand_all(trial->arena, rules->env, &ignored)
		};

		if (strcmp(name, FRAMEWORK_FOLDER) != 0 &&
		    !is_result_name(name, rules->application) && visit(&walk, name, err) < 0)
			return -1;
	}
	return 0;
}

static bool was_edited(const struct item *before, const struct item *after)
{
	if (before->link || after->link)
		return !before->link || !after->link || strcmp(before->link, after->link) != 0;
	return !is_unchanged(&before->about, &after->about);
}

struct changes {
	struct strings created, edited, deleted;
};

static struct changes find_changes(const struct inventory *before, const struct inventory *after,
				   struct arena *arena)
{
	struct changes changes = { 0 };

	for (size_t i = 0; i < after->items.len; i++) {
		const struct item *item = after->items.items[i];
		const struct item *old = map_get(&before->by_path, slice_of(item->path));

		if (!old || was_edited(old, item))
			strings_add(arena, old ? &changes.edited : &changes.created, item->path);
	}
	for (size_t i = 0; i < before->items.len; i++)
		if (!map_get(&after->by_path, slice_of(before->items.items[i]->path)))
			strings_add(arena, &changes.deleted, before->items.items[i]->path);
	return changes;
}

/* A folder's time changes with its children, so only they are named. */
static void drop_explained_folders(struct changes *changes, const struct strings *ignored,
				   struct arena *arena)
{
	const struct strings *const children[] = { &changes->created, &changes->edited,
						   &changes->deleted, ignored };
	struct strings unexplained = { 0 };
	struct map parents = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(children); i++)
		for (size_t j = 0; j < children[i]->len; j++)
			map_add(arena, &parents,
				slice_of(path_folder(arena, children[i]->items[j])));
	for (size_t i = 0; i < changes->edited.len; i++)
		if (!map_get(&parents, slice_of(changes->edited.items[i])))
			strings_add(arena, &unexplained, changes->edited.items[i]);
	changes->edited = unexplained;
}

static void write_part(struct buffer *out, const char *heading, const struct strings *paths,
		       struct arena *arena)
{
	struct strings previous = { 0 };

	if (paths->len > 0)
		buffer_printf(out, "%s\n<Test Directory>\n", heading);
	for (size_t i = 0; i < paths->len; i++) {
		const struct strings parts = strings_split(arena, paths->items[i], "/");
		size_t level = 0;

		while (level < MIN(parts.len, previous.len) &&
		       strcmp(parts.items[level], previous.items[level]) == 0)
			level++;
		for (; level < parts.len; level++) {
			for (size_t step = 0; step <= level; step++)
				buffer_add_string(out, "----");
			buffer_printf(out, "%s\n", parts.items[level]);
		}
		previous = parts;
	}
}

static int look_before(const struct check *check, struct trial *trial, struct error *err)
{
	struct catalogue *catalogue = check->data;

	return take_inventory(&catalogue->before, trial, catalogue->rules, err);
}

static int write_catalogue(const struct check *check, struct trial *trial, struct error *err)
{
	const struct catalogue *catalogue = check->data;
	struct arena *arena = trial->arena;
	struct inventory after = { 0 };
	struct buffer text = { 0 };

	if (!program_has_run(trial))
		return 0;
	if (take_inventory(&after, trial, catalogue->rules, err) < 0)
		return -1;
	struct changes changes = find_changes(&catalogue->before, &after, arena);

	drop_explained_folders(&changes, &after.ignored, arena);
	write_part(&text, "The following new files/directories were created:", &changes.created,
		   arena);
	write_part(&text, "\nThe following existing files/directories changed their contents:",
		   &changes.edited, arena);
	write_part(&text,
		   "\nThe following existing files/directories were deleted:", &changes.deleted,
		   arena);
	if (text.len == 0)
		buffer_add_string(&text,
				  "No files or directories were created, edited or deleted.\n");
	return result_write(result_path(trial, check->name, catalogue->rules->application),
			    buffer_finish(&text, arena), err);
}

void catalogue_plan(struct trial *trial, const struct result_rules *rules)
{
	static const struct check_type type = { write_catalogue, look_before,
						.follows_bad_step = true };

	struct catalogue *catalogue = ARENA_NEW(trial->arena, struct catalogue);

	catalogue->rules = rules;
	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ .type = &type,
				 .name = "catalogue",
				 .at = config_scalar(rules->config, "create_catalogues")->at,
				 .data = catalogue });
}
