#include "compare/value/scalars.h"

#include <float.h>
#include <math.h>

#include "base/utf8.h"
#include "filter/filter.h"
#include "number/scan.h"

double uncapped_magnitude(const struct content_findings *findings)
{
	const struct tolerance *const tolerance = findings->job->tolerance;

	if (!tolerance || !findings->spec->cap_absolute || tolerance->absolute.value == 0)
		return 0;
	return tolerance->relative.value > 0 ?
		       tolerance->absolute.value / tolerance->relative.value :
		       DBL_MIN;
}

struct tolerance capped_tolerance(const struct content_findings *findings, double largest)
{
	struct tolerance tolerance = *findings->job->tolerance;

	if (largest > 0)
		tolerance.absolute.value =
			MIN(tolerance.absolute.value, tolerance.relative.value * largest);
	return tolerance;
}

/* Only this formula can be applied to the digits as they are written. */
static bool works_on_decimals(const struct tolerance *tolerance,
			      const struct content_findings *findings)
{
	return tolerance->formula == TOLERANCE_EITHER && !findings->spec->cap_absolute;
}

static void measure(struct content_findings *findings, struct deviation deviation)
{
	if (findings->job->measures)
		findings->out->tolerance_used =
			MAX(findings->out->tolerance_used, deviation_ratio(deviation));
}

static struct scalar_verdict measure_decimals(const struct decimal *standard,
					      const struct decimal *actual,
					      const struct tolerance *tolerance,
					      struct content_findings *findings)
{
	struct scalar_verdict verdict = { .is_numeric = true };

	verdict.same = tolerance_admits_decimals(tolerance, standard, actual, &verdict.deviation);
	measure(findings, verdict.deviation);
	findings->is_failing = !verdict.same;
	if (!verdict.same)
		findings->numbers = moved_decimals(standard, actual);
	return verdict;
}

static inline struct scalar_verdict compare_decimals(const struct decimal *standard,
						     const struct decimal *actual,
						     const struct tolerance *tolerance,
						     struct content_findings *findings)
{
	if (!findings->job->measures && !findings->is_failing &&
	    tolerance_admits_decimals(tolerance, standard, actual, NULL))
		return (struct scalar_verdict){ .same = true, .is_numeric = true };
	return measure_decimals(standard, actual, tolerance, findings);
}

/* Whether two short decimals differ only after their point, and by clearly less than the absolute
 * tolerance.  That takes no conversion. */
static bool admits_by_fractions(const struct tolerance *tolerance, struct slice standard,
				struct slice actual)
{
	static const double units[] = { 1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
					1e7, 1e8, 1e9, 1e10, 1e11, 1e12 };
	const size_t len = standard.len;
	size_t at = 0;
	int64_t gap = 0;

	if (len != actual.len || len > ARRAY_LEN(units) || tolerance->absolute.value == 0 ||
	    tolerance->formula == TOLERANCE_RATIO_AND_ABSOLUTE)
		return false;
	for (; at < len && standard.ptr[at] != '.'; at++)
		if (standard.ptr[at] != actual.ptr[at] ||
		    !(is_digit(actual.ptr[at]) || (at == 0 && *actual.ptr == '-')))
			return false;
	if (at + 1 >= len || actual.ptr[at] != '.')
		return false;
	const size_t decimals = len - at - 1;

	while (++at < len) {
		if (!is_digit(standard.ptr[at]) || !is_digit(actual.ptr[at]))
			return false;
		gap = gap * 10 + (standard.ptr[at] - actual.ptr[at]);
	}
	return fabs((double)gap) + 0.5 < tolerance->absolute.value * units[decimals];
}

bool compare_number_texts(struct scalar_verdict *out, struct slice standard, struct slice actual,
			  enum datatype type, const struct tolerance *tolerance,
			  struct content_findings *findings)
{
	const bool may_estimate = !findings->job->measures;
	struct decimal a, b;

	if (type != DATATYPE_ANY && type != DATATYPE_FLOAT64)
		return false;
	*out = (struct scalar_verdict){ .same = true };
	if (may_estimate && (tolerance_admits_by_look(tolerance, standard, actual) ||
			     admits_by_fractions(tolerance, standard, actual)))
		return true;
	if (!parse_quantity(&a, standard) || !parse_quantity(&b, actual))
		return false;
	if (works_on_decimals(tolerance, findings)) {
		*out = compare_decimals(&a, &b, tolerance, findings);
		return out->same || type == DATATYPE_ANY; /* floats may yet round to one value */
	}
	return type == DATATYPE_FLOAT64 && may_estimate &&
	       tolerance_surely_admits(tolerance, &a, &b);
}

static bool read_decimal(struct decimal *out, struct cell cell)
{
	return cell.text.ptr && decimal_parse(out, cell.text);
}

static bool is_written_as_integer(struct cell cell)
{
	struct decimal decimal;

	return read_decimal(&decimal, cell) && decimal_is_integer(&decimal);
}

double scale_with(double scale, struct cell cell)
{
	if (cell.kind != CELL_NUMBER || !isfinite(cell.number) || fabs(cell.number) <= scale)
		return scale;
	return is_written_as_integer(cell) ? scale : fabs(cell.number);
}

