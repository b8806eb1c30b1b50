#include "compare/folders.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/plural.h"
#include "compare/binary.h"
#include "table/read.h"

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

static int list_side(struct strings *out, const char *root, const struct strings *names,
		     struct arena *arena, struct error *err)
{
	if (!names)
		return list_files(out, root, "", NULL, arena, err);
	for (size_t i = 0; i < names->len; i++)
		if (file_exists(path_join(arena, root, names->items[i])))
			strings_add(arena, out, names->items[i]);
	return 0;
}

struct walk {
	const struct comparison *request;
	struct comparer *comparer;
	size_t tables, texts, troubles;
	bool has_compared_values; /* the rules left something of some file */
};

/* One name in the two folders. */
struct file_pair {
	const char *name;
	struct comparison comparison; /* a side with no path is missing */
	struct arena *arena;
	struct error err;
};

static int view_side(struct side *side, struct file_pair *pair)
{
	if (!side->path)
		return 0;
	if (!is_regular_file(side->path))
		return error_set(&pair->err, IN_FILE(side->path), "%s",
				 file_exists(side->path) ? "not a regular file" :
							   "the link leads nowhere");
	return file_view(&side->text, side->path, pair->arena, &pair->err);
}

static void add_note(struct difference *out, const char *note, struct arena *arena)
{
	strings_add(arena, &out->notes, note);
}

static const char *only_in(bool is_standard)
{
	return is_standard ? "only in the standard folder" : "only in the actual folder";
}

static void compare_bytes(struct difference *out, const struct file_pair *pair)
{
	const struct side *const standard = &pair->comparison.standard;
	const struct side *const actual = &pair->comparison.actual;
	const bool is_on_both = standard->path && actual->path;
	size_t alike = 0;

	*out = (struct difference){ SHAPE_BYTES,
				    is_on_both && slice_equal(standard->text, actual->text) };
	if (!is_on_both) {
		out->is_one_sided = true;
		add_note(out, only_in(standard->path), pair->arena);
	} else if (standard->text.len != actual->text.len) {
		add_note(out,
			 arena_printf(pair->arena,
				      "the standard has %zu bytes, and the actual file %zu",
				      standard->text.len, actual->text.len),
			 pair->arena);
	} else if (!slice_equal(standard->text, actual->text)) {
		while (standard->text.ptr[alike] == actual->text.ptr[alike])
			alike++;
		add_note(out,
			 arena_printf(pair->arena, "the files first differ at byte %zu of %zu",
				      alike + 1, standard->text.len),
			 pair->arena);
	}
}

/* The spec for a file of that format, or for a text. */
static const struct compare_spec *fit_spec(const struct compare_spec *given, enum format format,
					   struct walk *walk, struct arena *arena)
{
	struct compare_spec *const spec = ARENA_NEW(arena, struct compare_spec);

	*spec = *given;
	spec->allow_no_rows = true;
	spec->format = format_name(format);
	walk->texts += format == FORMAT_NONE;
	if (format != FORMAT_NONE && !is_tree_format(format)) {
		walk->tables++;
	} else {
		spec->keys = (struct strings){ 0 };
		spec->along = spec->interpolation = NULL;
		spec->allow_fewer_rows = false;
	}
	return spec;
}

static int compare_pair(struct difference *out, struct file_pair *pair, struct walk *walk)
{
	struct comparison *const comparison = &pair->comparison;
	const struct side *const standard = &comparison->standard;
	const struct side *const actual = &comparison->actual;
	const struct compare_spec *const spec = comparison->spec;
	enum format format = FORMAT_NONE;

	if (view_side(&comparison->standard, pair) < 0 || view_side(&comparison->actual, pair) < 0)
		return -1;
	if (spec->format &&
	    format_find(&format, spec->format, NOWHERE, pair->arena, &pair->err) < 0)
		return -1;
	if (!format && !spec->as_text)
		format = format_of(pair->name, standard->path ? standard->text : actual->text);
	comparison->spec = fit_spec(spec, format, walk, pair->arena);
	const bool by_bytes = !format && (is_binary(standard->text) || is_binary(actual->text));

	if (by_bytes || !standard->path || !actual->path) {
		compare_bytes(out, pair);
		return 0;
	}
	const bool are_equal = format && !spec_pairs_rows(comparison->spec) &&
			       slice_equal(standard->text, actual->text);

	if (is_binary_format(format))
		comparison->standard.text = comparison->actual.text = (struct slice){ 0 };
	/* Equal bytes agree even if no reader takes them, and are read only to see what rules
	 * reach. */
	if (are_equal) {
		if (!comparison->reach ||
		    compare(out, walk->comparer, comparison, pair->arena, &pair->err) < 0)
			*out = (struct difference){ SHAPE_BYTES, .same = true };
		return 0;
	}
	return compare(out, walk->comparer, comparison, pair->arena, &pair->err);
}

