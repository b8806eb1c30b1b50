#include "advise/summary/names.h"

#include <stdio.h>

#include "base/utf8.h"

enum {
	MAX_NAME = 48,
	MAX_TABLE_LINE = 4096, /* finding a cell takes a walk along its line */
	MAX_LINES_ABOVE = 50, /* with words, between a row and the last place that was read */
	MAX_NUMBERED_COLUMNS = 32,
	CHUNK = 64,
};

/* Whether it is a letter that no exponent has. */
static inline bool is_word_letter(char byte)
{
	const unsigned char place = (unsigned char)((byte | 0x20) - 'a');

	return (place < 26) & (place != 'd' - 'a') & (place != 'e' - 'a');
}

/* A header may be a million rows up, so the compiler must be able to vectorise this. */
static const char *last_word_letter(struct slice text)
{
	if (!text.ptr)
		return NULL;
	for (; text.len >= CHUNK; text.len -= CHUNK) {
		const char *const chunk = slice_end(text) - CHUNK;
		unsigned char found = 0;

		for (size_t i = 0; i < CHUNK; i++)
			found |= is_word_letter(chunk[i]);
		if (found)
			break;
	}
	while (text.len-- > 0)
		if (is_word_letter(text.ptr[text.len]))
			return text.ptr + text.len;
	return NULL;
}

static bool is_name_byte(char byte)
{
	return is_name_character(byte) || (byte & 0x80);
}

/* `text` from its first word to its last, or nothing if it has no letter. */
static struct slice words_of(struct slice text)
{
	while (text.len > 0 && !is_letter(*text.ptr) && !(*text.ptr & 0x80))
		text = slice_skip(text, 1);
	while (text.len > 0 && !is_name_byte(text.ptr[text.len - 1]) &&
	       !strchr(")]", text.ptr[text.len - 1]))
		text.len--;
	return text;
}

/* The first words of a line, and how many numbers it has. */
static size_t read_line(struct slice *words, struct slice line)
{
	struct number_scanner scanner =
		number_scanner_for((struct slice){ line.ptr, MIN(line.len, MAX_TABLE_LINE) });
	const char *done = line.ptr;
	size_t count = 0;

	*words = (struct slice){ 0 };
	for (struct decimal number; scan_number(&scanner, &number); count++) {
		if (words->len == 0)
			*words = words_of(slice_between(done, number.text.ptr));
		done = slice_end(number.text);
	}
	if (words->len == 0)
		*words = words_of(slice_between(done, scanner.end));
	return count;
}

static struct slice first_cell(struct slice header, struct slice row)
{
	const char *separators[MAX_HEADER_SEPARATORS];
	struct slice cell = { row.ptr, 0 };

	header_separators(separators, header, NULL);
	struct fields cells = cells_of(row, separators[0]);

	fields_next(&cells, &cell);
	return cell;
}

static struct slice first_name(struct slice header, struct slice row)
{
	if (header.len == 0 || MAX(header.len, row.len) > MAX_TABLE_LINE)
		return (struct slice){ 0 };
	return header_name_over(header, row, first_cell(header, row).ptr);
}

/* Two words over "energy 1.5" are seldom a header, nor is "WARNING: lost atoms". */
static bool fits_under(struct slice header, struct slice row)
{
	const struct slice name = first_name(header, row);
	struct slice words;

	return name.len > 0 && !slice_ends_with(name, ":") &&
	       (read_line(&words, row) > 1 || words.len == 0 ||
		memchr(header.ptr, ',', header.len));
}

static bool is_empty_line_at(struct slice text, const char *at)
{
	return at >= text.ptr && at < slice_end(text) &&
	       trim_left(slice_line_at(text, (size_t)(at - text.ptr))).len == 0;
}

static void take_header(struct namer *namer, struct slice header)
{
	const char *separators[MAX_HEADER_SEPARATORS];

	header_separators(separators, header, NULL);
	namer->header = header;
	namer->separator = separators[0];
	namer->width = header_width(header_names_of(header, namer->separator));
}

static bool is_under_header(struct namer *namer)
{
	if (namer->header.len == 0 || namer->line.len > MAX_TABLE_LINE)
		return false;
	namer->names = header_names_of(namer->header, namer->separator);
	namer->cells = cells_of(namer->line, namer->separator);
	/* A row of numbers alone needs only the right width. */
	return (!last_word_letter(namer->line) && fields_count(namer->cells) == namer->width) ||
	       fits_under(namer->header, namer->line);
}

