#include "format/check/checks/source.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "compare/sides.h"
#include "expr/formula.h"
#include "number/decimal.h"

static void read_row(struct data_source *source)
{
	struct error err;

	if (columns_next(&source->row, source->reader, &err) < 0)
		source->trouble = arena_strdup(source->arena, err.message);
	if (!source->row)
		return;
	if (source->row_count++ == 0)
		source->first_width = source->row->len;
	if (source->row->len > source->first_width && source->first_wider_line == 0)
		source->first_wider_line = source->row->line;
	source->ambiguous_count += source->row->is_ambiguous;
}

static void release_kept(void *object)
{
	struct data_source *source = object;

	for (size_t i = 0; i < source->kept.len; i++)
		free(source->kept.items[i]->items);
	free(source->lines.items);
}

static int open_reader(struct data_source *source, struct arena *arena, struct error *err)
{
	struct side side = { source->path };

	if (!source->conversion)
		return columns_open(&source->reader, source->path, source->name, arena, err);
	if (side_view(&side, arena, err) < 0)
		return -1;
	source->has_conversion_failed = side_convert(&side, source->conversion, arena, err) < 0;
	if (source->has_conversion_failed)
		return -1;
	return columns_open_text(&source->reader, side.text, source->name, arena, err);
}

void source_open(struct data_source *source, struct arena *arena)
{
	struct error err;

	source->arena = arena;
	arena_defer(arena, release_kept, source);
	if (open_reader(source, arena, &err) < 0 ||
	    columns_pass_titles(source->reader, arena, &err) < 0) {
		source->trouble = arena_strdup(arena, err.message);
		return;
	}
	source->legend = columns_legend(source->reader);
	read_row(source);
	if (source->row || source->trouble)
		return;
	if (source->legend)
		source->trouble =
			arena_printf(arena, "%s: no rows; line %lu holds text, so it is the legend",
				     source->name, source->legend->row.line);
	else
		source->trouble = arena_printf(arena, "%s: no rows", source->name);
}

static void keep_row(struct data_source *source, const struct field_row *row)
{
	VEC_PUSH(NULL, &source->lines, row->line);
	for (size_t i = 0; i < source->kept.len; i++) {
		struct kept_column *column = source->kept.items[i];
		struct error err;
		double value;

		if (column->trouble)
			continue;
		if (accessor_read(&value, &column->accessor, row, &err) < 0)
			column->trouble = arena_strdup(source->arena, err.message);
		else
			VEC_PUSH(NULL, column, value);
	}
}

void source_advance(struct data_source *source)
{
	if (source->kept.len > 0) {
		if (source->row_count == 1 && source->legend && source->legend->is_data)
			keep_row(source, &source->legend->row);
		keep_row(source, source->row);
	}
	read_row(source);
}

const struct kept_column *source_keep(struct data_source *source, const struct accessor *accessor)
{
	const struct slice key =
		slice_of(accessor->text ? arena_printf(source->arena, "%d'%s",
						       accessor->counts_cells, accessor->text) :
					  arena_printf(source->arena, "%d %zu",
						       accessor->counts_cells, accessor->index));
	struct kept_column *column = map_get(&source->kept_by_key, key);

	if (!column) {
		column = ARENA_NEW(source->arena, struct kept_column);
		column->accessor = *accessor;
		map_put(source->arena, &source->kept_by_key, key, column);
		VEC_PUSH(source->arena, &source->kept, column);
	}
	return column;
}

static int refuse_name(const struct data_source *source, const char *name, struct error *err)
{
	struct suggestion suggestion = { .typed = name };

	if (!source->legend)
		return error_set(err, IN_FILE(source->name),
				 "no column '%s', since there is no legend (a # line is not one)",
				 name);
	for (size_t i = 0; i < source->legend->names.len; i++)
		suggestion_offer(&suggestion, source->legend->names.items[i]);
	return error_set(err, AT_LINE(source->name, source->legend->row.line),
			 "no column '%s' in the legend '%.200s'%s", name,
			 strings_join(source->arena, &source->legend->names, " "),
			 suggestion_text(source->arena, &suggestion));
}

