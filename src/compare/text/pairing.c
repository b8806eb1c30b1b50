/* Lines are first paired greedily, or by rank if they are dense.  Then trees of alternating paths
 * grow breadth first from all the standard lines that are left, and each tree that reaches a free
 * line gains a pair.  The edges are listed only where they are few, since they may be quadratically
 * many: elsewhere the index finds those to unvisited lines. */
#include "compare/text/pairing.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "compare/text/key_search.h"
#include "compare/text/row_index.h"

enum {
	/* How many of the index's suggestions may turn out not to match. */
	MISSES_ALLOWED = 1 << 20,
	MISSES_PER_LINE = 16,
	SEARCH_BATCH = 16,
	MAX_LISTED = 128, /* edges of one line */
	MEAN_LISTED = 56, /* over all lines, which bounds the memory */
	STRIDE = 64,
	LOOKAHEAD = 8,
	SAMPLE_LINES = 16,
	DENSE_EDGES = 32, /* with fewer, pairing by rank gains nothing */
	/* Once it is known that not all lines can be paired, forests grow only while they are cheap
	 * or the diff would be short enough to read. */
	CHEAP_BRANCHES = 1 << 18,
	MAX_READABLE_LINES = 256,
};

/* A standard line in a tree. */
struct branch {
	line_index line, root;
	line_index parent; /* the branch that could take its partner, or NO_LINE */
};

/* Where a standard line's edges are listed.  Zeroed until they are sought. */
struct edges {
	uint32_t first;
	uint8_t count;
	bool is_known, are_too_many;
};

struct pairing {
	const struct texts *texts;
	struct edit part;
	line_index *partners;
	line_index *owners; /* of each actual line in the part */
	size_t pairs;
	struct row_index *index;
	struct row_set *unclaimed, *unvisited;
	struct branch *forest; /* in the order of growth */
	size_t branches;
	bool *is_visited; /* for each actual line in the part */
	struct edges *edges; /* for each standard line in the part, once that pays */
	struct {
		VEC_OF(line_index);
	} ends; /* of the listed edges, untested */
	bool tests_each_edge; /* as it is found, since one in the forest has proved false */
};

static line_index *owner_of(const struct pairing *pairing, size_t actual)
{
	return &pairing->owners[actual - pairing->part.actual.first];
}

static void join(struct pairing *pairing, size_t standard, size_t actual)
{
	pairing->pairs += pairing->partners[standard] == NO_LINE;
	pairing->partners[standard] = (line_index)actual;
	*owner_of(pairing, actual) = (line_index)standard;
}

static bool is_complete(const struct pairing *pairing)
{
	return pairing->pairs == MIN(pairing->part.standard.count, pairing->part.actual.count);
}

/* Walk the free lines of both sides in their sorted order, and pair those that meet. */
static void pair_neighbours(struct pairing *pairing, bool only_identical)
{
	const struct texts *texts = pairing->texts;
	size_t s = pairing->part.standard.first, a = pairing->part.actual.first;

	while (s < range_end(pairing->part.standard) && a < range_end(pairing->part.actual)) {
		if (pairing->partners[s] != NO_LINE) {
			s++;
		} else if (*owner_of(pairing, a) != NO_LINE) {
			a++;
		} else {
			const int order = slice_compare(line_at(&texts->standard, s),
							line_at(&texts->actual, a));

			if ((order == 0 && !has_flipped_part(coverage_at(texts, s))) ||
			    (!only_identical && texts_match_at(texts, s, a)))
				join(pairing, s, a);
			else if (order < 0)
				s++;
			else
				a++;
		}
	}
}

/* Whether all that is free on one side is a single line that matches nothing, so that no pairing
 * could be larger.  Trying each line once costs less than any index. */
static bool lacks_only_a_stray(const struct pairing *pairing)
{
	const struct edit part = pairing->part;
	size_t s = part.standard.first, a = part.actual.first;
	bool is_standard_stray = pairing->pairs + 1 == part.standard.count;
	bool is_actual_stray = pairing->pairs + 1 == part.actual.count;

	while (is_standard_stray && pairing->partners[s] != NO_LINE)
		s++;
	while (is_actual_stray && *owner_of(pairing, a) != NO_LINE)
		a++;
	for (size_t i = 0; is_standard_stray && i < part.actual.count; i++)
		is_standard_stray = !texts_match_at(pairing->texts, s, part.actual.first + i);
	if (is_standard_stray)
		return true;
	for (size_t i = 0; is_actual_stray && i < part.standard.count; i++)
		is_actual_stray = !texts_match_at(pairing->texts, part.standard.first + i, a);
	return is_actual_stray;
}

