/* One walk over the changed rows of a text feeds a movement for each name, and collects the rows
 * whose words change.  In a large difference only the first numbers are named; the others share
 * one movement, and most of them are counted without being parsed. */
#include <stdlib.h>

#include "advise/samples.h"
#include "advise/summary/lines.h"
#include "advise/summary/names.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "compare/text/line_match.h"
#include "compare/text/numbers.h"
#include "compare/text/words.h"
#include "compare/trouble_words.h"
#include "diff/scan.h"

enum {
	MAX_SMALL_CHANGES = 512 << 10, /* bytes of the standard's changed lines */
	MAX_SMALL_TEXT = 4 << 20,
	MAX_NAMED = 2000, /* rows and numbers of a large difference */
	MAX_NAMES = 1000,
	MAX_WORD_CHANGES = 1000, /* that are told apart */
	MAX_WORD_ROWS = 12, /* that a cut diff keeps */
	MAX_EXAMINED_LINE = 1 << 16, /* for the numbers among changed words */
	MAX_COUNT = 1000, /* a larger integer moves like any other number */
	LONE_DECADES = 2, /* between the sizes of new numbers that are told apart */
	WORDS_BEFORE = 20, /* bytes that a long line keeps before its change */
};

static const char unnamed[] = "further numbers";

struct text_survey {
	const struct text_difference *text;
	struct text_sampler *sampler; /* NULL for a large difference */
	struct judgement judgement;
	struct namer namer;
};

/* Rows whose words change in one way. */
struct word_change {
	uint64_t key;
	struct diff_row row; /* the first */
	struct changed_words words; /* of that row */
	size_t count, place;
	bool is_non_finite; /* it brings a NaN or an infinity */
	bool tells_of_trouble;
};

struct walk {
	struct text_survey *survey;
	struct arena *arena;
	enum summary_extent extent;
	size_t room; /* for rows and numbers that are named */
	bool is_past_room;

	struct movements movements;
	struct map headers; /* of a movement that is a column, by its name */
	struct movement *further;
	struct {
		VEC_OF(struct word_change *);
	} word_changes;
	struct map word_keys;
	size_t word_rows;
	struct diff_row last_word_row; /* it often tells how the program ended */

	const struct diff_row *row; /* in hand */
	size_t row_count, word;
	const char *counted_to;
	uint64_t pattern;
	long noise_size;
};

bool is_large_difference(const struct text_difference *text)
{
	size_t bytes = 0;

	for (size_t i = 0; i < text->hunks.len && bytes <= MAX_SMALL_CHANGES; i++)
		bytes += MAX(line_range_text(text->standard, text->hunks.items[i].standard).len,
			     line_range_text(text->actual, text->hunks.items[i].actual).len);
	return bytes > MAX_SMALL_CHANGES || text->standard.len > MAX_SMALL_TEXT;
}

struct text_survey *text_survey_new(const struct text_difference *text, struct arena *arena)
{
	struct text_survey *const survey = ARENA_NEW(arena, struct text_survey);

	*survey = (struct text_survey){ text, .namer.text = text->standard };
	if (is_large_difference(text))
		return survey;
	struct noise *const noise = noise_new(false, arena);

	noise_gather_text(noise, &(struct other_changes){ 0 }, text, arena);
	survey->judgement = noise_judge(noise);
	survey->sampler = text_sampler_new(text, arena);
	return survey;
}

static uint64_t hash_number(uint64_t hash, long number)
{
	return hash_more(hash, (struct slice){ (const char *)&number, sizeof(number) });
}

/* Steps are centred on round numbers, so that a change of 0.1% does not fall on an edge. */
static long step_of(double size, double decades)
{
	return size > 0 && isfinite(size) ? lround(log10(size) / decades) : size == 0 ? -999 : 999;
}

