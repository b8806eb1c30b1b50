/* utf8.h: characters and white space in text that is mostly, but not surely, UTF-8. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

#include "base/slice.h"

enum { UTF8_MAX_BYTES = 4 };

/* The length of the character that starts `text`, or 0 if it is empty or not valid there. */
size_t utf8_decode(struct slice text, uint32_t *code);

/* Write `code`, and return its length. */
size_t utf8_encode(uint32_t code, char out[UTF8_MAX_BYTES]);

/* White space as Python's str.isspace() has it. */
bool is_white_space(uint32_t code);

/* The length of the white-space character that starts `text`, or 0. */
size_t white_space_len(struct slice text);

struct slice trim_left(struct slice text);
struct slice trim_right(struct slice text);
struct slice trim(struct slice text);

/* `text` less a leading byte-order mark. */
struct slice skip_bom(struct slice text);

/* Whether `text` starts with the byte-order mark of UTF-16. */
bool is_utf16(struct slice text);

#endif
