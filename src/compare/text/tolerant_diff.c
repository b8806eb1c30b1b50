#include "compare/text/tolerant_diff.h"

#include "compare/text/align.h"
#include "compare/text/blocks.h"
#include "compare/text/pairing.h"

struct job {
	struct texts texts;
	const struct filtered *standard, *actual;
	line_index *partners; /* of each standard line, counted in the new order */
	size_t *places; /* the actual lines in their new order; NULL if there are no groups */
	struct arena *arena;
};

static struct item_range lines_of(const struct lines *lines, struct slice part)
{
	const size_t first = line_starting_at(lines, part.ptr);

	return (struct item_range){ first, line_starting_at(lines, slice_end(part)) - first };
}

static struct edit part_of(const struct job *job, struct slice standard, struct slice actual)
{
	return (struct edit){ lines_of(&job->texts.standard, standard),
			      lines_of(&job->texts.actual, actual) };
}

/* The actual lines of a group that have no partner, in their order. */
static line_index *list_unpaired(const struct job *job, struct edit part, size_t *count,
				 struct arena *arena)
{
	line_index *unpaired = ARENA_ARRAY(arena, line_index, part.actual.count);

	for (size_t s = part.standard.first; s < range_end(part.standard); s++)
		if (job->partners[s] != NO_LINE)
			unpaired[job->partners[s] - part.actual.first] = NO_LINE;
	*count = 0;
	for (size_t i = 0; i < part.actual.count; i++)
		if (unpaired[i] != NO_LINE)
			unpaired[(*count)++] = (line_index)(part.actual.first + i);
	return unpaired;
}

/* Put a group's actual lines in the order of their partners.  If both sides have equally many left
 * over, those face each other; otherwise they go where they would be sorted. */
static void reorder_group(const struct job *job, struct edit part)
{
	struct arena *arena = arena_new();
	size_t count, next = 0, place = part.actual.first;
	const line_index *unpaired = list_unpaired(job, part, &count, arena);
	const bool is_even = part.standard.count == part.actual.count;

	for (size_t s = part.standard.first; s < range_end(part.standard); s++) {
		const struct slice line = line_at(&job->texts.standard, s);

		while (!is_even && next < count &&
		       slice_compare(line_at(&job->texts.actual, unpaired[next]), line) < 0)
			job->places[place++] = unpaired[next++];
		if (job->partners[s] != NO_LINE) {
			job->places[place] = job->partners[s];
			job->partners[s] = (line_index)place++;
		} else if (is_even) {
			job->places[place++] = unpaired[next++];
		}
	}
	while (next < count)
		job->places[place++] = unpaired[next++];
	arena_free(arena);
}

static void pair_group(const struct job *job, size_t standard_index, size_t actual_index)
{
	const struct filter_group *standard = &job->standard->groups.items[standard_index];
	const struct filter_group *actual = &job->actual->groups.items[actual_index];
	const struct edit lines = part_of(job, standard->lines, actual->lines);

	/* The header stands before the lines, and an empty line after them. */
	job->partners[lines.standard.first - 1] = (line_index)(lines.actual.first - 1);
	job->partners[range_end(lines.standard)] = (line_index)range_end(lines.actual);
	pair_lines(job->partners, &job->texts, lines);
	reorder_group(job, lines);
}

static bool have_one_header(void *context, size_t standard_index, size_t actual_index)
{
	const struct job *job = context;

	return slice_equal(job->standard->groups.items[standard_index].header,
			   job->actual->groups.items[actual_index].header);
}

static void pair_groups(struct job *job)
{
	const struct sequences headers = { .standard_len = job->standard->groups.len,
					   .actual_len = job->actual->groups.len,
					   .equal = have_one_header,
					   .context = job };
	struct edits edits = { 0 };
	size_t s = 0, a = 0;

	job->places = ARENA_ARRAY(job->arena, size_t, job->texts.actual.count);
	for (size_t i = 0; i < job->texts.actual.count; i++)
		job->places[i] = i;
	diff_sequences(&edits, &headers, job->arena);
	VEC_PUSH(job->arena, &edits, (struct edit){ .standard.first = headers.standard_len });
	for (size_t i = 0; i < edits.len; i++) {
		while (s < edits.items[i].standard.first)
			pair_group(job, s++, a++);
		s += edits.items[i].standard.count;
		a += edits.items[i].actual.count;
	}
}

static struct lines reordered(const struct lines *lines, const size_t *places, struct arena *arena)
{
	char *text = arena_text(arena, lines->text.len);
	size_t *starts = ARENA_ARRAY(arena, size_t, lines->count + 1);

