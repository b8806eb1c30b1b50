/* The `reference` validator: the artifact against a stored file, which approval replaces. */
#include "base/file.h"
#include "base/path.h"
#include "compare/content/content.h"
#include "format/standard.h"
#include "format/workflow/checks/coverage.h"
#include "format/workflow/checks/validator.h"
#include "table/json.h"

#define DEFAULT_TOLERANCE 1e-5
#define DEFAULT_ABSOLUTE 1e-8

struct reference {
	const char *path;
	struct tolerance tolerance;
	struct content_options options;
	struct compare_spec spec; /* for text */
};

/* The keys that only one shape of file takes. */
static const char *const table_keys[] = { "columns", "key_columns", "filters", "metadata", NULL };
static const char *const tree_keys[] = { "ignore_keys", "tolerance_keys", NULL }; /* metadata too */
static const char *const text_keys[] = { "rules", NULL };

static int read_filter(struct row_filters *filters, const struct reading *reading,
		       const struct tree *node)
{
	struct row_filter filter = { .at = NODE_AT(reading, node) };
	int test;
	const struct field fields[] = {
		{ "column", true, .text = &filter.column },
		{ "operator", true, .choice = &test, .choices = row_operator_names },
		{ "value", true, .any = &filter.value },
		{ 0 },
	};
	const struct field values[] = { { "value", true, .scalars = &filter.value }, { 0 } };

	if (fields_read(reading, node, "a filter", fields) < 0)
		return -1;
	filter.test = (enum row_operator)test;
	if (filter.test == ROW_IN || filter.test == ROW_NOT_IN) {
		if (fields_pick(reading, node, "a filter", values) < 0)
			return -1;
	} else if (!tree_is_scalar(filter.value)) {
		return node_error(reading, filter.value, "'%s' takes one value",
				  row_operator_names[test]);
	}
	VEC_PUSH(reading->arena, filters, filter);
	return 0;
}

static struct setting setting_of(const struct reading *reading, const struct tree *rule,
				 const char *key)
{
	const struct tree *node = tree_get(rule, key);

	if (!node || node->kind == TREE_NULL)
		return (struct setting){ 0 };
	return (struct setting){ node->text.ptr, NODE_AT(reading, node) };
}

static struct reference *reference_new(const struct draft_settings *settings, struct arena *arena)
{
	struct reference *reference = ARENA_NEW(arena, struct reference);

	reference->tolerance = (struct tolerance){ .formula = TOLERANCE_SUM,
						   .absolute.value = DEFAULT_ABSOLUTE,
						   .relative.value = DEFAULT_TOLERANCE };
	reference->options = (struct content_options){
		.tolerance = &reference->tolerance,
		.ignored_paths = settings->ignore_keys,
		.tolerance_keys = settings->tolerance_keys,
		.path_anchors = settings->path_anchors,
		.datatypes = true,
	};
	return reference;
}

static int read_reference(struct validation *validation, const struct reading *reading)
{
	const struct draft_settings *settings = validation->draft->settings;
	struct reference *reference = reference_new(settings, reading->arena);
	struct content_options *options = &reference->options;
	const struct tree *rule = validation->rule, *filters = NULL, *rules = NULL;
	const struct field fields[] = {
		VALIDATION_FIELDS,
		{ "file", true, .text = &reference->path },
		{ "tolerance", .amount = &reference->tolerance.relative.value },
		{ "absolute_tolerance", .amount = &reference->tolerance.absolute.value },
		{ "columns", .texts = &options->columns },
		{ "key_columns", .texts = &options->keys },
		{ "filters", .list = &filters },
		{ "metadata", .flag = &options->metadata },
		{ "ignore_keys", .texts = &options->ignored_paths },
		{ "tolerance_keys", .texts = &options->tolerance_keys },
		{ "rules", .scalars = &rules },
		{ 0 },
	};

	validation->data = reference;
	if (fields_read(reading, rule, "a reference validation", fields) < 0 ||
	    draft_need_reason(validation->draft, rule, validation->reason, "reference") < 0)
		return -1;
	for (size_t i = 0; i < item_count(filters); i++)
		if (read_filter(&options->filters, reading, filters->items[i].value) < 0)
			return -1;
	for (size_t i = 0; i < item_count(rules); i++)
		VEC_PUSH(reading->arena, &reference->spec.filter.run_dependent,
			 (struct rule_text){ rules->items[i].value->text.ptr,
					     NODE_AT(reading, rules->items[i].value) });
	reference->spec.relative = setting_of(reading, rule, "tolerance");
	reference->spec.absolute = setting_of(reading, rule, "absolute_tolerance");
	options->allows_no_rows = options->filters.len == 0;
	options->cap_absolute = !reference->spec.absolute.text;
	reference->path = draft_fill_path(validation->draft, reference->path);
	reference->path = path_clean(reading->arena,
				     path_join(reading->arena, settings->root, reference->path));
	strings_add(reading->arena, &validation->draft->plan->standards, reference->path);
	return 0;
}

