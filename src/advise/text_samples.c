/* A number of a text is judged against its column if a header in its block names one, else against
 * its line if that starts with words, and else against its block. */
#include <math.h>

#include "advise/samples.h"
#include "base/buffer.h"
#include "base/utf8.h"
#include "compare/text/line_match.h"
#include "compare/text/numbers.h"
#include "table/header.h"

enum {
	MAX_LABEL = 40,
	MAX_COLUMNS = 64,
	MAX_PLACED_LINE = 4096, /* placing a number takes a walk along its line */
	MAX_MEASURED = 128 * 1024, /* bytes; a scale from fewer numbers is only stricter */
};

/* Of the numbers in some lines. */
struct scales {
	const char *start; /* of the lines; NULL before the first are measured */
	double all, columns[MAX_COLUMNS];
};

struct text_sampler {
	const struct text_difference *text;
	struct arena *arena;
	const char *read_to, *block; /* the start of a line, and that of its block */
	struct slice header; /* the block's last line of words alone, above `read_to` */
	struct scales of_file, of_block, of_table, of_line;
	struct {
		VEC_OF(struct number_pair);
	} failing; /* in the lines in hand */
};

struct text_sampler *text_sampler_new(const struct text_difference *text, struct arena *arena)
{
	struct text_sampler *sampler = ARENA_NEW(arena, struct text_sampler);

	*sampler = (struct text_sampler){ text, arena };
	return sampler;
}

static bool is_empty(struct slice line)
{
	return trim_left(line).len == 0;
}

static bool is_header(struct slice line)
{
	const struct slice start = trim_left(line);
	struct number_scanner scanner = number_scanner_for(start);
	struct decimal number;

	return start.len > 0 && !is_digit(*start.ptr) && !scan_number(&scanner, &number);
}

static bool has_letter(struct slice line)
{
	for (size_t i = 0; i < line.len; i++)
		if (is_letter(line.ptr[i]))
			return true;
	return false;
}

static void read_up_to(struct text_sampler *sampler, const char *end)
{
	if (!sampler->read_to || end < sampler->read_to) {
		sampler->read_to = sampler->block = sampler->text->standard.ptr;
		sampler->header.len = 0;
	}
	for (struct slice rest = slice_between(sampler->read_to, end), line;
	     slice_next_line(&rest, &line);) {
		if (is_empty(line)) {
			sampler->block = rest.ptr;
			sampler->header.len = 0;
		} else if (is_header(line) && has_letter(line)) {
			sampler->header = line;
		}
	}
	sampler->read_to = end;
}

/* The start of `text`, cut between two numbers. */
static struct slice measured_part(struct slice text)
{
	if (text.len <= MAX_MEASURED)
		return text;
	text.len = MAX_MEASURED;
	while (text.len > 0 && !strchr(" \t\n,;", text.ptr[text.len]))
		text.len--;
	return text;
}

enum extent { WHOLE_TEXT, TO_BLOCK_END, TO_TABLE_END };

static const struct scales *measure(struct scales *scales, struct slice text, enum extent extent)
{
	if (scales->start == text.ptr)
		return scales;
	*scales = (struct scales){ text.ptr };
	text = measured_part(text);
	for (struct slice line; slice_next_line(&text, &line);) {
		struct number_scanner scanner = number_scanner_for(line);
		size_t column = 0;

		if ((extent >= TO_BLOCK_END && is_empty(line)) ||
		    (extent == TO_TABLE_END && is_header(line) && has_letter(line)))
			break;
		for (struct decimal number; scan_number(&scanner, &number); column++) {
			const double size = fabs(decimal_estimate(&number));

			if (decimal_is_integer(&number) || !isfinite(size))
				continue;
			scales->all = MAX(scales->all, size);
			if (column < MAX_COLUMNS)
				scales->columns[column] = MAX(scales->columns[column], size);
		}
	}
	return scales;
}

/* Other bytes might not survive a terminal and a config file. */
static bool is_printable(char byte)
{
	return byte == '\t' || (byte >= ' ' && byte <= '~');
}

/* What `line` starts with, up to the last letter before any digit. */
static struct slice label_of(struct slice line)
{
	struct slice label = { line.ptr, 0 };

