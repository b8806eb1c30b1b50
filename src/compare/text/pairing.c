/* Pothen and Fan's algorithm: depth-first searches for augmenting paths that look for a free line
 * first, in rounds during which no line is visited twice.  The edges are never listed, since they
 * may be quadratically many; the index finds a line's next unvisited partner instead. */
#include "compare/text/pairing.h"

#include "compare/text/row_index.h"

/* How many candidates of the index may turn out not to match. */
enum { MISSES_ALLOWED = 1 << 20, MISSES_PER_LINE = 16 };

struct pairing {
	const struct texts *texts;
	struct edit part;
	line_index *partners;
	line_index *owners; /* of each actual line in the part */
	struct row_index *index;
	struct row_set *unclaimed, *unvisited;
	line_index *path; /* standard lines; each could take the partner of the next */
	bool has_rerouted; /* in this round, so that a search which fails proves nothing */
};

static line_index *owner_of(const struct pairing *pairing, size_t actual)
{
	return &pairing->owners[actual - pairing->part.actual.first];
}

static void join(const struct pairing *pairing, size_t standard, size_t actual)
{
	pairing->partners[standard] = (line_index)actual;
	*owner_of(pairing, actual) = (line_index)standard;
}

/* Noise seldom changes the order of sorted lines. */
static bool pair_by_position(line_index *partners, const struct texts *texts, struct edit part)
{
	if (part.standard.count != part.actual.count)
		return false;
	for (size_t i = 0; i < part.standard.count; i++)
		if (!texts_match_at(texts, part.standard.first + i, part.actual.first + i))
			return false;
	for (size_t i = 0; i < part.standard.count; i++)
		partners[part.standard.first + i] = (line_index)(part.actual.first + i);
	return true;
}

/* Begin with identical lines, so that those left over are the ones that changed.  Returns how many
 * pairs there are. */
static size_t pair_identical(const struct pairing *pairing)
{
	const struct texts *texts = pairing->texts;
	size_t s = pairing->part.standard.first, a = pairing->part.actual.first, pairs = 0;

	while (s < range_end(pairing->part.standard) && a < range_end(pairing->part.actual)) {
		const int order =
			slice_compare(line_at(&texts->standard, s), line_at(&texts->actual, a));

		if (order == 0) {
			join(pairing, s, a);
			pairs++;
		}
		s += order <= 0;
		a += order >= 0;
	}
	return pairs;
}

static line_index take_from(const struct pairing *pairing, struct row_set *set)
{
	line_index found = NO_LINE;

	row_index_search(pairing->index, (struct row_search){ set, &found, 1, SIZE_MAX });
	return found;
}

static line_index take_free(const struct pairing *pairing)
{
	line_index found;

	do
		found = take_from(pairing, pairing->unclaimed);
	while (found != NO_LINE && *owner_of(pairing, found) != NO_LINE);
	return found;
}

/* The last line of the path takes `actual`, and each other what the next one gives up. */
static void shift_along(const struct pairing *pairing, size_t length, line_index actual)
{
	while (length > 0) {
		const line_index standard = pairing->path[--length];
		const line_index given_up = pairing->partners[standard];

		join(pairing, standard, actual);
		actual = given_up;
	}
}

static bool find_partner(struct pairing *pairing, size_t standard)
{
	size_t length = 1;
	bool is_new = true;

	pairing->path[0] = (line_index)standard;
	while (length > 0) {
		row_index_aim(pairing->index, pairing->path[length - 1]);
		line_index actual = is_new ? take_free(pairing) : NO_LINE;

		if (actual != NO_LINE) {
			shift_along(pairing, length, actual);
			pairing->has_rerouted |= length > 1;
			return true;
		}
		/* A line's own partner leads nowhere, and has been visited on the way here. */
		actual = take_from(pairing, pairing->unvisited);
		is_new = actual != NO_LINE;
		if (is_new)
			pairing->path[length++] = *owner_of(pairing, actual);
		else
			length--;
	}
	return false;
}

static bool is_too_costly(const struct pairing *pairing)
{
	return row_index_misses(pairing->index) >
	       MISSES_ALLOWED + MISSES_PER_LINE * pairing->part.standard.count;
}

/* Returns whether another round could pair more. */
static bool run_round(struct pairing *pairing)
{
	bool has_failed = false;

	row_set_refill(pairing->unvisited, pairing->index);
	pairing->has_rerouted = false;
	for (size_t s = pairing->part.standard.first; s < range_end(pairing->part.standard); s++) {
		if (pairing->partners[s] != NO_LINE || find_partner(pairing, s))
			continue;
		has_failed = true;
		if (is_too_costly(pairing))
			break;
	}
	return has_failed && pairing->has_rerouted;
}

void pair_lines(line_index *partners, const struct texts *texts, struct edit part)
{
	if (pair_by_position(partners, texts, part))
		return;
	struct arena *arena = arena_new();
	struct pairing pairing = {
		.texts = texts,
		.part = part,
		.partners = partners,
		.owners = no_lines(part.actual.count, arena),
	};

	if (pair_identical(&pairing) < MIN(part.standard.count, part.actual.count)) {
		pairing.index = row_index_new(texts, part.actual, arena);
		pairing.unclaimed = row_set_new(pairing.index, arena);
		pairing.unvisited = row_set_new(pairing.index, arena);
		pairing.path = ARENA_ARRAY(arena, line_index, part.standard.count);
		while (run_round(&pairing))
			continue;
	}
	arena_free(arena);
}
