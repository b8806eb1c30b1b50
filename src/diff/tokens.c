/* Equal ends are trimmed and tokens without a partner are set aside, neither of which costs the
 * diff anything.  What is left is searched exactly if that is within the bound.  If not, anchors
 * cut it into pieces that are treated in the same way. */
#include "diff/tokens.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "diff/anchors.h"

/* How often a piece may be cut again. */
enum { ANCHOR_LEVELS = 2 };

struct aligner {
	uint32_t *seen; /* for each token, the `stamp` at which it was last met */
	uint32_t stamp;
	size_t bound;
};

static void align(struct aligner *aligner, struct run a, struct run b, unsigned levels);

static struct run run_between(struct run run, size_t start, size_t end)
{
	return (struct run){ run.tokens + start, run.changed + start, end - start };
}

static void trim_equal_ends(struct run *a, struct run *b)
{
	const size_t most = MIN(a->len, b->len);
	size_t head = 0, tail = 0;

	while (head < most && a->tokens[head] == b->tokens[head])
		head++;
	while (head + tail < most && a->tokens[a->len - 1 - tail] == b->tokens[b->len - 1 - tail])
		tail++;
	*a = run_between(*a, head, a->len - tail);
	*b = run_between(*b, head, b->len - tail);
}

/* Returns the stamp that the tokens in both runs now have, and no others. */
static uint32_t stamp_shared(struct aligner *aligner, struct run a, struct run b)
{
	const uint32_t in_a = ++aligner->stamp, in_both = ++aligner->stamp;

	for (size_t i = 0; i < a.len; i++)
		aligner->seen[a.tokens[i]] = in_a;
	for (size_t i = 0; i < b.len; i++)
		if (aligner->seen[b.tokens[i]] == in_a)
			aligner->seen[b.tokens[i]] = in_both;
	return in_both;
}

/* Flag the tokens that lack `stamp`, and give the others, closed up and with flags of their own. */
static struct run set_aside(const struct aligner *aligner, struct run run, uint32_t stamp)
{
	size_t kept = 0;

	for (size_t i = 0; i < run.len; i++) {
		const uint32_t token = run.tokens[i];
		const bool is_shared = aligner->seen[token] == stamp;

		run.changed[i] = !is_shared;
		run.tokens[kept] = token;
		kept += is_shared;
	}
	return (struct run){ run.tokens, xcalloc(kept + 1, sizeof(bool)), kept };
}

/* Give `run` the flags of what set_aside() kept, and free them. */
static void put_back(struct run run, struct run kept)
{
	for (size_t i = 0, next = 0; i < run.len; i++) {
		const bool was_kept = !run.changed[i];

		run.changed[i] = !was_kept || kept.changed[next];
		next += was_kept;
	}
	free(kept.changed);
}

static void align_between(struct aligner *aligner, struct run a, struct run b,
			  const struct anchors *anchors, unsigned levels)
{
	size_t x = 0, y = 0;

	for (size_t i = 0; i < anchors->len; i++) {
		const struct anchor anchor = anchors->items[i];

		align(aligner, run_between(a, x, anchor.a), run_between(b, y, anchor.b), levels);
		x = anchor.a + 1;
		y = anchor.b + 1;
	}
	align(aligner, run_between(a, x, a.len), run_between(b, y, b.len), levels);
}

static size_t count_changed(struct run run)
{
	size_t count = 0;

	for (size_t i = 0; i < run.len; i++)
		count += run.changed[i];
	return count;
}

/* A few anchors may be lines that moved, and lead astray; so keep the better of both ways. */
static void align_both_ways(struct aligner *aligner, struct run a, struct run b,
			    const struct anchors *anchors, unsigned levels)
{
	bool *flags = xcalloc(a.len + b.len, sizeof(bool));
	const struct run anchored_a = { a.tokens, flags, a.len };
	const struct run anchored_b = { b.tokens, flags + a.len, b.len };

	myers_bounded(a, b, NULL, aligner->bound);
	align_between(aligner, anchored_a, anchored_b, anchors, levels);
	if (count_changed(anchored_a) < count_changed(a)) {
		memcpy(a.changed, anchored_a.changed, a.len);
		memcpy(b.changed, anchored_b.changed, b.len);
	}
	free(flags);
}

static void align_costly(struct aligner *aligner, struct run a, struct run b, unsigned levels)
{
	const struct anchors anchors = levels > 0 ? anchors_find(a, b) : (struct anchors){ 0 };

	if (anchors.len == 0)
		myers_bounded(a, b, NULL, aligner->bound);
	else if (anchors.is_convincing)
		align_between(aligner, a, b, &anchors, levels - 1);
	else
		align_both_ways(aligner, a, b, &anchors, levels - 1);
	free(anchors.items);
}

static void align(struct aligner *aligner, struct run a, struct run b, unsigned levels)
{
	trim_equal_ends(&a, &b);
	if (a.len == 0 || b.len == 0) {
		memset(a.changed, true, a.len);
		memset(b.changed, true, b.len);
		return;
	}
	const uint32_t shared = stamp_shared(aligner, a, b);
	const struct run kept_a = set_aside(aligner, a, shared);
	const struct run kept_b = set_aside(aligner, b, shared);

	if (!myers_exact(kept_a, kept_b, aligner->bound))
		align_costly(aligner, kept_a, kept_b, levels);
	put_back(a, kept_a);
	put_back(b, kept_b);
}

void tokens_diff(struct run a, struct run b, size_t distinct, size_t bound)
{
	struct aligner aligner = { .seen = xcalloc(distinct, sizeof(uint32_t)), .bound = bound };

	align(&aligner, a, b, ANCHOR_LEVELS);
	free(aligner.seen);
}
