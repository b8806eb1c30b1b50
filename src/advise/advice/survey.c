#include "advise/advice/survey.h"

#include "advise/advice/blanks.h"
#include "advise/advice/order.h"
#include "advise/advice/well_known.h"
#include "base/line_ends.h"
#include "base/utf8.h"
#include "compare/comparer.h"
#include "compare/text/line_match.h"

enum {
	LINES_SAMPLED = 200, /* looked at closely, before quicker ways take over */
	SCALES_SAMPLED = 20, /* taken afresh; each later one lasts for some bytes */
	SCALE_LASTS = 16 * 1024,
	LESSONS_SAMPLED = 8, /* enough to show a wider rule, if there is one */
	MOST_FILTER_RULES = 20,
};

struct surveyor {
	const struct text_difference *text;
	struct comparer *comparer;
	struct arena *arena;
	struct remedy found; /* the filter rules that this survey adds */
	const struct filter *filter; /* of those, or NULL */
	struct well_known known;
	struct places *places;
	size_t lines_seen, scales_taken;
	double scale;
	const char *scale_end; /* where in the standard `scale` is due to be taken again */

	struct line_pair lines; /* in hand, as they are in the texts */
	struct slice standard, actual; /* the same after `filter` */
	bool has_real_number;
};

static double scale_for(struct surveyor *surveyor, const struct number_pair *numbers)
{
	const struct slice text = surveyor->text->standard;
	const char *const at =
		surveyor->filter ? surveyor->lines.standard.ptr : numbers->standard.text.ptr;

	if (at >= surveyor->scale_end && depends_on_scale(numbers)) {
		const size_t lasts = ++surveyor->scales_taken > SCALES_SAMPLED ? SCALE_LASTS : 0;

		surveyor->scale = scale_near(text, at);
		surveyor->scale_end = at + MIN(lasts, (size_t)(slice_end(text) - at));
	}
	return surveyor->scale;
}

static void judge_numbers(void *context, const struct number_pair *numbers)
{
	struct surveyor *surveyor = context;
	struct need need;

	if (numbers->is_close || surveyor->has_real_number)
		return;
	const bool must_be_exact = numbers->tolerance && !tolerance_is_on(numbers->tolerance);

	if (must_be_exact || !need_of(&need, numbers, scale_for(surveyor, numbers)))
		surveyor->has_real_number = true;
	else
		places_add(surveyor->places, surveyor->text, surveyor->standard, numbers, &need);
}

static bool differ_only_by_noise(struct surveyor *surveyor)
{
	struct line_pair lines = surveyor->lines;

	lines.standard = surveyor->standard;
	lines.actual = surveyor->actual;
	surveyor->has_real_number = false;
	return text_compare_lines(surveyor->text, &lines, judge_numbers, surveyor) !=
		       LINES_DIFFER_IN_TEXT &&
	       !surveyor->has_real_number;
}

static bool hide_values(struct surveyor *surveyor, bool among_noise)
{
	return hide_well_known(&surveyor->found, &surveyor->known, surveyor->standard,
			       surveyor->actual, among_noise);
}

static bool hide_something(struct surveyor *surveyor)
{
	struct remedy *found = &surveyor->found;

	if (found->run_dependent.len > MOST_FILTER_RULES)
		return false;
	return hide_line_edges(found, surveyor->standard, surveyor->actual,
			       !surveyor->text->matcher->is_tolerant, surveyor->arena) ||
	       hide_values(surveyor, false) || hide_values(surveyor, true) ||
	       hide_rulers(found, surveyor->standard, surveyor->actual, surveyor->arena) ||
	       hide_gaps(found, surveyor->standard, surveyor->actual, surveyor->arena);
}

static bool compile_found(struct surveyor *surveyor)
{
	struct filter_spec spec = remedy_filter(&surveyor->found, NULL, surveyor->arena);
	struct error ignored;

	spec.unordered.len = 0;
	return comparer_filter(&surveyor->filter, surveyor->comparer, &spec, &ignored) == 0;
}

