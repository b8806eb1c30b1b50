#include "format/texttest/checks/exit_code.h"
#include "base/unpack.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <strings.h>

#include "base/file.h"
#include "format/texttest/checks/sandbox.h"

struct exit_code {
	size_t step;
	const char *stem, *application;
	struct slice standard; /* as it is stored, if it holds a number; else no text */
	long expected;
};

static int store_exit_code(const struct check *check, struct trial *trial, struct error *err)
{
	const struct exit_code *wanted = check->data;

	if (wanted->step >= trial->steps_run)
		return 0;
	const struct outcome *outcome = &trial->outcomes[wanted->step];
	const bool is_signal = outcome->how == ENDED_BY_SIGNAL;

	const long code = is_signal ? -outcome->code : outcome->code;
	const char *path = result_path(trial, wanted->stem, wanted->application);

	if (!is_signal && outcome->how != ENDED_BY_EXIT)
		return 0;
	/* No standard is compared between revisions, but two sides that fail alike prove nothing.
	 */
	if (trial->run->program_top && code > 0 && code != wanted->expected)
		trial_find(trial, VERDICT_PASS, "the program exited with status %ld", code)
			->unexpected_status = (unsigned)code;
	/* The number is what counts, however the standard was typed. */
	if (wanted->standard.ptr && code == wanted->expected)
		return result_write(path, wanted->standard, err);
	return code == 0 ?
		       0 :
		       result_write(path, slice_of(arena_printf(trial->arena, "%ld\n", code)), err);
}

static void read_standard(struct exit_code *wanted, const char *path, struct arena *arena)
{
	struct error reported_by_the_comparison;
	struct slice text;
	char *end;

	if (file_view_unpacked(&text, path, arena, &reported_by_the_comparison) < 0)
		return;
	const struct slice number = arena_slice(arena, skip_bom(text));

	wanted->expected = strtol(number.ptr, &end, 10);
	if (end > number.ptr && trim(slice_between(end, slice_end(number))).len == 0)
		wanted->standard = text;
}

void exit_code_plan(struct trial *trial, struct step *step, const char *stem,
		    const char *application, const char *standard)
{
	enum { MAX_CODE = 255 };
	static const struct check_type type = { .run = store_exit_code, .follows_bad_step = true };
	struct exit_code *wanted = ARENA_NEW(trial->arena, struct exit_code);

	*wanted = (struct exit_code){ trial->plan.steps.len, stem, application };
	if (standard)
		read_standard(wanted, standard, trial->arena);
	if (wanted->expected < 0 && wanted->expected >= -MAX_CODE)
		step->signal = (int)-wanted->expected;
	else if (wanted->expected > 0 && wanted->expected <= MAX_CODE)
		step->status = (int)wanted->expected;
	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ .type = &type, .name = stem, .data = wanted });
}

static void copy_entry(struct config *config, const char *key, const struct config_entry *entry)
{
	for (size_t i = 0; i < entry->values.len; i++)
		config_append(config, key, entry->name, entry->values.items[i]);
}

const struct config *config_for_result(const struct config *config, const char *stem,
				       struct arena *arena)
{
	if (!slice_starts_with(slice_of(stem), EXIT_CODE_STEM))
		return config;
	const struct strings keys = config_keys(config, arena);
	struct config *own = config_new(arena);

	for (size_t i = 0; i < keys.len; i++) {
		const struct config_entries *entries = config_entries(config, keys.items[i]);

		for (size_t j = 0; j < entries->len; j++)
			if (strncasecmp(entries->items[j]->name, "exit", strlen("exit")) == 0)
				copy_entry(own, keys.items[i], entries->items[j]);
	}
	return own;
}
