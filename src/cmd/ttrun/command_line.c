#include "cmd/ttrun/command_line.h"

#include <limits.h>
#include <stdlib.h>

#include "cmd/ttrun/reports.h"
#include "run/interactive.h"

static const char *const engines[] = { "local", "slurm", NULL };

static const struct option_row *starting_rows(struct settings *out)
{
	struct typed_test *test = &out->typed_test;
	struct plain_keys *keys = &out->plain_keys;
	const struct option_row rows[] = {
		{ .help = "Starting" },
		{ "init", 0, "NAME", "make a suite here", .text = &out->new_application,
		  .is_mode = true },
		{ "each", 0, "GLOB", "make a test of each file that matches; repeats",
		  .list = &keys->each },
		{ "compare", 0, "RESULT=STANDARD",
		  "a result, and the file that it should match; repeats", .list = &keys->compare },
		{ "stdin", 0, "FILE", "what each reads, such as {file}", .text = &keys->input_file,
		  .is_single = true, .is_rare = true },
		{ "status", 0, "N", "the exit status that each expects", .text = &keys->status,
		  .is_single = true, .is_rare = true },
		{ "merge-stderr", 0, NULL, "join each one's standard error to its output",
		  .flag = &keys->merges_errors, .is_rare = true },
		{ "add", 0, "NAME", "add to a suite that exists", .text = &out->new_test,
		  .is_mode = true },
		{ "input", 0, "PATH", "copy this into the sandbox too; repeats",
		  .list = &test->inputs, .is_rare = true },
		{ "env", 0, "NAME=VALUE", "set a variable; repeats", .list = &test->env,
		  .is_rare = true },
		{ "run", 0, "COMMAND...", "the command to test; it comes last",
		  .rest = &test->command },
		{ 0 },
	};

	return options_keep(out->arena, rows);
}

static const struct option_row *choosing_rows(struct settings *out, struct typed *typed)
{
	const struct option_row rows[] = {
		{ .help = "Choosing" },
		{ NULL, 'k', "EXPR", "tests whose ids hold these words; takes and, or, not",
		  .text = &out->choice.expression, .is_single = true, .not_in_rerun = true },
		{ "id", 0, "ID", "the test with this very id; repeats", .list = &out->choice.ids,
		  .is_rare = true, .not_in_rerun = true },
		{ "failed", 0, NULL, "tests whose latest result is a failure",
		  .flag = &out->only_failed, .not_in_rerun = true },
		{ "shard", 0, "I/N", "only part I of N of the tests", .text = &typed->shard,
		  .not_in_rerun = true, .is_rare = true },
		{ "only-chosen", 0, NULL, "do not report the other tests that cannot be loaded",
		  .flag = &out->choice.is_exact, .is_rare = true },
		{ "list", 0, NULL, "only print the ids of the chosen tests",
		  .flag = &out->only_list, .keeps_reports = true, .is_mode = true },
		{ "list-needs", .flag = &out->lists_needs, .is_mode = true, .keeps_reports = true },
		{ "variant", 0, "V[,V]", "workflows: replace the variant key",
		  .list = &out->request.variants, .is_rare = true },
		{ "model_version", 0, "V", NULL, .list = &out->request.variants },
		{ "set", 0, "KEY=VALUE", "workflows: add to every configuration",
		  .list = &out->request.assignments, .is_rare = true },
		{ "resources", 0, "DIR", "workflows: where references lead",
		  .text = &out->request.resources, .is_rare = true },
		{ 0 },
	};

	return options_keep(out->arena, rows);
}

