#include <limits.h>
#include <math.h>
#include <yaml.h>

#include "base/alloc.h"
#include "table/yaml.h"

static yaml_scalar_style_t style_of(const struct tree *scalar)
{
	static const yaml_scalar_style_t styles[] = {
		[TREE_PLAIN] = YAML_PLAIN_SCALAR_STYLE,
		[TREE_SINGLE_QUOTED] = YAML_SINGLE_QUOTED_SCALAR_STYLE,
		[TREE_DOUBLE_QUOTED] = YAML_DOUBLE_QUOTED_SCALAR_STYLE,
		[TREE_LITERAL] = YAML_LITERAL_SCALAR_STYLE,
		[TREE_FOLDED] = YAML_FOLDED_SCALAR_STYLE,
	};

	if (scalar->kind != TREE_STRING)
		return YAML_PLAIN_SCALAR_STYLE;
	if (scalar->quoting == TREE_PLAIN && tree_plain_kind(scalar->text) != TREE_STRING)
		return YAML_SINGLE_QUOTED_SCALAR_STYLE;
	return styles[scalar->quoting];
}

/* An empty null gets a word, and JSON spells the numbers that are not finite otherwise. */
static struct slice text_of(const struct tree *scalar)
{
	if (scalar->kind == TREE_NULL && scalar->text.len == 0)
		return slice_of("null");
	if (scalar->kind != TREE_FLOAT || isfinite(scalar->number) ||
	    tree_plain_kind(scalar->text) == TREE_FLOAT)
		return scalar->text;
	return slice_of(isnan(scalar->number) ? ".nan" : scalar->number < 0 ? "-.inf" : ".inf");
}

static bool emit(yaml_emitter_t *emitter, const struct tree *tree)
{
	const bool is_map = tree->kind == TREE_MAP;
	yaml_event_t event;

	if (tree_is_scalar(tree)) {
		const struct slice text = text_of(tree);

		return text.len <= INT_MAX &&
		       yaml_scalar_event_initialize(&event, NULL, NULL,
						    (const yaml_char_t *)text.ptr, (int)text.len,
						    true, true, style_of(tree)) &&
		       yaml_emitter_emit(emitter, &event);
	}
	if (is_map)
		yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
						    YAML_BLOCK_MAPPING_STYLE);
	else
		yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
						     YAML_BLOCK_SEQUENCE_STYLE);
	if (!yaml_emitter_emit(emitter, &event))
		return false;
	for (size_t i = 0; i < tree->len; i++)
		if ((is_map && !emit(emitter, tree->items[i].key)) ||
		    !emit(emitter, tree->items[i].value))
			return false;
	(is_map ? yaml_mapping_end_event_initialize : yaml_sequence_end_event_initialize)(&event);
	return yaml_emitter_emit(emitter, &event);
}

int yaml_write(FILE *out, const struct tree *tree, struct error *err)
{
	yaml_emitter_t emitter;
	yaml_event_t event;

	if (!yaml_emitter_initialize(&emitter))
		out_of_memory();
	yaml_emitter_set_output_file(&emitter, out);
	yaml_emitter_set_unicode(&emitter, true);
	yaml_emitter_set_width(&emitter, -1);
	const bool is_written =
		yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
		yaml_emitter_emit(&emitter, &event) &&
		yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
		yaml_emitter_emit(&emitter, &event) && emit(&emitter, tree) &&
		yaml_document_end_event_initialize(&event, true) &&
		yaml_emitter_emit(&emitter, &event) && yaml_emitter_flush(&emitter);
	const char *problem = emitter.problem ? emitter.problem : "some text is not UTF-8";

	yaml_emitter_delete(&emitter);
	return is_written ? 0 : error_set(err, NOWHERE, "cannot write YAML: %s", problem);
}
