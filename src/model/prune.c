/* prune.c: remove the runs that no longer tell anything. */
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "model/history.h"
#include "model/past_runs.h"

enum { RUNS_KEPT = 10 };

struct latest_result {
	const struct past_run *run;
	double run_started;
	bool is_failure;
};

struct pruning {
	struct arena *arena;
	struct past_runs runs; /* of the root itself */
	struct map latest; /* by id, for the tests that have failed in any run */
	struct map failed; /* the ids that failed in earlier runs that stay */
};

static bool is_failure(const struct result_header *header)
{
	return verdict_status(header->verdict) != STATUS_SAME;
}

static void note_failures(struct map *failed, const struct past_run *run, struct arena *arena)
{
	struct result_header header;

	for (struct slice line, lines = run->lines; past_run_next(run, &lines, &line, &header);)
		if (is_failure(&header))
			map_add(arena, failed, header.key);
}

static void note_latest(struct pruning *self, const struct past_run *run, const struct map *wanted)
{
	struct result_header header;

	for (struct slice line, lines = run->lines; past_run_next(run, &lines, &line, &header);) {
		if (!has_outcome(&header) || !map_get(wanted, header.key))
			continue;
		struct latest_result *latest = map_get(&self->latest, header.key);

		if (!latest)
			map_put(self->arena, &self->latest, header.key,
				latest = ARENA_NEW(self->arena, struct latest_result));
		if (header.run_started > latest->run_started)
			*latest = (struct latest_result){ run, header.run_started,
							  is_failure(&header) };
	}
}

/* Whether it has a test's latest result, and that is a failure or hides one. */
static bool holds_needed_result(const struct pruning *self, const struct past_run *run)
{
	struct result_header header;

	for (struct slice line, lines = run->lines;
	     self->latest.len > 0 && past_run_next(run, &lines, &line, &header);) {
		const struct latest_result *latest = map_get(&self->latest, header.key);

		if (latest && latest->run == run &&
		    (latest->is_failure || map_get(&self->failed, header.key)))
			return true;
	}
	return false;
}

/* A run that somebody has renamed is one that they want to keep. */
static bool is_renamed(const struct record *record)
{
	return !record->name || strcmp(record->name, path_base(record->directory)) != 0;
}

/* Whether a recent shard cannot be merged without the run at `index`: there may be more than ten.
 */
static bool is_needed_shard(const struct past_runs *runs, size_t index)
{
	const struct record *old = &runs->items[index].record;
	bool is_needed = false;

	for (size_t i = 0; old->shard && i < index && (is_needed || i < RUNS_KEPT); i++) {
		const struct record *later = &runs->items[i].record;

		if (later->shard_count != old->shard_count || later->selection != old->selection)
			continue;
		if (later->shard == old->shard)
			return false;
		is_needed = true;
	}
	return is_needed;
}

/* Runs under other roots are not ours to remove, but a pass of ours may hide a failure of theirs.
 */
static struct pruning survey(const char *folder, const char *root, struct arena *arena)
{
	const struct past_runs all = past_runs_list(folder, root, arena);
	struct pruning self = { .arena = arena };
	struct map wanted = { 0 };

	for (size_t i = 0; i < all.len; i++)
		if (!all.items[i].has_other_root)
			VEC_PUSH(arena, &self.runs, all.items[i]);
	for (size_t i = 0; self.runs.len > RUNS_KEPT && i < all.len; i++) {
		if (!all.items[i].has_other_root)
			continue;
		note_failures(&wanted, &all.items[i], arena);
		note_failures(&self.failed, &all.items[i], arena);
	}
	for (size_t i = RUNS_KEPT; i < self.runs.len; i++)
		note_failures(&wanted, &self.runs.items[i], arena);
	for (size_t i = 0; wanted.len > 0 && i < self.runs.len; i++)
		note_latest(&self, &self.runs.items[i], &wanted);
	return self;
}

/* A shard counts even if it happened to get no test. */
static bool has_results(const struct past_run *run)
{
	return run->lines.len > 0 || run->record.shard;
}

/* Runs with no result of their own, as a recheck is, do not push out those that have some. */
static bool is_among_last_with_results(const struct past_runs *runs, size_t index)
{
	size_t later = 0;

	for (size_t i = 0; i < index && later < RUNS_KEPT; i++)
		later += has_results(&runs->items[i]);
	return has_results(&runs->items[index]) && later < RUNS_KEPT;
}

/* A run stays if `linking`, unless that is NULL, still has a link to it. */
static void prune_folder(struct arena *arena, const char *folder, const char *linking,
			 const char *root)
{
	struct pruning self = survey(folder, root, arena);
	struct error ignored;

	for (size_t i = self.runs.len; i-- > RUNS_KEPT;) {
		const struct past_run *run = &self.runs.items[i];
		const char *directory = run->record.directory;

		if (!history_has_run_name(directory) || is_renamed(&run->record) ||
		    is_among_last_with_results(&self.runs, i) || is_needed_shard(&self.runs, i) ||
		    holds_needed_result(&self, run) ||
		    (linking && is_link(path_join(arena, linking, path_base(directory)))) ||
		    record_is_live(directory) || tree_remove(directory, &ignored) < 0)
			note_failures(&self.failed, run, arena);
	}
}

static void remove_dangling_links(struct arena *arena, const char *folder)
{
	struct entries entries = { 0 };
	struct error ignored;

	if (folder_list(&entries, folder, arena, &ignored) < 0)
		return;
	for (size_t i = 0; i < entries.len; i++) {
		const char *path = path_join(arena, folder, entries.items[i].name);

		if (entries.items[i].kind == ENTRY_LINK && history_has_run_name(path) &&
		    !file_exists(path))
			unlink(path);
	}
}

void history_prune(const char *folder, const char *root)
{
	struct arena *arena = arena_new();
	const char *usual = history_folder(arena, NULL);

	prune_folder(arena, usual, NULL, root);
	if (strcmp(folder, usual) != 0)
		prune_folder(arena, folder, usual, root);
	remove_dangling_links(arena, usual);
	arena_free(arena);
}