static const struct option_row *running_rows(struct settings *out, struct typed *typed)
{
	const struct option_row rows[] = {
		{ .help = "Running" },
		{ "jobs", 'j', "N", "how many cores to use (default: all)", .count = &out->run.jobs,
		  .key = "run.jobs", .not_in_rerun = true },
		{ "timeout", 0, "SECONDS", "end a program that takes longer",
		  .seconds = &out->run.context.timeout },
		{ "retries", 0, "N", "try a failing test up to N more times",
		  .count = &out->run.retries, .key = "run.retries" },
		{ "fail-fast", 0, NULL, "start no test after a failure", .flag = &typed->fail_fast,
		  .key = "run.fail_fast" },
		{ "stream", 0, NULL, "show the programs' output as it comes",
		  .flag = &out->run.stream, .key = "run.stream" },
		{ "recheck", 0, NULL, "run nothing, and judge the kept outputs by today's rules",
		  .flag = &out->rechecks, .is_mode = true, .not_in_rerun = true },
		{ "approve", 0, NULL, "after the run, store the changed outputs as standards",
		  .flag = &out->approves, .not_in_rerun = true },
		{ "program", 0, "PATH", "test this program, and not the suite's own; repeats",
		  .list = &out->run.changes.programs },
		{ "wrap", 0, "WORDS", "run the program under a tool, such as 'valgrind -q'",
		  .text = &out->wrapper },
		{ "debug", 0, "WORDS", "run one test under '" USUAL_DEBUGGER "', or these words",
		  .text = &out->debugger, .bare = USUAL_DEBUGGER, .is_mode = true },
		{ "shell", 0, NULL, "open a shell in one test's prepared sandbox",
		  .flag = &out->opens_shell, .is_mode = true },
		{ "run-dir", 0, "DIR", "keep the run there, not in $TEXTTEST_TMP",
		  .text = &out->run_folder, .key = "run.run_dir", .is_path = true },
		{ "share-run", 0, NULL, "let other users read the run directory",
		  .flag = &out->run.is_shared, .key = "run.share_run", .is_rare = true },
		{ .key = "run.timeout", .seconds = &out->run.context.default_timeout },
		{ .key = "run.output_limit", .count = &out->run.output_limit_mb },
		/* The readers of test formats look these up themselves. */
		{ .key = "run.formats" },
		{ .key = "run.exclude" },
		{ .key = "run.targets" },
		{ .help = "Running on a cluster", .is_rare = true },
		{ "engine", 0, "NAME", "local or slurm; with slurm, --jobs counts tasks",
		  .text = &typed->engine, .choices = engines, .key = "run.engine",
		  .not_in_rerun = true },
		{ "partition", 0, "NAME", "Slurm's partition", .text = &out->slurm.partition,
		  .key = "slurm.partition", .not_in_rerun = true },
		{ "time", 0, "LIMIT", "the time limit of each task", .text = &out->slurm.time,
		  .key = "slurm.time", .not_in_rerun = true },
		{ "mem", 0, "SIZE", "the memory of each task", .text = &out->slurm.memory,
		  .key = "slurm.mem", .not_in_rerun = true },
		{ "account", 0, "NAME", "the account to charge", .text = &out->slurm.account,
		  .key = "slurm.account", .not_in_rerun = true },
		{ "cpus-per-task", 0, "N", "the cores of each task (1)", .count = &out->slurm.cpus,
		  .key = "slurm.cpus_per_task", .not_in_rerun = true },
		{ "sbatch", 0, "ARGUMENT", "give sbatch this argument too; repeats",
		  .list = &out->slurm.arguments, .key = "slurm.sbatch", .not_in_rerun = true },
		{ .key = "slurm.tasks", .count = &out->slurm.tasks },
		{ .key = "slurm.patience", .seconds = &out->slurm.patience },
		{ "slurm-task", 0, "LIST", NULL, .text = &out->slurm_task, .keeps_reports = true },
		{ 0 },
	};

	return options_keep(out->arena, rows);
}

