/* json.h: the pieces of the page's data.  Private to this folder.
 *
 * Each starts with `lead_in`, which is JSON of our own.  None writes a line break or a `<`. */
#ifndef REPORT_HTML_JSON_H
#define REPORT_HTML_JSON_H

#include <stdio.h>

#include "compare/difference.h"

/* A text that is very long is cut, and then says so.  Nothing at all is written for NULL. */
void put_text(FILE *out, const char *lead_in, const char *text);

void put_texts(FILE *out, const char *lead_in, const struct strings *texts);

/* What is not finite becomes a string that JavaScript's Number() reads. */
void put_number(FILE *out, const char *lead_in, double number);

/* The same, to six digits. */
void put_rounded(FILE *out, const char *lead_in, double number);

void put_discrepancy(FILE *out, const char *lead_in, const struct discrepancy *value);

#endif