static int bind_formula(struct accessor *accessor, const char *text, struct error *err)
{
	const struct data_source *source = accessor->source;
	size_t slot_count = 0;

	if (formula_parse(&accessor->formula, text, source->arena, err) < 0)
		return strchr(text, '$') ? error_set(err, IN_FILE(source->name), "bad formula: %s",
						     err->message) :
					   refuse_name(source, text, err);
	accessor->slots = expr_slots_used(accessor->formula, source->arena);
	for (size_t i = 0; i < accessor->slots.len; i++)
		slot_count = MAX(slot_count, accessor->slots.items[i] + 1);
	accessor->values = ARENA_ARRAY(source->arena, struct expr_value, slot_count);
	return 0;
}

static bool find_name(struct accessor *accessor, const struct legend *legend)
{
	size_t index;

	accessor->name = accessor->text;
	if (legend_find_heading(legend, accessor->text, &accessor->place))
		return true;
	if (!legend_find(legend, accessor->text, &index))
		return false;
	accessor->name = legend->names.items[index];
	accessor->place = legend_place(legend, index);
	return true;
}

/* One tab stands between each two names, and no other separator. */
static bool is_tab_separated(const struct legend *legend)
{
	if (!legend || legend->is_data)
		return false;
	const struct cell_place place = legend_place(legend, legend->names.len - 1);

	return place.by_tabs.width > 0 && !place.may_be_aligned;
}

int accessor_bind(struct accessor *out, const struct data_source *source, struct column_ref column,
		  struct error *err)
{
	*out = (struct accessor){ source, column.text, .index = column.number - 1 };
	if (is_tab_separated(source->legend))
		out->legend_tabs = source->legend->row.tabs;
	if (!column.text)
		return 0;
	/* A line of units may stand below the names. */
	for (const struct legend *legend = source->legend; legend; legend = legend->above) {
		if (find_name(out, legend)) {
			out->index = columns_cell(source->row, &out->place).first;
			return 0;
		}
	}
	out->name = NULL;
	return bind_formula(out, column.text, err);
}

int accessor_refuse_constant(const struct accessor *accessor, struct error *err)
{
	if (accessor->formula && accessor->slots.len == 0)
		return error_set(
			err, IN_FILE(accessor->source->name),
			"'%s' is a constant, not a column; write a column's number without quotes",
			accessor->text);
	return 0;
}

/* Under a legend with as many tabs, two in a row stand round an empty cell. */
static bool follows_empty_cell(const struct accessor *accessor, const struct field_row *row,
			       size_t index)
{
	return row->tabs > 0 && row->tabs == accessor->legend_tabs && index <= row->tabs &&
	       (index >= row->len || row->items[index].tabs > index);
}

static int read_numbered(double *out, const struct accessor *accessor, const struct field_row *row,
			 size_t index, struct error *err)
{
	const size_t field = accessor->counts_cells || follows_empty_cell(accessor, row, index) ?
				     columns_cell_field(row, index) :
				     index;

	if (field == SIZE_MAX)
		return error_set(err, AT_LINE(accessor->source->name, row->line),
				 "column %zu is empty", index + 1);
	if (!row_has_number(row, field)) {
		source_explain_field(accessor->source, row, field, err);
		return -1;
	}
	*out = row->items[field].number;
	return 0;
}

bool accessor_is_ambiguous(const struct accessor *accessor, const struct field_row *row)
{
	const size_t count = accessor->formula ? accessor->slots.len : !accessor->text;
	bool differs = false;

	for (size_t i = 0; i < count; i++) {
		const size_t index = accessor->formula ? accessor->slots.items[i] : accessor->index;
		const size_t field = columns_cell_field(row, index);

		/* A tab that only indents the row counts for nothing. */
		if (!row_has_number(row, field) || (row->items[0].tabs > 0 && row->parts.len <= 2))
			return false;
		differs |= field != index && !follows_empty_cell(accessor, row, index);
	}
	return differs;
}

static int calculate(double *out, const struct accessor *accessor, const struct field_row *row,
		     struct error *err)
{
	struct expr_value value;

