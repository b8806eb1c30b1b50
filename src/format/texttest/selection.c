#include "format/texttest/selection.h"

#include <assert.h>

#include "base/file.h"
#include "base/path.h"
#include "base/unpack.h"
#include "base/utf8.h"
#include "config/glob.h"
#include "format/texttest/checks/sandbox.h"
#include "regex/lines.h"

#define HEADING "appdata="

enum { MAX_NESTED_FILTERS = 20 };

enum criterion_kind {
	BY_NAME,
	BY_PATH,
	BY_DESCRIPTION,
	BY_APPLICATION,
	BY_CONTENT,
	BY_PLACE,
	BY_ANY_OF,
	BY_NONE_OF
};

struct criterion {
	enum criterion_kind kind;
	struct {
		VEC_OF(const struct regex *);
	} patterns;
	const char *stems; /* BY_CONTENT: a glob */
	struct map places, folders_above; /* BY_PLACE: sets of paths */
	struct {
		VEC_OF(struct selection);
	} choices; /* BY_ANY_OF and BY_NONE_OF */
};

struct builder {
	const struct application *application;
	struct arena *arena;
	struct selection *selection;
	struct location at; /* of the filter file that is being read */
	unsigned depth;
};

static struct strings comma_list(struct arena *arena, const char *text)
{
	struct strings items = strings_split(arena, text ? text : "", ",");

	for (size_t i = 0; i < items.len; i++)
		items.items[i] = arena_string(arena, trim(slice_of(items.items[i])));
	return items;
}

static struct criterion *add_criterion(const struct builder *builder, enum criterion_kind kind)
{
	struct criterion *criterion = ARENA_NEW(builder->arena, struct criterion);

	criterion->kind = kind;
	VEC_PUSH(builder->arena, builder->selection, criterion);
	return criterion;
}

static int add_patterns(const struct builder *builder, enum criterion_kind kind, const char *list,
			const char *stems, struct error *err)
{
	if (!list)
		return 0;
	const struct strings texts = comma_list(builder->arena, list);
	struct criterion *criterion = add_criterion(builder, kind);

	criterion->stems = stems;
	for (size_t i = 0; i < texts.len; i++) {
		char *text = arena_strdup(builder->arena, texts.items[i]);
		const struct regex *pattern;

		for (char *space = text; kind == BY_PATH && (space = strchr(space, ' '));)
			*space = '/';
		if (regex_compile_rule(&pattern, text, builder->at, builder->arena, err) < 0)
			return -1;
		VEC_PUSH(builder->arena, &criterion->patterns, pattern);
	}
	return 0;
}

static void add_places(const struct builder *builder, const struct strings *paths)
{
	struct criterion *criterion = add_criterion(builder, BY_PLACE);

	for (size_t i = 0; i < paths->len; i++) {
		const char *path = path_clean(builder->arena, paths->items[i]);

		map_add(builder->arena, &criterion->places, slice_of(path));
		for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
			map_add(builder->arena, &criterion->folders_above,
				slice_between(path, slash));
	}
}

/* How well a heading of -tp fits: more shared versions first, then fewer others.
 * 0 if not at all. */
static size_t heading_fit(const struct builder *builder, const char *heading)
{
	const struct application *application = builder->application;
	const struct strings parts = strings_split(builder->arena, heading + strlen(HEADING), ".");
	const size_t step = 1 << 20;
	size_t fit = step;

	if (parts.len == 0 || strcmp(parts.items[0], application->name) != 0)
		return 0;
	for (size_t i = 1; i < parts.len; i++)
		fit = strings_contain(&application->requested, parts.items[i]) ? fit + step :
										 fit - 1;
	return fit;
}

static void add_exact_paths(const struct builder *builder, const char *list)
{
	const struct strings items = comma_list(builder->arena, list);
	struct strings paths = { 0 };
	size_t best_fit = 1, fit = 1;

	for (size_t i = 0; i < items.len; i++) {
		if (slice_starts_with(slice_of(items.items[i]), HEADING))
			fit = heading_fit(builder, items.items[i]);
		else if (fit == best_fit)
			strings_add(builder->arena, &paths, items.items[i]);
		if (fit > best_fit) {
			best_fit = fit;
			paths.len = 0;
		}
	}
	add_places(builder, &paths);
}

static int find_filter_file(const char **out, const struct builder *builder, const char *name,
			    struct error *err)
{
	const struct application *application = builder->application;
	struct strings folders =
		config_expand_all(builder->arena, &application->environment,
				  config_list(application->top.config, "filter_file_directory"));
	struct candidates found = { 0 };

	*out = name;
	if (name[0] == '/')
		return 0;
	for (size_t i = 0; i < folders.len; i++) {
		folders.items[i] = path_join(builder->arena, application->folder, folders.items[i]);
		if (candidates_seek(&found, &application->versions, &application->site->files,
				    folders.items[i], name, builder->arena, err) < 0)
			return -1;
	}
	*out = candidates_winner(&found);
	if (!*out)
		return error_set(err, builder->at, "there is no filter file '%s' in %s", name,
				 strings_join(builder->arena, &folders, " or "));
	return 0;
}

