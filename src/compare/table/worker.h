/* worker.h: one thread's share of the rows of two tables.  For this folder alone. */
#ifndef COMPARE_TABLE_WORKER_H
#define COMPARE_TABLE_WORKER_H

#include "compare/table/tables.h"
#include "table/binary/source.h"

/* Which actual row goes with each standard row.  Both are known by their selected positions. */
struct pairing {
	const struct table_pair *tables;
	uint32_t *partners; /* NO_ROW for none; NULL if they pair off in order */
	size_t count; /* of standard positions to visit */
	const struct tiling
		*tiling; /* if they are stored tables that are read in step, else NULL */
	bool needs_values; /* even of cells that are written alike */
	bool skips_identical; /* rows of the same bytes */
	bool may_hold_lists; /* both tables */
};

/* What a worker has found in one column. */
struct column_movement {
	struct movement *movement; /* NULL until a cell differs */
	unsigned unworded; /* a bit for each example that is in the rows in hand */
};

struct worker {
	const struct pairing *pairing;
	size_t start, end; /* positions, or pieces of the tiling */
	struct content_findings findings;
	struct difference found;
	int result;

	/* The rows in hand: the pairing's tables, or the pieces of them in `box`. */
	const struct table_pair *tables;
	const struct box *box;

	struct row standard, actual;
	const struct column_pair *columns; /* the cell being compared */

	struct column_movement *movements; /* NULL until a cell differs */
	size_t quoting_row; /* the standard row, from 1, that the next member is about */
	bool quotes_only_text;

	/* The worst number so far, which is worded only when the rows in hand are done. */
	size_t worst_standard, worst_actual;
	const struct column_pair *worst_columns;
	struct scalar_verdict worst;

	struct error err; /* last, to keep two workers' busy members off one cache line */
};

/* Compare the cells of the loaded rows in the worker's `columns`. */
int compare_cell(struct worker *worker);

/* Word the worst value and the examples that were found in the rows in hand. */
void describe_findings(struct worker *worker);

/* "row id=4", "[3,4]" or "row 4".  `index` is the row's place in the whole table. */
const char *name_of_row(const struct table_pair *tables, const struct row *row, size_t index,
			struct arena *arena);

/* pieces.c: the worker's share of the pairing's tiling. */
int compare_pieces(struct worker *worker);

#endif
