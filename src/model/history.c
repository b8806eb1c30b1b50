#include "model/history.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

enum { STAMP_LEN = sizeof("07Mar142233") - 1 };

const char *history_folder(struct arena *arena, const char *configured)
{
	const char *folder = getenv("TEXTTEST_TMP");

	if (!folder || !*folder)
		folder = configured ? configured : "~/.texttest/tmp";
	return path_absolute(arena, path_with_home(arena, folder));
}

bool history_is_same_project(const char *root, const char *other, struct arena *arena)
{
	const char *outer = path_below(root, other) ? root : other;
	const char *inner = outer == root ? other : root;

	if (!path_below(outer, inner))
		return false;
	for (; strcmp(inner, outer) != 0; inner = path_folder(arena, inner))
		if (file_exists(path_join(arena, inner, ".git")))
			return false;
	return true;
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
		struct record run;
		struct slice lines;

		if (!file_exists(path_join(arena, directory, RECORD_NAME)))
			continue;
		if (record_open(&run, &lines, directory, NULL, arena, err) < 0)
			return -1;
		if (!latest.directory || run.started > latest.started)
			latest = run;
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

bool history_has_run_name(const char *directory)
{
	const char *name = path_base(directory);
	const char *number = strrchr(name, '.');

	return number && is_whole_number(number + 1) && number - name > STAMP_LEN &&
	       number[-STAMP_LEN - 1] == '.' && isdigit((unsigned char)number[-1]);
}
