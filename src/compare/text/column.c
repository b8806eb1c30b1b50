#include "compare/text/column.h"

#include "base/ascii.h"
#include "base/macros.h"
#include "base/utf8.h"
#include "number/decimal.h"

static const struct cell_range whole_line = { 0 };

static bool has_digit(struct slice line)
{
	for (size_t i = 0; i < line.len; i++)
		if (is_digit(line.ptr[i]))
			return true;
	return false;
}

static bool is_cut_at_blanks(const struct layout *layout)
{
	return strcmp(layout->separator, BY_WHITE_SPACE) == 0;
}

static bool fits(const struct layout *layout, const struct row_shape *shape)
{
	return shape->cells == layout->cells ||
	       (shape->ends_in_separator && shape->cells == layout->cells + 1);
}

/* From where the column is if counted from one end, to where it is if counted from the other. */
static struct cell_range possible_cells(const struct layout *layout, const struct row_shape *shape)
{
	struct cell_range range = { layout->separator, layout->field, layout->field };

	if (shape->cells < layout->cells)
		range.first -= MIN(layout->cells - shape->cells, range.first);
	else if (!fits(layout, shape))
		range.last += shape->cells - layout->cells;
	return range;
}

static struct cell_range either_range(struct cell_range a, struct cell_range b)
{
	if (a.separator != b.separator)
		return whole_line;
	return (struct cell_range){ a.separator, MIN(a.first, b.first), MAX(a.last, b.last) };
}

/* "nan" and "inf" look like words. */
static size_t count_spelt_numbers(struct slice line)
{
	struct fields words = fields_of(line, BY_WHITE_SPACE);
	struct decimal number;
	size_t count = 0;

	for (struct slice word; fields_next(&words, &word);)
		count += is_letter(word.ptr[0]) && decimal_parse(&number, word);
	return count;
}

/* Of a line with the right count of cells, such as "atoms 100" under "step energy". */
static bool is_like_the_rows(const struct headed_rows *table, struct slice line,
			     const struct row_shape *shape)
{
	if (!shape->starts_with_word)
		return true;
	if (!table->has_rows)
		return !table->is_message;
	if (!table->row.starts_with_word)
		return false;
	if (!is_cut_at_blanks(&table->layout))
		return true;
	return !table->has_gap && (shape->words <= table->row.words ||
				   shape->words <= table->row.words + count_spelt_numbers(line));
}

/* Of one with another count, such as "it took 2 s". */
static bool is_prose(const struct headed_rows *table, const struct row_shape *shape)
{
	if (shape->cells == 1 && !is_cut_at_blanks(&table->layout))
		return shape->starts_with_word;
	return shape->starts_with_word && shape->words > MAX(table->row.words, 1) &&
	       shape->numbers < table->row.numbers;
}

/* A row with no number has at least no name where the column is. */
static bool has_name_in_column(const struct layout *layout, struct slice line)
{
	const struct slice cell =
		cells_between(line, layout->separator, layout->field, layout->field);
	struct decimal number;

	for (size_t i = 0; i < cell.len; i++)
		if (is_letter(cell.ptr[i]) || cell.ptr[i] & 0x80)
			return !decimal_parse(&number, cell);
	return false;
}

/* A line of words is a remark, a row of units, or the header of a table that lacks the column. */
static void note_words(struct headed_rows *table, struct slice line, const struct row_shape *shape)
{
	const struct layout *layout = &table->layout;
	const size_t width = header_width(line, layout->separator);
	const bool may_be_units = !table->has_rows && !table->has_gap && !is_cut_at_blanks(layout);

	if (width != layout->cells)
		table->other_width = width;
	else if (!may_be_units && (!fits(layout, shape) || has_name_in_column(layout, line)))
		table->may_have_ended = true;
}

/* Whether `line` is too poor in numbers to tell what the rows are like. */
static bool note_if_no_row(struct headed_rows *table, struct slice line,
			   const struct row_shape *shape, const char *name)
{
	if (shape->numbers > 0 ||
	    (shape->words == 0 && fits(&table->layout, shape) && has_digit(line)))
		return false;
	if (trim(line).len == 0)
		table->has_gap = true;
	else if (shape->words > 0 && !is_message(line, name))
		note_words(table, line, shape);
	return true;
}

/* As in "# step, energy" over rows with no commas. */
static void adopt_blanks(struct headed_rows *table, struct slice line, struct row_shape *shape)
{
	const struct row_shape by_blanks = row_shape_of(line, BY_WHITE_SPACE);

	if (fits(&table->layout, &by_blanks) && !by_blanks.starts_with_word) {
		table->layout.separator = BY_WHITE_SPACE;
		*shape = by_blanks;
	}
}

static enum certainty place_misfit(struct headed_rows *table, const struct row_shape *shape)
{
	if (!table->has_rows)
		return IN_DOUBT;
	if (shape->cells == table->other_width) {
		table->may_have_ended = true;
		return SURELY_NOT;
	}
	return is_prose(table, shape) ? SURELY_NOT : IN_DOUBT;
}

/* What one header makes of a line. */
struct reading {
	enum certainty certainty;
	bool is_row_like; /* it has numbers, and the header's count of cells */
	struct row_shape shape;
	struct cell_range cells;
};

