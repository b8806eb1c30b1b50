#include "compare/text/stream.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/compression.h"
#include "base/machine.h"
#include "diff/scan.h"

/* Large files are mostly page faults, which threads can take side by side. */
enum { BYTES_PER_THREAD = 8 << 20, MAX_THREADS = 4, CHUNK_BYTES = 1 << 18 };

struct stream {
	struct filter_reader *reader; /* NULL once `piece` is all that is left */
	struct slice piece; /* whole lines */
};

struct walk {
	const struct line_matcher *matcher;
	struct coverer *coverer; /* or NULL */
	struct stream standard, actual;
	struct error *err;
};

struct shares {
	struct slice standard, actual;
	size_t count;
	bool is_equal[MAX_THREADS];
};

static void compare_share(void *context, size_t index)
{
	struct shares *shares = context;
	const size_t size = shares->standard.len / shares->count + 1, start = index * size;

	shares->is_equal[index] = memcmp(shares->standard.ptr + start, shares->actual.ptr + start,
					 MIN(size, shares->standard.len - start)) == 0;
}

static size_t threads_for(struct slice text)
{
	const size_t most = MIN(text.len / BYTES_PER_THREAD, (size_t)MAX_THREADS);

	return most > 1 ? MIN(most, usable_cores()) : 1;
}

static bool same_bytes(struct slice standard, struct slice actual)
{
	struct shares shares = { standard, actual, threads_for(standard), { false } };

	if (standard.len != actual.len || shares.count < 2)
		return slice_equal(standard, actual);
	run_in_parallel(compare_share, &shares, shares.count);
	return !memchr(shares.is_equal, false, shares.count);
}

static struct stream stream_open(struct text_source source, struct arena *arena)
{
	if (!source.filter)
		return (struct stream){ .piece = source.text };
	return (struct stream){ .reader = filter_open(source.filter, source.text, arena) };
}

/* Afterwards the piece is empty only at the end. */
static int stream_fill(struct stream *stream, struct error *err)
{
	while (stream->piece.len == 0 && stream->reader) {
		const int got = filter_read(stream->reader, &stream->piece, err);

		if (got < 0)
			return -1;
		if (got == 0)
			*stream = (struct stream){ 0 };
	}
	return 0;
}

static void skip_both(struct walk *walk, size_t len)
{
	walk->standard.piece = slice_skip(walk->standard.piece, len);
	walk->actual.piece = slice_skip(walk->actual.piece, len);
}

/* Each of these steps takes something from two pieces that are not empty, and
 * returns 1, 0 or -1. */

static int step_by_bytes(struct walk *walk)
{
	const size_t len = MIN(walk->standard.piece.len, walk->actual.piece.len);
	const bool is_equal = memcmp(walk->standard.piece.ptr, walk->actual.piece.ptr, len) == 0;

	skip_both(walk, len);
	return is_equal;
}

static int step_by_agreement(struct walk *walk)
{
	struct slice *standard = &walk->standard.piece, *actual = &walk->actual.piece;
	const size_t agreed = agreeing_prefix(&walk->matcher->shortcut, *standard, *actual);
	const char *const newline = memrchr(standard->ptr, '\n', agreed);
	struct slice standard_line, actual_line;

	if (newline)
		skip_both(walk, (size_t)(newline + 1 - standard->ptr));
	if (standard->len == 0 || actual->len == 0)
		return 1;
	slice_next_line(standard, &standard_line);
	slice_next_line(actual, &actual_line);
	return (agreed == standard_line.len && agreed == actual_line.len && !newline) ||
	       compare_lines(walk->matcher, NULL, standard_line, actual_line, NULL, NULL) ==
		       LINES_MATCH;
}

static int step_by_line(struct walk *walk)
{
	struct slice standard = walk->standard.piece, actual = walk->actual.piece;
	const struct coverage *coverage;

	slice_next_line(&walk->standard.piece, &standard);
	slice_next_line(&walk->actual.piece, &actual);
	if (coverer_next(walk->coverer, standard, &coverage, walk->err) < 0)
		return -1;
	return lines_match(walk->matcher, coverage, standard, actual);
}

