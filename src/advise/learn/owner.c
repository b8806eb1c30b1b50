#include "advise/learn/owner.h"

#include "advise/learn/patterns.h"

enum { LONGEST_SEARCHED = 200, LONGEST_TAG = 4 };

/* What works side by side.  Steps and iterations do not: their order is a result. */
static const char actors[] =
	"rank worker thread job task process proc processor test case node host cpu core gpu device "
	"pe image client server child shard partition block chunk batch consumer producer agent";

static bool is_word_byte(char byte)
{
	return is_name_character(byte) || byte == '.' || byte == '/' || byte == '-';
}

static bool is_placeholder(struct slice word, struct slice line)
{
	return word.ptr > line.ptr && word.ptr[-1] == '<' && slice_end(word) < slice_end(line) &&
	       *slice_end(word) == '>';
}

/* The first word of `line` from `at` on; empty if there is none. */
static struct slice word_from(const char *at, struct slice line)
{
	const char *const end = slice_end(line);

	while (at < end && !is_name_character(*at))
		at++;
	const char *const start = at;

	while (at < end && is_word_byte(*at))
		at++;
	while (at > start && !is_name_character(at[-1]))
		at--;
	const struct slice word = slice_between(start, at);

	return is_placeholder(word, line) ? word_from(at, line) : word;
}

static struct slice after_blanks(struct slice text)
{
	return slice_skip(text, slice_leading(text, is_blank).len);
}

static bool is_integer(struct slice word)
{
	return word.len > 0 && slice_leading(word, is_digit).len == word.len;
}

/* More than a word of the language: "a.o", "test_sum", "node01". */
static bool is_name(struct slice word)
{
	if (word.len == 0 || !is_letter(word.ptr[0]))
		return false;
	for (size_t i = 1; i < word.len; i++)
		if (!is_letter(word.ptr[i]) && word.ptr[i] != '-')
			return true;
	return false;
}

/* The "[3]" or "3:" that a launcher puts before the lines of each process; or none. */
static struct slice tag_of(struct slice line)
{
	const bool is_bracketed = slice_starts_with(line, "[");
	const struct slice inside = after_blanks(slice_skip(line, is_bracketed));
	const struct slice number = slice_leading(inside, is_digit);
	const struct slice rest = slice_skip(inside, number.len);

	if (number.len <= LONGEST_TAG && slice_starts_with(rest, is_bracketed ? "]" : ": "))
		return number;
	return (struct slice){ line.ptr, 0 };
}

/* "Thread-2", "rank 0" or "job b", if `word` starts one; or none. */
static struct slice actor_at(struct slice word, struct slice next)
{
	const struct slice noun = slice_leading(word, is_letter);
	const bool is_numbered = noun.len < word.len && is_digit(slice_end(word)[-1]);
	const bool is_followed =
		noun.len == word.len && (next.len == 1 || is_integer(next) || is_name(next));

	if (noun.len == 0 || !(is_numbered || is_followed) || !word_is_among(noun, actors))
		return (struct slice){ word.ptr, 0 };
	return is_numbered ? word : slice_between(word.ptr, slice_end(next));
}

/* "worker alpha done", but not "test failed again". */
static bool is_named_actor(struct slice first, struct slice second, struct slice line)
{
	return word_from(slice_end(second), line).len > 0 && is_letter(second.ptr[0]) &&
	       !slice_ends_with(second, "ed") && !slice_ends_with(second, "ing") &&
	       !word_is_among(second, "is was has ok done") && word_is_among(first, actors);
}

static struct owner owner_by_start(struct slice line)
{
	const struct slice first = word_from(line.ptr, line);
	const struct slice second = word_from(slice_end(first), line);
	const struct slice rest = after_blanks(slice_between(slice_end(first), slice_end(line)));

	if (second.len == 0 || !is_letter(first.ptr[0]))
		return (struct owner){ OWNER_NONE };
	if (is_named_actor(first, second, line))
		return (struct owner){ OWNER_NAME, slice_between(first.ptr, slice_end(second)) };
	if (is_digit(second.ptr[0]) || rest.ptr[0] == ':' || rest.ptr[0] == '=')
		return (struct owner){ OWNER_KEY, first };
	return (struct owner){ OWNER_NONE };
}

struct owner owner_of(struct slice line)
{
	while (line.len > 0 && (unsigned char)slice_end(line)[-1] <= ' ')
		line.len--;
	line = after_blanks(line);
	if (slice_ends_with(line, ":"))
		return (struct owner){ OWNER_NONE };
	line.len = MIN(line.len, LONGEST_SEARCHED);
	const struct slice first = word_from(line.ptr, line);
	struct slice actor = tag_of(line), name = { 0 };

	for (struct slice word = first, next; actor.len == 0 && word.len > 0; word = next) {
		next = word_from(slice_end(word), line);
		actor = actor_at(word, next);
		/* A name alone is an item of a list. */
		if (name.len == 0 && is_name(word) && (word.ptr > first.ptr || next.len > 0))
			name = word;
	}
	if (actor.len > 0)
		return (struct owner){ OWNER_ACTOR, actor,
				       actor.ptr == first.ptr &&
					       word_from(slice_end(actor), line).len == 0 };
	return name.len > 0 ? (struct owner){ OWNER_NAME, name } : owner_by_start(line);
}

struct slice topic_of(struct slice line)
{
	line.len = MIN(line.len, LONGEST_SEARCHED);
	struct slice word = word_from(line.ptr, line);

	while (word.len > 0 && !is_letter(word.ptr[0]))
		word = word_from(slice_end(word), line);
	return slice_leading(word, is_letter);
}
