/* text.h: compare two files as text.
 *
 * Two lines match if their numbers are close and the rest is the same (line_match.h).  Which
 * tolerance a number has depends on the standard alone (coverage.h).  The verdict needs only one
 * walk through both texts in step (stream.h), in which most numbers are never parsed (shortcut.h).
 *
 * To show a failure, the lines must be aligned.  Closeness is not transitive, so lines cannot be
 * replaced by integers as diff/ does for exact texts.  tolerant_diff.h splits the work:
 *
 *   lines in order (align.h)                      unordered groups (pairing.h)
 *   1. pair the matching lines at both ends       1. pair lines that are neighbours once sorted
 *   2. Myers on the rest, if that is cheap        2. pair lines that have only one candidate
 *   3. step over small changes in a long text     3. grow a maximum bipartite matching
 *   4. see whether one side only has more lines
 *   5. set aside lines that match nothing, fix
 *      those with one partner, and run Myers
 *      between them (lcs.h)
 *
 * The later steps of both must find a line's partners without trying every line.  So an actual line
 * becomes a point, with a coordinate for its text and one for each number, and a standard line
 * becomes the box that holds all points within its tolerances (row_point.h).  key_search.h sorts
 * the points by their first numbers, which is quickest if those are well spread; otherwise
 * row_index.h searches a k-d tree.  Both only propose: each pair is put to the real test, so a poor
 * search makes a diff longer and never a verdict wrong. */
#ifndef COMPARE_TEXT_TEXT_H
#define COMPARE_TEXT_TEXT_H

#include "compare/compare.h"

/* compare(), for a spec without a format and texts that are not compressed. */
int compare_text(struct difference *out, struct comparer *comparer,
		 const struct comparison *request, struct arena *arena, struct error *err);

/* Whether two texts, of which one or both are large and still compressed, can be seen to agree as
 * they are unpacked: 1; 0 if they differ or have to be unpacked whole; or -1.  `standard_start` is
 * the start of what the standard holds. */
int match_compressed_text(struct comparer *comparer, const struct comparison *request,
			  struct slice standard_start, struct error *err);

#endif
