#include "format/texttest/tree.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "config/glob.h"
#include "format/texttest/keys.h"
#include "format/texttest/layout.h"
#include "format/texttest/needs.h"
#include "format/texttest/plan.h"
#include "format/texttest/settings.h"

/* Fewer folders than this are not worth a thread. */
enum { FOLDERS_PER_THREAD = 32 };

/* A line of a testsuite file. */
struct member {
	const struct definition_line *line;
	const char *path; /* from the application's folder */
	bool is_readable, is_suite, has_config;
	uint64_t versions; /* the requested ones that its files have */
	bool is_inside_another; /* as a/b is beside a, so that their sandboxes would nest */
};

struct members {
	VEC_OF(struct member);
};

struct walk {
	struct suite *suite;
	const struct application *application;
	const struct selection *selection;
	struct tree_report *report;
	struct arena *scratch; /* reset after each test */
	unsigned cores;
	size_t *left_out; /* how many tests and suites the selection has passed over so far */
};

/* A suite on the way down, with what its tests inherit. */
struct level {
	const struct level *above;
	const struct node *node;
	const struct needs *needs;
	const char *broken_reason;
	const struct listing *listing;
	const char *file; /* its testsuite file */
	struct stat identity;
};

struct inspection {
	const struct application *application;
	struct members *members;
	size_t threads;
};

static uint64_t requested_versions_in(const struct listing *listing,
				      const struct versions *versions)
{
	uint64_t found = 0;

	for (size_t i = 0; versions->requested && i < listing->entries.len; i++) {
		const char *name = listing->entries.items[i].name;

		for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
			for (size_t j = 0; j < versions->count; j++)
				if (extensions_after(dot + 1, versions->names[j]))
					found |= UINT64_C(1) << j;
	}
	return found & versions->requested;
}

/* Reading every test's folder is most of the cost of a large suite, so threads share it. */
static void inspect_share(void *context, size_t share)
{
	const struct inspection *inspection = context;
	const struct application *application = inspection->application;
	const size_t count = inspection->members->len;
	struct arena *arena = arena_new();

	for (size_t i = count * share / inspection->threads;
	     i < count * (share + 1) / inspection->threads; i++) {
		struct member *member = &inspection->members->items[i];
		struct listing listing = { .folder = path_join(arena, application->folder,
							       member->path) };
		struct error reported_later;

		member->is_readable =
			folder_list(&listing.entries, listing.folder, arena, &reported_later) == 0;
		member->is_suite = listing_has(&listing, "testsuite", application->name);
		member->has_config = listing_has(&listing, "config", application->name);
		member->versions = requested_versions_in(&listing, &application->versions);
		arena_reset(arena);
	}
	arena_free(arena);
}

static void inspect_members(const struct walk *walk, struct members *members)
{
	struct inspection inspection = { walk->application, members,
					 MAX(1,
					     MIN(walk->cores, members->len / FOLDERS_PER_THREAD)) };

	run_in_parallel(inspect_share, &inspection, inspection.threads);
}

static void claim(const struct walk *walk, const char *path)
{
	struct suite *suite = walk->suite;

	/* An absolute path is no test's, and path_join() would not copy it. */
	if (!walk->application->site->flags.selects_tests && *path != '/')
		map_add(suite->arena, &suite->claimed,
			slice_of(path_join(suite->arena, walk->application->folder, path)));
}

static bool has_listed_parent(const struct member *member, const struct map *paths)
{
	if (!strchr(member->line->text, '/'))
		return false;
	for (const char *slash = member->path; (slash = strchr(slash, '/')); slash++)
		if (map_get(paths, slice_between(member->path, slash)))
			return true;
	return false;
}

