/* Many lines within each other's tolerance: a search that is cut short changes no verdict. */
#include <math.h>

#include "base/buffer.h"
#include "texts.h"

static double random_fraction(uint64_t *seed)
{
	return (double)random_below(seed, 1000000) / 1e6;
}

static const char *curve(size_t count, double step, double height, struct arena *arena)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < count; i++)
		buffer_printf(&text, "%.6f %.6f\n", 1 + (double)i * step,
			      2 + height * sin((double)i * step));
	return buffer_finish(&text, arena).ptr;
}

/* The lines that the hunks leave out must match, one by one. */
static void assert_unchanged_lines_match(struct settings settings,
					 const struct text_difference *text, struct arena *arena)
{
	struct buffer standard = { 0 }, actual = { 0 };
	size_t s = 0, a = 0;

	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct hunk hunk = text->hunks.items[i];

		buffer_add(&standard,
			   (struct slice){ text->standard.ptr + s, hunk.standard.start - s });
		buffer_add(&actual, (struct slice){ text->actual.ptr + a, hunk.actual.start - a });
		s = hunk.standard.end;
		a = hunk.actual.end;
	}
	buffer_add(&standard, slice_skip(text->standard, s));
	buffer_add(&actual, slice_skip(text->actual, a));
	settings.unordered = NULL;
	settings.verdict_only = true;
	assert_true(difference_of(settings, buffer_finish(&standard, arena).ptr,
				  buffer_finish(&actual, arena).ptr, arena)
			    .same);
}

static void a_finer_curve_shows_about_its_added_rows(void **state)
{
	enum { ROWS = 20000 };
	const struct settings settings = { .relative = "1e-2" };
	const char *coarse = curve(ROWS, 1e-3, 1, *state), *fine = curve(2 * ROWS, 5e-4, 1, *state);
	/* With these rows in front, the shorter side cannot be paired whole. */
	const char *restarted = arena_printf(*state, "%s%s", curve(3, 0.05, 1, *state), coarse);
	const struct {
		const char *standard, *actual;
		size_t most;
	} cases[] = {
		{ coarse, fine, ROWS },
		{ fine, coarse, ROWS },
		{ restarted, fine, ROWS + ROWS / 10 },
		/* This is too costly for Myers, and is paired greedily. */
		{ coarse, curve(2 * ROWS, 5e-4, 1.05, *state), ROWS + ROWS / 2 },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct difference difference =
			difference_of(settings, cases[i].standard, cases[i].actual, *state);

		assert_in_range(changed_lines(&difference), ROWS - 3, cases[i].most);
		assert_unchanged_lines_match(settings, difference.text, *state);
	}
}

/* Points in the unit square, each moved by up to `noise`, and then along x by `shift`. */
static const char *points(size_t count, double noise, double shift, struct arena *arena)
{
	uint64_t seed = 1, noise_seed = 2;
	struct buffer text = { 0 };

	for (size_t i = 0; i < 2 * count; i++) {
		const double value =
			random_fraction(&seed) + noise * (2 * random_fraction(&noise_seed) - 1);

		buffer_printf(&text, i % 2 ? " %.7f\n" : "p %.7f", i % 2 ? value : value + shift);
	}
	return buffer_finish(&text, arena).ptr;
}

static void crowded_lines_pass_just_if_all_can_be_paired(void **state)
{
	static const struct {
		size_t count;
		const char *tolerance;
		double noise, shift;
		bool same;
	} cases[] = {
		{ 5000, "0.08", 0.079, 0, true }, /* dense enough to be paired by rank */
		{ 5000, "0.08", 0.079, 0.1, false },
		{ 60000, "0.008", 0.0079, 0, true }, /* costly enough to seek a proof of failure */
		{ 60000, "0.008", 0.0079, 0.01, false },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		const struct settings settings = { .absolute = cases[i].tolerance,
						   .unordered = "^p" };
		const struct difference difference = difference_of(
			settings, points(cases[i].count, 0, 0, *state),
			points(cases[i].count, cases[i].noise, cases[i].shift, *state), *state);

		assert_int_equal(difference.same, cases[i].same);
		if (!difference.same) {
			assert_in_range(changed_lines(&difference), 2, cases[i].count / 4);
			assert_unchanged_lines_match(settings, difference.text, *state);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_finer_curve_shows_about_its_added_rows),
		UNIT_TEST(crowded_lines_pass_just_if_all_can_be_paired),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
