#include "advise/advice/survey.h"

#include "advise/advice/remedy.h"
#include "advise/learn/learn.h"
#include "base/buffer.h"
#include "base/hash.h"
#include "base/line_ends.h"
#include "base/utf8.h"
#include "compare/text/line_match.h"
#include "compare/text/words.h"
#include "diff/scan.h"

enum {
	STRETCHES = 8, /* of the changed lines, evenly spread, make a sample */
	STRETCH_BYTES = 8 * 1024,
	NUMBERS_OF_LONG_LINE = 1000,
	MAX_SAMPLED_LINE = 8 << 20, /* bytes, however few numbers they hold */
	MAX_LEARNED_LINE = 4096,
	MAX_LEARNED_LINES = 16,
	MAX_NOISY_LINES_ASKED = 3,
	MAX_UNKNOWN_LINES = 2,
	MAX_GAP_BEFORE_NUMBER = 3, /* a number that shifts further may be in another column */
	MAX_ORDER_RULES = 3,
};

#define LINE_ENDINGS "line endings"
#define BLANKS "blanks"

struct walk {
	struct survey *survey;
	const struct text_difference *changes;
	size_t position, period; /* in bytes of changed lines: so far, and between two stretches */
	bool is_first;
	struct {
		VEC_OF(struct line_pair);
	} unexplained, noisy; /* to ask the learner about */
};

static bool hide(struct survey *survey, const char *kind, const char *rule)
{
	struct remedy *remedy = survey->remedy;

	for (size_t i = 0; i < remedy->proposals.len; i++)
		if (strcmp(remedy->proposals.items[i].value, rule) == 0)
			return true;
	if (!strings_contain(&remedy->kinds, kind))
		strings_add(survey->arena, &remedy->kinds, kind);
	VEC_PUSH(survey->arena, &remedy->proposals,
		 (struct proposal){ PROPOSE_RUN_DEPENDENT, rule, kind });
	return true;
}

static bool is_empty(struct slice line)
{
	return trim_left(line).len == 0;
}

static bool has_cr(struct slice line)
{
	return memchr(line.ptr, '\r', line.len);
}

static bool is_space_byte(char byte)
{
	return byte == ' ';
}

static bool is_word_byte(char byte)
{
	return byte != ' ';
}

/* Tabs are never hidden, since they say which column a value is in. */
static bool hide_spaces(struct survey *survey, struct slice standard, struct slice actual)
{
	for (bool is_first = true; standard.len > 0 || actual.len > 0; is_first = false) {
		const size_t s_gap = slice_leading(standard, is_space_byte).len;
		const size_t a_gap = slice_leading(actual, is_space_byte).len;
		const struct slice s_word =
			slice_leading(slice_skip(standard, s_gap), is_word_byte);
		const struct slice a_word = slice_leading(slice_skip(actual, a_gap), is_word_byte);
		struct decimal number;

		if ((s_word.len == 0) != (a_word.len == 0))
			return false;
		if (s_gap != a_gap && s_word.len == 0)
			return hide(survey, BLANKS, "[ ]+(?!.){REPLACE }");
		if (s_gap != a_gap && slice_equal(s_word, a_word))
			return (MAX(s_gap, a_gap) - MIN(s_gap, a_gap) <= MAX_GAP_BEFORE_NUMBER ||
				decimal_read(&number, s_word) == 0) &&
			       hide(survey, BLANKS,
				    is_first ? "^ +{REPLACE }" : "[ ]{2,}{REPLACE  }");
		standard = slice_skip(standard, s_gap + s_word.len);
		actual = slice_skip(actual, a_gap + a_word.len);
	}
	return false;
}

/* As under the header of a table; dashes alone may be the bar of a chart. */
static bool is_ruler(struct slice line)
{
	line = slice_chomp(line);
	for (size_t i = 0; i < line.len; i++)
		if (!is_sign(line.ptr[i]))
			return false;
	return slice_find(line, slice_of("-+-"));
}