/* Where no standard line has a choice, no pairing could be larger than this.  False otherwise. */
static bool pair_only_candidates(struct pairing *pairing)
{
	const struct edit part = pairing->part;
	struct arena *const arena = arena_new();
	const struct found_partners found = { ARENA_ARRAY(arena, line_index, part.standard.count),
					      ARENA_ARRAY(arena, bool, part.actual.count) };
	const bool is_sieved = search_by_key(found, pairing->texts, part);
	bool has_choice = false;

	for (size_t i = 0; is_sieved && i < part.standard.count; i++) {
		const line_index candidate = found.of_standard[i];

		has_choice |= candidate == SEVERAL_LINES;
		if (candidate < SEVERAL_LINES && *owner_of(pairing, candidate) == NO_LINE)
			join(pairing, part.standard.first + i, candidate);
	}
	arena_free(arena);
	return is_sieved && !has_choice;
}

static bool take_free_line(struct pairing *pairing, size_t standard)
{
	line_index found;

	row_index_set_target(pairing->index, standard);
	while (row_index_search(pairing->index,
				(struct row_search){ pairing->unclaimed, &found, 1, SIZE_MAX }))
		if (*owner_of(pairing, found) == NO_LINE) {
			join(pairing, standard, found);
			return true;
		}
	return false;
}

/* A branch takes `actual`, and each one on the way to the root what its child gives up. */
static void shift_to_root(struct pairing *pairing, size_t branch, line_index actual)
{
	for (; branch != NO_LINE; branch = pairing->forest[branch].parent) {
		const line_index standard = pairing->forest[branch].line;
		const line_index given_up = pairing->partners[standard];

		join(pairing, standard, actual);
		actual = given_up;
	}
}

static bool is_true_path(const struct pairing *pairing, size_t branch, line_index actual)
{
	for (; branch != NO_LINE; branch = pairing->forest[branch].parent) {
		if (!texts_match_at(pairing->texts, pairing->forest[branch].line, actual))
			return false;
		actual = pairing->partners[pairing->forest[branch].line];
	}
	return true;
}

enum growth { GROWTH_GOES_ON, GROWTH_GAINED, GROWTH_FALSE_EDGE };

/* Follow edges that the index has given.  They are untested, unless `tests_each_edge` is set. */
static enum growth follow_edges(struct pairing *pairing, size_t branch, const line_index *ends,
				size_t count)
{
	const line_index root = pairing->forest[branch].root;

	for (size_t i = 0; i < count; i++) {
		bool *const is_visited = &pairing->is_visited[ends[i] - pairing->part.actual.first];

		if (*is_visited)
			continue;
		*is_visited = true;
		const line_index owner = *owner_of(pairing, ends[i]);

		if (owner != NO_LINE) {
			pairing->forest[pairing->branches++] =
				(struct branch){ owner, root, (line_index)branch };
			continue;
		}
		if (!pairing->tests_each_edge && !is_true_path(pairing, branch, ends[i]))
			return GROWTH_FALSE_EDGE;
		shift_to_root(pairing, branch, ends[i]);
		return GROWTH_GAINED;
	}
	return GROWTH_GOES_ON;
}

/* NULL if the index has to be asked. */
static const struct edges *listed_edges(struct pairing *pairing, line_index standard)
{
	if (!pairing->edges || pairing->tests_each_edge || pairing->ends.len > UINT32_MAX)
		return NULL;
	struct edges *const edges = &pairing->edges[standard - pairing->part.standard.first];

	if (!edges->is_known) {
		if (pairing->ends.len > MEAN_LISTED * pairing->part.standard.count)
			return NULL;
		VEC_RESERVE(NULL, &pairing->ends, MAX_LISTED);
		row_index_set_target(pairing->index, standard);
		const size_t count = row_index_search(
			pairing->index,
			(struct row_search){ NULL, pairing->ends.items + pairing->ends.len,
					     MAX_LISTED, SIZE_MAX, true });

		*edges = (struct edges){ (uint32_t)pairing->ends.len, (uint8_t)count, true,
					 count == MAX_LISTED };
		pairing->ends.len += edges->are_too_many ? 0 : count;
	}
	return edges->are_too_many ? NULL : edges;
}

