/* strictness.h: whether what passed under one spec would pass under another, unseen. */
#ifndef COMPARE_STRICTNESS_H
#define COMPARE_STRICTNESS_H

#include "compare/spec.h"

/* Give `spec` the earlier value of each member in which it is no stricter than `earlier`: rules
 * were added, or a tolerance is as wide or wider.  Whatever then still differs may be stricter. */
void spec_undo_loosening(struct compare_spec *spec, const struct compare_spec *earlier,
			 struct arena *arena);

/* The same spec with no tolerance: texts that agree under it agree with the same outputs. */
struct compare_spec spec_without_tolerance(const struct compare_spec *spec);

#endif
