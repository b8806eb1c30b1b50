/* ecsv.h: astropy's Enhanced CSV: a YAML header in comments, and then delimited text. */
#ifndef TABLE_DELIMITED_ECSV_H
#define TABLE_DELIMITED_ECSV_H

#include "table/table.h"

/* Whether `text` starts as ECSV does. */
bool is_ecsv(struct slice text);

/* The table borrows `text`.  Every cell is checked against its column's type. */
int ecsv_read(struct table *out, struct slice text, const char *path, struct arena *arena,
	      struct error *err);

#endif
