#include "format/plain/new_suite.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/write.h"
#include "config/glob.h"
#include "format/plain/discover.h"
#include "process/words.h"

struct draft {
	struct buffer text;
	const char *newline;
	const char *root;
	struct strings inputs;
	struct arena *arena;
	struct error *err;
};

/* As words_split() reads it.  `quote` is used only where the word needs it. */
static const char *quoted_word(const char *word, char quote, struct arena *arena)
{
	struct buffer text = { 0 };

	if (*word && !strpbrk(word, " \t'\"\\|&;<>`#") && !strstr(word, "$("))
		return word;
	buffer_add_char(&text, quote);
	for (; *word; word++) {
		if (quote == '\'' && *word == quote)
			buffer_add_string(&text, "'\\'");
		else if (quote == '"' && strchr("\"\\", *word))
			buffer_add_char(&text, '\\');
		buffer_add_char(&text, *word);
	}
	buffer_add_char(&text, quote);
	return buffer_finish(&text, arena).ptr;
}

/* The value that ttkit.ini gives back as `text`, or NULL.  It has no escape for its own quotes. */
static const char *ini_value(const char *text, struct arena *arena)
{
	if (!strpbrk(text, ";#") && !strchr("'\"", *text))
		return text;
	if (!strchr(text, '"'))
		return arena_printf(arena, "\"%s\"", text);
	return strchr(text, '\'') ? NULL : arena_printf(arena, "'%s'", text);
}

static int add_line(struct draft *draft, const char *key, const char *value)
{
	if (!value || strpbrk(value, "\r\n"))
		return error_set(
			draft->err, NOWHERE,
			INI_NAME
			" cannot hold the value of '%s', which has a line break, or both kinds of quote beside ';' or '#'; put it in a script",
			key);
	buffer_printf(&draft->text, "%s = %s%s", key, value, draft->newline);
	return 0;
}

static int add_words(struct draft *draft, const char *key, const struct strings *words)
{
	const char *value = NULL;

	for (const char *quote = "'\""; !value && *quote; quote++) {
		struct strings quoted = { 0 };

		for (size_t i = 0; i < words->len; i++)
			strings_add(draft->arena, &quoted,
				    quoted_word(words->items[i], *quote, draft->arena));
		value = ini_value(strings_join(draft->arena, &quoted, " "), draft->arena);
	}
	return words->len > 0 ? add_line(draft, key, value) : 0;
}

static int add_text(struct draft *draft, const char *key, const char *text)
{
	return text ? add_line(draft, key, ini_value(text, draft->arena)) : 0;
}

/* A path as it was typed, seen from the root.  An absolute one outside the root stays so. */
static const char *from_root(const struct draft *draft, const char *path)
{
	const char *absolute = path_absolute(draft->arena, path);

	if (strchr(path, '{') || (*path == '/' && !path_below(draft->root, absolute)))
		return path;
	const char *relative = path_relative(draft->arena, draft->root, absolute);

	return slice_ends_with(slice_of(path), "/") ? arena_printf(draft->arena, "%s/", relative) :
						      relative;
}

static struct strings all_from_root(const struct draft *draft, const struct strings *paths)
{
	struct strings seen_from_root = { 0 };

	for (size_t i = 0; i < paths->len; i++)
		strings_add(draft->arena, &seen_from_root, from_root(draft, paths->items[i]));
	return seen_from_root;
}

static bool is_result(const struct strings *comparisons, const char *word)
{
	for (size_t i = 0; i < comparisons->len; i++)
		if (slice_starts_with(slice_of(comparisons->items[i]), word) &&
		    strchr("=/", comparisons->items[i][strlen(word)]))
			return true;
	return false;
}

/* The program starts in a sandbox.  A file that an argument names is copied there, where the
 * program cannot harm it.  A bare word is never taken for a folder, since it may be a subcommand.
 */
static const char *as_argument(struct draft *draft, const char *word, bool follows_interpreter)
{
	struct arena *arena = draft->arena;
	const char *equals = *word == '-' ? strchr(word, '=') : NULL,
		   *path = equals ? equals + 1 : word;
	const char *known = from_root(draft, path);

	if (*known == '/' || !(is_regular_file(path) || (strchr(path, '/') && is_folder(path))) ||
	    path_below(path_absolute(arena, path), draft->root))
		return word;
	if (follows_interpreter && !equals && is_script(path))
		return path_join(arena, "{root}", known);
	if (!strings_contain(&draft->inputs, known))
		strings_add(arena, &draft->inputs, glob_literal(arena, known));
	return arena_printf(arena, "%.*s%s", (int)(path - word), word,
			    path_base(path_absolute(arena, path)));
}