static bool hide_layout(struct survey *survey, struct slice standard, struct slice actual)
{
	if (!survey->text->matcher->is_tolerant && has_cr(standard) != has_cr(actual))
		return hide(survey, LINE_ENDINGS, LINE_ENDS_RULE);
	if (standard.len - skip_bom(standard).len != actual.len - skip_bom(actual).len)
		return hide(survey, "a byte-order mark", "^\\ufeff{REPLACE }");
	/* A line that a rule has rewritten always gets its LF. */
	if (slice_ends_with(standard, "\n") != slice_ends_with(actual, "\n"))
		return hide(survey, LINE_ENDINGS, "(?<!\\n)\\Z{REPLACE }");
	if (is_ruler(standard) && is_ruler(actual))
		return hide(survey, "the width of a table", "^[-+]*-\\+-[-+]*(?!.){REPLACE -+-}");
	return hide_spaces(survey, slice_chomp(standard), slice_chomp(actual));
}

/* Hide durations, dates, paths and ids, if that makes the lines equal.  `among_noise` lets their
 * other numbers differ a little, to be judged in the next round. */
static bool hide_well_known(struct survey *survey, const struct line_pair *lines, size_t count,
			    bool among_noise)
{
	const struct compare_spec spec = { .filter.test_path = survey->test_path,
					   .absolute.text = among_noise ? "1e-8" : NULL,
					   .relative.text = among_noise ? "1e-3" : NULL };
	struct buffer standard = { 0 }, actual = { 0 };
	struct proposals rules;
	struct error ignored;

	for (size_t i = 0; i < count; i++) {
		buffer_add(&standard, lines[i].standard);
		buffer_add(&actual, lines[i].actual);
	}
	const struct output_pair pair = { "lines",
					  &spec,
					  { "standard", buffer_finish(&standard, survey->arena) },
					  { "actual", buffer_finish(&actual, survey->arena) } };

	if (learn_well_known(&rules, &pair, survey->comparer, survey->arena, &ignored) <= 0)
		return false;
	for (size_t i = 0; i < rules.len; i++)
		hide(survey, rules.items[i].evidence, rules.items[i].value);
	return rules.len > 0;
}

/* No date, path or id explains unrelated lines, and the learner takes a while to find that. */
static bool hide_either_way(struct survey *survey, const struct line_pair *lines, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (lines_are_unrelated(&lines[i]))
			return false;
	return hide_well_known(survey, lines, count, false) ||
	       hide_well_known(survey, lines, count, true);
}

/* Lines that are learned together may share a rule.  "took 1.234 s" is a duration however little it
 * has moved this time, so some noisy lines are asked about too. */
static void ask_learner(const struct walk *walk)
{
	const struct line_pair *lines = walk->unexplained.items;
	const size_t count = walk->unexplained.len;

	for (size_t i = 0; i < walk->noisy.len; i++)
		hide_well_known(walk->survey, &walk->noisy.items[i], 1, false);
	if (count > 1 && hide_either_way(walk->survey, lines, count))
		return;
	for (size_t i = 0, unknown = 0; i < count && unknown < MAX_UNKNOWN_LINES; i++)
		unknown += !hide_either_way(walk->survey, &lines[i], 1);
}

/* Numbers alone are never well known, but for times and dates. */
static bool is_worth_asking(const struct line_pair *lines)
{
	if (MAX(lines->standard.len, lines->actual.len) > MAX_LEARNED_LINE)
		return false;
	for (size_t i = 0; i < lines->standard.len; i++) {
		const char *at = lines->standard.ptr + i;

		if (*at == ':' || (is_letter(*at) && !strchr("eEdD", *at)))
			return true;
	}
	return false;
}

static void count_others(struct survey *survey, size_t count, struct line_range range)
{
	other_changes_add(&survey->others, count, survey->text, range, survey->arena);
}

static struct slice first_numbers(struct slice line)
{
	line.len = MIN(line.len, MAX_SAMPLED_LINE);
	struct number_scanner scanner = number_scanner_for(line);
	struct decimal number;

	for (size_t i = 0; i < NUMBERS_OF_LONG_LINE; i++)
		if (!scan_number(&scanner, &number))
			return line;
	return slice_between(line.ptr, slice_end(number.text));
}

