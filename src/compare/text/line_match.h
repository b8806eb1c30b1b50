/* line_match.h: whether two lines match.
 *
 * They do if they hold equally many numbers, each pair is close, and the text round them is equal.
 * Spaces that touch numbers may differ by as much as those numbers' lengths do, and those after
 * such a number by what brings the lines back to one column.  Between square brackets, where NumPy
 * pads every element to the widest, they may differ by any amount. */
#ifndef COMPARE_TEXT_LINE_MATCH_H
#define COMPARE_TEXT_LINE_MATCH_H

#include "compare/text/difference.h"
#include "compare/text/line_tolerances.h"
#include "compare/text/shortcut.h"
#include "number/scan.h"
#include "table/fields.h"

/* It borrows all that it points to. */
struct line_matcher {
	bool is_tolerant; /* by a tolerance, a rule or -b; if not, lines must be the same bytes */
	const struct tolerance *tolerance; /* the file's, or NULL */
	const struct tolerance_rules *rules; /* or NULL */
	const char *split; /* floating_point_split, or NULL */
	struct shortcut shortcut; /* for lines that no rule covers */
	bool ignores_space_change; /* set `is_tolerant` with it */
	bool allows_missing_columns;
};

/* `rules` and `split` may be NULL. */
struct line_matcher line_matcher_for(const struct tolerance *tolerance,
				     const struct tolerance_rules *rules, const char *split);

/* The tolerance that `rule` gives, or with NULL the file's.  NULL if there is none. */
static inline const struct tolerance *rule_tolerance(const struct line_matcher *matcher,
						     const struct tolerance_rule *rule)
{
	return !rule || (rule->keeps_tolerance && matcher->tolerance) ? matcher->tolerance :
									&rule->tolerance;
}

/* The shortcut for a tolerance, if lines are read in a way that allows one. */
struct shortcut matcher_shortcut(const struct line_matcher *matcher,
				 const struct tolerance *tolerance);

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

/* The numbers alone.  False at the end. */
bool line_reader_next_number(struct line_reader *reader, struct decimal *number);

/* `text` less the spaces at both ends. */
struct slice without_padding(struct slice text);

/* Mix into `hash` what all texts that match `text`, which lies between numbers, have in common. */
uint64_t hash_text_between(uint64_t hash, const struct line_matcher *matcher, struct slice text);

#endif