	for (size_t i = 0;
	     i < MIN(line.len, MAX_LABEL) && is_printable(line.ptr[i]) && !is_digit(line.ptr[i]);
	     i++)
		if (is_letter(line.ptr[i]))
			label.len = i + 1;
	return label;
}

static void add_label_pattern(struct buffer *pattern, struct slice label)
{
	buffer_add_char(pattern, '^');
	for (size_t i = 0; i < label.len; i++) {
		const size_t start = i;

		while (is_blank(label.ptr[start]) && is_blank(label.ptr[i + 1]))
			i++;
		if (is_blank(label.ptr[i]) && (start == 0 || i > start || label.ptr[i] == '\t'))
			buffer_add_string(pattern, "\\s+");
		else if (strchr("${}", label.ptr[i]))
			buffer_printf(pattern, "\\x%02x", label.ptr[i]);
		else
			buffer_printf(pattern, strchr("\\^.[]|()?*+", label.ptr[i]) ? "\\%c" : "%c",
				      label.ptr[i]);
	}
}

const char *label_pattern(struct slice line, struct arena *arena)
{
	struct buffer pattern = { 0 };

	if (label_of(line).len == 0)
		return NULL;
	add_label_pattern(&pattern, label_of(line));
	return buffer_finish(&pattern, arena).ptr;
}

static struct slice column_name(const struct text_sampler *sampler, struct slice line,
				const char *at)
{
	struct slice name = { 0 };
	const char *separators[MAX_HEADER_SEPARATORS];

	if (sampler->header.len == 0 || line.len > MAX_PLACED_LINE)
		return name;
	/* "energy 1.5" under "Final results" is no row of a table. */
	if (label_of(line).len == 0 || header_separators(separators, sampler->header, NULL) > 1)
		name = header_name_over(sampler->header, line, at);
	for (size_t i = 0; i < name.len; i++)
		if (!is_printable(name.ptr[i]) || strchr("{}\"$", name.ptr[i]))
			name.len = 0;
	if (name.len > MAX_LABEL || !has_letter(name))
		name.len = 0;
	return name;
}

static size_t numbers_before(struct slice line, const char *at)
{
	struct number_scanner scanner = number_scanner_for(line);
	size_t count = 0;

	for (struct decimal number; scan_number(&scanner, &number) && number.text.ptr < at;)
		count++;
	return count;
}

struct noise_sample text_sample(struct text_sampler *sampler, struct slice line,
				const struct number_pair *numbers)
{
	const struct slice text = sampler->text->standard;
	const char *const at = numbers->standard.text.ptr, *const end = slice_end(text);
	struct noise_sample sample =
		sample_of_decimals(&numbers->standard, &numbers->actual, numbers->deviation.error);

	read_up_to(sampler, line.ptr);
	const double block_scale =
		measure(&sampler->of_block, slice_between(sampler->block, end), TO_BLOCK_END)->all;

	if (column_name(sampler, line, at).len > 0) {
		const struct scales *table =
			measure(&sampler->of_table, slice_between(slice_end(sampler->header), end),
				TO_TABLE_END);
		const size_t column = numbers_before(line, at);

		sample.scale = column < MAX_COLUMNS ? table->columns[column] : 0;
	} else if (label_of(slice_between(line.ptr, at)).len > 0) {
		sample.scale = measure(&sampler->of_line, line, WHOLE_TEXT)->all;
	} else {
		sample.scale = block_scale;
	}
	sample.is_scale_shared =
		sample.scale == block_scale && !decimal_is_integer(&numbers->standard);
	if (noise_needs_file_scale(&sample))
		sample.file_scale =
			fmax(measure(&sampler->of_file, text, WHOLE_TEXT)->all, block_scale);
	return sample;
}

static void add_selector(struct buffer *selector, const struct text_sampler *sampler,
			 struct slice line, const char *at)
{
	const struct slice column = column_name(sampler, line, at);
	const struct slice label = label_of(slice_between(line.ptr, at));

	if (column.len > 0) {
		buffer_printf(selector, "{COLUMN %.*s}", SLICE_ARG(column));
	} else if (label.len > 0 && line.len <= MAX_PLACED_LINE) {
		add_label_pattern(selector, label);
		buffer_printf(selector, "{WORD %zu}", word_holding(line, at));
	}
}

