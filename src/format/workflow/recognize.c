#include "format/workflow/recognize.h"

#include <yaml.h>

#include "base/alloc.h"
#include "base/ascii.h"
#include "base/utf8.h"
#include "table/tree.h"

static const char key[] = "applications";

static bool is_key(const yaml_event_t *event)
{
	return event->type == YAML_SCALAR_EVENT &&
	       strcmp((const char *)event->data.scalar.value, key) == 0;
}

/* Whether a document's own mapping has the key, before any mistake. */
static bool parses_to_key(struct slice text)
{
	yaml_parser_t parser;
	yaml_event_t event;
	bool is_found = false, has_ended = false, is_map = false, wants_key = false;

	if (!yaml_parser_initialize(&parser))
		out_of_memory();
	yaml_parser_set_input_string(&parser, (const unsigned char *)text.ptr, text.len);
	for (int depth = 0; !is_found && !has_ended && yaml_parser_parse(&parser, &event);) {
		const yaml_event_type_t type = event.type;

		if (depth == 0) {
			wants_key = is_map = type == YAML_MAPPING_START_EVENT;
		} else if (depth == 1 && is_map) {
			is_found = wants_key && is_key(&event);
			wants_key = !wants_key;
		}
		depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
		depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
		has_ended = type == YAML_STREAM_END_EVENT || depth > TREE_MAX_DEPTH;
		yaml_event_delete(&event);
	}
	yaml_parser_delete(&parser);
	return is_found;
}

/* Whether the first thing in the text is a plain key at the margin, as in most files. */
static bool starts_at_margin(struct slice text)
{
	for (struct slice line; slice_next_line(&text, &line);) {
		const struct slice content = trim(line);

		if (content.len > 0 && content.ptr[0] != '#' && !slice_is(content, "---"))
			return is_name_character(line.ptr[0]);
	}
	return false;
}

/* Under a key at the margin, an indented line is nested. */
static bool may_have_key(struct slice text)
{
	const bool is_at_margin = starts_at_margin(text);

	for (const char *at; (at = slice_find(text, slice_of(key)));) {
		const struct slice line = slice_line_at(text, (size_t)(at - text.ptr));

		if (!is_at_margin || line.ptr[0] != ' ')
			return true;
		text = slice_between(slice_end(line), slice_end(text));
	}
	return false;
}

bool has_workflow_key(struct slice text)
{
	static const char *const marks[] = { "\napplications:", "- application:", "- test_name:",
					     "\"test_name\":" };
	static const char in_utf16[] = "a\0p\0p\0l\0i\0c\0a\0t\0i\0o\0n\0s\0:";

	for (size_t i = 0; i < ARRAY_LEN(marks); i++)
		if (slice_find(text, slice_of(marks[i])))
			return true;
	text = skip_bom(text);
	if (slice_starts_with(text, "applications:"))
		return true;
	if (is_utf16(text))
		return parses_to_key(text);
	/* UTF-16 with no byte-order mark cannot be parsed, which is to be reported. */
	return slice_find(text, (struct slice){ in_utf16, sizeof(in_utf16) - 1 }) ||
	       (may_have_key(text) && parses_to_key(text));
}
