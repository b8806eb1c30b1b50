/* damage.h: tell whether a file whose content is not being compared is cut short or corrupt.
 *
 * Where nobody named a format, equal bytes agree even if no reader takes them, since a suffix may
 * mislead and a valid file may use what no reader supports.  But a damaged file never passes. */
#ifndef COMPARE_DAMAGE_H
#define COMPARE_DAMAGE_H

#include "compare/compare.h"
#include "table/read.h"

/* Whether refuse_if_damaged() would read a file that starts so, and is taken for `format`. */
bool can_show_damage(enum format format, struct slice start);

/* It is an error if the file's first bytes are those of the format and it cannot be read, or if it
 * is JSON or XML that breaks off.  `start` is the first of what the side holds. */
int refuse_if_damaged(struct side side, struct slice start, enum format format,
		      struct comparer *comparer, struct error *err);

#endif