/* Mix in what two changes must share to be approved as one. */
static uint64_t hash_change(uint64_t hash, const struct number_pair *numbers,
			    const struct moved_value *value)
{
	const double standard = value->standard, actual = value->actual;

	hash = hash_number(hash, numbers->standard.kind * 4L + numbers->actual.kind);
	if (!isfinite(standard) || !isfinite(actual))
		return hash_number(hash, actual < 0);
	if (standard == 0 || actual == 0)
		return hash_number(hash_number(hash, step_of(fabs(standard), 1)),
				   step_of(fabs(actual), 1) * 2 + (actual < 0));
	hash = hash_number(hash, step_of(relative_change(value), 1) * 2 +
					 (fabs(actual) > fabs(standard)));
	if (decimal_is_integer(&numbers->standard) && decimal_is_integer(&numbers->actual) &&
	    MAX(fabs(standard), fabs(actual)) < MAX_COUNT)
		hash = hash_number(hash, lround(actual - standard));
	return hash_number(hash, step_of(fabs(actual / standard), 0.15) * 2 +
					 ((actual < 0) != (standard < 0)));
}

static struct moved_value value_of(const struct walk *walk, const struct number_pair *numbers)
{
	const struct text_difference *const text = walk->survey->text;
	struct moved_value value = moved_decimals(&numbers->standard, &numbers->actual);

	value.limit = numbers->deviation.limit;
	value.row = (size_t)(numbers->standard.text.ptr - text->standard.ptr);
	value.actual_row = (size_t)(numbers->actual.text.ptr - text->actual.ptr);
	return value;
}

/* Only noise that is such whatever the other errors are has no size. */
static bool judge_noise(struct walk *walk, struct movement *movement,
			const struct number_pair *numbers)
{
	const struct text_survey *const survey = walk->survey;
	const struct noise_sample sample =
		survey->sampler ? text_sample(survey->sampler, walk->row->lines.standard, numbers) :
				  sample_of_decimals(&numbers->standard, &numbers->actual,
						     numbers->deviation.error);

	movement->scale = MAX(movement->scale, sample.scale);
	if (!is_noise(&survey->judgement, &sample))
		return false;
	if (!is_noise(&(struct judgement){ 0 }, &sample))
		walk->noise_size =
			MAX(walk->noise_size,
			    1000 + step_of(sample.error / MAX(fabs(sample.standard), DBL_MIN), 2));
	return true;
}

static struct movement *movement_of(struct walk *walk, const char *at)
{
	struct namer *const namer = &walk->survey->namer;
	const struct slice name = name_of_number(namer, walk->row->lines.standard, at);
	const size_t known = walk->movements.len;

	if (known >= MAX_NAMES && !map_get(&walk->movements.by_name, name))
		return movement_named(&walk->movements, slice_of(unnamed), walk->arena);
	struct movement *const movement = movement_named(&walk->movements, name, walk->arena);

	if (walk->movements.len > known && namer->is_under_header) {
		struct slice *const header = ARENA_NEW(walk->arena, struct slice);

		*header = namer->header;
		map_put(walk->arena, &walk->headers, slice_of(movement->name), header);
	}
	return movement;
}

static bool takes_room(struct walk *walk)
{
	walk->is_past_room = walk->room == 0;
	walk->room -= !walk->is_past_room;
	return !walk->is_past_room;
}

/* The numbers beside a changed word count too. */
static void add_number(void *context, const struct number_pair *numbers)
{
	struct walk *const walk = context;
	const char *const at = numbers->standard.text.ptr;

	if (numbers->is_close)
		return;
	struct moved_value value = value_of(walk, numbers);

	if (!takes_room(walk)) {
		if (walk->extent == SUMMARY_OF_START)
			return;
		if (!walk->further)
			walk->further =
				movement_named(&walk->movements, slice_of(unnamed), walk->arena);
		movement_add(walk->further, &value);
		return;
	}
	struct movement *const movement = movement_of(walk, at);

	value.is_noise = judge_noise(walk, movement, numbers);
	movement_add(movement, &value);
	if (value.is_noise)
		return;
	struct number_scanner scanner = number_scanner_for(slice_between(walk->counted_to, at));

	for (struct decimal number; scan_number(&scanner, &number);)
		walk->word++;
	walk->counted_to = at;
	walk->pattern =
		hash_number(hash_number(walk->pattern, (long)walk->row_count), (long)walk->word);
	walk->pattern = hash_change(walk->pattern, numbers, &value);
}

