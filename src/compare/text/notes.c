#include "compare/text/notes.h"

#include "base/utf8.h"
#include "compare/text/line_match.h"
#include "diff/scan.h"

/* Notes are hints, so a long diff is only sampled from its start. */
enum { HUNKS_EXAMINED = 1000, LINES_EXAMINED = 1000, LONGEST_EXAMINED = 1 << 20 };

struct examination {
	const struct text_difference *text;
	struct strings *notes;
	struct arena *arena;
	size_t lines;
	bool has_line_ends, has_trailing_blanks, has_white_space;
};

static void note_only_one(const struct examination *exam, bool in_standard, bool in_actual,
			  const char *what)
{
	if (in_standard != in_actual)
		strings_add(exam->arena, exam->notes,
			    arena_printf(exam->arena, "the %s %s",
					 in_standard ? "standard" : "actual text", what));
}

static bool has_bom(struct slice text)
{
	return skip_bom(text).len != text.len;
}

static bool lacks_final_newline(struct slice text)
{
	return !slice_ends_with(text, "\n") && !slice_ends_with(text, "\r");
}

/* The name of the first line end, or NULL. */
static const char *line_end_name(struct slice line)
{
	const char *const cr = memchr(line.ptr, '\r', line.len);

	if (cr)
		return cr + 1 < slice_end(line) && cr[1] == '\n' ? "CRLF" : "CR";
	return slice_ends_with(line, "\n") ? "LF" : NULL;
}

static struct slice before_line_end(struct slice line)
{
	struct slice before, after;

	slice_cut(slice_chomp(line), '\r', &before, &after);
	return before;
}

static bool have_same_words(struct slice standard, struct slice actual)
{
	struct fields s = fields_of(standard, BY_WHITE_SPACE),
		      a = fields_of(actual, BY_WHITE_SPACE);
	struct slice s_word, a_word;
	bool has_more;

	do {
		has_more = fields_next(&s, &s_word);
		fields_next(&a, &a_word);
	} while (has_more && slice_equal(s_word, a_word));
	return slice_equal(s_word, a_word);
}

static void examine_line_ends(struct examination *exam, const struct line_pair *lines)
{
	const char *standard = line_end_name(lines->standard),
		   *actual = line_end_name(lines->actual);

	if (exam->has_line_ends || !standard || !actual || strcmp(standard, actual) == 0)
		return;
	exam->has_line_ends = true;
	strings_add(
		exam->arena, exam->notes,
		arena_printf(
			exam->arena,
			"line ends differ: %s in the standard and %s in the actual text, first on %s",
			standard, actual,
			text_line_name(exam->text, lines->standard_index, exam->arena)));
}

static void examine_blanks(struct examination *exam, const struct line_pair *lines)
{
	const struct slice standard = before_line_end(lines->standard);
	const struct slice actual = before_line_end(lines->actual);
	const bool is_trailing = slice_equal(trim_right(standard), trim_right(actual));
	bool *is_noted = is_trailing ? &exam->has_trailing_blanks : &exam->has_white_space;

	if (*is_noted || slice_equal(standard, actual) || !have_same_words(standard, actual))
		return;
	*is_noted = true;
	strings_add(exam->arena, exam->notes,
		    arena_printf(exam->arena, "%s differs only in %s",
				 text_line_name(exam->text, lines->standard_index, exam->arena),
				 is_trailing ? "trailing blanks" : "white space"));
}

static void examine_pair(void *context, const struct line_pair *lines)
{
	struct examination *exam = context;

	exam->lines++;
	if (!exam->text->matcher->is_tolerant)
		examine_line_ends(exam, lines);
	if (MIN(lines->standard.len, lines->actual.len) <= LONGEST_EXAMINED)
		examine_blanks(exam, lines);
}

/* No more of a hunk than will be examined. */
static struct hunk start_of(struct hunk hunk)
{
	hunk.standard.count = MIN(hunk.standard.count, LINES_EXAMINED);
	hunk.actual.count = MIN(hunk.actual.count, LINES_EXAMINED);
	return hunk;
}

void note_invisible_differences(struct strings *notes, const struct text_difference *text,
				struct arena *arena)
{
	struct examination exam = { .text = text, .notes = notes, .arena = arena };

	note_only_one(&exam, text->standard.len == 0, text->actual.len == 0, "is empty");
	if (text->standard.len == 0 || text->actual.len == 0)
		return;
	note_only_one(&exam, has_bom(text->standard), has_bom(text->actual),
		      "starts with a byte-order mark (BOM)");
	if (!text->matcher->split)
		note_only_one(&exam, lacks_final_newline(text->standard),
			      lacks_final_newline(text->actual), "lacks the final newline");
	for (size_t i = 0; i < MIN(text->hunks.len, HUNKS_EXAMINED) && exam.lines < LINES_EXAMINED;
	     i++) {
		const struct hunk hunk = start_of(text->hunks.items[i]);

		text_each_changed_pair(text, &hunk, examine_pair, &exam);
	}
}

void note_binary_difference(struct strings *notes, struct slice standard, struct slice actual,
			    struct arena *arena)
{
	const struct examination exam = { .notes = notes, .arena = arena };

	strings_add(
		arena, notes,
		arena_printf(
			arena,
			"the first difference is at byte %zu; the standard has %zu bytes and the actual file %zu",
			common_prefix(standard, actual) + 1, standard.len, actual.len));
	note_only_one(&exam, is_utf16(standard), is_utf16(actual), "is in UTF-16");
}
