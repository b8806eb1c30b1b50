#include "advise/learn/siblings.h"

#include "base/ascii.h"
#include "base/map.h"
#include "base/utf8.h"

struct group {
	size_t lines, naming_lines;
};

/* Of the words of the lines that moved, how often each comes. */
struct jobs {
	struct map uses;
	size_t count;
};

static struct slice take_word(struct slice *line)
{
	struct slice word;

	slice_cut(trim(*line), ' ', &word, line);
	return word;
}

/* A plain number may as well count the steps of a loop. */
static bool has_letter(struct slice word)
{
	for (size_t i = 0; i < word.len; i++)
		if (is_letter(word.ptr[i]))
			return true;
	return false;
}

static struct jobs jobs_of(struct slice first_word, struct slice text, struct arena *arena)
{
	struct jobs jobs = { 0 };

	for (struct slice line; slice_next_line(&text, &line);) {
		if (!slice_equal(take_word(&line), first_word))
			continue;
		jobs.count++;
		for (struct slice word; (word = take_word(&line)).len > 0;) {
			size_t *uses = map_get(&jobs.uses, word);

			if (!uses)
				map_put(arena, &jobs.uses, word, uses = ARENA_NEW(arena, size_t));
			++*uses;
		}
	}
	return jobs;
}

static bool names_a_job(const struct jobs *jobs, struct slice words)
{
	for (struct slice word; (word = take_word(&words)).len > 0;) {
		const size_t *uses = map_get(&jobs->uses, word);

		if (uses && *uses == 1 && has_letter(word))
			return true;
	}
	return false;
}

struct sibling_lines siblings_of(struct slice moved, struct slice text, struct arena *arena)
{
	const struct slice moved_word = take_word(&moved);
	const struct jobs jobs = jobs_of(moved_word, text, arena);
	struct sibling_lines firsts = { 0 }, siblings = { 0 };
	struct map groups = { 0 };

	for (struct slice line; jobs.count > 1 && slice_next_line(&text, &line);) {
		struct slice rest = line;
		const struct slice word = take_word(&rest);
		struct group *group = map_get(&groups, word);

		if (!group) {
			map_put(arena, &groups, word, group = ARENA_NEW(arena, struct group));
			VEC_PUSH(arena, &firsts, line);
		}
		group->lines++;
		group->naming_lines += !slice_equal(word, moved_word) && names_a_job(&jobs, rest);
	}
	for (size_t i = 0; i < firsts.len; i++) {
		struct slice rest = firsts.items[i];
		const struct group *group = map_get(&groups, take_word(&rest));

		if (group->lines == jobs.count && group->naming_lines == jobs.count)
			VEC_PUSH(arena, &siblings, firsts.items[i]);
	}
	return siblings;
}
