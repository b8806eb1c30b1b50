/* printer.h: what the writers of this folder share: a stream, a style and a budget of lines. */
#ifndef REPORT_DIFFERENCE_PRINTER_H
#define REPORT_DIFFERENCE_PRINTER_H

#include "report/difference/write.h"

struct printer {
	FILE *out;
	struct difference_style style; /* its palette is never NULL */
	size_t lines_left;
	size_t lines_dropped;
};

struct printer printer_for(FILE *out, const struct difference_style *style);

/* Call before each line; false means that it must be left out. */
static inline bool printer_takes_line(struct printer *printer)
{
	if (printer->lines_left == 0 || ferror_unlocked(printer->out)) {
		printer->lines_dropped++;
		return false;
	}
	printer->lines_left--;
	return true;
}

/* Our own text. */
static inline void print_string(const struct printer *printer, const char *text)
{
	for (; *text; text++)
		putc_unlocked(*text, printer->out);
}

/* A user's text, made harmless if the style says so. */
void print_text(const struct printer *printer, struct slice text);

/* A user's name or value as part of a line: always harmless, with no line break, and cut to the
 * style's width. */
void print_inline(const struct printer *printer, const char *text);

/* How many bytes at the start of `text` are printable ASCII. */
size_t printable_len(struct slice text);

#endif
