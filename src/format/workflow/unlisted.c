/* Finding the test files that no case runs. */
#include "base/escape.h"
#include "base/path.h"
#include "config/ini.h"
#include "format/cases/listing.h"
#include "format/search.h"
#include "format/workflow/plan.h"
#include "format/workflow/workflow.h"

struct excuse {
	struct location at;
	struct strings glob; /* just one */
	const char *reason;
	bool is_used;
};

struct inventory {
	struct workflow_settings settings;
	struct map named; /* a set of paths under the root */
	struct map stems; /* likewise, less their suffixes */
	struct strings covered; /* globs */
	struct {
		VEC_OF(struct excuse);
	} excuses;
	struct arena *arena, *scratch;
	struct error *err;
};

static void note_path(struct inventory *inventory, const char *word)
{
	const char *root = inventory->settings.checks.root;
	const char *path =
		path_clean(inventory->scratch, path_join(inventory->scratch, root, word));
	const char *below = path_below(root, path);

	if (below && !map_get(&inventory->named, slice_of(below)))
		map_add(inventory->arena, &inventory->named,
			arena_slice(inventory->arena, slice_of(below)));
}

/* A path may be the word, or part of it, as in "--input=PATH" or in a line for a shell. */
static void note_word(struct inventory *inventory, const char *word)
{
	const struct strings parts = strings_split(inventory->scratch, word, " \t\n=,:;'\"<>|&()");

	note_path(inventory, word);
	for (size_t i = 0; i < parts.len; i++)
		note_path(inventory, parts.items[i]);
}

static void note_tree(struct inventory *inventory, const struct tree *tree)
{
	if (tree && tree_is_scalar(tree))
		note_word(inventory, tree->text.ptr);
	for (size_t i = 0; tree && !tree_is_scalar(tree) && i < tree->len; i++)
		note_tree(inventory, tree->items[i].value);
}

static int note_case(struct inventory *inventory, const struct workflow_entry *entry,
		     size_t combination)
{
	struct plan plan = { 0 };

	if (workflow_dry_plan(&plan, entry, combination, inventory->scratch, inventory->err) < 0)
		return -1;
	for (size_t i = 0; i < plan.steps.len; i++) {
		const struct strings *argv = &plan.steps.items[i].command.argv;

		for (size_t word = 0; word < argv->len; word++)
			note_word(inventory, argv->items[word]);
	}
	arena_reset(inventory->scratch);
	return 0;
}

static int note_entry(struct inventory *inventory, const char *file, const struct tree *node)
{
	const struct reading reading = { file, inventory->arena, inventory->err };
	struct workflow_entry entry;

	if (workflow_entry_read(&entry, &reading, node, &inventory->settings) < 0)
		return -1;
	strings_extend(inventory->arena, &inventory->covered, &entry.covers);
	note_tree(inventory, field_node(node, "matrix"));
	note_tree(inventory, field_node(node, "configuration"));
	for (size_t i = 0; i < entry.matrix.size; i++)
		if (note_case(inventory, &entry, i) < 0)
			return -1;
	return 0;
}

static int note_file(struct inventory *inventory, const struct suite_request *request,
		     const char *name)
{
	struct workflow_file file;

	if (workflow_file_read(&file, request, name, inventory->arena, inventory->err) < 0)
		return -1;
	if (file.entries)
		note_path(inventory, name);
	for (size_t i = 0; i < item_count(file.entries); i++)
		if (note_entry(inventory, name, file.entries->items[i].value) < 0)
			return -1;
	for (size_t i = 0; i < item_count(file.not_run); i++) {
		const struct tree_item item = file.not_run->items[i];
		struct excuse excuse = { AT_LINE(name, item.key->line),
					 .reason = item.value->text.ptr };

		strings_add(inventory->arena, &excuse.glob, item.key->text.ptr);
		VEC_PUSH(inventory->arena, &inventory->excuses, excuse);
	}
	return 0;
}

