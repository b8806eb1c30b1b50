#include "format/texttest/checks/exit_code.h"

#include "format/texttest/checks/sandbox.h"

struct exit_code {
	size_t step;
	const char *stem, *application;
};

static int store_exit_code(const struct check *check, struct trial *trial, struct error *err)
{
	const struct exit_code *wanted = check->data;

	if (wanted->step >= trial->steps_run)
		return 0;
	const struct outcome *outcome = &trial->outcomes[wanted->step];
	const bool is_signal = outcome->how == ENDED_BY_SIGNAL;

	if (!is_signal && (outcome->how != ENDED_BY_EXIT || outcome->code == 0))
		return 0;
	return result_write(result_path(trial, wanted->stem, wanted->application),
			    slice_of(arena_printf(trial->arena, "%d\n",
						  is_signal ? -outcome->code : outcome->code)),
			    err);
}

void exit_code_plan(struct trial *trial, size_t step, const char *stem, const char *application)
{
	static const struct check_type type = { .run = store_exit_code, .follows_bad_step = true };
	struct exit_code *wanted = ARENA_NEW(trial->arena, struct exit_code);

	*wanted = (struct exit_code){ step, stem, application };
	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ .type = &type, .name = stem, .data = wanted });
}
