#include "approve/splice.h"

#include <stdlib.h>

/* A line of each source, by index. */
struct place {
	size_t standard, actual;
};

struct places {
	VEC_OF(struct place);
};

struct splice {
	struct source standard, actual;
	struct places fixed_pairs; /* rising on both sides; on the heap */
	bool eol_is_free;

	/* Unordered lines that change are swapped where they stand, if there are any. */
	const struct source_line **successors; /* of each line of the standard, or NULL */
	bool *is_successor; /* of each line of the output */
};

static void take_lines(struct source *source, struct line_range range)
{
	for (size_t i = range.first; i < range.first + range.count; i++)
		if (source->origins[i] != NO_ORIGIN)
			source->lines[source->origins[i]].is_taken = true;
}

static bool is_in_body(const struct source *source, size_t origin)
{
	return origin != NO_ORIGIN && source->lines[origin].role == ROLE_BODY;
}

/* Note the body lines that agree, from `*shown` up to the standard's line `end`. */
static void pair_lines(struct splice *splice, struct place shown, size_t end)
{
	for (; shown.standard < end && shown.actual < splice->actual.origin_count;
	     shown.standard++, shown.actual++) {
		const struct place pair = { splice->standard.origins[shown.standard],
					    splice->actual.origins[shown.actual] };

		if (is_in_body(&splice->standard, pair.standard) &&
		    is_in_body(&splice->actual, pair.actual))
			VEC_PUSH(NULL, &splice->fixed_pairs, pair);
	}
}

/* A stored line that shows as several goes whole, so the partners of all its parts go too. */
static void take_together(struct splice *splice, struct place pair)
{
	bool *standard = &splice->standard.lines[pair.standard].is_taken;
	bool *actual = &splice->actual.lines[pair.actual].is_taken;

	*standard = *actual = *standard || *actual;
}

static void choose_fixed_pairs(struct splice *splice)
{
	struct places *pairs = &splice->fixed_pairs;
	struct place next = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < pairs->len; i++)
		take_together(splice, pairs->items[i]);
	for (size_t i = pairs->len; i-- > 0;)
		take_together(splice, pairs->items[i]);
	for (size_t i = 0; i < pairs->len; i++) {
		const struct place pair = pairs->items[i];

		if (splice->standard.lines[pair.standard].is_taken ||
		    pair.standard < next.standard || pair.actual < next.actual)
			continue;
		pairs->items[kept++] = pair;
		next = (struct place){ pair.standard + 1, pair.actual + 1 };
	}
	pairs->len = kept;
}

/* The next unordered line that is taken, at or after `*shown`; or NULL. */
static const struct source_line *next_grouped(const struct source *source, size_t *shown)
{
	for (; *shown < source->origin_count; ++*shown) {
		const size_t origin = source->origins[*shown];

		if (origin != NO_ORIGIN && source->lines[origin].role == ROLE_GROUPED &&
		    source->lines[origin].is_taken)
			return &source->lines[origin];
	}
	return NULL;
}

static void choose_successors(struct splice *splice, struct arena *arena)
{
	const struct source_line *old, *new;
	struct place shown = { 0 };

	while ((old = next_grouped(&splice->standard, &shown.standard)) &&
	       (new = next_grouped(&splice->actual, &shown.actual))) {
		if (!splice->successors) {
			splice->successors = ARENA_ARRAY(arena, const struct source_line *,
							 splice->standard.len);
			splice->is_successor = ARENA_ARRAY(arena, bool, splice->actual.len);
		}
		if (old->rule == new->rule) {
			splice->successors[old - splice->standard.lines] = new;
			splice->is_successor[new - splice->actual.lines] = true;
		}
		shown.standard += old->rule <= new->rule;
		shown.actual += new->rule <= old->rule;
	}
}

struct splice *splice_new(const struct text_difference *text, struct source standard,
			  struct source actual, const bool *approved, bool eol_is_free,
			  struct arena *arena)
{
	struct splice *splice = ARENA_NEW(arena, struct splice);
	struct place shown = { 0 };

	*splice = (struct splice){ .standard = standard,
				   .actual = actual,
				   .eol_is_free = eol_is_free };
	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct hunk *hunk = &text->hunks.items[i];

		pair_lines(splice, shown, hunk->standard.first);
		shown = (struct place){ hunk->standard.first + hunk->standard.count,
					hunk->actual.first + hunk->actual.count };
		if (approved[i]) {
			take_lines(&splice->standard, hunk->standard);
			take_lines(&splice->actual, hunk->actual);
		}
	}
	pair_lines(splice, shown, standard.origin_count);
	arena_defer(arena, free, splice->fixed_pairs.items);
	choose_fixed_pairs(splice);
	choose_successors(splice, arena);
	return splice;
}

struct writer {
	const struct splice *splice;
	enum splice_way way;
	struct buffer *out;
	struct place at;
	struct slice eol; /* of the latest line of the standard that has one; empty if none has */
	bool lacks_eol; /* the last line written does */
};

static struct slice eol_of(const struct splice *splice, struct slice line)
{
	size_t len = slice_ends_with(line, "\n");

	if (splice->eol_is_free && slice_ends_with(line, len ? "\r\n" : "\r"))
		len++;
	return slice_skip(line, line.len - len);
}

static void write_line(struct writer *writer, struct slice content, struct slice eol)
{
	if (writer->lacks_eol)
		buffer_add(writer->out, writer->eol.len ? writer->eol : slice_of("\n"));
	buffer_add(writer->out, content);
	buffer_add(writer->out, eol);
	writer->lacks_eol = eol.len == 0;
}

