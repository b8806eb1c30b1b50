#include "advise/learn/moves.h"

#include <stdlib.h>

#include "advise/learn/owner.h"
#include "base/ascii.h"
#include "base/map.h"
#include "base/utf8.h"

/* So many lines round the changes show what repeats. */
enum { CONTEXT_LINES = 50 };

enum side_index { STANDARD, ACTUAL, SIDES };

/* The lines of one owner, or of one topic. */
struct series {
	size_t number, count[SIDES];
	struct line *waiting; /* the actual lines that have no partner yet */
	bool is_free;
};

/* How many lines of some sorts come before a line. */
struct position {
	unsigned paired, fixed, headings, titles;
};

struct line {
	struct slice text;
	struct series *series, *topic;
	struct line *partner, *next_waiting;
	struct position position;
	enum owner_type owner;
	bool is_title; /* it holds its owner and no more */
	bool is_parent, is_child; /* by its indentation and that of the next or last line */
};

struct stretch {
	VEC_OF(struct line);
	size_t first_index;
};

struct mover {
	struct stretch sides[SIDES];
	struct map owners, topics;
	struct arena *arena;
	enum owner_type least_owner; /* that lets a line move */
};

static struct series *join_series(struct mover *mover, struct map *map, struct slice name,
				  enum side_index side)
{
	struct series *series = map_get(map, name);

	if (!series) {
		series = ARENA_NEW(mover->arena, struct series);
		series->number = mover->owners.len + mover->topics.len;
		map_put(mover->arena, map, name, series);
	}
	series->count[side]++;
	return series;
}

static void add_line(struct mover *mover, enum side_index side, struct slice text)
{
	struct stretch *lines = &mover->sides[side];
	const struct owner owner = owner_of(text);
	struct line line = { text, .owner = owner.type, .is_title = owner.is_whole_line };

	line.topic = join_series(mover, &mover->topics, topic_of(text), side);
	line.series =
		owner.type ? join_series(mover, &mover->owners, owner.name, side) : line.topic;
	if (lines->len > 0 && trim_left(text).len > 0) {
		struct line *last = &lines->items[lines->len - 1];

		line.is_child = last->is_parent =
			trim_left(text).ptr - text.ptr > trim_left(last->text).ptr - last->text.ptr;
	}
	VEC_PUSH(NULL, lines, line);
}

static void read_side(struct mover *mover, enum side_index side, struct slice text,
		      struct line_range first, struct line_range last)
{
	const size_t before = MIN(first.first, CONTEXT_LINES);
	const size_t count = before + last.first + last.count - first.first + CONTEXT_LINES;
	struct stretch *lines = &mover->sides[side];
	size_t start = first.start;

	for (size_t i = 0; i < before && start > 0; i++)
		start = (size_t)(slice_line_at(text, start - 1).ptr - text.ptr);
	lines->first_index = first.first - before;
	VEC_RESERVE(NULL, lines, count);
	text = slice_skip(text, start);
	for (struct slice line; lines->len < count && slice_next_line(&text, &line);)
		add_line(mover, side, line);
}

/* A name that only one text has is itself noise, and a key that comes twice tells nothing. */
static void disown_if_unsure(struct line *line)
{
	const size_t *count = line->series->count;

	if (count[STANDARD] == 0 || count[ACTUAL] == 0 ||
	    (line->owner == OWNER_KEY && MAX(count[STANDARD], count[ACTUAL]) > 1)) {
		line->owner = OWNER_NONE;
		line->series = line->topic;
	}
}

static void join(struct line *standard, struct line *actual)
{
	standard->partner = actual;
	actual->partner = standard;
}

static void pair_by_series(const struct stretch *standard, const struct stretch *actual)
{
	for (size_t i = actual->len; i-- > 0;) {
		struct line *line = &actual->items[i];

		disown_if_unsure(line);
		line->next_waiting = line->series->waiting;
		line->series->waiting = line;
	}
	for (size_t i = 0; i < standard->len; i++) {
		struct line *line = &standard->items[i];

		disown_if_unsure(line);
		if (line->series->waiting) {
			join(line, line->series->waiting);
			line->series->waiting = line->partner->next_waiting;
		}
	}
}

/* Noise may change a line's first word, as it does a weekday. */
static void pair_in_place(const struct stretch *standard, const struct stretch *actual)
{
	for (size_t i = 0; i < MIN(standard->len, actual->len); i++)
		if (!standard->items[i].partner && !actual->items[i].partner)
			join(&standard->items[i], &actual->items[i]);
}

