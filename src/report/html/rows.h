/* rows.h: hunks as the rows of a side-by-side diff.  Private to this folder.
 *
 * They are a JSON list.  A row is [standard's line number, actual's, standard's line, actual's].
 * An unchanged line is a string, and the second is left out if it is the same.  A changed line is a
 * list of strings, of which every second is marked, or null on the side that lacks it.  A number in
 * place of a row is a gap, and counts the changed rows that are left out there. */
#ifndef REPORT_HTML_ROWS_H
#define REPORT_HTML_ROWS_H

#include "advise/summary/summary.h"
#include "base/json_writer.h"

/* The first `most` rows of those hunks and their context, and the `kept` rows. */
void rows_write(struct json *json, const char *key, const struct text_difference *text,
		struct item_range hunks, const struct diff_rows *kept, size_t most);

#endif
