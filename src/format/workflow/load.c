/* From workflow files to cases, each with an id and a sandbox of its own. */
#include "base/path.h"
#include "format/search.h"
#include "format/workflow/axis_use.h"
#include "format/workflow/checks/reference_keys.h"
#include "format/workflow/plan.h"
#include "format/workflow/sweeps.h"
#include "format/workflow/workflow.h"
#include "number/decimal.h"

enum { MAX_SANDBOX_LEN = 120, MAX_CASES = 1000000 };

/* An entry as it was loaded. */
struct loaded {
	struct workflow_entry entry;
	const char *fault; /* or NULL */
	bool is_unchosen; /* its name is counted, but it gives no case */
};

struct loader {
	struct suite *suite;
	struct workflow_settings *settings;
	struct arena *scratch;
	struct {
		VEC_OF(struct loaded *);
	} entries;
	struct map names; /* from an entry's name to its struct name_use */
	struct map ids, sandboxes; /* from each to how often it has come */
	size_t case_count;
};

struct name_use {
	size_t count, next_number;
};

/* The source of a case. */
struct member {
	struct test_case test;
	const struct workflow_entry *entry;
	size_t combination;
};

struct comparison_case {
	struct test_case test;
	const struct workflow_entry *entry;
	struct needs needs;
	struct across across;
};

static int plan_member(struct trial *trial, struct error *err)
{
	const struct member *member = trial->test->source;

	return workflow_plan(trial, member->entry, member->combination, err);
}

static int plan_comparison(struct trial *trial, struct error *err)
{
	struct comparison_case *source = trial->test->source;

	(void)err;
	trial->plan.expected_failure = source->entry->xfail;
	trial->plan.reason = source->entry->reason;
	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ &across_check, "across", source->test.at, source->across.reason,
				 &source->across });
	return 0;
}

static struct name_use *use_of(struct loader *loader, struct map *uses, const char *name)
{
	struct name_use *use = map_get(uses, slice_of(name));

	if (!use) {
		use = ARENA_NEW(loader->suite->arena, struct name_use);
		map_put(loader->suite->arena, uses, slice_of(name), use);
	}
	return use;
}

static struct loaded *add_entry(struct loader *loader, const char *file, const struct tree *node,
				bool is_chosen)
{
	struct arena *arena = loader->suite->arena;
	struct loaded *loaded = ARENA_NEW(arena, struct loaded);
	struct plan plan = { 0 };
	struct error err;

	if (workflow_entry_read(&loaded->entry, &(struct reading){ file, arena, &err }, node,
				loader->settings) < 0 ||
	    (is_chosen && (workflow_dry_plan(&plan, &loaded->entry, 0, loader->scratch, &err) < 0 ||
			   sweeps_check_conditions(&loaded->entry, loader->scratch, &err) < 0 ||
			   axes_check_use(&loaded->entry, loader->scratch, &err) < 0)))
		loaded->fault = arena_strdup(arena, err.message);
	loaded->is_unchosen = !is_chosen;
	arena_reset(loader->scratch);
	use_of(loader, &loader->names, loaded->entry.name)->count++;
	VEC_PUSH(arena, &loader->entries, loaded);
	return loaded;
}

static void add_auto_entries(struct loader *loader, const struct workflow_entry *model)
{
	static const struct {
		const char *name, *option;
	} kinds[] = { { "auto-help", "help" },
		      { "auto-version", "version" },
		      { "auto-no_config", NULL } };
	struct arena *arena = loader->suite->arena;

	for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
		struct tree *node = tree_new(arena, TREE_MAP), *options = tree_new(arena, TREE_MAP);

		node->line = model->node->line;
		tree_set(arena, node, "application", tree_new_string(arena, model->application));
		tree_set(arena, node, "test_name", tree_new_string(arena, kinds[i].name));
		if (kinds[i].option) {
			tree_set(arena, options, kinds[i].option,
				 tree_new_scalar(arena, TREE_BOOL, slice_of("true")));
			tree_set(arena, node, "configuration", options);
		}
		add_entry(loader, model->file, node, true);
	}
}

static void add_auto_cases(struct loader *loader)
{
	const size_t count = loader->entries.len;
	struct map seen = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct workflow_entry *entry = &loader->entries.items[i]->entry;

		if (!loader->entries.items[i]->is_unchosen && entry->application &&
		    !strstr(entry->application, "${") &&
		    map_add(loader->suite->arena, &seen, slice_of(entry->application)))
			add_auto_entries(loader, entry);
	}
}

