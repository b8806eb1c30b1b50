#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/write.h"
#include "cmd/options.h"
#include "cmd/ttcheck/arguments.h"
#include "format/check/components.h"
#include "format/check/report/tfel.h"
#include "report/file.h"
#include "report/json_lines.h"
#include "run/run.h"

#define LOG_NAME "tfel-check.log"

static void list_defaults(const struct arguments *arguments, struct arena *arena)
{
	if (arguments->lists_components) {
		const struct strings components = default_components(arena);

		for (size_t i = 0; i < components.len; i++)
			printf("- %s\n", components.items[i]);
	}
	if (arguments->lists_substitutions) {
		const struct definitions defaults =
			check_settings_substitutions(&(struct check_settings){ 0 }, arena);

		for (size_t i = 0; i < defaults.len; i++)
			printf("- '%s': '%s'\n", defaults.items[i].name, defaults.items[i].text);
	}
}

/* A folder's files come before its subfolders'.  Links to folders are not entered. */
static int find_files(struct strings *found, const char *folder, struct arena *arena,
		      struct error *err)
{
	struct entries entries;

	if (folder_list(&entries, *folder ? folder : ".", arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++)
		if (entries.items[i].kind != ENTRY_FOLDER && entries.items[i].kind != ENTRY_OTHER &&
		    is_check_file_name(entries.items[i].name))
			strings_add(arena, found, path_join(arena, folder, entries.items[i].name));
	for (size_t i = 0; i < entries.len; i++)
		if (entries.items[i].kind == ENTRY_FOLDER &&
		    find_files(found, path_join(arena, folder, entries.items[i].name), arena, err) <
			    0)
			return -1;
	return 0;
}

static int take_operands(struct strings *files, const struct strings *operands, const char *root,
			 struct arena *arena, struct error *err)
{
	struct map seen = { 0 };

	for (size_t i = 0; i < operands->len; i++) {
		const char *operand = operands->items[i];
		const char *name = path_relative(arena, root, path_absolute(arena, operand));

		if (!is_regular_file(operand))
			return error_set(err, IN_FILE(operand), "%s",
					 file_exists(operand) ? "not a regular file" :
								"no such file");
		if (map_add(arena, &seen, slice_of(name)))
			strings_add(arena, files, name);
	}
	return 0;
}

static int load(struct suite *suite, const struct arguments *arguments, const char *root,
		struct error *err)
{
	struct strings files = { 0 };

	if (arguments->files.len > 0 ?
		    take_operands(&files, &arguments->files, root, suite->arena, err) < 0 :
		    find_files(&files, "", suite->arena, err) < 0)
		return -1;
	if (files.len == 0)
		return error_set(err, NOWHERE, "no .check file at or below %s", root);
	check_load(suite, root, &files, &arguments->options);
	return suite->problems.len > 0 ? error_set(err, NOWHERE, "%s", suite->problems.items[0]) :
					 0;
}

/* After a failed start, empty the earlier reports of the files that `argv` seems to ask for. */
static void discard_reports(void *argv)
{
	struct arena *arena = arena_new();
	struct strings files = { 0 };
	struct error ignored;

	for (char **word = (char **)argv + 1; *word; word++)
		if (is_check_file_name(*word))
			strings_add(arena, &files, *word);
	if (files.len == 0)
		find_files(&files, "", arena, &ignored);
	for (size_t i = 0; i < files.len; i++)
		tfel_discard_reports(files.items[i], arena);
	report_discard(LOG_NAME, OR_ANY_FILE);
	arena_free(arena);
}

static int run_reported(const struct suite *suite, const struct arguments *arguments,
			const char *root, FILE *log, FILE *json)
{
	struct tfel_report report =
		tfel_report_for(palette_for(stdout, arguments->color), log,
				arguments->jobs == 1 && !arguments->is_synchronized);
	struct run_options options = { .context.root = root, .jobs = arguments->jobs };
	struct run_totals totals;
	struct error err;

	VEC_PUSH(suite->arena, &options.reporters, &report.reporter);
	if (json)
		VEC_PUSH(suite->arena, &options.reporters, json_lines_reporter(json, suite->arena));
	if (run_cases(&totals, &suite->cases, &options, &err) < 0)
		return error_report(&err);
	if (totals.was_interrupted || report.has_lost_output)
		return STATUS_TROUBLE;
	/* As for tfel-check, a file that cannot be read is a failure like any other. */
	return totals.verdicts[VERDICT_FAIL] + totals.verdicts[VERDICT_BROKEN] > 0 ?
		       STATUS_DIFFERENT :
		       STATUS_SAME;
}

static int run(const struct arguments *arguments, struct arena *arena)
{
	const char *root = path_absolute(arena, ".");
	struct suite suite = { .arena = arena };
	FILE *log, *json = NULL;
	int status;
	struct error err;

	if (load(&suite, arguments, root, &err) < 0) {
		error_report(&err);
		exit_unstarted();
	}
	log = report_open(LOG_NAME, OR_ANY_FILE, &err);
	if (!log)
		return error_report(&err);
	if (arguments->json)
		json = report_open(arguments->json, ONLY_REPORTS, &err);
	status = arguments->json && !json ? error_report(&err) :
					    run_reported(&suite, arguments, root, log, json);
	if (json && stream_close(json, arguments->json, &err) < 0)
		status = error_report(&err);
	if (stream_close(log, LOG_NAME, &err) < 0)
		status = error_report(&err);
	return status;
}

int main(int argc, char **argv)
{
	struct arena *arena = arena_new();

	on_usage_error(discard_reports, argv);
	const struct arguments arguments = arguments_parse(argc, argv, arena);
	int status = STATUS_SAME;

	if (arguments.lists_components || arguments.lists_substitutions)
		list_defaults(&arguments, arena);
	else
		status = run(&arguments, arena);
	arena_free(arena);
	return program_finish(status);
}