static void write_new(struct writer *writer, struct slice line)
{
	const struct slice eol = eol_of(writer->splice, line);

	write_line(writer, slice_between(line.ptr, eol.ptr),
		   eol.len && writer->eol.len ? writer->eol : eol);
}

/* Step over a line of the standard. */
static void pass_stored(struct writer *writer, bool keep)
{
	const struct slice line =
		source_line_text(&writer->splice->standard.lines[writer->at.standard++]);
	const struct slice eol = eol_of(writer->splice, line);

	if (keep)
		write_line(writer, slice_between(line.ptr, eol.ptr), eol);
	if (eol.len)
		writer->eol = eol;
}

static bool swaps_in_place(const struct writer *writer)
{
	return writer->splice->successors && writer->way == SPLICE_KEEP_HIDDEN;
}

static void pass_shown_stored(struct writer *writer)
{
	const struct splice *splice = writer->splice;
	const size_t at = writer->at.standard;

	pass_stored(writer, !splice->standard.lines[at].is_taken);
	if (swaps_in_place(writer) && splice->successors[at])
		write_new(writer, source_line_text(splice->successors[at]));
}

static void pass_shown_new(struct writer *writer)
{
	const struct splice *splice = writer->splice;
	const size_t at = writer->at.actual++;

	if (splice->actual.lines[at].is_taken &&
	    !(swaps_in_place(writer) && splice->is_successor[at]))
		write_new(writer, source_line_text(&splice->actual.lines[at]));
}

/* The end of the lines from `first` that one rule hides. */
static size_t hidden_run_end(const struct source *source, size_t first, size_t end)
{
	size_t at = first;

	while (at < end && source->lines[at].role == ROLE_HIDDEN &&
	       source->lines[at].rule == source->lines[first].rule)
		at++;
	return at;
}

/* Step over a run of hidden lines on each side that has one, and write one of the two. */
static void pass_hidden(struct writer *writer, struct place gap_end)
{
	const struct splice *splice = writer->splice;
	const struct place at = writer->at;
	const struct place end = { hidden_run_end(&splice->standard, at.standard, gap_end.standard),
				   hidden_run_end(&splice->actual, at.actual, gap_end.actual) };
	const bool are_alike =
		at.standard < end.standard && at.actual < end.actual &&
		splice->standard.lines[at.standard].rule == splice->actual.lines[at.actual].rule;
	const bool keep = writer->way == SPLICE_KEEP_HIDDEN ||
			  (are_alike && writer->way != SPLICE_COPY_NEARBY);

	while (writer->at.standard < end.standard)
		pass_stored(writer, keep);
	for (size_t i = at.actual; !keep && i < end.actual; i++)
		write_new(writer, source_line_text(&splice->actual.lines[i]));
	writer->at.actual = end.actual;
}

static bool has_taken(const struct source *source, size_t first, size_t end)
{
	while (first < end && !source->lines[first].is_taken)
		first++;
	return first < end;
}

static bool is_shown(const struct source *source, size_t at, size_t end)
{
	return at < end && source->lines[at].role != ROLE_HIDDEN;
}

static size_t count_body(const struct source *source, size_t first, size_t end)
{
	size_t count = 0;

	for (size_t i = first; i < end; i++)
		count += source->lines[i].role == ROLE_BODY;
	return count;
}

static bool is_body(const struct source *source, size_t at, size_t end)
{
	return at < end && source->lines[at].role == ROLE_BODY;
}

/* Walk both sides of a gap in step. */
static void merge_gap(struct writer *writer, struct place end)
{
	const struct source *standard = &writer->splice->standard;
	const struct source *actual = &writer->splice->actual;
	const struct place *at = &writer->at;
	struct place body_left = { count_body(standard, at->standard, end.standard),
				   count_body(actual, at->actual, end.actual) };

	while (at->standard < end.standard || at->actual < end.actual) {
		const bool stored_is_body = is_body(standard, at->standard, end.standard);
		const bool new_is_body = is_body(actual, at->actual, end.actual);
		/* A new line waits for the line whose place it takes, if there is one. */
		const bool waits = writer->way == SPLICE_KEEP_HIDDEN && new_is_body &&
				   !stored_is_body && body_left.actual <= body_left.standard;
		const bool shows_stored = is_shown(standard, at->standard, end.standard);
		const bool shows_new = is_shown(actual, at->actual, end.actual) && !waits;

		body_left.standard -= stored_is_body;
		body_left.actual -= new_is_body && !waits;
		if (shows_stored)
			pass_shown_stored(writer);
		if (shows_new)
			pass_shown_new(writer);
		if (!shows_stored && !shows_new)
			pass_hidden(writer, end);
	}
}

static void write_gap(struct writer *writer, struct place end)
{
	if (writer->way == SPLICE_FOLLOW_EVERYWHERE ||
	    has_taken(&writer->splice->standard, writer->at.standard, end.standard) ||
	    has_taken(&writer->splice->actual, writer->at.actual, end.actual))
		merge_gap(writer, end);
	while (writer->at.standard < end.standard)
		pass_stored(writer, true);
	writer->at.actual = end.actual;
}

void splice_write(struct buffer *out, const struct splice *splice, enum splice_way way)
{
	struct writer writer = { .splice = splice, .way = way, .out = out };

	out->len = 0;
	if (splice->standard.len)
		writer.eol = eol_of(splice, source_line_text(&splice->standard.lines[0]));
	for (size_t i = 0; i < splice->fixed_pairs.len; i++) {
		write_gap(&writer, splice->fixed_pairs.items[i]);
		pass_stored(&writer, true);
		writer.at.actual++;
	}
	write_gap(&writer, (struct place){ splice->standard.len, splice->actual.len });
}
