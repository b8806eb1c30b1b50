#include "compare/text/words.h"

#include "base/ascii.h"
#include "compare/text/line_match.h"
#include "diff/scan.h"

enum { MIN_UNRELATED_WORDS = 4 }; /* a date has fewer names */

struct word_walk {
	const struct line_matcher *matcher;
	struct slice standard, actual; /* what is left of the lines */
	number_visitor *visit;
	void *context;
};

static bool is_in_word(char byte)
{
	return (unsigned char)byte > ' ' && byte != ',' && byte != ';' && byte != '=';
}

/* It is empty at the end. */
static struct slice take_word(struct slice *rest)
{
	while (rest->len > 0 && !is_in_word(*rest->ptr))
		*rest = slice_skip(*rest, 1);
	const struct slice word = slice_leading(*rest, is_in_word);

	*rest = slice_skip(*rest, word.len);
	return word;
}

static uint64_t hash_letters(uint64_t hash, struct slice text)
{
	for (size_t i = 0; i < text.len; i++)
		if ((unsigned char)text.ptr[i] > '9')
			hash = hash * 131 + (unsigned char)text.ptr[i];
	return hash * 131;
}

static void add_words(struct changed_words *words, struct slice standard, struct slice actual)
{
	if (!words->standard.ptr)
		*words = (struct changed_words){ standard, actual };
	words->hash = hash_letters(hash_letters(words->hash, standard), actual);
}

static void ignore_numbers(void *context, const struct number_pair *numbers)
{
	(void)context;
	(void)numbers;
}

/* Compare word with word.  False if the lines do not pair off so. */
static bool walk_in_step(struct changed_words *words, struct word_walk walk)
{
	size_t count = 0, changed = 0;

	for (*words = (struct changed_words){ 0 };; count++) {
		const struct slice standard = take_word(&walk.standard);
		const struct slice actual = take_word(&walk.actual);

		if (standard.len == 0 || actual.len == 0)
			return standard.len == actual.len && changed > 0 &&
			       changed * 2 <= count + 1;
		if (!slice_equal(standard, actual) &&
		    compare_lines(walk.matcher, NULL, standard, actual, walk.visit, walk.context) ==
			    LINES_DIFFER_IN_TEXT) {
			add_words(words, standard, actual);
			changed++;
		}
	}
}

/* All between what the two start and end with, from the start of a word. */
static struct changed_words changed_middle(struct slice standard, struct slice actual)
{
	struct changed_words words = { 0 };
	size_t head = common_prefix(standard, actual);

	while (head > 0 && is_in_word(standard.ptr[head - 1]))
		head--;
	standard = slice_skip(standard, head);
	actual = slice_skip(actual, head);
	const size_t tail = common_suffix(standard, actual);

	standard.len -= tail;
	actual.len -= tail;
	add_words(&words, standard, actual);
	return words;
}

static void pass_numbers(void *context, const struct number_pair *numbers)
{
	struct word_walk *const walk = context;

	walk->standard =
		slice_between(slice_end(numbers->standard.text), slice_end(walk->standard));
	walk->actual = slice_between(slice_end(numbers->actual.text), slice_end(walk->actual));
	walk->visit(walk->context, numbers);
}

enum likeness text_compare_past_words(struct changed_words *words,
				      const struct text_difference *text,
				      const struct line_pair *lines, number_visitor *visit,
				      void *context)
{
	struct word_walk walk = { text->matcher, lines->standard, lines->actual, visit, context };
	const enum likeness likeness =
		lines->standard.len > 0 && lines->actual.len > 0 ?
			text_compare_lines(text, lines, pass_numbers, &walk) :
			LINES_DIFFER_IN_TEXT;

	if (likeness != LINES_DIFFER_IN_TEXT)
		return likeness;
	if (walk_in_step(words, (struct word_walk){ walk.matcher, walk.standard, walk.actual,
						    ignore_numbers }))
		walk_in_step(words, walk);
	else
		*words = changed_middle(walk.standard, walk.actual);
	return likeness;
}

static bool is_plain_word(struct slice word)
{
	return word.len > 0 && slice_leading(word, is_letter).len == word.len;
}

bool lines_are_unrelated(const struct line_pair *lines)
{
	struct slice standard = lines->standard, actual = lines->actual;
	size_t plain_words = 0;

	while (standard.len > 0 || actual.len > 0) {
		const struct slice old = take_word(&standard), new = take_word(&actual);

		if (old.len > 0 && slice_equal(old, new))
			return false;
		plain_words += is_plain_word(old) || is_plain_word(new);
	}
	return plain_words >= MIN_UNRELATED_WORDS;
}
