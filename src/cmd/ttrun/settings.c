#include "cmd/ttrun/settings.h"

#include <strings.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"
#include "base/path.h"
#include "cmd/ttrun/command_line.h"
#include "cmd/ttrun/debugging.h"
#include "cmd/ttrun/disturbances.h"
#include "cmd/ttrun/operands.h"
#include "cmd/ttrun/root.h"
#include "config/ini.h"
#include "format/rules_file.h"
#include "run/revision/outputs.h"

static const char *const ini_sections_known[] = {
	"run",	    "check", "workflow", "marker.*",   "validator.*",	"target.*", "differential",
	"revision", "slurm", "tests.*",	 "override.*", "disturbance.*", NULL
};

enum { DEFAULT_PATIENCE = 600 };

/* Its settings would be passed over without a word. */
static int refuse_misnamed(const char *root, const char *name, struct arena *arena,
			   struct error *err)
{
	struct entries entries = { 0 };
	struct error unread;

	if (!file_exists(path_join(arena, root, name)))
		folder_list(&entries, root, arena, &unread);
	for (size_t i = 0; i < entries.len; i++)
		if (strcasecmp(entries.items[i].name, name) == 0 &&
		    strcmp(entries.items[i].name, name) != 0)
			return error_set(err,
					 IN_FILE(path_join(arena, root, entries.items[i].name)),
					 "is not read; rename it to %s", name);
	return 0;
}

static int read_ini(struct settings *out, struct error *err)
{
	const struct ini **ini = &out->request.settings;
	const char *root = out->request.root;

	if (refuse_misnamed(root, INI_NAME, out->arena, err) < 0 ||
	    refuse_misnamed(root, RULES_FILE_NAME, out->arena, err) < 0 ||
	    ini_load(ini, path_join(out->arena, root, INI_NAME), out->arena, err) < 0 ||
	    ini_check_sections(*ini, ini_sections_known, err) < 0 ||
	    suite_check_keys(*ini, out->arena, err) < 0 || trees_check_keys(*ini, err) < 0 ||
	    differential_check_keys(*ini, err) < 0 ||
	    disturbances_check_keys(*ini, out->arena, err) < 0)
		return -1;
	return options_read_ini(&out->line, *ini, root, out->arena, err);
}

static int choose_engine(struct settings *out, const char *engine, struct error *err)
{
	const struct command_line *line = &out->line;

	out->request.has_engine = engine != NULL;
	out->uses_slurm = engine && strcmp(engine, "slurm") == 0;
	for (size_t i = 0; !engine && i < line->given.len; i++) {
		const char *key = line->given.items[i].row->key;

		if (key && slice_starts_with(slice_of(key), "slurm."))
			return error_set(
				err, NOWHERE, "the options for a cluster need --engine slurm%s",
				option_is_given(line, "time") ? "; --timeout limits a test's time" :
								"");
	}
	return 0;
}

static void fill_in_run(struct settings *out, const struct typed *typed)
{
	struct run_options *run = &out->run;

	if (option_is_given(&out->line, "jobs") && run->jobs)
		out->slurm.tasks = run->jobs;
	if (option_is_given(&out->line, "timeout"))
		run->context.default_timeout = 0;
	if (run->jobs == 0)
		run->jobs = usable_cores();
	run->after_failure = typed->fail_fast ? SKIP_THE_REST : CARRY_ON;
	out->slurm.cpus = MAX(out->slurm.cpus, 1);
	out->slurm.ttrun_arguments = out->arguments;
}

int settings_gather(struct settings *out, int argc, char **argv, struct arena *arena,
		    struct error *err)
{
	struct typed typed = { 0 };

	*out = (struct settings){ .arena = arena,
				  .request.texttest = &out->texttest,
				  .run.output_limit_mb = DEFAULT_OUTPUT_LIMIT_MB,
				  .slurm.patience = DEFAULT_PATIENCE };
	if (command_line_read(out, &typed, argc, argv, err) < 0)
		return -1;
	operands_take_ids(out, &typed.paths);
	if (root_find(out, &typed.paths, err) < 0 || read_ini(out, err) < 0 ||
	    options_check_reports(&out->line, arena, err) < 0)
		return -1;
	/* Ids start at the root, wherever we were started. */
	if (out->choice.ids.len > 0 && typed.paths.len == 0)
		out->request.paths.len = 0;
	fill_in_run(out, &typed);
	if (debugging_settle(out, err) < 0)
		return -1;
	return choose_engine(out, typed.engine, err);
}
