/* line_match.h: whether two lines match.
 *
 * They do if they hold equally many numbers, each pair is close, and the text round them is equal.
 * Spaces that touch numbers may differ by as much as those numbers' lengths do, and
 * those after such a number by what brings the lines back to one column. */
#ifndef COMPARE_TEXT_LINE_MATCH_H
#define COMPARE_TEXT_LINE_MATCH_H

#include "compare/text/coverage.h"
#include "compare/text/difference.h"
#include "compare/text/shortcut.h"
#include "number/scan.h"
#include "table/fields.h"

/* It borrows all that it points to. */
struct line_matcher {
	bool is_tolerant; /* by a tolerance or a rule; if not, lines must be the same bytes */
	const struct tolerance *tolerance; /* the file's, or NULL */
	const struct tolerance_rules *rules; /* or NULL */
	const char *split; /* floating_point_split, or NULL */
	struct shortcut shortcut; /* for lines that no rule covers */
};

/* `rules` and `split` may be NULL. */
struct line_matcher line_matcher_for(const struct tolerance *tolerance,
				     const struct tolerance_rules *rules, const char *split);

/* `coverage` is that of the standard line, or NULL.  See text_compare_lines(). */
enum likeness compare_lines(const struct line_matcher *matcher, const struct coverage *coverage,
			    struct slice standard, struct slice actual, number_visitor *visit,
			    void *context);

/* The same answer, with shortcuts. */
bool lines_match(const struct line_matcher *matcher, const struct coverage *coverage,
		 struct slice standard, struct slice actual);

/* A line as the matcher sees it: in steps, each of some text and what ends that. */
struct line_reader {
	struct number_scanner scanner;
	struct fields fields;
	bool is_split, is_in_field;
};

enum line_step { STEP_NUMBER, STEP_FIELD_END, STEP_LINE_END };

struct line_reader line_reader_for(const struct line_matcher *matcher, struct slice line);
enum line_step line_reader_next(struct line_reader *reader, struct slice *text,
				struct decimal *number);

/* The tolerances of the numbers in one standard line. */
struct line_tolerances {
	const struct tolerance *otherwise;
	struct coverage coverage;
	struct slice spans[MAX_TOLERANCE_RULES * MAX_COLUMN_PLACES];
};

void line_tolerances_init(struct line_tolerances *tolerances, const struct line_matcher *matcher,
			  const struct coverage *coverage, struct slice line);

/* Each cover that holds this number of the line, in turn, and then NULL.  `*next` starts at 0. */
const struct cover *next_cover(const struct line_tolerances *tolerances,
			       const struct decimal *number, size_t *next);

/* The one that it must meet, besides those of rules in doubt.  NULL if none applies. */
const struct tolerance *tolerance_of(const struct line_tolerances *tolerances,
				     const struct decimal *number);

/* `text` less the spaces at both ends. */
struct slice without_padding(struct slice text);

#endif
