#include "advise/learn/nature.h"

#include "base/utf8.h"
#include "filter/syntax.h"
#include "number/scan.h"

enum { START_WORDS = 4, MAX_PREFIX_WORDS = 12, MAX_WORD_LEN = 80 };

static const char verdict_words[] =
	"error errors warning fatal abort aborted fail fails failed failure pass passed ok success "
	"successful successfully done finished complete completed normally "
	"converged convergence diverged unconverged true false yes no nan inf";

/* A bug can change a word in every pair too, so evidence across pairs is not enough. */
static const char run_words[] =
	"host hostname machine computer platform os kernel user username login job pid running "
	"version release revision commit git compiler compiled built build date started starting "
	"file directory dir folder path cwd log";

struct words {
	VEC_OF(struct slice);
};

static bool is_word_part(char byte)
{
	return !is_blank(byte) && byte != '\r';
}

static struct words words_of(struct slice line, struct arena *arena)
{
	struct words words = { 0 };

	for (line.len = MIN(line.len, LONGEST_LINE); line.len > 0;) {
		const struct slice word = slice_leading(line, is_word_part);

		if (word.len > 0)
			VEC_PUSH(arena, &words, word);
		line = slice_skip(line, MAX(word.len, 1));
	}
	return words;
}

/* Not the digits at the end of a name, as in "gcc12.2". */
static bool scan_amount(struct number_scanner *scanner, struct decimal *out)
{
	while (scan_number(scanner, out))
		if (out->text.ptr == scanner->start || !is_letter(out->text.ptr[-1]))
			return true;
	return false;
}

struct number_counts count_numbers(struct slice line)
{
	struct number_scanner scanner = number_scanner_for(line);
	struct number_counts counts = { 0 };

	for (struct decimal number; scan_amount(&scanner, &number); counts.all++)
		counts.decimals +=
			number.decimals > 0 || number.has_exponent || number.kind != DECIMAL_FINITE;
	return counts;
}

static struct slice without_numbers(struct slice line, struct arena *arena)
{
	struct number_scanner scanner = number_scanner_for(line);
	struct buffer rest = { 0 };
	const char *start = line.ptr;

	for (struct decimal number; scan_amount(&scanner, &number); start = slice_end(number.text))
		buffer_add(&rest, trim(slice_between(start, number.text.ptr)));
	buffer_add(&rest, trim(slice_between(start, slice_end(line))));
	return buffer_finish(&rest, arena);
}

static bool speaks_of_usage(struct slice line)
{
	static const char *const units[] = { "kB", "MB", "GB", "iB", "steps/s", "it/s" };

	for (size_t i = 0; i < ARRAY_LEN(units); i++) {
		const char *unit = slice_find(line, slice_of(units[i]));
		const char *after = unit ? unit + strlen(units[i]) : NULL;

		if (unit && (after == slice_end(line) || !is_letter(*after)))
			return true;
	}
	return has_word_among(line, "cpu cputime walltime wallclock kbytes mbytes gbytes");
}

static enum change_nature nature_of_words(struct slice line, bool has_integers)
{
	if (has_word_among(line, run_words))
		return has_integers ? CHANGE_OF_RUN_COUNT : CHANGE_OF_RUN;
	return has_integers ? CHANGE_OF_INTEGERS : CHANGE_OF_WORDS;
}

/* Whether it has two letters in a row, and does not start as a number does. */
static bool is_name(struct slice word)
{
	for (size_t i = 1; i < word.len && !is_digit(word.ptr[0]); i++)
		if (is_letter(word.ptr[i - 1]) && is_letter(word.ptr[i]))
			return true;
	return false;
}

/* Append a pattern for the first `count` words, with any numbers.  False if none is a name. */
static bool add_words(struct buffer *out, struct slice line, const struct words *words,
		      size_t count)
{
	bool has_name = false;

	for (size_t i = 0; i < count; i++) {
		const struct slice word = words->items[i];
		const bool is_literal = word.len <= MAX_WORD_LEN && !count_numbers(word).all;

		if (word.ptr > line.ptr)
			buffer_add_string(out, i == 0 ? "\\s*" : "\\s+");
		if (is_literal)
			add_as_regex(out, word);
		else
			buffer_add_string(out, "\\S*\\d\\S*");
		has_name |= is_literal && is_name(word);
	}
	return has_name;
}

static const char *pattern_of_words(struct slice line, const struct words *words, size_t count,
				    struct arena *arena)
{
	struct buffer pattern = { 0 };
	const bool has_name = add_words(&pattern, line, words, MIN(count, words->len));
	const char *text = buffer_finish(&pattern, arena).ptr;

	return has_name ? text : NULL;
}

const char *start_pattern(struct slice line, struct arena *arena)
{
	const struct words words = words_of(line, arena);
	size_t count = 0;

	while (count < MIN(words.len, START_WORDS) && !count_numbers(words.items[count]).all)
		count++;
	const char *pattern = pattern_of_words(line, &words, count, arena);

	if (!pattern)
		pattern = pattern_of_words(line, &words, START_WORDS, arena);
	return pattern ? arena_printf(arena, "^%s", pattern) : NULL;
}

const char *first_word_pattern(struct slice line, struct arena *arena)
{
	const struct words words = words_of(line, arena);
	const char *pattern = NULL;

	for (size_t count = 1; !pattern && count <= START_WORDS; count++)
		pattern = pattern_of_words(line, &words, count, arena);
	return pattern ? arena_printf(arena, "^%s(?!\\S)", pattern) : NULL;
}

