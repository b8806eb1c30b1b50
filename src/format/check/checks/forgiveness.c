#include "format/check/checks/forgiveness.h"

#include "format/check/checks/findings.h"

static int run(const struct check *check, struct trial *trial, struct error *err)
{
	const struct command_check *commands = check->data;
	size_t failures = 0, forgivable = 0;

	(void)err;
	for (size_t i = 0; i < trial->result.findings.len; i++)
		failures += trial->result.findings.items[i]->verdict != VERDICT_PASS;
	for (size_t i = 0; i < trial->plan.steps.len; i++)
		forgivable += commands[i].forgivable != NULL;
	/* In a file that fails anyway, a failed command is the likely cause, and stays in view. */
	for (size_t i = 0; failures == forgivable && i < trial->plan.steps.len; i++) {
		struct finding *finding = commands[i].forgivable;

		if (!finding)
			continue;
		finding_forgive(finding);
		trial_warn(trial, finding->at,
			   "%s failed, but is forgiven since the comparisons pass", finding->name);
	}
	return 0;
}

const struct check_type forgiveness_check = { .run = run };
