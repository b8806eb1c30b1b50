#include "run/steps.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/write.h"
#include "process/supervise.h"
#include "run/excerpt.h"

enum { KEPT_OF_A_FLOOD = 1024 * 1024, STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127 };

/* Give the disk back to the other tests. */
static void drain(const struct stream *stream)
{
	struct stat about;

	if (stream->kind == STREAM_FILE && stat(stream->path, &about) == 0 &&
	    about.st_size > KEPT_OF_A_FLOOD)
		(void)!truncate(stream->path, KEPT_OF_A_FLOOD);
}

static bool is_cut_short(const struct outcome *outcome)
{
	return outcome->how == ENDED_BY_TIMEOUT || outcome->how == ENDED_BY_FLOOD ||
	       outcome->how == ENDED_BY_INTERRUPT;
}

/* In another revision, a script that cannot start its program says nothing of the code. */
static bool lacks_a_program(const struct trial *trial, const struct step *step,
			    const struct outcome *outcome)
{
	return trial->run->program_top && outcome->how == ENDED_BY_EXIT &&
	       (outcome->code == STATUS_NOT_EXECUTABLE || outcome->code == STATUS_NOT_FOUND) &&
	       outcome->code != step->status;
}

static bool is_expected(const struct step *step, const struct outcome *outcome)
{
	if (is_cut_short(outcome))
		return false;
	if (step->expect == EXPECT_STATUS)
		return outcome->how == ENDED_BY_EXIT && outcome->code == step->status;
	return step->expect == EXPECT_NOTHING || outcome->how != ENDED_UNSTARTED;
}

static const char *last_words(struct arena *arena, const struct command *command)
{
	struct memory_stream text;
	FILE *out = memory_stream_open(&text);

	fputs("command: ", out);
	escape_terminal(out, slice_of(shell_command(arena, &command->argv)));
	fputc('\n', out);
	if (command->output.kind == STREAM_FILE)
		excerpt_end(out, "its output ends:", command->output.path);
	if (command->errors.kind == STREAM_FILE)
		excerpt_end(out, "its errors end:", command->errors.path);
	return memory_stream_finish(&text, arena).ptr;
}

static const char *wanted_instead(struct arena *arena, const struct step *step,
				  const struct outcome *outcome)
{
	if (outcome->how == ENDED_BY_FLOOD)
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

	if (step->may_skip && outcome->how == ENDED_BY_EXIT && outcome->code == STATUS_SKIP) {
		finding = trial_find(trial, VERDICT_SKIP, "%s",
				     excerpt_last_line(trial->arena, step->command.errors.path,
						       "the program skipped it"));
	} else if (outcome->how == ENDED_UNSTARTED) {
		finding = trial_find(trial, VERDICT_BROKEN, "%s", why_unstarted->message);
	} else {
		const bool is_lacking = lacks_a_program(trial, step, outcome);

		finding = trial_find(trial,
				     is_lacking || outcome->how == ENDED_BY_INTERRUPT ?
					     VERDICT_BROKEN :
					     VERDICT_FAIL,
				     "%s %s%s", step->name ? step->name : "the program",
				     outcome_text(trial->arena, outcome),
				     is_lacking ? ", so it could not start something" :
						  wanted_instead(trial->arena, step, outcome));
		if (outcome->how != ENDED_BY_INTERRUPT)
			finding->detail = last_words(trial->arena, &step->command);
	}
	finding->name = step->name;
	finding->at = step->at;
	finding->seconds = outcome->seconds;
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
	if (outcome->how == ENDED_BY_FLOOD) {
		drain(&step->command.output);
		drain(&step->command.errors);
	}
	if (echo)
		echo_finish(echo);
	trial->result.was_cut_short |= is_cut_short(outcome);
	if (is_expected(step, outcome) && !lacks_a_program(trial, step, outcome))
		return true;
	add_finding(trial, step, outcome, &err);
	return false;
}
