/* output.h: what a stage has let through of the block in hand.
 *
 * Lines that stay side by side are not copied.  The last few lines are held back for as long as a
 * PREVLINES could remove them.  Start with only `reach_back` set. */
#ifndef FILTER_OUTPUT_H
#define FILTER_OUTPUT_H

#include "base/buffer.h"
#include "base/vec.h"

struct held_line {
	size_t number, len;
	struct slice entered; /* as the stage got it, if that is different and is needed */
};

struct stage_output {
	size_t reach_back;
	struct buffer text;
	struct slice borrowed; /* what follows `text` */
	size_t given; /* how much of `text` has been taken */
	struct {
		VEC_OF(struct held_line);
	} held;
	size_t first_held, held_bytes;
};

void output_release(struct stage_output *output);

/* Add lines, the last of which has this number.  They are borrowed until the next output_take(). */
void output_keep(struct stage_output *output, struct slice lines, size_t number);

/* Add a copy of what one line was rewritten to. */
void output_add(struct stage_output *output, struct slice text, size_t number,
		struct slice entered);

/* Remove the last line if its number is at least `least`.  `out->entered` is then always set, and
 * valid until more is added. */
bool output_retract(struct stage_output *output, size_t least, struct held_line *out);

/* All that no line after `number` can remove, or with `is_last` all.
 * Valid until output_begin(). */
struct slice output_take(struct stage_output *output, size_t number, bool is_last);
void output_begin(struct stage_output *output);

#endif
