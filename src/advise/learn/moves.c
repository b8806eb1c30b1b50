#include "advise/learn/moves.h"

#include <stdlib.h>

#include "advise/learn/owner.h"
#include "base/alloc.h"
#include "base/ascii.h"
#include "base/hash.h"
#include "base/map.h"

/* So many lines round the changes show what repeats. */
enum { CONTEXT_LINES = 50 };

enum side_index { STANDARD, ACTUAL, SIDES };

/* The lines of one owner, or of one topic. */
struct series {
	uint64_t hash; /* of an owner's name */
	unsigned count[SIDES];
	struct line *waiting; /* the actual lines that have no partner yet */
	bool is_free;
};

/* How many lines of some sorts come before a line. */
struct position {
	unsigned paired, fixed, headings, titles;
};

struct line {
	struct slice text;
	uint64_t hash, owner_hash;
	struct series *series, *topic;
	struct line *partner, *next_waiting;
	struct position position;
	uint8_t owner; /* an owner_type */
	bool is_title; /* it holds its owner and no more */
	bool is_parent; /* the next line is indented further */
	bool looks_like_heading;
};

struct stretch {
	VEC_OF(struct line);
	size_t first_index;
};

struct mover {
	struct stretch sides[SIDES];
	struct map topics;
	struct arena *arena;
	enum owner_type least_owner; /* that lets a line move */

	/* Any line may have an owner of its own, so these are found by their hashes alone. */
	struct series *owners;
	uint32_t *owner_slots; /* indexes of `owners` from 1 on */
	size_t owner_count, slot_count;
};

static struct series *topic_named(struct mover *mover, struct slice name)
{
	struct series *topic = map_get(&mover->topics, name);

	if (!topic) {
		topic = ARENA_NEW(mover->arena, struct series);
		map_put(mover->arena, &mover->topics, name, topic);
	}
	return topic;
}

static struct series *owner_hashed(struct mover *mover, uint64_t hash)
{
	for (size_t at = hash;; at++) {
		uint32_t *slot = &mover->owner_slots[at & (mover->slot_count - 1)];

		if (*slot == 0) {
			*slot = (uint32_t)++mover->owner_count;
			mover->owners[*slot].hash = hash;
		}
		if (mover->owners[*slot].hash == hash)
			return &mover->owners[*slot];
	}
}

static size_t indentation(struct slice line)
{
	return slice_leading(line, is_blank).len;
}

static void add_line(struct mover *mover, enum side_index side, struct slice text)
{
	struct stretch *lines = &mover->sides[side];
	const struct owner owner = owner_of(text);
	const struct slice words = slice_chomp(slice_skip(text, indentation(text)));
	struct line line = { text,
			     hash_bytes(text),
			     owner.type ? hash_bytes(owner.name) : 0,
			     .topic = topic_named(mover, topic_of(text)),
			     .owner = owner.type,
			     .is_title = owner.is_whole_line };

	line.series = line.topic;
	line.topic->count[side]++;
	line.looks_like_heading = line.is_title || words.len == 0 || !is_letter(words.ptr[0]) ||
				  slice_ends_with(words, ":");
	if (lines->len > 0 && words.len > 0) {
		struct line *last = &lines->items[lines->len - 1];

		last->is_parent = indentation(text) > indentation(last->text);
		last->looks_like_heading |= last->is_parent;
		line.looks_like_heading |= last->is_parent;
	}
	VEC_PUSH(NULL, lines, line);
}

/* In a short loop of their own, the lookups' misses of the cache overlap. */
static void find_series(struct mover *mover, enum side_index side)
{
	const struct stretch *lines = &mover->sides[side];

	for (struct line *line = lines->items; line < lines->items + lines->len; line++) {
		if (line->owner == OWNER_NONE)
			continue;
		line->series = owner_hashed(mover, line->owner_hash);
		line->series->count[side]++;
	}
}

static size_t lines_to_read(struct line_range first, struct line_range last)
{
	return MIN(first.first, CONTEXT_LINES) + last.first + last.count - first.first +
	       CONTEXT_LINES;
}

static void read_side(struct mover *mover, enum side_index side, struct slice text,
		      struct line_range first, struct line_range last)
{
	const size_t before = MIN(first.first, CONTEXT_LINES);
	const size_t count = lines_to_read(first, last);
	struct stretch *lines = &mover->sides[side];
	size_t start = first.start;

	for (size_t i = 0; i < before && start > 0; i++)
		start = (size_t)(slice_line_at(text, start - 1).ptr - text.ptr);
	lines->first_index = first.first - before;
	VEC_RESERVE(NULL, lines, count);
	text = slice_skip(text, start);
	for (struct slice line; lines->len < count && slice_next_line(&text, &line);)
		add_line(mover, side, line);
	find_series(mover, side);
}

/* A name that only one text has is itself noise, and a key that comes twice tells nothing. */
static void disown_if_unsure(struct line *line)
{
	const unsigned *count = line->series->count;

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
	return line->topic->count[STANDARD] > 1 || line->looks_like_heading;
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
	struct moves moves = { .has_strays = standard->len != actual->len };

	VEC_RESERVE(arena, &moves.free_lines, standard->len);
	for (size_t i = 0; i < standard->len; i++) {
		const struct line *line = &standard->items[i];

		moves.has_strays |= !line->partner;
		if (line->partner && line->topic->is_free)
			VEC_PUSH(arena, &moves.free_lines, line->text);
		if (!line->partner || line->hash == line->partner->hash)
			continue;
		const size_t place = (size_t)(line->partner - actual->items);
		const struct line_pair lines = { line->text, line->partner->text,
						 standard->first_index + i,
						 actual->first_index + place };

		VEC_PUSH(arena, &moves.unlike,
			 (struct unlike_pair){ lines, (uintptr_t)line->series,
					       line->topic->is_free });
	}
	return moves;
}

static void make_room_for_owners(struct mover *mover, size_t most)
{
	for (mover->slot_count = 2; mover->slot_count <= most;)
		mover->slot_count *= 2;
	mover->owner_slots = xcalloc(mover->slot_count, sizeof(*mover->owner_slots));
	mover->owners = xcalloc(most + 1, sizeof(*mover->owners));
	arena_defer(mover->arena, free, mover->owner_slots);
	arena_defer(mover->arena, free, mover->owners);
}

bool moves_are_harmless(struct moves *out, const struct text_difference *text, struct arena *arena)
{
	const struct hunk *first = text->hunks.items, *last = first + text->hunks.len - 1;
	struct mover mover = { .arena = arena_new() };

	make_room_for_owners(&mover, lines_to_read(first->standard, last->standard) +
					     lines_to_read(first->actual, last->actual));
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
