#include "format/check/checks/output.h"

#include <ctype.h>
#include <math.h>

#include "base/buffer.h"
#include "base/utf8.h"
#include "number/decimal.h"

static bool next_line(struct slice *rest, struct slice *line)
{
	if (!slice_next_line(rest, line))
		return false;
	while (line->len > 0 && isspace((unsigned char)line->ptr[line->len - 1]))
		line->len--;
	return true;
}

static const char *quoted(struct slice text, struct arena *arena)
{
	enum { SHOWN = 200 };

	return arena_printf(arena, "'%.*s%s'", (int)MIN(text.len, (size_t)SHOWN), text.ptr,
			    text.len > SHOWN ? "..." : "");
}

static const char *judge_lines(const struct strings *wanted, struct slice rest, struct arena *arena)
{
	struct slice line;

	for (size_t i = 0; i < wanted->len; i++) {
		if (!next_line(&rest, &line))
			return arena_printf(arena, "the output lacks line %zu, '%s'", i + 1,
					    wanted->items[i]);
		if (!slice_is(line, wanted->items[i]))
			return arena_printf(arena, "line %zu of the output is %s, not '%s'", i + 1,
					    quoted(line, arena), wanted->items[i]);
	}
	if (!next_line(&rest, &line))
		return NULL;
	return arena_printf(arena, "the output has an unexpected line %zu, %s", wanted->len + 1,
			    quoted(line, arena));
}

static const char *judge_number(const struct expected_output *expected, struct slice rest,
				struct arena *arena)
{
	struct slice line;
	double number;

	if (!next_line(&rest, &line))
		return "the output is empty, not a number";
	if (!parse_double(&number, trim_left(line)))
		return arena_printf(arena, "the output %s is not a number", quoted(line, arena));
	if (rest.len > 0)
		return "the output has more lines than the number";
	const double error = fabs(number - expected->value);

	if (error < expected->criterion)
		return NULL;
	return arena_printf(arena, "the output %s is %g from %.15g, which is not less than %g",
			    quoted(trim_left(line), arena), error, expected->value,
			    expected->criterion);
}

static int judge_match(const char **shortfall, const struct expected_output *expected,
		       struct slice rest, struct arena *arena, struct error *err)
{
	struct buffer joined = { 0 };

	for (struct slice line; next_line(&rest, &line);) {
		buffer_add(&joined, line);
		if (rest.len > 0)
			buffer_add_char(&joined, '\n');
	}
	const int status = regex_test(expected->regex, buffer_slice(&joined), err);

	if (status == 0)
		*shortfall = arena_printf(arena, "the whole output does not match '%s'",
					  expected->pattern);
	buffer_release(&joined);
	return status < 0 ? -1 : 0;
}

int output_judge(const char **shortfall, const struct expected_output *expected,
		 struct slice output, struct arena *arena, struct error *err)
{
	*shortfall = NULL;
	if (expected->kind == A_MATCH)
		return judge_match(shortfall, expected, output, arena, err);
	if (expected->kind == THESE_LINES)
		*shortfall = judge_lines(&expected->lines, output, arena);
	else if (expected->kind == A_NUMBER)
		*shortfall = judge_number(expected, output, arena);
	else if (expected->kind == SOME_LINE && output.len == 0)
		*shortfall = "the output is empty";
	return 0;
}
