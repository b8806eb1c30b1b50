#include "table/keys.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/machine.h"

enum { SIDES = 2, LOOKAHEAD = 16 };

struct keyed_rows {
	const struct row_selection *rows;
	const struct column_list *key;
};

/* Positions run through the first side's rows and on through the second's. */
struct search {
	struct keyed_rows sides[SIDES];
	size_t count;
	uint32_t *hashes, *first_alike;

	/* A number that stands for the key and for no other, or 0, so that most rows need not be
	 * read again.  NULL unless the key is one column, typed on both sides or on neither. */
	uint64_t *codes;
	size_t workers;
};

/* A window on the key at any position. */
struct key_view {
	struct row rows[SIDES];
	const struct row *row;
	const struct column_list *key;
};

static void view_init(struct key_view *view, const struct search *search)
{
	for (size_t side = 0; side < SIDES; side++)
		row_init(&view->rows[side], search->sides[side].rows->table);
}

static void view_release(struct key_view *view)
{
	for (size_t side = 0; side < SIDES; side++)
		row_release(&view->rows[side]);
}

static void view_load(struct key_view *view, const struct search *search, size_t position)
{
	const size_t first_count = search->sides[0].rows->count, side = position >= first_count;

	row_load(&view->rows[side],
		 selected_row(search->sides[side].rows, position - side * first_count));
	view->row = &view->rows[side];
	view->key = search->sides[side].key;
}

static struct cell key_cell(const struct key_view *view, size_t index)
{
	const struct column *const column = view->key->items[index];

	if (column->datatype == DATATYPE_ANY)
		return (struct cell){ CELL_STRING, .text = row_text(view->row, column) };
	return row_cell(view->row, column);
}

/* Long decimals that share a double would all share a hash.  Zeros are left out, since equal
 * numbers may have more or fewer. */
static uint64_t hash_of_key_cell(uint64_t earlier, struct cell cell)
{
	uint64_t digits = 0;
	size_t count = 0;

	for (size_t i = 0; cell.is_exact && i < cell.text.len && (cell.text.ptr[i] | ' ') != 'e';
	     i++) {
		const bool counts = cell.text.ptr[i] > '0' && cell.text.ptr[i] <= '9';

		count += counts || (count > 0 && cell.text.ptr[i] == '0');
		if (counts && count > DBL_DIG)
			digits = digits * 31 + count * (uint64_t)cell.text.ptr[i];
	}
	return cell_hash(earlier + (is_beyond_doubles(cell.number) ? 0 : digits), cell);
}

static bool is_untyped(const struct column_list *key)
{
	return key->items[0]->datatype == DATATYPE_ANY;
}

static uint64_t code_of_digits(struct slice text)
{
	enum { MAX_DIGITS = 18 };
	uint64_t code = 1; /* in front, so that leading zeros count */

	for (size_t i = 0; i < text.len; i++) {
		if (i == MAX_DIGITS || !is_digit(text.ptr[i]))
			return 0;
		code = code * 10 + (uint64_t)(text.ptr[i] - '0');
	}
	return code;
}

/* A short ASCII text takes seven bits a character, under a top bit that digits never reach. */
static uint64_t code_of_text(struct slice text)
{
	enum { BITS = 7, MAX_CHARACTERS = 63 / BITS };
	uint64_t code = 0;

	if (text.len > MAX_CHARACTERS)
		return code_of_digits(text);
	for (size_t i = 0; i < text.len; i++) {
		const unsigned char byte = (unsigned char)text.ptr[i];

		if (byte == 0 || byte >> BITS)
			return 0;
		code = code << BITS | byte;
	}
	return code | UINT64_C(1) << 63;
}

/* No two decimals of DBL_DIG digits share a normal double. */
static uint64_t code_of_number(struct cell cell)
{
	uint64_t code = 0;

	if (cell.kind == CELL_NUMBER && isnormal(cell.number) && !is_beyond_doubles(cell.number) &&
	    (!cell.is_exact || cell.text.len <= DBL_DIG))
		memcpy(&code, &cell.number, sizeof(code));
	return code;
}

