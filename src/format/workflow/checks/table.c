/* The `table` validator: a least row count, unique columns, allowed values and ranges. */
#include "format/workflow/checks/column_rule.h"
#include "format/workflow/checks/validator.h"
#include "table/keys.h"

struct column_rules {
	const struct tree *name;
	const struct tree *allowed_values, *range_node;
	struct range range;
};

struct table_rules {
	size_t minimum_rows;
	struct strings unique_columns;
	struct {
		VEC_OF(struct column_rules);
	} columns;
};

static int read_range(struct range *range, const struct reading *reading, const struct tree *node)
{
	bool is_inclusive = true;
	const struct field fields[] = {
		{ "minimum", .number = &range->minimum },
		{ "maximum", .number = &range->maximum },
		{ "unit", .text = &range->unit },
		{ "inclusive", .flag = &is_inclusive },
		{ 0 },
	};

	if (fields_read(reading, node, "a range", fields) < 0)
		return -1;
	range->is_exclusive = !is_inclusive;
	if (!range->minimum && !range->maximum)
		return node_error(reading, node, "a range needs 'minimum' or 'maximum'");
	return 0;
}

static int read_column(struct column_rules *rules, const struct reading *reading,
		       const struct tree *node)
{
	const struct field fields[] = {
		{ "allowed_values", .scalars = &rules->allowed_values },
		{ "range", .map = &rules->range_node },
		{ 0 },
	};

	if (fields_read(reading, node, "a column's rule", fields) < 0)
		return -1;
	return rules->range_node ? read_range(&rules->range, reading, rules->range_node) : 0;
}

static int read_table(struct validation *validation, const struct reading *reading)
{
	struct table_rules *rules = ARENA_NEW(reading->arena, struct table_rules);
	const struct tree *columns = NULL;
	const struct field fields[] = {
		VALIDATION_FIELDS,
		{ "minimum_rows", .count = &rules->minimum_rows },
		{ "unique_columns", .texts = &rules->unique_columns },
		{ "columns", .map = &columns },
		{ 0 },
	};

	validation->data = rules;
	if (fields_read(reading, validation->rule, "a table validation", fields) < 0)
		return -1;
	for (size_t i = 0; i < rules->unique_columns.len; i++)
		summary_request(validation->artifact, rules->unique_columns.items[i],
				reading->arena);
	VEC_RESERVE(reading->arena, &rules->columns, item_count(columns));
	for (size_t i = 0; i < item_count(columns); i++) {
		struct column_rules column = { .name = columns->items[i].key };

		if (read_column(&column, reading, columns->items[i].value) < 0)
			return -1;
		VEC_PUSH(reading->arena, &rules->columns, column);
		summary_request(validation->artifact, column.name->text.ptr, reading->arena);
	}
	return 0;
}

static void check_unique(struct column_subject *subject)
{
	struct arena *arena = subject->trial->arena;
	const struct row_selection rows = select_all(subject->table);
	const struct column_list key = { &subject->column, 1, 1 };
	const uint32_t *first_alike = keys_first_alike(&rows, &key, arena);
	struct violations violations = { 0 };
	struct row row;

	row_init(&row, subject->table);
	for (size_t i = 0; i < rows.count; i++) {
		if (first_alike[i] == i || !violations_count(&violations))
			continue;
		row_load(&row, i);
		violations_describe(&violations, subject, i, "%s = %s repeats row %zu",
				    subject->column->name,
				    cell_text(arena, row_cell(&row, subject->column)),
				    (size_t)first_alike[i] + 1);
	}
	row_release(&row);
	violations_report(&violations, subject);
}

static void check_column(struct column_subject *subject, const struct column_rules *rules)
{
	struct trial *trial = subject->trial;
	const size_t first = trial->result.findings.len;

	subject->column =
		artifact_column(subject->artifact, subject->table, rules->name->text.ptr, trial);
	if (subject->column && rules->allowed_values)
		subject_check_allowed(subject, rules->allowed_values);
	if (subject->column && rules->range_node && subject_check_unit(subject, rules->range.unit))
		subject_check_inside(subject, &rules->range);
	findings_place(trial, first, rules->name);
}

static int run_table(const struct validation *validation, struct trial *trial, struct error *err)
{
	const struct table_rules *rules = validation->data;
	struct column_subject subject = { .trial = trial, .artifact = validation->artifact };
	const int status = artifact_table(&subject.table, subject.artifact, trial, err);

	if (status <= 0)
		return status;
	if (subject.table->row_count < rules->minimum_rows)
		trial_find(trial, VERDICT_FAIL, "%s has %zu rows, fewer than %zu",
			   subject.artifact->name, subject.table->row_count, rules->minimum_rows)
			->at.line = field_node(validation->rule, "minimum_rows")->line;
	for (size_t i = 0; i < rules->unique_columns.len; i++) {
		const size_t first = trial->result.findings.len;

		subject.column = artifact_column(subject.artifact, subject.table,
						 rules->unique_columns.items[i], trial);
		if (subject.column && subject_summary(&subject)->may_repeat)
			check_unique(&subject);
		findings_place(trial, first, field_node(validation->rule, "unique_columns"));
	}
	for (size_t i = 0; i < rules->columns.len; i++)
		check_column(&subject, &rules->columns.items[i]);
	return 0;
}

const struct validator table_validator = { "table", read_table, run_table };
