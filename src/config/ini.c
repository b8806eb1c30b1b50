#include "config/ini.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/ascii.h"
#include "base/suggest.h"
#include "config/glob.h"
#include "config/ini_lines.h"
#include "process/words.h"

struct section {
	struct ini_line header;
	struct ini_lines keys;
};

struct ini {
	struct arena *arena;
	const char *path;
	VEC_OF(struct section *);
};

static struct section *find_section(const struct ini *ini, const char *name)
{
	for (size_t i = 0; i < ini->len; i++)
		if (strcasecmp(ini->items[i]->header.name, name) == 0)
			return ini->items[i];
	return NULL;
}

static const struct ini_line *find_key(const struct section *section, const char *key)
{
	for (size_t i = 0; section && i < section->keys.len; i++)
		if (names_agree(slice_of(section->keys.items[i].name), key))
			return &section->keys.items[i];
	return NULL;
}

static struct section *open_section(struct ini *ini, struct ini_line header, struct arena *arena)
{
	struct section *section = find_section(ini, header.name);

	if (!section) {
		section = ARENA_NEW(arena, struct section);
		section->header = header;
		VEC_PUSH(arena, ini, section);
	}
	return section;
}

static int add_key(const struct ini *ini, struct section *section, struct ini_line line,
		   struct arena *arena, struct error *err)
{
	const struct ini_line *earlier = find_key(section, line.name);

	if (earlier)
		return error_set(err, AT_LINE(ini->path, line.number),
				 "[%s] %s: already set on line %lu", section->header.name,
				 line.name, earlier->number);
	VEC_PUSH(arena, &section->keys, line);
	return 0;
}

int ini_load(const struct ini **out, const char *path, struct arena *arena, struct error *err)
{
	struct ini *ini = ARENA_NEW(arena, struct ini);
	struct ini_lines lines;
	struct stat status;

	ini->arena = arena;
	ini->path = arena_strdup(arena, path);
	*out = ini;
	if (lstat(path, &status) < 0 && (errno == ENOENT || errno == ENOTDIR))
		return 0;
	int result = ini_lines_read(&lines, path, arena, err);
	struct error later;

	for (size_t i = 0; i < lines.len;) {
		struct section *section = open_section(ini, lines.items[i++], arena);

		for (; i < lines.len && lines.items[i].value; i++)
			if (add_key(ini, section, lines.items[i], arena,
				    result < 0 ? &later : err) < 0)
				result = -1;
	}
	return result;
}

const char *ini_text(const struct ini *ini, const char *section, const char *key)
{
	const struct ini_line *line = find_key(find_section(ini, section), key);

	return line ? line->value : NULL;
}

int ini_command(struct strings *out, const struct ini *ini, const char *section, const char *key,
		struct error *err)
{
	const struct ini_line *line = find_key(find_section(ini, section), key);
	struct strings words = { 0 };

	if (!line)
		return 0;
	if (line->has_semicolon_comment)
		return ini_error(
			err, ini, section, key,
			"what follows ';' would never run; start a comment with '#', or use \"sh -c '...'\" with both pairs of quotes");
	if (words_split_command(&words, line->value, NOWHERE, ini->arena, err) < 0)
		return ini_error(err, ini, section, key, "%s", err->message);
	if (words.len == 0)
		return ini_error(err, ini, section, key, "needs a command");
	*out = words;
	return 0;
}

int ini_flag(bool *out, const struct ini *ini, const char *section, const char *key,
	     struct error *err)
{
	static const struct {
		const char *word;
		bool meaning;
	} words[] = {
		{ "yes", true }, { "true", true },   { "on", true },   { "1", true },
		{ "no", false }, { "false", false }, { "off", false }, { "0", false },
	};
	const char *text = ini_text(ini, section, key);

	if (!text)
		return 0;
	for (size_t i = 0; i < ARRAY_LEN(words); i++) {
		if (strcasecmp(text, words[i].word) == 0) {
			*out = words[i].meaning;
			return 0;
		}
	}
	return ini_error(err, ini, section, key, "'%s' is neither yes nor no", text);
}

