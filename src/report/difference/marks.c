#include "report/difference/marks.h"

#include <stdlib.h>

#include "base/ascii.h"
#include "compare/movement.h"
#include "compare/text/words.h"
#include "diff/scan.h"

/* A word is a name or a number with its sign and exponent, or any other single character.  The
 * blanks between words count only if nothing else differs. */
struct words {
	struct slice items[MAX_WORDS];
	size_t len;
};

struct word_pair {
	struct words standard, actual;
};

static bool is_word_byte(char byte)
{
	return is_name_character(byte) || byte == '.' || (byte & 0x80);
}

/* Whether the byte at `at` belongs to the same word as the one before it. */
static inline bool continues_word(struct slice line, size_t at)
{
	const char before = line.ptr[at - 1], byte = line.ptr[at];

	if (is_word_byte(byte))
		return is_word_byte(before) || ((before == '-' || before == '+') && is_digit(byte));
	return (byte == '-' || byte == '+') && (before | 0x20) == 'e' && at >= 2 &&
	       (is_digit(line.ptr[at - 2]) || line.ptr[at - 2] == '.');
}

static bool splits_word(struct slice line, size_t at)
{
	return at > 0 && at < line.len && continues_word(line, at);
}

/* Take off the whole words that both lines start and end with. */
static void trim_equal_words(struct slice *a, struct slice *b)
{
	size_t head = common_prefix(*a, *b);

	while (splits_word(*a, head) || splits_word(*b, head))
		head--;
	*a = slice_skip(*a, head);
	*b = slice_skip(*b, head);
	size_t tail = common_suffix(*a, *b);

	while (splits_word(*a, a->len - tail) || splits_word(*b, b->len - tail))
		tail--;
	a->len -= tail;
	b->len -= tail;
}

/* If there are too many words, the last takes the rest of the line. */
static void split_words(struct words *words, struct slice line)
{
	words->len = 0;
	for (size_t at = 0; at < line.len;) {
		const size_t start = at++;

		if (is_blank(line.ptr[start]))
			continue;
		if (words->len + 1 == MAX_WORDS)
			at = line.len;
		while (at < line.len && continues_word(line, at))
			at++;
		words->items[words->len++] = slice_between(line.ptr + start, line.ptr + at);
	}
}

static bool words_equal(void *context, size_t x, size_t y)
{
	const struct word_pair *pair = context;

	return slice_equal(pair->standard.items[x], pair->actual.items[y]);
}

static void mark_words(struct marks *marks, const struct words *words, struct item_range range)
{
	if (range.count > 0)
		marks->items[marks->len++] =
			slice_between(words->items[range.first].ptr,
				      slice_end(words->items[range.first + range.count - 1]));
}

/* As many words on each side, as in the rows of a table: each stands against its like. */
static void mark_in_step(struct marks *standard, struct marks *actual, const struct word_pair *pair)
{
	for (size_t i = 0; i < pair->standard.len; i++) {
		const struct slice before = pair->standard.items[i], after = pair->actual.items[i];

		if (slice_equal(before, after))
			continue;
		standard->items[standard->len++] = before;
		actual->items[actual->len++] = after;
	}
}

static void mark_by_diff(struct marks *standard, struct marks *actual, struct word_pair *pair)
{
	/* There cannot be more edits than this, so the list never has to grow. */
	struct edit room[MAX_WORDS + 1];
	struct edits edits = { room, 0, ARRAY_LEN(room) };

	diff_sequences(&edits,
		       &(struct sequences){ .standard_len = pair->standard.len,
					    .actual_len = pair->actual.len,
					    .equal = words_equal,
					    .context = pair },
		       NULL);
	for (size_t i = 0; i < edits.len; i++) {
		mark_words(standard, &pair->standard, edits.items[i].standard);
		mark_words(actual, &pair->actual, edits.items[i].actual);
	}
}

static bool covers(const struct marks *marks, struct slice line)
{
	return marks->len == 1 && marks->items[0].len == line.len;
}

