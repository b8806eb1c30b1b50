/* match.h: one comparison of a .check file while its two files are read.
 *
 * rows.c compares the files row by row as they go by.  curves.c has columns kept, and judges them
 * at the end, by interpolation or through area.c. */
#ifndef FORMAT_CHECK_CHECKS_MATCH_H
#define FORMAT_CHECK_CHECKS_MATCH_H

#include "format/check/checks/source.h"
#include "format/check/checks/tally.h"

/* How far apart the abscissae of rows that are paired in order have been. */
struct abscissa_gap {
	double widest, largest_magnitude;
	struct value_pair where;
};

struct curve_pair {
	const struct kept_column *values[SIDE_COUNT];
	size_t column; /* from 1, if several are compared; else 0 */
};

struct match {
	const struct column_comparison *comparison;
	struct data_source *sources[SIDE_COUNT];
	struct arena *arena;
	struct accessor values[SIDE_COUNT]; /* unless all columns are compared */
	struct accessor abscissae[SIDE_COUNT]; /* if the comparison names them */

	struct pair_tally tally;
	struct pair_watcher watcher; /* for the tally */
	struct abscissa_gap gap;
	bool has_two_readings; /* of a column's number, and both were compared */
	struct strings warnings;
	const char *trouble; /* why it fails without a full tally, or NULL */

	const struct kept_column *kept_abscissae[SIDE_COUNT];
	struct {
		VEC_OF(struct curve_pair);
	} curves;
};

static inline bool match_is_of_all_columns(const struct match *match)
{
	return !column_is_given(match->comparison->columns[RESULTS]);
}

/* The match's accessors as they are if numbers count cells.  False if that is no other reading of
 * these rows.  A column in doubt must pass both. */
bool match_other_reading(struct accessor *out, struct match *match,
			 const struct field_row *const rows[SIDE_COUNT]);

/* These fail when the comparison does, for a cause that the tally does not hold. */

/* Compare the legends, where they hold data. */
int rows_compare_legends(struct match *match, struct error *err);

/* Compare the current rows. */
int rows_compare(struct match *match, struct error *err);

void rows_note_abscissae(struct match *match, const struct value_pair *abscissae);

/* Check that the rows, of which each file had so many, were rightly paired. */
int rows_finish(const struct match *match, size_t results, size_t references, struct error *err);

/* Have the columns kept, before the first row; and see that they are whole, after the last. */
int curves_keep(struct match *match, struct error *err);
int curves_check(const struct match *match, bool must_be_finite, struct error *err);

/* After the last row, fill in the tally, or for an area the description and the verdict. */
int curves_interpolate(struct match *match, struct error *err);
int area_judge(struct difference *out, struct buffer *description, struct match *match,
	       struct error *err);

#endif
