#include "format/check/checks/findings.h"

#define WARNING_NAME "warning"
#define FORGIVEN_REASON "its failure is forgiven"

void trial_warn(struct trial *trial, struct location at, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct finding *finding =
		trial_find(trial, VERDICT_PASS, "%s", arena_vprintf(trial->arena, format, args));

	va_end(args);
	finding->name = WARNING_NAME;
	finding->at = at;
}

bool finding_is_warning(const struct finding *finding)
{
	return finding->name && strcmp(finding->name, WARNING_NAME) == 0;
}

void finding_forgive(struct finding *finding)
{
	finding->verdict = VERDICT_PASS;
	finding->reason = FORGIVEN_REASON;
}

bool finding_is_forgiven(const struct finding *finding)
{
	return finding->reason && strcmp(finding->reason, FORGIVEN_REASON) == 0;
}

static int sum_up(const struct check *check, struct trial *trial, struct error *err)
{
	const enum verdict worst = trial_verdict(trial);

	(void)check;
	(void)err;
	for (size_t i = 0; i < trial->result.findings.len && !trial->result.summary; i++) {
		const struct finding *finding = trial->result.findings.items[i];
		const char *cause = finding->detail ? finding->detail : finding->message;

		if (worst == VERDICT_PASS ? finding_is_warning(finding) : finding->verdict == worst)
			trial->result.summary =
				arena_printf(trial->arena, "%s: %.*s", finding->name,
					     (int)strcspn(cause, "\n"), cause);
	}
	return 0;
}

const struct check_type summary_check = { .run = sum_up, .only_reads = true };
