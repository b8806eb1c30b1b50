#include "base/read_ahead.h"

#include <pthread.h>

enum { PIECE_COUNT = 4, PIECE_SIZE = 256 * 1024 };

/* A ring of pieces.  Those from `taken` up to `made` are the reader's, and the rest the thread's.
 */
struct ring {
	struct byte_source source;
	struct piece {
		char *bytes;
		ssize_t len; /* as the source gave it; none follows one with 0 or -1 */
	} pieces[PIECE_COUNT];
	size_t made, taken;
	size_t offset; /* in the piece that is being read */
	bool is_stopped;
	struct error err;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	pthread_t thread;
};

static void count_up(struct ring *ring, size_t *count)
{
	pthread_mutex_lock(&ring->lock);
	++*count;
	pthread_mutex_unlock(&ring->lock);
	pthread_cond_broadcast(&ring->changed);
}

/* NULL if no more is wanted. */
static struct piece *wait_for_room(struct ring *ring)
{
	pthread_mutex_lock(&ring->lock);
	while (!ring->is_stopped && ring->made - ring->taken == PIECE_COUNT)
		pthread_cond_wait(&ring->changed, &ring->lock);
	struct piece *const piece =
		ring->is_stopped ? NULL : &ring->pieces[ring->made % PIECE_COUNT];

	pthread_mutex_unlock(&ring->lock);
	return piece;
}

static void *make_pieces(void *context)
{
	struct ring *const ring = context;
	struct piece *piece;

	for (ssize_t len = 1; len > 0 && (piece = wait_for_room(ring));) {
		len = ring->source.read(ring->source.context, piece->bytes, PIECE_SIZE, &ring->err);
		piece->len = len;
		count_up(ring, &ring->made);
	}
	return NULL;
}

static ssize_t read_made(void *context, char *into, size_t size, struct error *err)
{
	struct ring *const ring = context;
	const struct piece *const piece = &ring->pieces[ring->taken % PIECE_COUNT];

	pthread_mutex_lock(&ring->lock);
	while (ring->made == ring->taken)
		pthread_cond_wait(&ring->changed, &ring->lock);
	pthread_mutex_unlock(&ring->lock);
	if (piece->len < 0)
		*err = ring->err;
	if (piece->len <= 0)
		return piece->len;
	const size_t len = MIN(size, (size_t)piece->len - ring->offset);

	memcpy(into, piece->bytes + ring->offset, len);
	ring->offset += len;
	if (ring->offset == (size_t)piece->len) {
		ring->offset = 0;
		count_up(ring, &ring->taken);
	}
	return (ssize_t)len;
}

static void stop(void *object)
{
	struct ring *const ring = object;

	pthread_mutex_lock(&ring->lock);
	ring->is_stopped = true;
	pthread_mutex_unlock(&ring->lock);
	pthread_cond_broadcast(&ring->changed);
	pthread_join(ring->thread, NULL);
}

struct byte_source read_ahead(struct byte_source source, struct arena *arena)
{
	struct ring *const ring = ARENA_NEW(arena, struct ring);

	*ring = (struct ring){ source, .lock = PTHREAD_MUTEX_INITIALIZER,
			       .changed = PTHREAD_COND_INITIALIZER };
	for (size_t i = 0; i < PIECE_COUNT; i++)
		ring->pieces[i].bytes = arena_text(arena, PIECE_SIZE);
	if (pthread_create(&ring->thread, NULL, make_pieces, ring) != 0)
		return source;
	arena_defer(arena, stop, ring);
	return (struct byte_source){ read_made, ring };
}