static int check_keys_apply(const struct validation *validation, enum format format,
			    struct error *err)
{
	const struct reading reading = { .file = validation->draft->reading.file, .err = err };
	const bool is_text = format == FORMAT_NONE;
	const bool is_tree = is_tree_format(format);
	const char *where = is_text ? "to text" : is_tree ? "to JSON or YAML" : "to a table";

	if ((is_text || is_tree) &&
	    fields_forbid(&reading, validation->rule, table_keys, where) < 0)
		return -1;
	return fields_forbid(&reading, validation->rule, is_text ? tree_keys : text_keys, where);
}

/* For a file of several parts or documents. */
static int compare_whole(struct difference *out, const struct validation *validation,
			 const struct output *output, struct slice standard, struct trial *trial,
			 struct error *err)
{
	const struct reference *reference = validation->data;
	const struct comparison request = {
		.spec = &(struct compare_spec){ .format = output->spec.format },
		.standard = { reference->path, standard },
		.actual = { validation->artifact->path, validation->artifact->text },
	};

	return compare_content_with(out, trial->comparer, &request, &reference->options,
				    trial->arena, err);
}

/* Approval stores the whole output, and another case may need what this one does not compare. */
static void forbid_loss(struct output *output, const char *lost, struct arena *arena)
{
	if (!lost)
		return;
	output->destination = NULL;
	output->refusal = arena_printf(
		arena,
		"cannot be approved: its reference would lose %s, which this case does not compare; edit %s by hand, or delete it first",
		lost, path_base(output->standard));
}

static int compare_parsed(struct difference *out, const struct validation *validation,
			  struct output *output, struct slice text, struct trial *trial,
			  struct error *err)
{
	const struct reference *reference = validation->data;
	const struct content_options *options = &reference->options;
	const struct content *actual = validation->artifact->content;
	const bool picks_cells = options->columns.len || options->keys.len || options->filters.len;
	const struct table *standard_table, *actual_table;
	struct arena *arena = trial->arena;
	struct content standard;

	if (actual->parts.len > 0 && !picks_cells)
		return compare_whole(out, validation, output, text, trial, err);
	if (content_read(&standard, actual->format, reference->path, text, arena, err) < 0)
		return -1;
	if (actual->documents.len == 1 && standard.documents.len == 1)
		return compare_trees(out, standard.documents.items[0], actual->documents.items[0],
				     options, arena, err);
	if (actual->format == FORMAT_YAML)
		return compare_whole(out, validation, output, text, trial, err);
	if (content_table(&standard_table, &standard, reference->path, arena, err) < 0 ||
	    content_table(&actual_table, actual, validation->artifact->name, arena, err) < 0 ||
	    compare_tables(out, standard_table, actual_table, options, arena, err) < 0)
		return -1;
	if (!out->same || trial->run->keeps_all)
		forbid_loss(output, uncovered_part(standard_table, actual_table, options, arena),
			    arena);
	return 0;
}

static int check_content(const struct validation *validation, struct output *output,
			 struct slice standard, struct trial *trial, struct error *err)
{
	struct reference *reference = validation->data;
	struct difference *difference = ARENA_NEW(trial->arena, struct difference);
	const struct strings *tolerance_keys = &reference->options.tolerance_keys;