/* One that is within a hundredth of the worst so far would tell nothing new. */
static bool is_new_worst(const struct movement *movement, struct plain_difference difference,
			 bool grows)
{
	const double gap = difference.gap * 0.99;

	return gap > movement->examples[EXAMPLE_WORST].size *
			       (difference.standard + (grows ? difference.gap : 0)) ||
	       !(gap * power_of_ten(difference.last_place) <=
		 movement->examples[EXAMPLE_LARGEST].size);
}

/* Count two lines without parsing them, if they only have plain differences that are no new worst
 * and surely fail.  What is counted so has no common factor that we know of. */
static bool count_plainly(struct walk *walk, const struct line_pair *lines)
{
	const struct text_difference *const text = walk->survey->text;
	const struct shortcut *const shortcut = &text->matcher->shortcut;
	struct moved_example *const worst =
		walk->further ? &walk->further->examples[EXAMPLE_WORST] : NULL;
	struct plain_difference difference;
	size_t count = 0, at = 0, from = 0;
	int status;

	if (!worst || worst->count == 0 || lines->standard.len != lines->actual.len ||
	    (text->matcher->is_tolerant && !can_judge_plainly(text, lines)))
		return false;
	for (; (status = next_plain_difference(&difference, lines->standard, lines->actual.ptr,
					       &at)) > 0;
	     from = at) {
		const double ratio =
			shortcut->tolerance ? rough_ratio(shortcut, difference) : INFINITY;

		if (ratio * ROUGH_RATIO_MARGIN < 1)
			continue;
		const bool grows =
			memcmp(lines->actual.ptr + from, lines->standard.ptr + from, at - from) > 0;

		if (!(ratio > ROUGH_RATIO_MARGIN) || is_new_worst(walk->further, difference, grows))
			return false;
		count++;
	}
	if (status < 0)
		return false;
	worst->count += count;
	walk->further->most_places = INFINITY;
	walk->further->factor = walk->further->offset = (struct fit){ INFINITY, -INFINITY };
	return true;
}

static void hash_failing(void *context, const struct number_pair *numbers)
{
	uint64_t *const hash = context;
	const struct moved_value value = moved_decimals(&numbers->standard, &numbers->actual);
	const struct noise_sample sample =
		sample_of_decimals(&numbers->standard, &numbers->actual, numbers->deviation.error);

	if (!numbers->is_close && !is_noise(&(struct judgement){ 0 }, &sample))
		*hash = hash_change(*hash, numbers, &value);
}

static struct number_scanner scanner_at_start(struct slice line)
{
	return number_scanner_for((struct slice){ line.ptr, MIN(line.len, MAX_EXAMINED_LINE) });
}

/* A number that only one side has: its sign, its rough size, and whether it is 0 or finite.  The
 * factor keeps round numbers off the edges between sizes. */
static uint64_t hash_lone_number(uint64_t hash, const struct decimal *number)
{
	const double value = decimal_to_double(number);

	return hash_number(hash, step_of(fabs(value) * 1.5, LONE_DECADES) * 2 + (value < 0));
}

/* How the numbers move in a row whose words change.  They pair off in order. */
static uint64_t hash_numbers_among_words(bool *is_non_finite, const struct walk *walk,
					 const struct line_pair *lines)
{
	struct number_scanner standard = scanner_at_start(lines->standard);
	struct number_scanner actual = scanner_at_start(lines->actual);
	struct decimal old, new;
	uint64_t hash = 0;

	while (scan_number(&actual, &new)) {
		*is_non_finite |= new.kind != DECIMAL_FINITE;
		if (scan_number(&standard, &old))
			compare_lines(walk->survey->text->matcher, NULL, old.text, new.text,
				      hash_failing, &hash);
		else
			hash = hash_lone_number(hash, &new);
	}
	while (scan_number(&standard, &old))
		hash = hash_lone_number(hash, &old);
	return hash;
}

static struct slice from_changed_words(struct slice line, struct slice words)
{
	return slice_between(words.ptr, slice_end(line));
}

