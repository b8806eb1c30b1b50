/* output.h: what a command of a .check file must print. */
#ifndef FORMAT_CHECK_CHECKS_OUTPUT_H
#define FORMAT_CHECK_CHECKS_OUTPUT_H

#include "base/string_list.h"
#include "regex/regex.h"

struct expected_output {
	enum { ANY_OUTPUT, THESE_LINES, SOME_LINE, A_NUMBER, A_MATCH } kind;
	struct strings lines;
	double value, criterion;
	const struct regex *regex;
	const char *pattern;
};

/* Give how `output` falls short, or NULL.  Its lines count less their trailing white space. */
int output_judge(const char **shortfall, const struct expected_output *expected,
		 struct slice output, struct arena *arena, struct error *err);

#endif
