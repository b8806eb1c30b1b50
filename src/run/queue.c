#include "run/queue.h"

#include "model/history.h"

/* Quicker cases keep their order, which is the one that reports wait for. */
static const double least_ranked_seconds = 0.05;

struct queue_entry {
	size_t waits_for;
	struct indexes followers;
	double seconds; /* that it and the longest chain of its followers are expected to take */
};

static bool goes_before(const struct queue *queue, size_t a, size_t b)
{
	const double first = queue->entries[a].seconds, second = queue->entries[b].seconds;

	return first > second || (first >= second && a < b);
}

static void push(struct queue *queue, size_t index)
{
	struct indexes *heap = &queue->ready;
	size_t at = heap->len++;

	for (; at > 0 && goes_before(queue, index, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = index;
}

void queue_pop(struct queue *queue)
{
	struct indexes *heap = &queue->ready;
	const size_t last = heap->items[--heap->len];
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < heap->len; at = child) {
		child += child + 1 < heap->len &&
			 goes_before(queue, heap->items[child + 1], heap->items[child]);
		if (goes_before(queue, last, heap->items[child]))
			break;
		heap->items[at] = heap->items[child];
	}
	heap->items[at] = last;
}

bool queue_peek(const struct queue *queue, size_t *index)
{
	*index = queue->ready.len ? queue->ready.items[0] : 0;
	return queue->ready.len > 0;
}

bool queue_release(struct queue *queue, size_t index)
{
	const struct indexes *followers = &queue->entries[index].followers;

	for (size_t i = 0; i < followers->len; i++)
		if (--queue->entries[followers->items[i]].waits_for == 0)
			push(queue, followers->items[i]);
	return followers->len > 0;
}

static void follow(struct queue *queue, struct queue_entry *earlier, size_t index,
		   struct arena *arena)
{
	VEC_PUSH(arena, &earlier->followers, index);
	queue->entries[index].waits_for++;
}

static void follow_ids(struct queue *queue, const struct collector *collector,
		       const struct strings *ids, size_t index, struct arena *arena)
{
	size_t earlier;

	for (size_t i = 0; i < ids->len; i++)
		if (collector_find(collector, ids->items[i], &earlier))
			follow(queue, &queue->entries[earlier], index, arena);
}

/* One job takes as long in any order, and then users may rely on the suite's own. */
static bool gains_by_ranking(const struct collector *collector)
{
	const struct run_options *options = collector->options;

	return options->context.directory && options->jobs > 1 &&
	       collector->cases->len > options->jobs;
}

/* A history that cannot be read only costs time. */
static void read_durations(struct queue *queue, const struct collector *collector)
{
	struct arena *arena = arena_new();
	struct results latest = { 0 };
	struct error ignored;
	size_t index;

	history_latest(&latest, collector->options->context.root, arena, &ignored);
	for (size_t i = 0; i < latest.len; i++)
		if (latest.items[i]->seconds >= least_ranked_seconds &&
		    collector_find(collector, latest.items[i]->id, &index))
			queue->entries[index].seconds = latest.items[i]->seconds;
	arena_free(arena);
}

/* A quick case that a long one waits for is as urgent as that one.  One pass is exact where
 * followers come later in the suite, as they mostly do. */
static void add_followers_durations(struct queue *queue, size_t count)
{
	for (size_t i = count; i-- > 0;) {
		struct queue_entry *entry = &queue->entries[i];
		double longest = 0;

		for (size_t j = 0; j < entry->followers.len; j++)
			longest = MAX(longest, queue->entries[entry->followers.items[j]].seconds);
		entry->seconds += longest;
	}
}

void queue_init(struct queue *out, const struct collector *collector, struct arena *arena)
{
	const struct cases *cases = collector->cases;
	struct map last_with_lock = { 0 };

	*out = (struct queue){ .entries = ARENA_ARRAY(arena, struct queue_entry, cases->len) };
	VEC_RESERVE(arena, &out->ready, cases->len);
	for (size_t i = 0; i < cases->len; i++) {
		const struct needs *needs = cases->items[i]->needs;

		if (needs) {
			follow_ids(out, collector, &needs->after, i, arena);
			follow_ids(out, collector, &needs->members, i, arena);
		}
		if (needs && needs->lock) {
			struct queue_entry *last = map_get(&last_with_lock, slice_of(needs->lock));

			if (last)
				follow(out, last, i, arena);
			map_put(arena, &last_with_lock, slice_of(needs->lock), &out->entries[i]);
		}
	}
	if (gains_by_ranking(collector)) {
		read_durations(out, collector);
		add_followers_durations(out, cases->len);
	}
	for (size_t i = 0; i < cases->len; i++)
		if (out->entries[i].waits_for == 0)
			push(out, i);
}