static enum growth extend_branch(struct pairing *pairing, size_t branch)
{
	const struct edges *const edges = listed_edges(pairing, pairing->forest[branch].line);
	line_index found[SEARCH_BATCH];
	const struct row_search search = { pairing->unvisited, found, SEARCH_BATCH, SIZE_MAX,
					   !pairing->tests_each_edge };
	enum growth growth = GROWTH_GOES_ON;

	if (edges)
		return follow_edges(pairing, branch, pairing->ends.items + edges->first,
				    edges->count);
	row_index_set_target(pairing->index, pairing->forest[branch].line);
	for (size_t count = SEARCH_BATCH; count == SEARCH_BATCH && growth == GROWTH_GOES_ON;) {
		count = row_index_search(pairing->index, search);
		growth = follow_edges(pairing, branch, found, count);
	}
	return growth;
}

static void prefetch_branches(const struct pairing *pairing, size_t next)
{
	const struct lines *const lines = &pairing->texts->standard;

	if (next + LOOKAHEAD >= pairing->branches)
		return;
	const line_index soon = pairing->forest[next + LOOKAHEAD].line;
	const struct edges *const edges =
		pairing->edges ? &pairing->edges[soon - pairing->part.standard.first] : NULL;

	if (edges && edges->is_known)
		__builtin_prefetch(pairing->ends.items + edges->first);
	else
		__builtin_prefetch(line_at(lines, soon).ptr);
}

/* Grow trees from the free lines among `roots`.  If that gains no pair, they can never have one. */
static bool grow_forest(struct pairing *pairing, struct item_range roots)
{
	const size_t pairs = pairing->pairs;

	row_set_refill(pairing->unvisited, pairing->index);
	memset(pairing->is_visited, false, pairing->part.actual.count);
	pairing->branches = 0;
	for (line_index s = (line_index)roots.first; s < range_end(roots); s++)
		if (pairing->partners[s] == NO_LINE)
			pairing->forest[pairing->branches++] = (struct branch){ s, s, NO_LINE };
	for (size_t branch = 0; branch < pairing->branches; branch++) {
		prefetch_branches(pairing, branch);
		if (pairing->partners[pairing->forest[branch].root] == NO_LINE &&
		    extend_branch(pairing, branch) == GROWTH_FALSE_EDGE) {
			pairing->tests_each_edge = true;
			return grow_forest(pairing, roots) || pairing->pairs > pairs;
		}
	}
	return pairing->pairs > pairs;
}

static bool is_too_costly(const struct pairing *pairing)
{
	return row_index_misses(pairing->index) >
	       MISSES_ALLOWED + MISSES_PER_LINE * pairing->part.standard.count;
}

/* Lines take turns in strides: in sorted order they would push the free ones to one far side.
 * False if it gave up. */
static bool pair_greedily(struct pairing *pairing)
{
	const struct item_range lines = pairing->part.standard;

	for (size_t start = 0; start < STRIDE; start++)
		for (size_t s = lines.first + start; s < range_end(lines); s += STRIDE)
			if (pairing->partners[s] == NO_LINE && !take_free_line(pairing, s) &&
			    is_too_costly(pairing) &&
			    !grow_forest(pairing, (struct item_range){ s, 1 }))
				return false;
	return true;
}

/* Whether most lines are free, and most have many edges. */
static bool is_dense(const struct pairing *pairing)
{
	const struct item_range lines = pairing->part.standard;
	line_index found[DENSE_EDGES];
	const struct row_search search = { NULL, found, DENSE_EDGES, SIZE_MAX, true };
	size_t crowded = 0;

	if (pairing->pairs >= lines.count / 2)
		return false;
	for (size_t i = 0; i < SAMPLE_LINES; i++) {
		row_index_set_target(pairing->index, lines.first + lines.count * i / SAMPLE_LINES);
		crowded += row_index_search(pairing->index, search) == DENSE_EDGES;
	}
	return crowded > SAMPLE_LINES / 2;
}

/* There, pairing each line with a near one leaves the free lines of the two sides far apart, and
 * each forest then gains little.  Pairing by rank leaves them close together. */
