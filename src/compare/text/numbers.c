#include "compare/text/numbers.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/machine.h"
#include "compare/text/line_match.h"

struct mismatch {
	struct line_pair lines;
	struct number_pair numbers;
};

/* Of one thread's share of the changed pairs of lines. */
struct tally {
	const struct text_difference *text;
	const struct hunk *hunks;
	size_t hunk_count;
	size_t first, end, seen;
	struct line_pair lines; /* in hand */
	size_t total;
	double worst_ratio;
	struct mismatch worst, listed[NUMBERS_LISTED];
};

const char *place_in_line(struct slice line, const char *number, struct arena *arena)
{
	const struct slice before = slice_between(line.ptr, number);
	const size_t words = word_holding(line, number);
	size_t fields = 1;

	for (size_t i = 0; i < before.len; i++)
		fields += before.ptr[i] == ',' || before.ptr[i] == ';';
	return words == 1 && fields > 1 ? arena_printf(arena, "field %zu", fields) :
					  arena_printf(arena, "word %zu", words);
}

struct discrepancy number_discrepancy(const struct text_difference *text,
				      const struct line_pair *lines,
				      const struct number_pair *numbers, struct arena *arena)
{
	return (struct discrepancy){
		.where = arena_printf(
			arena, "%s, %s", text_line_name(text, lines->standard_index, arena),
			place_in_line(lines->standard, numbers->standard.text.ptr, arena)),
		.standard = arena_string(arena, numbers->standard.text),
		.actual = arena_string(arena, numbers->actual.text),
		.is_numeric = true,
		.error = numbers->deviation.error,
		.limit = numbers->deviation.limit,
	};
}

static struct discrepancy describe(const struct tally *tally, const struct mismatch *mismatch,
				   struct arena *arena)
{
	return number_discrepancy(tally->text, &mismatch->lines, &mismatch->numbers, arena);
}

static bool is_worst(const struct tally *tally, double ratio, double error)
{
	return tally->total == 0 || ratio > tally->worst_ratio ||
	       (ratio == tally->worst_ratio && error > tally->worst.numbers.deviation.error);
}

static void count_mismatch(void *context, const struct number_pair *numbers)
{
	struct tally *tally = context;

	if (numbers->is_close)
		return;
	const double ratio = deviation_ratio(numbers->deviation);

	if (is_worst(tally, ratio, numbers->deviation.error)) {
		tally->worst = (struct mismatch){ tally->lines, *numbers };
		tally->worst_ratio = ratio;
	}
	if (tally->total < NUMBERS_LISTED)
		tally->listed[tally->total] = (struct mismatch){ tally->lines, *numbers };
	tally->total++;
}

bool can_judge_plainly(const struct text_difference *text, const struct line_pair *lines)
{
	const struct tolerance *const tolerance = text->matcher->shortcut.tolerance;

	return tolerance && tolerance->formula != TOLERANCE_SUM && tolerance->scaled.value == 0 &&
	       !(text->coverages && text->coverages[lines->standard_index]->count > 0);
}

/* Once the list is full, most lines only add to the total.  False if these need a closer look. */
static bool count_plainly(struct tally *tally)
{
	const struct text_difference *const text = tally->text;
	const struct line_pair *const lines = &tally->lines;
	const struct shortcut *const shortcut = &text->matcher->shortcut;
	struct plain_difference difference;
	size_t count = 0, at = 0;
	int status;

	if (tally->total < NUMBERS_LISTED || lines->standard.len != lines->actual.len ||
	    !can_judge_plainly(text, lines))
		return false;
	while ((status = next_plain_difference(&difference, lines->standard, lines->actual.ptr,
					       &at)) > 0) {
		const double ratio = rough_ratio(shortcut, difference);

		if (ratio * ROUGH_RATIO_MARGIN < 1)
			continue;
		if (!(ratio > ROUGH_RATIO_MARGIN &&
		      ratio * ROUGH_RATIO_MARGIN < tally->worst_ratio))
			return false;
		count++;
	}
	tally->total += status == 0 ? count : 0;
	return status == 0;
}

static void count_mismatchs(void *context, const struct line_pair *lines)
{
	struct tally *tally = context;

	tally->lines = *lines;
	if (tally->seen >= tally->first && tally->seen < tally->end && !count_plainly(tally))
		text_compare_lines(tally->text, lines, count_mismatch, tally);
	tally->seen++;
}

static void count_share(void *context, size_t index)
{
	struct tally *tally = (struct tally *)context + index;

	for (size_t i = 0; i < tally->hunk_count && tally->seen < tally->end; i++)
		text_each_changed_pair(tally->text, &tally->hunks[i], count_mismatchs, tally);
}

static struct discrepancies sum_up(const struct tally *tallies, size_t count, struct arena *arena)
{
	const struct tally *worst = tallies;
	struct discrepancies found = { 0 };

	for (const struct tally *tally = tallies; tally < tallies + count; tally++) {
		for (size_t i = 0; i < tally->total && found.len < NUMBERS_LISTED; i++)
			VEC_PUSH(arena, &found, describe(tally, &tally->listed[i], arena));
		if (tally->total > 0 &&
		    is_worst(worst, tally->worst_ratio, tally->worst.numbers.deviation.error))
			worst = tally;
		found.total += tally->total;
	}
	if (found.total > 0)
		found.worst = describe(worst, &worst->worst, arena);
	return found;
}

struct discrepancies numbers_out_of_tolerance(const struct text_difference *text,
					      const struct hunk *hunks, size_t count,
					      struct arena *arena)
{
	size_t pairs = 0;

	for (size_t i = 0; i < count; i++)
		pairs += MIN(hunks[i].standard.count, hunks[i].actual.count);
	const size_t workers = workers_for_rows(pairs);
	struct tally *const tallies = xcalloc(workers, sizeof(*tallies));

	for (size_t i = 0; i < workers; i++)
		tallies[i] = (struct tally){ text, hunks, count, pairs * i / workers,
					     pairs * (i + 1) / workers };
	run_in_parallel(count_share, tallies, workers);
	const struct discrepancies found = sum_up(tallies, workers, arena);

	free(tallies);
	return found;
}

struct measure {
	const struct text_difference *text;
	double largest;
};

static void measure_number(void *context, const struct number_pair *numbers)
{
	struct measure *measure = context;
	const double ratio = deviation_ratio(numbers->deviation);

	/* At the limit, the rounded ratio may be a little above the exact one. */
	measure->largest = MAX(measure->largest, numbers->is_close ? MIN(ratio, 1) : ratio);
}

static void measure_line(void *context, const struct line_pair *lines)
{
	const struct measure *measure = context;

	text_compare_lines(measure->text, lines, measure_number, context);
}

double tolerance_used(const struct text_difference *text)
{
	struct measure measure = { text, 0 };

	text_each_unequal_pair(text, measure_line, &measure);
	return measure.largest;
}
