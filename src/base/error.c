#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/escape.h"

/* None of this allocates, so that it can report a lack of memory. */
static void format_location(struct error *out, struct location at)
{
	if (!at.file)
		out->message[0] = '\0';
	else if (at.column)
		snprintf(out->message, sizeof(out->message), "%s:%lu:%lu", at.file, at.line,
			 at.column);
	else if (at.line)
		snprintf(out->message, sizeof(out->message), "%s:%lu", at.file, at.line);
	else
		snprintf(out->message, sizeof(out->message), "%s", at.file);
}

static void append(struct error *out, const char *text)
{
	strncat(out->message, text, sizeof(out->message) - strlen(out->message) - 1);
}

PRINTF_LIKE(3, 0)
static void compose(struct error *out, struct location at, const char *format, va_list args)
{
	format_location(out, at);
	if (at.file)
		append(out, ": ");
	const size_t used = strlen(out->message);

	vsnprintf(out->message + used, sizeof(out->message) - used, format, args);
}

void error_format(struct error *err, struct location at, int errnum, const char *format, ...)
{
	struct error fresh;
	va_list args;

	va_start(args, format);
	compose(&fresh, at, format, args);
	va_end(args);
	if (errnum) {
		append(&fresh, ": ");
		append(&fresh, strerror(errnum));
	}
	memcpy(err->message, fresh.message, strlen(fresh.message) + 1);
}

const char *location_text(struct arena *arena, struct location at)
{
	struct error text;

	format_location(&text, at);
	return arena_strdup(arena, text.message);
}

void message(struct location at, const char *format, ...)
{
	struct error text;
	va_list args;

	va_start(args, format);
	compose(&text, at, format, args);
	va_end(args);
	fprintf(stderr, "%s: ", program_invocation_short_name);
	escape_terminal(stderr, slice_of(text.message));
	fputc('\n', stderr);
}

int error_report(const struct error *err)
{
	message(NOWHERE, "%s", err->message);
	return STATUS_TROUBLE;
}
