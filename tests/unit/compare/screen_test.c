#include "compare/table/screen.h"

#include <float.h>
#include <math.h>

#include "base/machine.h"
#include "compare/value/scalars.h"
#include "table/stored.h"
#include "unit.h"

#define ONE_OF(seed, ...)  \
	((const double[]){ \
		__VA_ARGS__ })[random_below(seed, ARRAY_LEN(((double[]){ __VA_ARGS__ })))]

static void store(void *values, enum datatype type, size_t row, double number)
{
	const size_t size = datatype_size(type);
	const int64_t integer = fabs(number) < 0x1p62 ? (int64_t)number : 7;

	if (type == DATATYPE_FLOAT64)
		((double *)values)[row] = number;
	else if (datatype_is_float(type))
		((float *)values)[row] = (float)number;
	else
		memcpy((char *)values + row * size, &integer, size);
}

static struct tolerance random_tolerance(uint64_t *seed)
{
	static const char *const amounts[] = { "0", "0", "1", "0.5", "0.1", "1e-9", "1e-300" };
	struct tolerance tolerance = { (enum tolerance_formula)random_below(seed, 6) };
	struct bound *const bounds[] = { &tolerance.absolute, &tolerance.relative,
					 &tolerance.scaled };
	struct error err;

	for (size_t i = 0; i < ARRAY_LEN(bounds); i++)
		assert_succeeds(
			bound_parse(bounds[i],
				    slice_of(amounts[random_below(seed, ARRAY_LEN(amounts))]),
				    "amount", NOWHERE, &err),
			&err);
	tolerance.scale = ONE_OF(seed, 0, 0, 10);
	tolerance.has_exact_integers = random_below(seed, 4) == 0;
	return tolerance;
}

static struct column random_column(enum datatype type, size_t rows, uint64_t *seed,
				   struct arena *arena)
{
	struct column column = { "value", type, .values = ARENA_ARRAY(arena, double, rows) };
	struct packing *const packing = ARENA_NEW(arena, struct packing);
	uint8_t *const masked = ARENA_ARRAY(arena, uint8_t, rows);

	*packing = (struct packing){ type, ONE_OF(seed, 1, 1, 0.1), ONE_OF(seed, 0, 0, 3),
				     .fill_count = random_below(seed, MAX_FILLS + 1) };
	for (size_t i = 0; i < packing->fill_count; i++)
		store(&packing->fills[i], type, 0, ONE_OF(seed, 0, -0.0, 10, 11, 0x1p60));
	if (random_below(seed, 3) == 0) {
		column.packing = packing;
		column.datatype = packing_scales(packing) ? DATATYPE_FLOAT64 : type;
	}
	for (size_t row = 0; row < rows; row++)
		masked[row] = random_below(seed, 8) == 0;
	if (random_below(seed, 8) == 0)
		column.masked = masked;
	return column;
}

/* Many of the actual values lie at a limit, or next to it. */
static void fill_columns(const struct column columns[2], size_t rows, uint64_t *seed)
{
	for (size_t row = 0; row < rows; row++) {
		const double standard =
			ONE_OF(seed, 0, -0.0, 1, 10, 11, -20, 0.3, 1e9, 0x1p53, 0x1p60, DBL_MAX,
			       DBL_MIN, 5e-324, NAN, INFINITY, -INFINITY);
		double actual = standard * ONE_OF(seed, 1, 1, 1, -1, 1.1, 0.9, 1.5, 2, 1 + 1e-9) +
				ONE_OF(seed, 0, 0, 0, 1, -0.5, 0.1, 1e-9, 1e-300, 5, NAN);

		if (random_below(seed, 3) == 0)
			actual = nextafter(actual, ONE_OF(seed, INFINITY, -INFINITY));
		store((void *)columns[0].values, stored_datatype(&columns[0]), row, standard);
		store((void *)columns[1].values, stored_datatype(&columns[1]), row, actual);
	}
}

static bool has_bit(const uint64_t *bits, size_t row)
{
	return bits[row / 64] >> row % 64 & 1;
}

