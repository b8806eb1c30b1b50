#include "format/past_suites.h"

#include <stddef.h>

#include "base/path.h"
#include "config/ini.h"
#include "format/texttest/flags.h"

struct whole_request {
	struct suite_request suite;
	struct texttest_flags texttest;
};

#define MEMBER(name) offsetof(struct whole_request, name)

/* The names are stored, so they never change. */
static const struct saved_option {
	const char *name;
	size_t offset;
	enum { SAVED_TEXT, SAVED_LIST } kind;
} saved_options[] = {
	{ "applications", MEMBER(texttest.applications), SAVED_TEXT },
	{ "versions", MEMBER(texttest.versions), SAVED_TEXT },
	{ "copies", MEMBER(texttest.copies), SAVED_TEXT },
	{ "checkout", MEMBER(texttest.checkout), SAVED_TEXT },
	{ "batch", MEMBER(texttest.batch), SAVED_TEXT },
	{ "batch_selection", MEMBER(texttest.batch_selection), SAVED_TEXT },
	{ "vanilla", MEMBER(texttest.vanilla), SAVED_TEXT },
	{ "ignore_filters", MEMBER(texttest.ignore_filters), SAVED_TEXT },
	{ "replaces_program", MEMBER(texttest.replaces_program), SAVED_TEXT },
	{ "variant", MEMBER(suite.variants), SAVED_LIST },
	{ "assignment", MEMBER(suite.assignments), SAVED_LIST },
	{ "resources", MEMBER(suite.resources), SAVED_TEXT },
	{ "target", MEMBER(suite.targets), SAVED_LIST },
	{ "solver_options", MEMBER(suite.solver_options), SAVED_TEXT },
	{ "program_folder", MEMBER(suite.program_folder), SAVED_TEXT },
};

struct strings request_save(const struct suite_request *request, struct arena *arena)
{
	struct whole_request whole = { .suite = *request };
	struct strings saved = { 0 };

	if (request->texttest)
		whole.texttest = *request->texttest;
	if (request->resources)
		whole.suite.resources = path_absolute(arena, request->resources);
	for (size_t i = 0; i < ARRAY_LEN(saved_options); i++) {
		const struct saved_option *option = &saved_options[i];
		void *member = (char *)&whole + option->offset;
		const struct strings values =
			option->kind == SAVED_LIST ?
				*(struct strings *)member :
				(struct strings){ member, *(const char **)member != NULL, 1 };

		for (size_t j = 0; j < values.len; j++)
			strings_add(arena, &saved,
				    arena_printf(arena, "%s=%s", option->name, values.items[j]));
	}
	return saved;
}

static void restore_option(struct whole_request *whole, const char *saved, struct arena *arena)
{
	struct slice name, value;

	if (!slice_cut(slice_of(saved), '=', &name, &value))
		return;
	for (size_t i = 0; i < ARRAY_LEN(saved_options); i++) {
		void *member = (char *)whole + saved_options[i].offset;

		if (!slice_is(name, saved_options[i].name))
			continue;
		if (saved_options[i].kind == SAVED_LIST)
			strings_add(arena, member, value.ptr);
		else
			*(const char **)member = value.ptr;
	}
}

static struct past_suite *load(const struct record *run, struct arena *arena)
{
	struct past_suite *past = ARENA_NEW(arena, struct past_suite);
	struct whole_request *whole = ARENA_NEW(arena, struct whole_request);
	struct error err;

	past->context = (struct run_context){ .root = run->root,
					      .program_root = run->root,
					      .directory = run->directory,
					      .writes_nothing = true };
	whole->suite = (struct suite_request){ .root = run->root,
					       .texttest = &whole->texttest,
					       .runs_nothing = true,
					       .has_engine = true };
	for (size_t i = 0; i < run->request.len; i++)
		restore_option(whole, run->request.items[i], arena);
	if (ini_load(&whole->suite.settings, path_join(arena, run->root, INI_NAME), arena, &err) <
		    0 ||
	    suite_load(&past->suite, &whole->suite, arena, &err) < 0) {
		past->suite.cases.len = 0;
		past->problem = arena_strdup(arena, err.message);
	} else if (past->suite.problems.len > 0) {
		past->problem = past->suite.problems.items[0];
	}
	for (size_t i = 0; i < past->suite.cases.len; i++)
		map_put(arena, &past->by_id, slice_of(past->suite.cases.items[i]->id),
			past->suite.cases.items[i]);
	return past;
}

const struct past_suite *past_suite_of(struct past_suites *suites, const struct record *run)
{
	struct arena *arena = suites->arena;
	struct past_suite *past = map_get(&suites->by_run, slice_of(run->directory));

	if (past)
		return past;
	const struct slice key = slice_of(
		arena_printf(arena, "%s\n%s", run->root, strings_join(arena, &run->request, "\n")));

	past = map_get(&suites->by_request, key);
	if (!past) {
		past = load(run, arena);
		map_put(arena, &suites->by_request, key, past);
		VEC_PUSH(arena, suites, past);
	}
	map_put(arena, &suites->by_run, slice_of(run->directory), past);
	return past;
}
