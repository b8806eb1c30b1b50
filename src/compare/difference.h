/* difference.h: what a comparison found, whatever was compared.  It all lives in one arena. */
#ifndef COMPARE_DIFFERENCE_H
#define COMPARE_DIFFERENCE_H

#include "base/string_list.h"
#include "compare/movement.h"

enum shape { SHAPE_TEXT, SHAPE_BYTES, SHAPE_TABLE, SHAPE_TREE, SHAPE_FOLDER };

/* One value that differs: a number out of tolerance, a cell, or a path in a tree. */
struct discrepancy {
	const char *where; /* "line 12, word 3", "row 4, column energy", "solver.steps[2]" */
	const char *standard, *actual; /* as written; NULL on the side that lacks it */
	bool is_numeric;
	double error, limit; /* |actual - standard|, and the most that would have passed */
};

enum { MAX_LISTED_VALUES = 100 }; /* of a table or a tree */

/* The first few, and the count and worst of all. */
struct discrepancies {
	VEC_OF(struct discrepancy);
	size_t total;
	bool is_abridged; /* some of those listed are too large to be written out */
	struct discrepancy worst; /* the number furthest past its limit; no `where` if none */
};

struct differences {
	VEC_OF(struct difference *);
};

struct difference {
	enum shape shape;
	bool same;
	bool is_one_sided; /* a file that only one side has */
	bool compared_nothing; /* the rules left nothing of a standard that has something */
	struct strings notes; /* in words: "the actual text lacks the final newline" */
	struct discrepancies values;
	struct movements movements; /* of a table or a tree: all of `values`, by quantity */
	double tolerance_used; /* the largest error over its limit, if the request asked */
	const char *format; /* in which a table or a tree was read */
	const struct text_difference *text; /* SHAPE_TEXT: the filtered lines and the hunks */
	const struct advice *advice; /* NULL unless a caller adds it, for its writers */

	/* Of a folder: every file that was not left out, in order of `name`.  One that could not be
	 * compared has `trouble` and is not `same`, and then the folder has `trouble` too.  Only
	 * files that differ keep more than their name, shape, notes and tolerance used. */
	struct differences files;
	const char *name;
	const char *trouble; /* why this file could not be compared, or NULL */
};

#endif
