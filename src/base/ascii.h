/* ascii.h: kinds of byte, whatever the locale.  A byte beyond ASCII is of none of them. */
#ifndef BASE_ASCII_H
#define BASE_ASCII_H

#include "base/arena.h"

static inline bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte)
{
	return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline bool is_name_character(char byte)
{
	return is_digit(byte) || byte == '_' || is_letter(byte);
}

static inline bool is_sign(char byte)
{
	return (byte == '-') | (byte == '+');
}

static inline bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t';
}

/* Whether `text` is one or more digits, and nothing else. */
bool is_whole_number(const char *text);

const char *lower_case(struct arena *arena, const char *text);
const char *upper_case(struct arena *arena, const char *text);

#endif