static void add_word_row(struct walk *walk, const struct diff_row *row,
			 const struct changed_words *words)
{
	const struct line_pair *const lines = &row->lines;
	struct word_change change = {
		.row = *row,
		.words = *words,
		.place = walk->word_rows++,
		.tells_of_trouble =
			tells_of_trouble(from_changed_words(lines->actual, words->actual)) &&
			!tells_of_trouble(from_changed_words(lines->standard, words->standard)),
	};
	const bool is_full = walk->word_changes.len >= MAX_WORD_CHANGES;

	walk->last_word_row = *row;
	if (is_full) {
		walk->is_past_room = true;
		if (!change.tells_of_trouble || walk->word_changes.len >= MAX_WORD_CHANGES * 2UL)
			return;
	}
	if (!walk->is_past_room) {
		change.key = hash_numbers_among_words(&change.is_non_finite, walk, lines);
		walk->pattern = hash_number(walk->pattern, (long)change.key);
	}
	change.key = hash_number(change.key, (long)words->hash);
	struct word_change *known = map_get(
		&walk->word_keys, (struct slice){ (char *)&change.key, sizeof(change.key) });

	if (!known) {
		known = ARENA_NEW(walk->arena, struct word_change);
		*known = change;
		hash_numbers_among_words(&known->is_non_finite, walk, &row->lines);
		map_put(walk->arena, &walk->word_keys,
			(struct slice){ (char *)&known->key, sizeof(known->key) }, known);
		VEC_PUSH(walk->arena, &walk->word_changes, known);
	}
	known->count++;
}

static void add_row(void *context, const struct diff_row *row)
{
	struct walk *const walk = context;
	const struct text_difference *const text = walk->survey->text;
	const struct line_pair *const lines = &row->lines;

	if (lines->standard.len > MAX_SMALL_CHANGES && walk->extent == SUMMARY_OF_START)
		walk->room = 0;
	const bool is_named = takes_room(walk);

	if (!is_named && (walk->extent == SUMMARY_OF_START || count_plainly(walk, lines)))
		return;
	walk->row = row;
	walk->counted_to = lines->standard.ptr;
	walk->word = 0;
	struct changed_words words = { lines->standard, lines->actual };
	const enum likeness likeness =
		text_compare_past_words(&words, text, lines, add_number, walk);

	if (likeness == LINES_DIFFER_IN_TEXT ||
	    (likeness == LINES_MATCH && !text->matcher->is_tolerant))
		add_word_row(walk, row, &words);
	walk->row_count++;
}

static int rarest_first(const void *left, const void *right)
{
	const struct word_change *a = *(struct word_change *const *)left;
	const struct word_change *b = *(struct word_change *const *)right;

	if (a->is_non_finite != b->is_non_finite)
		return a->is_non_finite ? -1 : 1;
	if (a->tells_of_trouble != b->tells_of_trouble)
		return a->tells_of_trouble ? -1 : 1;
	if (a->count != b->count)
		return a->count < b->count ? -1 : 1;
	return (a->place > b->place) - (a->place < b->place);
}

/* A line from a little before its changed `words`; NULL if there is no line. */
static const char *shown_words(struct slice line, struct slice words, struct arena *arena)
{
	const size_t start = (size_t)(words.ptr - line.ptr);
	const bool is_cut = start > 2 * (size_t)WORDS_BEFORE;

	if (line.len == 0)
		return NULL;
	line = slice_skip(line, is_cut ? start - WORDS_BEFORE : 0);
	while (is_cut && line.len > 0 && (*line.ptr & 0xc0) == 0x80)
		line = slice_skip(line, 1);
	return arena_printf(arena, "%s%s", is_cut ? "..." : "", shortened_value(trim(line), arena));
}

/* For a line whose blanks or line end are what differs. */
static const char *quoted(struct slice line, struct arena *arena)
{
	line.len -= slice_ends_with(line, "\n");
	return arena_printf(arena, "\"%s\"", shortened_value(line, arena));
}

