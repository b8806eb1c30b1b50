/* texts.h: two filtered texts with their lines numbered, to be matched in any order. */
#ifndef COMPARE_TEXT_TEXTS_H
#define COMPARE_TEXT_TEXTS_H

#include "compare/text/line_match.h"

/* Tables of lines are many and long, so their indexes are narrow. */
typedef uint32_t line_index;
#define NO_LINE UINT32_MAX
#define MAX_LINES (NO_LINE - 2)

struct lines {
	struct slice text;
	const size_t *starts; /* of each line, and then the length of the text */
	size_t count;
};

struct texts {
	struct lines standard, actual;
	const struct line_matcher *matcher;
	const struct coverage *const *coverages; /* of each standard line, or NULL */
};

/* The tables live in `arena`, and the rest is borrowed.  `origins`, unless NULL, are those of the
 * standard's lines as filter_origins() gives them, and tolerance rules see the lines in that order.
 */
int texts_init(struct texts *out, const struct line_matcher *matcher, struct slice standard,
	       struct slice actual, const size_t *origins, struct arena *arena, struct error *err);

static inline struct slice line_at(const struct lines *lines, size_t index)
{
	return slice_between(lines->text.ptr + lines->starts[index],
			     lines->text.ptr + lines->starts[index + 1]);
}

/* The index of the line that starts at `at`, or the count of lines for the end of the text. */
size_t line_starting_at(const struct lines *lines, const char *at);

static inline const struct coverage *coverage_at(const struct texts *texts, size_t standard)
{
	return texts->coverages ? texts->coverages[standard] : NULL;
}

static inline bool texts_match_at(const struct texts *texts, size_t standard, size_t actual)
{
	return lines_match(texts->matcher, coverage_at(texts, standard),
			   line_at(&texts->standard, standard), line_at(&texts->actual, actual));
}

/* Whether the sides of `part` are equally long, and each line matches the one at its position. */
bool match_by_position(const struct texts *texts, struct edit part);

static inline size_t range_end(struct item_range range)
{
	return range.first + range.count;
}

/* An array of `count` times NO_LINE. */
line_index *no_lines(size_t count, struct arena *arena);

#endif
