/* source.h: reading the values of a table or an array in pieces.
 *
 * A table that has a source describes its columns, but they hold no values.  Its rows are the
 * elements of an array, with the last index varying fastest, and a piece is a box in that array.
 * Boxes follow the chunks that a file is stored in, so that each chunk is decoded once. */
#ifndef TABLE_BINARY_SOURCE_H
#define TABLE_BINARY_SOURCE_H

#include "table/table.h"

enum { MAX_RANK = 32 };

/* Along each axis, `size` indices from `start` on.  With no axis, it is one value. */
struct box {
	size_t rank;
	uint64_t start[MAX_RANK], size[MAX_RANK];
};

struct box whole_box(const uint64_t *shape, size_t rank);
size_t box_count(const struct box *box);

/* The row, in an array of that shape, of the box's element `index`. */
size_t box_row(const struct box *box, const uint64_t *shape, size_t index);

/* Some rows of a table, for one thread.  Its memory serves for one box after another. */
struct piece {
	struct table table;
	struct arena *arena; /* reset for each box */
	struct buffer received, decoded, gathered; /* room for the source's steps */
};

void piece_init(struct piece *piece);
void piece_release(struct piece *piece);

struct source {
	/* Give the piece's columns their values (stored.h), which must be aligned.  Threads may
	 * call this at once.  An error need not name the file. */
	int (*read)(const struct source *source, const struct box *box, struct piece *piece,
		    struct error *err);
	const uint64_t *shape;
	size_t rank;
	size_t row_size; /* about how many bytes a row takes while it is read */

	/* The box that is best read at once, or NULL.  A source that has none is asked only for
	 * runs of consecutive rows, from box_row(box, shape, 0) on, unless it `takes_any_box`. */
	const uint64_t *chunk;
	bool takes_any_box;
	bool is_serial; /* one thread asks for the runs in order, though it may start again */
};

/* `table` is stored by column.  If it has no source, the box is a run of an array of that shape. */
int piece_read(struct piece *piece, const struct table *table, const uint64_t *shape,
	       const struct box *box, struct error *err);

/* Give `table` all its values in `arena`, in place of its source if it has one. */
int table_load(struct table *table, struct arena *arena, struct error *err);

/* How an array is cut into pieces. */
struct tiling {
	const uint64_t *shape;
	size_t rank;
	uint64_t tile[MAX_RANK];
	size_t count; /* of pieces */
	size_t threads; /* that are worth having, and fit in memory */
};

/* For reading two tables in step, or one if both are the same.  With `in_order`, the pieces are
 * consecutive runs, for one thread. */
struct tiling tiling_for(const struct table *a, const struct table *b, const uint64_t *shape,
			 size_t rank, bool in_order);
struct box tiling_box(const struct tiling *tiling, size_t index);

/* Copy the elements of a box of that size.  A step is the bytes from one index to the next. */
void copy_box(char *to, const size_t *to_steps, const char *from, const size_t *from_steps,
	      const uint64_t *size, size_t rank, size_t element_size);

/* The steps of an array with no gaps. */
void dense_steps(size_t *out, const uint64_t *shape, size_t rank, size_t element_size);

#endif