/* Keep the rarest rows, and make a movement of the very rarest. */
static void sum_up_words(struct summary *summary, struct walk *walk, struct summary_lines *lines)
{
	struct arena *const arena = walk->arena;
	struct word_change **const changes = walk->word_changes.items;
	const size_t count = walk->word_changes.len;

	if (count == 0)
		return;
	VEC_PUSH(arena, &summary->rows, walk->last_word_row);
	qsort(changes, count, sizeof(*changes), rarest_first);
	for (size_t i = 0; i < MIN(count, (size_t)MAX_WORD_ROWS); i++)
		VEC_PUSH(arena, &summary->rows, changes[i]->row);
	const struct line_pair *const pair = &changes[0]->row.lines;
	struct movement *const words = ARENA_NEW(arena, struct movement);

	words->name = "";
	words->examples[EXAMPLE_WORD] = (struct moved_example){
		walk->word_rows,
		.where = pair->standard.len ?
				 text_line_name(walk->survey->text, pair->standard_index, arena) :
				 "",
		.standard = shown_words(pair->standard, changes[0]->words.standard, arena),
		.actual = shown_words(pair->actual, changes[0]->words.actual, arena),
	};
	struct moved_example *const example = &words->examples[EXAMPLE_WORD];

	if (example->standard && example->actual &&
	    strcmp(example->standard, example->actual) == 0) {
		example->standard = quoted(pair->standard, arena);
		example->actual = quoted(pair->actual, arena);
	}
	lines_add(lines, words, arena);
}

/* The pair of lines that hold a value. */
static struct line_pair lines_of(const struct text_difference *text,
				 const struct moved_value *value)
{
	size_t low = 0, high = text->hunks.len - 1;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (text->hunks.items[middle].standard.end <= value->row)
			low = middle + 1;
		else
			high = middle;
	}
	const struct hunk *const hunk = &text->hunks.items[low];
	struct line_pair lines = { slice_line_at(text->standard, value->row),
				   slice_line_at(text->actual, value->actual_row) };

	lines.standard_index = hunk->standard.first +
			       count_lines(slice_between(text->standard.ptr + hunk->standard.start,
							 lines.standard.ptr));
	lines.actual_index =
		hunk->actual.first +
		count_lines(slice_between(text->actual.ptr + hunk->actual.start, lines.actual.ptr));
	return lines;
}

static struct slice number_at(const char *at, struct slice line)
{
	struct number_scanner scanner = number_scanner_for(slice_between(at, slice_end(line)));
	struct decimal number;

	return scan_number(&scanner, &number) ? number.text : (struct slice){ at, 0 };
}

static bool has_one_number(struct slice line)
{
	struct number_scanner scanner = number_scanner_for(line);
	struct decimal number;

	return scan_number(&scanner, &number) && !scan_number(&scanner, &number);
}

static void describe_example(struct moved_example *example, const struct line_pair *lines,
			     const struct slice *header, bool is_column, const struct walk *walk)
{
	const struct text_difference *const text = walk->survey->text;
	struct arena *const arena = walk->arena;
	const char *const at = text->standard.ptr + example->value.row;

	example->standard = arena_string(arena, number_at(at, lines->standard));
	example->actual = arena_string(
		arena, number_at(text->actual.ptr + example->value.actual_row, lines->actual));
	example->where = header ? row_label(*header, lines->standard, lines->actual, arena) : NULL;
	if (example->where)
		return;
	example->where = text_line_name(text, lines->standard_index, arena);
	if (!is_column && !has_one_number(lines->standard))
		example->where = arena_printf(arena, "%s, %s", example->where,
					      place_in_line(lines->standard, at, arena));
}

/* A table that comes again, as for a second run, has no first row to speak of. */
static void describe_start(struct movement *movement, struct slice header, const struct walk *walk)
{
	const struct slice text = walk->survey->text->standard;
	const struct slice row = slice_line_at(text, movement->examples[EXAMPLE_FIRST].value.row);

	if (movement->examples[EXAMPLE_FIRST].count == 0 || row.ptr == text.ptr)
		return;
	const struct slice before = slice_line_at(text, (size_t)(row.ptr - text.ptr) - 1);

	if (before.ptr == header.ptr)
		movement->starts_in_first_row =
			!slice_find(slice_between(text.ptr, header.ptr), header);
	else if (!has_one_number(before) && number_at(before.ptr, before).len > 0)
		movement->row_before = row_label(header, before, before, walk->arena);
}

