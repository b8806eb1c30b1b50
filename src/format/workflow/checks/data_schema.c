/* The `data_schema` validator: a table's columns against the `table_columns` of a schema file. */
#include <math.h>

#include "base/file.h"
#include "base/path.h"
#include "format/workflow/checks/column_rule.h"
#include "format/workflow/checks/validator.h"
#include "table/keys.h"
#include "table/yaml.h"

struct schema_column {
	const char *name, *unit;
	const char *type; /* NULL for any */
	bool is_required, allows_nan, identifies_row;
	const struct tree *allowed_values;
	struct range allowed, required; /* with neither end, if there is none */
};

struct schema {
	VEC_OF(struct schema_column);
};

static int read_data_schema(struct validation *validation, const struct reading *reading)
{
	const char *name;
	const struct field fields[] = { VALIDATION_FIELDS,
					{ "schema", true, .text = &name },
					{ 0 } };

	if (fields_read(reading, validation->rule, "a data_schema validation", fields) < 0)
		return -1;
	validation->data = (void *)draft_fill_path(validation->draft, name);
	return 0;
}

static const char *find_schema(struct arena *arena, const struct draft_settings *settings,
			       const char *name)
{
	const char *path = path_join(arena, settings->root, name);

	for (size_t i = 0; !is_regular_file(path); i++) {
		if (i == settings->schema_dirs.len)
			return NULL;
		path = path_join(arena, settings->schema_dirs.items[i], path_base(name));
	}
	return path;
}

static int read_range(struct range *range, const struct reading *reading, const struct tree *node)
{
	const struct field fields[] = {
		{ "min", .number = &range->minimum },
		{ "max", .number = &range->maximum },
		{ 0 },
	};

	return node ? fields_read(reading, node, "a range", fields) : 0;
}

/* The name that ECSV has for a type that NumPy knows by another. */
static const char *plain_type(const char *type)
{
	static const char *const aliases[][2] = {
		{ "str", "string" }, { "boolean", "bool" },  { "double", "float64" },
		{ "int", "int64" },  { "float", "float64" }, { "uint", "uint64" },
	};

	for (size_t i = 0; type && i < ARRAY_LEN(aliases); i++)
		if (strcmp(type, aliases[i][0]) == 0)
			return aliases[i][1];
	return type;
}

static int read_column(struct schema_column *column, const struct reading *reading,
		       const struct tree *node)
{
	const struct tree *allowed = NULL, *required = NULL;
	struct strings processing = { 0 };
	enum datatype known;
	const struct field fields[] = {
		{ "name", true, .text = &column->name },
		{ "required", .flag = &column->is_required },
		{ "type", .text = &column->type },
		{ "unit", .text = &column->unit },
		{ "allowed_range", .map = &allowed },
		{ "required_range", .map = &required },
		{ "input_processing", .texts = &processing },
		{ "allowed_values", .scalars = &column->allowed_values },
		{ .key = "description" },
		{ .key = "developer_note" },
		{ .key = "default" },
		{ .key = "condition" },
		{ .key = "column_type" },
		{ .key = "file_info_key" },
		{ 0 },
	};

	if (fields_read(reading, node, "a schema's column", fields) < 0 ||
	    read_range(&column->allowed, reading, allowed) < 0 ||
	    read_range(&column->required, reading, required) < 0)
		return -1;
	column->type = plain_type(column->type);
	if (column->type && !datatype_named(&known, column->type))
		return node_error(reading, field_node(node, "type"), "unknown type '%s'",
				  column->type);
	column->allows_nan = strings_contain(&processing, "allow_nan");
	column->identifies_row = strings_contain(&processing, "remove_duplicates");
	return 0;
}

static int read_schema(struct schema *out, const struct reading *reading)
{
	struct trees documents = { 0 };
	struct slice text;

	if (file_read_typed(&text, reading->file, reading->arena, reading->err) < 0 ||
	    yaml_read_all(&documents, text, IN_FILE(reading->file), reading->arena, reading->err) <
		    0)
		return -1;
	const struct tree *columns =
		documents.len ? tree_at(documents.items[0], "data[0].table_columns") : NULL;

	if (!columns || columns->kind != TREE_LIST || columns->len == 0)
		return error_set(reading->err, IN_FILE(reading->file),
				 "the first document lists no data[0].table_columns");
	for (size_t i = 0; i < columns->len; i++) {
		struct schema_column column = { 0 };

		if (read_column(&column, reading, columns->items[i].value) < 0)
			return -1;
		VEC_PUSH(reading->arena, out, column);
	}
	return 0;
}

/* In a format without types, each cell must look like one of the type. */
static bool cell_has_type(struct cell cell, const void *wanted)
{
	const enum datatype type = *(const enum datatype *)wanted;

	if (cell.kind == CELL_MASKED || type == DATATYPE_STRING)
		return true;
	if (type == DATATYPE_BOOL)
		return cell.kind == CELL_BOOL || slice_is(cell.text, "0") ||
		       slice_is(cell.text, "1");
	if (cell.kind != CELL_NUMBER || (datatype_is_unsigned(type) && cell.number < 0))
		return false;
	return datatype_is_float(type) || cell.number == floor(cell.number);
}

