#include "format/workflow/checks/column_rule.h"

#include <math.h>

#include "table/json.h"
#include "table/units.h"

enum { VIOLATIONS_SHOWN = 5 };

const struct column_summary *subject_summary(const struct column_subject *subject)
{
	return summary_of(subject->artifact, subject->table, subject->column,
			  subject->trial->arena);
}

bool violations_count(struct violations *violations)
{
	return ++violations->count <= VIOLATIONS_SHOWN;
}

void violations_describe(struct violations *violations, const struct column_subject *subject,
			 size_t row, const char *format, ...)
{
	struct arena *arena = subject->trial->arena;
	va_list args;

	va_start(args, format);
	const char *what = arena_vprintf(arena, format, args);

	va_end(args);
	strings_add(arena, &violations->first,
		    arena_printf(arena, "%s: %s",
				 artifact_row(arena, subject->artifact, subject->table, row),
				 what));
}

void violations_report(const struct violations *violations, const struct column_subject *subject)
{
	struct trial *trial = subject->trial;

	if (violations->count == 0)
		return;
	if (violations->count == 1) {
		trial_find(trial, VERDICT_FAIL, "%s", violations->first.items[0]);
		return;
	}
	const struct strings others = { violations->first.items + 1, violations->first.len - 1, 0 };

	trial_find(trial, VERDICT_FAIL, "%s (%zu of %zu rows)", violations->first.items[0],
		   violations->count, subject->table->row_count)
		->detail =
		arena_printf(trial->arena, "%s\n", strings_join(trial->arena, &others, "\n"));
}

void subject_check_cells(const struct column_subject *subject,
			 bool (*allowed)(struct cell cell, const void *rule), const void *rule,
			 const char *what)
{
	const struct column *column = subject->column;
	struct violations violations = { 0 };
	struct row row;

	row_init(&row, subject->table);
	for (size_t i = 0; i < subject->table->row_count; i++) {
		row_load(&row, i);
		const struct cell cell = row_cell(&row, column);

		if (allowed(cell, rule) || !violations_count(&violations))
			continue;
		if (cell.kind == CELL_MASKED)
			violations_describe(&violations, subject, i, "%s is empty", column->name);
		else
			violations_describe(&violations, subject, i, "%s = %s%s%s is %s",
					    column->name, cell_text(subject->trial->arena, cell),
					    *column->unit ? " " : "", column->unit, what);
	}
	row_release(&row);
	violations_report(&violations, subject);
}

/* An allowed cell.  A map leads from a hash to a chain of those that have it. */
struct allowed {
	uint64_t hash;
	struct cell cell;
	const struct allowed *next;
};

static bool is_allowed(struct cell cell, const void *by_hash)
{
	const uint64_t hash = cell_hash(0, cell);

	for (const struct allowed *one = map_get(by_hash, BYTES_OF(hash)); one; one = one->next)
		if (cells_equal(cell, one->cell))
			return true;
	return false;
}

static bool few_are_all_allowed(const struct column_subject *subject, const struct map *by_hash)
{
	const struct column_summary *summary = subject_summary(subject);
	bool holds = summary->distinct <= SUMMARY_FEW;
	struct row row;

	row_init(&row, subject->table);
	for (size_t i = 0; holds && i < summary->distinct; i++) {
		row_load(&row, summary->examples[i]);
		holds = is_allowed(row_cell(&row, subject->column), by_hash);
	}
	row_release(&row);
	return holds;
}

void subject_check_allowed(const struct column_subject *subject, const struct tree *values)
{
	struct arena *arena = subject->trial->arena;
	struct allowed *all = ARENA_ARRAY(arena, struct allowed, values->len);
	struct map by_hash = { 0 };

	for (size_t i = 0; i < values->len; i++) {
		all[i].cell = cell_of_scalar(values->items[i].value, subject->column);
		all[i].hash = cell_hash(0, all[i].cell);
		all[i].next = map_get(&by_hash, BYTES_OF(all[i].hash));
		map_put(arena, &by_hash, BYTES_OF(all[i].hash), &all[i]);
	}
	if (few_are_all_allowed(subject, &by_hash))
		return;
	subject_check_cells(subject, is_allowed, &by_hash,
			    values->len > SUMMARY_FEW ?
				    "not an allowed value" :
				    arena_printf(arena, "not in %s", json_text(arena, values)));
}

