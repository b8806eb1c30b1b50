#include "model/trial.h"

static PRINTF_LIKE(3, 0) struct finding *add_finding(struct trial *trial, enum verdict verdict,
						     const char *format, va_list args)
{
	struct finding *finding = ARENA_NEW(trial->arena, struct finding);

	finding->message = arena_vprintf(trial->arena, format, args);
	finding->verdict = verdict;
	if (trial->check) {
		finding->name = trial->check->name;
		finding->at = trial->check->at;
		finding->reason = trial->check->reason;
		finding->is_repeatable = trial->check->type->only_reads;
	}
	VEC_PUSH(trial->arena, &trial->result.findings, finding);
	return finding;
}

struct finding *trial_find(struct trial *trial, enum verdict verdict, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct finding *finding = add_finding(trial, verdict, format, args);

	va_end(args);
	return finding;
}

struct finding *trial_notice(struct trial *trial, enum notice_kind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct finding *finding = add_finding(trial, VERDICT_PASS, format, args);

	va_end(args);
	trial->result.notices |= 1U << kind;
	return finding;
}

enum verdict trial_verdict(const struct trial *trial)
{
	const struct findings *findings = &trial->result.findings;
	enum verdict worst = VERDICT_PASS;

	for (size_t i = 0; i < findings->len; i++)
		worst = MAX(worst, findings->items[i]->verdict);
	return worst;
}

void trial_excuse(struct trial *trial, const char *reason)
{
	const struct findings *findings = &trial->result.findings;

	for (size_t i = 0; i < findings->len; i++)
		if (findings->items[i]->verdict == VERDICT_FAIL &&
		    !is_status_of_no_start((int)findings->items[i]->unexpected_status))
			findings->items[i]->verdict = VERDICT_KNOWN;
	if (trial_verdict(trial) == VERDICT_KNOWN)
		trial->result.summary = reason;
}

void trial_excuse_crash(struct trial *trial, const char *reason)
{
	trial->is_crash_excused = true;
	trial_excuse(trial, reason);
}