	for (size_t i = 0; i < accessor->slots.len; i++) {
		const size_t index = accessor->slots.items[i];

		if (!row->has_other_cells && row_has_number(row, index))
			accessor->values[index].number = row->items[index].number;
		else if (read_numbered(&accessor->values[index].number, accessor, row, index, err) <
			 0)
			return -1;
	}
	if (expr_evaluate(&value, accessor->formula, accessor->values, err) < 0)
		return error_set(err, AT_LINE(accessor->source->name, row->line), "'%s': %s",
				 accessor->text, err->message);
	*out = value.number;
	return 0;
}

/* After a number may come a unit (1.5kg), marks (3: or 2*), or the next of a Fortran record's
 * numbers (1.5-2.5).  Any other number would be a part of it that is not compared. */
static bool starts_with_its_value(const struct column_field *fields, size_t count)
{
	if (fields[0].kind != FIELD_NUMBER)
		return false;
	if (fields[1].kind == FIELD_WORD || columns_run_together(fields, count))
		return true;
	for (size_t i = 1; i < count; i++)
		if (fields[i].kind == FIELD_NUMBER)
			return false;
	return true;
}

static const char *const doubt_causes[] = {
	[DOUBT_UNEVEN] =
		"the row does not have one cell for each name; fill empty cells, quote text that has blanks or separators, or give the column's number",
	[DOUBT_RUN_TOGETHER] = "earlier cells run together",
	[DOUBT_TABS] =
		"two tabs in a row may be padding or an empty cell; put one tab between names, or give the column's number",
};

static int look_up(double *out, const struct accessor *accessor, const struct field_row *row,
		   struct error *err)
{
	const struct field_span span = columns_cell(row, &accessor->place);
	const struct location at = AT_LINE(accessor->source->name, row->line);

	if (span.doubt && (span.count == 0 || span.first < row->decimal_comma_at))
		return error_set(err, at, "cannot tell what is under '%s': %s", accessor->text,
				 doubt_causes[span.doubt]);
	if (span.count == 0)
		return error_set(err, at, "the row has nothing under '%s'", accessor->text);
	if (span.count > 1 && span.first < row->decimal_comma_at &&
	    !starts_with_its_value(&row->items[span.first], span.count)) {
		const struct slice text =
			slice_between(row->items[span.first].text.ptr,
				      slice_end(row->items[span.first + span.count - 1].text));

		return error_set(err, at, "'%.*s' under '%s' is not a number", SLICE_ARG(text),
				 accessor->text);
	}
	if (!row_has_number(row, span.first)) {
		source_explain_field(accessor->source, row, span.first, err);
		return -1;
	}
	*out = row->items[span.first].number;
	return 0;
}

int accessor_work_out(double *out, const struct accessor *accessor, const struct field_row *row,
		      struct error *err)
{
	if (!accessor->text)
		return read_numbered(out, accessor, row, accessor->index, err);
	return accessor->formula ? calculate(out, accessor, row, err) :
				   look_up(out, accessor, row, err);
}

static const char *hint_for(const struct column_field *field)
{
	if (field->kind == FIELD_OVERFLOW)
		return " that a double can hold";
	if (field->kind == FIELD_SEPARATOR || field->kind == FIELD_MARK)
		return "; marks count as columns, so in 1,2 the 2 is column 3";
	if (field->kind == FIELD_QUOTED &&
	    (is_digit(field->text.ptr[1]) || strchr("+-.", field->text.ptr[1])))
		return "; save numbers without quotes";
	return "";
}

void source_explain_field(const struct data_source *source, const struct field_row *row,
			  size_t index, struct error *err)
{
	enum { SHOWN = 80 };
	const struct location at = AT_LINE(source->name, row->line);

	if (index >= row->decimal_comma_at) {
		error_format(
			err, at, 0,
			"'%.*s' seems to be one number with a comma in it; write numbers with a decimal point only",
			SLICE_ARG(row->decimal_comma));
	} else if (index >= row->len) {
		error_format(err, at, 0, "no column %zu: the row has only %zu", index + 1,
			     row->len);
	} else {
		const struct column_field *field = &row->items[index];

		error_format(err, at, 0, "column %zu is '%.*s', not a number%s", index + 1,
			     (int)MIN(field->text.len, (size_t)SHOWN), field->text.ptr,
			     hint_for(field));
	}
}
