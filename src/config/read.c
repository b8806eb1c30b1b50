#include "config/read.h"

#include <strings.h>
#include <sys/stat.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "config/glob.h"
#include "process/environment.h"

#define IMPORT_KEY "import_config_file"

enum { MAX_NESTED_IMPORTS = 100, MAX_IMPORTS = 10000 };

/* One file while it is read. */
struct reading {
	struct config *config;
	struct arena *arena;
	const struct config_reader *reader;
	const struct reading *importer; /* or NULL */
	unsigned depth;
	unsigned *imports; /* how many the outermost file has led to */
	struct stat identity;
	struct location at;
	const struct config_key *section; /* or NULL */
	const char *section_name;
	bool is_passing_over; /* in a section that is not known */
};

/* Refuse the line if losing it could change a verdict; else do as the reader says. */
static int PRINTF_LIKE(4, 5) object(const struct reading *reading, bool matters, struct error *err,
				    const char *format, ...)
{
	struct arena *arena = reading->arena;
	va_list args;

	if (reading->reader->unknown == CONFIG_UNKNOWN_QUIET)
		return 0;
	va_start(args, format);
	const char *text = arena_vprintf(arena, format, args);
	va_end(args);

	if (matters || reading->reader->unknown == CONFIG_UNKNOWN_REFUSE)
		return error_set(err, reading->at, "%s", text);
	if (reading->reader->warnings)
		strings_add(arena, reading->reader->warnings,
			    arena_printf(arena, "%s: %s", location_text(arena, reading->at), text));
	else
		warning(reading->at, "%s", text);
	return 0;
}

static bool is_called(const struct config_key *key, const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(key->aliases) && key->aliases[i]; i++)
		if (strcasecmp(key->aliases[i], name) == 0)
			return true;
	return glob_matches_any_case(key->name, name);
}

static const struct config_key *find_key(const struct config_reader *reader, const char *name)
{
	const unsigned required = reader->required_tags;

	for (const struct config_key *const *table = reader->tables; *table; table++)
		for (const struct config_key *key = *table; key->name; key++)
			if (is_called(key, name))
				return (key->tags & required) == required ? key : NULL;
	return NULL;
}

static const char *stored_name(const struct reading *reading, const struct config_key *key,
			       const char *typed)
{
	return is_glob(key->name) ? lower_case(reading->arena, typed) : key->name;
}

static bool decides_verdicts(const struct config_key *key)
{
	return key->kind != CONFIG_IGNORED && !key->decides_no_verdict;
}

static struct suggestion nearest_key(const struct config_reader *reader, const char *name)
{
	struct suggestion suggestion = { .typed = name };

	suggestion_offer(&suggestion, IMPORT_KEY);
	for (const struct config_key *const *table = reader->tables; *table; table++) {
		for (const struct config_key *key = *table; key->name; key++) {
			if (!is_glob(key->name))
				suggestion_offer(&suggestion, key->name);
			for (size_t i = 0; i < ARRAY_LEN(key->aliases) && key->aliases[i]; i++)
				suggestion_offer(&suggestion, key->aliases[i]);
		}
	}
	return suggestion;
}

static bool suggests_deciding_key(const struct config_reader *reader,
				  const struct suggestion *suggestion)
{
	const struct config_key *key = suggestion->best ? find_key(reader, suggestion->best) : NULL;

	return suggestion->best && (!key || decides_verdicts(key));
}

static int object_to_unknown(const struct reading *reading, const char *what, const char *name,
			     struct error *err)
{
	const struct config_reader *reader = reading->reader;

	if (reader->unknown == CONFIG_UNKNOWN_QUIET)
		return 0;
	const struct suggestion suggestion = nearest_key(reader, name);

	if (!suggestion.best && reader->unknown == CONFIG_UNKNOWN_PASS_OVER)
		return 0;
	if (!suggestion.best && reader->unknown == CONFIG_UNKNOWN_REFUSE &&
	    strcmp(what, "key") == 0)
		return object(
			reading, true, err,
			"unknown key '%s'; a rule or a tolerance needs a section above it, such as [run_dependent_text]",
			name);
	return object(reading, suggests_deciding_key(reader, &suggestion), err, "unknown %s '%s'%s",
		      what, name, suggestion_text(reading->arena, &suggestion));
}

static int open_section(struct reading *reading, const char *name, struct error *err)
{
	reading->section = NULL;
	reading->is_passing_over = false;
	if (strcasecmp(name, "end") == 0)
		return 0;
	const struct config_key *key = find_key(reading->reader, name);

	if (key && key->kind != CONFIG_SCALAR && key->kind != CONFIG_LIST) {
		reading->section = key;
		reading->section_name = stored_name(reading, key, name);
		return 0;
	}
	reading->is_passing_over = reading->reader->unknown == CONFIG_UNKNOWN_PASS_OVER;
	if (key)
		return object(reading, decides_verdicts(key), err,
			      "'%s' is not a section; write '%s:VALUE'", name, name);
	return object_to_unknown(reading, "section", name, err);
}

/* Blanks are part of a pattern, so one that starts like this can never match. */
static bool has_blank_before_anchor(const char *text)
{
	return is_blank(*text) && text[strspn(text, " \t")] == '^';
}

static int store(const struct reading *reading, struct config_line *line, struct error *err)
{
	const struct config_reader *reader = reading->reader;
	const enum config_kind kind = line->key->kind;
	const int wanted = reader->check_line ? reader->check_line(reader->context, line, err) : 1;

	if (wanted <= 0 || kind == CONFIG_IGNORED)
		return MIN(wanted, 0);
	if (kind == CONFIG_LIST_SECTION && has_blank_before_anchor(line->value.text))
		return error_set(err, reading->at,
				 "'%s' can never match; take out the blank before the '^'",
				 line->value.text);
	if (kind == CONFIG_LIST || kind == CONFIG_LIST_SECTION)
		config_append(reading->config, line->name, line->entry, line->value);
	else
		config_set(reading->config, line->name, line->entry, line->value);
	return 0;
}

