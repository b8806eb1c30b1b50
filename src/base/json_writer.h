/* json_writer.h: write JSON, with the commas in their places.
 *
 * `key` names a member of an object, and is NULL for any other value. */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include <stdio.h>

#include "base/macros.h"
#include "base/string_list.h"

enum { JSON_ROUNDED = 6, JSON_EXACT = 17 }; /* digits for json_number() */

/* Start as `{ out }`, with whatever else differs from 0. */
struct json {
	FILE *out;
	bool is_spaced; /* a blank follows each comma and colon */
	bool keeps_bytes; /* see escape_json_bytes() */
	bool has_surrogates; /* see escape_json_surrogates() */
	bool writes_null; /* for a NULL string, which is otherwise left out with its key */
	size_t max_bytes; /* json_string() cuts a longer text, and says so */
	const char *nan, *infinity, *minus_infinity; /* as they are written; NULL for null */
	bool needs_comma;
};

/* `bracket` is one of {}[]. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

/* Close the outermost object, and end its line. */
void json_end_line(struct json *json);

void json_slice(struct json *json, const char *key, struct slice text);
void json_string(struct json *json, const char *key, const char *text);
void json_strings(struct json *json, const char *key, const struct strings *texts);
void json_count(struct json *json, const char *key, size_t count);
void json_number(struct json *json, const char *key, double number, int max_digits);

/* Write true if it is set, and otherwise nothing. */
void json_flag(struct json *json, const char *key, bool is_set);

/* A value that is JSON already. */
void json_literal(struct json *json, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
