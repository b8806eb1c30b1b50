/* json.h: JSON to and from a tree.
 *
 * The grammar is RFC 8259's, plus the NaN, Infinity and -Infinity that Python writes. */
#ifndef TABLE_JSON_H
#define TABLE_JSON_H

#include "base/error.h"
#include "table/tree.h"

/* `text` is only borrowed for the call.  `start` names its file and first line (0 means 1). */
int json_read(const struct tree **out, struct slice text, struct location start,
	      struct arena *arena, struct error *err);

/* Whether `text` is a number, or a word such as null, as this grammar has them. */
bool json_is_bare_value(struct slice text);

/* On one line, with no newline after it.  Numbers keep their text where JSON allows it. */
const char *json_text(struct arena *arena, const struct tree *tree);

#endif
