#include "compare/text/numbers.h"

struct offence {
	struct line_pair lines;
	struct number_pair numbers;
};

struct tally {
	const struct text_difference *text;
	struct arena *arena;
	struct discrepancies found;
	struct line_pair lines; /* in hand */
	struct offence worst;
	double worst_ratio;
};

/* "word 3" as {WORD 3} counts, or "field 3" in a line that only commas or the like divide. */
static const char *place_in_line(struct slice line, const char *number, struct arena *arena)
{
	const struct slice before = slice_between(line.ptr, number);
	size_t words = 1, fields = 1;

	for (size_t i = 0; i < before.len; i++) {
		words += before.ptr[i] != ' ' && line.ptr[i + 1] == ' ';
		fields += before.ptr[i] == ',' || before.ptr[i] == ';' || before.ptr[i] == '\t';
	}
	return words == 1 && fields > 1 ? arena_printf(arena, "field %zu", fields) :
					  arena_printf(arena, "word %zu", words);
}

static struct discrepancy describe(const struct tally *tally, const struct offence *offence)
{
	struct arena *arena = tally->arena;
	const struct number_pair *numbers = &offence->numbers;

	return (struct discrepancy){
		.where = arena_printf(
			arena, "%s, %s",
			text_line_name(tally->text, offence->lines.standard_index, arena),
			place_in_line(offence->lines.standard, numbers->standard.text.ptr, arena)),
		.standard = arena_string(arena, numbers->standard.text),
		.actual = arena_string(arena, numbers->actual.text),
		.is_numeric = true,
		.error = numbers->deviation.error,
		.limit = numbers->deviation.limit,
	};
}

static void count_offence(void *context, const struct number_pair *numbers)
{
	struct tally *tally = context;

	if (numbers->is_close)
		return;
	const double ratio = deviation_ratio(numbers->deviation);

	if (tally->found.total++ == 0 || ratio > tally->worst_ratio ||
	    (ratio == tally->worst_ratio &&
	     numbers->deviation.error > tally->worst.numbers.deviation.error)) {
		tally->worst = (struct offence){ tally->lines, *numbers };
		tally->worst_ratio = ratio;
	}
	if (tally->found.len < NUMBERS_LISTED)
		VEC_PUSH(tally->arena, &tally->found,
			 describe(tally, &(struct offence){ tally->lines, *numbers }));
}

static void count_offences(void *context, const struct line_pair *lines)
{
	struct tally *tally = context;

	tally->lines = *lines;
	text_compare_lines(tally->text, lines, count_offence, tally);
}

struct discrepancies numbers_out_of_tolerance(const struct text_difference *text,
					      const struct hunk *hunks, size_t count,
					      struct arena *arena)
{
	struct tally tally = { .text = text, .arena = arena };

	for (size_t i = 0; i < count; i++)
		text_each_changed_pair(text, &hunks[i], count_offences, &tally);
	if (tally.found.total > 0)
		tally.found.worst = describe(&tally, &tally.worst);
	return tally.found;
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
