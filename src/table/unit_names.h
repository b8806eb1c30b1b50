/* unit_names.h: the symbols that units.c knows. */
#ifndef TABLE_UNIT_NAMES_H
#define TABLE_UNIT_NAMES_H

#include "base/slice.h"

/* One `symbol` is `factor` times ten to the `power_of_ten` of `meaning`. */
struct unit_name {
	const char *symbol;
	const char *meaning; /* in other symbols; NULL for a base unit */
	double factor;
	int power_of_ten;
	bool takes_prefix;
};

/* The unit that `word` names, and the power of ten of its prefix.  NULL if it is unknown. */
const struct unit_name *unit_name_find(struct slice word, int *prefix);

#endif
