/* columns.h: read column text, the data files of .check tests, a row at a time.
 *
 * Comments, empty lines and lines of only blanks or separators are passed over.  Punctuation marks
 * are fields too, so in `1,2` the 2 is the third.  A reader holds only one block of its file, and
 * lives as long as its arena. */
#ifndef TABLE_COLUMNS_COLUMNS_H
#define TABLE_COLUMNS_COLUMNS_H

#include "base/error.h"
#include "base/string_list.h"

enum field_kind {
	FIELD_NUMBER,
	FIELD_OVERFLOW, /* a number too large for a double */
	FIELD_QUOTED,
	FIELD_WORD,
	FIELD_SEPARATOR, /* , ; or | */
	FIELD_MARK,
};

struct column_field {
	struct slice text; /* as written, with any quotes */
	double number;
	enum field_kind kind;
	unsigned tabs; /* before it on its line */
};

struct field_indexes {
	VEC_OF(size_t);
};

/* It has at least one field. */
struct field_row {
	VEC_OF(struct column_field);
	unsigned long line;
	unsigned tabs;
	bool has_other_cells; /* by separators or tabs, its cells are not simply its fields */

	/* Fields that touch make a cell, as those of 2024-01-31 do, and separators, which are cells
	 * too, cut the row into parts.  These hold each cell's first field and each part's first
	 * cell, and then the same of one more.  A row of only numbers leaves them empty. */
	struct field_indexes cells, parts;

	/* If the row seems to use decimal commas: the first number that has one, as written, and
	 * the index of its first field (else SIZE_MAX).  Fields from there on are not what was
	 * meant. */
	struct slice decimal_comma;
	size_t decimal_comma_at;
	bool is_ambiguous; /* all of it is like `1,5`, and no legend says which is meant */
};

/* The first line, if it holds more than numbers and separators. */
struct legend {
	struct strings names; /* one for each column, separators included, without quotes */
	struct field_row row; /* the same line read as data, which it may be: `mass 1` */
	bool is_data; /* it has numbers, and just where the first row has them */
	bool is_comma_separated;
	const struct legend *above; /* after columns_pass_titles(): the line before; or NULL */
};

struct columns_reader;

/* Both read as far as the legend.  `text` is borrowed, and `name` is for messages. */
int columns_open(struct columns_reader **out, const char *path, const char *name,
		 struct arena *arena, struct error *err);
int columns_open_text(struct columns_reader **out, struct slice text, const char *name,
		      struct arena *arena, struct error *err);

/* Straight after opening: while the next line has no number either, make that the legend. */
int columns_pass_titles(struct columns_reader *reader, struct arena *arena, struct error *err);

/* NULL if there is none. */
const struct legend *columns_legend(const struct columns_reader *reader);

/* The next row, valid until the next call; or NULL at the end. */
int columns_next(const struct field_row **out, struct columns_reader *reader, struct error *err);

/* The index of the first name equal to `name`; else of the only one that goes on from it with a
 * mark, as `sig(MPa)` does from `sig`. */
bool legend_find(const struct legend *legend, const char *name, size_t *index);

/* Where a name stands in one part of the legend. */
struct part_place {
	size_t part, cell;
	size_t width; /* the legend's cells in that part; 0 if there is no such place */
	size_t units, earlier_units; /* of those, the ones like the [s] of `time [s]` */
	bool ends_part; /* so all the rest of a row's part is under this name */
};

/* Where a name stands, in terms that hold for rows with dates, text or empty cells. */
struct cell_place {
	const struct field_row *legend;
	struct part_place by_separators, by_tabs;
	size_t field_count; /* the legend's, if each name is one field and no separator; else 0 */
	bool may_be_aligned; /* the legend has two tabs in a row between names */
};

enum cell_doubt {
	DOUBT_NONE,
	DOUBT_UNEVEN, /* the row has more or fewer cells than there are names */
	DOUBT_RUN_TOGETHER, /* earlier cells seem to have, as in 1.5-2.5 */
	DOUBT_TABS, /* they may align the cells or stand round empty ones */
};

struct field_span {
	size_t first, count;
	enum cell_doubt doubt;
};

/* The place of the name at `index`. */
struct cell_place legend_place(const struct legend *legend, size_t index);

/* The place of all that stands between two separators or tabs, if that is `heading`. */
bool legend_find_heading(const struct legend *legend, const char *heading, struct cell_place *out);

/* The fields, if any, that a row has at a place. */
struct field_span columns_cell(const struct field_row *row, const struct cell_place *place);

/* The field that starts the row's cell of that index, if the row is counted as a spreadsheet would:
 * by its separators, or else by its tabs.  It is `index` itself in a row that has neither, and
 * SIZE_MAX for a cell that is empty or missing. */
size_t columns_cell_field(const struct field_row *row, size_t index);

/* Whether `count` fields start with two numbers of a Fortran record that touch: 1.5-2.5. */
bool columns_run_together(const struct column_field *fields, size_t count);

/* The length, with both quotes, of the string that starts `text`, which is not empty; or 0.  It
 * closes on its line, at the first like quote after an even number of backslashes. */
size_t columns_quoted_len(struct slice text);

#endif
