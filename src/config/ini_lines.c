#include "config/ini_lines.h"

#include <stdlib.h>
#include <unistd.h>

#if __has_include(<iniparser/iniparser.h>)
#include <iniparser/iniparser.h>
#else
#include <iniparser.h>
#endif

#include "base/file.h"
#include "base/utf8.h"
#include "base/write.h"

enum {
	MAX_LINE_BYTES = 1000, /* with its number in front, it must fit iniparser's 1024 */
	MAX_LINES = 10000, /* iniparser's time grows with the square of their number */
	HIDDEN = '\1', /* stands for a backslash in a value, and for a blank in a header */
	SEMICOLON_FLAG = '!', /* after the line's number, if a semicolon ends the value */
};

/* The copy for iniparser, in which each name has its line's number in front. */
struct copy {
	struct buffer text;
	struct location at;
	const char *section; /* NULL before the first */
};

static bool is_comment_or_blank(struct slice text)
{
	text = trim_left(text);
	return text.len == 0 || text.ptr[0] == ';' || text.ptr[0] == '#';
}

/* Why iniparser would lose some of `value`, which has a NUL after it; or NULL. */
static const char *value_fault(const char *value)
{
	const char *start = value + strspn(value, " \t");

	if (*start == '"' || *start == '\'') {
		const char *close = strchr(start + 1, *start);

		if (!close)
			return "the quote is not closed";
		if (!is_comment_or_blank(slice_of(close + 1)))
			return "text follows the closing quote; put the whole value in quotes of the "
			       "other kind";
		return NULL;
	}
	const char *cut = strpbrk(value, ";#");

	if (cut && (cut == value || !strchr(" \t", cut[-1]) || !strchr(" \t", cut[1])))
		return "a value with ';' or '#' needs quotes; a comment needs a blank on each side "
		       "of that mark";
	return NULL;
}

static void add_hiding(struct buffer *text, struct slice part, char unsafe)
{
	for (size_t i = 0; i < part.len; i++)
		buffer_add_char(text, (char)(part.ptr[i] == unsafe ? HIDDEN : part.ptr[i]));
}

static int copy_header(struct copy *copy, struct slice line, struct arena *arena, struct error *err)
{
	struct slice name, rest;

	if (!slice_cut(slice_skip(line, 1), ']', &name, &rest) || trim(name).len == 0 ||
	    !is_comment_or_blank(rest))
		return error_set(err, copy->at, "'%.*s' is not of the form [SECTION]",
				 SLICE_ARG(line));
	if (name.len > MAX_LINE_BYTES)
		return error_set(err, copy->at, "the section's name is longer than %d bytes",
				 MAX_LINE_BYTES);
	copy->section = arena_string(arena, trim(name));
	buffer_printf(&copy->text, "[%lu%c", copy->at.line, HIDDEN);
	add_hiding(&copy->text, trim(name), ' ');
	buffer_add_string(&copy->text, "]\n");
	return 0;
}

static int copy_setting(struct copy *copy, struct slice line, struct error *err)
{
	struct slice key, value;

	if (!slice_cut(line, '=', &key, &value) || key.len == 0)
		return error_set(err, copy->at, "'%.*s' is not of the form KEY = VALUE",
				 SLICE_ARG(line));
	key = trim(key);
	if (!copy->section)
		return error_set(err, copy->at, "'%.*s' needs a [SECTION] above it",
				 SLICE_ARG(key));
	const char *fault = value_fault(value.ptr);

	if (line.len > MAX_LINE_BYTES)
		return error_set(err, copy->at, "[%s] %.*s: longer than %d bytes", copy->section,
				 SLICE_ARG(key), MAX_LINE_BYTES);
	if (fault)
		return error_set(err, copy->at, "[%s] %.*s: %s", copy->section, SLICE_ARG(key),
				 fault);
	/* iniparser would keep a no-break space. */
	value = trim_left(value);
	const bool has_semicolon_comment =
		!strchr("\"'", *value.ptr) && value.ptr[strcspn(value.ptr, ";#")] == ';';

	buffer_printf(&copy->text, "%lu%c%.*s=", copy->at.line,
		      has_semicolon_comment ? SEMICOLON_FLAG : ' ', SLICE_ARG(key));
	add_hiding(&copy->text, value, '\\');
	buffer_add_char(&copy->text, '\n');
	return 0;
}

