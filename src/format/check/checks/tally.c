#include "format/check/checks/tally.h"

#include <math.h>

const char *const test_type_names[] = {
	[TEST_ABSOLUTE] = "Absolute",
	[TEST_RELATIVE] = "Relative",
	[TEST_RELATIVE_AND_ABSOLUTE] = "RelativeAndAbsolute",
	[TEST_MIXED] = "Mixed",
	[TEST_AREA] = "Area",
	NULL,
};

struct tolerance criterion_tolerance(struct criterion criterion)
{
	static const enum tolerance_formula formulas[] = {
		[TEST_RELATIVE] = TOLERANCE_RATIO_OR_ABSOLUTE,
		[TEST_RELATIVE_AND_ABSOLUTE] = TOLERANCE_RATIO_OR_ABSOLUTE,
		[TEST_MIXED] = TOLERANCE_RATIO_AND_ABSOLUTE,
		[TEST_MIXED_SUM] = TOLERANCE_REMAINDER,
	};

	if (criterion.type == TEST_AREA)
		return (struct tolerance){ 0 };
	if (criterion.type == TEST_ABSOLUTE)
		return (struct tolerance){ .absolute.value = criterion.precision };
	return (struct tolerance){
		.formula = formulas[criterion.type],
		.relative.value = criterion.precision,
		.absolute.value = criterion.type == TEST_RELATIVE ? 0 : criterion.second_precision,
	};
}

struct pair_tally pair_tally_for(struct criterion criterion, struct arena *arena)
{
	return (struct pair_tally){ criterion, criterion_tolerance(criterion), .worst_error = -1,
				    .noise.arena = arena };
}

/* The sum is scaled by the second file, which the tolerance calls the actual value. */
static bool admits(const struct tolerance *tolerance, const struct value_pair *pair,
		   struct deviation *deviation)
{
	return tolerance_admits(tolerance, pair->result, pair->reference, deviation);
}

static void add_to_movement(struct pair_tally *tally, const struct value_pair *pair, double limit)
{
	struct arena *const arena = tally->noise.arena;

	while (tally->movements.len <= pair->column)
		VEC_PUSH(arena, &tally->movements, NULL);
	struct movement **const slot = &tally->movements.items[pair->column];

	if (!*slot)
		*slot = ARENA_NEW(arena, struct movement);
	movement_add(*slot, &(struct moved_value){ pair->reference, pair->result, .limit = limit,
						   .row = pair->line });
}

static void count_failure(struct pair_tally *tally, const struct value_pair *pair)
{
	struct tolerance sum = tally->tolerance;

	if (tally->failed++ == 0) {
		tally->first_failure = *pair;
		tally->worst_error = -1;
	}
	failure_noise_add(&tally->noise, pair->result, pair->reference, pair->line, tally->scale);
	sum.formula = TOLERANCE_REMAINDER;
	tally->failed_as_sum += !admits(&sum, pair, NULL);
}

/* Whether a pair surely passes, and is no worse than an earlier one.  Most are. */
static inline bool is_unremarkable(const struct pair_tally *tally, const struct value_pair *pair)
{
	const double absolute = tally->tolerance.absolute.value;
	const double relative =
		tally->tolerance.relative.value * MIN(fabs(pair->result), fabs(pair->reference));
	const double limit = tally->criterion.type == TEST_MIXED ? MIN(absolute, relative) :
								   MAX(absolute, relative);

	return fabs(pair->result - pair->reference) <= limit * MIN(tally->worst_error, 0.999) &&
	       limit < INFINITY;
}

/* Beyond 2^53 every double is whole, and none is a count. */
static inline bool is_larger_whole(double size, double largest)
{
	return size < 0x1p53 && size == (double)(int64_t)size && size > largest;
}

void pair_tally_add(struct pair_tally *tally, const struct value_pair *pair)
{
	struct deviation deviation;

	if (tally->count++ == 0)
		tally->first_line = pair->line;
	if (fabs(pair->reference) > tally->scale && isfinite(pair->reference))
		tally->scale = fabs(pair->reference);
	if (is_larger_whole(fabs(pair->reference), tally->noise.largest_whole))
		tally->noise.largest_whole = fabs(pair->reference);
	if (tally->watcher.see) {
		const bool is_close = admits(&tally->tolerance, pair, &deviation);

		tally->watcher.see(tally->watcher.context, pair, deviation, is_close);
	}
	if (is_unremarkable(tally, pair))
		return;
	if (admits(&tally->tolerance, pair, &deviation)) {
		tally->nan_count += isnan(pair->result) != 0;
		if (tally->failed > 0)
			return;
	} else {
		count_failure(tally, pair);
		add_to_movement(tally, pair, deviation.limit);
	}
	/* Errors rank by how much of their limit they take, unless there can be none. */
	const double error = deviation.error == 0 || !tolerance_is_on(&tally->tolerance) ?
				     deviation.error :
				     deviation_ratio(deviation);

	if (error > tally->worst_error) {
		tally->worst_error = error;
		tally->worst = *pair;
	}
}