static bool is_hopeless(const struct survey *survey)
{
	return survey->others.count + noise_sure_changes(survey->noise) > MAX_CHANGES_AMONG_NOISE;
}

static void judge_lines(struct walk *walk, struct line_pair lines)
{
	struct survey *survey = walk->survey;
	const size_t changes = noise_sure_changes(survey->noise);
	const enum likeness likeness = noise_add_lines(survey->noise, survey->sampler, &lines);

	if (likeness == LINES_DIFFER_IN_TEXT) {
		if (is_empty(lines.standard) != is_empty(lines.actual))
			hide(survey, BLANKS, EMPTY_LINES_RULE);
		count_others(survey, 1, (struct line_range){ lines.standard_index });
		if (hide_layout(survey, lines.standard, lines.actual))
			return;
	} else if (noise_sure_changes(survey->noise) == changes) {
		if (likeness != LINES_MATCH && walk->noisy.len < MAX_NOISY_LINES_ASKED &&
		    is_worth_asking(&lines))
			VEC_PUSH(survey->arena, &walk->noisy, lines);
		return;
	}
	if (walk->unexplained.len < MAX_LEARNED_LINES &&
	    (likeness == LINES_DIFFER_IN_TEXT ? lines.standard.len <= MAX_LEARNED_LINE :
						is_worth_asking(&lines)))
		VEC_PUSH(survey->arena, &walk->unexplained, lines);
}

static void take_lines(void *context, const struct line_pair *pair)
{
	struct walk *walk = context;
	struct survey *survey = walk->survey;
	struct line_pair lines = *pair;

	if (is_hopeless(survey) || survey->is_seen[lines.standard_index] ||
	    slice_equal(lines.standard, lines.actual))
		return;
	const bool is_skipped = walk->position % walk->period >= STRETCH_BYTES;
	const bool is_cut = walk->is_first && lines.standard.len > STRETCHES * STRETCH_BYTES;

	walk->position += lines.standard.len;
	survey->is_sample |= is_skipped || is_cut;
	if (is_skipped)
		return;
	lines.standard.ptr =
		survey->text->standard.ptr + (lines.standard.ptr - walk->changes->standard.ptr);
	if (is_cut) {
		lines.standard = first_numbers(lines.standard);
		lines.actual = first_numbers(lines.actual);
	}
	survey->is_seen[lines.standard_index] = !is_cut;
	judge_lines(walk, lines);
}

static bool are_equally_long(const struct text_difference *text)
{
	size_t balance = 0;

	for (size_t i = 0; i < text->hunks.len; i++)
		balance += text->hunks.items[i].standard.count - text->hunks.items[i].actual.count;
	return balance == 0;
}

static void extend(struct line_range *range, struct line_range last)
{
	range->count = last.first + last.count - range->first;
	range->end = last.end;
}

static size_t empty_lines_in(struct slice text)
{
	size_t count = 0;

	for (struct slice line; slice_next_line(&text, &line);)
		count += is_empty(line);
	return count;
}

static void take_uneven_hunk(struct walk *walk, const struct hunk *hunk)
{
	const struct slice standard = line_range_text(walk->changes->standard, hunk->standard);
	const struct slice actual = line_range_text(walk->changes->actual, hunk->actual);

	if (has_lone_cr(standard) != has_lone_cr(actual))
		hide(walk->survey, LINE_ENDINGS, LINE_ENDS_RULE);
	else if (empty_lines_in(standard) != empty_lines_in(actual))
		hide(walk->survey, BLANKS, EMPTY_LINES_RULE);
	count_others(walk->survey,
		     MAX(hunk->standard.count, hunk->actual.count) -
			     MIN(hunk->standard.count, hunk->actual.count),
		     hunk->standard);
}

/* Errors tend to grow as a run goes on, so the last stretch is at the end. */
static size_t period_for(const struct text_difference *changes)
{
	size_t bytes = 0;

	for (size_t i = 0; i < changes->hunks.len; i++)
		bytes += line_range_text(changes->standard, changes->hunks.items[i].standard).len;
	return MAX((bytes - MIN(bytes, STRETCH_BYTES)) / (STRETCHES - 1) + 1, STRETCH_BYTES);
}

