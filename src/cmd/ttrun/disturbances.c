#include "cmd/ttrun/disturbances.h"

#include "config/ini.h"
#include "process/words.h"
#include "run/rounding.h"

#define PREFIX "disturbance."

static int read_section(struct disturbance *out, const struct ini *ini, const char *section,
			struct arena *arena, struct error *err)
{
	const char *env = ini_text(ini, section, "env");

	*out = (struct disturbance){ section + strlen(PREFIX) };
	if (words_split(&out->variables, env ? env : "", ini_location(ini, section, "env"), arena,
			err) < 0)
		return -1;
	if (out->variables.len == 0)
		return ini_error(err, ini, section, NULL,
				 "needs env, as in env = OMP_NUM_THREADS=3");
	for (size_t i = 0; i < out->variables.len; i++) {
		const char *word = out->variables.items[i];

		if (*word == '=' || !strchr(word, '='))
			return ini_error(err, ini, section, "env", "'%s' is not NAME=VALUE", word);
	}
	return 0;
}

int disturbances_check_keys(const struct ini *ini, struct arena *arena, struct error *err)
{
	return ini_check_keys_of_all(ini, PREFIX, (const char *const[]){ "env", NULL }, arena, err);
}

int disturbances_read(struct disturbances *out, const struct settings *settings, struct error *err)
{
	struct arena *arena = settings->arena;
	const struct strings sections = ini_sections(settings->request.settings, PREFIX, arena);
	const char *library;

	for (size_t i = 0; i < ROUNDING_MODE_COUNT; i++)
		VEC_PUSH(
			arena, out,
			(struct disturbance){ arena_printf(arena, "rounding %s", rounding_modes[i]),
					      rounding_modes[i] });
	for (size_t i = 0; i < sections.len; i++) {
		struct disturbance own;

		if (read_section(&own, settings->request.settings, sections.items[i], arena, err) <
		    0)
			return -1;
		VEC_PUSH(arena, out, own);
	}
	return rounding_library(&library, arena, err);
}

int disturbances_run(struct repeat *usual, struct disturbances *disturbances,
		     struct session *session, struct error *err)
{
	const size_t count = disturbances->len + 1;

	if (repeats_prepare(session, err) < 0)
		return -1;
	message(NOWHERE, "run 1 of %zu: as usual", count);
	if (repeat_run(usual, session, 1, err) < 0)
		return -1;
	for (size_t i = 0; i < disturbances->len; i++) {
		struct disturbance *disturbance = &disturbances->items[i];
		struct session disturbed = *session;
		struct command_changes *changes = &disturbed.settings.run.changes;

		changes->rounding_mode = disturbance->rounding_mode;
		changes->variables = disturbance->variables;
		changes->usual_results = &usual->results;
		message(NOWHERE, "run %zu of %zu: %s", i + 2, count, disturbance->name);
		if (repeat_run(&disturbance->run, &disturbed, i + 2, err) < 0)
			return -1;
	}
	return 0;
}
