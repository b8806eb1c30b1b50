#include "format/texttest/checks/exit_code.h"

#include <stdlib.h>

#include "base/file.h"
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

void exit_code_expect(struct step *step, const char *path, struct arena *arena)
{
	enum { MAX_CODE = 255 };
	struct error reported_by_the_comparison;
	struct slice text;

	if (!path || file_read_typed(&text, path, arena, &reported_by_the_comparison) < 0)
		return;
	const long code = strtol(text.ptr, NULL, 10);

	if (code < 0 && code >= -MAX_CODE)
		step->signal = (int)-code;
	else if (code > 0 && code <= MAX_CODE)
		step->status = (int)code;
}