/* The diff has counted those up to its last hunk. */
static size_t standard_lines(const struct text_difference *text)
{
	const struct line_range last = text->hunks.len > 0 ?
					       text->hunks.items[text->hunks.len - 1].standard :
					       (struct line_range){ 0 };

	return last.first + last.count + count_lines(slice_skip(text->standard, last.end));
}

/* Noise moves no line, so in equally long texts lines pair off by their places, even where a diff
 * of bytes has found other partners for them. */
void survey_lines(struct survey *survey, const struct text_difference *changes)
{
	const struct hunk *next = changes->hunks.items, *const end = next + changes->hunks.len;
	const bool is_in_step = are_equally_long(changes);
	struct walk walk = { survey, changes, 0, period_for(changes), !survey->sampler };

	if (walk.is_first) {
		survey->sampler = text_sampler_new(survey->text, survey->scratch);
		survey->is_seen =
			ARENA_ARRAY(survey->scratch, bool, standard_lines(survey->text) + 1);
	}
	survey->is_sample = false;
	while (next < end && !is_hopeless(survey)) {
		struct hunk hunk = *next++;

		for (; is_in_step && hunk.standard.count != hunk.actual.count; next++) {
			extend(&hunk.standard, next->standard);
			extend(&hunk.actual, next->actual);
		}
		if (hunk.standard.count != hunk.actual.count && walk.is_first)
			take_uneven_hunk(&walk, &hunk);
		if (!is_hopeless(survey))
			text_each_changed_pair(changes, &hunk, take_lines, &walk);
	}
	ask_learner(&walk);
}

/* The same for the same lines in any order. */
static uint64_t sum_of_hashes(struct slice text)
{
	uint64_t sum = 0;

	for (struct slice line; slice_next_line(&text, &line);)
		sum += hash_bytes(slice_chomp(line));
	return sum;
}

static bool is_only_reordered(const struct text_difference *text)
{
	uint64_t balance = 0;

	/* The second test is quick, and allows for a final newline. */
	if (!are_equally_long(text) || text->standard.len - text->actual.len + 2 > 4)
		return false;
	for (const struct hunk *hunk = text->hunks.items;
	     hunk < text->hunks.items + text->hunks.len; hunk++)
		balance += sum_of_hashes(line_range_text(text->standard, hunk->standard)) -
			   sum_of_hashes(line_range_text(text->actual, hunk->actual));
	return balance == 0;
}

/* One for the first word of each line, or else one for all lines. */
static struct strings patterns_of_changed(const struct text_difference *text, struct arena *arena)
{
	struct strings rules = { 0 };
	struct slice latest = { 0 };

	for (size_t i = 0; i < text->hunks.len; i++) {
		struct slice rest = line_range_text(text->standard, text->hunks.items[i].standard);

		for (struct slice line; slice_next_line(&rest, &line);) {
			const size_t indent = line.len - trim_left(line).len;

			line.len = indent + slice_leading(trim_left(line), is_letter).len;
			if (latest.ptr && slice_equal(line, latest))
				continue;
			const char *rule = label_pattern(latest = line, arena);

			if (!rule ||
			    (rules.len == MAX_ORDER_RULES && !strings_contain(&rules, rule)))
				return strings_split(arena, "^", " ");
			if (!strings_contain(&rules, rule))
				strings_add(arena, &rules, rule);
		}
	}
	return rules;
}

struct proposals guess_order_rules(const struct text_difference *text, struct arena *arena)
{
	const struct strings patterns =
		is_only_reordered(text) ? patterns_of_changed(text, arena) : (struct strings){ 0 };
	struct proposals rules = { 0 };

	for (size_t i = 0; i < patterns.len; i++)
		VEC_PUSH(arena, &rules, (struct proposal){ PROPOSE_UNORDERED, patterns.items[i] });
	return rules;
}
