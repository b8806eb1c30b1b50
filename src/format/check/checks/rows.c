#include <math.h>

#include "format/check/checks/match.h"

/* As a share of the largest abscissa. */
#define ABSCISSA_SLACK 1e-10

static int compare_field(struct match *match, const struct field_row *const rows[SIDE_COUNT],
			 size_t index, struct error *err)
{
	const struct column_field *result = &rows[RESULTS]->items[index];
	const struct column_field *reference = &rows[REFERENCE]->items[index];

	if (result->kind == FIELD_NUMBER && reference->kind == FIELD_NUMBER) {
		pair_tally_add(&match->tally,
			       &(struct value_pair){ result->number, reference->number,
						     rows[RESULTS]->line, index + 1 });
		return 0;
	}
	for (int side = 0; side < SIDE_COUNT; side++) {
		if (rows[side]->items[index].kind == FIELD_OVERFLOW) {
			source_explain_field(match->sources[side], rows[side], index, err);
			return -1;
		}
	}
	if (slice_equal(result->text, reference->text))
		return 0;
	return error_set(err, AT_LINE(match->sources[RESULTS]->name, rows[RESULTS]->line),
			 "column %zu is '%.*s', but '%.*s' at %s:%lu", index + 1,
			 SLICE_ARG(result->text), SLICE_ARG(reference->text),
			 match->sources[REFERENCE]->name, rows[REFERENCE]->line);
}

static int compare_all_fields(struct match *match, const struct field_row *const rows[SIDE_COUNT],
			      struct error *err)
{
	for (int side = 0; side < SIDE_COUNT; side++) {
		if (rows[side]->decimal_comma.ptr) {
			source_explain_field(match->sources[side], rows[side],
					     rows[side]->decimal_comma_at, err);
			return -1;
		}
	}
	if (rows[RESULTS]->len != rows[REFERENCE]->len)
		return error_set(err, AT_LINE(match->sources[RESULTS]->name, rows[RESULTS]->line),
				 "%zu columns, but %zu at %s:%lu", rows[RESULTS]->len,
				 rows[REFERENCE]->len, match->sources[REFERENCE]->name,
				 rows[REFERENCE]->line);
	for (size_t i = 0; i < rows[RESULTS]->len; i++)
		if (compare_field(match, rows, i, err) < 0)
			return -1;
	return 0;
}

static inline int read_pair(struct value_pair *out, const struct accessor *accessors,
			    const struct field_row *const rows[SIDE_COUNT], struct error *err)
{
	*out = (struct value_pair){ .line = rows[RESULTS]->line };
	if (accessor_read(&out->result, &accessors[RESULTS], rows[RESULTS], err) < 0)
		return -1;
	return accessor_read(&out->reference, &accessors[REFERENCE], rows[REFERENCE], err);
}

void rows_note_abscissae(struct match *match, const struct value_pair *abscissae)
{
	struct abscissa_gap *gap = &match->gap;
	double apart = fabs(abscissae->result - abscissae->reference);

	if (isfinite(apart))
		gap->largest_magnitude =
			MAX(gap->largest_magnitude,
			    MAX(fabs(abscissae->result), fabs(abscissae->reference)));
	else
		apart = INFINITY;
	if (apart > gap->widest) {
		gap->widest = apart;
		gap->where = *abscissae;
	}
}

bool match_other_reading(struct accessor *out, struct match *match,
			 const struct field_row *const rows[SIDE_COUNT])
{
	bool counts_cells[SIDE_COUNT], is_ambiguous = false;

	for (int side = 0; side < SIDE_COUNT; side++) {
		counts_cells[side] = accessor_is_ambiguous(&match->values[side], rows[side]);
		is_ambiguous |= counts_cells[side];
	}
	for (int side = 0; is_ambiguous && side < SIDE_COUNT; side++) {
		out[side] = match->values[side];
		out[side].counts_cells = counts_cells[side];
	}
	match->has_two_readings |= is_ambiguous;
	return is_ambiguous;
}

