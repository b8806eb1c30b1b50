#include "cmd/ttrun/audit.h"

#include "advise/audit/report.h"
#include "compare/sides.h"

static int add_test(struct audit *audit, struct trial *trial, struct error *err)
{
	const struct test_case *test = trial->test;
	struct outputs standards = { 0 };

	if (suite_list_standards(&standards, trial, err) < 0)
		return -1;
	audit_add_test(audit, test->id);
	for (size_t i = 0; i < standards.len; i++) {
		const struct output *output = standards.items[i];
		struct side side = { output->standard };

		if (side_convert(&side, &output->spec, trial->arena, err) < 0)
			return -1;
		const struct audited_standard audited = {
			output->name, side.path, side.text,
			spec_after_conversion(&output->spec, trial->arena), output->store_filtered
		};

		if (audit_add_standard(audit, &audited, trial->arena, err) < 0)
			return -1;
	}
	return 0;
}

static bool has_standards(const struct test_case *test)
{
	return suite_format_named(test->format)->list_standards &&
	       (!test->skip_reason || test->broken_reason);
}

/* Returns how many tests could not be audited. */
static size_t add_tests(struct audit *audit, const struct session *session)
{
	const struct cases *cases = &session->suite.cases;
	struct arena *scratch = arena_new();
	size_t broken = 0;
	struct error err;

	for (size_t i = 0; i < cases->len; i++) {
		struct trial trial = { scratch, &session->settings.run.context, cases->items[i],
				       .comparer = audit->comparer };

		if (has_standards(trial.test) && add_test(audit, &trial, &err) < 0) {
			message(NOWHERE, "%s: %s", trial.test->id, err.message);
			broken++;
		}
		arena_reset(scratch);
	}
	arena_free(scratch);
	return broken;
}

/* Returns how many formats could not say. */
static size_t add_unattached(struct audit *audit, const struct session *session)
{
	struct unattached found = { 0 };
	size_t broken = 0;
	struct error err;

	for (const struct suite_format *const *each = suite_formats; *each; each++) {
		const struct suite_format *format = *each;

		if (format->list_unattached && session_count(session, format) > 0 &&
		    format->list_unattached(&found, &session->suite, &session->settings.request,
					    &err) < 0) {
			error_report(&err);
			broken++;
		}
	}
	for (size_t i = 0; i < found.specs.len; i++)
		audit_add_rules(audit, &found.specs.items[i]);
	audit->strays = found.standards;
	return broken;
}

int run_audit(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	const struct cases *cases = &session->suite.cases;
	size_t others = 0;

	if (session_load(session, err) < 0)
		return -1;
	session_announce(session);
	for (size_t i = 0; i < cases->len; i++)
		others += !has_standards(cases->items[i]);
	if (cases->len == 0 && session->suite.problems.len == 0)
		return STATUS_SAME;
	if (others == cases->len)
		return error_set(err, NOWHERE, "no chosen test has a standard file to audit");
	if (others > 0)
		printf("tests that are skipped or have no standard, and were not audited: %zu\n",
		       others);
	fflush(stdout);
	const struct audit_style style = { settings->palette, settings->request.root,
					   settings->is_verbose };
	struct audit audit = { settings->arena, comparer_new() };
	size_t broken = add_unattached(&audit, session);

	broken += add_tests(&audit, session);
	const size_t faults = audit_write(stdout, &audit, &style);

	comparer_free(audit.comparer);
	if (broken || session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be audited");
	return faults ? STATUS_DIFFERENT : STATUS_SAME;
}
