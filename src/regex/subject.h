/* subject.h: any bytes as the valid UTF-8 that PCRE2 needs, and the way back. */
#ifndef REGEX_SUBJECT_H
#define REGEX_SUBJECT_H

#include "base/buffer.h"

struct subject {
	struct slice original;
	struct slice
		text; /* the same, unless a stray byte had to be widened to its Latin-1 character */
	struct buffer widened;
	unsigned char *added; /* a bit for each byte of `widened`, set if the original lacks it */
	size_t cursor, added_before_cursor;
};

bool is_ascii(struct slice text);

void subject_init(struct subject *subject, struct slice original);
void subject_release(struct subject *subject);

/* Where an offset into `text` is in `original`.  Takes time by its distance from the last one. */
const char *subject_place(struct subject *subject, size_t offset);

#endif