struct cell negated_cell(struct cell cell, char room[NEGATED_TEXT_SIZE])
{
	if (cell.kind != CELL_NUMBER)
		return cell;
	cell.number = -cell.number;
	if (!cell.text.ptr || cell.text.len >= NEGATED_TEXT_SIZE) {
		cell.text = (struct slice){ 0 };
		cell.is_exact = false;
	} else if (*cell.text.ptr == '-') {
		cell.text = slice_skip(cell.text, 1);
	} else {
		const struct slice digits = slice_skip(cell.text, *cell.text.ptr == '+');

		room[0] = '-';
		memcpy(room + 1, digits.ptr, digits.len);
		cell.text = (struct slice){ room, digits.len + 1 };
	}
	return cell;
}

/* What the test on doubles cannot know: integers may have to be equal, and are never scaled. */
static const struct tolerance *fit_to_integers(struct tolerance *room,
					       const struct tolerance *tolerance,
					       struct cell standard, struct cell actual)
{
	if ((!tolerance->has_exact_integers && tolerance->scale == 0) ||
	    !is_written_as_integer(standard))
		return tolerance;
	if (tolerance->has_exact_integers && is_written_as_integer(actual))
		return NULL;
	*room = *tolerance;
	room->scale = 0;
	return room;
}

/* The last place of two numbers that are laid out alike, as 12.345 or as 1.2345e+01; else 0. */
static double common_unit(struct slice standard, struct slice actual)
{
	enum { EXPONENT_BYTES = 4 };
	const size_t len = standard.len;
	size_t point = 0, end = len;
	long exponent = 0;

	if (!standard.ptr || !actual.ptr || actual.len != len || len <= EXPONENT_BYTES)
		return 0;
	const char *const tail = slice_end(standard) - EXPONENT_BYTES;

	if ((*tail | 0x20) == 'e' && !is_digit(tail[1]) &&
	    memcmp(tail, slice_end(actual) - EXPONENT_BYTES, EXPONENT_BYTES) == 0) {
		exponent = (tail[1] == '-' ? -1L : 1L) * ((tail[2] - '0') * 10 + (tail[3] - '0'));
		end -= EXPONENT_BYTES;
	} else if (!plain_decimal_point(standard) || !plain_decimal_point(actual)) {
		return 0;
	}
	while (point < end && standard.ptr[point] != '.')
		point++;
	if (point == end || actual.ptr[point] != '.')
		return 0;
	return power_of_ten(exponent + (long)point + 1 - (long)end);
}

static struct moved_value moved_cells(struct cell standard, struct cell actual)
{
	const double unit = common_unit(standard.text, actual.text);
	struct decimal a, b;

	/* Most need not be read again. */
	if (unit > 0)
		return (struct moved_value){ standard.number, actual.number, unit, unit };
	if (read_decimal(&a, standard) && read_decimal(&b, actual))
		return moved_decimals(&a, &b);
	return moved_floats(standard.number, actual.number, standard.precision == DATATYPE_FLOAT32);
}

/* For numbers that are not equal. */
static struct scalar_verdict compare_numbers(struct cell standard, struct cell actual,
					     const struct tolerance *tolerance,
					     struct content_findings *findings)
{
	static const struct tolerance exact;
	struct scalar_verdict verdict = { .is_numeric = true };
	struct decimal a, b;
	const bool needs_digits =
		tolerance || standard.number == actual.number || is_beyond_doubles(standard.number);

	if (!tolerance)
		tolerance = &exact;
	if (needs_digits && works_on_decimals(tolerance, findings) && read_decimal(&a, standard) &&
	    read_decimal(&b, actual)) {
		verdict = compare_decimals(&a, &b, tolerance, findings);
		if (verdict.same && tolerance == &exact) {
			verdict.same = false;
			findings->numbers = moved_decimals(&a, &b);
		}
		return verdict;
	}
	verdict.same =
		tolerance_admits(tolerance, standard.number, actual.number, &verdict.deviation) &&
		tolerance != &exact;

	/* What rounding to doubles may have hidden counts as error. */
	if ((standard.is_exact || actual.is_exact) && is_beyond_doubles(standard.number))
		verdict.same &= verdict.deviation.error + fabs(standard.number) * DBL_EPSILON <=
				verdict.deviation.limit;
	measure(findings, verdict.deviation);
	if (!verdict.same)
		findings->numbers = moved_cells(standard, actual);
	return verdict;
}

static int apply_filter(struct slice *text, const struct filter *filter,
			struct content_findings *findings)
{
	char *const line = arena_text(findings->scratch, text->len + 1);

	if (!filter)
		return 0;
	memcpy(line, text->ptr, text->len);
	line[text->len] = '\n';
	if (filter_run_dependent(text, filter, (struct slice){ line, text->len + 1 },
				 findings->scratch, findings->err) < 0)
		return -1;
	text->len -= slice_ends_with(*text, "\n");
	return 0;
}