	reference->options.measure_tolerance = trial->run->measures_tolerance;
	if (compare_parsed(difference, validation, output, standard, trial, err) < 0)
		return -1;
	if (difference->shape == SHAPE_TREE && difference->values.worst.where &&
	    tolerance_keys->len > 0 && !strings_contain(tolerance_keys, "*"))
		strings_add(
			trial->arena, &difference->notes,
			arena_printf(
				trial->arena,
				"the tolerance holds only for keys that match tolerance_keys (%s)",
				strings_join(trial->arena, tolerance_keys, ", ")));
	if (output->refusal && !difference->same)
		strings_add(trial->arena, &difference->notes,
			    arena_printf(trial->arena, "%s %s", output->name, output->refusal));
	if (difference->same)
		trial->result.tolerance_used =
			MAX(trial->result.tolerance_used, difference->tolerance_used);
	output->state = difference->same ? OUTPUT_SAME : OUTPUT_DIFFERS;
	return standard_note(trial, output, difference, err);
}

static struct output *output_for(const struct validation *validation, enum format format,
				 struct arena *arena)
{
	const struct reference *reference = validation->data;
	struct output *output = ARENA_NEW(arena, struct output);

	*output = (struct output){
		.name = validation->artifact->name,
		.state = OUTPUT_NEW,
		.actual = validation->artifact->path,
		.standard = file_exists(reference->path) ? reference->path : NULL,
		.destination = reference->path,
		.store_whole = format != FORMAT_NONE,
		.spec = reference->spec,
	};
	output->spec.format = format_name(format);
	output->spec.keys = reference->options.keys;
	output->spec.columns = reference->options.columns;
	for (size_t i = 0; i < reference->options.filters.len; i++) {
		const struct row_filter *filter = &reference->options.filters.items[i];

		VEC_PUSH(arena, &output->spec.row_tests,
			 (struct row_test){ filter->column, row_operator_names[filter->test],
					    json_text(arena, filter->value) });
	}
	/* Approval shows the differences under this spec, which cannot confine a tolerance to some
	 * keys. */
	if (is_tree_format(format))
		output->spec.relative = output->spec.absolute = (struct setting){ 0 };
	else if (format != FORMAT_NONE && !output->spec.relative.text)
		output->spec.relative.text = arena_printf(arena, "%g", DEFAULT_TOLERANCE);
	return output;
}

/* Gives nothing for a reference that is yet to be approved. */
static int read_standard(struct slice *out, const char *path, struct trial *trial,
			 struct error *err)
{
	*out = slice_of("");
	if (file_exists(path))
		return file_view_regular(out, path, trial->arena, err);
	if (trial->plan.expected_failure && !trial->run->has_no_standards)
		return error_set(
			err, IN_FILE(path),
			"does not exist, so nothing was compared; xfail does not excuse that");
	return 0;
}

static int run_reference(const struct validation *validation, struct trial *trial,
			 struct error *err)
{
	const struct reference *reference = validation->data;
	struct artifact *artifact = validation->artifact;
	struct slice standard, actual;
	const struct content *content;

	if (read_standard(&standard, reference->path, trial, err) < 0 ||
	    artifact_text(&actual, artifact, trial, err) < 0)
		return -1;
	const enum format own = format_of(artifact->path, actual);
	const enum format stored = format_of(reference->path, standard);
	const enum format format = stored ? stored : own ? own : artifact->format;

	if (check_keys_apply(validation, format, err) < 0)
		return -1;
	if (own && own != format) {
		trial_find(trial, VERDICT_FAIL, "%s is %s, but its reference is %s", artifact->name,
			   format_name(own), format_name(format));
		return 0;
	}
	struct output *output = output_for(validation, format, trial->arena);

	if (format == FORMAT_NONE)
		return standard_check(trial, output, NULL, err);
	artifact->format = format;
	const int status = artifact_content(&content, artifact, trial, err);

	if (status <= 0)
		return status;
	if (!output->standard)
		return standard_note(trial, output, NULL, err);
	return check_content(validation, output, standard, trial, err);
}

const struct validator reference_validator = { "reference", read_reference, run_reference };