static struct members members_of(const struct walk *walk, const struct level *level,
				 const struct definition_lines *lines, struct arena *arena)
{
	struct members members = { 0 };
	struct map seen = { 0 };

	for (size_t i = 0; i < lines->len; i++) {
		const struct definition_line *line = &lines->items[i];
		const char *name =
			strchr(line->text, '/') ? path_clean(arena, line->text) : line->text;
		const char *path = path_join(arena, level->node->path, name);

		if (!selection_may_reach(walk->selection, path)) {
			++*walk->left_out;
			continue;
		}
		if (map_add(arena, &seen, slice_of(path)))
			VEC_PUSH(arena, &members, (struct member){ .line = line, .path = path });
		else
			site_warn(walk->application->site, AT_LINE(level->file, line->number),
				  "'%s' is listed twice, and runs once", name);
	}
	for (size_t i = 0; i < members.len; i++)
		members.items[i].is_inside_another = has_listed_parent(&members.items[i], &seen);
	inspect_members(walk, &members);
	return members;
}

/* The results that are part of every test or that the config collates. */
static struct strings declared_stems(const struct node *node, struct arena *arena)
{
	const struct config_entries *collated = config_entries(node->config, "collate_file");
	struct strings stems = strings_split(arena, "exitcode catalogue", " ");

	strings_add(arena, &stems, node->application->output_stem);
	strings_add(arena, &stems, node->application->errors_stem);
	for (size_t i = 0; i < collated->len; i++)
		if (collated->items[i]->values.len > 0 && !is_glob(collated->items[i]->name))
			strings_add(arena, &stems, collated->items[i]->name);
	/* A forgotten [end] makes a key a stem, of which the reader has said what there is to say.
	 */
	add_key_names(&stems, arena);
	return stems;
}

static void watch_config(const struct walk *walk, const struct node *node)
{
	struct arena *arena = walk->suite->arena;

	if (node_sets_comparison(node))
		VEC_PUSH(arena, &walk->suite->watched,
			 (struct watched_config){ node->config, walk->application->folder,
						  declared_stems(node, arena) });
}

/* Apply the config files of `node`, which is that of `level`. */
static void override(const struct walk *walk, struct level *level, struct node *node)
{
	struct listing listing = { .folder = path_join(walk->scratch, walk->application->folder,
						       node->path) };
	struct error err;

	if (level->broken_reason)
		return;
	if (folder_list(&listing.entries, listing.folder, walk->scratch, &err) < 0 ||
	    settings_override(node, &listing, &err) < 0 ||
	    needs_read(&level->needs, node, &err) < 0)
		level->broken_reason = arena_strdup(walk->suite->arena, err.message);
}

static struct test_case *add_case(const struct walk *walk, const struct level *above,
				  const struct member *member, const char *broken_reason)
{
	struct arena *arena = walk->suite->arena;
	const char *label = walk->application->label, *description = member->line->comment;
	char *id = arena_printf(arena, "%s/%s", label, member->path);
	struct test_case *test = ARENA_NEW(arena, struct test_case);

	*test = (struct test_case){ .id = id,
				    .format = texttest_format.name,
				    .at = AT_LINE(above->file, member->line->number),
				    .description = description,
				    .sandbox = broken_reason ? NULL : arena_strdup(arena, id),
				    .broken_reason = broken_reason,
				    .is_differential = true,
				    .make_plan = plan_test };
	id[strlen(label)] = ':';
	VEC_PUSH(arena, &walk->suite->cases, test);
	return test;
}

static struct level level_below(const struct level *above, const struct node *node)
{
	return (struct level){ .above = above,
			       .node = node,
			       .needs = above->needs,
			       .broken_reason = above->broken_reason };
}

static bool is_subfolder(const struct walk *walk, const char *name)
{
	if (name[0] != '.' && !strchr(name, '/'))
		return true;
	return !path_escapes(walk->scratch, name) &&
	       strcmp(path_clean(walk->scratch, name), ".") != 0;
}

