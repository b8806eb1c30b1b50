/* A searcher names candidate places and buckets.  The bytes there, masked down to what the bucket's
 * needles all fix, are hashed to find the few needles that are then compared in full. */
#include "regex/prefilter.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/map.h"
#include "regex/searcher.h"

enum { CHUNK = 4096 };

/* The nibble searcher is given up when it errs once in so many bytes, over a stretch of text. */
enum { BYTES_PER_MISTAKE = 64, SAMPLE_BYTES = 64 * 1024, MAX_NIBBLE_NEEDLES = 400 };

/* A distinct needle, and the bits that it sets. */
struct target {
	struct needle needle;
	VEC_OF(size_t);
};

struct entry {
	uint64_t mask, value; /* what the needle fixes of the eight bytes from its window's start */
	const struct entry *next; /* with the same hash */
	size_t target;
	size_t offset; /* of the window in the needle */
};

struct searcher {
	const struct searcher_kind *kind;
	const void *tables;
	uint64_t masks[BUCKET_COUNT];
	const struct entry **slots;
	unsigned shift;
};

struct prefilter {
	VEC_OF(struct target *);
	struct searcher first,
		fallback; /* the second has no `kind` if the first is the pair searcher */
};

struct prefilter_scan {
	const struct prefilter *prefilter;
	const struct searcher *searcher;
	struct slice text;
	size_t chunk_start, chunk_end;
	size_t next, count; /* in `candidates` */
	size_t tried_bytes, mistakes;
	size_t line_stamp;
	size_t *stamps; /* for each target, the stamp of the last line that held it */
	struct searcher_hit
		*candidates; /* room for CHUNK; clearing it would cost more than a small text */
};

/* Where the rarest `width` bytes of a needle start. */
static size_t rarest_window(struct needle needle, size_t width)
{
	double chances[NEEDLE_MAX_LEN];
	double least = 1;
	size_t best = 0;

	for (size_t i = 0; i < needle.len; i++)
		chances[i] = byte_set_chance(&needle.sets[i]);
	for (size_t start = 0; start + width <= needle.len; start++) {
		double chance = 1;

		for (size_t i = 0; i < width; i++)
			chance *= chances[start + i];
		if (chance < least) {
			least = chance;
			best = start;
		}
	}
	return best;
}

static void find_fixed_bits(struct entry *entry, const struct window *window)
{
	unsigned char mask[MAX_WINDOW] = { 0 }, value[MAX_WINDOW] = { 0 };

	for (size_t i = 0; i < MIN(window->len, MAX_WINDOW); i++) {
		unsigned in_all = 0xff, in_any = 0;

		for (unsigned byte = 0; byte_set_seek(&window->sets[i], &byte); byte++) {
			in_all &= byte;
			in_any |= byte;
		}
		mask[i] = (unsigned char)(in_all | ~in_any);
		value[i] = (unsigned char)in_all;
	}
	memcpy(&entry->mask, mask, sizeof(mask));
	memcpy(&entry->value, value, sizeof(value));
}

static size_t slot_of(const struct searcher *searcher, unsigned bucket, uint64_t word)
{
	const uint64_t hash = (word & searcher->masks[bucket]) * 0x9e3779b97f4a7c15U;

	return (size_t)(hash >> searcher->shift) ^ bucket;
}

static struct searcher build_searcher(const struct prefilter *prefilter,
				      const struct searcher_kind *kind, struct arena *arena)
{
	const size_t count = prefilter->len;
	struct window *windows = ARENA_ARRAY(arena, struct window, count);
	struct entry *entries = ARENA_ARRAY(arena, struct entry, count);
	struct searcher searcher = { kind };

	for (size_t i = 0; i < count; i++) {
		const struct needle needle = prefilter->items[i]->needle;
		const size_t offset = rarest_window(needle, kind->width);

		windows[i] = (struct window){ needle.sets + offset, needle.len - offset };
		entries[i] = (struct entry){ .target = i, .offset = offset };
		find_fixed_bits(&entries[i], &windows[i]);
	}
	searcher.tables = kind->build(windows, count, arena);
	memset(searcher.masks, 0xff, sizeof(searcher.masks));
	for (size_t i = 0; i < count; i++)
		searcher.masks[windows[i].bucket] &= entries[i].mask;
	searcher.shift = (unsigned)__builtin_clzll(count * BUCKET_COUNT);
	searcher.slots =
		ARENA_ARRAY(arena, const struct entry *, (size_t)1 << (64 - searcher.shift));
	for (size_t i = 0; i < count; i++) {
		const struct entry **slot =
			&searcher.slots[slot_of(&searcher, windows[i].bucket, entries[i].value)];

		entries[i].next = *slot;
		*slot = &entries[i];
	}
	return searcher;
}

static void add_target(struct prefilter *prefilter, struct map *known, struct needle needle,
		       size_t bit, struct arena *arena)
{
	const struct slice key = { (const char *)needle.sets, needle.len * sizeof(*needle.sets) };
	struct target *target = map_get(known, key);

	if (!target) {
		target = ARENA_NEW(arena, struct target);
		target->needle = needle;
		map_put(arena, known, key, target);
		VEC_PUSH(arena, prefilter, target);
	}
	VEC_PUSH(arena, target, bit);
}

const struct prefilter *prefilter_new(const struct sought *sought, size_t count, uint64_t *unsought,
				      struct arena *arena)
{
	struct prefilter *prefilter = ARENA_NEW(arena, struct prefilter);
	const struct searcher_kind *nibbles = nibble_searcher();
	struct map known = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct needles needles = regex_needles(sought[i].regex, arena);

