#include "report/batch_junit.h"

#include "base/folder.h"
#include "base/map.h"
#include "base/path.h"
#include "base/write.h"
#include "report/junit.h"

enum { LONGEST_FILE_STEM = 230 };

static const char *dotted(struct arena *arena, const char *path)
{
	const struct strings parts = strings_split(arena, path, "/");

	return strings_join(arena, &parts, ".");
}

static const char *free_name(struct map *taken, const char *wanted, struct arena *arena)
{
	const char *name = arena_printf(arena, "%.*s.xml", LONGEST_FILE_STEM, wanted);

	for (unsigned number = 2; !map_add(arena, taken, slice_of(name)); number++)
		name = arena_printf(arena, "%.*s~%u.xml", LONGEST_FILE_STEM, wanted, number);
	return name;
}

static int write_result(const struct batch_junit *report, struct result *result, struct map *taken,
			struct arena *arena, struct error *err)
{
	const char *test = strchr(result->id, ':') + 1;
	const char *path =
		path_join(arena, report->folder, free_name(taken, dotted(arena, test), arena));
	const char *whole = arena_printf(arena, "%s/%s", report->full_name, test);
	FILE *out = stream_open(path, err);

	if (!out)
		return -1;
	junit_open_suite(out, dotted(arena, whole), &(struct results){ &result, 1, 1 });
	junit_write_case(out, dotted(arena, path_folder(arena, whole)), path_base(test), result,
			 "differences", report->root);
	fputs("</testsuite>\n", out);
	return stream_close(out, path, err);
}

int batch_junit_write(const struct batch_junit *report, struct arena *arena, struct error *err)
{
	const struct results *results = &report->results;
	struct map taken = { 0 };

	if (results->len == 0)
		return 0;
	if (folder_make(report->folder, err) < 0)
		return -1;
	results_sort(results);
	for (size_t i = 0; i < results->len; i++)
		if (write_result(report, results->items[i], &taken, arena, err) < 0)
			return -1;
	return 0;
}
