#include "cmd/ttrun/start_command.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"

/* `text` as it must be written to come through expansion unchanged. */
static const char *unexpanded(struct arena *arena, const char *text)
{
	struct buffer out = { 0 };

	for (; *text; text++) {
		if (*text == '$')
			buffer_add_char(&out, '$');
		buffer_add_char(&out, *text);
	}
	return buffer_finish(&out, arena).ptr;
}

static const char *from_folder(struct arena *arena, const char *folder, const char *path)
{
	const char *absolute = path_absolute(arena, path);

	if (path[0] == '/' && !path_below(folder, absolute))
		return unexpanded(arena, path);
	return arena_printf(arena, "${TEXTTEST_ROOT}/%s",
			    unexpanded(arena, path_relative(arena, folder, absolute)));
}

static const char *find_program(struct arena *arena, const char *name)
{
	const char *search_path = strchr(name, '/') ? "." : getenv("PATH");
	const struct strings folders = strings_split(arena, search_path ? search_path : "", ":");

	for (size_t i = 0; i < folders.len; i++) {
		const char *path = path_join(arena, folders.items[i], name);

		if (is_regular_file(path) && access(path, X_OK) == 0)
			return path;
	}
	return NULL;
}

static bool has_suffix_among(struct arena *arena, const char *path, const char *suffixes)
{
	const struct strings list = strings_split(arena, suffixes, " ");

	return strings_contain(&list, path_suffix(path));
}

/* A script stays where it is, beside what it imports.  Another file is copied into each sandbox,
 * where the program cannot harm it. */
static const char *as_argument(struct test_command *command, const char *text, const char *folder,
			       bool may_be_script, struct arena *arena)
{
	if (text[0] == '/' || strcmp(text, ".") == 0 || !file_exists(text))
		return unexpanded(arena, text);
	if (!is_regular_file(text) || may_be_script ||
	    strings_contain(&command->data_names, path_base(text)))
		return from_folder(arena, folder, text);
	strings_add(arena, &command->data, from_folder(arena, folder, text));
	strings_add(arena, &command->data_names, path_base(text));
	return unexpanded(arena, path_base(text));
}

static bool is_script(struct arena *arena, const char *path)
{
	return is_regular_file(path) &&
	       has_suffix_among(arena, path, ".py .sh .rb .pl .R .jl .js .lua .m .tcl .jar");
}

static const char *as_options(struct test_command *command, const struct strings *words,
			      size_t first, const char *folder, struct arena *arena)
{
	struct strings options = { 0 };

	for (size_t i = first; i < words->len; i++) {
		const char *word = words->items[i],
			   *equals = word[0] == '-' ? strchr(word, '=') : NULL;
		const char *value = equals ? equals + 1 : word;

		strings_add(arena, &options,
			    arena_printf(arena, "%.*s%s", (int)(value - word), word,
					 as_argument(command, value, folder,
						     is_script(arena, value), arena)));
	}
	return shell_command(arena, &options);
}

int test_command_from(struct test_command *out, const struct strings *words, const char *folder,
		      struct arena *arena, struct error *err)
{
	const char *first = words->items[0], *program = find_program(arena, first);
	const bool is_interpreted =
		!strchr(first, '/') && words->len > 1 && is_script(arena, words->items[1]);

	for (size_t i = 0; i < words->len; i++)
		if (strpbrk(words->items[i], "\r\n") || strstr(words->items[i], "{CLEAR"))
			return error_set(
				err, NOWHERE,
				"an options file cannot hold a line break or '{CLEAR'; put the command in a script");
	if (!program)
		return error_set(
			err, NOWHERE, "there is no program '%s' to run%s", first,
			is_regular_file(first) && !strchr(first, '/') ? "; put ./ before it" : "");
	*out = (struct test_command){ .interpreter = "" };
	if (is_interpreted) {
		out->interpreter = unexpanded(arena, shell_word(arena, first));
		program = words->items[1];
	} else if (has_suffix_among(arena, program, ".py .rb")) {
		out->interpreter = "env"; /* or the suffix would choose one, and not the #! line */
	}
	out->executable = from_folder(arena, folder, program);
	out->program = path_absolute(arena, program);
	out->options = as_options(out, words, is_interpreted ? 2 : 1, folder, arena);
	return 0;
}
