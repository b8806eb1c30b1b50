#include "format/workflow/checks/take.h"

#include <math.h>

#include "base/utf8.h"
#include "number/scan.h"
#include "regex/lines.h"

enum way { TAKE_LAST, TAKE_FIRST, TAKE_MIN, TAKE_MAX, TAKE_SUM, TAKE_MEAN, TAKE_COUNT };

static const char *const ways[] = { "last", "first", "min", "max", "sum", "mean", "count", NULL };

enum { BACKWARD_STEP = 1 << 18 };

struct take {
	struct artifact *artifact;
	const struct regex *regex;
	const char *pattern, *column, *key; /* one is set */
	int way;
};

/* What has been found so far. */
struct matches {
	enum way way;
	size_t count;
	struct expr_value value;
	long double sum;
	const char *not_a_number; /* text that cannot be ranked or added */
	struct arena *arena;
};

static bool is_rounded_integer(const struct decimal *decimal, double number, struct arena *arena)
{
	struct slice digits = decimal->body;

	if (!decimal_is_integer(decimal) || !is_beyond_doubles(number))
		return false;
	while (digits.ptr[0] == '0')
		digits = slice_skip(digits, 1);
	return !slice_is(digits, arena_printf(arena, "%.0f", fabs(number)));
}

static struct expr_value value_of_text(struct arena *arena, struct slice text)
{
	struct decimal decimal;

	text = trim(text);
	/* A whole number counts however it is written, as in "step 0010"; a hash does not. */
	if (parse_quantity(&decimal, text) ||
	    (decimal_parse(&decimal, text) && decimal_is_integer(&decimal))) {
		const double number = decimal_to_double(&decimal);

		if (!is_rounded_integer(&decimal, number, arena))
			return (struct expr_value){ .number = number, .written = text };
	}
	return (struct expr_value){ .text = arena_string(arena, text) };
}

struct expr_value value_of_scalar(struct arena *arena, const struct tree *scalar)
{
	if (scalar->kind == TREE_FLOAT)
		return (struct expr_value){ .number = scalar->number, .written = scalar->text };
	return value_of_text(arena, scalar->text);
}

const char *value_text(struct arena *arena, struct expr_value value)
{
	if (value.text)
		return arena_printf(arena, "'%s'", value.text);
	for (int digits = 15;; digits++) {
		const char *text = arena_printf(arena, "%.*g", digits, value.number);
		double back;

		if (digits == 17 || (parse_double(&back, slice_of(text)) && back == value.number))
			return text;
	}
}

int take_read(const struct take **out, struct draft *draft, const struct tree *node)
{
	const struct reading *reading = &draft->reading;
	struct take *take = ARENA_NEW(reading->arena, struct take);
	const char *file = "stdout";
	const struct field fields[] = {
		{ "pattern", .text = &take->pattern },
		{ "column", .text = &take->column },
		{ "key", .text = &take->key },
		{ "file", .text = &file },
		{ "take", .choice = &take->way, .choices = ways },
		{ .key = "reason" },
		{ 0 },
	};

	*out = take;
	if (fields_read(reading, node, "a value", fields) < 0)
		return -1;
	if (!!take->pattern + !!take->column + !!take->key != 1)
		return node_error(reading, node,
				  "a value needs just one of 'pattern', 'column' and 'key'");
	if (take->pattern && draft_regex(&take->regex, draft, field_node(node, "pattern")) < 0)
		return -1;
	return artifact_named(&take->artifact, draft, node, NULL, file);
}

static void matches_add(struct matches *found, struct expr_value value)
{
	const bool is_first = found->count++ == 0;

	if (found->way == TAKE_LAST || found->way == TAKE_FIRST || found->way == TAKE_COUNT) {
		if (is_first || found->way == TAKE_LAST)
			found->value = value;
		return;
	}
	if (value.text && !parse_double(&value.number, slice_of(value.text)))
		found->not_a_number = value.text;
	found->sum += value.number;
	if (is_first || isnan(value.number) ||
	    (found->way == TAKE_MIN ? value.number < found->value.number :
				      value.number > found->value.number))
		found->value.number = value.number;
}

static bool matches_is_done(const struct matches *found)
{
	return found->not_a_number || (found->way == TAKE_FIRST && found->count > 0);
}

static int search_text(struct matches *found, const struct regex *regex, struct slice text,
		       struct error *err)
{
	struct line_search *search = line_search_new(regex, text, LINE_AS_SHOWN, found->arena);
	const size_t group = MIN(regex_group_count(regex), 1);
	struct slice line, groups[2];
	int status = 0;

	while (!matches_is_done(found) &&
	       (status = line_search_next(search, &line, groups, group + 1, err)) > 0) {
		if (found->way == TAKE_COUNT)
			found->count++;
		else
			matches_add(found,
				    value_of_text(found->arena, groups[group].ptr ? groups[group] :
										    slice_of("")));
	}
	return status;
}

/* The last match is mostly near the end of a log, so the rest need not be read. */
static int search_backwards(struct matches *found, const struct regex *regex, struct slice text,
			    struct error *err)
{
	for (size_t step = BACKWARD_STEP; text.len > 0 && found->count == 0; step *= 2) {
		size_t start = text.len - MIN(text.len, step);

		while (start > 0 && text.ptr[start - 1] != '\n')
			start--;
		if (search_text(found, regex, slice_skip(text, start), err) < 0)
			return -1;
		text.len = start;
	}
	return 0;
}

/* These three give 1; or 0 if they added a failure; or -1. */

static int take_matches(struct matches *found, const struct take *take, struct trial *trial,
			struct error *err)
{
	struct slice text;

