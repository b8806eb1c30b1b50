#include "model/history.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"

enum { RUNS_KEPT = 10, STAMP_LEN = sizeof("07Mar142233") - 1 };

struct past_run {
	struct record record;
	struct slice lines;
};

struct past_runs {
	VEC_OF(struct past_run);
};

const char *history_folder(struct arena *arena, const char *configured)
{
	const char *folder = getenv("TEXTTEST_TMP");

	if (!folder || !*folder)
		folder = configured ? configured : "~/.texttest/tmp";
	return path_absolute(arena, path_with_home(arena, folder));
}

static int latest_first(const void *a, const void *b)
{
	const double first = ((const struct past_run *)a)->record.started;
	const double second = ((const struct past_run *)b)->record.started;

	return (first < second) - (first > second);
}

/* A suite may be reached through a link one day, and directly the next. */
static bool is_same_folder(const char *a, const char *b)
{
	return strcmp(a, b) == 0 || paths_meet(a, b);
}

/* The runs of `root` in `folder`, the latest first. */
static struct past_runs list_runs(struct arena *arena, const char *folder, const char *root)
{
	struct past_runs runs = { 0 };
	struct entries entries = { 0 };
	struct error not_ours;

	if (folder_list(&entries, folder, arena, &not_ours) < 0)
		return runs;
	for (size_t i = 0; i < entries.len; i++) {
		const char *directory = path_join(arena, folder, entries.items[i].name);
		struct past_run run;

		if (record_open(&run.record, &run.lines, directory, NULL, arena, &not_ours) < 0 ||
		    !is_same_folder(run.record.root, root))
			continue;
		run.record.root = root;
		VEC_PUSH(arena, &runs, run);
	}
	if (runs.len > 1)
		qsort(runs.items, runs.len, sizeof(*runs.items), latest_first);
	return runs;
}

static bool says_something(const struct glance *glance)
{
	return glance->was_attempted && glance->verdict != VERDICT_SKIP;
}

int history_latest(struct results *out, const char *root, struct arena *arena, struct error *err)
{
	const struct past_runs runs = list_runs(arena, history_folder(arena, NULL), root);
	struct map seen = { 0 };

	*out = (struct results){ 0 };
	for (size_t i = 0; i < runs.len; i++) {
		struct past_run *run = &runs.items[i];

		for (struct slice line; slice_next_line(&run->lines, &line);) {
			struct glance glance;
			struct result *result;

			if (record_glance(&glance, line) &&
			    (!says_something(&glance) || !map_add(arena, &seen, glance.key)))
				continue;
			if (record_decode(&result, &run->record, line, arena, err) < 0)
				return -1;
			VEC_PUSH(arena, out, result);
		}
	}
	return 0;
}