static bool is_free(const struct mover *mover, const struct line *line)
{
	return line->owner >= mover->least_owner && line->topic->is_free;
}

/* Whether a line that stays looks as if it parts the text into records. */
static bool is_heading(const struct line *line)
{
	const struct slice words = trim(line->text);

	return line->topic->count[STANDARD] > 1 || line->is_parent || line->is_child ||
	       line->is_title || words.len == 0 || !is_letter(words.ptr[0]) ||
	       slice_ends_with(words, ":");
}

static void note_positions(const struct mover *mover, enum side_index side)
{
	struct position position = { 0 };

	for (size_t i = 0; i < mover->sides[side].len; i++) {
		struct line *line = &mover->sides[side].items[i];

		if (!line->partner)
			continue;
		const struct line *standard = side == STANDARD ? line : line->partner;

		line->position = position;
		position.paired++;
		position.titles += standard->is_title;
		if (!is_free(mover, standard)) {
			position.fixed++;
			position.headings += is_heading(standard) || is_heading(standard->partner);
		}
	}
}

static bool free_displaced_topics(const struct mover *mover)
{
	const struct stretch *lines = &mover->sides[STANDARD];
	bool has_any = false;

	for (const struct line *line = lines->items; line < lines->items + lines->len; line++)
		if (line->partner && line->owner >= mover->least_owner &&
		    line->position.paired != line->partner->position.paired)
			has_any = line->topic->is_free = true;
	return has_any;
}

/* Only what an actor says may pass a line that stays, and then no heading. */
static bool keeps_its_meaning(const struct mover *mover, const struct line *line)
{
	const struct position *was = &line->position, *is = &line->partner->position;

	if (!line->is_title && was->titles != is->titles)
		return false;
	if (!is_free(mover, line))
		return was->fixed == is->fixed;
	if (line->is_parent && line->partner->is_parent && was->paired != is->paired)
		return false;
	return line->owner == OWNER_ACTOR && !line->is_title ? was->headings == is->headings :
							       was->fixed == is->fixed;
}

static bool can_free(struct mover *mover, enum owner_type least_owner)
{
	const struct stretch *lines = &mover->sides[STANDARD];

	mover->least_owner = least_owner;
	if (!free_displaced_topics(mover))
		return false;
	note_positions(mover, STANDARD);
	note_positions(mover, ACTUAL);
	for (size_t i = 0; i < lines->len; i++)
		if (lines->items[i].partner && !keeps_its_meaning(mover, &lines->items[i]))
			return false;
	return true;
}

static struct moves list_moves(const struct mover *mover, struct arena *arena)
{
	const struct stretch *standard = &mover->sides[STANDARD], *actual = &mover->sides[ACTUAL];
	struct moves moves = { .series_count = mover->owners.len + mover->topics.len };

	VEC_RESERVE(arena, &moves, standard->len);
	for (size_t i = 0; i < standard->len; i++) {
		const struct line *line = &standard->items[i];

		if (!line->partner)
			continue;
		const size_t place = (size_t)(line->partner - actual->items);
		const struct line_pair lines = { line->text, line->partner->text,
						 standard->first_index + i,
						 actual->first_index + place };

		VEC_PUSH(arena, &moves,
			 (struct moved_pair){ lines, line->series->number, line->topic->is_free });
	}
	moves.has_strays = moves.len < MAX(standard->len, actual->len);
	return moves;
}

bool moves_are_harmless(struct moves *out, const struct text_difference *text, struct arena *arena)
{
	const struct hunk *first = text->hunks.items, *last = first + text->hunks.len - 1;
	struct mover mover = { .arena = arena_new() };

	read_side(&mover, STANDARD, text->standard, first->standard, last->standard);
	read_side(&mover, ACTUAL, text->actual, first->actual, last->actual);
	pair_by_series(&mover.sides[STANDARD], &mover.sides[ACTUAL]);
	pair_in_place(&mover.sides[STANDARD], &mover.sides[ACTUAL]);
	note_positions(&mover, STANDARD);
	note_positions(&mover, ACTUAL);
	/* The lines that an actor's line has passed are displaced too, but need no rule. */
	const bool are_harmless = can_free(&mover, OWNER_ACTOR) || can_free(&mover, OWNER_KEY);

	if (are_harmless)
		*out = list_moves(&mover, arena);
	free(mover.sides[STANDARD].items);
	free(mover.sides[ACTUAL].items);
	arena_free(mover.arena);
	return are_harmless;
}
