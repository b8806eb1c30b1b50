#include "advise/summary/names.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/utf8.h"
#include "compare/text/line_match.h"
#include "report/html/plots.h"

struct line_number {
	struct slice before;
	struct decimal standard;
	struct plot_point point;
	bool is_judged;
};

/* A table is the lines of one shape: the same text round their numbers.  Rows of bare numbers must
 * also stand under the same header, or else the same title. */
struct gathering {
	struct plotter *plotter;
	const struct text_difference *text;
	struct map changed_shapes, tables;
	struct namer namer;

	/* The latest row of bare numbers. */
	struct {
		struct plotted_table *table;
		uint64_t shape;
		double first;
		bool is_followed_by_gap;
	} row;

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

static bool has_letter(struct slice text)
{
	for (size_t i = 0; i < text.len; i++)
		if (may_start_name(text.ptr[i]))
			return true;
	return false;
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
		gathering->has_words |= has_letter(number.before);
		if (step == STEP_NUMBER)
			VEC_PUSH(gathering->plotter->arena, &gathering->numbers, number);
	} while (step != STEP_LINE_END);
}

static void note_changed_shape(void *context, const struct line_pair *lines)
{
	struct gathering *gathering = context;
	struct arena *arena = gathering->plotter->arena;

	read_line(gathering, lines->standard);
	if (gathering->numbers.len > 0 &&
	    !map_get(&gathering->changed_shapes, BYTES_OF(gathering->shape)))
		map_add(arena, &gathering->changed_shapes,
			arena_slice(arena, BYTES_OF(gathering->shape)));
}

static const char *number_start(const struct gathering *gathering, size_t index)
{
	return gathering->numbers.items[index].standard.text.ptr;
}

/* Its columns have the names that a summary gives them, and numbers where those are not enough. */
static struct plotted_table *new_table(struct gathering *gathering, struct slice line)
{
	struct arena *arena = gathering->plotter->arena;
	struct plotted_table *table = ARENA_NEW(arena, struct plotted_table);
	struct namer namer = gathering->namer;
	const char *previous = "";

	table->row_word = "line";
	for (size_t i = 0; i < gathering->numbers.len; i++) {
		const char *name = arena_string(
			arena, name_of_number(&namer, line, number_start(gathering, i)));
		const char *distinct = !*name ? arena_printf(arena, "column %zu", i + 1) :
				       strcmp(name, previous) == 0 ?
						arena_printf(arena, "%s, column %zu", name, i + 1) :
						name;

		VEC_PUSH(arena, table, plotter_new_column(gathering->plotter, table, distinct));
		previous = name;
	}
	return table;
}

static struct plotted_table *table_with_key(struct gathering *gathering, uint64_t key,
					    struct slice line)
{
	struct arena *arena = gathering->plotter->arena;
	struct plotted_table *table = map_get(&gathering->tables, BYTES_OF(key));

	if (!table) {
		table = new_table(gathering, line);
		map_put(arena, &gathering->tables, arena_slice(arena, BYTES_OF(key)), table);
	}
	return table;
}

static struct plotted_table *table_of_line(struct gathering *gathering, struct slice line)
{
	const struct namer *namer = &gathering->namer;
	const double first = decimal_to_double(&gathering->numbers.items[0].standard);

	/* This finds the line's header and title. */
	name_of_number(&gathering->namer, line, number_start(gathering, 0));
	if (gathering->has_words)
		return table_with_key(gathering, gathering->shape, line);
	/* Words between two rows are a warning and no title, if the first column counts on. */
	if (namer->is_under_header || !gathering->row.table || gathering->row.is_followed_by_gap ||
	    gathering->row.shape != gathering->shape || !(first > gathering->row.first))
		gathering->row.table = table_with_key(
			gathering,
			hash_more(gathering->shape,
				  namer->is_under_header ? namer->header : namer->title),
			line);
	gathering->row.shape = gathering->shape;
	gathering->row.first = first;
	gathering->row.is_followed_by_gap = false;
	return gathering->row.table;
}

static void take_partner(void *context, const struct number_pair *pair)
{
	struct gathering *gathering = context;
	struct line_number *number;

	do
		number = &gathering->numbers.items[gathering->next++];
	while (number->standard.text.ptr != pair->standard.text.ptr);
	number->is_judged = true;
	number->point = (struct plot_point){ .standard = decimal_to_double(&pair->standard),
					     .actual = decimal_to_double(&pair->actual),
					     .deviation = pair->deviation,
					     .is_close = pair->is_close };
}

/* Of a number that is written alike on both sides. */
static struct plot_point equal_point(const struct decimal *number, struct requirement requirement)
{
	const double value = decimal_to_double(number);
	struct plot_point point = { .standard = value, .actual = value, .is_close = true };

	requirement.sign = SIGN_KEPT;
	requirement_admits(requirement, number, number, &point.deviation);
	return point;
}

static void gather_pair(void *context, const struct line_pair *lines)
{
	struct gathering *gathering = context;
	const struct text_difference *text = gathering->text;
	struct line_tolerances tolerances;

	read_line(gathering, lines->standard);
	gathering->row.is_followed_by_gap |= trim_left(lines->standard).len == 0;
	if (gathering->numbers.len == 0 ||
	    !map_get(&gathering->changed_shapes, BYTES_OF(gathering->shape)) ||
	    (!slice_equal(lines->standard, lines->actual) &&
	     text_compare_lines(text, lines, take_partner, gathering) == LINES_DIFFER_IN_TEXT))
		return;
	const struct plotted_table *table = table_of_line(gathering, lines->standard);

	line_tolerances_init(&tolerances, text->matcher,
			     text->coverages ? text->coverages[lines->standard_index] : NULL,
			     lines->standard);
	for (size_t i = 0; i < MIN(table->len, gathering->numbers.len); i++) {
		const struct line_number *number = &gathering->numbers.items[i];
		struct plot_point point =
			number->is_judged ?
				number->point :
				equal_point(&number->standard,
					    requirement_for(&tolerances, &number->standard));

		point.row = lines->standard_index + 1;
		plotter_add(gathering->plotter, table->items[i], point);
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

void plotter_add_text(struct plotter *plotter, const struct text_difference *text)
{
	struct gathering gathering = { .plotter = plotter,
				       .text = text,
				       .namer = { text->standard } };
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
