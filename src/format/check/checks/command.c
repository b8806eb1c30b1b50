#include "format/check/checks/command.h"

#include <signal.h>

#include "base/file.h"
#include "base/path.h"

/* The last lines of the output, which mostly hold a program's complaint. */
static void add_tail(struct buffer *detail, struct slice output, const char *path)
{
	enum { MAX_LINES = 10, MAX_BYTES = 2000 };
	const struct slice text = slice_chomp(output);
	size_t start = text.len;

	if (text.len == 0)
		return;
	for (size_t lines = 1; start > 0 && text.len - start < MAX_BYTES; start--)
		if (text.ptr[start - 1] == '\n' && ++lines > MAX_LINES)
			break;
	buffer_printf(detail, "\n%s %s:", path_base(path), start > 0 ? "ends with" : "holds");
	for (struct slice line, rest = slice_skip(text, start); slice_next_line(&rest, &line);)
		buffer_printf(detail, "\n  %.*s", SLICE_ARG(slice_chomp(line)));
}

/* A script reports a program that it could not start, or that crashed, by its exit status.  An
 * uncaught C++ exception ends in SIGABRT, which is how TFEL's programs refuse bad input. */
static bool has_crashed(const struct check_command *command, const struct outcome *outcome)
{
	if (outcome_signal(outcome))
		return !command->shall_fail || outcome_signal(outcome) != SIGABRT;
	return is_status_of_no_start(outcome->code);
}

/* Returns whether a failure could be forgiven: it exited, and did all that its options ask. */
static bool judge(struct finding *finding, const struct check_command *command,
		  const struct outcome *outcome, const char *path, struct arena *arena)
{
	const bool has_started = outcome->how != ENDED_UNSTARTED;
	const bool has_failed = !outcome_is_success(outcome);
	const char *shortfall = NULL;
	struct slice output = slice_of("");
	struct buffer detail = { 0 };
	struct error trouble;

	if (!has_started) {
		finding->verdict = VERDICT_FAIL;
		finding->detail =
			arena_printf(arena, "the command %s", outcome_text(arena, outcome));
		return false;
	}
	/* A command may remove its own output; that matters only if it is checked. */
	if ((file_view(&output, path, arena, &trouble) < 0 && command->output.kind != ANY_OUTPUT) ||
	    output_judge(&shortfall, &command->output, output, arena, &trouble) < 0) {
		finding->verdict = VERDICT_BROKEN;
		finding->detail = arena_strdup(arena, trouble.message);
		return false;
	}
	if (shortfall)
		buffer_printf(&detail, "%s\n", shortfall);
	buffer_printf(&detail, "the command %s%s", outcome_text(arena, outcome),
		      !command->shall_fail	    ? "" :
		      !has_failed		    ? ", but shall fail" :
		      has_crashed(command, outcome) ? ", which shall_fail does not excuse" :
						      "");
	if (shortfall || has_crashed(command, outcome) || has_failed != command->shall_fail) {
		finding->verdict = VERDICT_FAIL;
		add_tail(&detail, output, path);
	}
	finding->detail = buffer_finish(&detail, arena).ptr;
	return !shortfall && !command->shall_fail && !has_crashed(command, outcome);
}

static int run(const struct check *check, struct trial *trial, struct error *err)
{
	struct command_check *data = check->data;
	const struct outcome *outcome = &trial->outcomes[data->step];
	const char *path = trial->plan.steps.items[data->step].command.output.path;
	struct finding *finding = trial_find(trial, VERDICT_PASS, "%s", data->command->text);

	(void)err;
	finding->seconds = outcome->seconds;
	if (judge(finding, data->command, outcome, path, trial->arena) &&
	    finding->verdict == VERDICT_FAIL)
		data->forgivable = finding;
	return 0;
}

const struct check_type command_check = { .run = run };
