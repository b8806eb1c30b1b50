#include "run/steps.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/write.h"
#include "process/supervise.h"
#include "run/excerpt.h"

enum { KEPT_BYTES = 1024 * 1024 };

/* Give the disk back to the other tests. */
static void shorten_output(const struct stream *stream)
{
	struct stat about;

	if (stream->kind == STREAM_FILE && stat(stream->path, &about) == 0 &&
	    about.st_size > KEPT_BYTES)
		(void)!truncate(stream->path, KEPT_BYTES);
}

static bool is_cut_short(const struct outcome *outcome)
{
	return outcome->how == ENDED_BY_TIMEOUT || outcome->how == ENDED_BY_OUTPUT_LIMIT ||
	       outcome->how == ENDED_BY_LOST_OUTPUT || outcome->how == ENDED_BY_INTERRUPT;
}

/* In another revision, a script that cannot start its program says nothing of the code. */
static bool lacks_a_program(const struct trial *trial, const struct step *step,
			    const struct outcome *outcome)
{
	return trial->run->program_top && outcome->how == ENDED_BY_EXIT &&
	       is_status_of_no_start(outcome->code) && outcome->code != step->status;
}

static bool expects_signal(const struct step *step, const struct outcome *outcome)
{
	return outcome->how == ENDED_BY_SIGNAL &&
	       (step->signal == ANY_SIGNAL || step->signal == outcome->code);
}

static bool is_as_stated(const struct step *step, const struct outcome *outcome)
{
	if (step->signal > 0 || outcome->how != ENDED_BY_EXIT)
		return expects_signal(step, outcome);
	return outcome->code == step->status;
}

static bool has_crashed(const struct step *step, const struct outcome *outcome)
{
	return outcome_signal(outcome) && step->signal != ANY_SIGNAL &&
	       !is_as_stated(step, outcome);
}

static bool lets_plan_go_on(const struct step *step, const struct outcome *outcome)
{
	if (is_cut_short(outcome) || (step->is_setup && has_crashed(step, outcome)))
		return false;
	if (step->expect == EXPECT_STATUS)
		return is_as_stated(step, outcome);
	return step->expect == EXPECT_NOTHING || outcome->how != ENDED_UNSTARTED;
}

static const char *end_of_output(struct arena *arena, const struct command *command)
{
	struct memory_stream text;
	FILE *out = memory_stream_open(&text);

	if (command->output.kind == STREAM_FILE)
		excerpt_end(out, "its output ends:", command->output.path);
	if (command->errors.kind == STREAM_FILE)
		excerpt_end(out, "its errors end:", command->errors.path);
	return memory_stream_finish(&text, arena).ptr;
}

static const char *wanted_instead(struct arena *arena, const struct step *step,
				  const struct outcome *outcome)
{
	if (outcome->how == ENDED_BY_OUTPUT_LIMIT)
		return arena_printf(arena, ", %lld MB (output_limit in ttkit.ini)",
				    (long long)supervision()->output_limit >> 20);
	if (step->expect == EXPECT_STATUS && step->status != 0 && !is_cut_short(outcome))
		return arena_printf(arena, ", but status %d is expected", step->status);
	return "";
}

static void add_finding(struct trial *trial, const struct step *step, const struct outcome *outcome,
			const struct error *why_unstarted)
{
	struct finding *finding;

	if (step->skip_status && outcome->how == ENDED_BY_EXIT &&
	    outcome->code == step->skip_status) {
		const struct command *command = &step->command;
		const struct stream *errors =
			command->errors.kind == STREAM_STDOUT ? &command->output : &command->errors;

		finding = trial_find(
			trial, VERDICT_SKIP, "%s",
			excerpt_last_line(trial->arena, errors->path, "the program skipped it"));
	} else if (outcome->how == ENDED_UNSTARTED) {
		finding = trial_find(trial, VERDICT_BROKEN, "%s", why_unstarted->message);
	} else {
		const bool is_lacking = lacks_a_program(trial, step, outcome);

		finding = trial_find(trial,
				     is_lacking || outcome->how == ENDED_BY_INTERRUPT ||
						     outcome->how == ENDED_BY_LOST_OUTPUT ?
					     VERDICT_BROKEN :
					     VERDICT_FAIL,
				     "%s %s%s", step->name ? step->name : "the program",
				     outcome_text(trial->arena, outcome),
				     is_lacking ? ", so it could not start something" :
						  wanted_instead(trial->arena, step, outcome));
		if (outcome->how != ENDED_BY_INTERRUPT)
			finding->detail = end_of_output(trial->arena, &step->command);
	}
	finding->name = step->name;
	finding->at = step->at;
	if (outcome->how == ENDED_BY_EXIT && finding->verdict == VERDICT_FAIL)
		finding->unexpected_status = (unsigned)outcome->code;
	finding->seconds = outcome->seconds;
	if (!trial->crash && has_crashed(step, outcome))
		trial->crash = finding;
}

bool step_run(struct trial *trial, struct echo *echo)
{
	struct step *step = &trial->plan.steps.items[trial->steps_run];
	struct outcome *outcome = &trial->outcomes[trial->steps_run++];
	struct error err;

	strcpy(err.message, "lost track of the program");
	if (trial->run->timeout > 0)
		step->command.timeout = trial->run->timeout;
	else if (step->command.timeout <= 0)
		step->command.timeout = trial->run->default_timeout;
	if (echo)
		*echo = (struct echo){ trial->test->id, &step->command };
	process_run(outcome, &step->command, &err);
	if (outcome->how == ENDED_BY_OUTPUT_LIMIT) {
		shorten_output(&step->command.output);
		shorten_output(&step->command.errors);
	}
	if (echo)
		echo_finish(echo);
	trial->result.was_cut_short |= is_cut_short(outcome);
	trial->result.has_crashed |= has_crashed(step, outcome);
	const bool goes_on =
		lets_plan_go_on(step, outcome) && !lacks_a_program(trial, step, outcome);

	if (!goes_on || (step->expect == EXPECT_START && has_crashed(step, outcome)))
		add_finding(trial, step, outcome, &err);
	return goes_on;
}

void steps_refuse_forgiveness(struct trial *trial)
{
	for (size_t i = 0; i < trial->steps_run && trial_verdict(trial) < VERDICT_FAIL; i++) {
		const struct step *step = &trial->plan.steps.items[i];
		const struct outcome *outcome = &trial->outcomes[i];
		struct error why;

		if (outcome->how != ENDED_UNSTARTED &&
		    (!has_crashed(step, outcome) || trial->is_crash_excused))
			continue;
		trial->result.summary = NULL;
		error_set(&why, NOWHERE, "the program %s", outcome_text(trial->arena, outcome));
		if (trial->crash)
			trial->crash->verdict = VERDICT_FAIL;
		else
			add_finding(trial, step, outcome, &why);
	}
}

void steps_explain_exits(struct trial *trial)
{
	for (size_t i = 0; i < trial->steps_run; i++) {
		const struct step *step = &trial->plan.steps.items[i];
		const struct outcome *outcome = &trial->outcomes[i];

		if (step->expect != EXPECT_START || outcome->how != ENDED_BY_EXIT ||
		    outcome->code == 0 || is_as_stated(step, outcome) || has_crashed(step, outcome))
			continue;
		struct finding *finding = trial_find(trial, VERDICT_FAIL, "%s %s", step->name,
						     outcome_text(trial->arena, outcome));

		finding->name = step->name;
		finding->detail = end_of_output(trial->arena, &step->command);
		finding->is_repeatable = true;
	}
}
