#include "table/binary/source.h"

#include "base/machine.h"
#include "table/stored.h"

enum {
	PIECE_BYTES = 1 << 18, /* two of them stay in a core's cache */
	MAX_PIECE_BYTES = 1 << 23, /* unless one chunk is larger */
	BYTES_FOR_THREADS = 1 << 26,
	BUFFERS_PER_THREAD = 4, /* each side's chunk, and its values */
	MIN_BYTES_PER_THREAD = 1 << 19,
	TEXT_CELL_BYTES = 32,
};

struct box whole_box(const uint64_t *shape, size_t rank)
{
	struct box box = { rank };

	for (size_t axis = 0; axis < rank; axis++)
		box.size[axis] = shape[axis];
	return box;
}

static size_t product(const uint64_t *sizes, size_t rank)
{
	size_t count = 1;

	for (size_t axis = 0; axis < rank; axis++)
		count *= sizes[axis];
	return count;
}

size_t box_count(const struct box *box)
{
	return product(box->size, box->rank);
}

size_t box_row(const struct box *box, const uint64_t *shape, size_t index)
{
	size_t row = 0, step = 1;

	for (size_t axis = box->rank; axis-- > 1; step *= shape[axis]) {
		row += (box->start[axis] + index % box->size[axis]) * step;
		index /= box->size[axis];
	}
	return box->rank > 0 ? row + (box->start[0] + index) * step : 0;
}

void piece_init(struct piece *piece)
{
	*piece = (struct piece){ .arena = arena_new() };
}

void piece_release(struct piece *piece)
{
	arena_free(piece->arena);
	buffer_release(&piece->received);
	buffer_release(&piece->decoded);
	buffer_release(&piece->gathered);
}

static void skip_rows(struct column *column, size_t count)
{
	const size_t size = datatype_size(stored_datatype(column));

	column->values = (const char *)column->values + count * (size ? size : sizeof(uint64_t));
	if (column->masked)
		column->masked += count;
}

int piece_read(struct piece *piece, const struct table *table, const uint64_t *shape,
	       const struct box *box, struct error *err)
{
	arena_reset(piece->arena);
	piece->table = (struct table){
		.path = table->path,
		.columns = ARENA_ARRAY(piece->arena, struct column, table->column_count),
		.column_count = table->column_count,
		.row_count = box_count(box),
	};
	for (size_t i = 0; i < table->column_count; i++) {
		piece->table.columns[i] = table->columns[i];
		if (!table->source)
			skip_rows(&piece->table.columns[i], box_row(box, shape, 0));
	}
	if (table->source && table->source->read(table->source, box, piece, err) < 0)
		return error_set(err, IN_FILE(table->path), "%s", err->message);
	return 0;
}

static void release_piece(void *piece)
{
	piece_release(piece);
}

int table_load(struct table *table, struct arena *arena, struct error *err)
{
	const struct source *const source = table->source;

	if (!source)
		return 0;
	if (table->row_count > TABLE_MAX_ROWS)
		return error_set(err, IN_FILE(table->path),
				 "a table that is read whole can have at most %d rows",
				 TABLE_MAX_ROWS);
	const struct box box = whole_box(source->shape, source->rank);
	struct piece *const piece = ARENA_NEW(arena, struct piece);

	piece_init(piece);
	arena_defer(arena, release_piece, piece);
	if (table->row_count > 0 && piece_read(piece, table, source->shape, &box, err) < 0)
		return -1;
	if (table->row_count > 0)
		table->columns = piece->table.columns;
	table->source = NULL;
	return table_index_names(table, IN_FILE(table->path), arena, err);
}

static size_t row_size_of(const struct table *table)
{
	size_t size = table->source ? table->source->row_size : 0, cells = 0;

	for (size_t i = 0; i < table->column_count; i++) {
		const size_t cell = datatype_size(stored_datatype(&table->columns[i]));

		cells += cell ? cell : TEXT_CELL_BYTES;
	}
	return MAX(MAX(size, cells), 1);
}

static bool takes_only_runs(const struct table *table)
{
	return !table->source || (!table->source->chunk && !table->source->takes_any_box);
}

static bool is_serial(const struct table *table)
{
	return table->source && table->source->is_serial;
}

/* Make the tile hold a chunk of the table, and return how many of the array's rows that has. */
static size_t cover_chunk(struct tiling *tiling, const struct table *table)
{
	const uint64_t *const chunk = table->source ? table->source->chunk : NULL;
	size_t count = 1;

	for (size_t axis = 0; chunk && axis < tiling->rank; axis++) {
		const uint64_t size = MIN(chunk[axis], tiling->shape[axis]);

		tiling->tile[axis] = MAX(tiling->tile[axis], size);
		count *= size;
	}
	return count;
}

/* After the first axis along which a run has several indices, it has them all. */
static void make_run(struct tiling *tiling)
{
	for (size_t axis = 1; axis < tiling->rank; axis++)
		if (product(tiling->tile, axis) > 1)
			tiling->tile[axis] = tiling->shape[axis];
}