	if (artifact_lines(&text, take->artifact, trial, err) < 0 ||
	    (found->way == TAKE_LAST ? search_backwards : search_text)(found, take->regex, text,
								       err) < 0)
		return -1;
	return 1;
}

static int take_cells(struct matches *found, const struct take *take, struct trial *trial,
		      struct error *err)
{
	const struct table *table;
	struct row row;

	if (take->artifact->format == FORMAT_NONE)
		take->artifact->format = FORMAT_CSV;
	const int status = artifact_table(&table, take->artifact, trial, err);

	if (status <= 0)
		return status;
	const struct column *column = artifact_column(take->artifact, table, take->column, trial);
	size_t at = found->way == TAKE_LAST && table->row_count > 0 ? table->row_count - 1 : 0;

	if (!column)
		return 0;
	row_init(&row, table);
	for (; at < table->row_count && !matches_is_done(found); at++) {
		row_load(&row, at);
		const struct cell cell = row_cell(&row, column);
		const bool may_be_kept = at == 0 || at + 1 == table->row_count;

		if (cell.kind == CELL_MASKED && found->way != TAKE_COUNT)
			break;
		if (cell.kind == CELL_NUMBER && !(cell.is_exact && is_beyond_doubles(cell.number)))
			matches_add(found, (struct expr_value){
						   .number = cell.number,
						   .written = may_be_kept && cell.text.ptr ?
								      arena_slice(found->arena,
										  trim(cell.text)) :
								      (struct slice){ 0 } });
		else if (cell.kind != CELL_MASKED)
			matches_add(found, value_of_text(found->arena,
							 slice_of(cell_text(found->arena, cell))));
	}
	row_release(&row);
	if (at == table->row_count || matches_is_done(found))
		return 1;
	trial_find(trial, VERDICT_FAIL, "%s: %s is empty",
		   artifact_row(trial->arena, take->artifact, table, at), column->name);
	return 0;
}

static int take_nodes(struct matches *found, const struct take *take, struct trial *trial,
		      struct error *err)
{
	struct artifact *artifact = take->artifact;
	const struct tree *root;
	struct slice text;

	if (artifact_text(&text, artifact, trial, err) < 0)
		return -1;
	if (artifact->format == FORMAT_NONE)
		artifact->format =
			slice_starts_with(trim_left(text), "{") ? FORMAT_JSON : FORMAT_YAML;
	const int status = artifact_tree(&root, artifact, trial, err);

	if (status <= 0)
		return status;
	const struct tree *node = tree_at(root, take->key);

	if (!node) {
		trial_find(trial, VERDICT_FAIL, "%s has no key '%s'", artifact->name, take->key);
		return 0;
	}
	const struct tree *list = tree_is_scalar(node) ? as_list(trial->arena, node) : node;

	for (size_t i = 0; i < list->len; i++) {
		const struct tree *item = list->items[i].value;

		if (found->way == TAKE_COUNT) {
			found->count += item->kind != TREE_NULL;
		} else if (list->kind == TREE_LIST && tree_is_scalar(item) &&
			   item->kind != TREE_NULL) {
			matches_add(found, value_of_scalar(found->arena, item));
		} else {
			trial_find(trial, VERDICT_FAIL, "%s: '%s' holds %s, not a number or text",
				   location_text(trial->arena, AT_LINE(artifact->name, item->line)),
				   take->key,
				   tree_kind_name(list->kind == TREE_MAP ? TREE_MAP : item->kind));
			return 0;
		}
	}
	return 1;
}

/* Nothing, or the stars with which Fortran fills a field that is too narrow. */
static bool is_no_value(const char *text)
{
	return text[strspn(text, "*")] == '\0';
}

static int find_all(struct matches *found, const struct take *take, struct trial *trial,
		    struct error *err)
{
	const char *file = take->artifact->name, *fault = artifact_fault(take->artifact);

	if (fault) {
		trial_find(trial, VERDICT_FAIL, "%s %s", file, fault);
		return 0;
	}
	const int status = (take->pattern ? take_matches :
			    take->column  ? take_cells :
					    take_nodes)(found, take, trial, err);

	if (status <= 0 || found->way == TAKE_COUNT)
		return status;
	if (found->value.text && is_no_value(found->value.text))
		trial_find(trial, VERDICT_FAIL, "%s has only '%s' there", file, found->value.text);
	else if (found->count > 0)
		return 1;
	else if (take->pattern)
		trial_find(trial, VERDICT_FAIL, "no line of %s matches '%s'", file, take->pattern);
	else
		trial_find(trial, VERDICT_FAIL, "%s has nothing under '%s'", file,
			   take->column ? take->column : take->key);
	return 0;
}

int take_value(struct expr_value *out, const struct take *take, const char *name,
	       struct trial *trial, struct error *err)
{
	struct matches found = { .way = (enum way)take->way, .arena = trial->arena };
	const int status = find_all(&found, take, trial, err);

	if (status == 0) {
		const struct findings *findings = &trial->result.findings;
		struct finding *why = findings->items[findings->len - 1];

		why->message =
			arena_printf(trial->arena, "%s was not found: %s", name, why->message);
		why->is_inconclusive = true;
	}
	if (status <= 0)
		return status;
	if (found.not_a_number) {
		trial_find(trial, VERDICT_FAIL, "%s has no %s: '%s' in %s is not a number", name,
			   ways[found.way], found.not_a_number, take->artifact->name);
		return 0;
	}
	*out = found.value;
	if (found.way == TAKE_COUNT)
		*out = (struct expr_value){ .number = (double)found.count };
	else if (found.way == TAKE_SUM || found.way == TAKE_MEAN)
		out->number = (double)(found.way == TAKE_SUM ? found.sum : found.sum / found.count);
	return 1;
}
