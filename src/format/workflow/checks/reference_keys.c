#include "format/workflow/checks/reference_keys.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "compare/settings.h"
#include "table/json.h"

#define DEFAULT_RELATIVE "1e-5"
#define DEFAULT_ABSOLUTE "1e-8"
#define DEFAULT_TOLERANCE_KEY "value"

/* The keys that are ttdiff's options by another name.  Those that advice proposes come first. */
static const struct {
	const char *key, *option;
} option_keys[] = {
	[PROPOSE_RUN_DEPENDENT] = { "rules", "rule" },
	[PROPOSE_UNORDERED] = { "unordered", "unordered" },
	[PROPOSE_TOLERANCE_RULE] = { "tolerance_rules", "tolerance" },
	[PROPOSE_ABSOLUTE] = { "absolute_tolerance", "abs" },
	[PROPOSE_RELATIVE] = { "tolerance", "rel" },
	[PROPOSE_DIGITS] = { "last_digit_tolerance", "digits" },
	[PROPOSE_SCALED] = { "scaled_tolerance", "scaled" },
	[PROPOSE_EXACT_INTEGERS] = { "exact_integers", "exact-integers" },
	[PROPOSE_ANY_BLANKS] = { "ignore_space_change", "ignore-space-change" },
	{ "keep", "keep" },
	{ "ignore", "ignore" },
	{ "key_columns", "key" },
	{ "along", "along" },
	{ "interpolation", "interpolation" },
	{ "allow_fewer_rows", "allow-fewer-rows" },
};

/* The keys that only some shapes of file take.  A table's metadata is a tree. */
static const char *const table_keys[] = { "columns",	      "key_columns", "filters",
					  "metadata",	      "along",	     "interpolation",
					  "allow_fewer_rows", NULL };
static const char *const tree_keys[] = { "ignore_keys", "tolerance_keys", NULL };

static bool is_given(const struct tree *rule, const char *key)
{
	const struct tree *node = field_node(rule, key);

	return node && node->kind != TREE_NULL;
}

static const struct spec_setting *setting_of(const char *option)
{
	const struct spec_setting *setting = spec_settings;

	while (!setting->option || strcmp(setting->option, option) != 0)
		setting++;
	return setting;
}

static int read_option(struct compare_spec *spec, size_t index, const struct tree *rule,
		       const struct reading *reading)
{
	const struct spec_setting *setting = setting_of(option_keys[index].option);
	const char *key = option_keys[index].key;
	const struct tree *values = NULL;
	const struct field fields[] = { { key, .scalars = &values }, { 0 } };

	if (fields_pick(reading, rule, "a validation", fields) < 0)
		return -1;
	if (item_count(values) > 1 && setting->kind != SETTING_TEXTS &&
	    setting->kind != SETTING_RULES)
		return node_error(reading, values, "'%s' takes one value", key);
	for (size_t i = 0; i < item_count(values); i++) {
		const struct tree *value = values->items[i].value;

		if (setting->kind == SETTING_RULES && is_blank(*value->text.ptr) &&
		    *trim_left(value->text).ptr == '^')
			return node_error(reading, value,
					  "'%s' can never match; take out the blank before the '^'",
					  value->text.ptr);
		if (spec_set(spec, setting, value->text.ptr, NODE_AT(reading, value),
			     reading->arena, reading->err) < 0)
			return -1;
	}
	return 0;
}

static int read_options(struct compare_spec *spec, const struct tree *rule,
			const struct reading *reading)
{
	const struct rule_texts shared = spec->tolerance_rules;
	struct tolerance parsed;

	/* The first rule that covers a value decides, so the reference's own go first. */
	spec->tolerance_rules = (struct rule_texts){ 0 };
	if (is_given(rule, "key_columns"))
		spec->keys = (struct strings){ 0 };
	for (size_t i = 0; i < ARRAY_LEN(option_keys); i++)
		if (is_given(rule, option_keys[i].key) && read_option(spec, i, rule, reading) < 0)
			return -1;
	for (size_t i = 0; i < shared.len; i++)
		VEC_PUSH(reading->arena, &spec->tolerance_rules, shared.items[i]);
	return spec_tolerance(&parsed, spec, reading->err);
}

static int read_filter(struct compare_spec *spec, struct row_filters *filters,
		       const struct reading *reading, const struct tree *node)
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
	VEC_PUSH(reading->arena, &spec->row_tests,
		 (struct row_test){ filter.column, row_operator_names[test],
				    json_text(reading->arena, filter.value), filter.at });
	return 0;
}

