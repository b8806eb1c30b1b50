/* grid_csv.c: the CSV report, with the columns of MP's own. */
#include <math.h>

#include "base/escape.h"
#include "model/measure.h"
#include "report/grid.h"

static const enum measure sizes[] = { MEASURE_VARIABLES, MEASURE_INT_VARIABLES, MEASURE_CONSTRAINTS,
				      MEASURE_NONZEROS };
static const char *const target_columns[] = {
	"Obj", "Time", "TimeLimit", "rss", "Result", "Failure"
};

/* A leading apostrophe keeps a spreadsheet from taking the text for a formula. */
static void write_text(FILE *out, const char *text)
{
	const char first = text[strspn(text, " ")];
	const bool needs_quotes = strpbrk(text, ",;\t\"\n") != NULL;

	if (needs_quotes)
		fputc('"', out);
	if (first && strchr("=+-@\t\r\n", first))
		fputc('\'', out);
	for (struct slice rest = slice_of(text), piece; rest.len > 0;) {
		const bool has_quote = slice_cut(rest, '"', &piece, &rest);

		escape_terminal(out, piece);
		fputs(has_quote ? "\"\"" : "", out);
	}
	if (needs_quotes)
		fputc('"', out);
}

static void next_text(FILE *out, const char *text)
{
	fputc(',', out);
	if (text)
		write_text(out, text);
	else
		fputc('-', out);
}

static void next_value(FILE *out, const struct value *value)
{
	if (!value || value->text)
		next_text(out, value ? value->text : NULL);
	else if (isfinite(value->number))
		fprintf(out, ",%.15g", value->number);
	else
		next_text(out, isnan(value->number) ? "nan" : value->number > 0 ? "inf" : "-inf");
}

static const struct value *value_of(const struct result *result, const char *name)
{
	return result ? result_value(result, name) : NULL;
}

/* What describes the case itself, from the first target that knows it. */
static const struct value *any_value(const struct grid *grid, const struct grid_row *row,
				     const char *name)
{
	const struct value *value = NULL;

	for (size_t i = 0; !value && i < grid->targets.len; i++)
		value = value_of(row->cells[i], name);
	return value;
}

static void write_header(FILE *out, const struct grid *grid)
{
	struct arena *arena = arena_new();

	fputs("Name,Expected_Obj,Variables,Int_Variables,Constraints,Nnz", out);
	for (size_t i = 0; i < grid->targets.len; i++)
		for (size_t j = 0; j < ARRAY_LEN(target_columns); j++)
			next_text(out, arena_printf(arena, "%s-%s", grid->targets.items[i],
						    target_columns[j]));
	for (size_t i = 0; i < grid->targets.len; i++)
		next_text(out, arena_printf(arena, "%s-SolverMsg", grid->targets.items[i]));
	fputc('\n', out);
	arena_free(arena);
}

static void write_cell(FILE *out, const struct result *result)
{
	next_value(out, value_of(result, measure_names[MEASURE_OBJECTIVE]));
	if (result && result->verdict != VERDICT_SKIP)
		fprintf(out, ",%.3f", result->seconds);
	else
		next_text(out, NULL);
	next_value(out, value_of(result, measure_names[MEASURE_STATUS]));
	next_value(out, value_of(result, VALUE_PEAK_KILOBYTES));
	next_text(out, result ? verdict_name(result->verdict) : NULL);
	next_text(out, result ? result->summary : NULL);
}

void grid_write_csv(FILE *out, const struct grid *grid)
{
	write_header(out, grid);
	for (size_t r = 0; r < grid->rows.len; r++) {
		const struct grid_row *row = &grid->rows.items[r];

		write_text(out, row->name);
		next_value(out, any_value(grid, row, VALUE_EXPECTED_OBJECTIVE));
		for (size_t i = 0; i < ARRAY_LEN(sizes); i++)
			next_value(out, any_value(grid, row, measure_names[sizes[i]]));
		for (size_t i = 0; i < grid->targets.len; i++)
			write_cell(out, row->cells[i]);
		for (size_t i = 0; i < grid->targets.len; i++)
			next_value(out, value_of(row->cells[i], measure_names[MEASURE_MESSAGE]));
		fputc('\n', out);
	}
}