/* Take a line, and those that a final backslash joins to it.  The result has a NUL after it. */
static struct slice take_joined(struct slice first, struct slice *rest, unsigned long *number,
				struct arena *arena)
{
	struct buffer joined = { 0 };

	buffer_add(&joined, trim(first));
	for (struct slice line; slice_ends_with(buffer_slice(&joined), "\\");) {
		joined.len--;
		if (!slice_next_line(rest, &line))
			break;
		buffer_add(&joined, trim_right(line));
		++*number;
	}
	return buffer_finish(&joined, arena);
}

static int copy_line(struct copy *copy, struct slice line, struct arena *arena, struct error *err)
{
	if (memchr(line.ptr, HIDDEN, line.len))
		return error_set(err, copy->at, "holds a control character");
	return line.ptr[0] == '[' ? copy_header(copy, line, arena, err) :
				    copy_setting(copy, line, err);
}

/* Bad lines are left out, and the first is the error. */
static int make_copy(struct copy *copy, struct slice text, struct arena *arena, struct error *err)
{
	unsigned long number = 0;
	struct error later;
	int status = 0;

	for (struct slice line; slice_next_line(&text, &line);) {
		struct error *first = status < 0 ? &later : err;

		copy->at.line = ++number;
		if (is_comment_or_blank(line))
			continue;
		line = take_joined(line, &text, &number, arena);
		if (number > MAX_LINES)
			return error_set(first, copy->at, "the file has more than %d lines",
					 MAX_LINES);
		if (copy_line(copy, line, arena, first) < 0)
			status = -1;
	}
	return status;
}

/* Version 4.1 reads only files that have a name. */
static dictionary *parse_copy(struct slice text, const char *path, struct arena *arena,
			      struct error *err)
{
	const int fd = file_scratch(err);
	dictionary *parsed = NULL;

	if (fd < 0)
		return NULL;
	if (write_all(fd, text) < 0 || lseek(fd, 0, SEEK_SET) < 0)
		error_errno(err, IN_FILE(path), "cannot make a temporary copy");
	else if (!(parsed = iniparser_load(arena_printf(arena, "/dev/fd/%d", fd))))
		error_set(err, IN_FILE(path), "iniparser cannot read it");
	close(fd);
	return parsed;
}

static const char *restored(struct arena *arena, const char *copied, char unsafe)
{
	char *text = arena_strdup(arena, copied);

	for (char *hidden = text; (hidden = strchr(hidden, HIDDEN));)
		*hidden = unsafe;
	return text;
}

/* The dictionary holds "SECTION" with no value, then each "SECTION:KEY", in file order. */
static void list_lines(struct ini_lines *out, const dictionary *parsed, struct arena *arena)
{
	size_t prefix_len = 0;

	for (size_t i = 0; i < (size_t)parsed->n; i++) {
		const char *value = parsed->val[i];
		char *blank;
		const unsigned long number =
			strtoul(parsed->key[i] + (value ? prefix_len : 0), &blank, 10);

		if (!value)
			prefix_len = strlen(parsed->key[i]) + 1;
		VEC_PUSH(arena, out,
			 (struct ini_line){ number, restored(arena, blank + (*blank != '\0'), ' '),
					    value ? restored(arena, value, '\\') : NULL,
					    *blank == SEMICOLON_FLAG });
	}
}

int ini_lines_read(struct ini_lines *out, const char *path, struct arena *arena, struct error *err)
{
	struct copy copy = { .at = IN_FILE(path) };
	struct slice text;

	*out = (struct ini_lines){ 0 };
	if (file_read_typed(&text, path, arena, err) < 0)
		return -1;
	const int status = make_copy(&copy, text, arena, err);
	dictionary *parsed = parse_copy(buffer_slice(&copy.text), path, arena, err);

	buffer_release(&copy.text);
	if (!parsed)
		return -1;
	list_lines(out, parsed, arena);
	iniparser_freedict(parsed);
	return status;
}
