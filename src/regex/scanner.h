/* scanner.h: the characters, escapes and classes of a Python pattern or template. */
#ifndef REGEX_SCANNER_H
#define REGEX_SCANNER_H

#include "regex/tree.h"

struct scanner {
	const char *at;
	struct arena *arena;
	const char *refusal; /* why Python would not accept the text */
	const char *unsupported;
	bool met_non_ascii;
};

/* Note the first cause of refusal, and skip to the end so that all loops stop. */
void scan_refuse(struct scanner *scanner, const char *format, ...) PRINTF_LIKE(2, 3);

/* Pass `byte` if it is next. */
bool scan_accept(struct scanner *scanner, char byte);

/* The next character; there must be one. */
uint32_t scan_character(struct scanner *scanner);

/* Decimal digits, if there are any.  A huge number is cut down to one that is still too large. */
bool scan_decimal(struct scanner *scanner, size_t *out);

/* A name, and the `end` that closes it. */
const char *scan_name(struct scanner *scanner, char end);

/* These start after a backslash, and pass what they recognise.  They are tried in this order:
 * \0 or three octal digits; \1 to \99; one of \a \b \f \n \r \t \v. */
bool scan_octal(struct scanner *scanner, uint32_t *code);
bool scan_group_number(struct scanner *scanner, size_t *number);
bool scan_control(struct scanner *scanner, uint32_t *code);

/* After a backslash, an escape that means the same in a class and outside. */
struct class_item scan_escape(struct scanner *scanner);

/* After a "[", the rest of the class. */
void scan_class(struct scanner *scanner, struct regex_node *into);

static inline bool is_ascii_letter(uint32_t code)
{
	return (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
}

#endif