/* Growing and shrinking both keep a run a run. */
static void grow_tile(struct tiling *tiling, size_t rows)
{
	for (size_t axis = tiling->rank; axis-- > 0;) {
		const size_t factor = MAX(rows / product(tiling->tile, tiling->rank), 1);

		tiling->tile[axis] = MIN(tiling->tile[axis] * factor, tiling->shape[axis]);
		if (tiling->tile[axis] < tiling->shape[axis])
			return;
	}
}

static void shrink_run(struct tiling *tiling, size_t rows)
{
	for (size_t axis = 0; axis < tiling->rank; axis++) {
		const size_t rest = product(tiling->tile + axis + 1, tiling->rank - axis - 1);

		tiling->tile[axis] = MIN(tiling->tile[axis], MAX(rows / rest, 1));
	}
}

/* Where the two sides' chunks lie across each other, a cube cuts through the fewest of them. */
static void shrink_box(struct tiling *tiling, size_t rows)
{
	while (product(tiling->tile, tiling->rank) > rows) {
		uint64_t *longest = tiling->tile;

		for (size_t axis = 1; axis < tiling->rank; axis++)
			if (tiling->tile[axis] > *longest)
				longest = &tiling->tile[axis];
		*longest = (*longest + 1) / 2;
	}
}

static size_t tiles_along(const struct tiling *tiling, size_t axis)
{
	return (tiling->shape[axis] + tiling->tile[axis] - 1) / tiling->tile[axis];
}

static size_t threads_for(const struct tiling *tiling, size_t row_size)
{
	const size_t piece = product(tiling->tile, tiling->rank) * row_size;
	const size_t worth = product(tiling->shape, tiling->rank) * row_size / MIN_BYTES_PER_THREAD;
	const size_t most =
		MIN(MIN(worth, tiling->count), BYTES_FOR_THREADS / BUFFERS_PER_THREAD / piece);

	return most > 1 ? MIN(most, usable_cores()) : 1;
}

struct tiling tiling_for(const struct table *a, const struct table *b, const uint64_t *shape,
			 size_t rank, bool in_order)
{
	const size_t row_size = MAX(row_size_of(a), row_size_of(b));
	struct tiling tiling = { shape, rank, .threads = 1 };

	for (size_t axis = 0; axis < rank; axis++)
		if (shape[axis] == 0)
			return tiling;
	for (size_t axis = 0; axis < rank; axis++)
		tiling.tile[axis] = 1;
	const size_t chunk_a = cover_chunk(&tiling, a), chunk_b = cover_chunk(&tiling, b);
	const size_t max_rows = MAX(MAX(chunk_a, chunk_b), MAX_PIECE_BYTES / row_size);

	in_order |= is_serial(a) || is_serial(b);
	if (in_order || takes_only_runs(a) || takes_only_runs(b)) {
		make_run(&tiling);
		shrink_run(&tiling, max_rows);
	} else {
		shrink_box(&tiling, max_rows);
	}
	grow_tile(&tiling, PIECE_BYTES / row_size);
	tiling.count = 1;
	for (size_t axis = 0; axis < rank; axis++)
		tiling.count *= tiles_along(&tiling, axis);
	if (!in_order)
		tiling.threads = threads_for(&tiling, row_size);
	return tiling;
}

struct box tiling_box(const struct tiling *tiling, size_t index)
{
	struct box box = { tiling->rank };

	for (size_t axis = tiling->rank; axis-- > 0; index /= tiles_along(tiling, axis)) {
		box.start[axis] = index % tiles_along(tiling, axis) * tiling->tile[axis];
		box.size[axis] = MIN(tiling->tile[axis], tiling->shape[axis] - box.start[axis]);
	}
	return box;
}

/* With a constant `size`, each copy is one instruction. */
static inline void copy_spaced(char *to, size_t to_step, const char *from, size_t from_step,
			       size_t count, size_t size)
{
	for (size_t i = 0; i < count; i++)
		memcpy(to + i * to_step, from + i * from_step, size);
}

void copy_box(char *to, const size_t *to_steps, const char *from, const size_t *from_steps,
	      const uint64_t *size, size_t rank, size_t element_size)
{
	for (; rank > 0; rank--) {
		const size_t last = rank - 1;

		if (size[last] != 1 &&
		    (to_steps[last] != element_size || from_steps[last] != element_size))
			break;
		element_size *= size[last];
	}
	if (rank == 0)
		memcpy(to, from, element_size);
	else if (rank == 1 && element_size == sizeof(double))
		copy_spaced(to, *to_steps, from, *from_steps, *size, sizeof(double));
	else if (rank == 1 && element_size == sizeof(float))
		copy_spaced(to, *to_steps, from, *from_steps, *size, sizeof(float));
	else
		for (size_t i = 0; i < *size; i++)
			copy_box(to + i * *to_steps, to_steps + 1, from + i * *from_steps,
				 from_steps + 1, size + 1, rank - 1, element_size);
}

void dense_steps(size_t *out, const uint64_t *shape, size_t rank, size_t element_size)
{
	for (size_t axis = rank; axis-- > 0; element_size *= shape[axis])
		out[axis] = element_size;
}
