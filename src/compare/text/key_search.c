/* The actual lines are sorted by a key, so that all that a standard line could match lie
 * in one short run. */
#include "compare/text/key_search.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/machine.h"
#include "compare/text/row_point.h"

enum {
	/* Passing over an entry costs 1. */
	COST_OF_TEST = 64,
	BUDGET_PER_LINE = 4 * COST_OF_TEST,
	SPARE_BUDGET = 1 << 20,
	MAX_TESTS = 1 << 14, /* for one line */
	RADIX_BITS = 11,
	RADIX = 1 << RADIX_BITS,
	BATCH = 16,
};

struct entry {
	uint64_t key;
	float check;
	line_index line;
};

struct key_search {
	const struct texts *texts;
	struct edit part;
	struct found_partners out;
	struct entry *entries;
	size_t workers;
	atomic_bool has_given_up;
};

static struct item_range share_of(struct item_range lines, size_t index, size_t count)
{
	const size_t first = lines.count * index / count;

	return (struct item_range){ lines.first + first,
				    lines.count * (index + 1) / count - first };
}

static void enter_share(void *context, size_t worker)
{
	const struct key_search *const search = context;
	const struct item_range share = share_of(search->part.actual, worker, search->workers);

	for (size_t line = share.first; line < range_end(share); line++) {
		const struct row_key key =
			row_key(search->texts->matcher, line_at(&search->texts->actual, line));

		search->entries[line - search->part.actual.first] =
			(struct entry){ key.key, key.check, (line_index)line };
	}
}

/* By radix, which takes a tenth of qsort()'s time.  It frees `entries` or returns them. */
static struct entry *sorted_by_key(struct entry *entries, size_t count)
{
	struct entry *moved = xreallocarray(NULL, count, sizeof(*moved));
	uint64_t varying = 0;

	for (size_t i = 0; i < count; i++)
		varying |= entries[i].key ^ entries[0].key;
	for (unsigned shift = 0; varying; varying >>= RADIX_BITS, shift += RADIX_BITS) {
		struct entry *const from = entries;
		line_index places[RADIX + 1] = { 0 };

		for (size_t i = 0; i < count; i++)
			places[(from[i].key >> shift) % RADIX + 1]++;
		for (size_t digit = 1; digit < RADIX; digit++)
			places[digit] += places[digit - 1];
		for (size_t i = 0; i < count; i++)
			moved[places[(from[i].key >> shift) % RADIX]++] = from[i];
		entries = moved;
		moved = from;
	}
	free(moved);
	return entries;
}

/* A standard line on its way through the search by key. */
struct probe {
	struct key_range range;
	const struct entry *first; /* with a key that is not below the range */
};

/* The searches go side by side, as they mostly wait for memory. */
static void find_runs(struct probe *probes, size_t count, const struct key_search *search)
{
	for (size_t left = search->part.actual.count; left > 0; left /= 2)
		for (struct probe *probe = probes; probe < probes + count; probe++)
			probe->first += (probe->first[left / 2].key < probe->range.low.key) *
					(left - left / 2);
}

static line_index test_run(const struct key_search *search, size_t standard,
			   const struct probe *probe, size_t *cost)
{
	const struct entry *const end = search->entries + search->part.actual.count;
	const struct entry *entry = probe->first;
	line_index candidate = NO_LINE;
	size_t tests = 0;

	/* A long run is no reason to give up: a large table has a few rows whose numbers cancel. */
	for (; entry < end && entry->key <= probe->range.high.key; entry++) {
		bool *const is_wanted =
			&search->out.is_wanted[entry->line - search->part.actual.first];

		if ((entry->check < probe->range.low.check) |
			    (entry->check > probe->range.high.check) ||
		    (candidate == SEVERAL_LINES && __atomic_load_n(is_wanted, __ATOMIC_RELAXED)))
			continue;
		if (++tests > MAX_TESTS) {
			*cost = SIZE_MAX / 2;
			return NO_LINE;
		}
		if (texts_match_at(search->texts, standard, entry->line)) {
			candidate = candidate == NO_LINE ? entry->line : SEVERAL_LINES;
			__atomic_store_n(is_wanted, true, __ATOMIC_RELAXED);
		} else {
			*cost += COST_OF_TEST;
		}
	}
	*cost += (size_t)(entry - probe->first);
	return candidate;
}

/* Returns the cost. */
static size_t search_batch(const struct key_search *search, struct item_range lines)
{
	const struct texts *const texts = search->texts;
	struct probe probes[BATCH];
	size_t cost = 0;

	for (size_t i = 0; i < lines.count; i++)
		probes[i] =
			(struct probe){ row_key_range(texts->matcher,
						      coverage_at(texts, lines.first + i),
						      line_at(&texts->standard, lines.first + i)),
					search->entries };
	find_runs(probes, lines.count, search);
	for (size_t i = 0; i < lines.count && cost < SIZE_MAX / 2; i++)
		search->out.of_standard[lines.first + i - search->part.standard.first] =
			test_run(search, lines.first + i, &probes[i], &cost);
	return cost;
}

static void search_share(void *context, size_t worker)
{
	struct key_search *const search = context;
	const struct item_range share = share_of(search->part.standard, worker, search->workers);
	size_t cost = 0;

	for (size_t done = 0; done < share.count && !search->has_given_up; done += BATCH) {
		cost += search_batch(search,
				     (struct item_range){ share.first + done,
							  MIN(share.count - done, (size_t)BATCH) });
		if (cost > SPARE_BUDGET + BUDGET_PER_LINE * done)
			search->has_given_up = true;
	}
}

bool search_by_key(struct found_partners out, const struct texts *texts, struct edit part)
{
	struct key_search search = {
		texts, part, out, xreallocarray(NULL, part.actual.count, sizeof(struct entry)),
		workers_for_rows(MAX(part.standard.count, part.actual.count))
	};

	run_in_parallel(enter_share, &search, search.workers);
	search.entries = sorted_by_key(search.entries, part.actual.count);
	run_in_parallel(search_share, &search, search.workers);
	free(search.entries);
	return !search.has_given_up;
}
