#include "table/cell.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/hash.h"
#include "number/exact.h"

struct cell cell_of_text(struct slice text, enum datatype type)
{
	struct decimal decimal;

	if (text.len == 0)
		return MASKED_CELL;
	if (type == DATATYPE_ANY ? parse_quantity(&decimal, text) :
				   type > DATATYPE_BOOL && decimal_parse(&decimal, text))
		return (struct cell){ CELL_NUMBER,
				      !datatype_is_float(type) || type == DATATYPE_FLOAT128, type,
				      datatype_round(type, decimal_to_double(&decimal)), text };
	if (type == DATATYPE_BOOL || type == DATATYPE_ANY) {
		const bool is_true = slice_is_any_case(text, "true") || slice_is(text, "1");

		if (is_true || slice_is_any_case(text, "false") || slice_is(text, "0"))
			return (struct cell){ CELL_BOOL, .number = is_true, .text = text };
	}
	return (struct cell){ CELL_STRING, .text = text };
}

bool has_decimal_comma(struct slice text)
{
	struct slice whole, fraction;
	struct decimal decimal;

	return slice_cut(text, ',', &whole, &fraction) && fraction.len > 0 &&
	       is_digit(*fraction.ptr) && decimal_parse(&decimal, whole) &&
	       decimal_is_integer(&decimal) && decimal_parse(&decimal, fraction) &&
	       !decimal.has_point;
}

struct cell cell_of_tree(const struct tree *scalar)
{
	struct cell cell = { CELL_STRING, tree_is_number(scalar), .text = scalar->text };

	if (scalar->kind == TREE_NULL)
		return MASKED_CELL;
	/* A number with too long an exponent to be read is text, as it is in any other file. */
	if (scalar->kind == TREE_FLOAT && !isnormal(scalar->number) &&
	    strpbrk(scalar->text.ptr, "eE") && !parse_double(&cell.number, scalar->text))
		return (struct cell){ CELL_STRING, .text = scalar->text };
	if (scalar->kind != TREE_STRING) {
		cell.kind = scalar->kind == TREE_BOOL ? CELL_BOOL : CELL_NUMBER;
		cell.number = scalar->number;
	}
	return cell;
}

const char *cell_text(struct arena *arena, struct cell cell)
{
	char text[NUMBER_TEXT_SIZE];

	if (cell.text.ptr)
		return arena_string(arena, cell.text);
	return arena_strdup(arena, shortest_text(text, cell.precision, cell.number));
}

static bool decimals_equal(const struct decimal *a, const struct decimal *b)
{
	struct decimal zero;

	if (a->kind != DECIMAL_FINITE || b->kind != DECIMAL_FINITE)
		return a->kind == b->kind;
	decimal_parse(&zero, slice_of("0"));
	return exactly_within(a, b, &zero, &zero);
}

/* For two numbers that round to one double, of which the first is exact. */
static bool is_exactly(struct cell exact, struct cell other)
{
	char digits[DBL_MAX_10_EXP + 3];
	struct decimal a, b;

	if (!decimal_parse(&a, exact.text))
		return true;
	if (!other.is_exact) {
		if (!decimal_is_integer(&a) || !is_beyond_doubles(other.number))
			return true;
		snprintf(digits, sizeof(digits), "%.0f", other.number);
		other.text = slice_of(digits);
	}
	return !decimal_parse(&b, other.text) || decimals_equal(&a, &b);
}

static bool numbers_equal(struct cell a, struct cell b)
{
	if (a.number != b.number)
		return isnan(a.number) && isnan(b.number);
	if (a.is_exact && b.is_exact && slice_equal(a.text, b.text))
		return true;
	return a.is_exact ? is_exactly(a, b) : !b.is_exact || is_exactly(b, a);
}

bool cells_equal(struct cell a, struct cell b)
{
	if (a.kind >= CELL_STRING && b.kind >= CELL_STRING)
		return slice_equal(a.text, b.text);
	return a.kind == b.kind && numbers_equal(a, b);
}

/* Many large integers share a double, and would share a hash but for their last digits. */
static uint64_t last_digits(struct cell cell)
{
	enum { COUNT = 9, MODULUS = 1000000000 };
	struct decimal decimal;
	uint64_t value = 0;

	if (!cell.is_exact || !decimal_parse(&decimal, cell.text))
		return (uint64_t)fmod(fabs(cell.number), MODULUS);
	long place = decimal.last_place;
	uint64_t weight = 1;

	for (long i = 0; i < MIN(place, (long)COUNT); i++)
		weight *= 10;
	for (size_t i = decimal.body.len; i-- > 0 && place < COUNT;) {
		if (is_digit(decimal.body.ptr[i]) && place++ >= 0) {
			value += weight * (uint64_t)(decimal.body.ptr[i] - '0');
			weight *= 10;
		}
	}
	return value;
}

uint64_t cell_hash(uint64_t earlier, struct cell cell)
{
	if (cell.kind >= CELL_STRING)
		return hash_more(earlier, cell.text);
	const double number = isnan(cell.number) || cell.number == 0 ? 0 : cell.number;

	if (is_beyond_doubles(number) && isfinite(number))
		earlier += last_digits(cell);
	return hash_more(earlier, BYTES_OF(number));
}
