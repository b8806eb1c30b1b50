#include "base/color.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct palette plain = { false, "", "", "", "", "", "", "", "", "" };

static const struct palette colored = {
	.is_colored = true,
	.good = "\033[32m",
	.bad = "\033[31m",
	.notice = "\033[33m",
	.heading = "\033[36m",
	.faint = "\033[2m",
	.strong = "\033[1m",
	.mark = "\033[7m",
	.unmark = "\033[27m",
	.reset = "\033[m",
};

static bool shows_color(FILE *stream)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");

	return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
	       isatty(fileno(stream));
}

const struct palette *palette_for(FILE *stream, enum color_mode mode)
{
	return mode == COLOR_ALWAYS || (mode == COLOR_AUTO && shows_color(stream)) ? &colored :
										     &plain;
}
