#include "run/attempt.h"

#include <sys/statvfs.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/path.h"
#include "base/stamp.h"
#include "base/write.h"
#include "process/supervise.h"
#include "run/baseline.h"
#include "run/explain.h"
#include "run/locks.h"
#include "run/retry.h"
#include "run/steps.h"

/* Seconds for a program's children to finish writing files, once it has ended.  Those that hold its
 * pipes have had longer by then. */
static const double leftover_seconds = 0.2;

static bool prepare_checks(struct trial *trial)
{
	bool is_ready = true;

	for (size_t i = 0; is_ready && i < trial->plan.checks.len; i++) {
		const struct check *check = trial->check = &trial->plan.checks.items[i];
		struct error err;

		is_ready = !check->type->prepare || check->type->prepare(check, trial, &err) == 0;
		if (!is_ready)
			trial_find(trial, VERDICT_BROKEN, "%s", err.message);
	}
	trial->check = NULL;
	return is_ready;
}

static void run_check(struct trial *trial, const struct check *check)
{
	struct error err;

	trial->check = check;
	if (check->type->run(check, trial, &err) < 0)
		trial_find(trial, VERDICT_BROKEN, "%s", err.message);
	trial->check = NULL;
}

static void run_checks(struct trial *trial, bool after_bad_step)
{
	for (size_t i = 0; i < trial->plan.checks.len; i++)
		if (!after_bad_step || trial->plan.checks.items[i].type->follows_bad_step)
			run_check(trial, &trial->plan.checks.items[i]);
}

static void report_step(const struct reporters *reporters, const struct finding *finding)
{
	for (size_t i = 0; i < reporters->len; i++)
		if (reporters->items[i]->on_step)
			reporters->items[i]->on_step(reporters->items[i], finding);
}

static bool run_next_step(struct trial *trial, const struct worker_context *worker)
{
	const struct check *check = trial->plan.steps.items[trial->steps_run].check;
	const size_t earlier = trial->result.findings.len;
	const bool went_well = step_run(trial, worker->echo);

	if (went_well && check)
		run_check(trial, check);
	for (size_t i = earlier; i < trial->result.findings.len; i++)
		report_step(&worker->options->reporters, trial->result.findings.items[i]);
	return went_well;
}

static bool run_steps(struct trial *trial, const struct worker_context *worker, bool only_setup)
{
	const struct plan *plan = &trial->plan;

	while (trial->steps_run < plan->steps.len &&
	       (!only_setup || plan->steps.items[trial->steps_run].is_setup))
		if (!run_next_step(trial, worker))
			return false;
	return true;
}

/* Few programs notice that a write failed, and output that was lost may pass or be approved.  The
 * count of free blocks is cheap but not the last word, since root may use a reserve. */
static void check_disk(struct trial *trial)
{
	enum { FEW_BLOCKS = 256 };
	struct statvfs disk;
	struct error err;

	if (!trial->sandbox || statvfs(trial->sandbox, &disk) < 0 || disk.f_bavail > FEW_BLOCKS)
		return;
	const char *probe = path_join(trial->arena, trial->sandbox, ".ttkit-probe");

	if (file_write(probe, slice_of("\n"), &err) < 0 && errno == ENOSPC) {
		trial_find(trial, VERDICT_BROKEN, "the disk is full, so output may have been lost");
		trial->result.was_cut_short = true;
	}
	unlink(probe);
}

static void end_leftover_processes(struct trial *trial, double seconds)
{
	const struct leftovers leftovers = end_leftovers(seconds, trial->arena);

	if (leftovers.lost_output) {
		trial_find(trial, VERDICT_BROKEN,
			   "a process that the test left running wrote more than could be stored");
		trial->result.was_cut_short = true;
	}
	if (leftovers.killed && !trial->killed)
		trial->killed = trial_notice(
			trial, NOTICE_KILLED_PROCESS, "killed '%s', which was left running%s",
			leftovers.killed,
			leftovers.held_output ? " and could have written more output" : "");
}

static struct file_stamp *stamp_standards(const struct trial *trial)
{
	const struct strings *standards = &trial->plan.standards;
	struct file_stamp *stamps = ARENA_ARRAY(trial->arena, struct file_stamp, standards->len);

	for (size_t i = 0; i < standards->len; i++)
		stamps[i] = file_stamp(standards->items[i]);
	return stamps;
}

/* A program that writes its own standard would always agree with it. */
static void verify_standards(struct trial *trial, const struct file_stamp *stamps)
{
	const struct strings *standards = &trial->plan.standards;

	for (size_t i = 0; i < standards->len; i++) {
		const char *path = standards->items[i];

		if (!file_has_changed(path, &stamps[i]))
			continue;
		trial->result.summary = NULL;
		trial_find(trial, VERDICT_BROKEN,
			   "the standard %s changed while the test ran, so it proves nothing",
			   path_below(trial->run->root, path) ? path_below(trial->run->root, path) :
								path);
	}
}

