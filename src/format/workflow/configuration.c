
#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/write.h"
#include "format/workflow/builder.h"
#include "format/workflow/checks/artifact.h"
#include "format/workflow/variants.h"
#include "table/json.h"
#include "table/yaml.h"

/* A configuration such as {help: true} is an option, not a file. */
static bool is_lone_flag(const struct tree *configuration)
{
	return configuration->len == 1 && configuration->items[0].value->kind == TREE_BOOL &&
	       configuration->items[0].value->number != 0;
}

static int compose_yaml(struct slice *out, const struct tree *tree, const struct reading *reading)
{
	struct memory_stream stream;
	const int status = yaml_write(memory_stream_open(&stream), tree, reading->err);

	*out = memory_stream_finish(&stream, reading->arena);
	return status;
}

/* Leaves `text` as it is if it holds no reference. */
static int expand_resource(struct slice *text, struct builder *builder, const char *path)
{
	const struct reading reading = { path, builder->draft.reading.arena,
					 builder->draft.reading.err };
	struct expansion expansion = { .reading = &reading,
				       .resources = builder->expansion.resources,
				       .prepared = builder->expansion.prepared };
	const bool is_json = format_of_suffix(path) == FORMAT_JSON;
	const struct tree *tree;

	if (!slice_find(*text, slice_of("${")))
		return 0;
	if ((is_json ? json_read : yaml_read)(&tree, *text, IN_FILE(path), reading.arena,
					      reading.err) < 0 ||
	    expand_tree(&tree, &expansion, tree) < 0)
		return -1;
	if (!is_json)
		return compose_yaml(text, tree, &reading);
	*text = slice_of(json_text(reading.arena, tree));
	return 0;
}

static int copy_resource(const struct tree **node, struct builder *builder)
{
	static const char *const kinds[] = { "static/", "generated/", "downloaded/" };
	const struct reading *reading = &builder->draft.reading;
	const enum format format = format_of_suffix((*node)->text.ptr);

	if (format != FORMAT_JSON && format != FORMAT_YAML)
		return 0;
	const char *path = path_clean(reading->arena, (*node)->text.ptr);
	const char *name = path_below(builder->expansion.resources, path);
	bool is_resource = false;
	struct slice text;

	for (size_t i = 0; name && i < ARRAY_LEN(kinds); i++)
		is_resource |= slice_starts_with(slice_of(name), kinds[i]);
	if (!is_resource || !is_regular_file(path))
		return 0;
	if (file_view(&text, path, reading->arena, reading->err) < 0 ||
	    expand_resource(&text, builder, path) < 0)
		return -1;
	*node = tree_new_string(reading->arena, builder_place_text(builder, name, text));
	return 0;
}

static int copy_resources(const struct tree **node, struct builder *builder)
{
	if (tree_is_scalar(*node))
		return copy_resource(node, builder);
	struct tree *copy = tree_shallow_copy(builder->draft.reading.arena, *node);

	*node = copy;
	for (size_t i = 0; i < copy->len; i++)
		if (copy_resources(&copy->items[i].value, builder) < 0)
			return -1;
	return 0;
}

static const struct tree *variants_node(const struct strings *variants, struct arena *arena)
{
	struct tree *list = tree_new(arena, TREE_LIST);

	for (size_t i = 0; i < variants->len; i++)
		tree_append(arena, list, tree_new_string(arena, variants->items[i]));
	return list->len == 1 ? list->items[0].value : list;
}

static int rebase(struct tree_item *item, const struct draft *draft)
{
	const char *path;

	if (item->value->kind == TREE_NULL)
		return 0;
	if (!tree_is_scalar(item->value))
		return node_error(&draft->reading, item->value, "'%s' must be a path, not %s",
				  item->key->text.ptr, tree_kind_name(item->value->kind));
	if (draft_scratch_path(&path, draft, item->value, draft->sandbox, item->value->text.ptr) <
	    0)
		return -1;
	item->value = tree_new_string(draft->reading.arena, path);
	return 0;
}

int builder_configure(const struct tree **out, struct builder *builder,
		      const struct tree *configuration, const struct strings *path_keys)
{
	const struct workflow_settings *settings = builder->entry->settings;
	struct arena *arena = builder->draft.reading.arena;
	struct tree *map = tree_new(arena, TREE_MAP);

	*out = configuration;
	if (!configuration || is_lone_flag(configuration))
		return 0;
	tree_put_all(arena, map, configuration);
	tree_put_all(arena, map, settings->assignments);
	if (settings->variants.len > 0 && tree_get(map, settings->variant_key))
		tree_set(arena, map, settings->variant_key,
			 variants_node(&settings->variants, arena));
	for (size_t i = 0; i < map->len; i++)
		if (strings_contain(path_keys, map->items[i].key->text.ptr) &&
		    rebase(&map->items[i], &builder->draft) < 0)
			return -1;
	*out = map;
	return builder->draft.is_dry_run ? 0 : copy_resources(out, builder);
}

static int add_option(struct strings *argv, const struct reading *reading, const char *key,
		      const struct tree *value)
{
	const struct tree *list = as_list(reading->arena, value);

	if (list->len == 0 || value->kind == TREE_NULL ||
	    (value->kind == TREE_BOOL && value->number == 0) ||
	    (value->kind == TREE_STRING && value->text.len == 0))
		return 0;
	strings_add(reading->arena, argv, arena_printf(reading->arena, "--%s", key));
	for (size_t i = 0; value->kind != TREE_BOOL && i < list->len; i++) {
		const struct tree *item = list->items[i].value;

		if (!tree_is_scalar(item))
			return node_error(reading, item,
					  "'%s' holds %s, which cannot be an argument", key,
					  tree_kind_name(item->kind));
		strings_add(reading->arena, argv, item->text.ptr);
	}
	return 0;
}

static int add_options(struct strings *argv, const struct builder *builder,
		       const struct tree *configuration)
{
	const struct reading *reading = &builder->draft.reading;
	const struct strings versions =
		variants_in(builder->entry->settings, configuration, reading->arena);

	for (size_t i = 0; i < configuration->len; i++) {
		const struct tree *value;

		if (variants_resolve(&value, reading, configuration->items[i].value, &versions) <
			    0 ||
		    add_option(argv, reading, configuration->items[i].key->text.ptr, value) < 0)
			return -1;
	}
	return 0;
}

int builder_pass_configuration(struct strings *argv, struct builder *builder,
			       const struct tree *configuration, const char *step)
{
	const struct reading *reading = &builder->draft.reading;
	struct slice text = { "", 0 };

	if (builder->entry->settings->passes_args)
		return add_options(argv, builder, configuration);
	if (is_lone_flag(configuration)) {
		const char *name =
			lower_case(reading->arena, configuration->items[0].key->text.ptr);

		strings_add(reading->arena, argv, arena_printf(reading->arena, "--%s", name));
		return 0;
	}
	if (!builder->draft.is_dry_run && compose_yaml(&text, configuration, reading) < 0)
		return -1;
	strings_add(reading->arena, argv, "--config");
	strings_add(
		reading->arena, argv,
		builder_place_text(builder, arena_printf(reading->arena, "%s.yml", step), text));
	return 0;
}
