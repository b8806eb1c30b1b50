/* cursor.h: JSON and JSON Lines, read in pieces.  The records of JSON Lines are one list. */
#ifndef TABLE_JSON_CURSOR_H
#define TABLE_JSON_CURSOR_H

#include "table/cursor.h"

/* `text` must outlive the file, which lives in the arena. */
int json_open_lazily(struct lazy_file **out, struct slice text, const char *path,
		     struct arena *arena, struct error *err);

/* A file with no record has no root. */
int json_lines_open(struct lazy_file **out, struct slice text, const char *path,
		    struct arena *arena, struct error *err);

/* Where the item after `cursor->next` starts; NULL at the end, and if the text is malformed. */
const char *json_next_item(const struct cursor *cursor);

#endif
