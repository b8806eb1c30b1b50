#include "format/texttest/variables.h"

#include <ctype.h>

#include "base/path.h"
#include "process/environment.h"

#define CLEAR "{CLEAR}"

/* Linux passes no longer variable to a program.  Each round halves a run of `$`. */
enum { MAX_VARIABLE_BYTES = 128 * 1024, SPARE_ROUNDS = 20 };

/* A variable that a file set, and where it last did. */
struct variable {
	const char *name;
	struct location at;
	bool is_cleared;
};

struct variables {
	VEC_OF(struct variable);
};

static struct variable *variable_named(struct variables *variables, const char *name,
				       struct arena *arena)
{
	for (size_t i = 0; i < variables->len; i++)
		if (strcmp(variables->items[i].name, name) == 0)
			return &variables->items[i];
	VEC_PUSH(arena, variables, (struct variable){ .name = name });
	return &variables->items[variables->len - 1];
}

static void assign(struct scope *scope, struct variable *variable, const char *value)
{
	const char *previous = environment_get(&scope->env, slice_of(variable->name));
	struct strings only_itself = { 0 };

	environment_set(scope->arena, &only_itself, variable->name, previous);
	variable->is_cleared = strcmp(value, CLEAR) == 0;
	environment_set(
		scope->arena, &scope->env, variable->name,
		variable->is_cleared ? "" : environment_expand(scope->arena, &only_itself, value));
}

static int apply_file(struct scope *scope, struct variables *variables, const char *path,
		      struct error *err)
{
	const struct definition_lines *lines;
	struct map seen = { 0 };

	if (cache_definition(&lines, scope_cache(scope, path), path, err) < 0)
		return -1;
	/* Backwards, since only a name's last line counts. */
	for (size_t i = lines->len; i > 0; i--) {
		const struct definition_line *line = &lines->items[i - 1];
		struct slice name, value;

		if (line->text[strcspn(line->text, ":=")] == '=' &&
		    isalpha((unsigned char)*line->text))
			return error_set(
				err, AT_LINE(path, line->number),
				"'%.*s' is followed by '=', but this file takes NAME:value",
				(int)strcspn(line->text, "="), line->text);
		if (!slice_cut(slice_of(line->text), ':', &name, &value) || name.len == 0) {
			site_warn(scope->application->site, AT_LINE(path, line->number),
				  "'%s' is not NAME:value; the line is ignored", line->text);
		} else if (map_add(scope->arena, &seen, name)) {
			struct variable *variable = variable_named(
				variables, arena_string(scope->arena, name), scope->arena);

			variable->at = AT_LINE(path, line->number);
			assign(scope, variable, value.ptr);
		}
	}
	return 0;
}

static void put_first(struct scope *scope, const char *name, const char *folder)
{
	const char *rest = environment_get(&scope->env, slice_of(name));

	environment_set(scope->arena, &scope->env, name,
			rest && *rest ? arena_printf(scope->arena, "%s:%s", folder, rest) : folder);
}

static void add_sandbox(struct scope *scope, const char *run_folder, const char *sandbox)
{
	const struct strings data = scope_data_names(scope);
	bool has_python = false, has_java = false;

	environment_set(scope->arena, &scope->env, "TEXTTEST_SANDBOX_ROOT", run_folder);
	environment_set(scope->arena, &scope->env, "TEXTTEST_SANDBOX", sandbox);
	environment_set(scope->arena, &scope->env, "TEXTTEST_LOG_DIR", sandbox);
	put_first(scope, "PATH", sandbox);
	for (size_t i = 0; i < data.len; i++) {
		const char *suffix = path_suffix(data.items[i]);

		has_python |= strcmp(suffix, ".py") == 0;
		has_java |= strcmp(suffix, ".jar") == 0 || strcmp(suffix, ".class") == 0;
	}
	if (has_python)
		put_first(scope, "PYTHONPATH", sandbox);
	if (has_java)
		put_first(scope, "CLASSPATH", sandbox);
}

/* Expand the other variables in one.  Returns its new length if it changed, plus one; else 0. */
static size_t expand_once(struct scope *scope, const char *name)
{
	const char *value = environment_get(&scope->env, slice_of(name));

	if (!strchr(value, '$'))
		return 0;
	environment_set(scope->arena, &scope->env, name, NULL);
	const char *expanded = environment_expand(scope->arena, &scope->env, value);

	environment_set(scope->arena, &scope->env, name, expanded);
	return strcmp(expanded, value) == 0 ? 0 : strlen(expanded) + 1;
}

static int expand_all(struct scope *scope, const struct variables *variables, struct error *err)
{
	bool has_changed = true;

	for (size_t round = 0; has_changed; round++) {
		has_changed = false;
		for (size_t i = 0; i < variables->len; i++) {
			const struct variable *variable = &variables->items[i];
			const size_t size = expand_once(scope, variable->name);

			if (size > MAX_VARIABLE_BYTES ||
			    (size && round > variables->len + SPARE_ROUNDS))
				return error_set(
					err, variable->at,
					"%s grows without end: do variables name each other?",
					variable->name);
			has_changed |= size > 0;
		}
	}
	return 0;
}

int variables_apply(struct scope *scope, const char *run_folder, const char *sandbox,
		    struct error *err)
{
	struct variables variables = { 0 };
	struct candidates files;

	if (scope_find(&files, scope, "environment", err) < 0)
		return -1;
	for (size_t i = 0; i < files.len; i++)
		if (files.items[i].kind != ENTRY_FOLDER &&
		    apply_file(scope, &variables, files.items[i].path, err) < 0)
			return -1;
	if (sandbox)
		add_sandbox(scope, run_folder, sandbox);
	for (size_t i = 0; i < variables.len; i++)
		if (variables.items[i].is_cleared)
			strings_add(scope->arena, &scope->cleared, variables.items[i].name);
	return expand_all(scope, &variables, err);
}

const struct strings *variables_for_program(const struct scope *scope)
{
	struct strings *env = ARENA_NEW(scope->arena, struct strings);

	strings_extend(scope->arena, env, &scope->env);
	for (size_t i = 0; i < scope->cleared.len; i++)
		if (!*environment_get(env, slice_of(scope->cleared.items[i])))
			environment_set(scope->arena, env, scope->cleared.items[i], NULL);
	return env;
}