bool subject_check_unit(const struct column_subject *subject, const char *unit)
{
	const struct column *column = subject->column;
	struct conversion conversion;

	if (!unit || unit_conversion(&conversion, unit, column->unit))
		return true;
	trial_find(subject->trial, VERDICT_FAIL,
		   "%s: the unit of %s is '%s', which does not convert to '%s'",
		   subject->artifact->name, column->name, column->unit, unit);
	return false;
}

/* A range as the column would hold its ends. */
struct bounds {
	long double low, high;
	const struct range *range;
};

static long double bound_for(const struct column *column, const struct tree *end, const char *unit)
{
	struct conversion conversion;

	if (unit && !units_equal(unit, column->unit) &&
	    unit_conversion(&conversion, unit, column->unit))
		return datatype_round(column->datatype, unit_convert(conversion, end->number));
	return datatype_is_float(column->datatype) ? datatype_round(column->datatype, end->number) :
						     exact_number(end);
}

static struct bounds bounds_for(const struct column *column, const struct range *range)
{
	return (struct bounds){
		range->minimum ? bound_for(column, range->minimum, range->unit) : -INFINITY,
		range->maximum ? bound_for(column, range->maximum, range->unit) : INFINITY,
		range,
	};
}

/* "from 0 to 10 m", "at least 1" and so on. */
static const char *range_text(struct arena *arena, const struct range *range)
{
	const char *low = range->minimum ? range->minimum->text.ptr : NULL;
	const char *high = range->maximum ? range->maximum->text.ptr : NULL;
	const char *unit =
		range->unit && *range->unit ? arena_printf(arena, " %s", range->unit) : "";

	if (low && high)
		return arena_printf(arena,
				    range->is_exclusive ? "strictly between %s and %s%s" :
							  "from %s to %s%s",
				    low, high, unit);
	if (low)
		return arena_printf(arena, "%s %s%s", range->is_exclusive ? "above" : "at least",
				    low, unit);
	return arena_printf(arena, "%s %s%s", range->is_exclusive ? "below" : "at most", high,
			    unit);
}

static bool extent_is_inside(const struct extent *extent, const struct bounds *bounds)
{
	const struct range *range = bounds->range;

	if (extent->has_text || ((extent->has_nan || extent->has_masked) && !range->allows_nan))
		return false;
	if (!range->is_exclusive)
		return extent->least >= bounds->low && extent->most <= bounds->high;
	return (!range->minimum || extent->least > bounds->low) &&
	       (!range->maximum || extent->most < bounds->high);
}

static bool cell_is_inside(struct cell cell, const void *bounds)
{
	const struct extent extent = extent_of_cell(cell);

	return extent_is_inside(&extent, bounds);
}

void subject_check_inside(const struct column_subject *subject, const struct range *range)
{
	struct arena *arena = subject->trial->arena;
	const struct bounds bounds = bounds_for(subject->column, range);

	if (!extent_is_inside(&subject_summary(subject)->extent, &bounds))
		subject_check_cells(subject, cell_is_inside, &bounds,
				    arena_printf(arena, "not %s", range_text(arena, range)));
}

void subject_check_covers(const struct column_subject *subject, const struct range *range)
{
	const struct extent *extent = &subject_summary(subject)->extent;
	const struct bounds bounds = bounds_for(subject->column, range);
	const struct column *column = subject->column;

	if (extent->least > extent->most)
		trial_find(subject->trial, VERDICT_FAIL, "%s: %s has no numbers to cover its range",
			   subject->artifact->name, column->name);
	else if ((range->minimum && extent->least > bounds.low) ||
		 (range->maximum && extent->most < bounds.high))
		trial_find(subject->trial, VERDICT_FAIL,
			   "%s: %s spans %.10Lg to %.10Lg%s%s, which does not cover the range %s",
			   subject->artifact->name, column->name, extent->least, extent->most,
			   *column->unit ? " " : "", column->unit,
			   range_text(subject->trial->arena, range));
}
