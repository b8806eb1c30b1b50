/* datatype.h: the types of columns, named as in ECSV. */
#ifndef TABLE_DATATYPE_H
#define TABLE_DATATYPE_H

#include <stdbool.h>
#include <stddef.h>

enum datatype {
	DATATYPE_ANY, /* the format has no types, as with CSV */
	DATATYPE_STRING,
	DATATYPE_BOOL,
	DATATYPE_INT8,
	DATATYPE_INT16,
	DATATYPE_INT32,
	DATATYPE_INT64,
	DATATYPE_UINT8,
	DATATYPE_UINT16,
	DATATYPE_UINT32,
	DATATYPE_UINT64,
	DATATYPE_FLOAT16,
	DATATYPE_FLOAT32,
	DATATYPE_FLOAT64,
	DATATYPE_FLOAT128,
};

/* "int64" and so on; "untyped" for DATATYPE_ANY. */
const char *datatype_name(enum datatype type);

/* False if `name` is none of ECSV's. */
bool datatype_named(enum datatype *out, const char *name);

/* The bytes of one value as it is stored (stored.h), or 0 if it is stored as text. */
size_t datatype_size(enum datatype type);

static inline bool datatype_is_integer(enum datatype type)
{
	return type >= DATATYPE_INT8 && type <= DATATYPE_UINT64;
}

static inline bool datatype_is_unsigned(enum datatype type)
{
	return type >= DATATYPE_UINT8 && type <= DATATYPE_UINT64;
}

static inline bool datatype_is_float(enum datatype type)
{
	return type >= DATATYPE_FLOAT16;
}

/* The nearest value that a float type holds.  Other types leave `value` as it is. */
double datatype_round(enum datatype type, double value);

enum { NUMBER_TEXT_SIZE = 32 };

/* Write a short decimal that reads back as `value` in that type, and return `out`. */
char *shortest_text(char out[NUMBER_TEXT_SIZE], enum datatype type, double value);

#endif