/* Noise beside real changes needs no row of the diff, nor does an error that is hardly larger. */
static bool is_worth_a_row(const struct movement *movement, enum example_kind kind)
{
	const struct moved_example *const worst = &movement->examples[EXAMPLE_WORST];

	if (kind == EXAMPLE_NOISE)
		return worst->count == 0 || movement->examples[kind].size > worst->size;
	if (kind == EXAMPLE_LARGEST)
		return movement->examples[kind].size >
		       1.1 * fabs(worst->value.actual - worst->value.standard);
	return kind != EXAMPLE_FIRST;
}

/* The rows of its examples go to `rows`, unless that is NULL. */
static void describe_movement(struct diff_rows *rows, struct movement *movement,
			      const struct walk *walk)
{
	const struct slice *const header = map_get(&walk->headers, slice_of(movement->name));
	const bool is_column = header || slice_starts_with(slice_of(movement->name), "column ");

	for (enum example_kind kind = EXAMPLE_NON_FINITE; kind < EXAMPLE_KINDS; kind++) {
		struct moved_example *const example = &movement->examples[kind];

		if (example->count == 0)
			continue;
		const struct line_pair lines = lines_of(walk->survey->text, &example->value);

		if (!example->where)
			describe_example(example, &lines, header, is_column, walk);
		if (rows && is_worth_a_row(movement, kind))
			VEC_PUSH(walk->arena, rows, (struct diff_row){ lines });
	}
	if (header)
		describe_start(movement, *header, walk);
}

static int in_order(const void *left, const void *right)
{
	const struct line_pair *a = &((const struct diff_row *)left)->lines;
	const struct line_pair *b = &((const struct diff_row *)right)->lines;
	const size_t first = a->standard_index + a->actual_index;
	const size_t second = b->standard_index + b->actual_index;

	return (first > second) - (first < second);
}

static void sort_rows(struct diff_rows *rows)
{
	size_t kept = 0;

	if (rows->len > 1)
		qsort(rows->items, rows->len, sizeof(*rows->items), in_order);
	for (size_t i = 0; i < rows->len; i++)
		if (kept == 0 || in_order(&rows->items[kept - 1], &rows->items[i]) != 0)
			rows->items[kept++] = rows->items[i];
	rows->len = kept;
}

struct summary summary_of_hunks(struct text_survey *survey, struct item_range hunks,
				enum summary_extent extent, struct arena *arena)
{
	struct walk walk = { survey, arena, extent, survey->sampler ? SIZE_MAX : MAX_NAMED };
	struct summary summary = { 0 };
	struct summary_lines lines = { 0 };

	for (size_t i = 0; i < hunks.count && !(walk.is_past_room && extent == SUMMARY_OF_START);
	     i++)
		hunk_each_row(survey->text, &survey->text->hunks.items[hunks.first + i], add_row,
			      &walk);
	for (size_t i = 0; i < walk.movements.len; i++)
		lines_add(&lines, walk.movements.items[i], arena);
	sum_up_words(&summary, &walk, &lines);
	const size_t chosen =
		extent == SUMMARY_GIST ? lines_choose_gravest(&lines) : lines_choose(&lines, arena);

	for (size_t i = 0; i < chosen; i++)
		describe_movement(line_stands_out(&lines, i, chosen) ? &summary.rows : NULL,
				  lines.items[i].movement, &walk);
	lines_word(&summary, &lines, chosen, extent == SUMMARY_GIST, arena);
	sort_rows(&summary.rows);
	if (walk.movements.len == 0)
		summary.lines.len = 0;
	summary.is_partial = walk.is_past_room && extent == SUMMARY_OF_START;
	summary.pattern = walk.is_past_room ? 0 : hash_number(walk.pattern, walk.noise_size) | 1;
	return summary;
}