/* Take the title and the header from the lines `above` the one in hand, if they have any. */
static void look_above(struct namer *namer, struct slice above)
{
	const struct slice text = namer->text;
	bool has_title = false;
	const char *letter;

	for (int i = 0; i < MAX_LINES_ABOVE && (letter = last_word_letter(above)); i++) {
		const struct slice line = slice_line_at(text, (size_t)(letter - text.ptr));
		const bool ends_block = is_empty_line_at(text, slice_end(line));
		struct slice words;
		const size_t numbers = read_line(&words, line);

		above = slice_between(above.ptr, line.ptr);
		if (words.len == 0)
			continue;
		if (!has_title)
			namer->title = words;
		has_title = true;
		if (numbers == 0 && !ends_block && fits_under(line, namer->line)) {
			take_header(namer, line);
			return;
		}
		if (ends_block || (line.ptr > text.ptr && is_empty_line_at(text, line.ptr - 1))) {
			namer->header.len = 0;
			return;
		}
	}
}

static void start_line(struct namer *namer, struct slice line)
{
	if (!namer->line.ptr || line.ptr < namer->line.ptr)
		*namer = (struct namer){ namer->text, namer->text };
	const char *const read_to = namer->line.ptr;

	namer->line = line;
	look_above(namer, slice_between(read_to, line.ptr));
	namer->is_under_header = is_under_header(namer);
	namer->scanner = number_scanner_for(line);
	namer->label.len = namer->numbers_read = 0;
	namer->cell_end = line.ptr;
}

/* Only the end of a long label, and the start of a long title, tell much. */
static struct slice short_label(struct slice label)
{
	static const char *const links[] = { " at", " for", " in", " is",
					     " of", " on",  " to", " with" };
	struct slice word;

	/* "Loop time of" */
	for (size_t i = 0; i < ARRAY_LEN(links); i++)
		if (slice_ends_with(label, links[i]))
			label = trim_right(
				(struct slice){ label.ptr, label.len - strlen(links[i]) });
	while (label.len > MAX_NAME && slice_cut(label, ' ', &word, &label))
		continue;
	return trim_left(label);
}

static bool is_in_title(char byte)
{
	return byte != '(' && byte != ':' && byte != '=';
}

static struct slice short_title(struct slice title)
{
	title = slice_leading(title, is_in_title);
	if (title.len > MAX_NAME) {
		const char *const space = memrchr(title.ptr, ' ', MAX_NAME);

		title.len = space ? (size_t)(space - title.ptr) : 0;
	}
	return trim_right(title);
}

static void read_label(struct namer *namer, const char *at)
{
	struct decimal number;

	for (const char *done = namer->scanner.at;
	     done <= at && scan_number(&namer->scanner, &number); done = namer->scanner.at) {
		const struct slice words = words_of(slice_between(done, number.text.ptr));

		namer->numbers_read++;
		if (words.len > 0)
			namer->label = short_label(words);
	}
}

static struct slice name_in_header(struct namer *namer, const char *at)
{
	struct slice cell;

	while (namer->cell_end <= at && fields_next(&namer->cells, &cell) &&
	       header_next_name(&namer->names, &namer->label))
		namer->cell_end = slice_end(cell);
	return namer->label.len > 0 ? namer->label : slice_of("");
}

struct slice name_of_number(struct namer *namer, struct slice line, const char *at)
{
	if (!namer->scanner.start || line.ptr != namer->line.ptr || at <= namer->latest)
		start_line(namer, line);
	namer->latest = at;
	if (namer->is_under_header)
		return name_in_header(namer, at);
	read_label(namer, at);
	if (namer->label.len > 0)
		return namer->label;
	struct slice words = { 0 };

	if (last_word_letter((struct slice){ line.ptr, MIN(line.len, MAX_TABLE_LINE) }))
		read_line(&words, line);
	if (words.len > 0 || namer->title.len > 0)
		return short_title(words.len > 0 ? words : namer->title);
	if (line.len > MAX_NUMBERED_COLUMNS * 16 || namer->numbers_read > MAX_NUMBERED_COLUMNS)
		return slice_of("");
	snprintf(namer->column, sizeof(namer->column), "column %zu", namer->numbers_read);
	return slice_of(namer->column);
}

const char *row_label(struct slice header, struct slice row, struct slice other,
		      struct arena *arena)
{
	const struct slice name = first_name(header, row);

	if (name.len == 0 || !slice_equal(first_cell(header, row), first_cell(header, other)))
		return NULL;
	return arena_printf(arena, "%.*s %.*s", SLICE_ARG(name),
			    SLICE_ARG(first_cell(header, row)));
}