static const struct option_row *reporting_rows(struct settings *out, struct typed *typed)
{
	const struct option_row rows[] = {
		{ "annotations", 0, NULL, "also print the failures as GitHub's annotations",
		  .flag = &out->annotates, .key = "run.annotations", .not_in_rerun = true,
		  .is_rare = true },
		{ "brief", 0, NULL, "show a line for each failure, and the changes",
		  .flag = &out->is_brief, .not_in_rerun = true },
		{ "verbose", 0, NULL, "show passes and their notes too", .flag = &out->is_verbose },
		{ "tolerance-used", 0, NULL, "show how much of its tolerance each test uses",
		  .flag = &out->run.context.measures_tolerance },
		{ "reportstub", 0, "STUB", "write the CSV report, named as MP's harness names it",
		  .text = &out->report_stub, .not_in_rerun = true, .is_rare = true },
		{ "merge", 0, NULL, "join the runs in the PATHs, and report them",
		  .flag = &typed->merges, .is_mode = true, .is_rare = true },
		{ .help = "Comparing revisions, and finding rules" },
		{ "against", 0, "REV|DIR", "compare the outputs with an older tree's",
		  .text = &out->against, .is_mode = true },
		{ "accept-changes", 0, NULL, "with --against, pass even if outputs changed",
		  .flag = &out->accepts_changes, .is_rare = true },
		{ "report", 0, "FILE", "with --against, write the report there",
		  .text = &out->diff_report, .replaces = ONLY_REPORTS, .is_rare = true },
		{ "fails-on", 0, "REV|DIR", "prove that the tests fail on an older tree",
		  .text = &out->fails_on, .is_mode = true, .is_rare = true },
		{ "unlisted", 0, NULL, "list the test files that no workflow names",
		  .flag = &out->lists_unlisted, .is_mode = true, .is_rare = true },
		{ "learn", 0, NULL, "run three times, and propose rules for what varies",
		  .flag = &out->learns, .is_mode = true },
		{ "from-standards", 0, NULL, "with --learn: also learn how the standards differ",
		  .flag = &out->learns_from_standards, .is_rare = true },
		{ "calibrate", 0, NULL, "measure each result's round-off, and propose tolerances",
		  .flag = &out->calibrates, .is_mode = true },
		{ "apply", 0, NULL, "write what --learn or --calibrate proposes",
		  .flag = &out->applies },
		{ "audit", 0, NULL, "run nothing, and show what rules and tolerances hide",
		  .flag = &out->audits, .is_mode = true },
		{ 0 },
	};

	return options_keep(out->arena, rows);
}

static const struct option_row *case_list_rows(struct settings *out, struct typed *typed)
{
	const struct option_row rows[] = {
		{ .help = "Case lists", .is_rare = true },
		{ "target", 0, "NAME[,NAME]", "run each case on these; repeats",
		  .list = &out->request.targets },
		{ "dir", 0, "DIR", "only the lists at or below it", .list = &typed->list_folders },
		{ "nonrecursive", 0, NULL, "not those in its subfolders",
		  .flag = &out->request.is_nonrecursive },
		{ "allfiles", 0, NULL, "also run the models that no entry names",
		  .flag = &out->request.runs_unlisted },
		{ "options", 0, "TEXT", "more options for the solver",
		  .text = &out->request.solver_options },
		{ "nthreads", 0, "N", "the value of {threads} (8)",
		  .count = &out->request.threads },
		{ "bin_path", 0, "DIR", "seek programs there first",
		  .text = &out->request.program_folder },
		{ "keep_logs", 0, NULL, "keep the sandboxes of passing tests too",
		  .flag = &out->run.keep_sandboxes },
		{ "printsolvers", 0, NULL, "only list the targets", .flag = &out->lists_targets },
		{ 0 },
	};

	return options_keep(out->arena, rows);
}

static int parse_options(struct settings *out, struct typed *typed, int argc, char **argv,
			 struct error *err)
{
	const struct program program = {
		"ttrun",
		"[OPTIONS] [PATH|ID...]",
		"Run the tests at or below each PATH (by default, here), and those with these ids.",
		(const struct option_row *const[]){ starting_rows(out), choosing_rows(out, typed),
						    running_rows(out, typed), report_options(out),
						    reporting_rows(out, typed),
						    case_list_rows(out, typed), NULL },
		.rare_epilogue = texttest_flags_help,
	};

	options_discard_reports(&program, argc, argv, out->arena);
	if (texttest_flags_take(&out->texttest, &argc, argv, out->arena, err) < 0)
		return -1;
	out->line = options_parse(&program, argc, argv, out->arena);
	typed->paths = out->line.operands;
	out->palette = palette_for(stdout, out->line.color);
	return 0;
}

static void read_shard(struct run_options *run, const char *text)
{
	char *slash;
	char *end = NULL;
	const long shard = strtol(text, &slash, 10);
	const long count = *slash == '/' ? strtol(slash + 1, &end, 10) : 0;

	if (!end || *end || shard < 1 || shard > count || count > INT_MAX)
		usage_error("--shard needs I/N, with I from 1 to N, not '%s'", text);
	run->shard = (unsigned)shard;
	run->shard_count = (unsigned)count;
}

