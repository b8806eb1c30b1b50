#include "format/workflow/settings.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/utf8.h"
#include "config/glob.h"
#include "config/ini.h"
#include "format/rules_file.h"
#include "format/workflow/workflow.h"
#include "process/environment.h"
#include "process/words.h"

#define MARKER_PREFIX "marker."
#define VALIDATOR_PREFIX "validator."

struct reader {
	const struct ini *ini;
	const char *root;
	struct arena *arena;
	struct error *err;
};

struct strings workflow_setting_list(const struct ini *ini, const char *key, struct arena *arena)
{
	const char *text = ini_text(ini, WORKFLOW_SECTION, key);

	return strings_split(arena, text ? text : "", " \t,");
}

bool matches_file_glob(const struct strings *globs, const char *path)
{
	for (size_t i = 0; i < globs->len; i++) {
		const char *glob = globs->items[i];

		if (glob_matches(glob + (slice_starts_with(slice_of(glob), "./") ? 2 : 0),
				 strchr(glob, '/') ? path : path_base(path)))
			return true;
	}
	return false;
}

const char *workflow_resources(const struct suite_request *request, struct arena *arena)
{
	const char *folder = ini_text(request->settings, WORKFLOW_SECTION, "resources");

	if (request->resources)
		return path_absolute(arena, request->resources);
	return path_clean(arena, path_join(arena, request->root,
					   environment_expand(arena, NULL, folder ? folder : "")));
}

static int read_command(struct strings *out, const struct reader *reader, const char *section,
			const char *key)
{
	const char *text = ini_text(reader->ini, section, key);

	return words_split_command(out, text ? text : "", ini_location(reader->ini, section, key),
				   reader->arena, reader->err);
}

/* A setting with two values, of which `usual` is the default. */
static int read_switch(bool *is_other, const struct reader *reader, const char *key,
		       const char *usual, const char *other)
{
	const char *text = ini_text(reader->ini, WORKFLOW_SECTION, key);

	*is_other = text && strcasecmp(text, other) == 0;
	if (text && !*is_other && strcasecmp(text, usual) != 0)
		return ini_error(reader->err, reader->ini, WORKFLOW_SECTION, key,
				 "must be %s or %s, not '%s'", usual, other, text);
	return 0;
}

/* The setting names a file with a regex on each line that is not blank or a comment. */
static int read_regexes(struct regexes *out, const struct reader *reader, const char *key)
{
	const char *name = ini_text(reader->ini, WORKFLOW_SECTION, key);
	struct location at = IN_FILE(name);
	struct slice text, line;

	if (!name)
		return 0;
	if (file_read_typed(&text, path_join(reader->arena, reader->root, name), reader->arena,
			    reader->err) < 0)
		return ini_error(reader->err, reader->ini, WORKFLOW_SECTION, key, "%s",
				 reader->err->message);
	while (slice_next_line(&text, &line)) {
		const struct regex *regex;

		at.line++;
		line = trim(line);
		if (line.len == 0 || line.ptr[0] == '#')
			continue;
		if (regex_compile(&regex, arena_string(reader->arena, line), at, reader->arena,
				  reader->err) < 0)
			return -1;
		VEC_PUSH(reader->arena, out, regex);
		out->hash = hash_more(out->hash, line);
	}
	return 0;
}

static int read_validator(struct draft_settings *out, const struct reader *reader,
			  const char *section)
{
	struct strings *command = ARENA_NEW(reader->arena, struct strings);
	const char *type = lower_case(reader->arena, section + strlen(VALIDATOR_PREFIX));

	if (read_command(command, reader, section, "command") < 0)
		return -1;
	if (command->len == 0)
		return ini_error(reader->err, reader->ini, section, NULL, "needs a command");
	strings_add(reader->arena, &out->external_types, type);
	map_put(reader->arena, &out->external_commands, slice_of(type), command);
	return 0;
}

static int read_checks(struct draft_settings *out, const struct reader *reader)
{
	const struct ini *ini = reader->ini;
	struct arena *arena = reader->arena;
	const struct strings validators = ini_sections(ini, VALIDATOR_PREFIX, arena);

	*out = (struct draft_settings){
		.root = reader->root,
		.has_rules = file_exists(path_join(arena, reader->root, RULES_FILE_NAME)),
		.ignore_keys = workflow_setting_list(ini, "ignore_keys", arena),
		.tolerance_keys = workflow_setting_list(ini, "tolerance_keys", arena),
		.path_anchors = workflow_setting_list(ini, "path_anchors", arena),
		.schema_dirs = workflow_setting_list(ini, "schema_dirs", arena),
	};
	for (size_t i = 0; i < out->schema_dirs.len; i++)
		out->schema_dirs.items[i] =
			path_join(arena, reader->root, out->schema_dirs.items[i]);
	for (size_t i = 0; i < validators.len; i++)
		if (read_validator(out, reader, validators.items[i]) < 0)
			return -1;
	if (rules_file_load(&out->rules, reader->root, arena, reader->err) < 0 ||
	    read_regexes(&out->scan_errors, reader, "scan_errors") < 0 ||
	    read_regexes(&out->scan_exempt, reader, "scan_exempt") < 0)
		return -1;
	return ini_flag(&out->require_reason, ini, WORKFLOW_SECTION, "require_reason", reader->err);
}

