#include "format/cases/target.h"

#include "base/ascii.h"
#include "base/suggest.h"
#include "config/ini.h"
#include "process/placeholders.h"
#include "process/words.h"

static const char prefix[] = "target.";

static const char *const plain_keys[] = {
	"base",		 "command",	     "suffixes",
	"tags",		 "unsupported_tags", "default_options",
	"options_key",	 "tolerance",	     "absolute_tolerance",
	"script_begin",	 "script_option",    "script_file",
	"script_file.*", "script_solve",     "script_value",
};

struct strings target_names(const struct ini *settings, struct arena *arena)
{
	struct strings names = ini_sections(settings, prefix, arena);

	for (size_t i = 0; i < names.len; i++)
		names.items[i] += strlen(prefix);
	return names;
}

/* The first section that sets `key`, or else the target's own. */
static const char *section_of(const struct target *target, const char *key)
{
	for (size_t i = 0; i < target->sections.len; i++)
		if (ini_text(target->request->settings, target->sections.items[i], key))
			return target->sections.items[i];
	return target->sections.items[0];
}

static struct location place_of(const struct target *target, const char *key)
{
	return ini_location(target->request->settings, section_of(target, key), key);
}

const char *target_text(const struct target *target, const char *key)
{
	const char *text = ini_text(target->request->settings, section_of(target, key), key);

	/* An empty value takes back a base's. */
	return text && *text ? text : NULL;
}

bool target_command_has(const struct target *target, const char *placeholder)
{
	return strstr(target_text(target, "command"), placeholder) != NULL;
}

static const char *const *known_keys(struct arena *arena)
{
	struct strings keys = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(plain_keys); i++)
		strings_add(arena, &keys, plain_keys[i]);
	for (size_t i = 0; i < MEASURE_COUNT; i++) {
		strings_add(arena, &keys, measure_names[i]);
		strings_add(arena, &keys, arena_printf(arena, "%s_pattern", measure_names[i]));
		strings_add(arena, &keys, arena_printf(arena, "%s_file", measure_names[i]));
	}
	strings_add(arena, &keys, NULL);
	return keys.items;
}

struct strings targets_requested(const struct suite_request *request, struct arena *arena)
{
	const char *given = request->targets.len ? strings_join(arena, &request->targets, " ") :
						   ini_text(request->settings, "run", "targets");

	return strings_split(arena, given ? given : "", " \t,");
}

int targets_check_keys(const struct ini *settings, struct arena *arena, struct error *err)
{
	return ini_check_keys_of_all(settings, prefix, known_keys(arena), arena, err);
}

static int find_sections(struct target *target, struct arena *arena, struct error *err)
{
	const struct ini *ini = target->request->settings;
	const struct strings names = target_names(ini, arena);
	struct location at = ini_location(ini, prefix, NULL);

	for (const char *name = target->name; name;) {
		const char *section = arena_printf(arena, "%s%s", prefix, lower_case(arena, name));
		struct suggestion suggestion = { .typed = name };

		for (size_t i = 0; i < names.len; i++)
			suggestion_offer(&suggestion, names.items[i]);
		if (!strings_contain(&names, section + strlen(prefix)))
			return error_set(err, at, "there is no [%s]%s", section,
					 suggestion_text(arena, &suggestion));
		if (strings_contain(&target->sections, section))
			return error_set(err, at, "[%s] is its own base", section);
		strings_add(arena, &target->sections, section);
		name = ini_text(ini, section, "base");
		at = ini_location(ini, section, "base");
	}
	return 0;
}

static int read_measure(struct answer_source *out, const struct target *target, const char *name,
			struct arena *arena, struct error *err)
{
	const char *pattern_key = arena_printf(arena, "%s_pattern", name);
	const char *file_key = arena_printf(arena, "%s_file", name);
	const char *pattern = target_text(target, pattern_key);

	*out = (struct answer_source){ .file = target_text(target, file_key) };
	if (!pattern && out->file)
		return error_set(err, place_of(target, file_key), "%s needs %s", file_key,
				 pattern_key);
	if (!pattern) {
		out->expression = target_text(target, name);
		return 0;
	}
	if (regex_compile(&out->pattern, pattern, place_of(target, pattern_key), arena, err) < 0)
		return -1;
	if (regex_group_count(out->pattern) == 0)
		return error_set(err, place_of(target, pattern_key),
				 "%s needs a group, for the value", pattern_key);
	return 0;
}

static struct strings words_of(const struct target *target, const char *key, const char *usual,
			       struct arena *arena)
{
	const char *text = target_text(target, key);

	return strings_split(arena, text ? text : usual, " \t,");
}

int target_read(struct target *out, const char *name, const struct suite_request *request,
		struct arena *arena, struct error *err)
{
	const struct ini *ini = request->settings;

	*out = (struct target){ .name = name, .request = request, .relative = -1, .absolute = -1 };
	if (find_sections(out, arena, err) < 0)
		return -1;
	const char *command = target_text(out, "command");
	const char *options_key = target_text(out, "options_key");

	if (!command)
		return ini_error(err, ini, out->sections.items[0], NULL, "needs a command");
	if (words_split_command(&out->command, command, place_of(out, "command"), arena, err) < 0 ||
	    ini_number(&out->relative, ini, section_of(out, "tolerance"), "tolerance", err) < 0 ||
	    ini_number(&out->absolute, ini, section_of(out, "absolute_tolerance"),
		       "absolute_tolerance", err) < 0)
		return -1;
	out->suffixes = words_of(out, "suffixes", ".mod .nl", arena);
	out->tags = words_of(out, "tags", "", arena);
	out->unsupported_tags = words_of(out, "unsupported_tags", "", arena);
	out->options_key =
		placeholders_fill(arena, options_key ? options_key : "{target}_options",
				  (const struct placeholder[]){ { "{target}", name }, { 0 } });
	for (size_t i = 0; i < MEASURE_COUNT; i++)
		if (read_measure(&out->measures[i], out, measure_names[i], arena, err) < 0)
			return -1;
	return 0;
}