static const char *why_unusable(const struct walk *walk, const struct level *above,
				const struct member *member)
{
	const struct location at = AT_LINE(above->file, member->line->number);
	struct error err;

	if (!is_subfolder(walk, member->line->text))
		error_format(&err, at, 0, "'%s' is not a subfolder", member->line->text);
	else if (member->is_inside_another)
		error_format(&err, at, 0, "'%s' is inside a folder that is listed too",
			     member->line->text);
	else if (!member->is_readable)
		error_format(&err, at, 0, "the test '%s' is listed, but its folder %s",
			     member->line->text,
			     is_folder(path_join(walk->scratch, walk->application->folder,
						 member->path)) ?
				     "cannot be read" :
				     "is not there");
	else
		return NULL;
	return arena_strdup(walk->suite->arena, err.message);
}

static int add_test(const struct walk *walk, const struct level *above, const struct member *member,
		    struct error *err)
{
	struct arena *arena = walk->suite->arena;
	const struct node seen = { walk->application, above->node, member->path,
				   above->node->config };
	const int chosen =
		selection_holds(walk->selection, &seen, member->line->comment, walk->scratch, err);

	claim(walk, member->path);
	*walk->left_out += chosen == 0;
	if (chosen <= 0)
		return chosen;
	struct node *node = ARENA_NEW(arena, struct node);
	struct level level = level_below(above, node);
	const char *unusable = why_unusable(walk, above, member);

	*node = seen;
	if (unusable)
		level.broken_reason = unusable;
	if (member->has_config)
		override(walk, &level, node);
	struct test_case *test = add_case(walk, above, member, level.broken_reason);

	watch_config(walk, node);
	node->path = test->id + strlen(walk->application->label) + 1;
	test->source = node;
	test->needs = needs_of_test(level.needs, test->id, arena);
	return 0;
}

/* Find and read the testsuite file of `level`.  Without one, it has no lines. */
static int open_suite(const struct definition_lines **lines, const struct walk *walk,
		      struct level *level, struct error *err)
{
	static const struct definition_lines none;
	const struct application *application = walk->application;
	struct site *site = application->site;
	const char *folder = path_join(site->arena, application->folder, level->node->path);
	struct candidates files = { 0 };

	if (stat(folder, &level->identity) < 0)
		return error_errno(err, IN_FILE(folder), "cannot read the folder");
	for (const struct level *above = level->above; above; above = above->above)
		if (above->identity.st_dev == level->identity.st_dev &&
		    above->identity.st_ino == level->identity.st_ino)
			return error_set(err, IN_FILE(folder),
					 "the suite holds itself, through a link");
	if (cache_listing(&level->listing, &site->files, folder, err) < 0 ||
	    layout_check_case(level->listing, application, site->arena, err) < 0)
		return -1;
	candidates_add(&files, &application->versions, level->listing, "testsuite", site->arena);
	level->file = candidates_winner(&files);
	*lines = &none;
	return level->file ? cache_definition(lines, &site->files, level->file, err) : 0;
}

static int add_members(const struct walk *walk, const struct level *level,
		       const struct definition_lines *lines, struct error *err);

static int add_suite(const struct walk *walk, const struct level *above,
		     const struct member *member, struct error *err)
{
	struct arena *arena = walk->suite->arena;
	struct node *node = ARENA_NEW(arena, struct node);
	struct level level = level_below(above, node);
	const struct definition_lines *lines;

	*node = (struct node){ walk->application, above->node, arena_strdup(arena, member->path),
			       above->node->config };
	if (open_suite(&lines, walk, &level, err) < 0) {
		add_case(walk, above, member, arena_strdup(arena, err->message));
		return 0;
	}
	if (member->has_config)
		override(walk, &level, node);
	return add_members(walk, &level, lines, err);
}

static void report_unlisted(const struct walk *walk, const char *folder)
{
	struct suite *suite = walk->suite;
	const struct site *site = walk->application->site;

	if (!map_add(suite->arena, &walk->report->unlisted, slice_of(folder)))
		return;
	VEC_PUSH(suite->arena, &suite->notices,
		 (struct notice){ NOTICE_UNLISTED_FOLDER,
				  path_relative(suite->arena, site->home, folder) });
	for (size_t i = 0; i < walk->report->paths.len; i++)
		if (path_below(folder, walk->report->paths.items[i]))
			warning(IN_FILE(folder), "testsuite.%s does not list this folder",
				walk->application->name);
}

