#include "format/check/settings.h"

#include <stdlib.h>

#include "base/file.h"

static const struct definition default_substitutions[] = {
	{ "@mfm-test-generator@", .text = "mfm-test-generator" },
	{ "@mfront-doc@", .text = "mfront-doc" },
	{ "@mfront-query@", .text = "mfront-query" },
	{ "@mfront@", .text = "mfront" },
	{ "@mtest@", .text = "mtest" },
	{ "@python@", .text = "python3" },
};

static struct definitions copy_of(const struct definitions *definitions, struct arena *arena)
{
	struct definitions copy = { 0 };

	for (size_t i = 0; i < definitions->len; i++)
		VEC_PUSH(arena, &copy, definitions->items[i]);
	return copy;
}

struct check_settings check_settings_inherit(const struct check_settings *parent,
					     struct arena *arena)
{
	struct check_settings copy = { .substitutions = copy_of(&parent->substitutions, arena),
				       .variables = copy_of(&parent->variables, arena) };

	strings_extend(arena, &copy.components, &parent->components);
	strings_extend(arena, &copy.files, &parent->files);
	return copy;
}

static const struct definition *find(const struct definitions *definitions, const char *name)
{
	for (size_t i = 0; i < definitions->len; i++)
		if (strcmp(definitions->items[i].name, name) == 0)
			return &definitions->items[i];
	return NULL;
}

static int define(struct definitions *definitions, struct definition fresh, struct arena *arena,
		  struct error *err)
{
	const struct definition *earlier = find(definitions, fresh.name);

	if (earlier && !earlier->at.file)
		return error_set(err, fresh.at, "%s is already defined on the command line",
				 fresh.name);
	if (earlier)
		return error_set(err, fresh.at, "%s is already defined at %s", fresh.name,
				 location_text(arena, earlier->at));
	VEC_PUSH(arena, definitions, fresh);
	return 0;
}

static int read_statement(struct check_settings *settings, struct tokens *tokens)
{
	enum { COMPONENTS, SUBSTITUTIONS, VARIABLES };
	static const char *const keys[] = { "components", "substitutions", "environment_variables",
					    NULL };
	struct definitions listed = { 0 };
	size_t key;

	if (tokens_choice(&key, tokens, "setting", keys) < 0 || tokens_expect(tokens, ":") < 0)
		return -1;
	if (key == COMPONENTS)
		return tokens_names(&settings->components, tokens);
	if ((key == VARIABLES ? tokens_variables : tokens_definitions)(&listed, tokens) < 0)
		return -1;
	for (size_t i = 0; i < listed.len; i++) {
		if (key == SUBSTITUTIONS)
			listed.items[i].name =
				arena_printf(tokens->arena, "@%s@", listed.items[i].name);
		if (define(key == VARIABLES ? &settings->variables : &settings->substitutions,
			   listed.items[i], tokens->arena, tokens->err) < 0)
			return -1;
	}
	return 0;
}

int check_settings_read(struct check_settings *settings, const char *path, const char *name,
			struct arena *arena, struct error *err)
{
	char *real_path = realpath(path, NULL);
	struct slice text;
	struct tokens tokens;

	if (real_path) {
		arena_defer(arena, free, real_path);
		if (strings_contain(&settings->files, real_path))
			return 0;
		strings_add(arena, &settings->files, real_path);
	}
	if (file_read_typed(&text, path, arena, err) < 0 ||
	    tokens_split(&tokens, text.ptr, name, &(struct definitions){ 0 }, arena, err) < 0)
		return -1;
	while (tokens.next->kind != TOKEN_END)
		if (read_statement(settings, &tokens) < 0 || tokens_expect(&tokens, ";") < 0)
			return -1;
	return 0;
}

int check_settings_define(struct check_settings *settings, const char *assignment,
			  struct arena *arena, struct error *err)
{
	struct slice name;
	struct slice text;

	if (!slice_cut(slice_of(assignment), '=', &name, &text) || name.len < 3 ||
	    !slice_starts_with(name, "@") || !slice_ends_with(name, "@"))
		return error_set(err, NOWHERE, "a substitution is --@NAME@=TEXT, not '--%s'",
				 assignment);
	return define(&settings->substitutions,
		      (struct definition){ arena_string(arena, name), text.ptr, NOWHERE }, arena,
		      err);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct definition *)a)->name, ((const struct definition *)b)->name);
}

struct definitions check_settings_substitutions(const struct check_settings *settings,
						struct arena *arena)
{
	struct definitions all = copy_of(&settings->substitutions, arena);

	for (size_t i = 0; i < ARRAY_LEN(default_substitutions); i++)
		if (!find(&settings->substitutions, default_substitutions[i].name))
			VEC_PUSH(arena, &all, default_substitutions[i]);
	qsort(all.items, all.len, sizeof(*all.items), by_name);
	return all;
}
