/* files.h: for tests that write files into a temporary folder, and work there. */
#ifndef TESTS_UNIT_FILES_H
#define TESTS_UNIT_FILES_H

#include <stdlib.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/path.h"
#include "base/write.h"
#include "unit.h"

static inline void leave_folder(void *path)
{
	struct error err;

	assert_int_equal(chdir("/"), 0);
	assert_succeeds(tree_remove(path, &err), &err);
}

/* The folder lasts as long as `arena`. */
static inline const char *scratch_folder(struct arena *arena)
{
	const char *parent = getenv("TMPDIR");
	char *path = arena_printf(arena, "%s/ttkit-test-XXXXXX", parent ? parent : "/tmp");

	assert_non_null(mkdtemp(path));
	arena_defer(arena, leave_folder, path);
	return path;
}

static inline void enter_scratch_folder(struct arena *arena)
{
	assert_int_equal(chdir(scratch_folder(arena)), 0);
}

static inline void put_file(struct arena *arena, const char *path, const char *text)
{
	struct error err;

	assert_succeeds(folder_make(path_folder(arena, path), &err), &err);
	assert_succeeds(file_write(path, slice_of(text), &err), &err);
}

#endif
