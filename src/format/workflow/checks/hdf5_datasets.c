/* The `hdf5_datasets` validator: datasets that must be there, and their least lengths. */
#include <inttypes.h>

#include "base/path.h"
#include "format/workflow/checks/validator.h"

struct dataset_rule {
	const struct tree *node;
	const char *name;
	size_t minimum_rows;
};

struct dataset_rules {
	VEC_OF(struct dataset_rule);
};

static int read_hdf5_datasets(struct validation *validation, const struct reading *reading)
{
	struct dataset_rules *rules = ARENA_NEW(reading->arena, struct dataset_rules);
	struct strings required = { 0 };
	const struct tree *minimums = NULL;
	const struct field fields[] = {
		VALIDATION_FIELDS,
		{ "required", .texts = &required },
		{ "minimum_rows", .map = &minimums },
		{ 0 },
	};

	validation->data = rules;
	if (fields_read(reading, validation->rule, "an hdf5_datasets validation", fields) < 0)
		return -1;
	for (size_t i = 0; i < required.len; i++)
		if (!tree_get(minimums, required.items[i]))
			VEC_PUSH(reading->arena, rules,
				 (struct dataset_rule){ field_node(validation->rule, "required"),
							required.items[i], 0 });
	for (size_t i = 0; i < item_count(minimums); i++) {
		const struct tree *key = minimums->items[i].key;
		struct dataset_rule rule = { key, key->text.ptr, 0 };
		const struct field count[] = { { rule.name, true, .count = &rule.minimum_rows },
					       { 0 } };

		if (fields_pick(reading, minimums, "'minimum_rows'", count) < 0)
			return -1;
		VEC_PUSH(reading->arena, rules, rule);
	}
	return 0;
}

static void check_dataset(const char *file, const struct part *part,
			  const struct dataset_rule *rule, struct trial *trial)
{
	if (!part)
		trial_find(trial, VERDICT_FAIL, "%s has no dataset '%s'", file, rule->name);
	else if (part->kind != PART_TABLE && part->kind != PART_ARRAY)
		trial_find(trial, VERDICT_FAIL, "%s: '%s' is %s, not a dataset", file, rule->name,
			   part->kind == PART_GROUP ? "a group" :
			   part->kind == PART_LINK  ? "a link" :
						      "a datatype");
	else if ((part->rank ? part->shape[0] : 0) < rule->minimum_rows)
		trial_find(trial, VERDICT_FAIL, "%s: '%s' has %" PRIu64 " rows, fewer than %zu",
			   file, rule->name, part->rank ? part->shape[0] : 0, rule->minimum_rows);
}

static int run_hdf5_datasets(const struct validation *validation, struct trial *trial,
			     struct error *err)
{
	const struct dataset_rules *rules = validation->data;
	struct artifact *artifact = validation->artifact;
	struct arena *arena = trial->arena;
	struct parts parts = { 0 };
	struct map by_name = { 0 };
	struct slice text;

	if (artifact_text(&text, artifact, trial, err) < 0)
		return -1;
	if (format_of_suffix(artifact->path) != FORMAT_HDF5 ||
	    format_of(artifact->path, text) != FORMAT_HDF5 || !format_of("", text)) {
		trial_find(trial, VERDICT_FAIL, "%s is not an HDF5 file that ends in .h5 or .hdf5",
			   artifact->name);
		return 0;
	}
	if (hdf5_list(&parts, artifact->path, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < parts.len; i++)
		map_put(arena, &by_name, slice_of(parts.items[i].name), &parts.items[i]);
	for (size_t i = 0; i < rules->len; i++) {
		const struct dataset_rule *rule = &rules->items[i];
		const char *name = path_clean(arena, path_join(arena, "/", rule->name));
		const size_t first = trial->result.findings.len;

		check_dataset(artifact->name, map_get(&by_name, slice_of(name)), rule, trial);
		findings_place(trial, first, rule->node);
	}
	return 0;
}

const struct validator hdf5_datasets_validator = { "hdf5_datasets", read_hdf5_datasets,
						   run_hdf5_datasets };