int reference_keys_read(struct compare_spec *spec, struct row_filters *filters,
			const struct validation *validation, const struct reading *reading)
{
	const struct draft_settings *settings = validation->draft->settings;
	const struct tree *rule = validation->rule, *row_tests = NULL;
	const bool has_shared_tolerance = spec->absolute.text || spec->relative.text;
	bool has_metadata = false;
	const struct field own[] = {
		VALIDATION_FIELDS,
		{ .key = "file" },
		{ "columns", .texts = &spec->columns },
		{ "filters", .list = &row_tests },
		{ "metadata", .flag = &has_metadata },
		{ "ignore_keys", .texts = &spec->ignored_paths },
		{ "tolerance_keys", .texts = &spec->tolerance_keys },
	};
	struct field fields[ARRAY_LEN(own) + ARRAY_LEN(option_keys) + 1] = { 0 };

	memcpy(fields, own, sizeof(own));
	for (size_t i = 0; i < ARRAY_LEN(option_keys); i++)
		fields[ARRAY_LEN(own) + i].key = option_keys[i].key;
	spec->ignored_paths = settings->ignore_keys;
	spec->tolerance_keys = settings->tolerance_keys;
	spec->path_anchors = settings->path_anchors;
	if (fields_read(reading, rule, "a reference validation", fields) < 0 ||
	    read_options(spec, rule, reading) < 0)
		return -1;
	for (size_t i = 0; i < item_count(row_tests); i++)
		if (read_filter(spec, filters, reading, row_tests->items[i].value) < 0)
			return -1;
	spec->ignore_metadata = !has_metadata;
	spec->allow_no_rows = filters->len == 0;
	if (!has_shared_tolerance || is_given(rule, "tolerance") ||
	    is_given(rule, "absolute_tolerance"))
		spec->formula = TOLERANCE_SUM;
	return 0;
}

/* For tables and trees.  What ttkit.rules or a newer key says stands alone. */
static void add_defaults(struct compare_spec *spec, const struct tree *rule, struct arena *arena)
{
	if (spec->formula != TOLERANCE_SUM || spec->scaled.text || spec->digits.text)
		return;
	if (spec->tolerance_keys.len == 0)
		strings_add(arena, &spec->tolerance_keys, DEFAULT_TOLERANCE_KEY);
	if (spec->absolute.text)
		return;
	spec->absolute.text = DEFAULT_ABSOLUTE;
	spec->cap_absolute = true;
	if (!is_given(rule, "tolerance")) {
		spec->relative.text = DEFAULT_RELATIVE;
		spec->exact_integers = true;
	}
}

int reference_keys_apply(struct compare_spec *spec, enum format format,
			 const struct validation *validation, struct error *err)
{
	const struct reading reading = { validation->draft->reading.file,
					 validation->draft->reading.arena, err };
	const struct tree *rule = validation->rule;

	spec->format = format_name(format);
	if (format == FORMAT_NONE) {
		spec->ignored_paths = spec->tolerance_keys = spec->path_anchors =
			(struct strings){ 0 };
		spec->ignore_metadata = spec->allow_no_rows = false;
		return fields_forbid(&reading, rule, table_keys, "to text") < 0 ?
			       -1 :
			       fields_forbid(&reading, rule, tree_keys, "to text");
	}
	/* These are written like any log, so their numbers get just the tolerance that a text's do.
	 */
	if (format != FORMAT_XML && format != FORMAT_JSON_LINES)
		add_defaults(spec, rule, reading.arena);
	else if (!is_given(rule, "tolerance_keys"))
		spec->tolerance_keys = (struct strings){ 0 };
	/* The headers and attributes of a file of several parts count, unless cells are picked. */
	if (is_binary_format(format) &&
	    spec->columns.len + spec->keys.len + spec->row_tests.len == 0)
		spec->ignore_metadata = false;
	return is_tree_format(format) ?
		       fields_forbid(&reading, rule, table_keys, "to JSON or YAML") :
		       0;
}

static const char *reference_heading(enum proposal_kind kind)
{
	static const char *const headings[] = { [PROPOSE_RUN_DEPENDENT] = "rules:",
						[PROPOSE_UNORDERED] = "unordered:",
						[PROPOSE_TOLERANCE_RULE] = "tolerance_rules:" };

	return kind < ARRAY_LEN(headings) ? headings[kind] : NULL;
}

static const char *reference_setting(enum proposal_kind kind, const char *output, const char *value,
				     struct arena *arena)
{
	struct buffer item = { 0 };

	(void)output;
	if (!reference_heading(kind))
		return arena_printf(arena, "%s: %s", option_keys[kind].key, value);
	/* Quotes are doubled in YAML, and "${" would start a reference. */
	for (; *value; value++) {
		if (*value == '\'' || strncmp(value, "${", 2) == 0)
			buffer_add_char(&item, *value);
		buffer_add_char(&item, *value);
	}
	return arena_printf(arena, "- '%s'", buffer_finish(&item, arena).ptr);
}

const struct syntax reference_syntax = { "#", NULL, reference_heading, reference_setting };
