/* plain_rows.h: the quick way over rows that need no second look. */
#ifndef TABLE_DELIMITED_PLAIN_ROWS_H
#define TABLE_DELIMITED_PLAIN_ROWS_H

#include "base/slice.h"

/* Move `text` past rows, and put their starts in `starts`, while each is one line with
 * `field_count` fields and no quote, and begins with neither a blank, a delimiter nor a #.  It
 * stops at `limit`, after `room` rows, or near the end of the text.  Returns the count.
 *
 * Call it only if has_avx2(), and with a delimiter other than a space. */
size_t take_plain_rows(const char **starts, size_t room, struct slice *text, const char *limit,
		       char delimiter, size_t field_count);

#endif
