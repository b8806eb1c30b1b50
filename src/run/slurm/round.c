#include "run/slurm/round.h"

#include <limits.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/write.h"
#include "run/excerpt.h"

static const char *task_prefix(const struct round *round, struct arena *arena)
{
	return arena_printf(arena, "%s/task-%u-", round->array.folder, round->number);
}

static int write_list(const char *path, const struct cases *cases, struct error *err)
{
	struct buffer ids = { 0 };

	for (size_t i = 0; i < cases->len; i++) {
		buffer_add_string(&ids, cases->items[i]->id);
		buffer_add_char(&ids, '\0');
	}
	const int status = file_write(path, buffer_slice(&ids), err);

	buffer_release(&ids);
	return status;
}

static int write_script(const struct round *round, const struct strings *arguments,
			struct arena *arena, struct error *err)
{
	char ttrun[PATH_MAX];

	if (!realpath("/proc/self/exe", ttrun))
		return error_errno(err, NOWHERE, "cannot find our own program");
	/* The script opens the log, since Slurm would take a % in its path for a pattern.
	 * A busy controller may yet act on a submission that we have repeated, so a list belongs to
	 * the first array that claims it. */
	const char *script = arena_printf(
		arena,
		"#!/bin/sh\n"
		"list=%s$SLURM_ARRAY_TASK_ID\n"
		"exec >>\"$list.log\" 2>&1\n"
		"[ -e \"$list.job\" ] || (set -C; echo $SLURM_ARRAY_JOB_ID >\"$list.job\")\n"
		"grep -qx $SLURM_ARRAY_JOB_ID \"$list.job\" || exit\n"
		"cd %s && exec %s --slurm-task \"$list\" %s\n",
		shell_word(arena, task_prefix(round, arena)),
		shell_word(arena, path_absolute(arena, ".")), shell_word(arena, ttrun),
		shell_command(arena, arguments));

	return file_write(round->array.script, slice_of(script), err);
}

int round_write(struct round *round, const char *run_directory, const struct strings *arguments,
		struct arena *arena, struct error *err)
{
	const char *folder = path_join(arena, run_directory, SLURM_FOLDER);

	round->array = (struct job_array){
		.name = arena_printf(arena, "ttrun-%u", round->number),
		.folder = folder,
		.script = arena_printf(arena, "%s/job-%u.sh", folder, round->number),
		.tasks = round->shares.len,
	};
	if (folder_make(path_join(arena, run_directory, SLURM_RESULTS), err) < 0)
		return -1;
	for (size_t i = 0; i < round->shares.len; i++)
		if (write_list(arena_printf(arena, "%s%zu", task_prefix(round, arena), i),
			       &round->shares.items[i], err) < 0)
			return -1;
	return write_script(round, arguments, arena, err);
}

const char *round_task_failure(const struct round *round, size_t task, const char *state,
			       struct arena *arena)
{
	const char *path = arena_printf(arena, "%s%zu.log", task_prefix(round, arena), task);
	const char *text = arena_printf(arena, "no result: its Slurm task ended%s%s",
					state ? " as " : "", state ? state : "");
	const char *last_line = excerpt_last_line(arena, path, NULL);

	if (last_line)
		return arena_printf(arena, "%s; %s ends: %s", text, path, last_line);
	if (file_exists(path) || (state && strcmp(state, "FAILED") != 0))
		return text;
	const char *directory = path_folder(arena, round->array.folder);

	if (!state)
		return arena_printf(arena,
				    "%s without a log: either it was cancelled before it started, "
				    "or the nodes do not see %s",
				    text, directory);
	return arena_printf(arena,
			    "%s without a log, so the nodes seem not to see %s; "
			    "give --run-dir a folder on a shared file system",
			    text, directory);
}
