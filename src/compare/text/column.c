#include "compare/text/column.h"

#include <limits.h>

#include "base/map.h"
#include "base/utf8.h"
#include "compare/text/row_shape.h"
#include "number/scan.h"
#include "table/header.h"

/* What a table makes of one line. */
struct reading {
	enum certainty certainty;
	bool is_row;
	size_t cells;
};

/* A header line, and what has come after it.  Several columns may share one. */
struct text_table {
	const char *separator;
	size_t width;
	size_t last_row; /* the number of that line, or 0 */
	size_t other_width; /* of the last line of words, which may head a table of its own */
	size_t users; /* the columns that point here */
	bool has_labels; /* its rows start with a word */
	bool may_have_units; /* on the next line */
	bool follows_empty_line, is_in_doubt;
	bool is_ending, has_ended; /* with the line in hand; before it */
	struct reading reading;
};

struct place {
	struct text_table *table; /* or NULL */
	size_t field;
};

#define ANY_FIELD SIZE_MAX

struct column {
	struct place nearest;
	struct place earlier; /* a remark that holds the name may have interrupted this table */
	bool had_rows; /* it had, before the nearest header */
	bool has_other_layouts;
	size_t header_line;
};

struct column_finder {
	struct arena *arena;
	const char *split;
	struct column *columns;
	size_t count, line_number;
	struct map by_name;
	char telling_bytes[UCHAR_MAX + 2]; /* each name holds one of this string's */
	struct {
		VEC_OF(struct text_table *);
	} open, spare;
	struct slice moved_line; /* the line in hand, if it has moved */
	bool has_new_header;
};

struct column_finder *column_finder_new(size_t room, const char *split, struct arena *arena)
{
	struct column_finder *finder = ARENA_NEW(arena, struct column_finder);

	finder->arena = arena;
	finder->split = split;
	finder->columns = ARENA_ARRAY(arena, struct column, room);
	return finder;
}

size_t column_finder_add(struct column_finder *finder, const char *name)
{
	struct column *column = map_get(&finder->by_name, slice_of(name));
	const char *rare = name + strspn(name, "0123456789.+-eE ,");
	const char *telling = *rare ? rare : name;

	if (!column) {
		column = &finder->columns[finder->count++];
		map_put(finder->arena, &finder->by_name, slice_of(name), column);
	}
	if (!strchr(finder->telling_bytes, *telling))
		finder->telling_bytes[strlen(finder->telling_bytes)] = *telling;
	return (size_t)(column - finder->columns);
}

static bool fits(const struct text_table *table, const struct row_shape *shape)
{
	return shape->cells == table->width ||
	       (shape->ends_in_separator && shape->cells == table->width + 1);
}

static bool has_number(struct slice line)
{
	struct number_scanner scanner = number_scanner_for(line);
	struct decimal number;

	return scan_number(&scanner, &number);
}

static struct row_shape shape_under(struct text_table *table, struct slice line)
{
	const struct row_shape shape = row_shape_of(line, table->separator);

	if (table->last_row > 0 || shape.cells != 1 || table->width == 1)
		return shape;
	/* As in "# step, energy" over rows with no commas. */
	const struct row_shape by_blanks = row_shape_of(line, BY_WHITE_SPACE);

	if (!fits(table, &by_blanks) || by_blanks.starts_with_word || by_blanks.numbers == 0)
		return shape;
	table->separator = BY_WHITE_SPACE;
	return by_blanks;
}

static struct reading read_row(struct text_table *table, const struct row_shape *shape,
			       size_t line_number)
{
	table->has_labels = table->last_row == 0 ? shape->starts_with_word : table->has_labels;
	table->is_in_doubt |= (table->follows_empty_line && table->last_row > 0) ||
			      (shape->starts_with_word && !table->has_labels);
	table->follows_empty_line = table->may_have_units = false;
	table->last_row = line_number;
	table->other_width = 0;
	return (struct reading){ table->is_in_doubt ? IN_DOUBT : SURELY, true, table->width };
}

