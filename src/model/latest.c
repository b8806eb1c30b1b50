/* latest.c: the one latest result of each test, whichever root it ran under. */
#include <stdlib.h>

#include "base/map.h"
#include "base/path.h"
#include "model/history.h"
#include "model/past_runs.h"

struct candidate {
	const struct past_run *run;
	struct slice line;
	struct result_header header;
	size_t order; /* in which it was found */
};

struct candidates {
	VEC_OF(struct candidate *);
};

static bool is_later(const struct result_header *a, const struct result_header *b)
{
	return has_outcome(a) != has_outcome(b) ? has_outcome(a) : a->run_started > b->run_started;
}

static int latest_first(const void *left, const void *right)
{
	const struct candidate *a = *(struct candidate *const *)left,
			       *b = *(struct candidate *const *)right;

	if (is_later(&a->header, &b->header) || is_later(&b->header, &a->header))
		return is_later(&a->header, &b->header) ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

/* `by_id` has the candidates of the runs that share this one's root. */
static void add_run(struct candidates *all, struct map *by_id, const struct past_run *run,
		    struct arena *arena)
{
	struct candidate found = { .run = run };

	for (struct slice lines = run->lines;
	     past_run_next(run, &lines, &found.line, &found.header);) {
		struct candidate *best = map_get(by_id, found.header.key);

		if (!found.header.was_attempted ||
		    (best && !is_later(&found.header, &best->header)))
			continue;
		if (!best) {
			best = ARENA_NEW(arena, struct candidate);
			best->order = all->len;
			map_put(arena, by_id, found.header.key, best);
			VEC_PUSH(arena, all, best);
		}
		found.order = best->order;
		*best = found;
	}
}

/* The latest line for each id under each root, the latest first. */
static struct candidates find_candidates(const struct past_runs *runs, struct arena *arena)
{
	struct candidates all = { 0 };
	struct map by_root = { 0 };

	for (size_t i = 0; i < runs->len; i++) {
		const struct slice root = slice_of(runs->items[i].real_root);

		if (!map_get(&by_root, root))
			map_put(arena, &by_root, root, ARENA_NEW(arena, struct map));
		add_run(&all, map_get(&by_root, root), &runs->items[i], arena);
	}
	if (all.len > 1)
		qsort(all.items, all.len, sizeof(*all.items), latest_first);
	return all;
}

static const char *identity_of(const char *id, const char *file, const char *root,
			       const char *real_root, struct arena *arena)
{
	const char *relative = file && *file == '/' ? path_below(root, file) : file;

	if (!relative)
		return NULL;
	const size_t folder_len = (size_t)(path_base(relative) - relative);

	return arena_printf(arena, "%s\n%s", path_join(arena, real_root, relative),
			    strncmp(id, relative, folder_len) == 0 ? id + folder_len : id);
}

const char *history_identity(const char *id, const char *file, const char *root,
			     struct arena *arena)
{
	return identity_of(id, file, root, root, arena);
}

/* Results by identity, and by id for those of the root itself. */
struct latest {
	const char *real_root;
	struct results results;
	struct map by_identity, by_id;
	struct map other_ids; /* that were taken from runs under other roots */
};

static int take(struct latest *self, const struct candidate *candidate, struct arena *arena,
		struct error *err)
{
	const struct past_run *run = candidate->run;
	struct result *result;

	if (record_decode(&result, &run->record, candidate->line, arena, err) < 0)
		return run->has_other_root ? 0 : -1;
	const struct slice id = slice_of(result->id);
	const char *identity =
		identity_of(result->id, result->test_file, run->record.root, run->real_root, arena);

	if (identity ? map_get(&self->by_identity, slice_of(identity)) :
		       map_get(&self->other_ids, id))
		return 0;
	if (run->has_other_root && !(identity && path_below(self->real_root, identity)))
		return 0;
	if (identity)
		map_put(arena, &self->by_identity, slice_of(identity), result);
	map_put(arena, run->has_other_root ? &self->other_ids : &self->by_id, id, result);
	result->run_started = candidate->header.run_started;
	VEC_PUSH(arena, &self->results, result);
	const struct result *newest = self->results.items[0];

	/* The shards of a merged run count as one run. */
	result->is_from_earlier_run = result->run != newest->run;
	return 0;
}

static int find_latest(struct latest *out, const char *root, struct arena *arena, struct error *err)
{
	const struct past_runs runs = past_runs_list(history_folder(arena, NULL), root, arena);
	const struct candidates candidates = find_candidates(&runs, arena);

	*out = (struct latest){ .real_root = path_real(arena, root) };
	for (size_t i = 0; i < candidates.len; i++)
		if (take(out, candidates.items[i], arena, err) < 0)
			return -1;
	return 0;
}

int history_latest(struct results *out, const char *root, struct arena *arena, struct error *err)
{
	struct latest latest;
	const int status = find_latest(&latest, root, arena, err);

	*out = latest.results;
	return status;
}

int history_of_cases(struct results *out, const struct cases *cases, const char *root,
		     struct arena *arena, struct error *err)
{
	struct latest latest;

	*out = (struct results){ 0 };
	if (find_latest(&latest, root, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < cases->len; i++) {
		const struct test_case *test = cases->items[i];
		const char *identity =
			identity_of(test->id, test->at.file, root, latest.real_root, arena);
		struct result *result =
			identity ? map_get(&latest.by_identity, slice_of(identity)) : NULL;

		VEC_PUSH(arena, out, result ? result : map_get(&latest.by_id, slice_of(test->id)));
	}
	return 0;
}
