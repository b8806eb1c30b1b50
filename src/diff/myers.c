/* The edit graph has `a` along x and `b` along y.  A step right or down costs one, and a diagonal
 * step over equal items is free.  Two fronts spread from opposite corners, one cost at a time, and
 * where they meet lies the middle of a shortest path; each half is then solved in the same way.
 * (E. Myers, "An O(ND) difference algorithm and its variations", 1986, section 4b.) */
#include "diff/myers.h"

#include <stdlib.h>

#include "base/alloc.h"

#define SPECIALIZED static inline __attribute__((always_inline))

/* The steps that a small input may take to be exact, and the bound that a large one keeps. */
enum { EXACT_WORK = 1 << 25, LEAST_BOUND = 128 };

enum direction { FORWARD = 1, BACKWARD = -1 };

struct point {
	ptrdiff_t x, y;
};

struct box {
	struct point from, to;
};

/* In coordinates that count from its own corner, so that both fronts move alike. */
struct front {
	ptrdiff_t *reach; /* the furthest x on each diagonal x - y */
	ptrdiff_t low, high; /* every other diagonal between these is up to date */
};

struct search {
	struct run a, b;
	const struct sequences *sequences;
	ptrdiff_t bound;
	struct front forward, backward;
};

size_t myers_bound(size_t items)
{
	return MAX(EXACT_WORK / (items + 1), LEAST_BOUND);
}

SPECIALIZED bool items_equal(const struct search *search, bool by_token, ptrdiff_t x, ptrdiff_t y)
{
	return by_token ?
		       search->a.tokens[x] == search->b.tokens[y] :
		       search->sequences->equal(search->sequences->context, (size_t)x, (size_t)y);
}

static struct point size_of(struct box box)
{
	return (struct point){ box.to.x - box.from.x, box.to.y - box.from.y };
}

SPECIALIZED void spread(struct search *search, bool by_token, enum direction direction,
			struct box box, ptrdiff_t cost)
{
	struct front *front = direction == FORWARD ? &search->forward : &search->backward;
	const struct point size = size_of(box);
	const struct point first =
		direction == FORWARD ? box.from : (struct point){ box.to.x - 1, box.to.y - 1 };
	const ptrdiff_t low = -cost + 2 * MAX(cost - size.y, 0);
	const ptrdiff_t high = cost - 2 * MAX(cost - size.x, 0);
	ptrdiff_t *reach = front->reach;

	reach[-cost - 1] = reach[cost + 1] = -1;
	for (ptrdiff_t k = low; k <= high; k += 2) {
		const ptrdiff_t edge = MIN(size.x, size.y + k);
		ptrdiff_t x = MAX(reach[k - 1] + 1, reach[k + 1]);

		while (x < edge && items_equal(search, by_token, first.x + direction * x,
					       first.y + direction * (x - k)))
			x++;
		reach[k] = MIN(x, edge);
	}
	front->low = low;
	front->high = high;
}

static void advance(struct search *search, enum direction direction, struct box box, ptrdiff_t cost)
{
	if (search->sequences)
		spread(search, false, direction, box, cost);
	else if (direction == FORWARD)
		spread(search, true, FORWARD, box, cost);
	else
		spread(search, true, BACKWARD, box, cost);
}

static bool fronts_meet(const struct search *search, struct box box, struct point *middle)
{
	const struct front *forward = &search->forward, *backward = &search->backward;
	const struct point size = size_of(box);
	const ptrdiff_t skew = size.x - size.y;
	const ptrdiff_t low = MAX(forward->low, skew - backward->high);

	if ((skew - backward->high - forward->low) % 2 != 0)
		return false;
	for (ptrdiff_t k = MIN(forward->high, skew - backward->low); k >= low; k -= 2) {
		const ptrdiff_t x = forward->reach[k];

		if (x + backward->reach[skew - k] >= size.x) {
			*middle = (struct point){ box.from.x + x, box.from.y + x - k };
			return true;
		}
	}
	return false;
}

static bool is_abandoned(const struct search *search)
{
	return search->sequences && search->sequences->is_abandoned &&
	       *search->sequences->is_abandoned;
}

/* False if the bound comes first, with the fronts left where they stopped. */
static bool find_middle(struct search *search, struct box box, struct point *middle)
{
	advance(search, FORWARD, box, 0);
	advance(search, BACKWARD, box, 0);
	for (ptrdiff_t cost = 1; cost <= search->bound && !is_abandoned(search); cost++) {
		advance(search, FORWARD, box, cost);
		if (fronts_meet(search, box, middle))
			return true;
		advance(search, BACKWARD, box, cost);
		if (fronts_meet(search, box, middle))
			return true;
	}
	return false;
}

