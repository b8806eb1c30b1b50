#include "run/revision/old_side.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "process/environment.h"
#include "run/revision/old_code.h"

/* The variables by which programs find code. */
static const char *const search_paths[] = {
	"PATH",	     "LD_LIBRARY_PATH", "PYTHONPATH",	   "PERL5LIB",	 "RUBYLIB",	"NODE_PATH",
	"CLASSPATH", "R_LIBS",		"JULIA_LOAD_PATH", "MATLABPATH", "OCTAVE_PATH",
};

struct old_side {
	const struct tree_pair *trees;
	const struct run_context *run;
	struct arena *arena;
};

static bool names_old_tree(const struct old_side *side, const char *text)
{
	return text && strstr(text, side->trees->old.top);
}

/* What `path` has below the top of today's files, or NULL if it is none of them.  The old tree, or
 * the run directory, may be inside the working tree too. */
static const char *todays_name(const struct old_side *side, const char *path)
{
	const char *name = path_below(side->trees->new.top, path);

	if (path_below(side->trees->old.top, path) || path_below(side->run->directory, path))
		return NULL;
	return name ? name : path_below(side->trees->working_top, path);
}

static const char *todays_program(const struct old_side *side, const struct command *command)
{
	const char *found = process_find(side->arena, command);
	const char *folder = command->folder ? command->folder : "";
	char *real = found ? realpath(path_join(side->arena, folder, found), NULL) : NULL;
	const char *program = real && todays_name(side, real) ? found : NULL;

	free(real);
	return program;
}

/* The name under the root of what `word`, or a path that ends it, names only in today's tree. */
static const char *lacking_file(const struct old_side *side, const char *word, const char *folder)
{
	const struct tree_pair *trees = side->trees;
	const char *inside = strstr(word, trees->old.top);
	const char *path =
		path_clean(side->arena, inside ? inside : path_join(side->arena, folder, word));

	if (!path_below(trees->old.top, path) || file_exists(path))
		return NULL;
	const char *name = path_relative(side->arena, trees->old.root, path);

	return file_exists(path_join(side->arena, trees->new.root, name)) ? name : NULL;
}

/* A bare name that only today's tree has in its PATH would be found among what is installed. */
static const char *lacking_program(const struct old_side *side, const char *name)
{
	const struct strings *path = &side->trees->path;
	const char *lacking = NULL;

	for (size_t i = 0; i < path->len && !strchr(name, '/'); i++) {
		if (file_exists(path_join(side->arena, path->items[i], name)))
			return NULL;
		lacking = lacking ? lacking : lacking_file(side, name, path->items[i]);
	}
	return lacking;
}

static const char *first_lacking(const struct old_side *side, const struct command *command)
{
	const bool runs_todays_tests = side->run->root != side->run->program_root;
	const char *name = lacking_program(side, command->argv.items[0]);

	if (!runs_todays_tests)
		return name;
	for (size_t i = 0; !name && i < command->argv.len; i++)
		name = lacking_file(side, command->argv.items[i],
				    command->folder ? command->folder : "");
	for (size_t i = 0; !name && command->env && i < command->env->len; i++)
		name = lacking_file(side, command->env->items[i], "");
	return name;
}

/* The first folder of a search path that is today's, unless one of the old tree's comes before it.
 * PATH and hidden folders also lead to tools that git ignores, so there it must be one that the old
 * tree has too. */
static const char *todays_folder(const struct old_side *side, const char *variable,
				 const struct command *command)
{
	struct arena *arena = side->arena;
	const struct tree_pair *trees = side->trees;
	const char *value = environment_get(command->env, slice_of(variable));
	const struct strings folders = strings_split(arena, value ? value : "", ":");

	for (size_t i = 0; i < folders.len && !names_old_tree(side, folders.items[i]); i++) {
		const char *folder = path_clean(arena, folders.items[i]);
		const char *name = todays_name(side, folder);

		if (name &&
		    ((strcmp(variable, "PATH") != 0 && *name != '.' && !strstr(name, "/.")) ||
		     is_folder(path_join(arena, trees->old.top, name))))
			return folder;
	}
	return NULL;
}

static const char *search_path_fault(const struct old_side *side, const struct command *command)
{
	for (size_t i = 0; i < ARRAY_LEN(search_paths); i++) {
		const char *folder = todays_folder(side, search_paths[i], command);

		if (folder)
			return arena_printf(
				side->arena,
				"%s leads to today's %s; see [revision] in ttkit-revisions(7)",
				search_paths[i], folder);
	}
	return NULL;
}

static const char *command_fault(const struct old_side *side, const struct command *command)
{
	const char *lacking = first_lacking(side, command);
	/* With such variables, today's launcher may well load the old code. */
	const char *program = side->trees->sets_variables ? NULL : todays_program(side, command);

	if (program)
		return arena_printf(side->arena,
				    "it would run today's %s; see [revision] in ttkit-revisions(7)",
				    program);
	if (lacking)
		return arena_printf(side->arena, "the old tree has no %s", lacking);
	return search_path_fault(side, command);
}

static const char *plan_fault(const struct old_side *side, const struct trial *trial)
{
	const struct tree_pair *trees = side->trees;
	const struct plan *plan = &trial->plan;

	for (size_t i = 0; i < plan->steps.len; i++) {
		const char *fault = command_fault(side, &plan->steps.items[i].command);

		if (fault)
			return fault;
	}
	if (trees->path.len > 0 || trees->sets_variables || plan->steps.len == 0 ||
	    runs_old_code(trial, trees->old.top))
		return NULL;
	return arena_printf(
		side->arena,
		"nothing leads %s to the old tree's code, so the same program would run on both sides; see [revision] in ttkit-revisions(7)",
		plan->steps.items[plan->steps.len - 1].command.argv.items[0]);
}

void old_side_check(const struct cases *cases, const struct run_context *run,
		    const struct tree_pair *trees, struct arena *arena)
{
	struct arena *scratch = arena_new();
	const struct old_side side = { trees, run, scratch };

	for (size_t i = 0; i < cases->len; i++) {
		struct test_case *test = cases->items[i];
		struct error ignored; /* running will meet it too */

		if (test->broken_reason || test->skip_reason)
			continue;
		const char *sandbox =
			test->sandbox ? path_join(scratch, run->directory, test->sandbox) : NULL;
		struct trial trial = { scratch, run, test, sandbox, .attempt = 1 };
		const char *fault =
			test->make_plan(&trial, &ignored) < 0 ? NULL : plan_fault(&side, &trial);

		if (fault)
			test->broken_reason = arena_strdup(arena, fault);
		arena_reset(scratch);
	}
	arena_free(scratch);
}
