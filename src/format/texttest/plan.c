#include "format/texttest/plan.h"

#include "filter/from_config.h"
#include "format/texttest/bug_file.h"
#include "format/texttest/checks/catalogue.h"
#include "format/texttest/checks/collation.h"
#include "format/texttest/checks/core_dump.h"
#include "format/texttest/checks/discard.h"
#include "format/texttest/command.h"
#include "format/texttest/data.h"
#include "format/texttest/keys.h"
#include "format/texttest/layout.h"
#include "format/texttest/settings.h"
#include "format/texttest/standards.h"
#include "format/texttest/variables.h"

/* A suite's capturemockrc only says what is intercepted.  A test that calls any of it has mocks. */
static int refuse_mocks(const struct scope *scope, struct error *err)
{
	static const char *const stems[] = { "externalmocks", "pythonmocks", "httpmocks",
					     "traffic",	      "file_edits",  "capturemockrc" };

	if (!config_scalar(scope->config, CAPTUREMOCK_KEY))
		return 0;
	for (size_t i = 0; i < ARRAY_LEN(stems); i++) {
		const struct candidates found = scope_find_own(scope, stems[i]);

		if (found.len > 0)
			return error_set(err, IN_FILE(candidates_winner(&found)),
					 "replaying mocks (CaptureMock) is not supported");
	}
	return 0;
}

static int refuse_files(struct scope *scope, struct error *err)
{
	const struct candidates use_case = scope_find_own(scope, "usecase");
	struct candidates customizers;

	if (use_case.len > 0)
		return error_set(err, IN_FILE(candidates_winner(&use_case)),
				 "replaying a use case (StoryText) is not supported");
	if (scope_find(&customizers, scope, "testcustomize.py", err) < 0)
		return -1;
	if (customizers.len > 0)
		return error_set(err, IN_FILE(candidates_winner(&customizers)),
				 "customizing Python for a test is not supported");
	return refuse_mocks(scope, err);
}

static int plan_known_bugs(struct trial *trial, struct scope *scope,
			   const struct result_set *results, struct error *err)
{
	struct known_bugs bugs;

	if (trial->run->has_no_standards)
		return 0;
	if (bug_files_read(&bugs, scope, err) < 0)
		return -1;
	if (bugs.len > 0)
		known_bugs_plan(trial, bugs, results, scope->config);
	return 0;
}

static void list_standards(struct trial *trial, const struct result_set *results)
{
	for (size_t i = 0; i < results->standards.len; i++) {
		const struct standard *standard = &results->standards.items[i];

		strings_add(trial->arena, &trial->plan.standards, standard->path);
		strings_extend(trial->arena, &trial->plan.standards, &standard->alternatives);
	}
}

int plan_test(struct trial *trial, struct error *err)
{
	struct scope *scope = ARENA_NEW(trial->arena, struct scope);
	struct result_rules *rules = ARENA_NEW(trial->arena, struct result_rules);
	bool has_catalogue;

	if (scope_open(scope, trial->test->source, trial->arena, err) < 0 ||
	    layout_check_case(scope->own, scope->application, trial->arena, err) < 0 ||
	    refuse_files(scope, err) < 0 ||
	    variables_apply(scope, trial->run->directory, trial->sandbox, err) < 0 ||
	    data_plan(trial, scope, err) < 0)
		return -1;
	config_note_secrets(scope->config, &scope->env);
	*rules = (struct result_rules){ scope->application->name, scope->config,
					variables_for_program(scope) };
	if (setting_switch(&has_catalogue, scope->config, "create_catalogues", rules->env,
			   trial->arena, err) < 0 ||
	    command_plan(trial, scope, rules->env, err) < 0)
		return -1;
	struct result_set *results = standards_of(scope);

	list_standards(trial, results);
	if (has_catalogue)
		catalogue_plan(trial, rules);
	collation_plan(trial, rules);
	discard_plan(trial, rules);
	core_dump_plan(trial, rules);
	results_plan(trial, results);
	return plan_known_bugs(trial, scope, results, err);
}