/* A case list names its files, or a model by the first word of the case's name. */
static int note_list(struct inventory *inventory, const char *name)
{
	struct arena *arena = inventory->arena;
	const char *root = inventory->settings.checks.root;
	struct case_list listing;

	if (listing_read(&listing, path_join(arena, root, name), arena, inventory->err) < 0)
		return -1;
	note_path(inventory, name);
	for (size_t i = 0; i < listing.len; i++) {
		const struct listed *listed = &listing.items[i];

		for (size_t j = 0; j < listed->files.len; j++)
			note_path(inventory,
				  path_join(arena, listed->folder, listed->files.items[j]));
		if (listed->files.len == 0)
			map_add(arena, &inventory->stems,
				slice_of(path_join(arena, path_below(root, listed->folder),
						   listed_stem(listed, arena))));
	}
	return 0;
}

/* The reason of the first excuse for `path`, or NULL.  All that match count as used. */
static const char *excuse_for(struct inventory *inventory, const char *path)
{
	const char *reason = NULL;

	for (size_t i = inventory->excuses.len; i-- > 0;) {
		struct excuse *excuse = &inventory->excuses.items[i];

		if (matches_file_glob(&excuse->glob, path)) {
			excuse->is_used = true;
			reason = excuse->reason;
		}
	}
	return reason;
}

static int report(FILE *out, struct inventory *inventory, const struct strings *test_files)
{
	struct buffer text = { 0 };
	size_t unlisted = 0, excused = 0, stale = 0;

	for (size_t i = 0; i < test_files->len; i++) {
		const char *path = test_files->items[i];
		const struct slice stem = { path, strlen(path) - strlen(path_suffix(path)) };

		if (map_get(&inventory->named, slice_of(path)) ||
		    map_get(&inventory->stems, stem) ||
		    matches_file_glob(&inventory->covered, path))
			continue;
		const char *reason = excuse_for(inventory, path);

		buffer_printf(&text, "%s: %s%s\n", path, reason ? "not run: " : "no case runs it",
			      reason ? reason : "");
		++*(reason ? &excused : &unlisted);
	}
	for (size_t i = 0; i < inventory->excuses.len; i++) {
		const struct excuse *excuse = &inventory->excuses.items[i];

		if (!excuse->is_used)
			buffer_printf(&text, "%s: '%s' excuses no file that is not run\n",
				      location_text(inventory->arena, excuse->at),
				      excuse->glob.items[0]);
		stale += !excuse->is_used;
	}
	buffer_printf(&text, "test files: %zu run, %zu excused, %zu unlisted\n",
		      test_files->len - excused - unlisted, excused, unlisted);
	escape_terminal(out, buffer_finish(&text, inventory->arena));
	return unlisted + stale > 0;
}

static int take_census(FILE *out, struct inventory *inventory, const struct suite_request *request)
{
	const struct strings globs =
		workflow_setting_list(request->settings, "test_files", inventory->arena);
	struct suite suite = { .arena = inventory->arena };
	const struct strings files = suite_search(&suite, request);
	struct strings test_files = { 0 };

	if (suite.problems.len > 0)
		return error_set(inventory->err, NOWHERE, "%s", suite.problems.items[0]);
	for (size_t i = 0; i < files.len; i++) {
		if (workflow_file_is_wanted(request, files.items[i]) &&
		    note_file(inventory, request, files.items[i]) < 0)
			return -1;
		if (strcmp(path_base(files.items[i]), LIST_NAME) == 0 &&
		    note_list(inventory, files.items[i]) < 0)
			return -1;
		if (matches_file_glob(&globs, files.items[i]))
			strings_add(inventory->arena, &test_files, files.items[i]);
	}
	if (test_files.len == 0)
		return ini_error(inventory->err, request->settings, WORKFLOW_SECTION, "test_files",
				 "%s",
				 globs.len ? "no file matches" : "--unlisted needs this setting");
	return report(out, inventory, &test_files);
}

int workflow_unlisted(FILE *out, const struct suite_request *request, struct arena *arena,
		      struct error *err)
{
	struct inventory inventory = { .arena = arena, .err = err };
	struct suite_request whole = *request;

	/* A case anywhere may run a file anywhere. */
	whole.paths = (struct strings){ 0 };
	if (workflow_settings_read(&inventory.settings, request, arena, err) < 0)
		return -1;
	inventory.scratch = arena_new();
	const int status = take_census(out, &inventory, &whole);

	arena_free(inventory.scratch);
	return status;
}