static int add_command(struct draft *draft, const struct strings *typed,
		       const struct plain_keys *keys)
{
	const char *program = typed->items[0];
	struct strings words = { 0 };
	bool follows_interpreter = false;

	/* A placeholder hides which program is meant, unless it starts an argument. */
	if ((!strchr(program, '{') || strstr(program, " {")) &&
	    !typed_program(draft->arena, program, draft->err))
		return -1;
	if (strchr(program, '/'))
		program = from_root(draft, program);
	strings_add(draft->arena, &words,
		    strchr(typed->items[0], '/') && !strchr(program, '/') ?
			    arena_printf(draft->arena, "./%s", program) :
			    program);
	for (size_t i = 1; i < typed->len; i++) {
		const char *word = typed->items[i];

		if (word_is_shell_operator(word))
			return error_set(
				draft->err, NOWHERE,
				"no shell sees this command, so '%s' would be one of its arguments; use --stdin, --merge-stderr or sh -c '...'",
				word);
		follows_interpreter |= is_interpreter(typed->items[i - 1]);
		strings_add(draft->arena, &words,
			    is_result(&keys->compare, word) ?
				    word :
				    as_argument(draft, word, follows_interpreter));
		follows_interpreter &= !is_script(word);
	}
	return add_words(draft, "run", &words);
}

static int write_section(struct draft *draft, const char *section, const struct typed_test *typed,
			 const struct plain_keys *keys)
{
	const struct strings each = all_from_root(draft, &keys->each);
	struct strings compare = keys->compare;

	if (compare.len == 0)
		strings_add(draft->arena, &compare, USUAL_COMPARISON);
	draft->inputs = all_from_root(draft, &typed->inputs);
	buffer_printf(&draft->text, "[%s]%s", section, draft->newline);
	if (add_words(draft, "each", &each) < 0 || add_command(draft, &typed->command, keys) < 0 ||
	    add_words(draft, "compare", &compare) < 0 ||
	    add_words(draft, "inputs", &draft->inputs) < 0 ||
	    add_text(draft, "stdin", keys->input_file) < 0 ||
	    add_text(draft, "status", keys->status) < 0 ||
	    add_text(draft, "merge_stderr", keys->merges_errors ? "yes" : NULL) < 0)
		return -1;
	return add_words(draft, "env", &typed->env);
}

/* `old` with the section after it, in the same kind of line end. */
static int extend_ini(struct slice *out, struct slice old, struct draft *draft, const char *section,
		      const struct typed_test *typed, const struct plain_keys *keys)
{
	draft->newline = old.len > 0 && slice_find(old, slice_of("\r\n")) ? "\r\n" : "\n";
	if (old.len > 0)
		buffer_printf(&draft->text, "%s%s%s", old.ptr,
			      slice_ends_with(old, "\n") ? "" : draft->newline, draft->newline);
	const int status = write_section(draft, section, typed, keys);

	*out = buffer_finish(&draft->text, draft->arena);
	return status;
}

static int load_section(struct strings *ids, struct suite_request *request, const char *section,
			struct arena *arena, struct error *err)
{
	struct suite suite = { arena };
	struct plain_tests tests;

	if (ini_load(&request->settings, path_join(arena, request->root, INI_NAME), arena, err) <
		    0 ||
	    plain_discover(&tests, &suite, request, err) < 0)
		return -1;
	if (suite.problems.len > 0)
		return error_set(err, NOWHERE, "%s", suite.problems.items[0]);
	for (size_t i = 0; i < tests.len; i++)
		if (strcmp(tests.items[i]->section, section) == 0)
			strings_add(arena, ids, tests.items[i]->test.id);
	return ids->len > 0 ?
		       0 :
		       error_set(err, NOWHERE, "--each matches only files that are excluded");
}

int plain_add_section(struct strings *ids, struct suite_request *request,
		      const struct typed_test *typed, const struct plain_keys *keys,
		      struct arena *arena, struct error *err)
{
	const char *path = path_join(arena, request->root, INI_NAME);
	const char *section =
		arena_printf(arena, TESTS_PREFIX "%s", lower_case(arena, typed->name));
	struct draft draft = { .root = request->root, .arena = arena, .err = err };
	struct slice old = { 0 }, new;
	struct error unrestored;

	if (plain_check_name(section + strlen(TESTS_PREFIX), err) < 0)
		return -1;
	if (ini_location(request->settings, section, NULL).line)
		return ini_error(err, request->settings, section, NULL,
				 "exists already; edit it, or choose another name");
	if ((file_exists(path) && file_read(&old, path, arena, err) < 0) ||
	    extend_ini(&new, old, &draft, section, typed, keys) < 0 ||
	    file_update(path, file_version_of(old), new, err) < 0)
		return -1;
	if (load_section(ids, request, section, arena, err) == 0)
		return 0;
	if (file_update(path, file_version_of(new), old, &unrestored) < 0)
		return -1;
	return error_set(err, NOWHERE, "%s; so nothing was written", err->message);
}