static int compare_other_reading(struct match *match,
				 const struct field_row *const rows[SIDE_COUNT], struct error *err)
{
	struct accessor accessors[SIDE_COUNT];
	struct value_pair pair;

	if (!match_other_reading(accessors, match, rows))
		return 0;
	if (read_pair(&pair, accessors, rows, err) < 0)
		return -1;
	pair_tally_add(&match->tally, &pair);
	return 0;
}

static int compare_rows(struct match *match, const struct field_row *const rows[SIDE_COUNT],
			struct error *err)
{
	struct value_pair pair;

	if (match->abscissae[RESULTS].source) {
		if (read_pair(&pair, match->abscissae, rows, err) < 0)
			return -1;
		rows_note_abscissae(match, &pair);
	}
	if (match_is_of_all_columns(match))
		return compare_all_fields(match, rows, err);
	if (read_pair(&pair, match->values, rows, err) < 0)
		return -1;
	pair_tally_add(&match->tally, &pair);
	return rows[RESULTS]->has_other_cells || rows[REFERENCE]->has_other_cells ?
		       compare_other_reading(match, rows, err) :
		       0;
}

int rows_compare(struct match *match, struct error *err)
{
	const struct field_row *const rows[] = { match->sources[RESULTS]->row,
						 match->sources[REFERENCE]->row };

	return compare_rows(match, rows, err);
}

static bool is_by_name(const struct match *match, int side)
{
	return match->values[side].text && !match->values[side].formula;
}

static int compare_legends(struct match *match, const struct legend *results,
			   const struct legend *reference, struct error *err)
{
	struct value_pair pair;
	struct error no_number;
	const struct field_row *const rows[] = { &results->row, &reference->row };

	if (results->is_data || reference->is_data)
		return match->curves.len > 0 ? 0 : compare_rows(match, rows, err);
	if (match_is_of_all_columns(match))
		return match->curves.len > 0 ? 0 : compare_all_fields(match, rows, err);
	if (read_pair(&pair, match->values, rows, &no_number) == 0)
		pair_tally_add(&match->tally, &pair);
	return 0;
}

int rows_compare_legends(struct match *match, struct error *err)
{
	const struct legend *lines[] = { match->sources[RESULTS]->legend,
					 match->sources[REFERENCE]->legend };

	if (!lines[RESULTS] || !lines[REFERENCE] || is_by_name(match, RESULTS) ||
	    is_by_name(match, REFERENCE))
		return 0;
	for (; lines[RESULTS] && lines[REFERENCE];
	     lines[RESULTS] = lines[RESULTS]->above, lines[REFERENCE] = lines[REFERENCE]->above)
		if (compare_legends(match, lines[RESULTS], lines[REFERENCE], err) < 0)
			return -1;
	for (int side = 0; side < SIDE_COUNT; side++)
		if (lines[side] && match_is_of_all_columns(match) && match->curves.len == 0)
			return error_set(
				err, AT_LINE(match->sources[side]->name, lines[side]->row.line),
				"%s lacks this title; put # before it, or name the columns to compare",
				match->sources[other_side(side)]->name);
	return 0;
}

int rows_finish(const struct match *match, size_t results, size_t references, struct error *err)
{
	const char *name = match->sources[RESULTS]->name, *other = match->sources[REFERENCE]->name;
	const struct abscissa_gap *gap = &match->gap;

	if (results != references)
		return error_set(err, NOWHERE, "%s has %zu rows, but %s has %zu", name, results,
				 other, references);
	if (gap->widest > ABSCISSA_SLACK * gap->largest_magnitude)
		return error_set(err, AT_LINE(name, gap->where.line),
				 "the abscissa is %.15g, but %.15g in %s", gap->where.result,
				 gap->where.reference, other);
	if (match->tally.count == 0)
		return error_set(err, NOWHERE, "%s and %s hold no numbers", name, other);
	return 0;
}