int ini_choice(const char **out, const struct ini *ini, const char *section, const char *key,
	       const char *const *choices, struct error *err)
{
	const char *text = ini_text(ini, section, key);
	const char *choice = text ? choice_named(choices, text) : *out;

	if (text && !choice)
		return ini_error(err, ini, section, key, "it is %s, not '%s'",
				 choices_text(ini->arena, choices), text);
	*out = choice;
	return 0;
}

int ini_count(unsigned *out, const struct ini *ini, const char *section, const char *key,
	      struct error *err)
{
	const char *text = ini_text(ini, section, key);

	if (!text)
		return 0;
	const unsigned long long count = strtoull(text, NULL, 10);

	if (!is_whole_number(text) || count > UINT_MAX)
		return ini_error(err, ini, section, key, "'%s' is not a whole number from 0 to %u",
				 text, UINT_MAX);
	*out = (unsigned)count;
	return 0;
}

int ini_number(double *out, const struct ini *ini, const char *section, const char *key,
	       struct error *err)
{
	const char *text = ini_text(ini, section, key);
	char *end;

	if (!text)
		return 0;
	const double number = strtod(text, &end);

	if (end == text || *end || !isfinite(number) || number < 0)
		return ini_error(err, ini, section, key, "'%s' is not a number from 0", text);
	*out = number;
	return 0;
}

struct strings ini_sections(const struct ini *ini, const char *prefix, struct arena *arena)
{
	struct strings names = { 0 };

	for (size_t i = 0; i < ini->len; i++)
		if (strncasecmp(ini->items[i]->header.name, prefix, strlen(prefix)) == 0)
			strings_add(arena, &names, ini->items[i]->header.name);
	return names;
}

static bool is_known(const char *name, const char *const *known)
{
	while (*known && !glob_matches(*known, name) && !names_agree(slice_of(name), *known))
		known++;
	return *known != NULL;
}

/* Refuse a key, or the section if `key` is NULL.  "target.*" is suggested with the
 * name's own end. */
static int refuse_unknown(const struct ini *ini, const char *section, const char *key,
			  const char *const *known, struct error *err)
{
	struct arena *arena = ini->arena;
	struct suggestion suggestion = { .typed = key ? key : section };
	const char *ending = strpbrk(suggestion.typed, ". :");

	for (; *known; known++) {
		const struct slice name = slice_of(*known);

		if (!slice_ends_with(name, ".*"))
			suggestion_offer(&suggestion, name.ptr);
		else if (ending)
			suggestion_offer(&suggestion,
					 arena_printf(arena, "%.*s%s", (int)name.len - 1, name.ptr,
						      ending + 1));
	}
	return ini_error(err, ini, section, key, "unknown %s%s", key ? "key" : "section",
			 suggestion_text(arena, &suggestion));
}

int ini_check_sections(const struct ini *ini, const char *const *known, struct error *err)
{
	for (size_t i = 0; i < ini->len; i++)
		if (!is_known(ini->items[i]->header.name, known))
			return refuse_unknown(ini, ini->items[i]->header.name, NULL, known, err);
	return 0;
}

int ini_check_keys(const struct ini *ini, const char *section, const char *const *known,
		   struct error *err)
{
	const struct section *found = find_section(ini, section);

	for (size_t i = 0; found && i < found->keys.len; i++)
		if (!is_known(found->keys.items[i].name, known))
			return refuse_unknown(ini, section, found->keys.items[i].name, known, err);
	return 0;
}

int ini_check_keys_of_all(const struct ini *ini, const char *prefix, const char *const *known,
			  struct arena *arena, struct error *err)
{
	const struct strings sections = ini_sections(ini, prefix, arena);

	for (size_t i = 0; i < sections.len; i++)
		if (ini_check_keys(ini, sections.items[i], known, err) < 0)
			return -1;
	return 0;
}

struct location ini_location(const struct ini *ini, const char *section, const char *key)
{
	const struct section *found = find_section(ini, section);
	const struct ini_line *line = key ? find_key(found, key) : NULL;

	if (!line && found)
		line = &found->header;
	return AT_LINE(ini->path, line ? line->number : 0);
}

void ini_format_error(struct error *err, const struct ini *ini, const char *section,
		      const char *key, const char *format, ...)
{
	char text[sizeof(err->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	error_format(err, ini_location(ini, section, key), 0, "[%s]%s%s: %s", section,
		     key ? " " : "", key ? key : "", text);
}
