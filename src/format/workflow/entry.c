#include "format/workflow/entry.h"

#include <strings.h>

#include <limits.h>

#include "base/file.h"
#include "base/path.h"
#include "config/ini.h"
#include "format/workflow/recognize.h"
#include "table/yaml.h"

static bool is_yaml(const char *name)
{
	const char *suffix = path_suffix(name);

	return strcasecmp(suffix, ".yml") == 0 || strcasecmp(suffix, ".yaml") == 0;
}

static bool has_files_setting(const struct suite_request *request)
{
	return ini_text(request->settings, WORKFLOW_SECTION, "files") != NULL;
}

bool workflow_file_is_wanted(const struct suite_request *request, const char *name)
{
	if (!has_files_setting(request))
		return is_yaml(name);
	struct arena *arena = arena_new();
	const struct strings globs = workflow_setting_list(request->settings, "files", arena);
	const bool is_wanted = matches_file_glob(&globs, name);

	arena_free(arena);
	return is_wanted;
}

/* Without a `files` setting, a project's other YAML files are passed over. */
static bool is_workflow(const struct suite_request *request, const char *path, struct slice text)
{
	return has_files_setting(request) || strcasestr(path_base(path), ".workflow.") ||
	       strings_contain(&request->paths, path) || has_workflow_key(text);
}

/* YAML takes the "{root}" that starts a command for a mapping. */
static int add_quoting_hint(struct slice text, struct error *err)
{
	if (!slice_find(text, slice_of(" {root}")) || !strstr(err->message, "not YAML"))
		return -1;
	return error_set(err, NOWHERE, "%s; a value that starts with {root} needs quotes",
			 err->message);
}

static int read_top(struct workflow_file *out, const struct reading *reading, struct slice text)
{
	const struct tree *top;
	const struct field fields[] = {
		{ "applications", true, .list = &out->entries },
		{ "not_run", .map = &out->not_run },
		{ .key = "schema_name" },
		{ .key = "schema_version" },
		{ .key = "schema_url" },
		{ .key = "activity_id" },
		{ .key = "collection" },
		{ .key = "runtime_environment" },
		{ 0 },
	};

	if (yaml_read(&top, text, IN_FILE(reading->file), reading->arena, reading->err) < 0)
		return add_quoting_hint(text, reading->err);
	if (fields_read(reading, top, "a workflow file", fields) < 0)
		return field_node(top, "applications") ?
			       -1 :
			       error_set(
				       reading->err, NOWHERE,
				       "%s (to pass over this file, set [workflow] files in ttkit.ini)",
				       reading->err->message);
	for (size_t i = 0; i < item_count(out->not_run); i++) {
		const struct tree_item excuse = out->not_run->items[i];

		if (excuse.value->kind != TREE_STRING || excuse.value->text.len == 0)
			return node_error(reading, excuse.key,
					  "'%s' needs a reason for not being run",
					  excuse.key->text.ptr);
	}
	return 0;
}

int workflow_file_read(struct workflow_file *out, const struct suite_request *request,
		       const char *name, struct arena *arena, struct error *err)
{
	struct arena *scratch = arena_new();
	const char *path = path_join(scratch, request->root, name);
	struct slice text;
	int status = file_view(&text, path, scratch, err);

	*out = (struct workflow_file){ .name = name };
	if (status == 0 && is_workflow(request, path, text))
		status = read_top(out, &(struct reading){ name, arena, err }, text);
	arena_free(scratch);
	return status;
}

static const char *text_at(const struct tree *node, const char *key)
{
	const struct tree *value = field_node(node, key);

	return value && tree_is_scalar(value) && value->text.len > 0 ? value->text.ptr : NULL;
}

static const char *name_of(const struct reading *reading, const struct tree *node)
{
	const char *application = text_at(node, "application"), *test = text_at(node, "test_name");

	if (application && test)
		return arena_printf(reading->arena, "%s_%s", application, test);
	if (application || test)
		return application ? application : test;
	return location_text(reading->arena, NODE_AT(reading, node));
}