void mark_changed_words(struct marks *standard_marks, struct marks *actual_marks,
			struct slice standard, struct slice actual)
{
	struct slice before = standard, after = actual;
	struct word_pair pair;

	standard_marks->len = actual_marks->len = 0;
	trim_equal_words(&before, &after);
	split_words(&pair.standard, before);
	split_words(&pair.actual, after);
	if (pair.standard.len == pair.actual.len)
		mark_in_step(standard_marks, actual_marks, &pair);
	else
		mark_by_diff(standard_marks, actual_marks, &pair);
	if (standard_marks->len + actual_marks->len == 0) {
		standard_marks->items[standard_marks->len++] = before;
		actual_marks->items[actual_marks->len++] = after;
	} else if (covers(standard_marks, standard) && covers(actual_marks, actual)) {
		standard_marks->len = actual_marks->len = 0;
	}
}

struct marked_pair {
	struct slice standard, actual;
	double size;
};

struct number_marks {
	struct marks *standard, *actual;
	struct marked_pair furthest, oddest; /* with its sign kept; and not */
};

static void mark_if_offending(void *context, const struct number_pair *numbers)
{
	struct number_marks *marks = context;

	if (numbers->is_close)
		return;
	const struct moved_value value = moved_decimals(&numbers->standard, &numbers->actual);
	const double size = isfinite(value.standard) && isfinite(value.actual) ?
				    relative_change(&value) :
				    INFINITY;
	struct marked_pair *const rival = size > 1 ? &marks->oddest : &marks->furthest;

	if (size > rival->size)
		*rival = (struct marked_pair){ numbers->standard.text, numbers->actual.text, size };
	if (marks->standard->len == MAX_WORDS)
		return;
	marks->standard->items[marks->standard->len++] = numbers->standard.text;
	marks->actual->items[marks->actual->len++] = numbers->actual.text;
}

/* Foci come in order, and each is marked, even if the marks had no room for it. */
static void add_focus(struct marks *marks, struct slice focus)
{
	if (!focus.ptr ||
	    (marks->focus_count > 0 && focus.ptr <= marks->foci[marks->focus_count - 1].ptr))
		return;
	marks->foci[marks->focus_count++] = focus;
	size_t at = marks->len;

	while (at > 0 && marks->items[at - 1].ptr > focus.ptr)
		at--;
	if (at > 0 && marks->items[at - 1].ptr == focus.ptr)
		return;
	memmove(marks->items + at + 1, marks->items + at, (marks->len++ - at) * sizeof(focus));
	marks->items[at] = focus;
}

static void add_foci(const struct number_marks *marks, struct marked_pair pair)
{
	add_focus(marks->standard, pair.standard);
	add_focus(marks->actual, pair.actual);
}

/* The two sides' places rise together, and those that are not set come first. */
static int by_place(const void *left, const void *right)
{
	const uintptr_t a = (uintptr_t)((const struct marked_pair *)left)->standard.ptr;
	const uintptr_t b = (uintptr_t)((const struct marked_pair *)right)->standard.ptr;

	return (a > b) - (a < b);
}

bool mark_offending_numbers(struct marks *standard_marks, struct marks *actual_marks,
			    const struct line_pair *lines, const struct text_difference *text,
			    bool may_have_words)
{
	struct number_marks marks = { standard_marks, actual_marks };

	standard_marks->len = actual_marks->len = 0;
	standard_marks->focus_count = actual_marks->focus_count = 0;
	struct changed_words words = { 0 };
	const bool has_words = text_compare_past_words(&words, text, lines, mark_if_offending,
						       &marks) == LINES_DIFFER_IN_TEXT;

	if (standard_marks->len == 0 || (has_words && !may_have_words))
		return false;
	struct marked_pair foci[] = { { standard_marks->items[0], actual_marks->items[0] },
				      marks.furthest,
				      marks.oddest,
				      { words.standard, words.actual } };

	qsort(foci, ARRAY_LEN(foci), sizeof(*foci), by_place);
	for (size_t i = 0; i < ARRAY_LEN(foci); i++)
		add_foci(&marks, foci[i]);
	return true;
}