static bool filter_line(struct slice *out, const struct surveyor *surveyor, struct slice line)
{
	struct error ignored;

	*out = line;
	return !surveyor->filter ||
	       filter_run_dependent(out, surveyor->filter, line, surveyor->arena, &ignored) == 0;
}

static bool has_new_rules(const struct surveyor *surveyor)
{
	return surveyor->found.kinds.len > 0;
}

static bool is_under_a_rule(const struct text_difference *text, size_t index)
{
	return text->coverages && text->coverages[index] && text->coverages[index]->count > 0;
}

static bool is_more_of_the_same(const struct surveyor *surveyor, const struct line_pair *lines)
{
	if (surveyor->lines_seen < LINES_SAMPLED ||
	    is_under_a_rule(surveyor->text, lines->standard_index) ||
	    !need_covers_lines(&surveyor->places->need, lines->standard, lines->actual))
		return false;
	surveyor->places->is_sample = true;
	return true;
}

/* "took 1.234 s" is a duration, however little it has moved this time.  One line of each new place
 * is enough to tell. */
static bool hides_as_well_known(struct surveyor *surveyor, size_t places_before)
{
	const struct places *places = surveyor->places;

	return places->len > places_before && places->len <= MOST_PLACES / 3 &&
	       hide_values(surveyor, false);
}

static bool is_noise(struct surveyor *surveyor, const struct line_pair *lines)
{
	if (slice_equal(lines->standard, lines->actual) || is_more_of_the_same(surveyor, lines))
		return true;
	surveyor->lines_seen++;
	surveyor->lines = *lines;
	do {
		const size_t places_before = surveyor->places->len;

		if (!filter_line(&surveyor->standard, surveyor, lines->standard) ||
		    !filter_line(&surveyor->actual, surveyor, lines->actual))
			return false;
		if (differ_only_by_noise(surveyor))
			return !hides_as_well_known(surveyor, places_before) ||
			       compile_found(surveyor);
	} while (hide_something(surveyor) && compile_found(surveyor));
	return false;
}

static bool has_seen_enough(const struct surveyor *surveyor)
{
	return (has_new_rules(surveyor) && surveyor->lines_seen >= LINES_SAMPLED) ||
	       surveyor->known.standard.len >= LESSONS_SAMPLED;
}

/* The lines that are left of one side. */
struct cursor {
	struct slice line, rest; /* `line` is empty at the end */
	size_t index;
};

static struct cursor cursor_at(struct slice text, size_t offset, size_t index)
{
	struct cursor cursor = { { slice_end(text), 0 }, slice_skip(text, offset), index };

	slice_next_line(&cursor.rest, &cursor.line);
	return cursor;
}

static void advance(struct cursor *cursor)
{
	*cursor = cursor_at(cursor->rest, 0, cursor->index + 1);
}

static bool is_at_empty_line(const struct cursor *cursor)
{
	return cursor->line.len > 0 && trim_left(cursor->line).len == 0;
}

/* Take the next line of each side, or an empty line of one. */
static bool step(struct surveyor *surveyor, struct cursor *standard, struct cursor *actual)
{
	const struct line_pair lines = { standard->line, actual->line, standard->index,
					 actual->index };

	if (is_at_empty_line(standard) != is_at_empty_line(actual)) {
		advance(is_at_empty_line(standard) ? standard : actual);
		hide_empty_lines(&surveyor->found, surveyor->arena);
		return true;
	}
	surveyor->lines = lines;
	if (lines.standard.len == 0 || lines.actual.len == 0)
		return false;
	advance(standard);
	advance(actual);
	/* Where CR ends lines, these are not the lines to pair off. */
	if (surveyor->lines_seen == 0 && has_lone_cr(lines.standard) != has_lone_cr(lines.actual)) {
		surveyor->lines_seen = LINES_SAMPLED;
		return hide_line_edges(&surveyor->found, lines.standard, lines.actual, true,
				       surveyor->arena);
	}
	return is_noise(surveyor, &lines);
}