static int walk_in_step(struct walk *walk, int (*step)(struct walk *walk))
{
	int status = 1;

	while (status > 0) {
		if (stream_fill(&walk->standard, walk->err) < 0 ||
		    stream_fill(&walk->actual, walk->err) < 0)
			return -1;
		if (walk->standard.piece.len == 0 || walk->actual.piece.len == 0)
			return walk->standard.piece.len == walk->actual.piece.len;
		status = step(walk);
	}
	return status;
}

/* A column that is never found is trouble, whatever the verdict. */
static int cover_the_rest(struct walk *walk)
{
	const struct coverage *coverage;
	struct slice line;

	for (;;) {
		if (stream_fill(&walk->standard, walk->err) < 0)
			return -1;
		if (!slice_next_line(&walk->standard.piece, &line))
			return coverer_finish(walk->coverer, walk->err);
		if (coverer_next(walk->coverer, line, &coverage, walk->err) < 0)
			return -1;
	}
}

int match_in_step(const struct line_matcher *matcher, struct text_source standard,
		  struct text_source actual, struct arena *arena, struct error *err)
{
	if (!matcher->is_tolerant && !standard.filter && !actual.filter)
		return same_bytes(standard.text, actual.text);
	struct walk walk = {
		.matcher = matcher,
		.standard = stream_open(standard, arena),
		.actual = stream_open(actual, arena),
		.err = err,
	};

	if (!matcher->rules)
		return walk_in_step(&walk,
				    matcher->is_tolerant ? step_by_agreement : step_by_bytes);
	walk.coverer = coverer_new(matcher, arena);
	if (coverer_preview(walk.coverer, standard.filter, standard.text, err) < 0)
		return -1;
	const int status = walk_in_step(&walk, step_by_line);

	return status < 0 || cover_the_rest(&walk) < 0 ? -1 : status;
}

/* Two texts cut after every so many lines. */
struct chunks {
	const struct line_matcher *matcher;
	struct text_source sides[2];
	size_t lines;
	struct {
		VEC_OF(const char *);
	} cuts[2];
	atomic_size_t next, matched; /* all below `matched` do, or are still in hand */
};

static void cut_side(void *context, size_t side)
{
	struct chunks *const all = context;

	for (struct slice rest = all->sides[side].text; rest.len > 0;
	     rest = slice_skip(rest, first_lines(rest, all->lines).len))
		VEC_PUSH(NULL, &all->cuts[side], rest.ptr);
}

static struct text_source chunk_of(const struct chunks *all, size_t side, size_t index)
{
	struct text_source chunk = all->sides[side];

	chunk.text = slice_between(all->cuts[side].items[index], all->cuts[side].items[index + 1]);
	return chunk;
}

static void match_chunks(void *context, size_t thread)
{
	struct chunks *const all = context;
	struct arena *const arena = arena_new();
	struct error ignored;
	size_t index;

	(void)thread;
	while ((index = all->next++) < all->matched &&
	       match_in_step(all->matcher, chunk_of(all, 0, index), chunk_of(all, 1, index), arena,
			     &ignored) > 0)
		arena_reset(arena);
	for (size_t known = all->matched;
	     index < known && !atomic_compare_exchange_weak(&all->matched, &known, index);)
		continue;
	arena_free(arena);
}

void skip_matching_start(const struct line_matcher *matcher, struct text_source *standard,
			 struct text_source *actual)
{
	const size_t threads = threads_for(standard->text);

	if (threads < 2 || actual->text.len == 0 || depends_on_other_lines(matcher->rules) ||
	    compression_of(standard->text) || compression_of(actual->text))
		return;
	struct chunks all = { matcher,
			      { *standard, *actual },
			      count_lines((struct slice){ standard->text.ptr, CHUNK_BYTES }) };

	run_in_parallel(cut_side, &all, ARRAY_LEN(all.sides));
	all.matched = MIN(all.cuts[0].len, all.cuts[1].len) - 1;
	run_in_parallel(match_chunks, &all, threads);
	standard->text = slice_between(all.cuts[0].items[all.matched], slice_end(standard->text));
	actual->text = slice_between(all.cuts[1].items[all.matched], slice_end(actual->text));
	free(all.cuts[0].items);
	free(all.cuts[1].items);
}