static int read_description(struct workflow_entry *entry, const struct reading *reading)
{
	static const char *const label_keys[] = { "test_use_case", "test_requirement" };
	const struct tree *docs = field_node(entry->node, "docs");
	const char *title = NULL, *summary = NULL;
	const struct field fields[] = { { "title", .text = &title },
					{ "summary", .text = &summary },
					{ 0 } };

	if (docs && docs->kind != TREE_NULL && fields_read(reading, docs, "'docs'", fields) < 0)
		return -1;
	entry->description = title ? title : summary;
	for (size_t i = 0; i < ARRAY_LEN(label_keys); i++) {
		const char *label = text_at(entry->node, label_keys[i]);

		if (label)
			entry->description = entry->description ?
						     arena_printf(reading->arena, "%s [%s]",
								  entry->description, label) :
						     label;
	}
	return 0;
}

/* ttkit.ini gives a marker's name in lower case. */
static const char *key_as_written(const struct tree *node, const char *key)
{
	for (size_t i = 0; node->kind == TREE_MAP && i < node->len; i++)
		if (strcasecmp(node->items[i].key->text.ptr, key) == 0)
			return node->items[i].key->text.ptr;
	return key;
}

/* `fields`, and a flag for each marker. */
static int read_with_markers(struct workflow_entry *entry, const struct reading *reading,
			     const struct field *fields, size_t count)
{
	struct marker *markers = entry->settings->markers.items;
	const size_t marker_count = entry->settings->markers.len;
	struct arena *scratch = arena_new();
	struct field *all = ARENA_ARRAY(scratch, struct field, count + marker_count + 1);
	bool *is_marked = ARENA_ARRAY(scratch, bool, marker_count);

	memcpy(all, fields, count * sizeof(*fields));
	for (size_t i = 0; i < marker_count; i++)
		all[count + i] = (struct field){ key_as_written(entry->node, markers[i].key),
						 .flag = &is_marked[i] };
	const int status = fields_read(reading, entry->node, "an entry", all);

	for (size_t i = 0; i < marker_count; i++)
		if (is_marked[i])
			VEC_PUSH(reading->arena, &entry->markers, &markers[i]);
	arena_free(scratch);
	return status;
}

/* The reason that a key gives; NULL if it is absent, empty or false. */
static const char *reason_at(const struct tree *node, const char *key)
{
	const struct tree *value = field_node(node, key);

	if (value && (value->kind == TREE_BOOL || value->kind == TREE_NULL))
		return value->number != 0 ? key : NULL;
	return text_at(node, key);
}

int workflow_entry_read(struct workflow_entry *out, const struct reading *reading,
			const struct tree *node, struct workflow_settings *settings)
{
	const struct tree *matrix = NULL, *command = NULL;
	const char *test_name = NULL, *label;
	size_t cores = 0;
	const struct field fields[] = {
		{ "application", .text = &out->application },
		{ "command", .any = &command },
		{ "test_name", .text = &test_name },
		{ "skip_integration_test", .text = &label },
		{ "xfail", .text = &label },
		{ "reason", .text = &out->reason },
		{ "differential_test", .flag = &out->is_differential },
		{ "model_version_use_current", .flag = &out->only_own_variant },
		{ "test_use_case", .text = &label },
		{ "test_requirement", .text = &label },
		{ "exclude_from_resource_benchmark", .text = &label },
		{ "cores", .count = &cores },
		{ "alone", .flag = &out->needs.alone },
		{ "after", .texts = &out->needs.after },
		{ "covers", .texts = &out->covers },
		{ "matrix", .map = &matrix },
		{ "across", .list = &out->across },
		{ .key = "docs" },
		{ .key = "configuration" },
		{ .key = "preparation" },
		{ .key = "integration_tests" },
		{ .key = "exit_status" },
		{ .key = "env" },
		{ .key = "timeout" },
		{ .key = "values" },
		{ .key = "assert" },
		{ .key = "tally" },
	};

	*out = (struct workflow_entry){
		.file = reading->file,
		.node = node,
		.settings = settings,
		.name = name_of(reading, node),
	};
	if (read_with_markers(out, reading, fields, ARRAY_LEN(fields)) < 0 ||
	    read_description(out, reading) < 0)
		return -1;
	if (command && !test_name)
		return node_error(reading, node, "an entry with a 'command' needs a 'test_name'");
	out->skip_reason = reason_at(node, "skip_integration_test");
	out->xfail = reason_at(node, "xfail");
	out->needs.cores = (unsigned)MIN(cores, UINT_MAX);
	return matrix_read(&out->matrix, reading, matrix);
}
