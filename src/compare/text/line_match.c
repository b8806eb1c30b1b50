#include "compare/text/line_match.h"

#include "base/hash.h"

/* Whether a separator could stand inside what looks like one number. */
static bool may_split_numbers(const char *split)
{
	return split && strcmp(split, BY_WHITE_SPACE) != 0 && strpbrk(split, "0123456789.eEdD+-");
}

struct shortcut matcher_shortcut(const struct line_matcher *matcher,
				 const struct tolerance *tolerance)
{
	return shortcut_for(may_split_numbers(matcher->split) ? NULL : tolerance);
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
	matcher.shortcut = matcher_shortcut(&matcher, matcher.tolerance);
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

static inline enum line_step read_step(struct line_reader *reader, struct slice *text,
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

enum line_step line_reader_next(struct line_reader *reader, struct slice *text,
				struct decimal *number)
{
	return read_step(reader, text, number);
}

bool line_reader_next_number(struct line_reader *reader, struct decimal *number)
{
	struct slice text;
	enum line_step step;

	while ((step = read_step(reader, &text, number)) == STEP_FIELD_END)
		continue;
	return step == STEP_NUMBER;
}

struct slice without_padding(struct slice text)
{
	while (text.len > 0 && text.ptr[0] == ' ')
		text = slice_skip(text, 1);
	while (text.len > 0 && text.ptr[text.len - 1] == ' ')
		text.len--;
	return text;
}

static bool is_white(char byte)
{
	return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_not_white(char byte)
{
	return !is_white(byte);
}

static struct slice skip_white(struct slice text)
{
	return slice_skip(text, slice_leading(text, is_white).len);
}

uint64_t hash_text_between(uint64_t hash, const struct line_matcher *matcher, struct slice text)
{
	if (text.len == 1 && text.ptr[0] == ' ')
		return hash;
	/* The number before it may have taken a full stop for its point. */
	while (text.len > 0 && (text.ptr[0] == '.' || is_white(text.ptr[0])))
		text = slice_skip(text, 1);
	text = without_padding(text);
	if (!matcher->ignores_space_change)
		return text.len > 0 ? hash_more(hash, text) : hash;
	while ((text = skip_white(text)).len > 0) {
		const struct slice word = slice_leading(text, is_not_white);

		hash = hash_more(hash, word);
		text = slice_skip(text, word.len);
	}
	return hash;
}

/* Whether two texts differ at most in the width of their blanks.  At an end that `is_free`, one of
 * them may have none. */
static bool match_but_for_blanks(struct slice a, struct slice b, bool start_is_free,
				 bool end_is_free)
{
	for (bool is_free = start_is_free;; is_free = false) {
		const struct slice a_rest = skip_white(a), b_rest = skip_white(b);
		const bool is_at_end = a_rest.len == 0 && b_rest.len == 0;
		const struct slice word = slice_leading(a_rest, is_not_white);

		if ((a_rest.len < a.len) != (b_rest.len < b.len) && !is_free &&
		    !(is_at_end && end_is_free))
			return false;
		if (is_at_end || !slice_equal(word, slice_leading(b_rest, is_not_white)))
			return is_at_end;
		a = slice_skip(a_rest, word.len);
		b = slice_skip(b_rest, word.len);
	}
}

static size_t apart(size_t a, size_t b)
{
	return a > b ? a - b : b - a;
}

/* The slack is what the numbers before and after the texts differ by in length. */
static inline bool texts_match(struct slice standard, struct slice actual, size_t slack_before,
			       size_t slack_after)
{
	if (standard.len == actual.len && standard.len <= 1)
		return standard.len == 0 || standard.ptr[0] == actual.ptr[0];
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
	return matcher->split || matcher->ignores_space_change ||
	       (standard_end > 0) == (actual_end > 0);
}

/* Two lines that are being read in step. */
struct walk {
	const struct line_matcher *matcher;
	struct slice standard, actual;
	struct line_reader standard_reader, actual_reader;
	struct slice standard_text, actual_text; /* before the numbers in hand */
	size_t slack_before, slack_after;
	bool follows_number;
	enum line_step step;

	/* Whether the standard is between square brackets, up to the next one. */
	bool is_in_brackets;
	const char *next_bracket;
};

static bool is_bracket(char byte)
{
	return byte == '[' || byte == ']';
}

/* A row of an array may have begun on an earlier line, or go on in a later one. */
static bool is_in_brackets(struct walk *walk, const char *at)
{
	const char *const start = walk->standard.ptr, *const end = slice_end(walk->standard);
	const char *before = at, *after = at;

	if (walk->next_bracket && at <= walk->next_bracket)
		return walk->is_in_brackets;
	while (before > start && !is_bracket(before[-1]))
		before--;
	while (after < end && !is_bracket(*after))
		after++;
	const bool is_escape = before - start >= 2 && before[-2] == '\033';

	walk->next_bracket = after;
	walk->is_in_brackets = (after < end && *after == ']') ||
			       (before > start && before[-1] == '[' && !is_escape);
	return walk->is_in_brackets;
}

static bool match_as_array_padding(struct walk *walk)
{
	const struct slice text = walk->standard_text;
	const bool after_element = walk->follows_number && is_in_brackets(walk, text.ptr);
	const bool before_element =
		walk->step == STEP_NUMBER && is_in_brackets(walk, slice_end(text));

	return (walk->matcher->tolerance || walk->matcher->rules) &&
	       texts_match(text, walk->actual_text,
			   after_element ? SIZE_MAX / 2 : walk->slack_before,
			   before_element ? SIZE_MAX / 2 : walk->slack_after);
}

static bool texts_match_loosely(struct walk *walk)
{
	const struct slice standard = walk->standard_text, actual = walk->actual_text;

	if (walk->slack_before > 0 &&
	    match_realigned(standard, actual, (size_t)(standard.ptr - walk->standard.ptr),
			    (size_t)(actual.ptr - walk->actual.ptr), walk->slack_after))
		return true;
	if (walk->matcher->ignores_space_change &&
	    match_but_for_blanks(standard, actual, walk->slack_before > 0,
				 walk->slack_after > 0 || walk->step != STEP_NUMBER))
		return true;
	return match_as_array_padding(walk);
}

/* In "is 1." against "is 0.999." the first point is a full stop too. */
static void return_full_stop(struct line_reader *reader, struct decimal *number,
			     const struct line_reader *other_reader, const struct decimal *other)
{
	const struct number_scanner *const rest = &reader->scanner, *const other_rest =
									    &other_reader->scanner;

	if (slice_end(number->text)[-1] != '.' || other_rest->at == other_rest->end ||
	    *other_rest->at != '.' || slice_end(other->text)[-1] == '.' ||
	    (rest->at < rest->end && *rest->at == '.'))
		return;
	decimal_read_body(number, (struct slice){ number->text.ptr, number->text.len - 1 });
	reader->scanner.at--;
}

/* Move past the next text and number of both lines.  False if the texts differ. */
static bool take_step(struct walk *walk, struct number_pair *pair)
{
	walk->follows_number = walk->step == STEP_NUMBER;
	walk->step = read_step(&walk->standard_reader, &walk->standard_text, &pair->standard);
	if (read_step(&walk->actual_reader, &walk->actual_text, &pair->actual) != walk->step)
		return false;
	walk->slack_before = walk->slack_after;
	walk->slack_after = 0;
	if (walk->step == STEP_NUMBER) {
		if (pair->standard.has_point && pair->standard.decimals == 0)
			return_full_stop(&walk->standard_reader, &pair->standard,
					 &walk->actual_reader, &pair->actual);
		if (pair->actual.has_point && pair->actual.decimals == 0)
			return_full_stop(&walk->actual_reader, &pair->actual,
					 &walk->standard_reader, &pair->standard);
		walk->slack_after = apart(pair->standard.text.len, pair->actual.text.len);
	}
	return texts_match(walk->standard_text, walk->actual_text, walk->slack_before,
			   walk->slack_after) ||
	       texts_match_loosely(walk);
}

static void judge(struct number_pair *pair, struct requirement requirement, bool is_measured)
{
	pair->tolerance = requirement.tolerance;
	pair->is_close = requirement_admits(requirement, &pair->standard, &pair->actual,
					    is_measured ? &pair->deviation : NULL);
}

/* Of the tolerances that may apply, the pair is left with the one that it does worst by. */
static void judge_by_all(struct number_pair *pair, struct line_tolerances *tolerances,
			 bool is_measured)
{
	/* Most lines have no rule, and this is where a comparison spends its time. */
	if (!tolerances->coverage && tolerances->matcher->tolerance) {
		pair->tolerance = tolerances->matcher->tolerance;
		pair->is_close =
			tolerance_admits_decimals(pair->tolerance, &pair->standard, &pair->actual,
						  is_measured ? &pair->deviation : NULL);
		return;
	}
	const struct number_rules rules = rules_of_number(tolerances, &pair->standard);

	judge(pair, requirement_of(tolerances, rules.sure), is_measured);
	for (size_t i = 0; i < rules.doubts && pair->is_close; i++) {
		struct number_pair other = *pair;

		judge(&other, requirement_of(tolerances, rules.in_doubt[i]->rule), is_measured);
		if (!other.is_close || (is_measured && deviation_ratio(other.deviation) >
							       deviation_ratio(pair->deviation)))
			*pair = other;
	}
}

/* Whether a pair passes because it is written alike.  In a flipped block it need not. */
static bool passes_as_written(struct line_tolerances *tolerances, const struct number_pair *pair)
{
	const struct slice standard = pair->standard.text, actual = pair->actual.text;

	if (!slice_equal(standard, actual) &&
	    !(tolerances->matcher->ignores_space_change &&
	      match_but_for_blanks(standard, actual, false, false)))
		return false;
	return !has_flipped_part(tolerances->coverage) ||
	       requirement_for(tolerances, &pair->standard).sign != SIGN_FLIPPED;
}

enum likeness compare_lines(const struct line_matcher *matcher, const struct coverage *coverage,
			    struct slice standard, struct slice actual, number_visitor *visit,
			    void *context)
{
	struct walk walk = { matcher,
			     standard,
			     actual,
			     line_reader_for(matcher, standard),
			     line_reader_for(matcher, actual),
			     .step = STEP_FIELD_END };
	enum likeness likeness = LINES_MATCH;
	struct line_tolerances tolerances;
	struct number_pair pair;

	line_tolerances_init(&tolerances, matcher, coverage, standard);
	while (take_step(&walk, &pair)) {
		if (walk.step == STEP_LINE_END)
			return ends_match(matcher, standard, actual) ? likeness :
								       LINES_DIFFER_IN_TEXT;
		if (walk.step != STEP_NUMBER || passes_as_written(&tolerances, &pair))
			continue;
		judge_by_all(&pair, &tolerances, visit != NULL);
		if (!pair.is_close)
			likeness = LINES_DIFFER_IN_NUMBERS;
		if (visit)
			visit(context, &pair);
		else if (!pair.is_close)
			return likeness;
	}
	return LINES_DIFFER_IN_TEXT;
}

bool lines_match(const struct line_matcher *matcher, const struct coverage *coverage,
		 struct slice standard, struct slice actual)
{
	if (standard.len == actual.len && !has_flipped_part(coverage) &&
	    agreeing_prefix(coverage ? &coverage->shortcut : &matcher->shortcut, standard,
			    actual) == standard.len)
		return true;
	return compare_lines(matcher, coverage, standard, actual, NULL, NULL) == LINES_MATCH;
}
