#include "cmd/ttrun/settings.h"

#include "base/machine.h"
#include "base/path.h"
#include "cmd/ttrun/command_line.h"
#include "cmd/ttrun/root.h"
#include "config/ini.h"
#include "process/words.h"

static const char *const ini_sections_known[] = {
	"run",	    "check",	    "workflow", "marker.*", "validator.*",
	"target.*", "differential", "revision", "slurm",    NULL
};

static const char *const run_keys[] = { "jobs",	   "timeout", "retries",      "fail_fast",
					"stream",  "run_dir", "output_limit", "formats",
					"exclude", "targets", "csv",	      "engine",
					"json",	   "junit",   "html",	      NULL };

static const char *const slurm_keys[] = { "partition",	   "time",     "mem",
					  "account",	   "sbatch",   "tasks",
					  "cpus_per_task", "patience", NULL };

enum { USUAL_PATIENCE = 600 };

static int load_ini(struct suite_request *request, struct arena *arena, struct error *err)
{
	if (ini_load(&request->settings, path_join(arena, request->root, INI_NAME), arena, err) <
		    0 ||
	    ini_check_sections(request->settings, ini_sections_known, err) < 0)
		return -1;
	return ini_check_keys(request->settings, "run", run_keys, err);
}

static void default_path(const struct settings *settings, const char **path, const char *key)
{
	const char *text = ini_text(settings->request.settings, "run", key);

	if (!*path && text && *text)
		*path = path_join(settings->arena, settings->request.root, text);
}

static int apply_defaults(struct settings *out, bool fail_fast, struct error *err)
{
	const struct ini *ini = out->request.settings;
	struct run_options *run = &out->run;
	struct run_options usual = { .output_limit_mb = DEFAULT_OUTPUT_LIMIT_MB };
	bool usually_fails_fast = false;

	if (ini_count(&usual.jobs, ini, "run", "jobs", err) < 0 ||
	    ini_count(&usual.retries, ini, "run", "retries", err) < 0 ||
	    ini_count(&usual.output_limit_mb, ini, "run", "output_limit", err) < 0 ||
	    ini_number(&usual.context.default_timeout, ini, "run", "timeout", err) < 0 ||
	    ini_flag(&usual.stream, ini, "run", "stream", err) < 0 ||
	    ini_flag(&usually_fails_fast, ini, "run", "fail_fast", err) < 0)
		return -1;
	if (run->jobs == UNSET_COUNT)
		run->jobs = usual.jobs;
	if (run->jobs == 0)
		run->jobs = usable_cores();
	if (run->retries == UNSET_COUNT)
		run->retries = usual.retries;
	if (run->context.timeout < 0)
		run->context.default_timeout = usual.context.default_timeout;
	run->context.timeout = MAX(run->context.timeout, 0);
	run->output_limit_mb = usual.output_limit_mb;
	run->stream |= usual.stream;
	run->after_failure = fail_fast || usually_fails_fast ? SKIP_THE_REST : CARRY_ON;
	default_path(out, &out->run_folder, "run_dir");
	default_path(out, &out->json, "json");
	default_path(out, &out->junit, "junit");
	default_path(out, &out->html, "html");
	default_path(out, &out->csv, "csv");
	return 0;
}

static int read_slurm(struct slurm_options *slurm, const struct ini *ini, struct arena *arena,
		      struct error *err)
{
	const struct {
		const char *key, **text;
	} texts[] = { { "partition", &slurm->partition },
		      { "time", &slurm->time },
		      { "mem", &slurm->memory },
		      { "account", &slurm->account } };
	const char *more = ini_text(ini, "slurm", "sbatch");

	for (size_t i = 0; i < ARRAY_LEN(texts); i++)
		if (!*texts[i].text)
			*texts[i].text = ini_text(ini, "slurm", texts[i].key);
	slurm->patience = USUAL_PATIENCE;
	if (ini_check_keys(ini, "slurm", slurm_keys, err) < 0 ||
	    ini_number(&slurm->patience, ini, "slurm", "patience", err) < 0 ||
	    (!slurm->tasks && ini_count(&slurm->tasks, ini, "slurm", "tasks", err) < 0) ||
	    (!slurm->cpus && ini_count(&slurm->cpus, ini, "slurm", "cpus_per_task", err) < 0))
		return -1;
	slurm->cpus = MAX(slurm->cpus, 1);
	return more ? words_split(&slurm->arguments, more, ini_location(ini, "slurm", "sbatch"),
				  arena, err) :
		      0;
}

static int read_engine(struct settings *out, const struct typed *typed, struct error *err)
{
	const struct ini *ini = out->request.settings;
	const struct slurm_options *slurm = &out->slurm;
	const char *engine = typed->engine ? typed->engine : ini_text(ini, "run", "engine");

	out->request.has_engine = engine != NULL;
	out->uses_slurm = engine && strcmp(engine, "slurm") == 0;
	if (engine && !out->uses_slurm && strcmp(engine, "local") != 0)
		return error_set(err, typed->engine ? NOWHERE : ini_location(ini, "run", "engine"),
				 "the engine is local or slurm, not '%s'", engine);
	if (!engine && (slurm->partition || slurm->time || slurm->memory || slurm->account ||
			slurm->cpus || typed->sbatch.len))
		return error_set(err, NOWHERE, "the options for a cluster need --engine slurm%s",
				 slurm->time ? "; --timeout limits a test's time" : "");
	out->slurm.tasks = out->run.jobs == UNSET_COUNT ? 0 : out->run.jobs;
	out->slurm.ttrun_arguments = out->arguments;
	if (read_slurm(&out->slurm, ini, out->arena, err) < 0)
		return -1;
	strings_extend(out->arena, &out->slurm.arguments, &typed->sbatch);
	return 0;
}

int settings_gather(struct settings *out, int argc, char **argv, struct arena *arena,
		    struct error *err)
{
	struct typed typed = { 0 };

	*out = (struct settings){ .arena = arena, .request.texttest = &out->texttest };
	if (command_line_read(out, &typed, argc, argv, err) < 0 ||
	    root_find(out, &typed.paths, err) < 0 || load_ini(&out->request, arena, err) < 0 ||
	    read_engine(out, &typed, err) < 0 || apply_defaults(out, typed.fail_fast, err) < 0)
		return -1;
	return 0;
}