static int read_markers(struct workflow_settings *out, const struct reader *reader)
{
	const struct strings sections = ini_sections(reader->ini, MARKER_PREFIX, reader->arena);

	for (size_t i = 0; i < sections.len; i++) {
		const char *section = sections.items[i];
		const char *pattern = ini_text(reader->ini, section, "xfail_output");
		struct marker marker = { .key = section + strlen(MARKER_PREFIX),
					 .at = ini_location(reader->ini, section, "skip_if") };

		if (read_command(&marker.skip_if, reader, section, "skip_if") < 0)
			return -1;
		if (pattern && *pattern &&
		    regex_compile(&marker.xfail_output, pattern,
				  ini_location(reader->ini, section, "xfail_output"), reader->arena,
				  reader->err) < 0)
			return -1;
		VEC_PUSH(reader->arena, &out->markers, marker);
	}
	return 0;
}

static int read_env(struct strings *out, const struct reader *reader)
{
	const char *text = ini_text(reader->ini, WORKFLOW_SECTION, "env");

	if (words_split(out, text ? text : "", ini_location(reader->ini, WORKFLOW_SECTION, "env"),
			reader->arena, reader->err) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++)
		if (!strchr(out->items[i], '=') || out->items[i][0] == '=')
			return ini_error(reader->err, reader->ini, WORKFLOW_SECTION, "env",
					 "'%s' is not NAME=VALUE", out->items[i]);
	return 0;
}

static int read_request(struct workflow_settings *out, const struct suite_request *request,
			struct arena *arena, struct error *err)
{
	struct tree *assignments = tree_new(arena, TREE_MAP);

	for (size_t i = 0; i < request->assignments.len; i++) {
		const char *text = request->assignments.items[i];
		struct slice key, value;

		if (!slice_cut(slice_of(text), '=', &key, &value) || key.len == 0)
			return error_set(err, NOWHERE, "--set takes KEY=VALUE, not '%s'", text);
		tree_set(arena, assignments, arena_string(arena, key),
			 tree_new_scalar(arena, tree_plain_kind(value), value));
	}
	out->assignments = assignments;
	out->variants = strings_split(arena, strings_join(arena, &request->variants, ","), ",");
	out->resources = workflow_resources(request, arena);
	return 0;
}

int workflow_check_keys(const struct ini *ini, struct arena *arena, struct error *err)
{
	static const char *const validator_keys[] = { "command", NULL };
	static const char *const marker_keys[] = { "skip_if", "xfail_output", NULL };
	static const char *const keys[] = {
		"files",       "test_files",	 "run_in",	"stdin",	  "env",
		"pass_config", "path_keys",	 "auto_cases",	"scan_errors",	  "scan_exempt",
		"resources",   "variant_key",	 "ignore_keys", "tolerance_keys", "path_anchors",
		"schema_dirs", "require_reason", NULL,
	};

	if (ini_check_keys(ini, WORKFLOW_SECTION, keys, err) < 0 ||
	    ini_check_keys_of_all(ini, VALIDATOR_PREFIX, validator_keys, arena, err) < 0)
		return -1;
	return ini_check_keys_of_all(ini, MARKER_PREFIX, marker_keys, arena, err);
}

int workflow_settings_read(struct workflow_settings *out, const struct suite_request *request,
			   struct arena *arena, struct error *err)
{
	const struct ini *ini = request->settings;
	const struct reader reader = { ini, request->root, arena, err };
	const char *variant_key = ini_text(ini, WORKFLOW_SECTION, "variant_key");

	*out = (struct workflow_settings){
		.regexes.arena = arena,
		.path_keys = workflow_setting_list(ini, "path_keys", arena),
		.input = ini_text(ini, WORKFLOW_SECTION, "stdin"),
		.variant_key = variant_key ? variant_key : "model_version",
	};
	if (read_switch(&out->runs_in_root, &reader, "run_in", "scratch", "root") < 0 ||
	    read_switch(&out->passes_args, &reader, "pass_config", "file", "args") < 0 ||
	    ini_flag(&out->has_auto_cases, ini, WORKFLOW_SECTION, "auto_cases", err) < 0 ||
	    read_env(&out->env, &reader) < 0 || read_checks(&out->checks, &reader) < 0 ||
	    read_markers(out, &reader) < 0)
		return -1;
	return read_request(out, request, arena, err);
}