		if (needles.len == 0)
			bit_set(unsought, sought[i].bit);
		for (size_t j = 0; j < needles.len; j++)
			add_target(prefilter, &known, needles.items[j], sought[i].bit, arena);
	}
	if (prefilter->len == 0)
		return prefilter;
	prefilter->first = build_searcher(prefilter, pair_searcher(), arena);
	if (nibbles && prefilter->len <= MAX_NIBBLE_NEEDLES) {
		prefilter->fallback = prefilter->first;
		prefilter->first = build_searcher(prefilter, nibbles, arena);
	}
	return prefilter;
}

struct prefilter_scan *prefilter_scan_new(const struct prefilter *prefilter, struct arena *arena)
{
	struct prefilter_scan *scan = ARENA_NEW(arena, struct prefilter_scan);

	scan->prefilter = prefilter;
	scan->searcher = &prefilter->first;
	scan->stamps = ARENA_ARRAY(arena, size_t, prefilter->len);
	scan->candidates = xreallocarray(NULL, CHUNK, sizeof(*scan->candidates));
	arena_defer(arena, free, scan->candidates);
	return scan;
}

void prefilter_start(struct prefilter_scan *scan, struct slice text)
{
	scan->text = text;
	scan->chunk_start = scan->next = scan->count = 0;
	scan->chunk_end = scan->prefilter->len > 0 ? 0 : text.len;
}

static void review_searcher(struct prefilter_scan *scan, size_t len)
{
	scan->tried_bytes += len;
	if (scan->tried_bytes < SAMPLE_BYTES)
		return;
	if (scan->mistakes > scan->tried_bytes / BYTES_PER_MISTAKE &&
	    scan->prefilter->fallback.kind)
		scan->searcher = &scan->prefilter->fallback;
	scan->tried_bytes = scan->mistakes = 0;
}

/* The end of the text is searched in a copy, so that nothing beyond it is read. */
static void search_chunk(struct prefilter_scan *scan)
{
	const struct slice rest = slice_skip(scan->text, scan->chunk_end);
	const bool is_tail = rest.len < SEARCHER_STEP + SEARCHER_REACH;
	const size_t len =
		is_tail ? rest.len :
			  MIN((rest.len - SEARCHER_REACH) / SEARCHER_STEP * SEARCHER_STEP, CHUNK);

	review_searcher(scan, len);
	const struct searcher *searcher = scan->searcher;

	if (is_tail) {
		unsigned char tail[2 * SEARCHER_STEP + SEARCHER_REACH] = { 0 };

		memcpy(tail, rest.ptr, len);
		scan->count = searcher->kind->search(searcher->tables, tail, 2 * SEARCHER_STEP,
						     scan->candidates);
		while (scan->count > 0 && scan->candidates[scan->count - 1].offset >= len)
			scan->count--;
	} else {
		scan->count = searcher->kind->search(
			searcher->tables, (const unsigned char *)rest.ptr, len, scan->candidates);
	}
	scan->next = 0;
	scan->chunk_start = scan->chunk_end;
	scan->chunk_end += len;
}

static bool holds_needle(struct slice text, size_t place, struct needle needle, size_t offset)
{
	if (place < offset || place - offset + needle.len > text.len)
		return false;
	const unsigned char *start = (const unsigned char *)text.ptr + place - offset;

	for (size_t i = 0; i < needle.len; i++)
		if (!byte_set_has(&needle.sets[i], start[i]))
			return false;
	return true;
}

/* Set the bits of the needles whose window is at `place`, and tell whether there is one. */
static bool confirm(struct prefilter_scan *scan, size_t place, unsigned buckets, uint64_t *bits)
{
	const struct searcher *searcher = scan->searcher;
	bool found = false;
	uint64_t word = 0;

	if (scan->text.len - place >= sizeof(word))
		memcpy(&word, scan->text.ptr + place, sizeof(word));
	else
		memcpy(&word, scan->text.ptr + place, scan->text.len - place);
	for (; buckets; buckets &= buckets - 1) {
		const size_t slot = slot_of(searcher, (unsigned)__builtin_ctz(buckets), word);

		for (const struct entry *entry = searcher->slots[slot]; entry;
		     entry = entry->next) {
			if ((word & entry->mask) != entry->value)
				continue;
			const struct target *target = scan->prefilter->items[entry->target];

			if (scan->stamps[entry->target] == scan->line_stamp) {
				found = true;
			} else if (holds_needle(scan->text, place, target->needle, entry->offset)) {
				found = true;
				scan->stamps[entry->target] = scan->line_stamp;
				for (size_t i = 0; i < target->len; i++)
					bit_set(bits, target->items[i]);
			}
		}
	}
	scan->mistakes += !found;
	return found;
}

bool prefilter_next(struct prefilter_scan *scan, struct slice *line, uint64_t *bits)
{
	size_t end = scan->text.len;
	bool found = false;

	scan->line_stamp++;
	for (;;) {
		if (scan->next == scan->count) {
			if (scan->chunk_end >= end)
				return found;
			search_chunk(scan);
			continue;
		}
		const struct searcher_hit candidate = scan->candidates[scan->next];
		const size_t place = scan->chunk_start + candidate.offset;

		if (place >= end)
			return found;
		scan->next++;
		if (confirm(scan, place, candidate.buckets, bits) && !found) {
			found = true;
			*line = slice_line_at(scan->text, place);
			end = (size_t)(slice_end(*line) - scan->text.ptr);
		}
	}
}
