#include "compare/table/screen.h"

#include <float.h>
#include <math.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "table/stored.h"

/* Far more than rounding, or the exact test on integers, can differ from the limit used here. */
static const double margin = 0x1p-40;

/* The stored numbers of one side, as doubles, and how they become its values. */
struct side_numbers {
	const double *numbers;
	double scale, offset;
	double fills[MAX_FILLS]; /* NaN for none */
};

struct limits {
	enum tolerance_formula formula;
	double absolute, relative;
	double least; /* the limit between two zeros, which has the scaled tolerance */
	double clearing; /* the share of a limit below which an error passes */
};

static void mark(uint64_t *bits, size_t row, bool is_set)
{
	bits[row / 64] |= (uint64_t)is_set << row % 64;
}

static bool has_numbers(const struct column *column)
{
	return column->datatype >= DATATYPE_INT8 && column->datatype <= DATATYPE_FLOAT64;
}

/* Compilers use vector instructions only for loops whose length they know. */
#define CONVERT_EACH(type)                                                        \
	for (; done + 16 <= count; done += 16)                                    \
		for (size_t i = 0; i < 16; i++)                                   \
			out[done + i] = (double)((const type *)values)[done + i]; \
	for (; done < count; done++)                                              \
		out[done] = (double)((const type *)values)[done];                 \
	break

static void convert(double *restrict out, const void *restrict values, enum datatype type,
		    size_t count)
{
	size_t done = 0;

	switch (type) {
	case DATATYPE_INT8:
		CONVERT_EACH(int8_t);
	case DATATYPE_INT16:
		CONVERT_EACH(int16_t);
	case DATATYPE_INT32:
		CONVERT_EACH(int32_t);
	case DATATYPE_INT64:
		CONVERT_EACH(int64_t);
	case DATATYPE_UINT8:
		CONVERT_EACH(uint8_t);
	case DATATYPE_UINT16:
		CONVERT_EACH(uint16_t);
	case DATATYPE_UINT32:
		CONVERT_EACH(uint32_t);
	case DATATYPE_UINT64:
		CONVERT_EACH(uint64_t);
	case DATATYPE_FLOAT64:
		CONVERT_EACH(double);
	default:
		CONVERT_EACH(float);
	}
}

/* `room` is used unless they are doubles already. */
static struct side_numbers numbers_of(const struct column *column, size_t first, size_t count,
				      double *room)
{
	const struct packing *const packing = column->packing;
	const enum datatype type = stored_datatype(column);
	const void *const values = stored_bytes(column, first).ptr;
	struct side_numbers side = { type == DATATYPE_FLOAT64 ? values : room,
				     packing ? packing->scale : 1,
				     packing ? packing->offset : 0,
				     { NAN, NAN } };

	if (type != DATATYPE_FLOAT64)
		convert(room, values, type, count);
	for (size_t i = 0; packing && i < packing->fill_count; i++)
		convert(&side.fills[i], &packing->fills[i], type, 1);
	return side;
}

static bool is_fill(const struct side_numbers *side, size_t row)
{
	return side->numbers[row] == side->fills[0] || side->numbers[row] == side->fills[1];
}

static double value_at(const struct side_numbers *side, size_t row)
{
	return side->numbers[row] * side->scale + side->offset;
}

static double limit_between(const struct limits *limits, double standard, double actual)
{
	const double absolute = limits->absolute, relative = limits->relative;

	switch (limits->formula) {
	case TOLERANCE_EITHER:
		return MAX(absolute, relative * standard);
	case TOLERANCE_OF_LARGER:
		return MAX(absolute, relative * MAX(standard, actual));
	case TOLERANCE_RATIO_OR_ABSOLUTE:
		return MAX(absolute, relative * (MIN(standard, actual) + 100 * DBL_MIN));
	case TOLERANCE_RATIO_AND_ABSOLUTE:
		return MIN(absolute, relative * (MIN(standard, actual) + 100 * DBL_MIN));
	default:
		return absolute + relative * actual;
	}
}