static void pair_by_rank(struct pairing *pairing, struct arena *arena)
{
	const struct edit part = pairing->part;
	const uint32_t *const homes = row_index_deal(pairing->index, part.standard, arena);

	pairing->pairs = 0;
	for (size_t i = 0; i < part.standard.count; i++)
		pairing->partners[part.standard.first + i] = NO_LINE;
	for (size_t i = 0; i < part.actual.count; i++)
		pairing->owners[i] = NO_LINE;
	pair_neighbours(pairing, true);
	for (size_t s = part.standard.first; s < range_end(part.standard); s++) {
		if (pairing->partners[s] != NO_LINE)
			continue;
		line_index found;

		row_index_set_target(pairing->index, s);
		do
			found = row_index_take_at_home(pairing->index, pairing->unclaimed,
						       homes[s - part.standard.first]);
		while (found != NO_LINE && *owner_of(pairing, found) != NO_LINE);
		if (found != NO_LINE)
			join(pairing, s, found);
	}
}

/* The free line whose tree in the latest forest is the smallest, so the likeliest to stay free. */
static line_index most_confined_root(const struct pairing *pairing)
{
	const struct item_range lines = pairing->part.standard;
	line_index *const sizes = xcalloc(lines.count, sizeof(*sizes));
	line_index best = NO_LINE;

	for (size_t i = 0; i < pairing->branches; i++)
		sizes[pairing->forest[i].root - lines.first]++;
	for (line_index s = (line_index)lines.first; s < range_end(lines); s++)
		if (pairing->partners[s] == NO_LINE &&
		    (best == NO_LINE || sizes[s - lines.first] < sizes[best - lines.first]))
			best = s;
	free(sizes);
	return best;
}

/* Whether many lines are free, and one is proved to be left over in any pairing. */
static bool is_clear_failure(struct pairing *pairing)
{
	const struct edit part = pairing->part;

	if (MIN(part.standard.count, part.actual.count) - pairing->pairs <= MAX_READABLE_LINES)
		return false;
	return part.standard.count != part.actual.count ||
	       !grow_forest(pairing, (struct item_range){ most_confined_root(pairing), 1 });
}

static void pair_by_index(struct pairing *pairing, struct arena *arena)
{
	const struct edit part = pairing->part;
	size_t grown = 0, next_trial = CHEAP_BRANCHES;

	pairing->index = row_index_new(pairing->texts, part.actual, arena);
	pairing->unclaimed = row_set_new(pairing->index, arena);
	pairing->unvisited = row_set_new(pairing->index, arena);
	pairing->is_visited = ARENA_ARRAY(arena, bool, part.actual.count);
	pairing->forest = ARENA_ARRAY(arena, struct branch, part.standard.count);
	if (is_dense(pairing))
		pair_by_rank(pairing, arena);
	for (bool goes_on = pair_greedily(pairing); goes_on && !is_complete(pairing);) {
		goes_on = grow_forest(pairing, part.standard);
		grown += pairing->branches;
		/* Once the forests go over the same ground again, it pays to list the edges. */
		if (!pairing->edges && grown >= part.standard.count)
			pairing->edges = ARENA_ARRAY(arena, struct edges, part.standard.count);
		if (goes_on && grown >= next_trial) {
			goes_on = !is_clear_failure(pairing);
			next_trial = 2 * grown;
		}
	}
	free(pairing->ends.items);
}

void pair_lines(line_index *partners, const struct texts *texts, struct edit part)
{
	/* Noise seldom changes the order of sorted lines. */
	if (match_by_position(texts, part)) {
		for (size_t i = 0; i < part.standard.count; i++)
			partners[part.standard.first + i] = (line_index)(part.actual.first + i);
		return;
	}
	struct arena *arena = arena_new();
	struct pairing pairing = {
		.texts = texts,
		.part = part,
		.partners = partners,
		.owners = no_lines(part.actual.count, arena),
	};

	/* Identical lines go first, so that those left over are the ones that changed. */
	pair_neighbours(&pairing, true);
	pair_neighbours(&pairing, false);
	if (!is_complete(&pairing) && !lacks_only_a_stray(&pairing) &&
	    !pair_only_candidates(&pairing) && !is_complete(&pairing))
		pair_by_index(&pairing, arena);
	arena_free(arena);
}
