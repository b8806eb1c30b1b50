#include "base/hash.h"
#include "base/map.h"
#include "compare/text/line_match.h"
#include "report/html/plots.h"
#include "table/header.h"

struct line_number {
	struct slice before;
	struct decimal standard;
	struct sample sample;
	bool is_judged;
};

/* A table is the lines of one shape: the same text round their numbers.  Rows of bare numbers must
 * also stand under the same header, which is the last line that had none. */
struct gathering {
	struct plots *plots;
	const struct text_difference *text;
	struct map changed_shapes, tables;
	struct slice header;

	/* The standard line in hand. */
	uint64_t shape;
	bool has_words;
	struct {
		VEC_OF(struct line_number);
	} numbers;
	size_t next; /* the first of them that has not been given its partner */
};

static bool may_start_name(char byte)
{
	return (is_name_character(byte) && !is_digit(byte)) || (byte & 0x80);
}

/* From the first letter to the last; empty if there is none. */
static struct slice words_of(struct slice text)
{
	while (text.len > 0 && !may_start_name(text.ptr[0]))
		text = slice_skip(text, 1);
	while (text.len > 0 && strchr(" \t=:,;(", text.ptr[text.len - 1]))
		text.len--;
	return text;
}

static void read_line(struct gathering *gathering, struct slice line)
{
	struct line_reader reader = line_reader_for(gathering->text->matcher, line);
	enum line_step step;

	gathering->shape = 0;
	gathering->has_words = false;
	gathering->numbers.len = gathering->next = 0;
	do {
		struct line_number number = { 0 };

		step = line_reader_next(&reader, &number.before, &number.standard);
		gathering->shape =
			hash_more(gathering->shape + step, without_padding(number.before));
		gathering->has_words |= words_of(number.before).len > 0;
		if (step == STEP_NUMBER)
			VEC_PUSH(gathering->plots->arena, &gathering->numbers, number);
	} while (step != STEP_LINE_END);
}

static void note_changed_shape(void *context, const struct line_pair *lines)
{
	struct gathering *gathering = context;
	struct arena *arena = gathering->plots->arena;

	read_line(gathering, lines->standard);
	if (gathering->numbers.len > 0 &&
	    !map_get(&gathering->changed_shapes, BYTES_OF(gathering->shape)))
		map_add(arena, &gathering->changed_shapes,
			arena_slice(arena, BYTES_OF(gathering->shape)));
}

static struct strings names_in(struct slice header, struct arena *arena)
{
	struct strings names = { 0 };
	const char *separators[MAX_HEADER_SEPARATORS];
	struct slice name;

	header_separators(separators, header, NULL);
	for (struct header_names rest = header_names_of(header, separators[0]);
	     header_next_name(&rest, &name);)
		if (name.len > 0)
			strings_add(arena, &names, arena_string(arena, name));
	return names;
}

static struct plotted_table *new_table(const struct gathering *gathering)
{
	struct arena *arena = gathering->plots->arena;
	struct plotted_table *table = ARENA_NEW(arena, struct plotted_table);
	const struct strings names =
		names_in(gathering->has_words ? slice_of("") : gathering->header, arena);

	table->row_word = "line";
	for (size_t i = 0; i < gathering->numbers.len; i++) {
		const struct slice label = words_of(gathering->numbers.items[i].before);
		const char *name = names.len == gathering->numbers.len ? names.items[i] :
				   label.len > 0 ? arena_string(arena, label) :
						   arena_printf(arena, "column %zu", i + 1);

		VEC_PUSH(arena, table, plots_new_column(gathering->plots, table, name));
	}
	return table;
}

static struct plotted_table *table_of_line(struct gathering *gathering)
{
	struct arena *arena = gathering->plots->arena;
	const uint64_t key = gathering->has_words ? gathering->shape :
						    hash_more(gathering->shape, gathering->header);
	struct plotted_table *table = map_get(&gathering->tables, BYTES_OF(key));

	if (!table) {
		table = new_table(gathering);
		map_put(arena, &gathering->tables, arena_slice(arena, BYTES_OF(key)), table);
	}
	return table;
}

static void take_partner(void *context, const struct number_pair *pair)
{
	struct gathering *gathering = context;
	struct line_number *number;

	do
		number = &gathering->numbers.items[gathering->next++];
	while (number->standard.text.ptr != pair->standard.text.ptr);
	number->is_judged = true;
	number->sample = (struct sample){ .standard = decimal_to_double(&pair->standard),
					  .actual = decimal_to_double(&pair->actual),
					  .deviation = pair->deviation,
					  .is_close = pair->is_close };
}

/* Of a number that is written alike on both sides. */
static struct sample equal_sample(const struct decimal *number, struct requirement requirement)
{
	const double value = decimal_to_double(number);
	struct sample sample = { .standard = value, .actual = value, .is_close = true };

	requirement.sign = SIGN_KEPT;
	requirement_admits(requirement, number, number, &sample.deviation);
	return sample;
}

static void gather_pair(void *context, const struct line_pair *lines)
{
	struct gathering *gathering = context;
	const struct text_difference *text = gathering->text;
	struct line_tolerances tolerances;

	read_line(gathering, lines->standard);
	if (gathering->numbers.len == 0 && gathering->has_words)
		gathering->header = lines->standard;
	if (!map_get(&gathering->changed_shapes, BYTES_OF(gathering->shape)) ||
	    (!slice_equal(lines->standard, lines->actual) &&
	     text_compare_lines(text, lines, take_partner, gathering) == LINES_DIFFER_IN_TEXT))
		return;
	const struct plotted_table *table = table_of_line(gathering);

	line_tolerances_init(&tolerances, text->matcher,
			     text->coverages ? text->coverages[lines->standard_index] : NULL,
			     lines->standard);
	for (size_t i = 0; i < MIN(table->len, gathering->numbers.len); i++) {
		const struct line_number *number = &gathering->numbers.items[i];
		struct sample sample =
			number->is_judged ?
				number->sample :
				equal_sample(&number->standard,
					     requirement_for(&tolerances, &number->standard));

		sample.row = lines->standard_index + 1;
		plots_add(gathering->plots, table->items[i], sample);
	}
}

/* The lines that pair off after the hunk `last`, up to byte `end` of the standard. */
static void gather_matches(struct gathering *gathering, const struct hunk *last, size_t end)
{
	const struct text_difference *text = gathering->text;
	struct slice standard = { text->standard.ptr + last->standard.end,
				  end - last->standard.end };
	struct slice actual = slice_skip(text->actual, last->actual.end);
	struct line_pair lines = { .standard_index = last->standard.first + last->standard.count,
				   .actual_index = last->actual.first + last->actual.count };

	while (slice_next_line(&standard, &lines.standard) &&
	       slice_next_line(&actual, &lines.actual)) {
		gather_pair(gathering, &lines);
		lines.standard_index++;
		lines.actual_index++;
	}
}

void plots_from_text(struct plots *plots, const struct text_difference *text)
{
	struct gathering gathering = { .plots = plots, .text = text, .header = slice_of("") };
	const struct hunk start = { 0 }, *last = &start;

	for (size_t i = 0; i < text->hunks.len; i++)
		text_each_changed_pair(text, &text->hunks.items[i], note_changed_shape, &gathering);
	if (gathering.changed_shapes.len == 0)
		return;
	for (size_t i = 0; i < text->hunks.len; i++) {
		gather_matches(&gathering, last, text->hunks.items[i].standard.start);
		last = &text->hunks.items[i];
		text_each_changed_pair(text, last, gather_pair, &gathering);
	}
	gather_matches(&gathering, last, text->standard.len);
}