/* Whether the cursors stand at lines that the diff pairs off, at or after the end of `hunk`. */
static bool are_past(const struct hunk *hunk, const struct cursor *standard,
		     const struct cursor *actual)
{
	const size_t standard_end = hunk->standard.first + hunk->standard.count;
	const size_t actual_end = hunk->actual.first + hunk->actual.count;

	return standard->index >= standard_end &&
	       standard->index + actual_end == actual->index + standard_end;
}

/* Noise moves no line, so lines pair off by their places, even where a diff of bytes has found
 * other partners for them. */
static bool is_noise_in_step(struct surveyor *surveyor)
{
	const struct text_difference *text = surveyor->text;
	const struct hunk *hunk = text->hunks.items, *const end = hunk + text->hunks.len;

	for (; hunk < end; hunk++) {
		struct cursor standard =
			cursor_at(text->standard, hunk->standard.start, hunk->standard.first);
		struct cursor actual =
			cursor_at(text->actual, hunk->actual.start, hunk->actual.first);

		do {
			if (has_seen_enough(surveyor))
				return true;
			if (!step(surveyor, &standard, &actual))
				return false;
			while (hunk + 1 < end && standard.index >= hunk[1].standard.first)
				hunk++;
		} while (!are_past(hunk, &standard, &actual));
	}
	return true;
}

/* Once the order is free, swapped results no longer show.  So that waits for a round that needs no
 * other rule, and has therefore seen every pair. */
static bool is_noise_out_of_order(struct surveyor *surveyor)
{
	struct moves moves;

	if (!moves_are_harmless(&moves, surveyor->text, surveyor->arena) || moves.has_strays)
		return false;
	for (size_t i = 0; i < moves.unlike.len && !has_seen_enough(surveyor); i++)
		if (!is_noise(surveyor, &moves.unlike.items[i].lines))
			return false;
	return has_new_rules(surveyor) ||
	       hide_order(&surveyor->found, &moves, surveyor->text->standard, surveyor->arena);
}

static bool add_all(struct strings *list, const struct strings *more, struct arena *arena)
{
	bool has_added = false;

	for (size_t i = 0; i < more->len; i++)
		has_added |= add_once(list, more->items[i], arena);
	return has_added;
}

/* False if it was all there, and so is known not to help; or if that makes too many rules. */
static bool adopt(struct remedy *remedy, const struct remedy *found, struct arena *arena)
{
	bool is_new = found->normalize_eol && !remedy->normalize_eol;

	remedy->normalize_eol |= found->normalize_eol;
	add_all(&remedy->kinds, &found->kinds, arena);
	is_new |= add_all(&remedy->run_dependent, &found->run_dependent, arena);
	is_new |= add_all(&remedy->unordered, &found->unordered, arena);
	return is_new && remedy->run_dependent.len <= MOST_FILTER_RULES;
}

enum outlook survey(struct remedy *remedy, struct places *places,
		    const struct text_difference *text, struct comparer *comparer,
		    struct arena *arena)
{
	const struct surveyor fresh = { text,
					comparer,
					arena,
					.known = { comparer, arena },
					.places = places,
					.scale_end = text->standard.ptr };
	struct surveyor surveyor = fresh;

	*places = (struct places){ 0 };
	if (!is_noise_in_step(&surveyor)) {
		const struct line_pair first = surveyor.lines;

		surveyor = fresh;
		if (!seems_moved(text, &first) || !is_noise_out_of_order(&surveyor))
			return is_only_reordered(text, &first) ? OUTLOOK_ORDER : OUTLOOK_REAL;
	}
	if (!has_new_rules(&surveyor))
		return OUTLOOK_NUMBERS;
	merge_well_known(&surveyor.found, &surveyor.known);
	return adopt(remedy, &surveyor.found, arena) ? OUTLOOK_FILTER : OUTLOOK_REAL;
}