static struct reading read_other_line(struct text_table *table, struct slice line,
				      const struct row_shape *shape)
{
	const struct slice text = trim(line);

	if (text.len == 0) {
		table->follows_empty_line = true;
		table->may_have_units = false;
		return (struct reading){ SURELY_NOT };
	}
	/* Such a line may itself be a row of totals. */
	table->is_ending = table->follows_empty_line && is_letter(text.ptr[0]);
	if (has_number(line)) {
		table->is_in_doubt |= shape->starts_with_word;
		if (shape->cells != table->other_width)
			return (struct reading){ IN_DOUBT, false, shape->cells };
	} else if (shape->words > 0) {
		const size_t width = header_width(header_names_of(line, table->separator));

		table->is_in_doubt |=
			width > 0 && !(table->may_have_units && width == table->width);
		table->other_width = width == table->width ? 0 : width;
		table->may_have_units = false;
	}
	return (struct reading){ SURELY_NOT };
}

static struct reading read_line(struct text_table *table, struct slice line, size_t line_number)
{
	table->has_ended = table->is_ending;
	if (table->has_ended)
		return (struct reading){ SURELY_NOT };
	const struct row_shape shape = shape_under(table, line);

	return fits(table, &shape) && (shape.numbers > 0 || has_number(line)) ?
		       read_row(table, &shape, line_number) :
		       read_other_line(table, line, &shape);
}

/* Returns whether any table reads it otherwise than the line before. */
static bool read_under_open_tables(struct column_finder *finder, struct slice line)
{
	bool has_changed = false;
	size_t kept = 0;

	for (size_t i = 0; i < finder->open.len; i++) {
		struct text_table *table = finder->open.items[i];
		const struct reading before = table->reading;

		if (table->users == 0) {
			VEC_PUSH(finder->arena, &finder->spare, table);
			continue;
		}
		table->reading = read_line(table, line, finder->line_number);
		has_changed |= before.certainty != table->reading.certainty ||
			       before.cells != table->reading.cells;
		if (!table->has_ended)
			finder->open.items[kept++] = table;
	}
	finder->open.len = kept;
	return has_changed;
}

static void set_place(struct column_finder *finder, struct place *place, struct place to)
{
	if (to.table)
		to.table->users++;
	if (place->table && --place->table->users == 0 && place->table->has_ended)
		VEC_PUSH(finder->arena, &finder->spare, place->table);
	*place = to;
}

static bool may_go_on(struct place place)
{
	return place.table && !place.table->has_ended && !place.table->follows_empty_line;
}

static bool is_same_layout(struct place a, struct place b)
{
	return a.table->separator == b.table->separator && a.table->width == b.table->width &&
	       a.field == b.field;
}

static void give_header(struct column_finder *finder, struct column *column, struct place header)
{
	const struct place old = column->nearest;
	struct place earlier = may_go_on(column->earlier) ? column->earlier : (struct place){ 0 };

	if (old.table && !is_same_layout(old, header)) {
		column->has_other_layouts = true;
		if (may_go_on(old) &&
		    (!earlier.table || old.table->last_row > earlier.table->last_row))
			earlier = old;
		else if (may_go_on(old) && old.table->last_row > 0 &&
			 old.table->last_row == earlier.table->last_row)
			earlier.field = ANY_FIELD;
	}
	if (earlier.table && is_same_layout(earlier, header))
		earlier = may_go_on(old) && old.table->last_row > 0 ? old : (struct place){ 0 };
	column->had_rows = earlier.table && earlier.table->last_row > 0;
	column->header_line = finder->line_number;
	set_place(finder, &column->earlier, earlier);
	set_place(finder, &column->nearest, header);
}