static int add_flags(const struct builder *builder, const struct texttest_flags *flags,
		     struct error *err);

static int add_filter_file(const struct builder *outer, struct selection *selection,
			   const char *name, struct error *err)
{
	struct builder builder = { outer->application, outer->arena, selection, NOWHERE,
				   outer->depth + 1 };
	struct definition_lines lines;
	struct texttest_flags flags;

	if (builder.depth > MAX_NESTED_FILTERS)
		return error_set(err, outer->at, "filter files name each other more than %d deep",
				 MAX_NESTED_FILTERS);
	if (find_filter_file(&builder.at.file, outer, name, err) < 0 ||
	    definition_read(&lines, builder.at.file, builder.arena, err) < 0)
		return -1;
	const struct strings words =
		strings_split(builder.arena, definition_join(builder.arena, &lines, ","), " \t");

	if (texttest_flags_of_filter(&flags, &words, builder.at, builder.arena, err) < 0)
		return -1;
	return add_flags(&builder, &flags, err);
}

static int add_filter_files(const struct builder *builder, struct strings names, struct error *err)
{
	for (size_t i = 0; i < names.len; i++)
		if (add_filter_file(builder, builder->selection, names.items[i], err) < 0)
			return -1;
	return 0;
}

static int add_choice(const struct builder *builder, enum criterion_kind kind, const char *list,
		      struct error *err)
{
	if (!list)
		return 0;
	const struct strings names = comma_list(builder->arena, list);
	struct criterion *criterion = add_criterion(builder, kind);

	for (size_t i = 0; i < names.len; i++) {
		struct selection choice = { 0 };

		if (add_filter_file(builder, &choice, names.items[i], err) < 0)
			return -1;
		VEC_PUSH(builder->arena, &criterion->choices, choice);
	}
	return 0;
}

static int add_flags(const struct builder *builder, const struct texttest_flags *flags,
		     struct error *err)
{
	const struct application *application = builder->application;
	const char *stems = flags->grep_file ? flags->grep_file :
					       application_setting(application, "log_file",
								   application->output_stem);

	if (flags->exact_paths)
		add_exact_paths(builder, flags->exact_paths);
	if (add_patterns(builder, BY_NAME, flags->names, NULL, err) < 0 ||
	    add_patterns(builder, BY_PATH, flags->paths, NULL, err) < 0 ||
	    add_patterns(builder, BY_DESCRIPTION, flags->descriptions, NULL, err) < 0 ||
	    add_patterns(builder, BY_APPLICATION, flags->only_applications, NULL, err) < 0 ||
	    add_filter_files(builder, comma_list(builder->arena, flags->filter_files), err) < 0 ||
	    add_filter_files(builder, comma_list(builder->arena, flags->filter_intersection), err) <
		    0 ||
	    add_choice(builder, BY_ANY_OF, flags->filter_union, err) < 0 ||
	    add_choice(builder, BY_NONE_OF, flags->filter_inverse, err) < 0)
		return -1;
	return add_patterns(builder, BY_CONTENT, flags->grep, stems, err);
}

static void add_absolute_paths(const struct builder *builder, const struct strings *paths)
{
	const char *folder = builder->application->folder;
	struct strings inside = { 0 };

	for (size_t i = 0; i < paths->len; i++) {
		if (path_below(paths->items[i], folder))
			return;
		if (path_below(folder, paths->items[i]))
			strings_add(builder->arena, &inside, path_below(folder, paths->items[i]));
	}
	if (paths->len > 0)
		add_places(builder, &inside);
}

int selection_build(struct selection *out, const struct application *application,
		    const struct strings *paths, struct error *err)
{
	struct arena *arena = application->site->arena;
	const struct builder builder = { .application = application,
					 .arena = arena,
					 .selection = out };
	const struct config_values *defaults =
		config_list(application->top.config, "default_filter_file");

	*out = (struct selection){ 0 };
	add_absolute_paths(&builder, paths);
	if (add_filter_files(&builder,
			     config_expand_all(arena, &application->environment, defaults),
			     err) < 0 ||
	    add_filter_files(&builder, application_batch_list(application, "batch_filter_file"),
			     err) < 0)
		return -1;
	return add_flags(&builder, &application->site->flags, err);
}

/* Whether `path` is one of the places, below one, or on the way to one. */
static bool reaches(const struct criterion *criterion, const char *path)
{
	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
		if (map_get(&criterion->places, slice_between(path, slash)))
			return true;
	return map_get(&criterion->places, slice_of(path)) ||
	       map_get(&criterion->folders_above, slice_of(path));
}

