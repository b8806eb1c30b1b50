/* error.h: what went wrong, and where.
 *
 * An error is worded once, where it is found, in lower case with no full stop.  Callers pass the -1
 * up, and only a program's `main` prints it. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <errno.h>

#include "base/macros.h"

struct arena;

/* A place in a user's file.  What is NULL or 0 is left out of messages. */
struct location {
	const char *file;
	unsigned long line;
	unsigned long column;
};

#define NOWHERE ((struct location){ 0 })
#define IN_FILE(path) ((struct location){ .file = (path) })
#define AT_LINE(path, number) ((struct location){ .file = (path), .line = (number) })

struct error {
	char message[1024];
};

void error_format(struct error *err, struct location at, int errnum, const char *format, ...)
	PRINTF_LIKE(4, 5);

/* Word an error as "FILE:LINE: text" and give -1.  The arguments may include `err->message`.
 * These are macros so that compilers and analysers see the -1. */
#define error_set(err, at, ...) (error_format(err, at, 0, __VA_ARGS__), error_result())

/* The same, followed by ": " and the text of `errno`. */
#define error_errno(err, at, ...) (error_format(err, at, errno, __VA_ARGS__), error_result())

static inline int error_result(void)
{
	return -1;
}

/* "FILE:LINE:COLUMN", or "" for NOWHERE. */
const char *location_text(struct arena *arena, struct location at);

/* Print "PROGRAM: FILE:LINE: text" on standard error, made safe for a terminal. */
void message(struct location at, const char *format, ...) PRINTF_LIKE(2, 3);
#define warning(at, ...) message(at, "warning: " __VA_ARGS__)

/* Print `err` as a message, and give STATUS_TROUBLE. */
int error_report(const struct error *err);

#endif
