/* Lines are first paired greedily.  Then trees of alternating paths grow breadth first from all the
 * standard lines that are left, and each tree that reaches a free line gains a pair.  The edges are
 * never listed, since they may be quadratically many: the index finds those to unvisited lines. */
#include "compare/text/pairing.h"

#include "compare/text/row_index.h"

enum {
	/* How many of the index's suggestions may turn out not to match. */
	MISSES_ALLOWED = 1 << 20,
	MISSES_PER_LINE = 16,
	SEARCH_BATCH = 16,
	STRIDE = 64,
	LOOKAHEAD = 8,
};

/* A standard line in a tree. */
struct branch {
	line_index line, root;
	line_index parent; /* the branch that could take its partner, or NO_LINE */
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
	bool is_wary; /* an edge of the forest has proved false, so each is now tested as it is
			 found */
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

			if (order == 0 || (!only_identical && texts_match_at(texts, s, a)))
				join(pairing, s, a);
			else if (order < 0)
				s++;
			else
				a++;
		}
	}
}

static bool take_free_line(struct pairing *pairing, size_t standard)
{
	line_index found;

	row_index_aim(pairing->index, standard);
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

/* False if it met a path that is not what the index took it for. */
static bool extend_branch(struct pairing *pairing, size_t branch)
{
	const line_index root = pairing->forest[branch].root;
	line_index found[SEARCH_BATCH];
	const struct row_search search = { pairing->unvisited, found, SEARCH_BATCH, SIZE_MAX,
					   !pairing->is_wary };

	row_index_aim(pairing->index, pairing->forest[branch].line);
	for (size_t count = SEARCH_BATCH; count == SEARCH_BATCH;) {
		count = row_index_search(pairing->index, search);
		for (size_t i = 0; i < count; i++) {
			const line_index owner = *owner_of(pairing, found[i]);

			if (owner == NO_LINE) {
				if (!pairing->is_wary && !is_true_path(pairing, branch, found[i]))
					return false;
				shift_to_root(pairing, branch, found[i]);
				return true;
			}
			pairing->forest[pairing->branches++] =
				(struct branch){ owner, root, (line_index)branch };
		}
	}
	return true;
}

static void prefetch_branches(const struct pairing *pairing, size_t next)
{
	const struct lines *const lines = &pairing->texts->standard;

	if (next + 2 * (size_t)LOOKAHEAD < pairing->branches) {
		__builtin_prefetch(
			&lines->starts[pairing->forest[next + 2 * (size_t)LOOKAHEAD].line]);
		__builtin_prefetch(line_at(lines, pairing->forest[next + LOOKAHEAD].line).ptr);
	}
}

/* Grow trees from the free lines among `roots`.  If that gains no pair, they can never have one. */
static bool grow_forest(struct pairing *pairing, struct item_range roots)
{
	const size_t pairs = pairing->pairs;

	row_set_refill(pairing->unvisited, pairing->index);
	pairing->branches = 0;
	for (line_index s = (line_index)roots.first; s < range_end(roots); s++)
		if (pairing->partners[s] == NO_LINE)
			pairing->forest[pairing->branches++] = (struct branch){ s, s, NO_LINE };
	for (size_t branch = 0; branch < pairing->branches; branch++) {
		prefetch_branches(pairing, branch);
		if (pairing->partners[pairing->forest[branch].root] == NO_LINE &&
		    !extend_branch(pairing, branch)) {
			pairing->is_wary = true;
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

static void pair_by_index(struct pairing *pairing, struct arena *arena)
{
	const struct edit part = pairing->part;

	pairing->index = row_index_new(pairing->texts, part.actual, arena);
	pairing->unclaimed = row_set_new(pairing->index, arena);
	pairing->unvisited = row_set_new(pairing->index, arena);
	pairing->forest = ARENA_ARRAY(arena, struct branch, part.standard.count);
	for (bool goes_on = pair_greedily(pairing); goes_on && !is_complete(pairing);)
		goes_on = grow_forest(pairing, part.standard);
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
	if (!is_complete(&pairing))
		pair_by_index(&pairing, arena);
	arena_free(arena);
}