static void check_type(const struct column_subject *subject, const char *wanted)
{
	const struct column *column = subject->column;
	const char *type = column->subtype && strcmp(column->subtype, "json") != 0 ?
				   column->subtype :
				   datatype_name(column->datatype);
	enum datatype datatype;

	if (column->datatype == DATATYPE_ANY && datatype_named(&datatype, wanted))
		subject_check_cells(subject, cell_has_type, &datatype,
				    arena_printf(subject->trial->arena, "not of type %s", wanted));
	else if (!slice_is((struct slice){ type, strcspn(type, "[") }, wanted))
		trial_find(subject->trial, VERDICT_FAIL, "%s: the type of %s is %s, not %s",
			   subject->artifact->name, column->name, type, wanted);
}

static bool has_end(const struct range *range)
{
	return range->minimum || range->maximum;
}

static bool cell_is_finite(struct cell cell, const void *unused)
{
	const struct extent extent = extent_of_cell(cell);

	(void)unused;
	return !extent_has_gap(&extent);
}

static bool holds_text(const struct column *column, const struct schema_column *rules)
{
	if (column->datatype == DATATYPE_ANY)
		return rules->type && strcmp(rules->type, "string") == 0;
	return column->datatype == DATATYPE_STRING && !column->subtype;
}

static void check_column(const struct column_subject *subject, struct schema_column *rules)
{
	/* A format without types has no units either: its numbers are in the schema's. */
	const bool is_bare = subject->column->datatype == DATATYPE_ANY && !*subject->column->unit;
	const char *unit = is_bare ? NULL : rules->unit;

	if (rules->type)
		check_type(subject, rules->type);
	if (rules->allowed_values)
		subject_check_allowed(subject, rules->allowed_values);
	if (holds_text(subject->column, rules))
		return;
	if (!rules->allows_nan &&
	    summary_has_gap(subject->artifact, subject->table, subject->column))
		subject_check_cells(subject, cell_is_finite, NULL, "not finite");
	if (!subject_check_unit(subject, unit))
		return;
	rules->allowed.unit = rules->required.unit = unit;
	rules->allowed.allows_nan = true;
	if (has_end(&rules->allowed))
		subject_check_inside(subject, &rules->allowed);
	if (has_end(&rules->required))
		subject_check_covers(subject, &rules->required);
}

static const struct column *first_difference(const struct row *a, const struct row *b)
{
	for (size_t i = 0; i < a->table->column_count; i++) {
		const struct column *column = &a->table->columns[i];

		if (!cells_equal(row_cell(a, column), row_cell(b, column)))
			return column;
	}
	return NULL;
}

static void check_duplicates(const struct column_subject *subject, const struct column_list *key)
{
	struct arena *arena = subject->trial->arena;
	const struct row_selection rows = select_all(subject->table);
	const uint32_t *first_alike = keys_first_alike(&rows, key, arena);
	struct violations violations = { 0 };
	struct row row, earlier;

	row_init(&row, subject->table);
	row_init(&earlier, subject->table);
	for (size_t i = 0; i < rows.count; i++) {
		if (first_alike[i] == i)
			continue;
		row_load(&row, i);
		row_load(&earlier, first_alike[i]);
		const struct column *column = first_difference(&row, &earlier);

		if (column && violations_count(&violations))
			violations_describe(&violations, subject, i,
					    "%s repeats row %zu, but with another %s",
					    key_text(arena, &row, key), (size_t)first_alike[i] + 1,
					    column->name);
	}
	row_release(&earlier);
	row_release(&row);
	violations_report(&violations, subject);
}

static void check_table(struct column_subject *subject, const struct schema *schema)
{
	struct arena *arena = subject->trial->arena;
	struct column_list numeric = { 0 }, key = { 0 };

	for (size_t i = 0; i < schema->len; i++) {
		const struct schema_column *rules = &schema->items[i];
		const struct column *column = table_find(subject->table, rules->name);

		if (rules->allowed_values || has_end(&rules->allowed) || has_end(&rules->required))
			summary_request(subject->artifact, rules->name, arena);
		if (column && !holds_text(column, rules) && !rules->allows_nan)
			VEC_PUSH(arena, &numeric, column);
		if (column && rules->identifies_row)
			VEC_PUSH(arena, &key, column);
	}
	summarize_gaps(subject->artifact, subject->table, &numeric, arena);
	for (size_t i = 0; i < schema->len; i++) {
		struct schema_column *rules = &schema->items[i];

		subject->column = rules->is_required ?
					  artifact_column(subject->artifact, subject->table,
							  rules->name, subject->trial) :
					  table_find(subject->table, rules->name);
		if (subject->column)
			check_column(subject, rules);
	}
	if (key.len > 0)
		check_duplicates(subject, &key);
}

static int run_data_schema(const struct validation *validation, struct trial *trial,
			   struct error *err)
{
	const char *name = validation->data;
	const char *path = find_schema(trial->arena, validation->draft->settings, name);
	struct column_subject subject = { .trial = trial, .artifact = validation->artifact };
	struct schema schema = { 0 };

	if (!path)
		return error_set(err, NOWHERE,
				 "the schema '%s' is neither under the root nor in schema_dirs",
				 name);
	if (read_schema(&schema, &(struct reading){ path, trial->arena, err }) < 0)
		return -1;
	const int status = artifact_table(&subject.table, subject.artifact, trial, err);

	if (status > 0)
		check_table(&subject, &schema);
	return status;
}

const struct validator data_schema_validator = { "data_schema", read_data_schema, run_data_schema };
