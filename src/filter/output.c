#include "filter/output.h"

#include <stdlib.h>

void output_release(struct stage_output *output)
{
	buffer_release(&output->text);
	free(output->held.items);
}

/* Stop holding the lines that are out of reach of those after `number`. */
static void expire(struct stage_output *output, size_t number)
{
	struct held_line *lines = output->held.items;

	while (output->first_held < output->held.len &&
	       number - lines[output->first_held].number >= output->reach_back)
		output->held_bytes -= lines[output->first_held++].len;
	if (output->first_held > output->held.len / 2) {
		output->held.len -= output->first_held;
		memmove(lines, lines + output->first_held, output->held.len * sizeof(*lines));
		output->first_held = 0;
	}
}

static void hold(struct stage_output *output, struct held_line line)
{
	VEC_PUSH(NULL, &output->held, line);
	output->held_bytes += line.len;
}

static void hold_last_lines(struct stage_output *output, struct slice lines, size_t number)
{
	const char *start = slice_end(lines);
	size_t count = 0;
	struct slice line;

	for (; count < output->reach_back && start > lines.ptr; count++) {
		const char *before = memrchr(lines.ptr, '\n', (size_t)(start - lines.ptr) - 1);

		start = before ? before + 1 : lines.ptr;
	}
	expire(output, number);
	for (lines = slice_between(start, slice_end(lines)); slice_next_line(&lines, &line);)
		hold(output, (struct held_line){ number - --count, line.len });
}

static void copy_borrowed(struct stage_output *output)
{
	buffer_add(&output->text, output->borrowed);
	output->borrowed = (struct slice){ 0 };
}

void output_keep(struct stage_output *output, struct slice lines, size_t number)
{
	if (lines.len == 0)
		return;
	if (output->reach_back > 0) {
		buffer_add(&output->text, lines);
		hold_last_lines(output, lines, number);
	} else if (output->borrowed.len > 0 && slice_end(output->borrowed) == lines.ptr) {
		output->borrowed.len += lines.len;
	} else {
		copy_borrowed(output);
		output->borrowed = lines;
	}
}

void output_add(struct stage_output *output, struct slice text, size_t number, struct slice entered)
{
	copy_borrowed(output);
	buffer_add(&output->text, text);
	if (output->reach_back > 0) {
		expire(output, number);
		hold(output, (struct held_line){ number, text.len, entered });
	}
}

bool output_retract(struct stage_output *output, size_t least, struct held_line *out)
{
	if (output->held.len == output->first_held ||
	    output->held.items[output->held.len - 1].number < least)
		return false;
	*out = output->held.items[--output->held.len];
	output->held_bytes -= out->len;
	output->text.len -= out->len;
	if (!out->entered.ptr)
		out->entered = (struct slice){ output->text.data + output->text.len, out->len };
	return true;
}

struct slice output_take(struct stage_output *output, size_t number, bool is_last)
{
	if (output->text.len == 0 && output->borrowed.len > 0)
		return output->borrowed;
	copy_borrowed(output);
	expire(output, number);
	const char *all = buffer_slice(&output->text).ptr;
	const size_t start = output->given;

	output->given = output->text.len - (is_last ? 0 : output->held_bytes);
	return slice_between(all + start, all + output->given);
}

void output_begin(struct stage_output *output)
{
	const size_t left = output->text.len - output->given;

	output->borrowed = (struct slice){ 0 };
	if (output->given == 0 || output->given < left)
		return;
	memmove(output->text.data, output->text.data + output->given, left);
	output->text.len = left;
	output->given = 0;
}
