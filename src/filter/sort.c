/* A radix sort from the front.  Lines that agree so far make a part; a part is distributed by the
 * first byte in which its keys differ, and gets new keys when they no longer do. */
#include "filter/sort.h"

#include <endian.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/machine.h"
#include "base/vec.h"

enum { KEY_BYTES = 8, FEW_LINES = 24, PREFETCH_LINES = 16, CACHED_LINES = 2048 };
enum { WORTH_THREADS = 32 * 1024, PARTS_PER_THREAD = 4 };

struct part {
	struct sorted_line *lines;
	size_t count;
	size_t depth; /* where the keys were taken; the lines agree before it */
	bool is_cached;
};

struct parts {
	VEC_OF(struct part);
};

static uint64_t key_at(struct slice line, size_t depth)
{
	uint64_t key = 0;

	if (line.len - depth >= KEY_BYTES)
		memcpy(&key, line.ptr + depth, KEY_BYTES);
	else
		memcpy(&key, line.ptr + depth, line.len - depth);
	return be64toh(key);
}

struct sorted_line sorted_line_of(struct slice line)
{
	return (struct sorted_line){ key_at(line, 0), line };
}

/* Take new keys until some differ, and give the bits that do; or 0 if the lines are all equal. */
static uint64_t find_difference(struct part *part)
{
	struct sorted_line *lines = part->lines;
	uint64_t bits = 0;

	for (size_t i = 1; i < part->count; i++)
		bits |= lines[i].key ^ lines[0].key;
	while (!bits && lines[0].text.len > part->depth + KEY_BYTES) {
		part->depth += KEY_BYTES;
		for (size_t i = 0; i < part->count; i++) {
			if (i + PREFETCH_LINES < part->count)
				__builtin_prefetch(lines[i + PREFETCH_LINES].text.ptr +
						   part->depth);
			lines[i].key = key_at(lines[i].text, part->depth);
			bits |= lines[i].key ^ lines[0].key;
		}
	}
	return bits;
}

/* Swap each line into its bucket.  Going through a bucket in order, instead of following each line
 * that is displaced, lets the processor overlap the swaps. */
static void distribute(struct sorted_line *lines, unsigned shift, size_t *next, const size_t *ends,
		       unsigned char *buckets, size_t bucket_count)
{
	while (bucket_count > 1) {
		size_t unfinished = 0;

		for (size_t p = 0; p < bucket_count; p++) {
			const unsigned char bucket = buckets[p];

			for (size_t i = next[bucket]; i < ends[bucket]; i++) {
				const struct sorted_line line = lines[i];
				const size_t place = next[line.key >> shift & 0xff]++;

				lines[i] = lines[place];
				lines[place] = line;
			}
			if (next[bucket] < ends[bucket])
				buckets[unfinished++] = bucket;
		}
		bucket_count = unfinished;
	}
}

static void add_part(struct parts *todo, struct part whole, size_t start, size_t count)
{
	if (count > 1)
		VEC_PUSH(NULL, todo,
			 (struct part){ whole.lines + start, count, whole.depth, whole.is_cached });
}

static void split_by_key(struct part part, struct parts *todo)
{
	struct sorted_line *lines = part.lines;

	for (size_t i = 1; i < part.count; i++) {
		const struct sorted_line line = lines[i];
		size_t j = i;

		for (; j > 0 && line.key < lines[j - 1].key; j--)
			lines[j] = lines[j - 1];
		lines[j] = line;
	}
	for (size_t start = 0, end = 0; start < part.count; start = end) {
		while (end < part.count && lines[end].key == lines[start].key)
			end++;
		add_part(todo, part, start, end - start);
	}
}

/* By the first byte in which the keys have differing `bits`. */
static void split_by_byte(struct part part, uint64_t bits, struct parts *todo)
{
	const unsigned shift = (63 - (unsigned)__builtin_clzll(bits)) / 8 * 8;
	const size_t lowest = (part.lines[0].key & ~bits) >> shift & 0xff;
	const size_t highest = (part.lines[0].key | bits) >> shift & 0xff;
	size_t next[256], ends[256];
	unsigned char buckets[256];
	size_t bucket_count = 0, start = 0;

	memset(ends + lowest, 0, (highest - lowest + 1) * sizeof(*ends));
	for (size_t i = 0; i < part.count; i++)
		ends[part.lines[i].key >> shift & 0xff]++;
	for (size_t bucket = lowest; bucket <= highest; bucket++) {
		const size_t count = ends[bucket];

		if (count > 0)
			buckets[bucket_count++] = (unsigned char)bucket;
		add_part(todo, part, start, count);
		next[bucket] = start;
		ends[bucket] = start += count;
	}
	distribute(part.lines, shift, next, ends, buckets, bucket_count);
}

/* Fetching all of a small part's text at once is quicker than waiting for each line in turn. */
static void bring_into_cache(struct part *part)
{
	for (size_t i = 0; i < part->count; i++)
		__builtin_prefetch(part->lines[i].text.ptr + part->depth + KEY_BYTES);
	part->is_cached = true;
}

/* Sort a part a little further, and add what is left to do to `todo`. */
static void split(struct part part, struct parts *todo)
{
	if (!part.is_cached && part.count <= CACHED_LINES)
		bring_into_cache(&part);
	const uint64_t bits = find_difference(&part);

	if (bits && part.count <= FEW_LINES)
		split_by_key(part, todo);
	else if (bits)
		split_by_byte(part, bits, todo);
}

struct shared_parts {
	struct parts parts;
	atomic_size_t next;
};

static void sort_shared_parts(void *context, size_t thread)
{
	struct shared_parts *shared = context;
	struct parts todo = { 0 };

	(void)thread;
	for (size_t i; (i = atomic_fetch_add(&shared->next, 1)) < shared->parts.len;) {
		VEC_PUSH(NULL, &todo, shared->parts.items[i]);
		while (todo.len > 0)
			split(todo.items[--todo.len], &todo);
	}
	free(todo.items);
}

void sort_lines(struct sorted_line *lines, size_t count, unsigned threads)
{
	struct shared_parts shared = { 0 };
	struct parts todo = { 0 };

	if (count < 2)
		return;
	if (count < WORTH_THREADS)
		threads = 1;
	const size_t share = threads > 1 ? count / threads / PARTS_PER_THREAD : count;

	VEC_PUSH(NULL, &todo, (struct part){ lines, count });
	while (todo.len > 0) {
		const struct part part = todo.items[--todo.len];

		if (part.count > share)
			split(part, &todo);
		else
			VEC_PUSH(NULL, &shared.parts, part);
	}
	run_in_parallel(sort_shared_parts, &shared, threads);
	free(todo.items);
	free(shared.parts.items);
}