/* Entries with one name get 0, 1 and so on after it. */
static const char *numbered_name(struct loader *loader, const char *name)
{
	struct name_use *use = use_of(loader, &loader->names, name);
	const char *numbered = name;

	if (use->count > 1)
		do
			numbered = arena_printf(loader->suite->arena, "%s%zu", name,
						use->next_number++);
		while (map_get(&loader->names, slice_of(numbered)));
	return numbered;
}

/* `text`, with ~2, ~3 and so on after it when it comes again. */
static const char *make_unique(struct loader *loader, struct map *uses, const char *text)
{
	for (size_t count; (count = ++use_of(loader, uses, text)->count) > 1;)
		text = arena_printf(loader->suite->arena, "%s~%zu", text, count);
	return text;
}

static const char *sandbox_for(struct loader *loader, const char *id)
{
	char *path = arena_printf(loader->suite->arena, "workflow/%.*s", MAX_SANDBOX_LEN, id);
	char *name = strchr(path, '/') + 1;

	for (char *byte = name; *byte; byte++)
		if (!is_name_character(*byte) && (byte == name || !strchr("-+.", *byte)))
			*byte = '_';
	return make_unique(loader, &loader->sandboxes, path);
}

static void add_case(struct loader *loader, struct test_case *test,
		     const struct workflow_entry *entry, const char *id, const struct tree *node)
{
	test->id = make_unique(loader, &loader->ids, id);
	test->format = workflow_format.name;
	test->at = AT_LINE(entry->file, node->line);
	test->description = entry->description;
	test->skip_reason = test->broken_reason ? NULL : entry->skip_reason;
	VEC_PUSH(loader->suite->arena, &loader->suite->cases, test);
}

static void add_member(struct loader *loader, struct member *member, const struct loaded *loaded,
		       const char *name)
{
	const struct workflow_entry *entry = &loaded->entry;
	struct arena *arena = loader->suite->arena;

	member->entry = entry;
	member->test = (struct test_case){
		.needs = &entry->needs,
		.broken_reason = loaded->fault,
		.is_differential = entry->is_differential,
		.make_plan = plan_member,
		.source = member,
	};
	if (entry->matrix.len > 0 && !loaded->fault) {
		name = arena_printf(
			arena, "%s[%s]", name,
			matrix_label(&entry->matrix, member->combination, NULL, loader->scratch));
		arena_reset(loader->scratch);
	}
	add_case(loader, &member->test, entry, name, entry->node);
	member->test.sandbox = sandbox_for(loader, member->test.id);
}

static void add_comparison(struct loader *loader, const struct member *members, const char *name,
			   const struct tree *node)
{
	struct arena *arena = loader->suite->arena;
	struct comparison_case *source = ARENA_NEW(arena, struct comparison_case);
	const struct across *across = &source->across;
	const struct workflow_entry *entry = members->entry;
	struct combinations chosen = { 0 };
	struct error err;

	source->entry = entry;
	source->test = (struct test_case){ .needs = &source->needs,
					   .make_plan = plan_comparison,
					   .source = source };
	if (sweeps_read(&source->across, &chosen, &(struct reading){ entry->file, arena, &err },
			entry, node) < 0) {
		source->test.broken_reason = arena_strdup(arena, err.message);
		add_case(loader, &source->test, entry, arena_printf(arena, "%s:across", name),
			 node);
		return;
	}
	for (size_t i = 0; i < chosen.len; i++)
		strings_add(arena, &source->needs.members, members[chosen.items[i]].test.id);
	add_case(loader, &source->test, entry,
		 arena_printf(arena, "%s:%s_%s_over_%s", name, across->value,
			      across->behaviour_name, across->over),
		 node);
}

static void add_cases(struct loader *loader, const struct loaded *loaded)
{
	const struct workflow_entry *entry = &loaded->entry;
	const char *name = numbered_name(loader, entry->name);

	if (loaded->is_unchosen)
		return;
	const size_t count = loaded->fault ? 1 : entry->matrix.size;
	struct member *members = ARENA_ARRAY(loader->suite->arena, struct member, count);

	for (size_t i = 0; i < count; i++) {
		members[i].combination = i;
		add_member(loader, &members[i], loaded, name);
	}
	for (size_t i = 0; !loaded->fault && i < item_count(entry->across); i++)
		add_comparison(loader, members, name, entry->across->items[i].value);
}