static struct text_table *open_table(struct column_finder *finder, struct header_names names,
				     const char *separator)
{
	struct text_table *table = finder->spare.len > 0 ?
					   finder->spare.items[--finder->spare.len] :
					   ARENA_NEW(finder->arena, struct text_table);

	*table = (struct text_table){ separator, header_width(names),
				      .may_have_units = names.cells.separator.len > 0 };
	VEC_PUSH(finder->arena, &finder->open, table);
	finder->has_new_header = true;
	return table;
}

static void find_names(struct column_finder *finder, struct header_names names,
		       const char *separator)
{
	struct header_names rest = names;
	struct text_table *table = NULL;
	struct slice name;

	for (size_t field = 0; header_next_name(&rest, &name); field++) {
		struct column *column = map_get(&finder->by_name, name);

		if (!column || column->header_line == finder->line_number)
			continue;
		table = table ? table : open_table(finder, names, separator);
		give_header(finder, column, (struct place){ table, field });
	}
}

static void find_headers(struct column_finder *finder, struct slice line)
{
	const char *separators[MAX_HEADER_SEPARATORS];
	const char *telling = finder->telling_bytes;

	while (*telling && !memchr(line.ptr, *telling, line.len))
		telling++;
	if (!*telling)
		return;
	const size_t count = header_separators(separators, line, finder->split);
	struct header_names with_units = header_names_of(line, BY_WHITE_SPACE);

	for (size_t i = 0; i < count; i++)
		find_names(finder, header_names_of(line, separators[i]), separators[i]);
	with_units.skips_units = false;
	find_names(finder, with_units, BY_WHITE_SPACE);
}

bool column_finder_next(struct column_finder *finder, struct slice line, bool has_moved)
{
	const bool follows_header = finder->has_new_header;

	finder->line_number++;
	finder->has_new_header = false;
	finder->moved_line = has_moved ? line : (struct slice){ 0 };
	const bool has_changed = read_under_open_tables(finder, line);

	find_headers(finder, line);
	return has_changed || has_moved || follows_header || finder->has_new_header;
}

/* From where the column is if counted from one end, to where it is if counted from the other. */
static struct cell_range possible_cells(struct place place, size_t cells, enum certainty certainty)
{
	if (certainty == SURELY_NOT || place.field == ANY_FIELD)
		return (struct cell_range){ .certainty = certainty };
	const size_t width = place.table->width;
	const size_t first = place.field - (cells < width ? MIN(width - cells, place.field) : 0);
	const size_t last = place.field + (cells > width ? cells - width : 0);

	return (struct cell_range){ place.table->separator, (uint32_t)first, (uint32_t)last,
				    certainty };
}

static struct cell_range guess_cells(const struct column *column, struct slice line)
{
	const struct text_table *table = column->nearest.table;

	if (!table || column->has_other_layouts)
		return (struct cell_range){ .certainty = IN_DOUBT };
	return possible_cells(column->nearest, row_shape_of(line, table->separator).cells,
			      IN_DOUBT);
}

void column_places(struct cell_range out[MAX_COLUMN_PLACES], const struct column_finder *finder,
		   size_t index)
{
	static const struct reading none = { SURELY_NOT };
	const struct column *column = &finder->columns[index];
	struct reading nearest = column->nearest.table ? column->nearest.table->reading : none;
	struct reading earlier = column->earlier.table ? column->earlier.table->reading : none;

	if (nearest.is_row && earlier.is_row && column->had_rows)
		nearest.certainty = IN_DOUBT;
	else if (nearest.is_row)
		earlier = none;
	out[0] = finder->moved_line.ptr ?
			 guess_cells(column, finder->moved_line) :
			 possible_cells(column->nearest, nearest.cells, nearest.certainty);
	out[1] = possible_cells(column->earlier, earlier.cells, MIN(earlier.certainty, IN_DOUBT));
}

bool column_is_named(const struct column_finder *finder, size_t index)
{
	return finder->columns[index].nearest.table;
}