static struct reading read_under(struct headed_rows *table, struct slice line, const char *name)
{
	const struct layout *layout = &table->layout;
	struct reading reading = { .shape = row_shape_of(line, layout->separator) };
	struct row_shape *shape = &reading.shape;

	if (!table->has_rows && shape->cells == 1 && layout->cells > 1 && shape->numbers > 0)
		adopt_blanks(table, line, shape);
	const bool is_no_row = note_if_no_row(table, line, shape, name);

	reading.cells = possible_cells(layout, shape);
	reading.is_row_like = !is_no_row && fits(layout, shape);
	if (is_no_row && !has_digit(line))
		reading.certainty = SURELY_NOT;
	else if (!fits(layout, shape))
		reading.certainty = is_no_row ? IN_DOUBT : place_misfit(table, shape);
	else if (table->may_have_ended || !is_like_the_rows(table, line, shape))
		reading.certainty = IN_DOUBT;
	else
		reading.certainty = SURELY;
	return reading;
}

/* The line before may be no header, as in "WARNING: low energy", and the earlier table go on. */
static struct reading read_after_aside(struct column_finder *finder, struct slice line,
				       struct reading nearest)
{
	struct reading earlier = read_under(&finder->earlier, line, finder->name);

	if (nearest.is_row_like && earlier.is_row_like) {
		nearest.certainty = IN_DOUBT;
		nearest.cells = either_range(nearest.cells, earlier.cells);
	}
	if (nearest.is_row_like)
		return nearest;
	if (earlier.certainty == SURELY) {
		finder->nearest = finder->earlier;
		finder->earlier = (struct headed_rows){ 0 };
	} else if (nearest.certainty == IN_DOUBT && !nearest.shape.starts_with_word) {
		earlier = (struct reading){ IN_DOUBT, .cells = whole_line };
	}
	return earlier;
}

static struct reading read_line(struct column_finder *finder, struct slice line)
{
	const struct headed_rows *nearest = &finder->nearest;
	const struct layout *earlier = &finder->earlier.layout;
	struct reading reading = read_under(&finder->nearest, line, finder->name);

	if (!earlier->separator)
		return reading;
	if (nearest->is_aside && !nearest->has_rows)
		return read_after_aside(finder, line, reading);
	if (reading.certainty != IN_DOUBT || reading.is_row_like)
		return reading;
	const struct row_shape shape = row_shape_of(line, earlier->separator);

	if (!nearest->has_rows)
		reading.cells = whole_line;
	else if (fits(earlier, &shape))
		reading.cells = either_range(reading.cells, possible_cells(earlier, &shape));
	return reading;
}

static bool is_same_layout(const struct layout *a, const struct layout *b)
{
	return a->separator == b->separator && a->field == b->field && a->cells == b->cells;
}

static bool interrupts_rows(const struct column_finder *finder, struct slice line,
			    const char *separator)
{
	return finder->follows_row &&
	       !headers_share_a_name((struct slice){ finder->header, finder->header_len }, line,
				     separator, finder->name);
}

static void note_header(struct column_finder *finder, struct slice line, struct layout layout)
{
	struct headed_rows *nearest = &finder->nearest;
	struct headed_rows table = { layout, .is_message = is_message(line, finder->name) };
	const bool is_repeated = is_same_layout(&layout, &nearest->layout);

	if (column_is_named(finder) && (is_warning(line) || (is_repeated && table.is_message)))
		return;
	if (is_repeated) {
		table.is_aside = nearest->is_aside && !nearest->has_rows;
	} else {
		table.is_aside =
			table.is_message || interrupts_rows(finder, line, layout.separator);
		if (nearest->has_rows || !nearest->is_aside)
			finder->earlier = *nearest;
	}
	*nearest = table;
	if (!table.is_aside || finder->header_len == 0) {
		finder->header_len = MIN(line.len, sizeof(finder->header));
		memcpy(finder->header, line.ptr, finder->header_len);
	}
}

static void note_row(struct headed_rows *table, const struct row_shape *shape)
{
	table->row = *shape;
	table->has_rows = true;
	table->has_gap = false;
	table->other_width = 0;
}

enum certainty column_next(struct column_finder *finder, struct slice line, struct cell_range *out)
{
	struct layout layout;
	const bool has_name = header_find(&layout, line, finder->name, finder->split);
	struct reading reading = { SURELY_NOT };

	if (column_is_named(finder) && (!has_name || has_digit(line)))
		reading = read_line(finder, line);
	if (reading.certainty == SURELY && reading.is_row_like)
		note_row(&finder->nearest, &reading.shape);
	if (has_name)
		note_header(finder, line, layout);
	finder->follows_row =
		reading.is_row_like || (finder->follows_row && is_message(line, finder->name));
	*out = reading.cells;
	return reading.certainty;
}

struct cell_range column_guess(struct column_finder *finder, struct slice line)
{
	const struct layout *layout = &finder->nearest.layout;
	struct layout named;

	if (header_find(&named, line, finder->name, finder->split))
		note_header(finder, line, named);
	if (!layout->separator || finder->earlier.layout.separator)
		return whole_line;
	const struct row_shape shape = row_shape_of(line, layout->separator);

	return possible_cells(layout, &shape);
}
