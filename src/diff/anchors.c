/* A candidate is a window of tokens that occurs once in each run.  Windows widen until enough of
 * them are unique, so a text made of few distinct lines has anchors too.  The anchors are the
 * longest chain of candidates that keeps its order.  Where even wide windows repeat, the first of
 * each in one run is paired with the first in the other, the second with the second, and so on. */
#include "diff/anchors.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { WIDEST_WINDOW = 64, WIDENING = 4, SAMPLE_BITS = 3, FAIR_SHARE = 8 };

static const uint64_t mixer = 0x9e3779b97f4a7c15U;
static const uint32_t repeated = UINT32_MAX;

/* The places are those of a window's middle token plus one: 0 if there is none, or `repeated`. */
struct slot {
	uint32_t key, in_a, in_b;
};

struct counts {
	struct slot *slots;
	size_t size, room;
};

/* Gives the windows of a run.  Those wider than one token are sampled, by content so that both runs
 * choose alike. */
struct windows {
	struct run run;
	size_t width, end;
	uint64_t hash, leaving_weight;
};

static struct windows windows_of(struct run run, size_t width)
{
	struct windows windows = { .run = run, .width = width, .leaving_weight = 1 };

	for (size_t i = 0; i < width; i++)
		windows.leaving_weight *= mixer;
	return windows;
}

static inline bool next_window(struct windows *windows, uint32_t *key, uint32_t *place)
{
	const uint32_t *tokens = windows->run.tokens;
	const size_t width = windows->width;

	while (windows->end < windows->run.len) {
		const size_t last = windows->end++;

		if (last >= width)
			windows->hash -= tokens[last - width] * windows->leaving_weight;
		windows->hash = (windows->hash + tokens[last]) * mixer;
		const uint64_t mixed = (windows->hash ^ windows->hash >> 32) * mixer;

		if (width > 1 && (last + 1 < width || mixed >> (64 - SAMPLE_BITS) != 0))
			continue;
		*key = width == 1 ? tokens[last] : (uint32_t)(mixed >> 24);
		*place = (uint32_t)(last - width / 2 + 1);
		return true;
	}
	return false;
}

static struct slot *slot_for(const struct counts *counts, uint32_t key)
{
	size_t at = (size_t)((key * mixer >> 32) * counts->size >> 32);

	while (counts->slots[at].in_a && counts->slots[at].key != key)
		at = at + 1 == counts->size ? 0 : at + 1;
	return &counts->slots[at];
}

static struct counts counts_for(struct run a, size_t width)
{
	const size_t room = width == 1 ? a.len : (a.len >> (SAMPLE_BITS - 1)) + WIDEST_WINDOW;
	const size_t size = room + room / 3 + 1;

	return (struct counts){ xcalloc(size, sizeof(struct slot)), size, room };
}

/* Returns the number of windows. */
static size_t count_windows(struct counts *counts, struct run a, size_t width)
{
	struct windows windows = windows_of(a, width);
	size_t count = 0;

	for (uint32_t key, place; counts->room > 0 && next_window(&windows, &key, &place);
	     count++) {
		struct slot *slot = slot_for(counts, key);

		counts->room -= !slot->in_a;
		*slot = (struct slot){ key, slot->in_a ? repeated : place, 0 };
	}
	return count;
}

/* Find the candidates, in the order of `b`.  Returns the number of windows in the
 * run with fewer. */
static size_t find_candidates(struct anchors *out, struct run a, struct run b, size_t width)
{
	struct counts counts = counts_for(a, width);
	const size_t in_a = count_windows(&counts, a, width);
	struct windows windows = windows_of(b, width);
	size_t in_b = 0, kept = 0;

	/* Until all of `b` is seen, an item's `a` is its slot. */
	for (uint32_t key, place; next_window(&windows, &key, &place); in_b++) {
		struct slot *slot = slot_for(&counts, key);

		if (!slot->in_a || slot->in_a == repeated)
			continue;
		if (!slot->in_b)
			VEC_PUSH(NULL, out,
				 (struct anchor){ (uint32_t)(slot - counts.slots), place - 1 });
		slot->in_b = slot->in_b ? repeated : place;
	}
	for (size_t i = 0; i < out->len; i++) {
		const struct slot *slot = &counts.slots[out->items[i].a];
		const struct anchor anchor = { slot->in_a - 1, out->items[i].b };

		if (slot->in_b != repeated && a.tokens[anchor.a] == b.tokens[anchor.b])
			out->items[kept++] = anchor;
	}
	out->len = kept;
	free(counts.slots);
	return MIN(in_a, in_b);
}