static void find_unlisted(const struct walk *walk, const struct level *level,
			  const struct members *members, struct arena *arena)
{
	const struct listing *listing = level->listing;
	struct error reported_for_its_version;
	struct map listed = { 0 };
	size_t others = 0;

	for (size_t i = 0; i < listing->entries.len; i++)
		others += listing->entries.items[i].kind != ENTRY_FILE;
	for (size_t i = 0; i < members->len; i++)
		others -=
			members->items[i].is_readable && !strchr(members->items[i].line->text, '/');
	if (others == 0 || walk->application->site->flags.selects_tests ||
	    layout_listed(&listed, listing, arena, &reported_for_its_version) < 0)
		return;
	for (size_t i = 0; i < listing->entries.len; i++) {
		const struct entry *entry = &listing->entries.items[i];

		if (entry->kind == ENTRY_FILE || entry->name[0] == '.' ||
		    map_get(&listed, slice_of(entry->name)) ||
		    !selection_may_reach(walk->selection,
					 path_join(arena, level->node->path, entry->name)))
			continue;
		const char *folder = path_join(walk->suite->arena, listing->folder, entry->name);

		if (layout_is_test_folder(folder, walk->application->name, arena))
			report_unlisted(walk, folder);
	}
}

static void note_versions(const struct walk *walk, const struct level *level,
			  const struct members *members)
{
	const struct application *application = walk->application;

	if (application->requested.len == 0)
		return;
	walk->report->used_versions |=
		requested_versions_in(level->listing, &application->versions);
	for (size_t i = 0; i < members->len; i++) {
		const char *name = members->items[i].line->text;

		walk->report->used_versions |= members->items[i].versions;
		if (strings_contain(&application->requested, name))
			strings_add(walk->suite->arena, &walk->report->named_like_versions, name);
	}
}

static int add_members(const struct walk *walk, const struct level *level,
		       const struct definition_lines *lines, struct error *err)
{
	struct watched_configs *watched = &walk->suite->watched;
	const size_t left_out = *walk->left_out, watched_start = watched->len;
	struct arena *arena = arena_new();
	const struct members members = members_of(walk, level, lines, arena);
	int status = 0;

	watch_config(walk, level->node);
	const size_t watched_end = watched->len;

	find_unlisted(walk, level, &members, arena);
	note_versions(walk, level, &members);
	for (size_t i = 0; status == 0 && i < members.len; i++) {
		const struct member *member = &members.items[i];

		if (member->is_suite && is_subfolder(walk, member->line->text))
			status = add_suite(walk, level, member, err);
		else
			status = add_test(walk, level, member, err);
		arena_reset(walk->scratch);
	}
	if (watched_end > watched_start)
		watched->items[watched_start].is_partial = *walk->left_out > left_out;
	arena_free(arena);
	return status;
}

int tree_add_cases(struct suite *suite, const struct application *application,
		   const struct selection *selection, struct tree_report *report, struct error *err)
{
	struct level top = { .node = &application->top };
	struct walk walk = { suite, application,    selection,	   report,
			     NULL,  usable_cores(), &(size_t){ 0 } };
	const struct definition_lines *lines;

	if (needs_read(&top.needs, top.node, err) < 0 || open_suite(&lines, &walk, &top, err) < 0)
		return -1;
	if (!top.file && !listing_has(top.listing, "testsuite", application->name))
		return error_set(err, IN_FILE(application->folder),
				 "there is no testsuite.%s to list the tests", application->name);
	walk.scratch = arena_new();
	const int status = add_members(&walk, &top, lines, err);

	arena_free(walk.scratch);
	return status;
}