/* A path from its last folder named `anchor` on; nothing if it has none, or is a sentence. */
static struct slice from_anchor(struct slice path, const char *anchor)
{
	struct slice found = { 0 }, rest = path, folder, after;

	while (slice_cut(rest, '/', &folder, &after) && !memchr(folder.ptr, ' ', folder.len) &&
	       !memchr(folder.ptr, '\n', folder.len)) {
		if (slice_is(folder, anchor))
			found = rest;
		rest = after;
	}
	return found;
}

static bool are_one_path(struct slice standard, struct slice actual, const struct strings *anchors)
{
	for (size_t i = 0; i < anchors->len; i++) {
		const struct slice tail = from_anchor(standard, anchors->items[i]);

		if (tail.ptr && slice_equal(tail, from_anchor(actual, anchors->items[i])))
			return true;
	}
	return false;
}

/* As diff -b has it: a run of blanks is like any other, and at the end like none. */
static bool differ_only_in_blanks(struct slice a, struct slice b)
{
	a = trim_right(a);
	b = trim_right(b);
	while (a.len > 0 && b.len > 0) {
		const struct slice after_a = trim_left(a), after_b = trim_left(b);

		if ((after_a.len < a.len) != (after_b.len < b.len) || *after_a.ptr != *after_b.ptr)
			return false;
		a = slice_skip(after_a, 1);
		b = slice_skip(after_b, 1);
	}
	return a.len == b.len;
}

int filter_strings(struct slice *standard, struct slice *actual, struct content_findings *findings)
{
	const struct content_job *const job = findings->job;

	if (!job->standard_filter && !job->actual_filter)
		return 0;
	if (apply_filter(standard, job->standard_filter, findings) < 0)
		return -1;
	return apply_filter(actual, job->actual_filter, findings);
}

bool strings_agree(struct slice standard, struct slice actual, const struct compare_spec *spec)
{
	return slice_equal(standard, actual) ||
	       (spec->ignore_space_change && differ_only_in_blanks(standard, actual)) ||
	       are_one_path(standard, actual, &spec->path_anchors);
}

static int compare_strings(bool *same, struct slice standard, struct slice actual,
			   struct content_findings *findings)
{
	if (filter_strings(&standard, &actual, findings) < 0)
		return -1;
	*same = strings_agree(standard, actual, findings->spec);
	return 0;
}

static void explain_comma(struct cell cell, struct content_findings *findings)
{
	if (findings->has_explained_comma || cell.kind != CELL_STRING ||
	    !has_decimal_comma(cell.text))
		return;
	findings->has_explained_comma = true;
	findings_note(
		findings,
		"'%.*s' is compared as text: a decimal comma is read only between semicolons or tabs",
		SLICE_ARG(cell.text));
}

int compare_cells(struct scalar_verdict *out, struct cell standard, struct cell actual,
		  const struct tolerance *tolerance, struct content_findings *findings)
{
	const bool are_apart = standard.kind == CELL_NUMBER && actual.kind == CELL_NUMBER &&
			       islessgreater(standard.number, actual.number);

	*out = (struct scalar_verdict){ !are_apart && cells_equal(standard, actual) };
	if (out->same)
		return 0;
	if (standard.kind == CELL_NUMBER && actual.kind == CELL_NUMBER) {
		struct tolerance room;

		if (tolerance)
			tolerance = fit_to_integers(&room, tolerance, standard, actual);
		*out = compare_numbers(standard, actual, tolerance, findings);
		return 0;
	}
	if (standard.kind == CELL_STRING && actual.kind == CELL_STRING &&
	    compare_strings(&out->same, standard.text, actual.text, findings) < 0)
		return -1;
	if (!out->same) {
		explain_comma(standard, findings);
		explain_comma(actual, findings);
	}
	return 0;
}

static bool have_equal_amounts(const struct tolerance *a, const struct tolerance *b)
{
	if (!a || !b)
		return a == b;
	return a->relative.value == b->relative.value && a->digits.value == b->digits.value &&
	       a->scaled.value == b->scaled.value && a->absolute.value == b->absolute.value;
}

void watch_cells(struct compared_cell place, struct cell standard, struct cell actual,
		 const struct scalar_verdict *verdict, const struct tolerance *tolerance,
		 const struct content_findings *findings)
{
	const struct comparison *const request = findings->job->request;
	struct tolerance room;

	if (!request->watch || standard.kind != CELL_NUMBER || actual.kind != CELL_NUMBER)
		return;
	place.part = findings->part;
	place.standard = standard.number;
	place.actual = actual.number;
	place.deviation = verdict->deviation;
	place.is_close = verdict->same;
	place.standard_text = standard.text;
	place.actual_text = actual.text;
	place.tolerance = tolerance;
	place.is_under_rule = findings->spec->tolerance_rules.len > 0 &&
			      !have_equal_amounts(tolerance, findings->job->tolerance);
	/* Equal cells were not measured, but they have a limit too. */
	if (tolerance)
		tolerance = fit_to_integers(&room, tolerance, standard, actual);
	if (!verdict->is_numeric && tolerance)
		tolerance_admits(tolerance, standard.number, actual.number, &place.deviation);
	request->watch(request->watcher, &place);
}