static void screen_plainly(struct screened *out, const struct side_numbers sides[2],
			   const struct limits *limits, size_t row, size_t count)
{
	for (; row < count; row++) {
		const double standard = value_at(&sides[0], row), actual = value_at(&sides[1], row);
		const double error = fabs(actual - standard);
		const double own = limit_between(limits, fabs(standard), fabs(actual));
		const double limit = MAX(own, limits->least);
		const int fills = is_fill(&sides[0], row) + is_fill(&sides[1], row);
		const bool is_close = standard == actual || (isnan(standard) && isnan(actual)) ||
				      error < limit * limits->clearing;

		mark(out->suspect, row, fills == 1 || (fills == 0 && !is_close));
		mark(out->failing, row, fills == 0 && error > limit * (1 + margin) + DBL_MIN);
	}
}

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2")))
#define EACH _mm256_set1_pd

static inline AVX2 __m256d magnitudes(__m256d numbers)
{
	return _mm256_andnot_pd(EACH(-0.0), numbers);
}

static inline AVX2 __m256d are_fills(const struct side_numbers *side, __m256d numbers)
{
	return _mm256_or_pd(_mm256_cmp_pd(numbers, EACH(side->fills[0]), _CMP_EQ_OQ),
			    _mm256_cmp_pd(numbers, EACH(side->fills[1]), _CMP_EQ_OQ));
}

static inline AVX2 __m256d limits_between(const struct limits *limits, __m256d standard,
					  __m256d actual)
{
	const __m256d absolute = EACH(limits->absolute), relative = EACH(limits->relative);
	const __m256d smaller = _mm256_min_pd(standard, actual) + EACH(100 * DBL_MIN);

	switch (limits->formula) {
	case TOLERANCE_EITHER:
		return _mm256_max_pd(absolute, relative * standard);
	case TOLERANCE_OF_LARGER:
		return _mm256_max_pd(absolute, relative * _mm256_max_pd(standard, actual));
	case TOLERANCE_RATIO_OR_ABSOLUTE:
		return _mm256_max_pd(absolute, relative * smaller);
	case TOLERANCE_RATIO_AND_ABSOLUTE:
		return _mm256_min_pd(absolute, relative * smaller);
	default:
		return absolute + relative * actual;
	}
}

/* The twin of screen_plainly(), four rows at a time.  Returns how many rows it has done. */
static AVX2 size_t screen_with_avx2(struct screened *restrict out,
				    const struct side_numbers sides[restrict 2],
				    const struct limits *restrict limits, size_t count)
{
	size_t row = 0;

	for (; row + 4 <= count; row += 4) {
		const __m256d left = _mm256_loadu_pd(sides[0].numbers + row);
		const __m256d right = _mm256_loadu_pd(sides[1].numbers + row);
		const __m256d standard = left * EACH(sides[0].scale) + EACH(sides[0].offset);
		const __m256d actual = right * EACH(sides[1].scale) + EACH(sides[1].offset);
		const __m256d error = magnitudes(actual - standard);
		const __m256d limit = _mm256_max_pd(
			limits_between(limits, magnitudes(standard), magnitudes(actual)),
			EACH(limits->least));
		const __m256d left_fills = are_fills(&sides[0], left);
		const __m256d right_fills = are_fills(&sides[1], right);
		const int close = _mm256_movemask_pd(_mm256_or_pd(
			_mm256_cmp_pd(standard, actual, _CMP_EQ_OQ),
			_mm256_cmp_pd(error, limit * EACH(limits->clearing), _CMP_LT_OQ)));
		const int fills = _mm256_movemask_pd(_mm256_or_pd(left_fills, right_fills));

		if ((close & ~fills) == 0xF)
			continue;
		const int both_nan = _mm256_movemask_pd(
			_mm256_and_pd(_mm256_cmp_pd(standard, standard, _CMP_UNORD_Q),
				      _mm256_cmp_pd(actual, actual, _CMP_UNORD_Q)));
		const int one_fill = _mm256_movemask_pd(_mm256_xor_pd(left_fills, right_fills));
		const int far = _mm256_movemask_pd(
			_mm256_cmp_pd(error, limit * EACH(1 + margin) + EACH(DBL_MIN), _CMP_GT_OQ));

		out->suspect[row / 64] |= (uint64_t)(one_fill | (0xF & ~(fills | close | both_nan)))
					  << row % 64;
		out->failing[row / 64] |= (uint64_t)(far & ~fills) << row % 64;
	}
	return row;
}

#endif

static struct limits limits_for(const struct column_pair *pair, double share)
{
	const bool is_integer = datatype_is_integer(pair->standard->datatype);
	struct limits limits = { .clearing = MIN(share, 1 - margin) };
	struct deviation of_zeros;