/* Pair equal windows off in the order of their occurrence. */
static void find_ranked_pairs(struct anchors *out, struct run a, struct run b, size_t width)
{
	struct counts counts = counts_for(a, width);
	uint32_t *next_place = xcalloc(a.len + 1, sizeof(*next_place));
	struct windows windows = windows_of(a, width);
	uint32_t key, place;

	/* Here a slot holds the last place in `a`, and the first that has not been paired. */
	while (counts.room > 0 && next_window(&windows, &key, &place)) {
		struct slot *slot = slot_for(&counts, key);

		counts.room -= !slot->in_a;
		next_place[slot->in_a] = place;
		*slot = (struct slot){ key, place, slot->in_a ? slot->in_b : place };
	}
	for (windows = windows_of(b, width); next_window(&windows, &key, &place);) {
		struct slot *slot = slot_for(&counts, key);

		if (!slot->in_b || a.tokens[slot->in_b - 1] != b.tokens[place - 1])
			continue;
		VEC_PUSH(NULL, out, (struct anchor){ slot->in_b - 1, place - 1 });
		slot->in_b = next_place[slot->in_b];
	}
	free(next_place);
	free(counts.slots);
}

/* How many of the rising `values` are below `value`. */
static size_t count_below(const uint32_t *values, size_t len, uint32_t value)
{
	size_t low = 0;

	if (len == 0 || values[len - 1] < value)
		return len;
	for (; len > 1; len -= len / 2)
		low += values[low + len / 2 - 1] < value ? len / 2 : 0;
	return low;
}

/* Keep the longest chain that rises in `a` too, by patience sorting. */
static void keep_longest_chain(struct anchors *anchors)
{
	uint32_t *least_end =
		xcalloc(anchors->len + 1, sizeof(*least_end)); /* by length, less one */
	uint32_t *before =
		xcalloc(anchors->len + 1, sizeof(*before)); /* how many can precede each */
	size_t longest = 0, kept = 0;

	for (size_t i = 0; i < anchors->len; i++) {
		before[i] = (uint32_t)count_below(least_end, longest, anchors->items[i].a);
		least_end[before[i]] = anchors->items[i].a;
		longest += before[i] == longest;
	}
	for (size_t i = anchors->len; i-- > 0;) {
		if (before[i] + 1 == longest)
			longest--;
		else
			anchors->items[i].a = repeated;
	}
	for (size_t i = 0; i < anchors->len; i++)
		if (anchors->items[i].a != repeated)
			anchors->items[kept++] = anchors->items[i];
	anchors->len = kept;
	free(least_end);
	free(before);
}

/* The best chain so far, and about how many tokens it stands for. */
struct choice {
	struct anchors chain;
	size_t weight;
};

static size_t weight_of(const struct anchors *chain, size_t width)
{
	return width == 1 ? chain->len : chain->len << SAMPLE_BITS;
}

static void keep_better(struct choice *best, struct anchors chain, size_t width)
{
	if (chain.is_convincing || weight_of(&chain, width) > best->weight) {
		free(best->chain.items);
		*best = (struct choice){ chain, weight_of(&chain, width) };
	} else {
		free(chain.items);
	}
}

static void try_unique(struct choice *best, struct run a, struct run b, size_t width)
{
	struct anchors chain = { 0 };
	const size_t windows = find_candidates(&chain, a, b, width);
	const size_t unusable = windows - chain.len;

	keep_longest_chain(&chain);
	chain.is_convincing = chain.len > unusable &&
			      (width == 1 || 2 * weight_of(&chain, width) > MIN(a.len, b.len));
	keep_better(best, chain, width);
}

static void try_ranked(struct choice *best, struct run a, struct run b, size_t width)
{
	struct anchors chain = { 0 };

	find_ranked_pairs(&chain, a, b, width);
	keep_longest_chain(&chain);
	keep_better(best, chain, width);
}

struct anchors anchors_find(struct run a, struct run b)
{
	struct choice best = { 0 };

	for (size_t width = 1; width <= WIDEST_WINDOW; width *= WIDENING) {
		try_unique(&best, a, b, width);
		if (best.chain.is_convincing)
			return best.chain;
	}
	try_ranked(&best, a, b, WIDEST_WINDOW);
	/* Single tokens pair off by chance too, so they are the last resort. */
	if (best.weight < MIN(a.len, b.len) / FAIR_SHARE)
		try_ranked(&best, a, b, 1);
	return best.chain;
}
