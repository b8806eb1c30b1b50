#include "compare/text/line_match.h"

/* Whether a separator could stand inside what looks like one number. */
static bool may_split_numbers(const char *split)
{
	return split && strcmp(split, BY_WHITE_SPACE) != 0 && strpbrk(split, "0123456789.eEdD+-");
}

struct line_matcher line_matcher_for(const struct tolerance *tolerance,
				     const struct tolerance_rules *rules, const char *split)
{
	struct line_matcher matcher = {
		.is_tolerant = tolerance_is_on(tolerance) || rules,
		.tolerance = tolerance_is_on(tolerance) ? tolerance : NULL,
		.rules = rules,
	};

	if (matcher.is_tolerant && split && *split)
		matcher.split = split;
	matcher.shortcut =
		shortcut_for(may_split_numbers(matcher.split) ? NULL : matcher.tolerance);
	return matcher;
}

struct line_reader line_reader_for(const struct line_matcher *matcher, struct slice line)
{
	if (matcher->split)
		return (struct line_reader){ .fields = fields_of(line, matcher->split),
					     .is_split = true };
	return (struct line_reader){ .scanner = number_scanner_for(slice_chomp(line)),
				     .is_in_field = true };
}

enum line_step line_reader_next(struct line_reader *reader, struct slice *text,
				struct decimal *number)
{
	if (!reader->is_in_field) {
		if (!fields_next(&reader->fields, text)) {
			*text = slice_of("");
			return STEP_LINE_END;
		}
		reader->scanner = number_scanner_for(*text);
		reader->is_in_field = true;
	}
	const char *const start = reader->scanner.at;

	if (scan_number(&reader->scanner, number)) {
		*text = slice_between(start, number->text.ptr);
		return STEP_NUMBER;
	}
	*text = slice_between(start, reader->scanner.end);
	reader->is_in_field = false;
	return reader->is_split ? STEP_FIELD_END : STEP_LINE_END;
}

void line_tolerances_init(struct line_tolerances *tolerances, const struct line_matcher *matcher,
			  const struct coverage *coverage, struct slice line)
{
	tolerances->otherwise = matcher->tolerance;
	tolerances->coverage = coverage ? *coverage : (struct coverage){ 0 };
	for (size_t i = 0; i < tolerances->coverage.count; i++)
		tolerances->spans[i] = cover_span(&tolerances->coverage.covers[i], line);
}

const struct cover *next_cover(const struct line_tolerances *tolerances,
			       const struct decimal *number, size_t *next)
{
	while (*next < tolerances->coverage.count) {
		const size_t i = (*next)++;
		const struct slice span = tolerances->spans[i];

		if (number->text.ptr >= span.ptr && number->text.ptr < slice_end(span))
			return &tolerances->coverage.covers[i];
	}
	return NULL;
}

const struct tolerance *tolerance_of(const struct line_tolerances *tolerances,
				     const struct decimal *number)
{
	const struct cover *cover;

	for (size_t next = 0; (cover = next_cover(tolerances, number, &next));)
		if (!cover->is_in_doubt)
			return &cover->rule->tolerance;
	return tolerances->otherwise;
}

struct slice without_padding(struct slice text)
{
	while (text.len > 0 && text.ptr[0] == ' ')
		text = slice_skip(text, 1);
	while (text.len > 0 && text.ptr[text.len - 1] == ' ')
		text.len--;
	return text;
}

static size_t apart(size_t a, size_t b)
{
	return a > b ? a - b : b - a;
}

/* The slack is what the numbers before and after the texts differ by in length. */
static bool texts_match(struct slice standard, struct slice actual, size_t slack_before,
			size_t slack_after)
{
	if (standard.len == 1 && actual.len == 1)
		return standard.ptr[0] == actual.ptr[0];
	const struct slice s = without_padding(standard), a = without_padding(actual);

	if (!slice_equal(s, a))
		return false;
	if (s.len == 0)
		return apart(standard.len, actual.len) <= slack_before + slack_after;
	return apart((size_t)(s.ptr - standard.ptr), (size_t)(a.ptr - actual.ptr)) <=
		       slack_before &&
	       apart((size_t)(slice_end(standard) - slice_end(s)),
		     (size_t)(slice_end(actual) - slice_end(a))) <= slack_after;
}

/* Whether the texts after two numbers match once their padding has brought the lines back to one
 * column.  Fortran pads on both sides, so there the spaces change by more than the number does. */
static bool match_realigned(struct slice standard, struct slice actual, size_t standard_column,
			    size_t actual_column, size_t slack_after)
{
	struct slice *const behind = standard_column < actual_column ? &standard : &actual;

	for (size_t owed = apart(standard_column, actual_column); owed > 0; owed--) {
		if (!slice_starts_with(*behind, " "))
			return false;
		*behind = slice_skip(*behind, 1);
	}
	return texts_match(standard, actual, 0, slack_after);
}