/* A folder that is empty on one side differs only if the other side lacks it. */
static struct difference *compare_empty_folder(const char *name, bool in_standard,
					       const struct comparison *request,
					       struct arena *arena)
{
	if (is_folder(path_join(arena, in_standard ? request->actual.path : request->standard.path,
				name)))
		return NULL;
	struct difference *const lone = ARENA_NEW(arena, struct difference);

	*lone = (struct difference){ SHAPE_BYTES, .is_one_sided = true, .name = name };
	add_note(lone, only_in(in_standard), arena);
	return lone;
}

/* What a file that is the same used is given back at once.  NULL if the file is left out. */
static struct difference *compare_file(const char *name, bool in_standard, bool in_actual,
				       struct walk *walk, struct arena *arena)
{
	const struct comparison *const request = walk->request;
	const struct folder_choice *const choice = request->folders;
	const struct compare_spec *const spec =
		choice->choose ? choice->choose(choice->context, name, arena) : request->spec;

	if (!spec)
		return NULL;
	if (slice_ends_with(slice_of(name), "/"))
		return compare_empty_folder(name, in_standard, request, arena);
	struct difference *const kept = ARENA_NEW(arena, struct difference);
	struct file_pair pair = { name, *request, arena_new() };
	struct difference found;

	pair.comparison.spec = spec;
	pair.comparison.folders = NULL;
	pair.comparison.rules_may_be_idle = true;
	pair.comparison.standard.path =
		in_standard ? path_join(arena, request->standard.path, name) : NULL;
	pair.comparison.actual.path =
		in_actual ? path_join(arena, request->actual.path, name) : NULL;
	if (compare_pair(&found, &pair, walk) < 0) {
		*kept = (struct difference){ SHAPE_BYTES,
					     .trouble = arena_strdup(arena, pair.err.message) };
		walk->troubles++;
		arena_free(pair.arena);
	} else if (found.same) {
		*kept = (struct difference){ found.shape, .same = true,
					     .tolerance_used = found.tolerance_used };
		for (size_t i = 0; i < found.notes.len; i++)
			add_note(kept, arena_strdup(arena, found.notes.items[i]), arena);
		arena_free(pair.arena);
	} else {
		*kept = found;
		arena_adopt(arena, pair.arena);
	}
	walk->has_compared_values |= kept->trouble || !found.compared_nothing;
	kept->name = name;
	return kept;
}

static int check_walk(const struct walk *walk, const struct difference *out, struct error *err)
{
	const struct comparison *const request = walk->request;

	if (out->files.len == 0 && !request->folders->names)
		return error_set(err, NOWHERE, "there is no file to compare in %s or %s",
				 request->standard.path, request->actual.path);
	if (!request->folders->choose && spec_pairs_rows(request->spec) && walk->tables == 0)
		return error_set(err, NOWHERE,
				 "there is no table in %s or %s to pair by key or to interpolate",
				 request->standard.path, request->actual.path);
	if (!request->folders->choose && walk->texts == 0 &&
	    request->spec->filter.unordered.len + request->spec->filter.keep.len > 0)
		return error_set(
			err, NOWHERE,
			"unordered text and keep rules cannot apply: every file in %s is compared by content",
			request->standard.path);
	return 0;
}

int compare_folders(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, struct arena *arena, struct error *err)
{
	struct strings standard = { 0 }, actual = { 0 };
	struct walk walk = { request, comparer };
	struct tolerance tolerance;

	*out = (struct difference){ SHAPE_FOLDER, .same = true };
	if ((!request->folders->choose && spec_tolerance(&tolerance, request->spec, err) < 0) ||
	    list_side(&standard, request->standard.path, request->folders->names, arena, err) < 0 ||
	    list_side(&actual, request->actual.path, request->folders->names, arena, err) < 0)
		return -1;
	strings_sort(&standard);
	strings_sort(&actual);
	for (size_t i = 0, j = 0; i < standard.len || j < actual.len;) {
		const int order = i == standard.len ? 1 :
				  j == actual.len   ? -1 :
						      strcmp(standard.items[i], actual.items[j]);
		struct difference *const file =
			compare_file(order <= 0 ? standard.items[i] : actual.items[j], order <= 0,
				     order >= 0, &walk, arena);

		i += order <= 0;
		j += order >= 0;
		if (file) {
			VEC_PUSH(arena, &out->files, file);
			out->same &= file->same;
			out->tolerance_used = MAX(out->tolerance_used, file->tolerance_used);
		}
	}
	out->compared_nothing = out->files.len > 0 && !walk.has_compared_values;
	if (walk.troubles > 0)
		out->trouble = arena_printf(arena, "%zu file%s could not be compared",
					    walk.troubles, plural(walk.troubles));
	return check_walk(&walk, out, err);
}