static void hash_share(void *context, size_t worker)
{
	const struct search *const search = context;
	struct key_view view;

	view_init(&view, search);
	for (size_t position = search->count * worker / search->workers;
	     position < search->count * (worker + 1) / search->workers; position++) {
		uint64_t hash = 0;

		view_load(&view, search, position);
		for (size_t i = 0; i < view.key->len; i++) {
			const struct cell cell = key_cell(&view, i);

			hash = hash_of_key_cell(hash, cell);
			if (search->codes)
				search->codes[position] = is_untyped(view.key) ?
								  code_of_text(cell.text) :
								  code_of_number(cell);
		}
		search->hashes[position] = (uint32_t)hash;
	}
	view_release(&view);
}

static bool keys_equal(struct key_view views[2], const struct search *search, size_t a, size_t b)
{
	if (search->codes && search->codes[a] && search->codes[a] == search->codes[b])
		return true;
	view_load(&views[0], search, a);
	view_load(&views[1], search, b);
	for (size_t i = 0; i < views[0].key->len; i++)
		if (!cells_equal(key_cell(&views[0], i), key_cell(&views[1], i)))
			return false;
	return true;
}

/* Equal keys have equal hashes, so each worker takes a range of hashes and a table of its own. */
static size_t worker_for(const struct search *search, uint32_t hash)
{
	return (size_t)((uint64_t)hash * search->workers >> 32);
}

/* Fetch the slot of a key far ahead, and what the slot of a nearer one leads to. */
static void prefetch_slots(const struct search *search, const uint32_t *slots, size_t capacity,
			   size_t position)
{
	const uint32_t slot = slots[search->hashes[position + LOOKAHEAD] & (capacity - 1)];
	const size_t earlier = slot - (slot > 0);

	__builtin_prefetch(&slots[search->hashes[position + 2 * LOOKAHEAD] & (capacity - 1)]);
	__builtin_prefetch(&search->hashes[earlier]);
	if (search->codes)
		__builtin_prefetch(&search->codes[earlier]);
}

static void match_share(void *context, size_t worker)
{
	const struct search *const search = context;
	const uint32_t *const hashes = search->hashes;
	size_t share = 0, capacity = 1;
	struct key_view views[2];

	for (size_t position = 0; position < search->count; position++)
		share += worker_for(search, hashes[position]) == worker;
	while (capacity <= share + share / 2)
		capacity *= 2;
	uint32_t *const slots = xcalloc(capacity, sizeof(*slots)); /* a position plus 1 */

	view_init(&views[0], search);
	view_init(&views[1], search);
	for (uint32_t position = 0; position < search->count; position++) {
		const uint32_t hash = hashes[position];
		size_t at = hash & (capacity - 1);

		if (position + 2 * LOOKAHEAD < search->count)
			prefetch_slots(search, slots, capacity, position);
		if (worker_for(search, hash) != worker)
			continue;
		while (slots[at] && !(hashes[slots[at] - 1] == hash &&
				      keys_equal(views, search, slots[at] - 1, position)))
			at = (at + 1) & (capacity - 1);
		if (!slots[at])
			slots[at] = position + 1;
		search->first_alike[position] = slots[at] - 1;
	}
	view_release(&views[0]);
	view_release(&views[1]);
	free(slots);
}

const uint32_t *keys_first_alike_in_both(const struct row_selection *rows,
					 const struct column_list *key,
					 const struct row_selection *more,
					 const struct column_list *more_key, struct arena *arena)
{
	const size_t count = rows->count + more->count;
	struct search search = {
		{ { rows, key }, { more, more_key } },
		count,
		xcalloc(count, sizeof(uint32_t)),
		ARENA_ARRAY(arena, uint32_t, count),
		key->len == 1 && is_untyped(key) == is_untyped(more_key) ?
			xcalloc(count, sizeof(uint64_t)) :
			NULL,
		workers_for_rows(count),
	};

	run_in_parallel(hash_share, &search, search.workers);
	run_in_parallel(match_share, &search, search.workers);
	free(search.hashes);
	free(search.codes);
	return search.first_alike;
}

const uint32_t *keys_first_alike(const struct row_selection *rows, const struct column_list *key,
				 struct arena *arena)
{
	return keys_first_alike_in_both(rows, key, &(struct row_selection){ rows->table }, key,
					arena);
}

const char *key_text(struct arena *arena, const struct row *row, const struct column_list *key)
{
	struct strings pairs = { 0 };

	for (size_t i = 0; i < key->len; i++)
		strings_add(arena, &pairs,
			    arena_printf(arena, "%s=%s", key->items[i]->name,
					 cell_text(arena, row_cell(row, key->items[i]))));
	return strings_join(arena, &pairs, ", ");
}
