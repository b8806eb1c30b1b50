#include "advise/advice/blanks.h"

#include "base/utf8.h"
#include "table/fields.h"

#define LINE_ENDINGS "line endings"
#define BLANKS "blanks"

static bool hide(struct remedy *remedy, const char *kind, const char *rule, struct arena *arena)
{
	add_once(&remedy->kinds, kind, arena);
	return add_once(&remedy->run_dependent, rule, arena);
}

static bool has_cr(struct slice line)
{
	return memchr(line.ptr, '\r', line.len);
}

static struct slice trailing_blanks(struct slice line)
{
	return slice_skip(slice_chomp(line), trim_right(line).len);
}

bool hide_line_edges(struct remedy *remedy, struct slice standard, struct slice actual,
		     bool heeds_cr, struct arena *arena)
{
	if (heeds_cr && !remedy->normalize_eol && has_cr(standard) != has_cr(actual)) {
		add_once(&remedy->kinds, LINE_ENDINGS, arena);
		remedy->normalize_eol = true;
		return true;
	}
	if (standard.len - skip_bom(standard).len != actual.len - skip_bom(actual).len)
		return hide(remedy, "a byte-order mark", "^\\ufeff{REPLACE }", arena);
	/* A line that a rule has rewritten always gets its LF. */
	if (slice_ends_with(standard, "\n") != slice_ends_with(actual, "\n"))
		return hide(remedy, LINE_ENDINGS, "(?<!\\n)\\Z{REPLACE }", arena);
	return !slice_equal(trailing_blanks(standard), trailing_blanks(actual)) &&
	       hide(remedy, BLANKS, "[ \\t]+${REPLACE }", arena);
}

static struct slice gap_before(struct slice word, const char *start)
{
	return slice_between(start, word.ptr);
}

bool hide_gaps(struct remedy *remedy, struct slice standard, struct slice actual,
	       struct arena *arena)
{
	struct fields s = fields_of(standard, BY_WHITE_SPACE);
	struct fields a = fields_of(actual, BY_WHITE_SPACE);
	struct slice s_word = { standard.ptr, 0 }, a_word = { actual.ptr, 0 };

	for (;;) {
		const char *const s_start = slice_end(s_word), *const a_start = slice_end(a_word);

		if (!fields_next(&s, &s_word) || !fields_next(&a, &a_word))
			return false;
		if (!slice_equal(gap_before(s_word, s_start), gap_before(a_word, a_start)))
			return hide(remedy, BLANKS,
				    s_start == standard.ptr ? "^[ \\t]+{REPLACE }" :
							      "[ \\t]{2,}|\\t{REPLACE  }",
				    arena);
	}
}

static bool is_ruler_byte(char byte)
{
	return byte && strchr("-=+|: ", byte);
}

static bool is_ruler(struct slice line)
{
	line = slice_chomp(line);
	return slice_leading(line, is_ruler_byte).len == line.len &&
	       (slice_find(line, slice_of("---")) || slice_find(line, slice_of("===")));
}

bool hide_rulers(struct remedy *remedy, struct slice standard, struct slice actual,
		 struct arena *arena)
{
	return is_ruler(standard) && is_ruler(actual) &&
	       hide(remedy, "table rulers", "^(?=.*(---|===))[-=+|: ]+${REPLACE ---}", arena);
}

bool hide_empty_lines(struct remedy *remedy, struct arena *arena)
{
	return hide(remedy, BLANKS, "^\\s*$", arena);
}
