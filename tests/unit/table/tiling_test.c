#include "table/binary/source.h"

#include "unit.h"

enum { AXES = 3 };

static struct table table_with(const struct source *source)
{
	static struct column column = { "value", DATATYPE_FLOAT64 };

	return (struct table){ .columns = &column, .column_count = 1, .source = source };
}

static void check_tiling(const struct tiling *tiling, bool in_order, struct arena *arena)
{
	const struct box whole = whole_box(tiling->shape, tiling->rank);
	bool *const is_seen = ARENA_ARRAY(arena, bool, box_count(&whole));
	size_t count = 0;

	for (size_t i = 0; i < tiling->count; i++) {
		const struct box box = tiling_box(tiling, i);

		for (size_t element = 0; element < box_count(&box); element++, count++) {
			const size_t row = box_row(&box, tiling->shape, element);

			assert_true(row < box_count(&whole) && !is_seen[row]);
			assert_true(!in_order || row == count);
			is_seen[row] = true;
		}
	}
	assert_int_equal(count, box_count(&whole));
}

/* Wide rows make a small array take many pieces. */
static void the_pieces_cover_each_element_once(void **state)
{
	uint64_t seed = 1;

	for (int round = 0; round < 1000; round++) {
		uint64_t shape[AXES], chunks[2][AXES];
		const size_t rank = random_below(&seed, AXES + 1);
		const bool in_order = random_below(&seed, 4) == 0;
		struct source sources[2];

		for (size_t axis = 0; axis < rank; axis++) {
			shape[axis] = random_below(&seed, 20);
			chunks[0][axis] = 1 + random_below(&seed, 25);
			chunks[1][axis] = 1 + random_below(&seed, 25);
		}
		for (size_t i = 0; i < 2; i++)
			sources[i] = (struct source){ NULL, shape, rank,
						      (size_t)8 << random_below(&seed, 22),
						      random_below(&seed, 4) ? chunks[i] : NULL };
		const struct table a = table_with(&sources[0]), b = table_with(&sources[1]);
		const struct tiling tiling = tiling_for(&a, &b, shape, rank, in_order);

		check_tiling(&tiling, in_order || !sources[0].chunk || !sources[1].chunk, *state);
		arena_reset(*state);
	}
}

static void a_piece_stays_small_where_chunks_lie_across_each_other(void **state)
{
	static const uint64_t shape[] = { 1000, 1000, 1000 };
	const struct source maps = { NULL, shape, AXES, 8, (uint64_t[]){ 1, 1000, 1000 } };
	const struct source series = { NULL, shape, AXES, 8, (uint64_t[]){ 1000, 10, 10 } };
	const struct table a = table_with(&maps), b = table_with(&series);
	const struct tiling tiling = tiling_for(&a, &b, shape, AXES, false);
	const struct box box = tiling_box(&tiling, 0);

	(void)state;
	assert_in_range(box_count(&box) * sizeof(double), 1 << 22, 1 << 23);
	assert_in_range(box.size[0], 50, 200);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_pieces_cover_each_element_once),
		UNIT_TEST(a_piece_stays_small_where_chunks_lie_across_each_other),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