	for (size_t i = 0; i < lines->count; i++) {
		const struct slice line = line_at(lines, places[i]);

		memcpy(text + starts[i], line.ptr, line.len);
		starts[i + 1] = starts[i] + line.len;
	}
	return (struct lines){ { text, lines->text.len }, starts, lines->count };
}

static struct line_range range_between(const struct lines *lines, size_t first, size_t end)
{
	return (struct line_range){ first, end - first, lines->starts[first], lines->starts[end] };
}

/* What lies between the pairs. */
static struct hunks hunks_of(const struct job *job)
{
	const struct lines *standard = &job->texts.standard, *actual = &job->texts.actual;
	struct hunks hunks = { 0 };
	size_t next_s = 0, next_a = 0;

	for (size_t s = 0; s <= standard->count; s++) {
		const size_t a = s < standard->count ? job->partners[s] : actual->count;

		if (a == NO_LINE)
			continue;
		if (s > next_s || a > next_a)
			VEC_PUSH(job->arena, &hunks,
				 (struct hunk){ range_between(standard, next_s, s),
						range_between(actual, next_a, a) });
		next_s = s + 1;
		next_a = a + 1;
	}
	return hunks;
}

static bool is_reordered(const struct job *job)
{
	for (size_t i = 0; job->places && i < job->texts.actual.count; i++)
		if (job->places[i] != i)
			return true;
	return false;
}

static void find_signs(struct job *job)
{
	const struct edit bodies = part_of(job, job->standard->body, job->actual->body);

	align_lines(job->partners, &job->texts, bodies);
	for (size_t i = 0; i < MIN(job->standard->groups.len, job->actual->groups.len); i++)
		if (have_one_header(job, i, i))
			pair_lines(job->partners, &job->texts,
				   part_of(job, job->standard->groups.items[i].lines,
					   job->actual->groups.items[i].lines));
	settle_signs(&job->texts, job->partners, bodies.standard.count);
	job->partners = no_lines(job->texts.standard.count, job->arena);
}

static int job_init(struct job *job, const struct line_matcher *matcher,
		    const struct filtered *standard, const struct filtered *actual,
		    const size_t *origins, struct arena *arena, struct error *err)
{
	*job = (struct job){ .standard = standard, .actual = actual, .arena = arena };
	if (texts_init(&job->texts, matcher, standard->text, actual->text, origins, arena, err) < 0)
		return -1;
	job->partners = no_lines(job->texts.standard.count, arena);
	if (needs_signs(matcher))
		find_signs(job);
	return 0;
}

static bool groups_match(struct job *job, size_t index)
{
	const struct edit lines = part_of(job, job->standard->groups.items[index].lines,
					  job->actual->groups.items[index].lines);

	if (!have_one_header(job, index, index) || lines.standard.count != lines.actual.count)
		return false;
	pair_lines(job->partners, &job->texts, lines);
	for (size_t s = lines.standard.first; s < range_end(lines.standard); s++)
		if (job->partners[s] == NO_LINE)
			return false;
	return true;
}

int match_tolerantly(const struct line_matcher *matcher, const struct filtered *standard,
		     const struct filtered *actual, const size_t *origins, struct arena *arena,
		     struct error *err)
{
	struct job job;

	if (job_init(&job, matcher, standard, actual, origins, arena, err) < 0)
		return -1;
	bool matches = standard->groups.len == actual->groups.len &&
		       match_by_position(&job.texts, part_of(&job, standard->body, actual->body));

	for (size_t i = 0; matches && i < standard->groups.len; i++)
		matches = groups_match(&job, i);
	return matches;
}

int diff_tolerantly(struct text_difference *out, const struct line_matcher *matcher,
		    const struct filtered *standard, const struct filtered *actual,
		    const size_t *origins, struct arena *arena, struct error *err)
{
	struct arena *const scratch = arena_new();
	struct job job;

	/* The difference keeps the coverages, but needs no other table of lines. */
	if (job_init(&job, matcher, standard, actual, origins,
		     matcher->rules || needs_blocks(matcher) ? arena : scratch, err) < 0) {
		arena_free(scratch);
		return -1;
	}
	job.arena = arena;
	align_lines(job.partners, &job.texts, part_of(&job, standard->body, actual->body));
	if (standard->groups.len > 0 && actual->groups.len > 0)
		pair_groups(&job);
	if (is_reordered(&job))
		job.texts.actual = reordered(&job.texts.actual, job.places, arena);
	else
		job.places = NULL;
	*out = (struct text_difference){
		.standard = standard->text,
		.actual = job.texts.actual.text,
		.hunks = hunks_of(&job),
		.actual_places = job.places,
		.matcher = matcher,
		.coverages = job.texts.coverages,
	};
	arena_free(scratch);
	return 0;
}