/* All that a rule says but its amounts, which come last. */
static void add_selector_of_rule(struct buffer *selector, const char *rule)
{
	static const char *const amounts[] = { "{ABS ", "{REL ", "{DIGITS ", "{SCALED ",
					       "{EXACT INTEGERS}" };
	struct slice start = slice_of(rule);

	for (size_t i = 0; i < ARRAY_LEN(amounts); i++) {
		const char *amount = slice_find(start, slice_of(amounts[i]));

		start.len = amount ? (size_t)(amount - rule) : start.len;
	}
	if (!strstr(rule + start.len, "{WORD ") && !strstr(rule + start.len, "{COLUMN "))
		buffer_add(selector, start.len > 0 ? start : slice_of("^"));
}

static void keep_if_failing(void *context, const struct number_pair *numbers)
{
	struct text_sampler *sampler = context;

	if (!numbers->is_close)
		VEC_PUSH(sampler->arena, &sampler->failing, *numbers);
}

static void add_numbers(struct noise *noise, struct text_sampler *sampler,
			const struct line_pair *lines, const struct number_pair *numbers)
{
	const struct text_difference *text = sampler->text;
	struct noise_sample sample = text_sample(sampler, lines->standard, numbers);
	struct noise_site site = { .is_under_rule =
					   numbers->tolerance != text->matcher->tolerance };
	struct buffer selector = { 0 };

	add_selector(&selector, sampler, lines->standard, numbers->standard.text.ptr);
	/* A wider copy of any later rule would take numbers from those before it. */
	if (selector.len == 0 && site.is_under_rule &&
	    numbers->tolerance == &text->matcher->rules->items[0].tolerance)
		add_selector_of_rule(&selector, text->matcher->rules->items[0].text);
	site.selector = selector.len > 0 ? buffer_string(&selector) : "";
	if (numbers->tolerance)
		site.in_force = *numbers->tolerance;
	sample.must_be_equal |= numbers->tolerance && !tolerance_is_on(numbers->tolerance);
	struct discrepancy *outlier = noise_add(noise, &site, &sample);

	if (outlier)
		*outlier = number_discrepancy(text, lines, numbers, sampler->arena);
	buffer_release(&selector);
}

enum likeness noise_add_lines(struct noise *noise, struct text_sampler *sampler,
			      const struct line_pair *lines)
{
	sampler->failing.len = 0;
	const enum likeness likeness =
		text_compare_lines(sampler->text, lines, keep_if_failing, sampler);

	for (size_t i = 0; likeness != LINES_DIFFER_IN_TEXT && i < sampler->failing.len; i++)
		add_numbers(noise, sampler, lines, &sampler->failing.items[i]);
	return likeness;
}

struct gatherer {
	struct noise *noise;
	struct text_sampler *sampler;
	struct other_changes *others;
};

void other_changes_add(struct other_changes *others, size_t count,
		       const struct text_difference *text, struct line_range range,
		       struct arena *arena)
{
	others->count += count;
	if (count > 0 && !others->first)
		others->first = range.start < text->standard.len ?
					text_line_name(text, range.first, arena) :
					"the end";
}

static void gather_lines(void *context, const struct line_pair *lines)
{
	const struct gatherer *gatherer = context;

	if (noise_add_lines(gatherer->noise, gatherer->sampler, lines) == LINES_DIFFER_IN_TEXT)
		other_changes_add(gatherer->others, 1, gatherer->sampler->text,
				  (struct line_range){ lines->standard_index },
				  gatherer->sampler->arena);
}

void noise_gather_text(struct noise *noise, struct other_changes *others,
		       const struct text_difference *text, struct arena *arena)
{
	struct gatherer gatherer = { noise, text_sampler_new(text, arena), others };

	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct line_range standard = text->hunks.items[i].standard;
		const size_t actual_count = text->hunks.items[i].actual.count;

		text_each_changed_pair(text, &text->hunks.items[i], gather_lines, &gatherer);
		other_changes_add(others,
				  MAX(standard.count, actual_count) -
					  MIN(standard.count, actual_count),
				  text, standard, arena);
	}
}
