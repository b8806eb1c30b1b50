/* keys.h: finding rows whose key columns hold equal cells, in linear time.
 *
 * A key is a name, so an untyped cell counts as it is written: 2.10 is not 2.1. */
#ifndef TABLE_KEYS_H
#define TABLE_KEYS_H

#include "table/select.h"

#define NO_ROW UINT32_MAX

/* For each position in `rows`, the first position that has the same key: its own, unless the key is
 * a repeat.  The array is in the arena. */
const uint32_t *keys_first_alike(const struct row_selection *rows, const struct column_list *key,
				 struct arena *arena);

/* The same, with the positions of `more` numbered on after those of `rows`. */
const uint32_t *keys_first_alike_in_both(const struct row_selection *rows,
					 const struct column_list *key,
					 const struct row_selection *more,
					 const struct column_list *more_key, struct arena *arena);

/* "id=7, name=b", from the row that is loaded. */
const char *key_text(struct arena *arena, const struct row *row, const struct column_list *key);

#endif
