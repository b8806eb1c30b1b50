#include "compare/tree/yaml_skim.h"

#include <yaml.h>

#include "base/alloc.h"
#include "compare/tree/key_set.h"
#include "table/tree.h"

struct yaml_pair {
	yaml_parser_t parsers[2];
	yaml_event_t events[2];
	const struct tolerance *tolerance;
};

/* Whether both sides have a next event, and those are of one type. */
static bool advance(struct yaml_pair *pair)
{
	for (size_t i = 0; i < 2; i++) {
		yaml_event_delete(&pair->events[i]);
		if (!yaml_parser_parse(&pair->parsers[i], &pair->events[i]))
			return false;
	}
	return pair->events[0].type == pair->events[1].type;
}

static bool are_tags_alike(const yaml_char_t *a, const yaml_char_t *b)
{
	return a && b ? strcmp((const char *)a, (const char *)b) == 0 : a == b;
}

static struct slice text_of(const yaml_event_t *scalar)
{
	return (struct slice){ (const char *)scalar->data.scalar.value,
			       scalar->data.scalar.length };
}

static bool is_plain_number(struct decimal *out, const yaml_event_t *scalar)
{
	const enum tree_kind kind = tree_plain_kind(text_of(scalar));

	return scalar->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !scalar->data.scalar.tag &&
	       (kind == TREE_INTEGER || kind == TREE_FLOAT) && decimal_parse(out, text_of(scalar));
}

static bool pass_scalars(const yaml_event_t events[2], const struct tolerance *tolerance)
{
	struct decimal numbers[2];

	if (slice_equal(text_of(&events[0]), text_of(&events[1])))
		return events[0].data.scalar.style == events[1].data.scalar.style &&
		       are_tags_alike(events[0].data.scalar.tag, events[1].data.scalar.tag);
	return tolerance && is_plain_number(&numbers[0], &events[0]) &&
	       is_plain_number(&numbers[1], &events[1]) &&
	       tolerance_surely_admits(tolerance, &numbers[0], &numbers[1]);
}

static bool pass_key(const yaml_event_t events[2], struct key_set *keys)
{
	if (events[0].type != YAML_SCALAR_EVENT)
		return false;
	const struct slice key = text_of(&events[0]);

	return key.len > 0 && !slice_is(key, "<<") && pass_scalars(events, NULL) &&
	       key_set_add(keys, key);
}

static bool pass_node(struct yaml_pair *pair, unsigned depth);

static bool pass_map(struct yaml_pair *pair, unsigned depth)
{
	struct key_set keys;
	bool is_alike;

	key_set_init(&keys);
	while ((is_alike = advance(pair)) && pair->events[0].type != YAML_MAPPING_END_EVENT) {
		is_alike = pass_key(pair->events, &keys) && advance(pair) &&
			   pass_node(pair, depth + 1);
		if (!is_alike)
			break;
	}
	key_set_release(&keys);
	return is_alike;
}

static bool pass_list(struct yaml_pair *pair, unsigned depth)
{
	while (advance(pair)) {
		if (pair->events[0].type == YAML_SEQUENCE_END_EVENT)
			return true;
		if (!pass_node(pair, depth + 1))
			break;
	}
	return false;
}

/* From the node's first event to its last.  A list with a tag may be an !!omap. */
static bool pass_node(struct yaml_pair *pair, unsigned depth)
{
	const yaml_event_t *const a = &pair->events[0], *const b = &pair->events[1];

	if (a->type == YAML_SCALAR_EVENT)
		return pass_scalars(pair->events, pair->tolerance);
	if (depth == TREE_MAX_DEPTH)
		return false;
	if (a->type == YAML_MAPPING_START_EVENT)
		return are_tags_alike(a->data.mapping_start.tag, b->data.mapping_start.tag) &&
		       pass_map(pair, depth);
	return a->type == YAML_SEQUENCE_START_EVENT && !a->data.sequence_start.tag &&
	       !b->data.sequence_start.tag && pass_list(pair, depth);
}

static int minor_version(const yaml_event_t *document)
{
	const yaml_version_directive_t *const version =
		document->data.document_start.version_directive;

	return version ? version->minor : 0;
}

static bool pass_documents(struct yaml_pair *pair)
{
	bool has_document = false;

	while (advance(pair)) {
		if (pair->events[0].type == YAML_STREAM_END_EVENT)
			return has_document;
		if (pair->events[0].type != YAML_DOCUMENT_START_EVENT)
			continue;
		has_document = true;
		if (minor_version(&pair->events[0]) != minor_version(&pair->events[1]) ||
		    !advance(pair) || !pass_node(pair, 0))
			break;
	}
	return false;
}

bool skim_yaml(struct slice standard, struct slice actual, const struct tolerance *tolerance)
{
	const struct slice texts[2] = { standard, actual };
	struct yaml_pair pair = { .tolerance = tolerance };

	for (size_t i = 0; i < 2; i++) {
		if (!yaml_parser_initialize(&pair.parsers[i]))
			out_of_memory();
		yaml_parser_set_input_string(
			&pair.parsers[i], (const unsigned char *)(texts[i].len ? texts[i].ptr : ""),
			texts[i].len);
	}
	const bool agree = pass_documents(&pair);

	for (size_t i = 0; i < 2; i++) {
		yaml_event_delete(&pair.events[i]);
		yaml_parser_delete(&pair.parsers[i]);
	}
	return agree;
}
