#include "filter/syntax.h"

#include <limits.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/utf8.h"

static void cut_out(struct rule_parser *parser, const char *start, const char *end)
{
	parser->rest = arena_printf(parser->arena, "%.*s%s",
				    SLICE_ARG(slice_between(parser->rest, start)), end);
}

/* Where "{KEY" and then `after` first stand, or NULL. */
static const char *find_key(const char *text, const char *key, char after)
{
	const size_t len = strlen(key);

	for (const char *at = strchr(text, '{'); at; at = strchr(at + 1, '{'))
		if (strncmp(at + 1, key, len) == 0 && at[len + 1] == after)
			return at;
	return NULL;
}

int cut_text(struct rule_parser *parser, const char *key, const char **out)
{
	const char *start = find_key(parser->rest, key, ' ');

	if (!start)
		return 0;
	const char *argument = start + strlen(key) + 2;
	const char *end = strchr(argument, '}');

	if (!end)
		return error_set(parser->err, parser->rule->at,
				 "{%s lacks its '}' in the rule '%s'", key, parser->rule->text);
	*out = arena_string(parser->arena, slice_between(argument, end));
	cut_out(parser, start, end + 1);
	return 1;
}

bool cut_flag(struct rule_parser *parser, const char *key)
{
	const char *start = find_key(parser->rest, key, '}');

	if (start)
		cut_out(parser, start, start + strlen(key) + 2);
	return start;
}

const char *range_divider(const char *text)
{
	static const char *const dividers[] = { "{->}", "{[->]}", "{[->}", "{->]}", "{<->>}" };

	for (size_t i = 0; i < ARRAY_LEN(dividers); i++)
		if (strstr(text, dividers[i]))
			return dividers[i];
	return NULL;
}

/* A number too large for a long is as good as the largest. */
static bool read_integer(struct arena *arena, struct slice text, long *out)
{
	const char *digits = arena_string(arena, trim(text));
	char *end;

	*out = strtol(digits, &end, 10);
	return end > digits && !*end;
}

int cut_count(struct rule_parser *parser, const char *key, size_t *out)
{
	const char *text;
	const int status = cut_text(parser, key, &text);
	long number;

	if (status <= 0)
		return status;
	if (!read_integer(parser->arena, slice_of(text), &number) || number < 0)
		return error_set(parser->err, parser->rule->at,
				 "{%s %s} needs a whole number from 0, in the rule '%s'", key, text,
				 parser->rule->text);
	*out = (size_t)number;
	return 1;
}

int cut_word(struct rule_parser *parser, struct word_choice *out)
{
	const char *text;
	const int status = cut_text(parser, "WORD", &text);
	long number;

	if (status <= 0)
		return status;
	const bool and_later = slice_ends_with(slice_of(text), "+");

	if (!read_integer(parser->arena, (struct slice){ text, strlen(text) - and_later }, &number))
		return error_set(parser->err, parser->rule->at,
				 "{WORD %s} needs a whole number, in the rule '%s'", text,
				 parser->rule->text);
	*out = (struct word_choice){ number ? number : 1, and_later };
	return 1;
}

static struct slice word_from_start(struct slice body, long number)
{
	const char *start = body.ptr, *end = body.ptr;

	for (; number > 0; number--) {
		for (start = end; start < slice_end(body) && *start == ' ';)
			start++;
		end = memchr(start, ' ', (size_t)(slice_end(body) - start));
		if (!end)
			return slice_between(number == 1 ? start : slice_end(body),
					     slice_end(body));
	}
	return slice_between(start, end);
}

static struct slice word_from_end(struct slice body, long number)
{
	const char *start = slice_end(body), *end = start;

	for (; number < 0; number++) {
		for (end = start; end > body.ptr && end[-1] == ' ';)
			end--;
		for (start = end; start > body.ptr && start[-1] != ' ';)
			start--;
		if (start == end)
			break;
	}
	return slice_between(start, end);
}

bool word_find(struct word_choice choice, struct slice line, struct slice *out)
{
	const struct slice body = trim_right(line);
	const struct slice word = choice.number > 0 ? word_from_start(body, choice.number) :
						      word_from_end(body, choice.number);

	*out = choice.and_later ? slice_between(word.ptr, slice_end(body)) : word;
	return word.len > 0;
}

#define SEPARATOR "[/\\\\]+"
#define TIME_STAMP "[0-3][0-9][A-Za-z][a-z][a-z][0-9]{6}"

/* What stands between values in a line is taken to be no part of a path. */
#define PATH_CHARACTER "[^\\x00- \"`=,;:|()<>\\[\\]{}]"

