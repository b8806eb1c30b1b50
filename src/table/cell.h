/* cell.h: one value of a table, or a scalar of a tree.  It borrows its text. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include "number/scan.h"
#include "table/datatype.h"
#include "table/tree.h"

enum cell_kind {
	CELL_MASKED, /* empty or null */
	CELL_BOOL,
	CELL_NUMBER,
	CELL_STRING,
	CELL_JSON, /* of a column with a subtype; json_read() accepts its text */
};

struct cell {
	enum cell_kind kind;
	bool is_exact; /* a number whose text says more than `number` may: an integer, a decimal */
	enum datatype precision; /* of a number that has no text */
	double number; /* rounded to the column's precision; 0 or 1 for a bool */
	struct slice text; /* as written, less quotes; NULL for a float stored in binary */
};

#define MASKED_CELL ((struct cell){ CELL_MASKED, .text = { "", 0 } })

/* Empty text is masked, and text that is no value of the type is a string.  Under DATATYPE_ANY the
 * cell has the kind that its text looks like. */
struct cell cell_of_text(struct slice text, enum datatype type);

/* Whether `text` is a number with a comma for its point. */
bool has_decimal_comma(struct slice text);

struct cell cell_of_tree(const struct tree *scalar);

/* The text of any cell: a binary float gets the shortest that reads back the same. */
const char *cell_text(struct arena *arena, struct cell cell);

/* Whether two cells mean the same.  Integers of any size are compared exactly; NaN equals NaN. */
bool cells_equal(struct cell a, struct cell b);

/* A hash that is the same for equal cells. */
uint64_t cell_hash(uint64_t earlier, struct cell cell);

/* Whether a number is so large that doubles skip some of the integers near it. */
static inline bool is_beyond_doubles(double number)
{
	return number >= 0x1p53 || number <= -0x1p53;
}

#endif
