#include "format/texttest/checks/sandbox.h"

#include "base/folder.h"
#include "base/write.h"

bool program_has_run(const struct trial *trial)
{
	if (trial->steps_run == 0 || trial->plan.steps.items[trial->steps_run - 1].is_setup)
		return false;
	const enum ending how = trial->outcomes[trial->steps_run - 1].how;

	return how == ENDED_BY_EXIT || how == ENDED_BY_SIGNAL || how == ENDED_BY_TIMEOUT;
}

const char *result_path(const struct trial *trial, const char *stem, const char *application)
{
	return arena_printf(trial->arena, "%s/%s.%s", trial->sandbox, stem, application);
}

bool is_result_name(const char *name, const char *application)
{
	const char *dot = strrchr(name, '.');

	return dot && strcmp(dot + 1, application) == 0;
}

bool is_unchanged(const struct stat *before, const struct stat *after)
{
	return before->st_size == after->st_size &&
	       before->st_mtim.tv_sec == after->st_mtim.tv_sec &&
	       before->st_mtim.tv_nsec == after->st_mtim.tv_nsec;
}

int result_write(const char *path, struct slice text, struct error *err)
{
	return tree_remove(path, err) < 0 ? -1 : file_write(path, text, err);
}
