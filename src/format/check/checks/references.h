/* references.h: the data files of a .check test as outputs and standards, so that approval,
 * --learn and the audit work on them.  Their specs never decide a verdict: comparison.c does. */
#ifndef FORMAT_CHECK_CHECKS_REFERENCES_H
#define FORMAT_CHECK_CHECKS_REFERENCES_H

#include "format/check/checks/comparison.h"

/* Add an output to the result for each stored reference that a comparison fails with or, if the run
 * keeps all, uses.  `findings[i]` is that of comparison `i`. */
int comparisons_note_outputs(const struct column_comparisons *comparisons,
			     struct finding *const *findings, struct trial *trial,
			     struct error *err);

/* Add each stored reference for whose comparisons a spec can stand. */
void comparisons_list_standards(struct outputs *out, const struct column_comparisons *comparisons,
				struct arena *arena);

const char *precision_text(double precision, struct arena *arena);

#endif