static bool has_choice_or_texttest_action(const struct settings *settings,
					  const struct typed *typed)
{
	const struct texttest_flags *flags = &settings->texttest;

	return settings->choice.expression || settings->choice.ids.len > 0 ||
	       settings->only_failed || typed->shard || flags->selects_tests || flags->batch ||
	       flags->approve_failed || flags->rewrite_passed;
}

static void check_usage(const struct settings *settings, const struct typed *typed)
{
	const bool compares_trees = settings->against || settings->fails_on;
	const bool has_reports = settings_have_reports(settings);

	if (!settings->against && (settings->accepts_changes || settings->diff_report))
		usage_error("--accept-changes and --report go with --against");
	if (compares_trees && (typed->engine || settings->only_failed || has_reports))
		usage_error(
			"--against and --fails-on run here, and take neither --failed nor other reports");
	if ((settings->learns || settings->calibrates || settings->audits) &&
	    (typed->engine || has_reports || settings->texttest.approve_failed ||
	     settings->texttest.rewrite_passed))
		usage_error(
			"--learn, --calibrate and --audit work here, write no report and approve nothing");
	if (settings->learns_from_standards && !settings->learns)
		usage_error("--from-standards goes with --learn");
	if (settings->applies && !settings->learns && !settings->calibrates)
		usage_error("--apply goes with --learn or --calibrate");
	for (size_t i = 0; settings->approves && settings->plain_keys.each.len == 0 &&
			   i < settings->line.given.len;
	     i++)
		if (settings->line.given.items[i].row->is_mode)
			usage_error(
				"--approve goes with a plain run, not with --%s; ttapprove approves earlier results",
				settings->line.given.items[i].row->name);
	if (settings->approves && settings->wrapper)
		usage_error("what a program prints under --wrap is never approved");
	if (settings->rechecks && (settings->wrapper || settings->run.changes.programs.len > 0))
		usage_error(
			"--recheck starts no program, so it takes neither --program nor --wrap");
	if (settings->rechecks &&
	    (settings->texttest.approve_failed || settings->texttest.rewrite_passed))
		usage_error("--recheck approves nothing; ttapprove does");
	if (typed->merges && typed->paths.len == 0)
		usage_error("--merge needs the folders of the runs");
	if (typed->merges && has_choice_or_texttest_action(settings, typed))
		usage_error(
			"--merge joins whole runs: it chooses no tests, and takes none of -b, -o and -n");
	if (settings->audits && settings->texttest.ignore_filters)
		usage_error("-ignorefilters leaves --audit no rule to look at");
}

static void check_starting(const struct settings *settings, const struct typed *typed)
{
	const struct typed_test *test = &settings->typed_test;
	const struct plain_keys *keys = &settings->plain_keys;

	if (test->name && test->command.len == 0)
		usage_error("--init and --add end with --run COMMAND...");
	if (!test->name && test->command.len > 0)
		usage_error("--run goes with --init or --add");
	if (!test->name && test->inputs.len + test->env.len + keys->each.len > 0)
		usage_error("--each, --input and --env go with --init or --add");
	if (keys->each.len == 0 &&
	    (keys->compare.len > 0 || keys->input_file || keys->status || keys->merges_errors))
		usage_error("--compare, --stdin, --status and --merge-stderr go with --each");
	if (keys->each.len > 0 && typed->paths.len > 0)
		usage_error("--each takes one glob, but '%s' follows; put the glob in quotes",
			    typed->paths.items[0]);
}

int command_line_read(struct settings *out, struct typed *typed, int argc, char **argv,
		      struct error *err)
{
	struct arena *arena = out->arena;

	for (int i = 1; i < argc; i++)
		strings_add(arena, &out->arguments, argv[i]);
	if (parse_options(out, typed, argc, argv, err) < 0)
		return -1;
	out->typed_test.name = out->new_application ? out->new_application : out->new_test;
	check_starting(out, typed);
	check_usage(out, typed);
	out->request.has_list_folder = typed->list_folders.len > 0;
	strings_extend(arena, &typed->paths, &typed->list_folders);
	if (typed->merges) {
		out->merged = typed->paths;
		typed->paths = (struct strings){ 0 };
	}
	if (typed->shard)
		read_shard(&out->run, typed->shard);
	return 0;
}