static int add_file(struct loader *loader, const struct suite_request *request, const char *name,
		    bool is_chosen, struct error *err)
{
	struct arena *arena = loader->suite->arena;
	struct workflow_file file;

	if (workflow_file_read(&file, request, name, arena, err) < 0) {
		if (is_chosen)
			strings_add(arena, &loader->suite->problems,
				    arena_strdup(arena, err->message));
		return 0;
	}
	for (size_t i = 0; i < item_count(file.entries); i++) {
		const struct tree *node = file.entries->items[i].value;
		const struct loaded *loaded = add_entry(loader, name, node, is_chosen);

		if (is_chosen && !loaded->fault)
			loader->case_count += loaded->entry.matrix.size;
		if (loader->case_count > MAX_CASES)
			return error_set(err, AT_LINE(name, node->line),
					 "the workflow files have more than %d cases", MAX_CASES);
	}
	return 0;
}

/* An id must mean one case whichever paths are given, so equal names are counted under the whole
 * root, in the order of a whole run.  Gives those files, and then the chosen ones that it omits. */
static struct strings files_to_count(const struct suite *suite, const struct suite_request *request,
				     const struct strings *chosen)
{
	struct suite_request whole = *request;
	struct suite searched = { suite->arena, .claimed = suite->claimed };
	struct strings files = { 0 };
	struct map seen = { 0 };

	if (request->paths.len == 0)
		return *chosen;
	whole.paths = (struct strings){ 0 };
	struct strings found = suite_search(&searched, &whole);

	strings_extend(suite->arena, &found, chosen);
	for (size_t i = 0; i < found.len; i++)
		if (workflow_file_is_wanted(request, found.items[i]) &&
		    map_add(suite->arena, &seen, slice_of(found.items[i])))
			strings_add(suite->arena, &files, found.items[i]);
	return files;
}

static int add_files(struct loader *loader, const struct suite_request *request,
		     const struct strings *chosen, struct error *err)
{
	const struct strings files = files_to_count(loader->suite, request, chosen);
	struct map is_chosen = { 0 };

	for (size_t i = 0; i < chosen->len; i++)
		map_add(loader->suite->arena, &is_chosen, slice_of(chosen->items[i]));
	for (size_t i = 0; i < files.len; i++)
		if (add_file(loader, request, files.items[i],
			     map_get(&is_chosen, slice_of(files.items[i])) != NULL, err) < 0)
			return -1;
	return 0;
}

static int load(struct suite *suite, const struct suite_request *request,
		const struct strings *files, struct error *err)
{
	struct loader loader = {
		.suite = suite,
		.settings = ARENA_NEW(suite->arena, struct workflow_settings),
		.scratch = arena_new(),
	};
	int status = workflow_settings_read(loader.settings, request, suite->arena, err);

	if (status == 0)
		status = add_files(&loader, request, files, err);
	if (status == 0 && loader.settings->has_auto_cases)
		add_auto_cases(&loader);
	for (size_t i = 0; status == 0 && i < loader.entries.len; i++)
		add_cases(&loader, loader.entries.items[i]);
	arena_free(loader.scratch);
	return status;
}

static int list_standards(struct outputs *out, struct trial *trial, struct error *err)
{
	const struct member *member = trial->test->source;

	if (trial->test->make_plan != plan_member)
		return 0;
	if (workflow_dry_plan(&trial->plan, member->entry, member->combination, trial->arena, err) <
	    0)
		return -1;
	return validations_list_standards(out, trial, err);
}

static struct setting_place place_of(const struct test_case *test, const struct output *output,
				     const char *root, struct arena *arena)
{
	(void)root;
	return (struct setting_place){ &reference_syntax, output->name,
				       arena_printf(arena, "the reference for %s in %s",
						    output->name, test->id) };
}

static void share_inputs(struct suite_request *request, struct strings *folders,
			 struct arena *arena)
{
	static const char *const kinds[] = { "static", "generated", "downloaded" };

	request->resources = workflow_resources(request, arena);
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		strings_add(arena, folders, path_join(arena, request->resources, kinds[i]));
}

static const struct sandbox_layout sandbox_layout = {
	WORKFLOW_STDOUT, WORKFLOW_PRIVATE,
	"it holds standard error, generated files and an application's standard output"
};

const struct suite_format workflow_format = {
	.name = "workflow",
	.owns = workflow_file_is_wanted,
	.check_keys = workflow_check_keys,
	.load = load,
	.list_standards = list_standards,
	.place_of = place_of,
	.print_unlisted = workflow_unlisted,
	.reads_rules_file = true,
	.share_inputs = share_inputs,
	.sandbox_layout = &sandbox_layout,
};