static const char *suffix_rule(struct slice a, struct slice b, struct arena *arena)
{
	const struct slice shorter = a.len < b.len ? a : b, longer = a.len < b.len ? b : a;
	struct buffer pattern = { 0 };
	size_t at = 0;

	while (at < shorter.len && shorter.ptr[at] == longer.ptr[at])
		at++;
	const struct slice suffix = { longer.ptr + at, longer.len - shorter.len };

	/* "linear" and "linear-fallback" are other words; "lj/cut" is a name. */
	if (slice_leading(longer, is_letter).len >= at || suffix.len < 2 ||
	    !is_name_character(longer.ptr[at - 1]) || !strchr("/-_.+", suffix.ptr[0]) ||
	    slice_leading(slice_skip(suffix, 1), is_letter).len != suffix.len - 1 ||
	    !slice_equal(slice_skip(shorter, at), slice_skip(longer, at + suffix.len)))
		return NULL;
	add_as_regex(&pattern, suffix);
	return arena_printf(arena, "(\\w)%s\\b{REPLACE \\1}", buffer_finish(&pattern, arena).ptr);
}

/* The words between the start and the end that two lines share. */
struct word_edit {
	struct words words; /* of the first line */
	size_t before, after;
	struct slice first, other;
};

static struct slice span_of(const struct words *words, size_t before, size_t after)
{
	if (before + after >= words->len)
		return slice_of("");
	return slice_between(words->items[before].ptr,
			     slice_end(words->items[words->len - after - 1]));
}

static struct word_edit edit_of(const struct changed_line *change, struct arena *arena)
{
	const struct words a = words_of(change->first, arena), b = words_of(change->other, arena);
	const size_t shared = MIN(a.len, b.len);
	struct word_edit edit = { a };

	while (edit.before < shared && slice_equal(a.items[edit.before], b.items[edit.before]))
		edit.before++;
	while (edit.before + edit.after < shared &&
	       slice_equal(a.items[a.len - edit.after - 1], b.items[b.len - edit.after - 1]))
		edit.after++;
	edit.first = span_of(&a, edit.before, edit.after);
	edit.other = span_of(&b, edit.before, edit.after);
	return edit;
}

/* It replaces the rest of the line, but for an end that has numbers which stayed the same. */
static const char *edit_rule(struct slice line, const struct word_edit *edit, struct arena *arena)
{
	const struct words *words = &edit->words;
	const bool keeps_end = count_numbers(span_of(words, words->len - edit->after, 0)).all > 0;
	size_t count = edit->before;

	/* The words of a date may be the same by chance, so a label's colon ends the start. */
	while (count > 0 && !slice_ends_with(words->items[count - 1], ":") &&
	       !count_numbers(words->items[count - 1]).all)
		count--;
	if (count == 0 || count_numbers(words->items[count - 1]).all)
		count = edit->before;
	const char *start =
		count <= MAX_PREFIX_WORDS ? pattern_of_words(line, words, count, arena) : NULL;
	const char *end = arena_printf(arena, "(?=(\\s+\\S+){%zu}\\s*\\Z)", edit->after);

	return start ? arena_printf(arena, "^(%s)(?!\\S).*%s{REPLACE \\1 <text>}", start,
				    keeps_end ? end : "") :
		       NULL;
}

static struct judged_change judge_lone_line(struct slice line, struct arena *arena)
{
	const bool is_verdict = has_word_among(line, verdict_words);
	const struct number_counts numbers = count_numbers(line);
	const enum change_nature nature = is_verdict || numbers.decimals ?
						  CHANGE_OF_RESULT :
						  nature_of_words(line, numbers.all > 0);

	return (struct judged_change){ !is_verdict && numbers.decimals && speaks_of_usage(line) ?
					       CHANGE_OF_USAGE :
					       nature,
				       is_verdict, start_pattern(line, arena) };
}

struct judged_change judge_change(const struct changed_line *change, struct arena *arena)
{
	if (!change->first.ptr || !change->other.ptr)
		return judge_lone_line(change->first.ptr ? change->first : change->other, arena);
	const struct word_edit edit = edit_of(change, arena);
	const size_t decimals =
		count_numbers(edit.first).decimals + count_numbers(edit.other).decimals;
	const bool is_numeric = slice_equal(without_numbers(change->first, arena),
					    without_numbers(change->other, arena));
	const char *suffix = suffix_rule(edit.first, edit.other, arena);
	struct judged_change judged = { nature_of_words(change->first,
							count_numbers(edit.first).all > 0 &&
								count_numbers(edit.other).all > 0),
					.rule = change->ignoring_rule };

	judged.is_verdict = has_word_among(is_numeric ? slice_of("") : edit.first, verdict_words) ||
			    has_word_among(edit.other, is_numeric ? "nan inf" : verdict_words) ||
			    has_word_among(edit.first, "not") != has_word_among(edit.other, "not");
	if (judged.is_verdict || decimals > 0)
		judged.nature = CHANGE_OF_RESULT;
	if (judged.rule)
		return judged;
	if (edit.first.len + edit.other.len == 0 && change->first.len <= LONGEST_LINE)
		return (struct judged_change){ CHANGE_OF_BLANKS };
	if (!judged.is_verdict && suffix)
		return (struct judged_change){ CHANGE_OF_SUFFIX, .rule = suffix };
	/* With a placeholder or a steady decimal, the line has a result beside its clock. */
	if (!judged.is_verdict && decimals > 0 && speaks_of_usage(change->first) &&
	    count_numbers(change->first).decimals == count_numbers(edit.first).decimals &&
	    !slice_find(change->first, slice_of("<")))
		return (struct judged_change){ CHANGE_OF_USAGE,
					       .rule = start_pattern(change->first, arena) };
	judged.rule = edit_rule(change->first, &edit, arena);
	if (!judged.rule && edit.before > 0)
		judged.rule = start_pattern(change->first, arena);
	return judged;
}
