#include "report/html/changes.h"

#include <stdlib.h>

#include "approve/catalog.h"
#include "approve/family.h"
#include "base/map.h"
#include "base/write.h"
#include "report/html/rows.h"

enum {
	MAX_GROUPS = 1000,
	MAX_FORM_IDS = 1000,
	ROWS_IN_ALL = 20000,
	MAX_ROWS = 200,
	BYTES_IN_ALL = 4 << 20,
	MIN_ROWS = 4
};

struct group {
	const struct change_family *family;
	size_t order; /* of first appearance */
	struct group *next; /* with its example in the same output */
	size_t finding_index;
	const char *rows, *summary; /* JSON, or NULL */
	bool has_example;
};

struct changes {
	struct arena *arena;
	const struct results *results;
	struct group *groups;
	size_t count, shown;
	size_t row_bytes; /* written so far */
	struct map by_output; /* the first group whose example is there */
	struct map slots; /* from an id to its place in `results` */
};

static const char *const kind_names[] = { [CHANGE_HUNK] = "hunk",
					  [CHANGE_WHOLE] = "whole",
					  [CHANGE_NEW] = "new",
					  [CHANGE_MISSING] = "missing" };

static const struct test_output *example_of(const struct group *group)
{
	return &group->family->worst->outputs.items[0];
}

static struct slice key_of(const struct output *const *output)
{
	return (struct slice){ (const char *)output, sizeof(void *) };
}

static int widespread_first(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	if (a->family->test_count != b->family->test_count)
		return a->family->test_count > b->family->test_count ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

struct changes *changes_of(const struct results *results, struct arena *arena)
{
	const struct catalog catalog = catalog_of(results, BASIS_RUN, arena);
	struct changes *changes = ARENA_NEW(arena, struct changes);
	const size_t count = catalog.families.len;

	*changes = (struct changes){ arena, results, ARENA_ARRAY(arena, struct group, count), count,
				     MIN(count, (size_t)MAX_GROUPS) };
	if (count == 0)
		return changes;
	for (size_t i = 0; i < count; i++)
		changes->groups[i] = (struct group){ catalog.families.items[i], i };
	qsort(changes->groups, count, sizeof(*changes->groups), widespread_first);
	for (struct group *group = changes->groups; group < changes->groups + changes->shown;
	     group++) {
		const struct slice key = key_of(&example_of(group)->output);

		group->next = map_get(&changes->by_output, key);
		map_put(arena, &changes->by_output, key, group);
	}
	for (size_t i = 0; i < results->len; i++)
		map_put(arena, &changes->slots, slice_of(results->items[i]->id),
			&results->items[i]);
	return changes;
}

static size_t rows_for_example(const struct changes *changes)
{
	if (changes->row_bytes >= BYTES_IN_ALL)
		return MIN_ROWS;
	return MIN(ROWS_IN_ALL / changes->shown, (size_t)MAX_ROWS);
}

bool changes_want_example(const struct changes *changes, const struct finding *finding)
{
	return map_get(&changes->by_output, key_of(&finding->output)) != NULL;
}

void changes_take_examples(struct changes *changes, const struct finding *finding,
			   size_t finding_index, const struct review *review)
{
	struct arena *scratch = arena_new();
	struct change_reader reader = { review, scratch };

	for (struct group *group = map_get(&changes->by_output, key_of(&finding->output)); group;
	     group = group->next) {
		const struct listed_change *listed = group->family->worst;
		struct memory_stream rows;

		if (listed->index >= review->changes.len ||
		    review->changes.items[listed->index].id != listed->change.id)
			continue;
		group->has_example = true;
		group->finding_index = finding_index;
		if (listed->change.kind != CHANGE_HUNK)
			continue;
		const struct summary summary =
			change_summary_of(&reader, listed->index, SUMMARY_OF_ALL, scratch).summary;

		json_strings(&(struct json){ memory_stream_open(&rows) }, NULL, &summary.lines);
		group->summary = memory_stream_finish(&rows, changes->arena).ptr;
		rows_write(&(struct json){ memory_stream_open(&rows) }, NULL,
			   review->difference.text, (struct item_range){ listed->index, 1 },
			   &summary.rows, rows_for_example(changes));
		group->rows = memory_stream_finish(&rows, changes->arena).ptr;
		changes->row_bytes += strlen(group->rows) + strlen(group->summary);
	}
	arena_free(scratch);
}

static size_t index_of(const struct changes *changes, const struct result *result)
{
	struct result *const *slot = map_get(&changes->slots, slice_of(result->id));

	return (size_t)(slot - changes->results->items);
}

/* A test may be named more than once.  Returns whether every output has a standard to write. */
static bool write_tests(struct json *json, const struct changes *changes,
			const struct change_family *family)
{
	bool is_approvable = true;

	json_open(json, "tests", '[');
	for (size_t i = 0; i < family->len; i++) {
		const struct test_outputs *outputs = &family->items[i]->outputs;

		for (size_t j = 0; j < outputs->len; j++) {
			json_count(json, NULL, index_of(changes, outputs->items[j].result));
			is_approvable &= outputs->items[j].output->destination != NULL;
		}
	}
	json_close(json, ']');
	return is_approvable;
}

/* ttapprove knows each form of a change by an id of its own. */
static void write_form_ids(struct json *json, const struct change_family *family)
{
	json_open(json, "ids", '[');
	json_string(json, NULL, id_text(family->id).digits);
	for (size_t i = 0; i < MIN(family->len, (size_t)MAX_FORM_IDS); i++)
		json_string(json, NULL, id_text(family->items[i]->change.id).digits);
	json_close(json, ']');
}

static void write_group(struct json *json, const struct changes *changes, const struct group *group)
{
	const struct change_family *family = group->family;
	const struct change *change = &family->worst->change;

	json_open(json, NULL, '{');
	json_string(json, "id", id_text(family->len > 1 ? family->id : change->id).digits);
	write_form_ids(json, family);
	json_string(json, "kind", kind_names[change->kind]);
	json_string(json, "name", example_of(group)->output->name);
	json_count(json, "forms", family->len);
	json_count(json, "example", index_of(changes, example_of(group)->result));
	if (group->has_example)
		json_count(json, "finding", group->finding_index);
	json_count(json, "places", family->places);
	json_string(json, "gist", family->worst->gist);
	json_flag(json, "isNoise", family->worst->is_noise);
	if (group->summary)
		json_literal(json, "summary", "%s", group->summary);
	if (group->rows)
		json_literal(json, "rows", "%s", group->rows);
	json_flag(json, "approvable", write_tests(json, changes, family));
	json_close(json, '}');
}

void changes_write(struct json *json, const struct changes *changes)
{
	json_count(json, "changeCount", changes->count);
	json_open(json, "changes", '[');
	for (size_t i = 0; i < changes->shown; i++)
		write_group(json, changes, &changes->groups[i]);
	json_close(json, ']');
}