	if (!pair->tolerance || (pair->tolerance->has_exact_integers && is_integer &&
				 datatype_is_integer(pair->actual->datatype)))
		return limits;
	limits.formula = pair->tolerance->formula;
	limits.absolute = pair->tolerance->absolute.value;
	limits.relative = pair->tolerance->relative.value;
	tolerance_admits(pair->tolerance, 0, 0, &of_zeros);
	limits.least = is_integer ? 0 : of_zeros.limit;
	return limits;
}

/* What the doubles do not show: a mask, an integer that was rounded, and the sign of a zero that
 * may be a fill value. */
static void doubt_rows(struct screened *out, const struct column *column,
		       const struct side_numbers *side, size_t first, size_t count)
{
	const enum datatype type = stored_datatype(column);
	const bool may_round = type == DATATYPE_INT64 || type == DATATYPE_UINT64;
	const bool has_zero_fill =
		datatype_is_float(type) && (side->fills[0] == 0 || side->fills[1] == 0);

	for (size_t row = 0; (may_round || has_zero_fill || column->masked) && row < count; row++) {
		const double number = side->numbers[row];

		if ((column->masked && column->masked[first + row]) ||
		    (may_round && is_beyond_doubles(number)) ||
		    (has_zero_fill && number == 0 &&
		     (signbit(number) || signbit(side->fills[0]) || signbit(side->fills[1])))) {
			mark(out->suspect, row, true);
			out->failing[row / 64] &= ~(UINT64_C(1) << row % 64);
		}
	}
}

static void screen_numbers(struct screened *out, const struct column_pair *pair, size_t first,
			   size_t count, struct screen screen)
{
	double room[2][SCREEN_ROWS];
	struct side_numbers sides[2] = { numbers_of(pair->standard, first, count, room[0]),
					 numbers_of(pair->actual, first, count, room[1]) };
	const struct limits limits = limits_for(pair, screen.share);
	size_t done = 0;

	if (pair->is_negated) {
		sides[1].scale = -sides[1].scale;
		sides[1].offset = -sides[1].offset;
	}
#ifdef __x86_64__
	if (screen.uses_avx2)
		done = screen_with_avx2(out, sides, &limits, count);
#endif
	screen_plainly(out, sides, &limits, done, count);
	doubt_rows(out, pair->standard, &sides[0], first, count);
	doubt_rows(out, pair->actual, &sides[1], first, count);
}

static bool have_same_bytes(const struct column *a, const struct column *b, size_t first,
			    size_t count)
{
	const size_t size = datatype_size(stored_datatype(a));

	if (size == 0 || !a->masked != !b->masked ||
	    (a->masked && memcmp(a->masked + first, b->masked + first, count) != 0))
		return false;
	return memcmp(stored_bytes(a, first).ptr, stored_bytes(b, first).ptr, count * size) == 0;
}

bool screen_rows(struct screened *out, const struct column_pair *pair, size_t first, size_t count,
		 struct screen screen)
{
	const struct column *const standard = pair->standard, *const actual = pair->actual;
	const bool are_alike = !pair->is_negated && stored_alike(standard, actual);
	uint64_t any = 0;

	*out = (struct screened){ 0 };
	if (are_alike && have_same_bytes(standard, actual, first, count))
		return false;
	if (has_numbers(standard) && has_numbers(actual))
		screen_numbers(out, pair, first, count, screen);
	else
		for (size_t row = 0; row < count; row++)
			mark(out->suspect, row,
			     !are_alike || !stored_cells_identical(standard, first + row, actual,
								   first + row));
	for (size_t i = 0; i < SCREEN_WORDS; i++)
		any |= out->suspect[i];
	return any != 0;
}

double largest_float(const struct column *column, size_t rows)
{
	double room[SCREEN_ROWS], largest = 0;

	for (size_t first = 0; first < rows; first += SCREEN_ROWS) {
		const size_t count = MIN(rows - first, (size_t)SCREEN_ROWS);
		const struct side_numbers side = numbers_of(column, first, count, room);

		for (size_t row = 0; row < count; row++) {
			const double magnitude = fabs(value_at(&side, row));

			if (__builtin_expect(magnitude > largest, 0) && isfinite(magnitude) &&
			    !is_fill(&side, row) &&
			    !(column->masked && column->masked[first + row]))
				largest = magnitude;
		}
	}
	return largest;
}
