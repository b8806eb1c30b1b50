#include "model/past_runs.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "model/history.h"

static int latest_first(const void *a, const void *b)
{
	const double first = ((const struct past_run *)a)->record.started;
	const double second = ((const struct past_run *)b)->record.started;

	return (first < second) - (first > second);
}

struct past_runs past_runs_list(const char *folder, const char *root, struct arena *arena)
{
	/* A suite may be reached through a link one day, and directly the next. */
	const char *real_root = path_real(arena, root);
	struct past_runs runs = { 0 };
	struct entries entries = { 0 };
	struct error not_ours;

	if (folder_list(&entries, folder, arena, &not_ours) < 0)
		return runs;
	for (size_t i = 0; i < entries.len; i++) {
		const char *directory = path_join(arena, folder, entries.items[i].name);
		struct past_run run = { .real_root = real_root };

		if (record_open(&run.record, &run.lines, directory, NULL, arena, &not_ours) < 0)
			continue;
		run.has_other_root =
			strcmp(run.record.root, root) != 0 && !paths_meet(run.record.root, root);
		if (run.has_other_root)
			run.real_root = path_real(arena, run.record.root);
		else
			run.record.root = root;
		if (path_below(real_root, run.real_root) || path_below(run.real_root, real_root))
			VEC_PUSH(arena, &runs, run);
	}
	if (runs.len > 1)
		qsort(runs.items, runs.len, sizeof(*runs.items), latest_first);
	return runs;
}

bool past_run_next(const struct past_run *run, struct slice *lines, struct slice *line,
		   struct result_header *header)
{
	if (!slice_next_line(lines, line))
		return false;
	/* A damaged line may be a failure, and decoding it will say what is wrong. */
	if (!record_peek(header, *line))
		*header = (struct result_header){ *line, VERDICT_BROKEN, true };
	if (header->run_started == 0)
		header->run_started = run->record.started;
	return true;
}