static void execute_plan(struct trial *trial, const struct worker_context *worker)
{
	trial->outcomes = ARENA_ARRAY(trial->arena, struct outcome, trial->plan.steps.len);
	const struct locks locks = locks_take(&trial->plan.locks, trial->arena);
	const struct file_stamp *stamps = stamp_standards(trial);
	const bool is_set_up = run_steps(trial, worker, true);
	const bool is_prepared = prepare_checks(trial);
	const bool went_well = is_set_up && is_prepared && run_steps(trial, worker, false);

	end_leftover_processes(trial, leftover_seconds);
	check_disk(trial);
	if (is_prepared && stop_requests() == 0)
		run_checks(trial, !went_well);
	end_leftover_processes(trial, 0);
	verify_standards(trial, stamps);
	locks_release(&locks);
}

static void judge(struct trial *trial)
{
	const char *expected = trial->plan.expected_failure;

	/* Checks were left out, or their own programs were ended. */
	if (stop_requests() > 0) {
		if (!trial->result.was_cut_short || trial_verdict(trial) != VERDICT_BROKEN)
			trial_find(trial, VERDICT_BROKEN, "interrupted");
		trial->result.was_cut_short = true;
	}
	if (expected && trial_verdict(trial) == VERDICT_PASS)
		trial->result.summary =
			arena_printf(trial->arena, "passed, though expected to fail: %s", expected);
	else if (expected)
		trial_excuse(trial, expected);
	steps_refuse_forgiveness(trial);
	trial->result.verdict = trial_verdict(trial);
	if (trial->killed && trial->result.verdict == VERDICT_PASS && !trial->result.summary)
		trial->result.summary = trial->killed->message;
}

static void attempt(struct trial *trial, const struct worker_context *worker)
{
	const struct test_case *test = trial->test;
	struct error err;

	secrets_forget();
	if (test->broken_reason) {
		trial_find(trial, VERDICT_BROKEN, "%s", test->broken_reason);
	} else if (test->skip_reason) {
		trial_find(trial, VERDICT_SKIP, "%s", test->skip_reason);
	} else if (test->make_plan(trial, &err) < 0 ||
		   commands_adjust(trial, &worker->options->changes, &err) < 0 ||
		   (trial->sandbox && sandbox_make(trial, worker->spare, &err) < 0)) {
		trial_find(trial, VERDICT_BROKEN, "%s", err.message);
	} else {
		trial->result.sandbox = trial->sandbox;
		execute_plan(trial, worker);
	}
	judge(trial);
}

static void finish(struct trial *trial, const struct worker_context *worker)
{
	const struct run_options *options = worker->options;
	struct result *result = &trial->result;
	const bool keeps_outputs =
		result->verdict > VERDICT_SKIP ||
		(result->sandbox && (options->keep_sandboxes || options->context.keeps_all ||
				     trial->plan.keeps_sandbox));
	struct error ignored;

	result->id = trial->test->id;
	result->format = trial->test->format;
	result->test_file = trial->test->at.file;
	result->attempts = trial->attempt;
	if (keeps_outputs)
		trial_mask_outputs(trial);
	baseline_note(trial, keeps_outputs);
	trial_explain(trial);
	if (result->verdict == VERDICT_FAIL)
		steps_explain_exits(trial);
	if (result->sandbox && !keeps_outputs &&
	    sandbox_retire(trial, worker->spare, &ignored) == 0)
		result->sandbox = NULL;
}

/* A retry that ends well must not wipe out what went wrong before it. */
static void mention_earlier_failure(struct result *result, const char *failure, struct arena *arena)
{
	if (failure && result->verdict < VERDICT_FAIL)
		result->summary = arena_printf(arena, "%s%sin an earlier attempt, %s",
					       result->summary ? result->summary : "",
					       result->summary ? "; " : "", failure);
}

const struct result *case_run(const struct worker_context *worker, const struct test_case *test,
			      struct results members, struct arena *arena)
{
	const struct run_context *context = &worker->options->context;
	const double started = clock_seconds();
	struct trial *trial = ARENA_NEW(arena, struct trial);
	unsigned retries = worker->options->retries;
	struct failed_texts failed = { 0 };
	const char *first_failure = NULL;

	for (unsigned count = 1;; count++) {
		*trial = (struct trial){
			.arena = arena,
			.run = context,
			.test = test,
			.sandbox = test->sandbox ?
					   path_join(arena, context->directory, test->sandbox) :
					   NULL,
			.attempt = count,
			.members = members,
			.comparer = worker->comparer,
		};
		attempt(trial, worker);
		if (stop_requests() > 0 ||
		    (!trial->wants_rerun &&
		     (trial->result.verdict != VERDICT_FAIL || retries-- == 0)))
			break;
		retry_remember(&failed, trial);
		if (!first_failure && trial->result.verdict == VERDICT_FAIL)
			first_failure = trial_summary(trial);
	}
	trial->result.is_flaky = trial->attempt > 1 && trial->result.verdict == VERDICT_PASS;
	trial->result.seconds = clock_seconds() - started;
	if (trial->result.is_flaky)
		retry_advise(trial, &failed);
	finish(trial, worker);
	mention_earlier_failure(&trial->result, first_failure, arena);
	return &trial->result;
}
