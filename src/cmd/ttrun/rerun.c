#include "cmd/ttrun/rerun.h"

#include "base/escape.h"

/* How many words, from this one of the arguments on, a rerun leaves out. */
static size_t words_to_drop(const struct command_line *line, const char *word)
{
	for (size_t i = 0; i < line->given.len; i++) {
		const struct given_option *given = &line->given.items[i];

		if (given->word == word && given->row->not_in_rerun && !given->is_off)
			return given->value ? 2 : 1;
	}
	return 0;
}

/* Whether this very word, and not only its like, is one of them. */
static bool is_among(const struct strings *words, const char *word)
{
	for (size_t i = 0; i < words->len; i++)
		if (words->items[i] == word)
			return true;
	return false;
}

const char *rerun_command(const struct settings *settings)
{
	const struct strings *arguments = &settings->arguments;
	struct strings words = { 0 }, rest = { 0 };

	/* Typed again, these would approve whatever the test then prints, or not run it. */
	if (settings->texttest.approve_failed || settings->texttest.rewrite_passed ||
	    settings->merged.len > 0)
		return NULL;
	strings_add(settings->arena, &words, "ttrun");
	/* What --init and --add were told is in the suite by now. */
	for (size_t i = 0; !settings->typed_test.name && i < arguments->len;) {
		const bool is_id = settings->typed_paths.len == 0 &&
				   is_among(&settings->typed_ids, arguments->items[i]);
		const size_t dropped =
			is_id ? 1 : words_to_drop(&settings->line, arguments->items[i]);

		if (!dropped) {
			strings_add(settings->arena, &rest, arguments->items[i++]);
			continue;
		}
		/* Left in its place, a PATH would become the value of a TextTest flag before it. */
		for (i += dropped; i < arguments->len && arguments->items[i][0] != '-'; i++)
			if (settings->typed_paths.len > 0)
				strings_add(settings->arena, &words, arguments->items[i]);
	}
	strings_extend(settings->arena, &words, &rest);
	/* Without it, a suite that names a queue system is refused. */
	if (settings->request.has_engine)
		strings_add(settings->arena, &words, "--engine=local");
	return shown_command(settings->arena, &words);
}