/* A whole folder name such as "my runs".  A number, an option or a file name makes it none. */
#define NAME_WITH_SPACES \
	"(?<=[/\\\\])\\w[\\w-]*+(?: (?:[^\\W\\d]++|-)(?= ))*+ [^\\W\\d][\\w.-]*+[/\\\\]"
#define PATH_PART "(?>" NAME_WITH_SPACES "|" PATH_CHARACTER ")"

/* If no sandbox path starts at one separator of a path, none starts at a later one.  To try each
 * would be quadratic. */
static const char rest_of_path[] = "[/\\\\]" PATH_PART "*+";

int writedir_compile(const struct regex **out, const char *test_path, struct location at,
		     struct arena *arena, struct error *err)
{
	struct buffer pattern = { 0 };

	/* The first stamp will do if any will, so no others are tried. */
	buffer_add_string(&pattern,
			  "(?:(?<![\\w.])(?:[A-Za-z]:|~|\\.\\.?))?"
			  "(?>[/\\\\]" PATH_PART "*?" TIME_STAMP ")" PATH_CHARACTER "*[/\\\\]");
	for (const char *next = test_path; next && *next; next++) {
		if (*next == '/' || *next == '\\')
			buffer_add_string(&pattern, SEPARATOR);
		else if (strchr("^$[]{}*?|+.()", *next))
			buffer_printf(&pattern, "\\%c", *next);
		else
			buffer_add_char(&pattern, *next);
	}
	return regex_compile_skipping(out, buffer_finish(&pattern, arena).ptr, rest_of_path, at,
				      arena, err);
}

static int cut_match(struct rule_parser *parser, struct selector *out)
{
	const char *text;
	const int status = cut_text(parser, "MATCH", &text);
	long number;

	if (status <= 0)
		return status;
	if (!read_integer(parser->arena, slice_of(text), &number))
		return error_set(parser->err, parser->rule->at,
				 "{MATCH %s} needs a whole number, in the rule '%s'", text,
				 parser->rule->text);
	*out = (struct selector){ SELECT_MATCH, (size_t)labs(MAX(number, -LONG_MAX)),
				  .from_end = number < 0 };
	return 1;
}

int cut_selector(struct rule_parser *parser, const char *test_path, struct selector *out)
{
	const struct location at = parser->rule->at;
	const char *name;

	*out = (struct selector){ SELECT_LINE };
	int status = cut_count(parser, "LINE", &out->number);

	if (status != 0)
		return MIN(status, 0);
	status = cut_text(parser, "INTERNAL", &name);
	if (status > 0 && strcmp(name, "writedir") == 0) {
		out->kind = SELECT_WRITEDIR;
		return writedir_compile(&out->pattern, test_path, at, parser->arena, parser->err);
	}
	out->kind = SELECT_PATTERN;
	if (status < 0 || (status == 0 && cut_match(parser, out) < 0))
		return -1;
	return regex_compile_rule(&out->pattern, parser->rest, at, parser->arena, parser->err);
}

/* The count must reach `number` at the wanted match, so it may start below 0 and wrap around. */
size_t selector_first_count(const struct selector *selector, size_t total)
{
	if (!selector->from_end)
		return 0;
	return total < selector->number ? selector->number :
					  selector->number - (total - selector->number + 1);
}

int selector_hits(const struct selector *selector, struct slice line, size_t line_number,
		  size_t *matches, struct error *err)
{
	if (selector->kind == SELECT_LINE)
		return line_number == selector->number;
	const int status =
		regex_test(selector->pattern, line_number == 1 ? skip_bom(line) : line, err);

	if (status <= 0 || selector->kind != SELECT_MATCH)
		return status;
	return ++*matches == selector->number;
}

void add_as_regex(struct buffer *out, struct slice text)
{
	while (text.len > 0) {
		uint32_t code;
		const size_t len = utf8_decode(text, &code);

		/* TextTest drops a byte that is not UTF-8. */
		if (len == 0)
			buffer_printf(out, "\\x%02x?", (unsigned char)text.ptr[0]);
		else if (code < ' ' || (code >= 0x7f && code <= 0xa0) ||
			 (len == 1 && strchr("${}", (int)code)))
			buffer_printf(out, "\\x%02x", (unsigned)code);
		else if (len == 1 && strchr("\\.^*+?()[]|", (int)code))
			buffer_printf(out, "\\%c", (char)code);
		else
			buffer_add(out, (struct slice){ text.ptr, len });
		text = slice_skip(text, MAX(len, 1));
	}
}
