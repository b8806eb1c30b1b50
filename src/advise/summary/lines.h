/* lines.h: word movements, and choose the lines that have room.  Private to this folder. */
#ifndef ADVISE_SUMMARY_LINES_H
#define ADVISE_SUMMARY_LINES_H

#include "advise/summary/summary.h"

/* What a line is about, from the least grave to the most. */
enum line_kind { LINE_NOISE, LINE_NUMBERS, LINE_SIGN, LINE_NON_FINITE, LINE_WORDS };

struct summary_line {
	enum line_kind kind;
	double size; /* from 0 to 1, among lines of its kind */
	size_t count; /* of the values that no other line counts */
	struct movement *movement;
};

struct summary_lines {
	VEC_OF(struct summary_line);
};

void lines_add(struct summary_lines *lines, struct movement *movement, struct arena *arena);

/* Move the lines that have room to the front, in their order, and return how many they are. */
size_t lines_choose(struct summary_lines *lines, struct arena *arena);

/* The same for the gravest line alone. */
size_t lines_choose_gravest(struct summary_lines *lines);

/* Whether a chosen line is one of the few gravest, or is about more than the size of numbers. */
bool line_stands_out(const struct summary_lines *lines, size_t index, size_t chosen);

/* Fill in the summary's gist, gravity and noise, and unless `is_gist_enough` its lines.  By now the
 * examples of the `chosen` first must have been described. */
void lines_word(struct summary *summary, const struct summary_lines *lines, size_t chosen,
		bool is_gist_enough, struct arena *arena);

/* `text` cut to what a line has room for. */
const char *shortened_value(struct slice text, struct arena *arena);

#endif
