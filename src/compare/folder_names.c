#include "compare/folder_names.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/compression.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"
#include "base/map.h"
#include "base/path.h"

/* A folder that is being listed, and those that it is in. */
struct open_folder {
	const struct open_folder *parent;
	struct stat status;
};

/* Links are followed.  Whatever is no folder is a file, so that trouble with it is its own.
 * An empty folder is listed too, with a slash after its name. */
static int list_files(struct strings *out, const char *root, const char *below,
		      const struct open_folder *parent, struct arena *arena, struct error *err)
{
	const char *const path = *below ? path_join(arena, root, below) : root;
	struct open_folder folder = { parent };
	struct entries entries = { 0 };

	if (stat(path, &folder.status) < 0)
		return error_errno(err, IN_FILE(path), "cannot list");
	for (; parent; parent = parent->parent)
		if (parent->status.st_dev == folder.status.st_dev &&
		    parent->status.st_ino == folder.status.st_ino)
			return error_set(err, IN_FILE(path),
					 "the link leads back to a folder that it is in");
	if (folder_list(&entries, path, arena, err) < 0)
		return -1;
	if (entries.len == 0 && *below)
		strings_add(arena, out, arena_printf(arena, "%s/", below));
	for (size_t i = 0; i < entries.len; i++) {
		const struct entry entry = entries.items[i];
		const char *const name = path_join(arena, below, entry.name);

		if (entry.kind != ENTRY_FOLDER &&
		    !(entry.kind == ENTRY_LINK && is_folder(path_join(arena, root, name))))
			strings_add(arena, out, name);
		else if (list_files(out, root, name, &folder, arena, err) < 0)
			return -1;
	}
	return 0;
}

struct listed_side {
	const char *root;
	const struct strings *only;
	struct arena *arena;
	struct strings names;
	struct error err;
	int result;
};

static void list_side(void *context, size_t index)
{
	struct listed_side *const side = (struct listed_side *)context + index;

	if (!side->only)
		side->result =
			list_files(&side->names, side->root, "", NULL, side->arena, &side->err);
	for (size_t i = 0; side->only && i < side->only->len; i++)
		if (file_exists(path_join(side->arena, side->root, side->only->items[i])))
			strings_add(side->arena, &side->names, side->only->items[i]);
	strings_sort(&side->names);
}

static void pair_equal_names(struct paired_names *out, const struct strings *standard,
			     const struct strings *actual, struct arena *arena)
{
	VEC_RESERVE(arena, out, standard->len);
	for (size_t i = 0, j = 0; i < standard->len || j < actual->len;) {
		const int order = i == standard->len ? 1 :
				  j == actual->len   ? -1 :
						       strcmp(standard->items[i], actual->items[j]);
		struct paired_name pair = { .standard = order <= 0 ? standard->items[i++] : NULL,
					    .actual = order >= 0 ? actual->items[j++] : NULL };

		pair.name = order <= 0 ? pair.standard : pair.actual;
		VEC_PUSH(arena, out, pair);
	}
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct paired_name *)a)->name, ((const struct paired_name *)b)->name);
}

static void pair_compressed(struct paired_names *names, struct arena *arena)
{
	struct paired_name *const end = names->items + names->len;
	struct map lone_standards = { 0 };
	size_t kept = 0;

	for (struct paired_name *each = names->items; each < end; each++) {
		const char *const plain =
			each->actual ? NULL : without_compression_suffix(each->name, arena);

		if (plain && !map_get(&lone_standards, slice_of(plain)))
			map_put(arena, &lone_standards, slice_of(plain), each);
	}
	for (struct paired_name *each = names->items; each < end; each++) {
		const char *const plain =
			each->standard ? NULL : without_compression_suffix(each->name, arena);
		struct paired_name *const partner =
			plain ? map_get(&lone_standards, slice_of(plain)) : NULL;

		if (partner && !partner->actual) {
			*partner = (struct paired_name){ plain, partner->standard, each->actual };
			each->name = NULL;
		}
	}
	for (const struct paired_name *each = names->items; each < end; each++)
		if (each->name)
			names->items[kept++] = *each;
	if (kept < names->len)
		qsort(names->items, kept, sizeof(*names->items), by_name);
	names->len = kept;
}

int pair_names(struct paired_names *out, const char *standard, const char *actual,
	       const struct strings *only, struct arena *arena, struct error *err)
{
	struct listed_side sides[] = { { standard, only, arena }, { actual, only, arena_new() } };

	*out = (struct paired_names){ 0 };
	arena_adopt(arena, sides[1].arena);
	run_in_parallel(list_side, sides, ARRAY_LEN(sides));
	for (size_t i = 0; i < ARRAY_LEN(sides); i++)
		if (sides[i].result < 0)
			return error_set(err, NOWHERE, "%s", sides[i].err.message);
	pair_equal_names(out, &sides[0].names, &sides[1].names, arena);
	if (out->len > 0)
		pair_compressed(out, arena);
	return 0;
}
