/* fields.h: split a line into fields.  They point into the line, and are trimmed. */
#ifndef TABLE_FIELDS_H
#define TABLE_FIELDS_H

#include "base/slice.h"

/* The separator that stands for any run of white space, as floating_point_split spells it. */
#define BY_WHITE_SPACE "None"

struct fields {
	struct slice rest;
	struct slice separator; /* empty for white space */
	bool heeds_quotes; /* a separator between double quotes is none */
	bool is_done;
};

struct fields fields_of(struct slice line, const char *separator);

/* The same for a row of a table, where quotes count. */
struct fields cells_of(struct slice line, const char *separator);

/* False at the end. */
bool fields_next(struct fields *fields, struct slice *out);

/* How many fields are left. */
size_t fields_count(struct fields fields);

/* Which word of `line`, from 1, holds the byte `at`. */
size_t word_holding(struct slice line, const char *at);

#endif
