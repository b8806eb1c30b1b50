/* A project's own validator: a command from ttkit.ini, judged by its exit status. */
#include "base/ascii.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/write.h"
#include "format/workflow/checks/validator.h"
#include "process/placeholders.h"
#include "table/json.h"

enum { EXIT_FAILED = 1, MAX_OUTPUT_LEN = 8000 };

static int write_json(const char **path, const struct tree *tree, const char *name,
		      struct trial *trial, struct error *err)
{
	const char *folder = path_join(trial->arena, trial->sandbox, WORKFLOW_PRIVATE);
	const size_t number = (size_t)(trial->check - trial->plan.checks.items);

	*path = arena_printf(trial->arena, "%s/%s-%zu.json", folder, name, number);
	return file_write(*path, slice_of(tree ? json_text(trial->arena, tree) : "{}"), err);
}

static double timeout_of(const struct run_context *run, const struct draft *draft)
{
	if (run->timeout > 0)
		return run->timeout;
	return draft->timeout > 0 ? draft->timeout : run->default_timeout;
}

static int make_command(struct command *command, const struct validation *validation,
			struct trial *trial, struct error *err)
{
	const struct draft *draft = validation->draft;
	const struct strings *words = map_get(&draft->settings->external_commands,
					      slice_of(lower_case(trial->arena, validation->type)));
	struct placeholder places[] = {
		{ "{rule}", NULL },
		{ "{config}", NULL },
		{ "{file}", validation->artifact->path },
		{ "{root}", draft->settings->root },
		{ 0 },
	};

	if (write_json(&places[0].value, validation->rule, "rule", trial, err) < 0 ||
	    write_json(&places[1].value, draft->configuration, "config", trial, err) < 0)
		return -1;
	*command = (struct command){
		.folder = draft->settings->root,
		.errors.kind = STREAM_STDOUT,
		.timeout = timeout_of(trial->run, draft),
	};
	for (size_t i = 0; i < words->len; i++)
		strings_add(trial->arena, &command->argv,
			    placeholders_fill(trial->arena, words->items[i], places));
	return 0;
}

static void report(const struct validation *validation, const struct outcome *outcome,
		   struct slice output, struct trial *trial)
{
	const int status = outcome->how == ENDED_BY_EXIT ? outcome->code : -1;
	const char *name = validation->artifact->name;
	struct slice first_line = { "", 0 };
	struct finding *finding;

	output = trim((struct slice){ output.ptr, MIN(output.len, MAX_OUTPUT_LEN) });
	if (status == EXIT_FAILED || status == STATUS_SKIP) {
		if (!slice_next_line(&output, &first_line))
			first_line = slice_of(status == EXIT_FAILED ? "not valid" : "not checked");
		finding = trial_find(trial, status == EXIT_FAILED ? VERDICT_FAIL : VERDICT_SKIP,
				     "%s: %.*s", name, SLICE_ARG(slice_chomp(first_line)));
	} else {
		finding = trial_find(trial, VERDICT_BROKEN, "%s: the validator %s", name,
				     outcome_text(trial->arena, outcome));
	}
	if (output.len > 0)
		finding->detail = arena_printf(trial->arena, "%.*s\n", SLICE_ARG(output));
}

static int run_external(const struct validation *validation, struct trial *trial, struct error *err)
{
	struct command command;
	struct outcome outcome;
	struct buffer output = { 0 };

	if (make_command(&command, validation, trial, err) < 0)
		return -1;
	const int status = process_capture(&outcome, &command, &output, NULL, err);

	if (status == 0 && !outcome_is_success(&outcome))
		report(validation, &outcome, buffer_slice(&output), trial);
	buffer_release(&output);
	return status;
}

const struct validator external_validator = { .run = run_external };
