#include "run/queue.h"

struct queue_entry {
	size_t waits_for;
	struct indexes followers;
};

static void push(struct indexes *heap, size_t index)
{
	size_t at = heap->len++;

	for (; at > 0 && heap->items[(at - 1) / 2] > index; at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = index;
}

void queue_pop(struct queue *queue)
{
	struct indexes *heap = &queue->ready;
	const size_t last = heap->items[--heap->len];
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < heap->len; at = child) {
		child += child + 1 < heap->len && heap->items[child + 1] < heap->items[child];
		if (heap->items[child] > last)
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
			push(&queue->ready, followers->items[i]);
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
		if (out->entries[i].waits_for == 0)
			push(&out->ready, i);
	}
}
