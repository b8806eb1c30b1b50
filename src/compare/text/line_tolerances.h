/* line_tolerances.h: the tolerances of the numbers in one line of the standard. */
#ifndef COMPARE_TEXT_LINE_TOLERANCES_H
#define COMPARE_TEXT_LINE_TOLERANCES_H

#include "compare/text/coverage.h"

enum sign { SIGN_KEPT, SIGN_FLIPPED, SIGN_UNKNOWN };

/* What the numbers of a block that one rule decides have in common. */
struct block_part {
	const struct tolerance_rule *rule; /* NULL for those left to the file's tolerance */
	double scale;
	enum sign sign;
	struct sign_evidence *evidence; /* for blocks.c, under {ANYSIGN} */
};

/* A run of non-empty lines.  It has a part only for tolerances that need one. */
struct block {
	struct block_part *parts; /* in the order of the rules, the file's first */
	size_t count;
	bool is_settled, has_flipped_part; /* as to signs */
};

/* If so, a line need not match one that is the same bytes.  `coverage` may be NULL. */
static inline bool has_flipped_part(const struct coverage *coverage)
{
	return coverage && coverage->block && coverage->block->has_flipped_part;
}

/* NULL if there is none. */
struct block_part *block_part_of(const struct block *block, const struct tolerance_rule *rule);

/* The piece of the line that the latest number was sought in. */
struct piece_cursor {
	struct fields rest;
	struct slice piece;
	size_t taken, total;
};

/* It is quickest if it is asked about numbers from left to right. */
struct line_tolerances {
	const struct line_matcher *matcher;
	const struct coverage *coverage; /* or NULL */
	struct slice line;
	const char *latest; /* number, or NULL if the cursors are not set */
	struct piece_cursor cursors[MAX_CUTS];
	const struct cover *found[MAX_TOLERANCE_RULES * MAX_COLUMN_PLACES];
};

void line_tolerances_init(struct line_tolerances *tolerances, const struct line_matcher *matcher,
			  const struct coverage *coverage, struct slice line);

/* The rules that one number must meet.  They last until the next question. */
struct number_rules {
	const struct tolerance_rule *sure; /* NULL leaves it to the file's tolerance */
	const struct cover *const *in_doubt; /* those of earlier rules */
	size_t doubts;
};
struct number_rules rules_of_number(struct line_tolerances *tolerances,
				    const struct decimal *number);

/* What a rule, or with NULL the file, asks of the numbers in this line. */
struct requirement {
	const struct tolerance *tolerance; /* NULL if they must be written alike */
	double scale;
	enum sign sign;
};
struct requirement requirement_of(const struct line_tolerances *tolerances,
				  const struct tolerance_rule *rule);

/* That of the rule which surely decides a number. */
struct requirement requirement_for(struct line_tolerances *tolerances,
				   const struct decimal *number);

/* Whether `actual` meets it.  `deviation` may be NULL. */
bool requirement_admits(struct requirement requirement, const struct decimal *standard,
			const struct decimal *actual, struct deviation *deviation);

#endif
