#include "advise/advice/order.h"

#include "advise/advice/label.h"
#include "advise/learn/learn.h"
#include "base/hash.h"
#include "base/utf8.h"

enum { MOST_RULES = 3 };

enum which { STANDARD, ACTUAL };

/* The changed lines of one side. */
struct changed_lines {
	const struct text_difference *text;
	enum which side;
	size_t next_hunk, next_index;
	struct slice rest;
};

static bool next_changed(struct changed_lines *lines, struct slice *line)
{
	const struct text_difference *text = lines->text;

	while (!slice_next_line(&lines->rest, line)) {
		if (lines->next_hunk == text->hunks.len)
			return false;
		const struct hunk *hunk = &text->hunks.items[lines->next_hunk++];
		const struct line_range range =
			lines->side == ACTUAL ? hunk->actual : hunk->standard;

		lines->rest = line_range_text(lines->side == ACTUAL ? text->actual : text->standard,
					      range);
		lines->next_index = range.first;
	}
	lines->next_index++;
	return true;
}

static bool is_among_changed(const struct text_difference *text, enum which side, struct slice line)
{
	struct changed_lines lines = { text, side };

	line = trim_right(line);
	for (struct slice other; next_changed(&lines, &other);)
		if (slice_equal(line, trim_right(other)))
			return true;
	return false;
}

static size_t changed_count(const struct text_difference *text, enum which side)
{
	size_t count = 0;

	for (size_t i = 0; i < text->hunks.len; i++)
		count += side == ACTUAL ? text->hunks.items[i].actual.count :
					  text->hunks.items[i].standard.count;
	return count;
}

bool seems_moved(const struct text_difference *text, const struct line_pair *lines)
{
	return changed_count(text, STANDARD) == changed_count(text, ACTUAL) &&
	       (is_among_changed(text, ACTUAL, lines->standard) ||
		is_among_changed(text, STANDARD, lines->actual));
}

/* How many more of a line the standard has than the actual text.  Lines are known by their hashes
 * alone, since compare() has the last word. */
struct surplus {
	uint64_t hash;
	long count;
};

struct tally {
	struct surplus *slots;
	size_t mask;
};

static long *surplus_of(const struct tally *tally, struct slice line)
{
	const uint64_t hash = hash_bytes(trim_right(line)) | 1;
	size_t at = (hash >> 1) & tally->mask;

	while (tally->slots[at].hash && tally->slots[at].hash != hash)
		at = (at + 1) & tally->mask;
	tally->slots[at].hash = hash;
	return &tally->slots[at].count;
}

static struct tally tally_lines(const struct text_difference *text, struct arena *arena)
{
	const size_t most_lines = 2 * changed_count(text, STANDARD);
	size_t size = 2;
	struct slice line;

	while (size <= most_lines + most_lines / 4)
		size *= 2;
	const struct tally tally = { ARENA_ARRAY(arena, struct surplus, size), size - 1 };

	for (struct changed_lines lines = { text, STANDARD }; next_changed(&lines, &line);)
		++*surplus_of(&tally, line);
	for (struct changed_lines lines = { text, ACTUAL }; next_changed(&lines, &line);)
		--*surplus_of(&tally, line);
	return tally;
}

/* The same for the same lines in any order. */
static uint64_t sum_of_hashes(const struct text_difference *text, enum which side)
{
	struct changed_lines lines = { text, side };
	uint64_t sum = 0;

	for (struct slice line; next_changed(&lines, &line);)
		sum += hash_bytes(trim_right(line));
	return sum;
}

/* What the moved lines start with. */
struct starts {
	struct slice labels[MOST_RULES];
	size_t len;
	bool are_too_many;
};

static struct slice first_word(struct slice label)
{
	const struct slice words = trim_left(label);
	const char *const space = memchr(words.ptr, ' ', words.len);

	return space ? label_of(slice_between(label.ptr, space)) : label;
}

static void note_start(struct starts *starts, struct slice line)
{
	const struct slice label = label_of(line);

	for (size_t i = 0; i < starts->len; i++) {
		const struct slice word = first_word(label);

		if (slice_equal(starts->labels[i], label))
			return;
		if (word.len > 0 && slice_equal(first_word(starts->labels[i]), word)) {
			starts->labels[i] = word;
			return;
		}
	}
	if (label.len == 0 || starts->len == MOST_RULES)
		starts->are_too_many = true;
	else
		starts->labels[starts->len++] = label;
}

static void add_rules(struct remedy *remedy, const struct starts *starts, struct arena *arena)
{
	if (starts->len > 0 || starts->are_too_many)
		add_once(&remedy->kinds, learned_kind_name(LEARNED_ORDER), arena);
	if (starts->are_too_many)
		add_once(&remedy->unordered, "^", arena);
	for (size_t i = 0; i < starts->len && !starts->are_too_many; i++)
		add_once(&remedy->unordered, label_pattern(starts->labels[i], arena), arena);
}

/* The labels of the lines that have no twin on the other side. */
static struct map unsettled_labels(const struct text_difference *text, struct arena *arena)
{
	struct map labels = { 0 };
	struct slice line;

	if (sum_of_hashes(text, STANDARD) == sum_of_hashes(text, ACTUAL))
		return labels;
	const struct tally tally = tally_lines(text, arena);

	for (enum which side = STANDARD; side <= ACTUAL; side++)
		for (struct changed_lines lines = { text, side }; next_changed(&lines, &line);)
			if (*surplus_of(&tally, line) != 0)
				map_add(arena, &labels, label_of(line));
	return labels;
}

static bool is_unsettled(const struct map *labels, struct slice line)
{
	return labels->len > 0 && map_get(labels, label_of(line));
}

static bool next_unsettled(const struct map *labels, struct slice *rest, size_t *count,
			   struct slice *line)
{
	while (slice_next_line(rest, line)) {
		++*count;
		if (is_unsettled(labels, *line))
			return true;
	}
	return false;
}

bool unsettled_next(struct unsettled *lines, struct line_pair *out)
{
	if (lines->labels.len == 0 ||
	    !next_unsettled(&lines->labels, &lines->standard, &lines->standard_count,
			    &out->standard) ||
	    !next_unsettled(&lines->labels, &lines->actual, &lines->actual_count, &out->actual))
		return false;
	out->standard_index = lines->standard_count - 1;
	out->actual_index = lines->actual_count - 1;
	return true;
}

struct unsettled hide_order(struct remedy *remedy, const struct text_difference *text,
			    struct arena *arena)
{
	const struct map labels = unsettled_labels(text, arena);
	struct changed_lines standard = { text, STANDARD };
	struct starts starts = { 0 };

	for (struct slice line; !starts.are_too_many && next_changed(&standard, &line);)
		if (!is_unsettled(&labels, line))
			note_start(&starts, line);
	add_rules(remedy, &starts, arena);
	return (struct unsettled){ labels, text->standard, text->actual };
}
