#include "format/texttest/bug_file.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/utf8.h"

struct field {
	const char *name;
	struct strings lines;
	struct location at;
};

struct section {
	const char *name;
	struct location at;
	struct {
		VEC_OF(struct field);
	} fields;
	const struct section *defaults; /* [DEFAULT], or NULL */
	struct arena *arena;
};

struct sections {
	VEC_OF(struct section *);
};

struct parser {
	struct arena *arena;
	struct location at;
	struct sections sections;
	struct map by_name;
	size_t field_indent;
};

static const struct field *own_field(const struct section *section, const char *name)
{
	for (size_t i = 0; section && i < section->fields.len; i++)
		if (strcmp(section->fields.items[i].name, name) == 0)
			return &section->fields.items[i];
	return NULL;
}

static int open_section(struct parser *parser, struct slice name, struct error *err)
{
	struct section *section = ARENA_NEW(parser->arena, struct section);

	if (map_get(&parser->by_name, name))
		return error_set(err, parser->at, "the section [%.*s] is repeated",
				 SLICE_ARG(name));
	*section = (struct section){ .name = arena_string(parser->arena, name),
				     .at = parser->at,
				     .arena = parser->arena };
	map_put(parser->arena, &parser->by_name, name, section);
	VEC_PUSH(parser->arena, &parser->sections, section);
	return 0;
}

static int add_field(struct parser *parser, struct section *section, const char *line,
		     struct error *err)
{
	const size_t name_len = strcspn(line, ":=");
	struct field field = { .name = arena_string(parser->arena,
						    trim((struct slice){ line, name_len })),
			       .at = parser->at };

	if (!section || !line[name_len])
		return error_set(err, parser->at, "'%s' is not a section, or a key:value in one",
				 line);
	if (own_field(section, field.name))
		return error_set(err, parser->at, "the key '%s' is repeated", field.name);
	strings_add(parser->arena, &field.lines, trim_left(slice_of(line + name_len + 1)).ptr);
	VEC_PUSH(parser->arena, &section->fields, field);
	return 0;
}

static int parse_line(struct parser *parser, struct slice whole, struct error *err)
{
	const struct slice line = arena_slice(parser->arena, trim(whole));
	const size_t indent = whole.len - trim_left(whole).len;
	struct section *section =
		parser->sections.len ? parser->sections.items[parser->sections.len - 1] : NULL;
	const char *bracket = strrchr(line.ptr, ']');

	if (line.ptr[0] == '#' || line.ptr[0] == ';')
		return 0;
	if (section && section->fields.len > 0 &&
	    (line.len == 0 || indent > parser->field_indent)) {
		strings_add(parser->arena, &section->fields.items[section->fields.len - 1].lines,
			    line.ptr);
		return 0;
	}
	if (line.len == 0)
		return 0;
	parser->field_indent = indent;
	if (line.ptr[0] == '[' && bracket)
		return open_section(parser, slice_between(line.ptr + 1, bracket), err);
	return add_field(parser, section, line.ptr, err);
}

static const char *replace_all(struct arena *arena, const char *text, const char *old, char new)
{
	struct buffer out = { 0 };

	for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
		buffer_add(&out, slice_between(text, found));
		buffer_add_char(&out, new);
	}
	buffer_add_string(&out, text);
	return buffer_finish(&out, arena).ptr;
}

/* The value of a key, or "". */
static const char *text_of(const struct section *section, const char *name)
{
	const struct field *field = own_field(section, name);
	struct arena *arena = section->arena;

	field = field ? field : own_field(section->defaults, name);
	if (!field)
		return "";
	const char *text =
		arena_string(arena, trim_right(slice_of(strings_join(arena, &field->lines, "\n"))));

	return replace_all(arena, text, "%%", '%');
}

/* Leaves `*out` as it is if the key is not set. */
static int read_number(long *out, const struct section *section, const char *name,
		       struct error *err)
{
	const char *text = text_of(section, name);
	char *end;

	if (!*text)
		return 0;
	*out = strtol(text, &end, 10);
	return *end ? error_set(err, section->at, "%s needs a whole number, not '%s'", name, text) :
		      0;
}

static int read_switch(bool *out, const struct section *section, const char *name,
		       struct error *err)
{
	long number = *out;
	const int status = read_number(&number, section, name, err);

	*out = number != 0;
	return status;
}

