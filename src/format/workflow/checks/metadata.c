/* The `metadata` validator: keys that must be there, and numbers that must match the table. */
#include <math.h>

#include "format/workflow/checks/summary.h"
#include "format/workflow/checks/validator.h"
#include "number/tolerance.h"
#include "table/json.h"

enum quantity { ROW_COUNT, COLUMN_SUM };

struct relation {
	const struct tree *node;
	const char *left, *column;
	int equals; /* an enum quantity */
};

struct metadata_rules {
	struct strings required_keys;
	struct {
		VEC_OF(struct relation);
	} relations;
};

static int read_relation(struct relation *relation, const struct reading *reading)
{
	static const char *const quantities[] = { "table.row_count", "table.column_sum", NULL };
	const struct field fields[] = {
		{ "left", true, .text = &relation->left },
		{ "equals", true, .choice = &relation->equals, .choices = quantities },
		{ "column", .text = &relation->column },
		{ 0 },
	};

	if (fields_read(reading, relation->node, "a relation", fields) < 0)
		return -1;
	if ((relation->equals == COLUMN_SUM) != (relation->column != NULL))
		return node_error(reading, relation->node,
				  "'column' and 'equals: table.column_sum' go together");
	return 0;
}

static int read_metadata(struct validation *validation, const struct reading *reading)
{
	struct metadata_rules *rules = ARENA_NEW(reading->arena, struct metadata_rules);
	const struct tree *relations = NULL;
	const struct field fields[] = {
		VALIDATION_FIELDS,
		{ "required_keys", .texts = &rules->required_keys },
		{ "relations", .list = &relations },
		{ 0 },
	};

	validation->data = rules;
	if (fields_read(reading, validation->rule, "a metadata validation", fields) < 0)
		return -1;
	for (size_t i = 0; i < item_count(relations); i++) {
		struct relation relation = { .node = relations->items[i].value };

		if (read_relation(&relation, reading) < 0)
			return -1;
		VEC_PUSH(reading->arena, &rules->relations, relation);
		if (relation.column)
			summary_request(validation->artifact, relation.column, reading->arena);
	}
	return 0;
}

static const struct tree *require_key(const struct artifact *artifact, const struct tree *meta,
				      const char *path, struct trial *trial)
{
	const struct tree *node = tree_at(meta, path);

	if (!node)
		trial_find(trial, VERDICT_FAIL, "%s has no key '%s'", artifact->name, path);
	return node;
}

/* Counts must be exact.  Sums of fractions depend on the order of adding. */
static bool is_equal(const struct tree *left, const struct extent *right)
{
	static const struct tolerance rounding = { .formula = TOLERANCE_SUM,
						   .absolute.value = 1e-8,
						   .relative.value = 1e-5 };

	if (!tree_is_number(left) || !isfinite(left->number))
		return false;
	if (!right->has_fraction)
		return exact_number(left) == right->sum;
	return tolerance_admits(&rounding, left->number, (double)right->sum, NULL);
}

static void check_relation(struct artifact *artifact, const struct table *table,
			   const struct relation *relation, struct trial *trial)
{
	const struct tree *left = require_key(artifact, table->meta, relation->left, trial);
	struct extent right = { .sum = table->row_count };
	const char *what = "the row count";

	if (relation->equals == COLUMN_SUM) {
		const struct column *column =
			artifact_column(artifact, table, relation->column, trial);

		if (!column)
			return;
		right = summary_of(artifact, table, column, trial->arena)->extent;
		what = arena_printf(trial->arena, "the sum of %s", column->name);
	}
	if (right.has_text || right.has_masked)
		trial_find(trial, VERDICT_FAIL, "%s: %s takes in text or an empty cell",
			   artifact->name, what);
	else if (left && !is_equal(left, &right))
		trial_find(trial, VERDICT_FAIL, "%s: %s is %s, but %s is %.*Lg",
			   location_text(trial->arena, AT_LINE(artifact->name, left->line)),
			   relation->left, json_text(trial->arena, left), what,
			   right.has_fraction ? 12 : 20, right.sum);
}

static int run_metadata(const struct validation *validation, struct trial *trial, struct error *err)
{
	const struct metadata_rules *rules = validation->data;
	struct artifact *artifact = validation->artifact;
	const struct tree *meta;
	const struct table *table;
	const int status = artifact_tree(&meta, artifact, trial, err);

	if (status <= 0)
		return status;
	for (size_t i = 0; i < rules->required_keys.len; i++) {
		const size_t first = trial->result.findings.len;

		require_key(artifact, meta, rules->required_keys.items[i], trial);
		findings_place(trial, first, field_node(validation->rule, "required_keys"));
	}
	for (size_t i = 0; i < rules->relations.len; i++) {
		const size_t first = trial->result.findings.len;

		if (artifact_table(&table, artifact, trial, err) <= 0)
			return -1;
		check_relation(artifact, table, &rules->relations.items[i], trial);
		findings_place(trial, first, rules->relations.items[i].node);
	}
	return 0;
}

const struct validator metadata_validator = { "metadata", read_metadata, run_metadata };
