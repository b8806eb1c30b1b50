#include "format/texttest/typed_command.h"

#include "base/ascii.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "format/texttest/layout.h"
#include "process/environment.h"

static const char *from_folder(struct arena *arena, const char *folder, const char *path)
{
	const char *absolute = path_absolute(arena, path);

	if (path[0] == '/' && !path_below(folder, absolute))
		return environment_literal(arena, path);
	return arena_printf(arena, "${TEXTTEST_ROOT}/%s",
			    environment_literal(arena, path_relative(arena, folder, absolute)));
}

struct conversion {
	struct test_command *command;
	const char *folder, *application;
	bool follows_interpreter;
	struct arena *arena;
	struct error *err;
};

/* Have the sandbox hold a copy of `path`, unless another file has its name there. */
static bool add_data(const struct conversion *conversion, const char *path)
{
	struct test_command *command = conversion->command;
	struct arena *arena = conversion->arena;
	const char *source = from_folder(arena, conversion->folder, path), *name = path_base(path);

	if (strings_contain(&command->data, source))
		return true;
	if (strings_contain(&command->data_names, name) || path_below(path, conversion->folder))
		return false;
	strings_add(arena, &command->data, source);
	strings_add(arena, &command->data_names, name);
	strings_add(arena, &command->data_sources, path);
	return true;
}

static int refuse_suite_folder(const struct conversion *conversion, const char *path)
{
	return error_set(
		conversion->err, IN_FILE(path),
		"this folder holds the suite, so the test cannot work on a copy of it; name the files that the program needs");
}

/* The name in the sandbox for `path`, which is clean and absolute; or NULL. */
static const char *name_of_copy(const struct conversion *conversion, const char *path)
{
	const char *above = path_folder(conversion->arena, path);

	if (path_below(path, conversion->folder)) {
		refuse_suite_folder(conversion, path);
		return NULL;
	}
	if (!file_exists(path) || add_data(conversion, path))
		return path_base(path);
	if (add_data(conversion, above))
		return path_join(conversion->arena, path_base(above), path_base(path));
	error_format(conversion->err, IN_FILE(path), 0,
		     "another argument has this name in the sandbox already; rename one of them");
	return NULL;
}

/* A script stays where it is, beside what it imports, and so does an absolute path outside the
 * suite.  Anything else is copied into each sandbox, where the program cannot harm it. */
static const char *as_argument(struct conversion *conversion, const char *text)
{
	struct arena *arena = conversion->arena;
	const char *path = path_absolute(arena, text);
	const bool is_path = text[0] == '/' ?
				     path_below(conversion->folder, path) != NULL :
				     strcmp(path_clean(arena, text), ".") != 0 && file_exists(text);

	if (!*text || !is_path ||
	    (!strchr(text, '/') && is_folder(text) && strcmp(text, "..") != 0 &&
	     layout_is_test_folder(path, conversion->application, arena)))
		return environment_literal(arena, text);
	if (conversion->follows_interpreter && is_script(text)) {
		conversion->follows_interpreter = false;
		return from_folder(arena, conversion->folder, text);
	}
	const char *name = name_of_copy(conversion, path);

	if (name && slice_ends_with(slice_of(text), "/"))
		name = arena_printf(arena, "%s/", name);
	return name ? environment_literal(arena, name) : NULL;
}

static int set_options(struct conversion *conversion, const struct strings *words, size_t first)
{
	struct arena *arena = conversion->arena;
	struct strings options = { 0 };

	for (size_t i = first; i < words->len; i++) {
		const char *word = words->items[i], *equals = strchr(word, '=');
		const char *value =
			equals && (word[0] == '-' || equals[1] == '/') ? equals + 1 : word;

		conversion->follows_interpreter |= is_interpreter(words->items[i - 1]);
		const char *argument = as_argument(conversion, value);

		if (!argument)
			return -1;
		strings_add(arena, &options,
			    arena_printf(arena, "%.*s%s", (int)(value - word), word, argument));
	}
	conversion->command->options = shell_command(arena, &options);
	return 0;
}

static int add_inputs(const struct conversion *conversion, const struct strings *inputs)
{
	for (size_t i = 0; i < inputs->len; i++) {
		const char *path = path_absolute(conversion->arena, inputs->items[i]);

		if (!file_exists(path) || strpbrk(path, "\r\n"))
			return error_set(conversion->err, NOWHERE,
					 "--input: there is no file or folder '%s'",
					 inputs->items[i]);
		if (path_below(path, conversion->folder))
			return refuse_suite_folder(conversion, path);
		if (!add_data(conversion, path))
			return error_set(
				conversion->err, IN_FILE(path),
				"another input has this name in the sandbox already; rename one of them");
	}
	return 0;
}

static int set_environment(const struct conversion *conversion, const struct strings *env)
{
	struct arena *arena = conversion->arena;
	const char **lines = &conversion->command->environment;

	for (size_t i = 0; i < env->len; i++) {
		const struct slice name = slice_leading(slice_of(env->items[i]), is_name_character);
		const char *value = slice_end(name) + 1;

		if (name.len == 0 || value[-1] != '=')
			return error_set(conversion->err, NOWHERE,
					 "--env needs NAME=VALUE, not '%s'", env->items[i]);
		if (strpbrk(value, "\r\n") || strstr(value, "{CLEAR") ||
		    trim(slice_of(value)).len != strlen(value))
			return error_set(
				conversion->err, NOWHERE,
				"an environment file cannot hold a line break, '{CLEAR' or a blank at either end, as %.*s has",
				SLICE_ARG(name));
		*lines = arena_printf(arena, "%s%.*s:%s\n", *lines, SLICE_ARG(name),
				      environment_literal(arena, value));
	}
	return 0;
}

int test_command_from(struct test_command *out, const struct typed_test *typed, const char *folder,
		      const char *application, struct arena *arena, struct error *err)
{
	const struct strings *words = &typed->command;
	struct conversion conversion = { out, folder, application, false, arena, err };
	const char *first = words->items[0], *program = typed_program(arena, first, err);
	const bool is_interpreted = !strchr(first, '/') && is_interpreter(first) &&
				    words->len > 1 && is_script(words->items[1]);

	for (size_t i = 0; i < words->len; i++)
		if (strpbrk(words->items[i], "\r\n") || strstr(words->items[i], "{CLEAR"))
			return error_set(
				err, NOWHERE,
				"an options file cannot hold a line break or '{CLEAR'; put the command in a script");
	if (!program)
		return -1;
	*out = (struct test_command){ .interpreter = "", .environment = "" };
	if (is_interpreted) {
		out->interpreter = environment_literal(arena, shell_word(arena, first));
		program = words->items[1];
	} else if (strcmp(path_suffix(program), ".py") == 0 ||
		   strcmp(path_suffix(program), ".rb") == 0) {
		out->interpreter = "env"; /* or the suffix would choose one, and not the #! line */
	}
	out->executable = from_folder(arena, folder, program);
	out->program = path_absolute(arena, program);
	if (add_inputs(&conversion, &typed->inputs) < 0 ||
	    set_environment(&conversion, &typed->env) < 0)
		return -1;
	return set_options(&conversion, words, is_interpreted ? 2 : 1);
}