static int read_settings(struct known_bug *bug, const struct section *section, struct error *err)
{
	enum { INTERNAL_ERROR_PRIORITY = 10, TRACKED_PRIORITY = 20, OTHER_PRIORITY = 30 };

	if (read_switch(&bug->is_internal_error, section, "internal_error", err) < 0)
		return -1;
	bug->ignores_other_errors = bug->is_internal_error;
	bug->is_internal_error &= !bug->tracker;
	bug->priority = bug->is_internal_error ? INTERNAL_ERROR_PRIORITY :
			bug->tracker	       ? TRACKED_PRIORITY :
						 OTHER_PRIORITY;
	if (read_switch(&bug->uses_regexes, section, "use_regexp", err) < 0 ||
	    read_switch(&bug->on_absence, section, "trigger_on_absence", err) < 0 ||
	    read_switch(&bug->on_identical, section, "trigger_on_identical", err) < 0 ||
	    read_switch(&bug->on_success, section, "trigger_on_success", err) < 0 ||
	    read_switch(&bug->ignores_other_errors, section, "ignore_other_errors", err) < 0 ||
	    read_switch(&bug->only_reruns, section, "rerun_only", err) < 0 ||
	    read_switch(&bug->allows_failed_reruns, section, "allow_all_reruns_fail", err) < 0 ||
	    read_number(&bug->reruns, section, "rerun_count", err) < 0)
		return -1;
	return read_number(&bug->priority, section, "priority", err);
}

static struct strings patterns_of(const struct section *section)
{
	struct slice rest = slice_of(replace_all(section->arena, text_of(section, "search_string"),
						 "\\n", '\n')),
		     line;
	struct strings patterns = { 0 };

	while (slice_next_line(&rest, &line))
		strings_add(section->arena, &patterns,
			    arena_string(section->arena, slice_chomp(line)));
	while (patterns.len > 0 && !*patterns.items[patterns.len - 1])
		patterns.len--;
	return patterns;
}

static int add_bug(struct known_bugs *bugs, const struct section *section, struct site *site,
		   struct error *err)
{
	struct arena *arena = section->arena;
	struct known_bug *bug = ARENA_NEW(arena, struct known_bug);
	const char *tracker = text_of(section, "bug_system");

	*bug = (struct known_bug){
		.at = section->at,
		.stems = text_of(section, "search_file"),
		.patterns = patterns_of(section),
		.uses_regexes = true,
		.hosts = strings_split(arena, text_of(section, "execution_hosts"), ", "),
		.tracker = *tracker ? tracker : NULL,
		.brief = *tracker ? arena_printf(arena, "bug %s", text_of(section, "bug_id")) :
				    text_of(section, "brief_description"),
		.full = text_of(section, "full_description"),
	};
	if (*text_of(section, "custom_trigger"))
		return error_set(err, section->at,
				 "custom_trigger is not supported: it runs Python");
	if (bug->patterns.len == 0 || !*bug->stems) {
		site_warn(site, section->at,
			  "[%s] is ignored: it needs a search_string and a search_file",
			  section->name);
		return 0;
	}
	VEC_PUSH(arena, bugs, bug);
	return read_settings(bug, section, err);
}

static int by_descending_name(const void *a, const void *b)
{
	return strcmp((*(struct section *const *)b)->name, (*(struct section *const *)a)->name);
}

static int read_file(struct known_bugs *out, const char *path, struct site *site,
		     struct arena *arena, struct error *err)
{
	struct parser parser = { .arena = arena, .at = IN_FILE(path) };
	struct sections *sections = &parser.sections;
	struct slice text, line;

	if (file_read_typed(&text, path, arena, err) < 0)
		return -1;
	while (slice_next_line(&text, &line)) {
		parser.at.line++;
		if (parse_line(&parser, line, err) < 0) {
			site_warn(site, NOWHERE, "%s; the file is ignored", err->message);
			return 0;
		}
	}
	if (sections->len > 1)
		qsort((void *)sections->items, sections->len, sizeof(*sections->items),
		      by_descending_name);
	for (size_t i = 0; i < sections->len; i++) {
		struct section *section = sections->items[i];

		section->defaults = map_get(&parser.by_name, slice_of("DEFAULT"));
		if (section != section->defaults && add_bug(out, section, site, err) < 0)
			return -1;
	}
	return 0;
}

static int add_file(struct known_bugs *out, struct scope *scope, const char *path,
		    struct error *err)
{
	struct file_cache *cache = scope_cache(scope, path);
	struct known_bugs *bugs = map_get(&cache->known_bugs, slice_of(path));

	if (!bugs) {
		bugs = ARENA_NEW(cache->arena, struct known_bugs);
		path = arena_strdup(cache->arena, path);
		if (read_file(bugs, path, scope->application->site, cache->arena, err) < 0)
			return -1;
		map_put(cache->arena, &cache->known_bugs, slice_of(path), bugs);
	}
	for (size_t i = 0; i < bugs->len; i++)
		VEC_PUSH(scope->arena, out, bugs->items[i]);
	return 0;
}

int bug_files_read(struct known_bugs *out, struct scope *scope, struct error *err)
{
	struct candidates files;

	*out = (struct known_bugs){ 0 };
	if (scope_find(&files, scope, "knownbugs", err) < 0)
		return -1;
	for (size_t i = files.len; i > 0; i--)
		if (files.items[i - 1].kind != ENTRY_FOLDER &&
		    add_file(out, scope, files.items[i - 1].path, err) < 0)
			return -1;
	return 0;
}