static bool ends_match(const struct line_matcher *matcher, struct slice standard,
		       struct slice actual)
{
	const size_t standard_end = standard.len - slice_chomp(standard).len;
	const size_t actual_end = actual.len - slice_chomp(actual).len;

	if (!matcher->is_tolerant)
		return standard_end == actual_end;
	return matcher->split || (standard_end > 0) == (actual_end > 0);
}

static void judge(struct number_pair *pair, const struct tolerance *tolerance, bool is_measured)
{
	static const struct tolerance none = { 0 };

	pair->tolerance = tolerance;
	pair->is_close =
		tolerance_admits_decimals(tolerance ? tolerance : &none, &pair->standard,
					  &pair->actual, is_measured ? &pair->deviation : NULL) &&
		tolerance;
}

/* Of the tolerances that may apply, the pair is left with the one that it does worst by. */
static void judge_by_all(struct number_pair *pair, const struct line_tolerances *tolerances,
			 bool is_measured)
{
	const struct cover *cover;

	judge(pair, tolerance_of(tolerances, &pair->standard), is_measured);
	for (size_t next = 0; pair->is_close &&
			      (cover = next_cover(tolerances, &pair->standard, &next)) &&
			      cover->is_in_doubt;) {
		struct number_pair other = *pair;

		judge(&other, &cover->rule->tolerance, is_measured);
		if (!other.is_close || (is_measured && deviation_ratio(other.deviation) >
							       deviation_ratio(pair->deviation)))
			*pair = other;
	}
}

enum likeness compare_lines(const struct line_matcher *matcher, const struct coverage *coverage,
			    struct slice standard, struct slice actual, number_visitor *visit,
			    void *context)
{
	struct line_reader s = line_reader_for(matcher, standard);
	struct line_reader a = line_reader_for(matcher, actual);
	enum likeness likeness = LINES_MATCH;
	struct line_tolerances tolerances;
	struct number_pair pair;

	line_tolerances_init(&tolerances, matcher, coverage, standard);
	for (size_t slack = 0;;) {
		struct slice s_text, a_text;
		const enum line_step step = line_reader_next(&s, &s_text, &pair.standard);
		const size_t slack_before = slack;

		if (line_reader_next(&a, &a_text, &pair.actual) != step)
			return LINES_DIFFER_IN_TEXT;
		slack = step == STEP_NUMBER ? apart(pair.standard.text.len, pair.actual.text.len) :
					      0;
		if (!texts_match(s_text, a_text, slack_before, slack) &&
		    (slack_before == 0 ||
		     !match_realigned(s_text, a_text, (size_t)(s_text.ptr - standard.ptr),
				      (size_t)(a_text.ptr - actual.ptr), slack)))
			return LINES_DIFFER_IN_TEXT;
		if (step == STEP_LINE_END)
			return ends_match(matcher, standard, actual) ? likeness :
								       LINES_DIFFER_IN_TEXT;
		if (step != STEP_NUMBER || slice_equal(pair.standard.text, pair.actual.text))
			continue;
		judge_by_all(&pair, &tolerances, visit != NULL);
		if (!pair.is_close)
			likeness = LINES_DIFFER_IN_NUMBERS;
		if (visit)
			visit(context, &pair);
		else if (!pair.is_close)
			return likeness;
	}
}

static bool covers_whole_line(const struct cover *cover)
{
	return cover->rule->word.number == 0 && !cover->rule->column && !cover->is_in_doubt;
}

/* Any number of the line may be under any rule up to the first that covers it all, so the strictest
 * of those has to be met. */
static struct shortcut shortcut_under(const struct line_matcher *matcher,
				      const struct coverage *coverage)
{
	const size_t count = coverage ? coverage->count : 0;
	size_t partial = 0;

	while (partial < count && !covers_whole_line(&coverage->covers[partial]))
		partial++;
	struct shortcut shortcut = partial == count || may_split_numbers(matcher->split) ?
					   matcher->shortcut :
					   shortcut_for(&coverage->covers[partial].rule->tolerance);

	for (size_t i = 0; i < partial; i++)
		shortcut = shortcut_within_both(shortcut,
						shortcut_for(&coverage->covers[i].rule->tolerance));
	return shortcut;
}

bool lines_match(const struct line_matcher *matcher, const struct coverage *coverage,
		 struct slice standard, struct slice actual)
{
	if (standard.len == actual.len) {
		const struct shortcut shortcut = shortcut_under(matcher, coverage);

		if (agreeing_prefix(&shortcut, standard, actual) == standard.len)
			return true;
	}
	return compare_lines(matcher, coverage, standard, actual, NULL, NULL) == LINES_MATCH;
}
