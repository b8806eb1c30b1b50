#include "format/texttest/checks/discard.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "format/texttest/checks/exit_code.h"
#include "regex/lines.h"

/* Returns 1, 0 or -1. */
static int has_unwanted_line(const struct trial *trial, const struct result_rules *rules,
			     const char *stem, const char *path, struct error *err)
{
	struct arena *arena = trial->arena;
	const struct config_values patterns = config_list_for(
		config_for_result(rules->config, stem, arena), "discard_file_text", stem, arena);
	struct slice text = { 0 }, line;
	int found =
		patterns.len > 0 && is_regular_file(path) ? file_view(&text, path, arena, err) : 0;

	for (size_t i = 0; found == 0 && i < patterns.len; i++) {
		const struct config_value *value = &patterns.items[i];
		const struct regex *pattern;

		if (regex_compile(&pattern, config_expand(arena, rules->env, value, ""), value->at,
				  arena, err) < 0)
			return -1;
		found = line_search_next(line_search_new(pattern, text, LINE_CHOMPED, arena), &line,
					 NULL, 0, err);
	}
	return found;
}

static int discard(const struct check *check, struct trial *trial, struct error *err)
{
	const struct result_rules *rules = check->data;
	struct arena *arena = trial->arena;
	const struct strings unwanted =
		config_expand_all(arena, rules->env, config_list(rules->config, "discard_file"));
	struct entries entries;

	if (!program_has_run(trial))
		return 0;
	if (folder_list(&entries, trial->sandbox, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name,
			   *path = path_join(arena, trial->sandbox, name);

		if (!is_result_name(name, rules->application))
			continue;
		const char *stem = arena_string(arena, slice_between(name, strrchr(name, '.')));
		const int is_dropped = strings_contain(&unwanted, stem) ?
					       1 :
					       has_unwanted_line(trial, rules, stem, path, err);

		if (is_dropped < 0 || (is_dropped && tree_remove(path, err) < 0))
			return -1;
	}
	return 0;
}

void discard_plan(struct trial *trial, struct result_rules *rules)
{
	static const struct check_type type = { .run = discard, .follows_bad_step = true };

	if (config_list(rules->config, "discard_file")->len > 0 ||
	    config_entries(rules->config, "discard_file_text")->len > 0)
		VEC_PUSH(trial->arena, &trial->plan.checks,
			 (struct check){ .type = &type, .name = "discard_file", .data = rules });
}