int history_find_run(const char **out, const char *folder, struct arena *arena, struct error *err)
{
	*out = folder;
	if (file_exists(path_join(arena, folder, RECORD_NAME)))
		return 0;
	struct entries entries = { 0 };
	struct record latest = { 0 };

	if (folder_list(&entries, folder, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const char *directory = path_join(arena, folder, entries.items[i].name);
		struct past_run run;

		if (!file_exists(path_join(arena, directory, RECORD_NAME)))
			continue;
		if (record_open(&run.record, &run.lines, directory, NULL, arena, err) < 0)
			return -1;
		if (!latest.directory || run.record.started > latest.started)
			latest = run.record;
	}
	if (!latest.directory)
		return error_set(err, IN_FILE(folder), "holds no run record");
	*out = latest.directory;
	return 0;
}

/* Without the link, ttapprove and --failed lose sight of the run; it is no reason not to run. */
static void link_from_history(struct arena *arena, const char *directory)
{
	const char *usual = history_folder(arena, NULL);
	struct error err;

	if (strcmp(path_folder(arena, directory), usual) != 0 && folder_make(usual, &err) == 0)
		(void)!symlink(directory, path_join(arena, usual, path_base(directory)));
}

int history_new_run(const char **out, const char *folder, const char *label, bool is_shared,
		    struct arena *arena, struct error *err)
{
	const time_t now = time(NULL);
	char stamp[STAMP_LEN + 1];
	struct tm parts;

	strftime(stamp, sizeof(stamp), "%d%b%H%M%S", localtime_r(&now, &parts));
	if (folder_make(folder, err) < 0)
		return -1;
	/* In batch mode, TextTest deletes each folder named LABEL.*.*, hence our prefix.
	 * Containers and machines that share the folder may share our process id too. */
	for (long number = getpid();; number++) {
		*out = path_absolute(arena, arena_printf(arena, "%s/ttkit-%s.%s.%ld", folder, label,
							 stamp, number));
		if (mkdir(*out, is_shared ? 0777 : 0700) == 0)
			break;
		if (errno != EEXIST)
			return error_errno(err, IN_FILE(*out), "cannot create the run directory");
	}
	link_from_history(arena, *out);
	return 0;
}

static bool has_our_name(const char *directory)
{
	const char *name = path_base(directory);
	const char *number = strrchr(name, '.');

	return number && is_whole_number(number + 1) && number - name > STAMP_LEN &&
	       number[-STAMP_LEN - 1] == '.' && isdigit((unsigned char)number[-1]);
}

static bool is_failure(const struct glance *glance)
{
	return verdict_status(glance->verdict) != STATUS_SAME;
}

/* Map each test that failed in an old run to the latest run that has a result for it. */
static struct map find_latest_results(struct arena *arena, const struct past_runs *runs)
{
	struct map latest = { 0 };

	for (size_t i = runs->len; i-- > 0 && (i >= RUNS_KEPT || latest.len > 0);) {
		struct slice lines = runs->items[i].lines;
		struct glance glance;

		for (struct slice line; slice_next_line(&lines, &line);)
			if (record_glance(&glance, line) && says_something(&glance) &&
			    ((i >= RUNS_KEPT && is_failure(&glance)) ||
			     map_get(&latest, glance.key)))
				map_put(arena, &latest, glance.key, &runs->items[i]);
	}
	return latest;
}

/* Whether it has a test's latest result, and that is a failure or hides one of `failed`. */
static bool holds_last_word(const struct past_run *run, const struct map *latest,
			    const struct map *failed)
{
	struct slice lines = run->lines;
	struct glance glance;

	for (struct slice line; latest->len > 0 && slice_next_line(&lines, &line);)
		if (record_glance(&glance, line) && map_get(latest, glance.key) == run &&
		    (is_failure(&glance) || map_get(failed, glance.key)))
			return true;
	return false;
}

static void note_failures(struct map *failed, const struct past_run *run, struct arena *arena)
{
	struct slice lines = run->lines;
	struct glance glance;

	for (struct slice line; slice_next_line(&lines, &line);)
		if (record_glance(&glance, line) && is_failure(&glance))
			map_add(arena, failed, glance.key);
}

/* A run that somebody has renamed is one that they want to keep. */
static bool is_renamed(const struct record *record)
{
	return !record->name || strcmp(record->name, path_base(record->directory)) != 0;
}

/* Whether a recent shard cannot be merged without the run at `index`: there may be
 * more than ten. */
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

/* A run stays if `linking`, unless that is NULL, still has a link to it. */
static void prune_folder(struct arena *arena, const char *folder, const char *linking,
			 const char *root)
{
	const struct past_runs runs = list_runs(arena, folder, root);
	const struct map latest = find_latest_results(arena, &runs);
	struct map failed = { 0 }; /* in the earlier runs that stay */
	struct error ignored;

	for (size_t i = runs.len; i-- > RUNS_KEPT;) {
		const struct past_run *run = &runs.items[i];
		const char *directory = run->record.directory;

		if (!has_our_name(directory) || is_renamed(&run->record) ||
		    is_needed_shard(&runs, i) || holds_last_word(run, &latest, &failed) ||
		    (linking && is_link(path_join(arena, linking, path_base(directory)))) ||
		    record_is_live(directory) || tree_remove(directory, &ignored) < 0)
			note_failures(&failed, run, arena);
	}
}

static void remove_dead_links(struct arena *arena, const char *folder)
{
	struct entries entries = { 0 };
	struct error ignored;

	if (folder_list(&entries, folder, arena, &ignored) < 0)
		return;
	for (size_t i = 0; i < entries.len; i++) {
		const char *path = path_join(arena, folder, entries.items[i].name);

		if (entries.items[i].kind == ENTRY_LINK && has_our_name(path) && !file_exists(path))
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
	remove_dead_links(arena, usual);
	arena_free(arena);
}