static void describe_pair(struct buffer *out, const struct value_pair *pair, const char *file)
{
	const double error = fabs(pair->result - pair->reference);

	buffer_printf(out, "%s:%lu", file, pair->line);
	if (pair->column > 0)
		buffer_printf(out, ", column %zu", pair->column);
	buffer_printf(out, ": %.15g against %.15g", pair->result, pair->reference);
	if (error > 0 && isfinite(error))
		buffer_printf(out, " (absolute error %.3g, relative %.3g)", error,
			      error / MIN(fabs(pair->result), fabs(pair->reference)));
}

static void describe_criterion(struct buffer *out, struct criterion criterion)
{
	const double first = criterion.precision, second = criterion.second_precision;

	if (criterion.type == TEST_ABSOLUTE)
		buffer_printf(out, "absolute %g", first);
	else if (criterion.type == TEST_RELATIVE)
		buffer_printf(out, "relative %g", first);
	else
		buffer_printf(out, "relative %g %s absolute %g", first,
			      criterion.type == TEST_MIXED     ? "and" :
			      criterion.type == TEST_MIXED_SUM ? "plus" :
								 "or",
			      second);
}

void pair_tally_describe(struct buffer *out, const struct pair_tally *tally, const char *file)
{
	buffer_printf(out, "%zu of %zu values are beyond the precision (", tally->failed,
		      tally->count);
	describe_criterion(out, tally->criterion);
	buffer_add_char(out, ')');
	if (tally->worst_error > 0 || tally->failed > 0) {
		buffer_add_string(out, "\nlargest error: ");
		describe_pair(out, &tally->worst, file);
	}
	if (tally->failed > 1 && (tally->first_failure.line != tally->worst.line ||
				  tally->first_failure.column != tally->worst.column)) {
		buffer_add_string(out, "\nfirst failure: ");
		describe_pair(out, &tally->first_failure, file);
	}
	if (tally->criterion.type == TEST_MIXED && tally->failed > 0 && tally->failed_as_sum == 0)
		buffer_add_string(
			out, "\nall are within the sum of the two precisions, which tfel-check "
			     "tests: for that, give ttcheck --mixed=sum, or set "
			     "'mixed = sum' in [check] of ttkit.ini");
}

static struct discrepancy discrepancy_of(const struct pair_tally *tally,
					 const struct value_pair *pair, struct arena *arena)
{
	struct deviation deviation;

	admits(&tally->tolerance, pair, &deviation);
	return (struct discrepancy){ pair->column ? arena_printf(arena, "line %lu, column %zu",
								 pair->line, pair->column) :
						    arena_printf(arena, "line %lu", pair->line),
				     arena_printf(arena, "%.15g", pair->reference),
				     arena_printf(arena, "%.15g", pair->result),
				     true,
				     deviation.error,
				     deviation.limit };
}

static void describe_movement(struct movement *movement, const struct pair_tally *tally,
			      struct arena *arena)
{
	const size_t first = movement->examples[EXAMPLE_FIRST].value.row;

	for (enum example_kind kind = 0; kind < EXAMPLE_KINDS; kind++) {
		struct moved_example *const example = &movement->examples[kind];

		if (example->count == 0)
			continue;
		example->where = arena_printf(arena, "line %zu", example->value.row);
		example->standard = arena_printf(arena, "%.15g", example->value.standard);
		example->actual = arena_printf(arena, "%.15g", example->value.actual);
	}
	movement->starts_in_first_row = first == tally->first_line;
	if (first > tally->first_line)
		movement->row_before = arena_printf(arena, "line %zu", first - 1);
}

void pair_tally_difference(struct difference *out, const struct pair_tally *tally, const char *name,
			   struct arena *arena)
{
	*out = (struct difference){ SHAPE_TABLE, tally->failed == 0,
				    .values.total = tally->failed };
	if (out->same) {
		out->tolerance_used = MAX(tally->worst_error, 0);
		return;
	}
	VEC_PUSH(arena, &out->values, discrepancy_of(tally, &tally->first_failure, arena));
	out->values.worst = discrepancy_of(tally, &tally->worst, arena);
	for (size_t column = 0; column < tally->movements.len; column++) {
		struct movement *const movement = tally->movements.items[column];

		if (!movement)
			continue;
		movement->name = column ? arena_printf(arena, "column %zu", column) : name;
		describe_movement(movement, tally, arena);
		movements_merge(&out->movements, movement, arena);
	}
}