/* The point of `front` that has come furthest; of equals, the one nearest the goal's diagonal. */
static struct point furthest(const struct front *front, struct point size)
{
	const ptrdiff_t skew = size.x - size.y;
	struct point best = { 0, 0 };

	for (ptrdiff_t k = front->low; k <= front->high; k += 2) {
		const struct point here = { front->reach[k], front->reach[k] - k };
		const ptrdiff_t gain = here.x + here.y - best.x - best.y;

		if (gain > 0 || (gain == 0 && labs(skew - k) < labs(skew - best.x + best.y)))
			best = here;
	}
	return best;
}

/* What is left of `box` if the best guesses of the stopped fronts are taken as right. */
static struct box past_guesses(const struct search *search, struct box box)
{
	const struct point head = furthest(&search->forward, size_of(box));
	const struct point tail = furthest(&search->backward, size_of(box));
	const struct box rest = { { box.from.x + head.x, box.from.y + head.y },
				  { box.to.x - tail.x, box.to.y - tail.y } };

	if (rest.from.x <= rest.to.x && rest.from.y <= rest.to.y)
		return rest;
	return head.x + head.y >= tail.x + tail.y ? (struct box){ rest.from, box.to } :
						    (struct box){ box.from, rest.to };
}

/* Shrink `box` by its equal ends, and tell whether both sides still have items. */
static bool trim_box(const struct search *search, struct box *box)
{
	const bool by_token = !search->sequences;
	struct point from = box->from, to = box->to;

	while (from.x < to.x && from.y < to.y && items_equal(search, by_token, from.x, from.y))
		from = (struct point){ from.x + 1, from.y + 1 };
	while (from.x < to.x && from.y < to.y && items_equal(search, by_token, to.x - 1, to.y - 1))
		to = (struct point){ to.x - 1, to.y - 1 };
	*box = (struct box){ from, to };
	return from.x < to.x && from.y < to.y;
}

/* Recursion is shallow: each box that it is given costs at most the bound, and
 * then half of that. */
static bool solve(struct search *search, struct box box, bool may_guess)
{
	while (!is_abandoned(search) && trim_box(search, &box)) {
		struct point middle;

		if (find_middle(search, box, &middle)) {
			solve(search, (struct box){ box.from, middle }, true);
			box.from = middle;
		} else if (may_guess) {
			const struct box rest = past_guesses(search, box);

			solve(search, (struct box){ box.from, rest.from }, true);
			solve(search, (struct box){ rest.to, box.to }, true);
			box = rest;
		} else {
			return false;
		}
	}
	memset(search->a.changed + box.from.x, true, (size_t)size_of(box).x);
	memset(search->b.changed + box.from.y, true, (size_t)size_of(box).y);
	return true;
}

static bool run_search(struct run a, struct run b, const struct sequences *sequences, size_t bound,
		       bool may_guess)
{
	const size_t most = MIN(bound, a.len + b.len), diagonals = 2 * most + 3;
	ptrdiff_t *reach = xreallocarray(NULL, 2 * diagonals, sizeof(*reach));
	struct search search = {
		.a = a,
		.b = b,
		.sequences = sequences,
		.bound = (ptrdiff_t)most,
		.forward.reach = reach + most + 1,
		.backward.reach = reach + diagonals + most + 1,
	};
	const bool solved = solve(
		&search, (struct box){ .to = { (ptrdiff_t)a.len, (ptrdiff_t)b.len } }, may_guess);

	free(reach);
	return solved;
}

bool myers_exact(struct run a, struct run b, size_t bound)
{
	return run_search(a, b, NULL, bound, false);
}

void myers_bounded(struct run a, struct run b, const struct sequences *sequences, size_t bound)
{
	run_search(a, b, sequences, bound, true);
}

static size_t flagged_from(struct run run, size_t first)
{
	size_t end = first;

	while (end < run.len && run.changed[end])
		end++;
	return end - first;
}

bool next_edit(struct edit *edit, struct run a, struct run b)
{
	size_t x = edit->standard.first + edit->standard.count;
	size_t y = edit->actual.first + edit->actual.count;

	for (; x < a.len && y < b.len && !a.changed[x] && !b.changed[y]; x++)
		y++;
	*edit = (struct edit){ { x, flagged_from(a, x) }, { y, flagged_from(b, y) } };
	return x < a.len || y < b.len;
}