bool selection_may_reach(const struct selection *selection, const char *path)
{
	for (size_t i = 0; i < selection->len; i++)
		if (selection->items[i]->kind == BY_PLACE && !reaches(selection->items[i], path))
			return false;
	return true;
}

static int any_matches(const struct criterion *criterion, const char *text, struct error *err)
{
	int found = 0;

	for (size_t i = 0; found == 0 && i < criterion->patterns.len; i++)
		found = regex_test(criterion->patterns.items[i], slice_of(text), err);
	return found;
}

static int file_matches(const struct criterion *criterion, const char *path, struct arena *scratch,
			struct error *err)
{
	struct slice text, line;
	int found = file_view_unpacked(&text, path, scratch, err);

	for (size_t i = 0; found == 0 && i < criterion->patterns.len; i++)
		found = line_search_next(
			line_search_new(criterion->patterns.items[i], text, LINE_CHOMPED, scratch),
			&line, NULL, 0, err);
	return found;
}

static int content_matches(const struct criterion *criterion, const struct node *test,
			   struct arena *scratch, struct error *err)
{
	const struct application *application = test->application;
	struct file_cache files = { .arena = scratch };
	const struct listing *listing;
	int found = 0;

	if (cache_listing(&listing, &files, path_join(scratch, application->folder, test->path),
			  err) < 0)
		return -1;
	for (size_t i = 0; found == 0 && i < listing->entries.len; i++) {
		const char *stem = path_stem(scratch, listing->entries.items[i].name);
		struct candidates named = { 0 };

		if (!*stem || !glob_matches(criterion->stems, stem))
			continue;
		candidates_add_standards(&named, &application->versions, listing, stem, scratch);
		if (named.len > 0 && is_regular_file(candidates_winner(&named)))
			found = file_matches(criterion, candidates_winner(&named), scratch, err);
	}
	return found;
}

static int criterion_holds(const struct criterion *criterion, const struct node *test,
			   const char *description, struct arena *scratch, struct error *err)
{
	int found = 0;

	switch (criterion->kind) {
	case BY_NAME:
		return any_matches(criterion, path_base(test->path), err);
	case BY_PATH:
		return any_matches(criterion, test->path, err);
	case BY_DESCRIPTION:
		return any_matches(criterion, description ? description : "", err);
	case BY_APPLICATION:
		assert(test->application);
		return any_matches(criterion, test->application->name, err);
	case BY_CONTENT:
		assert(test->application);
		return content_matches(criterion, test, scratch, err);
	case BY_PLACE:
		return reaches(criterion, test->path);
	case BY_ANY_OF:
	case BY_NONE_OF:
		break;
	}
	for (size_t i = 0; found == 0 && i < criterion->choices.len; i++)
		found = selection_holds(&criterion->choices.items[i], test, description, scratch,
					err);
	return found < 0 || criterion->kind == BY_ANY_OF ? found : !found;
}

int selection_holds(const struct selection *selection, const struct node *test,
		    const char *description, struct arena *scratch, struct error *err)
{
	int holds = 1;

	for (size_t i = 0; holds == 1 && i < selection->len; i++)
		holds = criterion_holds(selection->items[i], test, description, scratch, err);
	return holds;
}

/* Returns 1, 0 or -1. */
static int chooses_any(const struct suite *suite, enum criterion_kind kind, const char *item,
		       struct error *err)
{
	struct selection selection = { 0 };
	const struct builder builder = { .arena = suite->arena, .selection = &selection };
	int found = 0;

	if (kind == BY_PLACE)
		add_places(&builder, &(struct strings){ &item, 1, 1 });
	else if (add_patterns(&builder, kind, item, NULL, err) < 0)
		return -1;
	for (size_t i = 0; found == 0 && i < suite->cases.len; i++) {
		const struct node test = { .path = strchr(suite->cases.items[i]->id, ':') + 1 };

		found = selection_holds(&selection, &test, NULL, suite->arena, err);
	}
	return found;
}

int selection_report_unmatched(struct suite *suite, const struct texttest_flags *flags,
			       struct error *err)
{
	const struct {
		enum criterion_kind kind;
		const char *flag, *list;
	} lists[] = { { BY_NAME, "-t", flags->names },
		      { BY_PATH, "-ts", flags->paths },
		      { BY_PLACE, "-tp", flags->exact_paths } };

	for (size_t i = 0; suite->cases.len > 0 && i < ARRAY_LEN(lists); i++) {
		if (!lists[i].list || strstr(lists[i].list, HEADING))
			continue;
		const struct strings items = comma_list(suite->arena, lists[i].list);

		for (size_t j = 0; j < items.len; j++) {
			const int found = chooses_any(suite, lists[i].kind, items.items[j], err);

			if (found < 0)
				return -1;
			if (!found)
				strings_add(suite->arena, &suite->problems,
					    arena_printf(suite->arena, "%s '%s' chooses no test",
							 lists[i].flag, items.items[j]));
		}
	}
	return 0;
}