static bool cells_agree(const struct column_pair *pair, size_t row,
			struct content_findings *findings)
{
	char digits[2][NUMBER_TEXT_SIZE], negated[NEGATED_TEXT_SIZE];
	const struct cell actual = stored_cell(pair->actual, row, digits[1]);
	struct scalar_verdict verdict;

	findings->out->tolerance_used = 0;
	assert_succeeds(compare_cells(&verdict, stored_cell(pair->standard, row, digits[0]),
				      pair->is_negated ? negated_cell(actual, negated) : actual,
				      pair->tolerance, findings),
			findings->err);
	return verdict.same;
}

struct tally {
	size_t cleared, failed, in_doubt;
};

static void check_screen(struct tally *tally, const struct column_pair *pair, size_t rows,
			 double share, struct content_findings *findings)
{
	struct screened plain, vector;

	screen_rows(&plain, pair, 0, rows, (struct screen){ share, false });
	screen_rows(&vector, pair, 0, rows, (struct screen){ share, has_avx2() });
	assert_memory_equal(&plain, &vector, sizeof(plain));
	for (size_t row = 0; row < rows; row++) {
		const bool agree = cells_agree(pair, row, findings);

		if (!has_bit(plain.suspect, row)) {
			assert_true(agree);
			assert_true(findings->out->tolerance_used <= share * (1 + 1e-12));
			tally->cleared++;
		} else if (has_bit(plain.failing, row)) {
			assert_false(agree);
			tally->failed++;
		} else {
			tally->in_doubt++;
		}
	}
}

static enum datatype random_datatype(uint64_t *seed)
{
	return (enum datatype)(DATATYPE_INT8 +
			       random_below(seed, DATATYPE_FLOAT64 - DATATYPE_INT8 + 1));
}

static void the_screen_settles_only_what_the_cells_would(void **state)
{
	static const struct compare_spec spec;
	const struct comparison request = { &spec };
	const struct content_job job = { &request, .measures = true };
	struct difference difference;
	struct error err;
	struct content_findings findings =
		findings_begin(&difference, SHAPE_TABLE, &job, *state, &err);
	struct tally tally = { 0 };
	uint64_t seed = 1;

	for (int round = 0; round < 4000; round++) {
		const size_t rows = 1 + random_below(&seed, round % 64 ? 100 : SCREEN_ROWS);
		const enum datatype type = round % 2 ? DATATYPE_FLOAT64 : random_datatype(&seed);
		const struct column columns[2] = {
			random_column(type, rows, &seed, findings.scratch),
			random_column(round % 5 ? type : random_datatype(&seed), rows, &seed,
				      findings.scratch),
		};
		const struct tolerance tolerance = random_tolerance(&seed);
		const struct column_pair pair = { &columns[0], &columns[1],
						  tolerance_is_on(&tolerance) ? &tolerance : NULL,
						  .is_negated = random_below(&seed, 8) == 0 };

		fill_columns(columns, rows, &seed);
		check_screen(&tally, &pair, rows, ONE_OF(&seed, 1, 1, 0.5, 0), &findings);
		arena_reset(findings.scratch);
	}
	findings_end(&findings, 0);
	assert_true(tally.cleared > tally.in_doubt / 2);
	assert_true(tally.failed > tally.in_doubt / 2);
}

static void the_largest_float_is_finite_and_not_masked(void **state)
{
	const struct packing packing = { DATATYPE_FLOAT32, 2, 0, { { .float32 = 99 } }, 1 };
	const struct column column = { "value", DATATYPE_FLOAT64,
				       .values = (float[]){ 1, NAN, -3, INFINITY, 99, 50 },
				       .masked = (uint8_t[]){ 0, 0, 0, 0, 0, 1 },
				       .packing = &packing };

	(void)state;
	assert_true(largest_float(&column, 6) == 6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_screen_settles_only_what_the_cells_would),
		UNIT_TEST(the_largest_float_is_finite_and_not_masked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
