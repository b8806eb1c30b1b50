/* ini_lines.h: the headers and settings of an INI file, through iniparser, for config/ini.c.
 *
 * iniparser keeps no line numbers, cuts values short without a word, treats backslashes differently
 * in 4.1 and 4.2, and in 4.2.0 ends a header at a blank.  So it is given a checked copy in which
 * none of that can matter. */
#ifndef CONFIG_INI_LINES_H
#define CONFIG_INI_LINES_H

#include "base/error.h"
#include "base/vec.h"

struct ini_line {
	unsigned long number;
	const char *name; /* of the section or the key, in lower case */
	const char *value; /* NULL for a section's header */
	bool has_semicolon_comment;
};

struct ini_lines {
	VEC_OF(struct ini_line);
};

/* In file order, repeats included.  The first line, if any, is a header.  After a failure, these
 * are the lines that could be read. */
int ini_lines_read(struct ini_lines *out, const char *path, struct arena *arena, struct error *err);

#endif