static int read_file(struct reading *reading, const char *path, struct error *err);

static int import(const struct reading *reading, const char *typed, struct error *err)
{
	const struct config_reader *reader = reading->reader;
	const struct config_value name = { environment_expand(reading->arena, NULL, typed),
					   reading->at };
	const char *path = NULL;

	if (reader->resolve(reader->context, reading->config, name, &path, err) < 0)
		return -1;
	if (!path)
		return error_set(err, reading->at, "cannot find the file '%s' to import",
				 name.text);
	if (!*path)
		return 0;
	if (reading->depth == MAX_NESTED_IMPORTS)
		return error_set(err, reading->at, "imports are nested more than %d deep",
				 MAX_NESTED_IMPORTS);
	if (++*reading->imports > MAX_IMPORTS)
		return error_set(err, reading->at, "one file leads to more than %d imports",
				 MAX_IMPORTS);
	struct reading imported = { .config = reading->config,
				    .arena = reading->arena,
				    .reader = reader,
				    .importer = reading,
				    .depth = reading->depth + 1,
				    .imports = reading->imports };

	return read_file(&imported, path, err);
}

static int read_setting(const struct reading *reading, const char *name, const char *value,
			struct error *err)
{
	struct config_line line = {
		reading->section, reading->section_name, name, { value, reading->at }
	};

	if (strcasecmp(name, IMPORT_KEY) == 0)
		return import(reading, value + strspn(value, " \t"), err);
	if (reading->is_passing_over)
		return 0;
	if (!reading->section) {
		line.key = find_key(reading->reader, name);
		if (!line.key)
			return object_to_unknown(reading, "key", name, err);
		line.name = stored_name(reading, line.key, name);
		line.entry = NULL;
	}
	return store(reading, &line, err);
}

/* Real suites have stray lines among their filter rules, which TextTest passes over. */
static bool may_have_stray_lines(const struct reading *reading)
{
	return !decides_verdicts(reading->section) ||
	       (reading->reader->unknown == CONFIG_UNKNOWN_WARN &&
		slice_ends_with(slice_of(reading->section_name), "_text"));
}

static int object_to_shape(const struct reading *reading, struct slice line, struct error *err)
{
	const bool is_header = line.ptr[0] == '[';
	const struct slice word = slice_leading(slice_skip(line, is_header), is_name_character);
	const struct suggestion key =
		nearest_key(reading->reader, arena_string(reading->arena, word));

	if ((is_header || !reading->section) && suggests_deciding_key(reading->reader, &key))
		return object(reading, true, err, "cannot read '%.*s'; did you mean '%s%s%s'?",
			      SLICE_ARG(line), is_header ? "[" : "", key.best,
			      is_header ? "]" : ":VALUE");
	if (reading->section && !may_have_stray_lines(reading))
		return object(reading, true, err, "no ':' in '%.*s'; [%s] takes STEM:VALUE",
			      SLICE_ARG(line), reading->section_name);
	return object(reading, false, err, "no ':' in '%.*s'%s", SLICE_ARG(line),
		      reading->reader->unknown == CONFIG_UNKNOWN_REFUSE ? "" :
									  "; the line is ignored");
}

static int read_line(struct reading *reading, struct slice line, struct error *err)
{
	struct arena *arena = reading->arena;
	struct slice name, value;

	if (line.len == 0 || line.ptr[0] == '#')
		return 0;
	if (line.ptr[0] == '[' && slice_ends_with(line, "]")) {
		name = trim(slice_between(line.ptr + 1, slice_end(line) - 1));
		return open_section(reading, arena_string(arena, name), err);
	}
	if (!slice_cut(line, ':', &name, &value))
		return object_to_shape(reading, line, err);
	return read_setting(reading,
			    environment_expand(arena, NULL, arena_string(arena, trim(name))),
			    arena_string(arena, value), err);
}

static int read_lines(struct reading *reading, struct slice text, const char *name,
		      struct error *err)
{
	reading->at = IN_FILE(arena_strdup(reading->arena, name));
	for (struct slice line; slice_next_line(&text, &line);) {
		reading->at.line++;
		if (read_line(reading, trim(line), err) < 0 && !reading->reader->skips_faults)
			return -1;
	}
	return 0;
}

static int read_file(struct reading *reading, const char *path, struct error *err)
{
	struct slice text;

	if (stat(path, &reading->identity) < 0)
		return error_errno(err, IN_FILE(path), "cannot read");
	for (const struct reading *outer = reading->importer; outer; outer = outer->importer)
		if (outer->identity.st_dev == reading->identity.st_dev &&
		    outer->identity.st_ino == reading->identity.st_ino)
			return error_set(err, reading->importer->at,
					 "importing '%s' makes a cycle: it is already being read",
					 path);
	if (file_read_typed(&text, path, reading->arena, err) < 0)
		return -1;
	return read_lines(reading, text, path, err);
}

int config_read(struct config *config, const struct config_reader *reader, const char *path,
		struct error *err)
{
	struct reading reading = { .config = config,
				   .arena = config_arena(config),
				   .reader = reader,
				   .imports = &(unsigned){ 0 } };

	return read_file(&reading, path, err);
}

int config_read_text(struct config *config, const struct config_reader *reader, struct slice text,
		     const char *name, struct error *err)
{
	struct reading reading = { .config = config,
				   .arena = config_arena(config),
				   .reader = reader,
				   .imports = &(unsigned){ 0 } };

	return read_lines(&reading, text, name, err);
}
